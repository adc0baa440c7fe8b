"""An oracle for generated sets that shares nothing with the product: plain git, and the standard library's parsers.

`python -m tests.support.generated REPO DATASET.json` checks any generated set.
"""

import ast
import io
import json
import re
import subprocess
import sys
import tokenize
import warnings
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path


def git(repo, *arguments):
    done = subprocess.run(["git", "--literal-pathspecs", "-C", str(repo), *arguments], capture_output=True)
    return done.stdout if done.returncode == 0 else b""


@cache
def show(repo, commit, path):
    return git(repo, "show", f"{commit}:{path}")


def parse(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


@cache
def defined(source):
    """Module-level names. Python 2 is beyond `ast`, so there the tokens at the margin decide."""
    try:
        pending, names = list(parse(source).body), set()
    except SyntaxError:
        return defined_by_tokens(source)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names |= {
                each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            }
        else:
            pending += ast.iter_child_nodes(node)
    return names


def defined_by_tokens(source):
    names, tokens = set(), []
    with suppress(tokenize.TokenError, SyntaxError):  # What came before the error still counts.
        tokens.extend(tokenize.generate_tokens(io.StringIO(source.decode("latin-1")).readline))
    for first, second in pairwise(tokens):
        if first.start[1] == 0 and first.type == tokenize.NAME:
            names |= (
                {second.string}
                if first.string in ("def", "class")
                else {first.string}
                if second.string == "="
                else set()
            )
    return names


@cache
def ever_defined(repo, commit, path):
    commits = git(repo, "log", "--full-history", "--format=%H", commit, "--", path).decode().split()
    return set().union(*(defined(show(repo, each, path)) for each in commits))


def temporal_disputes(repo, commit, rows):
    disputed, ancestors = [], set(git(repo, "rev-list", commit).decode().split())
    for row in rows:
        path, name = row["subject"], row["value"]
        now = name in defined(show(repo, commit, path))
        # One ancestor that has it proves the past. Only its absence takes every version.
        held = row["valid_at_commit"] in ancestors and name in defined(show(repo, row["valid_at_commit"], path))
        ever = now or held or name in ever_defined(repo, commit, path)
        right = row["truth"] == (now if row["tense"] == "now" else ever)
        right &= row["kind"] == ("current" if now else "removed" if ever else "never")
        if row["kind"] == "removed":
            right &= held
            right &= name not in defined(show(repo, row["removed_at_commit"], path))
            right &= row["valid_at_commit"] in git(repo, "rev-parse", f"{row['removed_at_commit']}^@").decode()
        elif row["kind"] == "never":
            right &= bool(show(repo, commit, path))
        disputed += [] if right else [row["id"]]
    return disputed


@cache
def imports(source):
    """Each name that an absolute import binds, with its top-level module."""
    found = set()
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Import):
            found |= {(alias.asname or alias.name.split(".")[0], alias.name.split(".")[0]) for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found |= {(alias.asname or alias.name, node.module.split(".")[0]) for alias in node.names}
    return found


def trap_disputes(repo, commit, rows):
    listed = git(repo, "ls-tree", "-rz", "--name-only", commit).decode().split("\0")
    sources = {path: show(repo, commit, path) for path in listed if path.endswith(".py")}
    disputed = []
    for row in rows:
        source, module = sources[row["subject"]], row["value"]
        if row["truth"]:
            read = {node.id for node in ast.walk(parse(source)) if isinstance(node, ast.Name)}
            right = any(name in read and imported == module for name, imported in imports(source))
        else:
            texts = (text for text in sources.values() if module.encode() in text)
            importers = sum(any(imported == module for _, imported in imports(text)) for text in texts)
            right = importers >= 2 and not re.search(rf"\b{module}\b".encode(), source)
        disputed += [] if right else [row["id"]]
    return disputed


if __name__ == "__main__":
    dataset = json.loads(Path(sys.argv[2]).read_bytes())
    check = temporal_disputes if dataset["_meta"]["generator"]["kind"] == "temporal" else trap_disputes
    found = check(sys.argv[1], dataset["_meta"]["commit"], dataset["facts"])
    print(f"{len(dataset['facts'])} labels checked, {len(found)} disputed", *found)
    sys.exit(bool(found))
