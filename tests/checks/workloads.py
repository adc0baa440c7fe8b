"""Runs five libraries under `sys.setprofile`, and prints as JSON the calls that they really made."""

import ast
import io
import json
import sys
from functools import cache
from pathlib import Path

import click
import click.testing
import httpx
import jinja2
import rich
import yaml

LIBRARIES = (click, httpx, jinja2, rich, yaml)
ROOTS = {str(Path(library.__file__).parent): library.__name__ for library in LIBRARIES}


def use_jinja():
    templates = {
        "base": "<h1>{% block title %}{% endblock %}</h1>{% macro row(x) %}{{ x|upper }}{% endmacro %}{{ row('a') }}",
        "page": "{% extends 'base' %}{% block title %}{% for n in items if n > 1 %}{{ loop.index }}{{ n + 1 }}"
        "{% endfor %}{% set y = {'a': [1]} %}{% if y.a %}{{ y['a']|join(', ') }}{% endif %}{% endblock %}",
    }
    jinja2.Environment(loader=jinja2.DictLoader(templates), autoescape=True).get_template("page").render(items=[1, 2])


def use_rich():
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.panel import Panel
    from rich.table import Table
    from rich.tree import Tree

    console, table, tree = Console(file=io.StringIO(), force_terminal=True, width=60), Table("a", "b"), Tree("top")
    table.add_row("[bold]one[/bold]", "two " * 20)
    tree.add("leaf")
    console.print(table, Panel("text", title="title"), tree, Markdown("# Head\n\n- *item*\n"), {"a": [1, 2]})


def use_click():
    @click.group()
    def main():
        """A tool."""

    @main.command()
    @click.option("--count", type=click.IntRange(0, 5), default=1, help="How many.")
    @click.option("--kind", type=click.Choice(["a", "b"]))
    @click.argument("name")
    def greet(count, kind, name):
        click.echo(click.style(name, fg="red"))

    for words in (["greet", "x", "--count", "2", "--kind", "a"], ["greet", "--help"], ["--help"], ["greet", "--no"]):
        click.testing.CliRunner().invoke(main, words)


def use_yaml():
    data = yaml.safe_load("a: &x [1, 2.5, true]\nb: *x\nc: |\n  text\nd: {e: 'f', g: \"h\"}\ni:\n  - 2001-01-01\n")
    yaml.safe_dump(data)


def use_httpx():
    def reply(request):
        if request.url.path == "/old":
            return httpx.Response(302, headers={"location": "/new", "set-cookie": "a=b"})
        return httpx.Response(200, json={"ok": True})

    with httpx.Client(transport=httpx.MockTransport(reply), auth=("a", "b"), follow_redirects=True) as client:
        client.get("http://example.test/old", params={"q": 1}).raise_for_status().json()
        client.post("http://example.test/new", data={"a": "b"}, files={"f": b"x"}).read()


@cache
def path_of(file):
    return next((name + file[len(root) :] for root, name in ROOTS.items() if file.startswith(f"{root}/")), None)


@cache
def names_called(file):
    """For each line, the names that a call which spans it spells."""
    by_line = {}
    for node in ast.walk(ast.parse(Path(file).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            for line in range(node.lineno, node.end_lineno + 1):
                by_line.setdefault(line, set()).add(getattr(node.func, "attr", None) or getattr(node.func, "id", None))
    return by_line


def record():
    calls = set()

    def note(frame, event, _):
        if event == "call" and frame.f_back is not None:
            calls.add((frame.f_back.f_code, frame.f_back.f_lineno, frame.f_code))

    sys.setprofile(note)
    try:
        for work in (use_jinja, use_rich, use_click, use_yaml, use_httpx):
            work()
    finally:
        sys.setprofile(None)
    return sorted(
        {
            (f"{path_of(caller.co_filename)}::{caller.co_qualname.partition('.<locals>')[0]}", callee.co_qualname)
            for caller, line, callee in calls
            if path_of(caller.co_filename)
            and path_of(callee.co_filename)
            and not caller.co_qualname.startswith("<")
            and "<" not in caller.co_qualname.partition(".<locals>")[0]
            and "<" not in callee.co_qualname
            and callee.co_name in names_called(caller.co_filename).get(line, ())
        }
    )


if __name__ == "__main__":
    json.dump(record(), sys.stdout)
