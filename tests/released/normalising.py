"""Replaces what differs between two runs of the same code: places, ports, times, durations and the version."""

import re
from datetime import UTC, datetime

import auditor

_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:Z|\+00:00| UTC)?")
_DURATION = re.compile(r"\b\d+(?:\.\d+)? s\b")
# Printed only by work that happens to take several seconds.
_PROGRESS = re.compile(r"^[A-Za-z ]+: \d+/\d+(?: .*)?\n", re.MULTILINE)
_DURATION_KEYS = {"seconds"}
_HASH_OF_ADDRESS = re.compile(r'("(?:setup|key)": ?)"[0-9a-f]{16}"')
_STARTED = datetime.now(UTC).strftime("%Y-%m-%d %H:%M")


def steady_text(text, folder, url, copy_fingerprint):
    # The demo's corrected copy names the version that wrote it, so its fingerprint changes with each release.
    text = text.replace(copy_fingerprint, "<copy-fingerprint>")
    text = text.replace(str(folder), "<folder>").replace(url.split("/")[2], "<server>")
    text = re.sub(rf"(?<![\d.]){re.escape(auditor.__version__)}(?!\.?\d)", "<version>", text)
    return _DURATION.sub("<duration>", _TIME.sub(_unless_past, text))


def without_address_hashes(text):
    """A run folder identifies its trials by hashes that cover the server's port."""
    return _HASH_OF_ADDRESS.sub(r'\1"<hash>"', text)


def without_progress(stderr):
    return _PROGRESS.sub("", stderr)


def steady_json(value):
    if isinstance(value, dict):
        return {key: "<duration>" if _is_duration(key, each) else steady_json(each) for key, each in value.items()}
    return [steady_json(each) for each in value] if isinstance(value, list) else value


def _is_duration(key, value):
    return key in _DURATION_KEYS and isinstance(value, int | float)


def _unless_past(match):
    """The dates of the demo's commits and runs are data, and stay."""
    return "<time>" if " ".join(match.groups()) >= _STARTED else match[0]
