"""What `audit report` is given: saved JSON output, or run folders, which are scored here."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Record
from auditor.datasets.table import ReadOptions
from auditor.files.atomic import refuse_to_overwrite
from auditor.files.strict_json import parse_json
from auditor.files.text import decode, read_bytes
from auditor.results.base import FORMAT_VERSION, Output
from auditor.results.report import ReportInput, ReportOutput
from auditor.results.run import RunFolderOutput
from auditor.runs.folder import MANIFEST, PROMPTS, TRIALS, is_run_folder

STDIN = Path("-")
_OUR_KEYS = re.compile(rb'"format_version"\s*:\s*\d')
_PAGE_SUFFIXES = (".html", ".htm")
# An escaped backslash, a surrogate pair, or (the group) the half pair that stands for a file name's non-UTF-8 byte.
_STRAY_BYTE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(udc[89a-f].))", re.IGNORECASE)
_LOGS_NEED_FACTS = "another harness's log needs --facts DATASET"
_EXPECTED = f"give what a command prints with --format json, or a run folder; {_LOGS_NEED_FACTS}"


def check_target(out: Path, inputs: Sequence[Path], facts: Path | None) -> None:
    """The page may go into a run folder, beside the run's own files."""
    files = [
        file
        for path in inputs
        for file in ((path / MANIFEST, path / TRIALS, path / PROMPTS) if path.is_dir() else (path,))
    ]
    refuse_to_overwrite(out, [*files, *filter(None, [facts])])
    if out.is_dir() or out.suffix.lower() not in _PAGE_SUFFIXES:
        raise AuditError(f"--out names the page to write, a file that ends in .html, and {out} is not one")


def read_inputs(
    inputs: Sequence[Path | Record],
    facts: Path | None = None,
    reading: ReadOptions | None = None,
    allow_mismatch: bool = False,
) -> list[tuple[str, Output | Record]]:
    """Each input's name and content. `facts` replaces the labels that run folders store."""
    named: list[tuple[str, Output | Record]] = []
    logs: list[Path] = []
    for number, path in enumerate(inputs):
        if isinstance(path, dict):
            if "command" not in path:
                raise AuditError(f"input {number + 1}: not the result of a command")
            named.append((f"input {number + 1}", path))
            continue
        if path in inputs[:number]:
            continue
        name = "standard input" if path == STDIN else str(path)
        if is_run_folder(path):
            from auditor.workflows.experiment.saved import describe_run

            named.append((name, describe_run(path, facts, reading, allow_mismatch)))
        elif facts and path != STDIN and _is_log(path):
            logs.append(path)
        elif path != STDIN and path.is_dir():
            raise AuditError(f"{path}: not a run folder, which holds {MANIFEST} and {TRIALS}; {_LOGS_NEED_FACTS}")
        else:
            named.append((name, _saved_output(_read_stdin() if path == STDIN else read_bytes(path), name)))
    if facts and logs:
        from auditor.workflows.rescore import score_runs

        scores = score_runs(logs, facts, reading=reading, allow_mismatch=allow_mismatch)
        return [*named, (abridge(list(map(str, logs)), 1), scores)]
    if facts and not any(isinstance(each, RunFolderOutput) and each.scores for _, each in named):
        raise AuditError("--facts scores a log or the folder of a run on facts or items, and no input is one")
    return named


def written(out: Path, named: Sequence[tuple[str, Output | Record]]) -> ReportOutput:
    inputs = [ReportInput(name, each.command if isinstance(each, Output) else each["command"]) for name, each in named]
    return ReportOutput(out=str(out), inputs=inputs)


def _is_log(path: Path) -> bool:
    """Every command's output names its format's version. Without its zero bytes, UTF-16 spells that as UTF-8 does."""
    if not path.is_file():
        return path.is_dir()
    return path.stat().st_size > limits.DATA_FILE_BYTES or not _OUR_KEYS.search(read_bytes(path).replace(b"\0", b""))


def _read_stdin() -> bytes:
    data = bytearray()
    while chunk := sys.stdin.buffer.read(limits.MIB):
        data += chunk
        if len(data) > limits.DATA_FILE_BYTES:
            raise AuditError(f"standard input: larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB")
    return bytes(data)


def _saved_output(data: bytes, name: str) -> Record:
    try:
        text = decode(data, name).text
    except AuditError:  # Its advice, --encoding, is for datasets.
        raise AuditError(f"{name}: not UTF-8 or UTF-16 text, or cut off inside a character; {_EXPECTED}") from None
    if not text.strip():
        raise AuditError(f"{name}: empty; the command that was to write it may have failed")
    if not text.lstrip().startswith("{"):
        raise AuditError(f"{name}: not a JSON object; {_EXPECTED}")
    try:
        value: Record = parse_json(_STRAY_BYTE.sub(lambda found: "\\" + found[0] if found[1] else found[0], text), name)
    except AuditError as error:
        several = "Extra data" in str(error)
        advice = (
            "save each output, without its warnings, in a file of its own" if several else "was it cut off or edited?"
        )
        raise AuditError(f"{error}; {advice}") from None
    version = value.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        raise AuditError(f"{name}: format {version} needs a newer version of auditor; this one reads {FORMAT_VERSION}")
    if version is not None and (type(version) is not int or version < 1):
        raise AuditError(f"{name}: 'format_version' is {version!r:.40}, and not a whole number such as 1")
    if version is None or not isinstance(value.get("command"), str):
        raise AuditError(f"{name}: not the output of a command, which has 'format_version' and 'command'; {_EXPECTED}")
    return value
