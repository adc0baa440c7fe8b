"""The recordings of the release, and the changes that were accepted since."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import yaml

from tests.released.comparing import differences, text_holds, vanished_keys

RELEASE = "8fa79b3"
RECORDED = Path(__file__).parent / RELEASE
CHANGED = Path(__file__).parent / "changed"


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


def expected(name):
    """The recording, with its accepted change applied."""
    recording, file = recorded(name), CHANGED / f"{name}.yaml"
    if file.exists():
        change = yaml.safe_load(file.read_text(encoding="utf-8"))
        assert change.get("why"), f"{file.name} must say why"
        recording["text"] |= change.get("text", {})
        for correction in change.get("json", []):
            *parents, last = correction["path"]
            reduce(getitem, parents, recording["json"])[last] = correction["value"]
    return recording


def accept(name, why, seen, grows):
    """Write how `seen` departs from the recording. Returns the file, or None when it does not depart."""
    recording, file = recorded(name), CHANGED / f"{name}.yaml"
    if seen["exit"] != recording["exit"]:
        raise ValueError(f"the exit status may not change: {recording['exit']} became {seen['exit']}")
    if lost := list(vanished_keys(recording["json"], seen["json"])):
        raise ValueError(f"keys may never vanish: {lost[:10]}")
    text = {
        source: seen["text"][source]
        for source, old in recording["text"].items()
        if not text_holds(old, seen["text"][source], grows)
    }
    departures = differences(recording["json"], seen["json"], grows=grows)
    values = [{"path": list(path), "value": value} for path, _, value in departures]
    if not text and not values:
        file.unlink(missing_ok=True)
        return None
    # The file is rewritten whole, so it still holds the earlier changes and needs their reasons.
    earlier = yaml.safe_load(file.read_text(encoding="utf-8"))["why"] if file.exists() else ""
    change = {"why": earlier if why in earlier else f"{earlier}\n{why}".strip(), "text": text, "json": values}
    CHANGED.mkdir(exist_ok=True)
    written = {key: value for key, value in change.items() if value}
    file.write_text(yaml.dump(written, Dumper=_Dumper, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return file


class _Dumper(yaml.SafeDumper):
    """Writes text as a block where YAML allows it, so that a reviewer can read it."""

    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_str)
