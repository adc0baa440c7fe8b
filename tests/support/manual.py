"""The manual's lists, made from the code. `python -m tests.support.manual` writes them between their markers."""

import inspect
import re
from functools import cache
from pathlib import Path

import click
import yaml

import auditor
from auditor.cli.help import OWN, sections
from auditor.cli.main import main
from auditor.relations.registry import ambiguities
from auditor.workflows.rule_files import list_rules

DOCS = Path(__file__).resolve().parents[2] / "docs"
MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
listed = cache(lambda: list_rules(()))


def table(headers, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headers, *rows)]
    return "".join(f"| {line} |\n" for line in (lines[0], " | ".join(["---"] * len(headers)), *lines[1:]))


def prose(text):
    return re.sub(r"(?<![`\w])(<\w+>)", r"`\1`", " ".join(text.split()))


def packs():
    return table(["Pack", "For"], [[f"`{name}`", text] for name, text in listed().pack_descriptions.items()])


def findings():
    def rows(file):
        own = [rule for rule in listed().rules if rule.file == file and rule.severity]
        return [[f"`{rule.reported_as or rule.name}`", rule.severity, rule.description] for rule in own]

    parts = [f"## Built in\n\n{table(['Finding', 'Severity', 'Reports'], rows('built in'))}"]
    header = ["Finding", "Severity", "What must hold"]
    return "\n".join(parts + [f"## {pack}\n\n{table(header, rows(pack))}" for pack in listed().packs if rows(pack)])


def functions():
    rows = [[f"`{each.name}({', '.join(each.arguments)})`", each.description] for each in listed().functions]
    return table(["Function", "Gives, or is true when"], rows)


def ambiguous():
    return table(["Reason", "Of the name"], [[f"`{reason}`", text] for reason, text in sorted(ambiguities().items())])


def commands(group, *words):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, *words, name)
        else:
            yield " ".join((*words, name)), command


def option_row(option):
    flags, text = option.get_help_record(click.Context(main))
    # Ranges are left to --help, and click's versions write them differently.
    text = re.sub(r"(; )?[\d.<=]*x[<>=]+[\d.]+", "", text).replace("[]", "")
    flags = re.sub(r" (INTEGER|FLOAT)( RANGE)?$", " N", flags)
    return f"`{flags}`", prose(text)


def options():
    """Each command's own options, then each section once, with every option that some command has in it."""
    parts, shared = [], {}
    for name, command in commands(main):
        grouped = sections(command.params)
        own = [option_row(each) for each in grouped.pop(OWN) if each.opts[0] not in ("--format", "--force")]
        for title, members in grouped.items():
            shared[title] = {each.opts[0]: option_row(each) for each in members} | shared.get(title, {})
        usage = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
        links = ", ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in grouped)
        summary = prose(command.help.split("\n\n")[0]) + (f" Also takes: {links}." if links else "")
        parts.append(f"### audit {name}\n\n{f'`{usage}`: ' if usage else ''}{summary}\n")
        parts += [table(["Option", "Meaning"], own)] if own else []
    parts.append("## Shared options\n")
    parts += [f"### {title}\n\n{table(['Option', 'Meaning'], rows.values())}" for title, rows in shared.items()]
    return "\n".join(parts)


def signatures():
    def arguments(function):
        parameters = inspect.signature(function).parameters.values()
        return ", ".join("**options" if each.kind is each.VAR_KEYWORD else each.name for each in parameters)

    public = {name: getattr(auditor, name) for name in auditor.__all__}
    rows = [[f"`{name}`", f"`{arguments(each)}`"] for name, each in public.items() if inspect.isfunction(each)]
    return table(["Function", "Arguments"], rows)


def keys():
    """Those that tests/promises holds each command to."""
    trees = {}
    for promise in yaml.safe_load((DOCS.parent / "tests/promises/commands.yaml").read_text()).values():
        name = re.match(r"(judge )?\w+", promise["command"])[0]
        for path in promise.get("keys", "").split():
            node = trees.setdefault(name, {})
            for key in path.split("."):
                node = node.setdefault(key, {})

    def spelt(tree):
        return ", ".join(f"{key} ({spelt(inner)})" if inner else key for key, inner in tree.items())

    return table(["Command", "Keys"], [[f"`{name}`", f"`{spelt(tree)}`"] for name, tree in trees.items()])


LISTS = {each.__name__: each for each in (packs, findings, functions, ambiguous, options, signatures, keys)}


def up_to_date(text):
    return MARKED.sub(lambda found: f"{found[1]}\n{LISTS[found[2]]()}\n{found[3]}", text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(up_to_date(page.read_text(encoding="utf-8")), encoding="utf-8")
