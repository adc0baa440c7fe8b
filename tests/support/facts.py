"""Datasets for tests, and a short way to ask what the checks observe."""

import json

import auditor


def fact(relation, subject, value, truth=True, **more):
    claim = f"{subject} {relation} {value} {' '.join(map(str, more.values()))}".strip()
    return {"claim": claim, "truth": truth, "relation": relation, "subject": subject, "value": value, **more}


def numbered(facts):
    return [{"id": f"F{number}", **each} for number, each in enumerate(facts, 1)]


def write_facts(path, facts, **meta):
    rows = numbered(facts)
    path.write_text(json.dumps({"_meta": meta, "facts": rows} if meta else rows, indent=1))
    return path


def observe(repo, *facts, **options):
    """Each fact's entry in the JSON output."""
    return auditor.validate(numbered(facts), str(repo), **options)["facts"]


def observe_one(repo, relation, subject, value, options=None, **more):
    return observe(repo, fact(relation, subject, value, **more), **(options or {}))[0]


def places(entry):
    return [f"{witness['path']}:{witness['line']}" for witness in entry["witnesses"]]
