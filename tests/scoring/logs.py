"""Logs in each harness's layout, with scripted replies. `answers` maps a fact's id to its reply; None is a failure."""

import csv
import json
import sys

import yaml

from auditor.datasets.fingerprints import fingerprint

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

OLD = [
    {"id": "F1", "claim": "cart.py uses json", "truth": True, "kind": "real"},
    {"id": "F2", "claim": "cart.py uses os", "truth": True, "kind": "real"},
    {"id": "F3", "claim": "tax.py uses re", "truth": False, "kind": "trap"},
    {"id": "F4", "claim": "tax.py uses Path", "truth": False, "kind": "trap"},
    {"id": "F5", "claim": 'café.py uses "yaml"', "truth": False, "kind": "absent"},
    {"id": "F6", "claim": "ship.py uses csv", "truth": False, "kind": "absent"},
    {"id": "F7", "claim": "ship.py uses zlib", "truth": False, "kind": "absent"},
    {"id": "F8", "claim": "ship.py uses time", "truth": True, "kind": "real"},
]
NEW = [{**fact, "truth": {"F3": True, "F4": None}.get(fact["id"], fact["truth"])} for fact in OLD]
BY_ID = {fact["id"]: fact for fact in OLD}
# 2/7 on the old labels and 3/6 on the new, with one reply that has no verdict. One call failed.
ANSWERS = {
    "F1": '{"verdict": "true"}',
    "F2": "Unknown.",
    "F3": '```json\n{"verdict": true}\n```',
    "F4": "true",
    "F5": "false",
    "F6": "true",
    "F7": None,
    "F8": "It is hard to say whether that is true.",
}
TIME = "2026-01-02T03-04-05.678901"


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1), encoding="utf-8")
    return path


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def label(key):
    return str(BY_ID[key]["truth"]).lower()


def prompt(key):
    return f"Is this claim true?\nClaim: {BY_ID[key]['claim']}\nAnswer in one word."


def inspect_sample(key, reply, **changes):
    sample = {"id": key, "epoch": 1, "input": prompt(key), "target": label(key), "metadata": {}, "messages": []}
    if reply is None:
        return sample | {"output": {"model": "", "choices": []}, "error": {"message": "HTTP 500"}} | changes
    choice = {"message": {"role": "assistant", "content": reply}, "stop_reason": "stop"}
    return sample | {"output": {"model": "m", "choices": [choice]}} | changes


def inspect_samples(answers=ANSWERS):
    return [inspect_sample(key, reply) for key, reply in answers.items()]


def inspect_header(status="success", **spec):
    return {"version": 2, "status": status, "eval": {"task": "facts", "model": "vendor/m", **spec}}


def write_archive(path, members, compression=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, value in members.items():
            archive.writestr(name, json.dumps(value))
    return path


def inspect_json(folder, samples=None, name="log.json", **header):
    return write_json(folder / name, inspect_header(**header) | {"samples": samples or inspect_samples()})


def inspect_eval(folder, compression=zipfile.ZIP_ZSTANDARD):
    members = {f"samples/{sample['id']}_epoch_1.json": sample for sample in inspect_samples()}
    return write_archive(folder / "log.eval", {"header.json": inspect_header(), **members}, compression)


def inspect_deflated(folder):
    return inspect_eval(folder, zipfile.ZIP_DEFLATED)


def inspect_chunked(folder):
    members = {"header.json": inspect_header()}
    for number, sample in enumerate(inspect_samples(), 1):
        root = f"samples/{number}_epoch_1"
        members[f"{root}/attachments/1.json"] = [sample["input"]]
        members[f"{root}/attachments/0.json"] = ["a system prompt"]
        members[f"{root}/sample.json"] = sample | {"id": number, "input": "attachment://1"}
        members[f"{root}/metadata.json"] = {"id": sample["id"]}
        members[f"{root}/events/0.json"] = members[f"{root}/skeleton.json"] = []
    return write_archive(folder / "log.eval", members)


def promptfoo_rows(answers=ANSWERS, column=0, provider="vendor:m", template="plain", first_test=0):
    return [
        {
            "id": f"uuid-{column}-{number}",
            "promptIdx": column,
            "testIdx": number,
            "provider": {"id": provider, "label": ""},
            "prompt": {"raw": json.dumps([{"role": "user", "content": prompt(key)}]), "label": template},
            "vars": {"id": key},
            "testCase": {"vars": {"id": key}, "assert": [{"type": "icontains", "value": label(key)}]},
            "error": "an assertion failed",
            "response": {"error": "HTTP 500"} if reply is None else {"output": reply},
        }
        for number, (key, reply) in enumerate(answers.items(), first_test)
    ]


def promptfoo_json(folder, rows=None, name="results.json"):
    return write_json(folder / name, {"results": {"version": 3, "results": rows or promptfoo_rows()}})


def promptfoo_lines(folder):
    return write_lines(folder / "results.jsonl", promptfoo_rows())


def promptfoo_yaml(folder):
    path = folder / "results.yaml"
    path.write_text(yaml.safe_dump({"results": {"version": 3, "results": promptfoo_rows()}}))
    return path


def write_csv(path, rows, **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


def promptfoo_csv(folder):
    rows = [
        [key, BY_ID[key]["claim"], label(key), reply or "HTTP 500", "FAIL" if reply else "ERROR", "0.00"]
        for key, reply in ANSWERS.items()
    ]
    return write_csv(folder / "results.csv", [["id", "claim", "truth", "[vendor:m] plain", "Status", "Score"], *rows])


def promptfoo_graded_csv(folder):
    rows = [
        [key, BY_ID[key]["claim"], label(key), f"[PASS] (1.00)\n\n{reply}\n\nPass Reason: ok" if reply else "[ERROR] x"]
        for key, reply in ANSWERS.items()
    ]
    return write_csv(folder / "results.csv", [["id", "claim", "truth", "[vendor:m] plain"], *rows], delimiter=";")


def lm_eval_rows(answers=ANSWERS, **changes):
    return [
        {
            "doc_id": number,
            "doc": {"id": key},
            "target": label(key),
            "arguments": {"gen_args_0": {"arg_0": prompt(key), "arg_1": {"until": []}}},
            "resps": [[reply]],
            "filtered_resps": [reply],
            "filter": "none",
        }
        | changes
        for number, (key, reply) in enumerate(answers.items())
    ]


def lm_eval(folder, rows=None, results="results", time=TIME, model="m"):
    summary = {"results": {}, "configs": {"facts": {}, "other": {}}, "versions": {}, "config": {"model": "hf"}}
    write_json(folder / f"{results}_{time}.json", summary | {"model_name": model})
    return write_lines(folder / f"samples_facts_{time}.jsonl", rows or lm_eval_rows())


def progress(folder, facts=OLD, name="progress.json", **config):
    verdicts = {"F1": "true", "F3": "true", "F4": "true", "F5": "false", "F6": "true"}
    results = [
        {"id": key, "truth": BY_ID[key]["truth"], "verdict": verdicts.get(key, "unknown")}
        | {"error": "" if reply else "HTTP 500", "raw": reply or ""}
        for key, reply in ANSWERS.items()
    ]
    config = {"facts_sha256": fingerprint(facts), **config}
    return write_json(folder / name, {"model": "m", "config": config, "arms": {"file": {"results": results}}})


def journal_row(key, verdict, status="ok", /, **changes):
    row = {"key": key, "id": key, "model": "m", "arm": "file", "repeat": 0, "claim": BY_ID[key]["claim"]}
    return row | {"tense": "now", "status": status, "verdict": verdict, "reply": verdict} | changes


def run_folder(folder, rows=None, **manifest):
    verdicts = {"F1": "true", "F2": "unknown", "F3": "true", "F4": "true", "F5": "false", "F6": "true"}
    usual = [
        journal_row("F1", None, "failed"),  # Answered when the run resumed.
        *(journal_row(key, verdict) for key, verdict in verdicts.items()),
        journal_row("F7", None, "failed"),
        journal_row("F8", None, "unparsable", reply=ANSWERS["F8"]),
    ]
    write_json(folder / "run" / "manifest.json", {"format_version": 1, "kind": "facts", "facts": OLD, **manifest})
    return write_lines(folder / "run" / "trials.jsonl", rows or usual).parent


def table_rows():
    return [
        {"id": key, "claim": BY_ID[key]["claim"], "truth": label(key), "reply": reply, "error": "" if reply else "x"}
        for key, reply in ANSWERS.items()
    ]


def table_lines(folder):
    return write_lines(folder / "answers.jsonl", table_rows())


def table_csv(folder):
    rows = table_rows()
    return write_csv(folder / "answers.csv", [rows[0], *(row.values() for row in rows)])


WRITERS = {
    inspect_json: "inspect",
    inspect_eval: "inspect",
    inspect_deflated: "inspect",
    inspect_chunked: "inspect",
    promptfoo_json: "promptfoo",
    promptfoo_lines: "promptfoo",
    promptfoo_yaml: "promptfoo",
    promptfoo_csv: "promptfoo-csv",
    promptfoo_graded_csv: "promptfoo-csv",
    lm_eval: "lm-eval",
    progress: "progress",
    run_folder: "auditor",
    table_lines: "table",
    table_csv: "table",
}


def counts(rate):
    return rate["k"], rate["n"]


def names(document):
    return [(cell["model"], cell["arm"]) for cell in document["cells"]]
