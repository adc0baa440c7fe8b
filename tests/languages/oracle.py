"""Facts whose labels come from a language's own parser.

    python -m tests.languages.oracle REPO              compares the checks with the parser
    python -m tests.languages.oracle REPO SET.json     checks the labels of a generated set

REPO is a checkout. The readers in parsers/ need `go`, `java`, `cargo`, or `node` with the `typescript` package. Each
prints one JSON object for each file:

    defines, imports, calls, uses     what the file surely does, by the names that a claim would use
    declared, called, words           every last name that it might be said to define, call or use
    files                             the files of the repository that it depends on directly
    inherits, has_parameter, ...      pairs of a definition and a value
"""

import json
import posixpath
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import networkx as nx

from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.rules.plan import Check

PARSERS = Path(__file__).parent / "parsers"
SUFFIXES = {
    "go": (".go",),
    "java": (".java",),
    "rust": (".rs",),
    "typescript": (".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".jsx"),
}
DECLARATIONS = ("inherits", "has_parameter", "has_default", "has_value", "raises", "returns", "decorated_by")


@cache
def _command(language):
    if language == "typescript":
        return ["node", PARSERS / "read.cjs"]
    if language == "java":
        return ["java", PARSERS / "Read.java"]
    scratch = Path(tempfile.mkdtemp())
    if language == "go":
        subprocess.run(["go", "build", "-o", scratch / "read", PARSERS / "read.go"], check=True)
        return [scratch / "read"]
    subprocess.run(["cargo", "build", "-q"], cwd=shutil.copytree(PARSERS / "rust", scratch / "rust"), check=True)
    return [scratch / "rust/target/debug/read"]


def git(repo, *arguments):
    return subprocess.run(["git", "-C", repo, *arguments], capture_output=True, check=True).stdout


def language_of(repo):
    paths = git(repo, "ls-files").decode().splitlines()
    language = max(SUFFIXES, key=lambda each: sum(path.endswith(SUFFIXES[each]) for path in paths))
    return language, [path for path in paths if path.endswith(SUFFIXES[language])]


def read(folder, language, paths, *options):
    listed = "\n".join(paths) + "\n"
    done = subprocess.run(
        [*_command(language), *options], cwd=folder, input=listed, text=True, stdout=subprocess.PIPE, check=True
    )
    return {row.pop("path"): defaultdict(list, row) for row in map(json.loads, done.stdout.splitlines())}


def last(name):
    return re.split(r"[.:/]+", name)[-1]


def facts_of(repo, files, each, seed=0):
    """Up to `each` true and as many false facts for each relation. Half of the false ones are words of the file."""
    rng, true, false = random.Random(seed), defaultdict(set), defaultdict(set)
    pools = {
        key: sorted({name for found in files.values() for name in found[key]})
        for key in ("defines", "imports", "calls", "uses")
    }
    for path, found in sorted(files.items()):
        words = set(re.findall(r"\w+", (repo / path).read_text(errors="replace")))
        imported = {
            "".join(re.findall(r"\w+", name.removeprefix("node:").removesuffix(".js"))) for name in found["imports"]
        }
        denied = {
            "defines": lambda name, declared=set(found["declared"]): last(name) not in declared,
            "calls": lambda name, called=set(found["called"]): last(name) not in called,
            "uses": lambda name, used=set(found["words"]): not set(re.findall(r"\w+", name)[-1:]) & used,
            "imports": lambda name, found=found, imported=imported: _is_not_imported(name, found, imported),
        }
        for relation, pool in pools.items():
            true[relation] |= {(path, name) for name in found[relation] if name not in ("_", "constructor")}
            absent = [name for name in pool if name != "_" and denied[relation](name)]
            near = [name for name in absent if last(name) in words]
            count = 2 + len(set(found[relation])) // 2
            false[relation] |= {
                (path, name) for group in (near, absent) for name in rng.sample(group, min(count, len(group)))
            }
        for relation in DECLARATIONS:
            values = defaultdict(set)
            for owner, value in found[relation]:
                values[owner].add(value)
            for owner, own in sorted(values.items()):
                true[relation] |= {(f"{path}::{owner}", value) for value in own}
                # Bases and exceptions have ancestors, which the readers do not follow.
                others = [] if relation in ("inherits", "raises") else sorted(set().union(*values.values()))
                spelt = {re.sub(r"\s|\w+(\.|::)", "", value) for value in own}
                others = [value for value in others if re.sub(r"\s|\w+(\.|::)", "", value) not in spelt]
                false[relation] |= {(f"{path}::{owner}", value) for value in rng.sample(others, min(1, len(others)))}
    _add_dependencies(files, true["depends_on"], false["depends_on"], rng)
    for label, groups in (("true", true), ("false", false)):
        for relation, pairs in groups.items():
            yield from ((relation, *pair, label) for pair in sorted(rng.sample(sorted(pairs), min(each, len(pairs)))))


def _is_not_imported(name, found, imported):
    """Neither it nor anything inside it. A relative name, which means another thing in another file, is left out."""
    letters = "".join(re.findall(r"\w+", name.removeprefix("node:").removesuffix(".js")))
    is_relative = name.startswith((".", "self", "super"))
    # `regex::Regex::new()` with no `use` is a case that people label differently.
    is_written = any(f"{each}::".startswith(f"{name}::") for each in found["paths"])
    return (
        not is_relative
        and not is_written
        and not any(letters in each or each.endswith(last(name)) for each in imported)
    )


def _add_dependencies(files, true, false, rng):
    graph = nx.DiGraph((path, target) for path, found in files.items() for target in found["files"] if target != path)
    for path, found in files.items():
        stems = [
            *found["modules"],
            *(name.split("::")[1] for name in found["imports"] + found["paths"] if name.startswith("crate::")),
        ]
        graph.add_edges_from(
            (path, target)
            for stem in stems
            if (target := f"src/{stem}.rs") in files and posixpath.dirname(path) == "src"
        )
    nodes = sorted(files.keys() & set(graph))
    for path in nodes:
        reached = nx.descendants(graph, path)
        sure = sorted(reached & files.keys())
        true |= {(path, target) for target in rng.sample(sure, min(5, len(sure)))}
        # syn resolves no path, so its edges are only some.
        others = [] if path.endswith(".rs") or "?" in reached else sorted(set(nodes) - {path, *reached})
        false |= {(path, target) for target in rng.sample(others, min(5, len(others)))}


def compare(repo, each=500, seed=0):
    """For each relation, how many facts were right, wrong and unsettled; and those that were not right."""
    language, paths = language_of(repo)
    tally, others = defaultdict(Counter), []
    with Engine(Setting()) as engine:
        for relation, subject, value, label in sorted(
            facts_of(repo, read(repo, language, paths), each, seed), key=lambda fact: fact[1]
        ):
            seen = engine.observe(Place(repo, None), Check(relation, value, subject))
            verdict = (
                "right" if seen.outcome == label else "wrong" if seen.outcome in ("true", "false") else "unsettled"
            )
            tally[relation][verdict] += 1
            if verdict != "right":
                others.append(
                    (
                        verdict,
                        relation,
                        label,
                        seen.reason,
                        subject,
                        value,
                        *(f"{w.line}: {w.text[:90]}" for w in seen.witnesses[-1:]),
                    )
                )
    return tally, sorted(others)


def disputes(repo, rows):
    """The rows of a generated set whose label the parser does not give, on every version of the file for the past."""
    language, _ = language_of(repo)
    # A Rust project's Python scripts are not for its parser to judge.
    rows = [row for row in rows if row["subject"].endswith(SUFFIXES[language])]
    assert rows, f"no row is about a file in {language}"
    now, ever = {}, defaultdict(set)
    with tempfile.TemporaryDirectory() as scratch:
        for path in {row["subject"] for row in rows}:
            is_past = any(row.get("tense") == "past" for row in rows)
            log = (
                git(
                    repo, "log", "-m", "--full-history", "--no-renames", "--raw", "--no-abbrev", "--format=", "--", path
                )
                if is_past
                else b""
            )
            now[path] = git(repo, "ls-tree", "--object-only", "HEAD", "--", path).decode().strip()
            for blob in {now[path], *(line.split()[3] for line in log.decode().splitlines() if line)} - {"", "0" * 40}:
                ever[path].add(blob)
                (Path(scratch) / blob).mkdir(exist_ok=True)
                (Path(scratch) / blob / posixpath.basename(path)).write_bytes(git(repo, "cat-file", "blob", blob))
        versions = [f"{blob}/{posixpath.basename(path)}" for path, blobs in ever.items() for blob in blobs]
        files = read(scratch, language, versions, "--syntax-only")

    def holds(row, blob):
        found, value = files.get(f"{blob}/{posixpath.basename(row['subject'])}", defaultdict(list)), row["value"]
        if row["relation"] == "defines":
            return value.replace("::", ".") in (name.replace("::", ".") for name in found["defines"])
        return any(re.match(rf"(node:)?{re.escape(value)}($|/|::|\.)", name) for name in found["imports"])

    def label(row):
        return any(
            holds(row, blob) for blob in (ever[row["subject"]] if row.get("tense") == "past" else [now[row["subject"]]])
        )

    return [row for row in rows if label(row) != row["truth"]]


if __name__ == "__main__":
    if len(sys.argv) > 2:
        rows = json.loads(Path(sys.argv[2]).read_text())["facts"]
        disputed = disputes(Path(sys.argv[1]), rows)
        print(*disputed, f"{len(rows)} labels checked, {len(disputed)} disputed", sep="\n")
    else:
        tally, others = compare(Path(sys.argv[1]))
        print(
            *(" | ".join(row) for row in others),
            *(f"{name}: {dict(counts)}" for name, counts in sorted(tally.items())),
            sep="\n",
        )
