"""The envelope of every command's JSON output."""

from typing import Any

from auditor.core.facts import Document

FORMAT_VERSION = 1


def document(command: str, **body: Any) -> Document:
    """`command` lets `audit report` tell what it was given."""
    return {"format_version": FORMAT_VERSION, "command": command, **body}
