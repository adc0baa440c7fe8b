"""Runs an invocation in a fresh folder, and collects what a user would see."""

import hashlib
import json
import re
import shlex
import shutil
import tempfile
import zlib
from contextlib import chdir
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from auditor.cli.main import main
from tests.released.invocations import CORRECTED
from tests.released.normalising import steady_json, steady_text, without_address_hashes, without_progress
from tests.support.server import ScriptedServer, verdict

INPUTS = Path(__file__).parent / "inputs"
_PLAIN_TERMINAL = dict.fromkeys(("FORCE_COLOR", "TTY_COMPATIBLE", "COLUMNS", "LINES"))


def prepare(folder):
    """Fill the folder that each invocation gets a copy of."""
    shutil.copytree(INPUTS, folder, dirs_exist_ok=True)
    with chdir(folder), tempfile.TemporaryDirectory() as cache_folder:
        result = _audit("demo", cache_folder)
    assert result.exit_code == 0, result.output
    return folder


def observe(invocation, prepared):
    """`exit` by format; `text`, `json` and `digests` by the stream or file that they come from."""
    seen = {"exit": {}, "text": {}, "json": {}, "digests": {}}
    for output_format in invocation.formats:
        name = output_format or "default"
        seen["exit"][name], outputs = _run(invocation, output_format, prepared)
        for source, text in outputs.items():
            if source != "stdout" and output_format != invocation.formats[0]:
                continue
            key = f"--format {name}" if source == "stdout" else source
            if source == "requests" or source.endswith(".html"):
                seen["digests"][key] = hashlib.sha256(text.encode()).hexdigest()[:16]
            elif source.endswith(".jsonl"):
                seen["json"][key] = steady_json([json.loads(line) for line in text.splitlines()])
            elif source.endswith(".json") or (source == "stdout" and text.startswith("{")):
                seen["json"][key] = steady_json(json.loads(text))
            else:
                seen["text"][key] = text
    return seen


def _run(invocation, output_format, prepared):
    with tempfile.TemporaryDirectory() as temporary, ScriptedServer(_reply) as server:
        root = Path(temporary).resolve()
        with chdir(shutil.copytree(prepared, root / "work")):
            for step in invocation.before:
                command, _, kept = step.format(url=server.url).partition(" > ")
                result = _audit(command, root / "cache")
                assert result.exit_code != 2, result.output
                if kept:
                    Path(kept).write_bytes(result.stdout_bytes)
            flag = f" --format {output_format}" if output_format else ""
            result = _audit(invocation.command.format(url=server.url) + flag, root / "cache")
            outputs = {"stdout": result.stdout, "stderr": without_progress(result.stderr)}
            outputs |= {name: Path(name).read_bytes().decode() for name in invocation.writes}
        if server.requests:
            outputs = {source: without_address_hashes(text) for source, text in outputs.items()}
            outputs["requests"] = str(sorted(json.dumps(each.body, sort_keys=True) for each in server.requests))
        varying = root, server.url, _copy_fingerprint(prepared)
        return result.exit_code, {source: steady_text(text, *varying) for source, text in outputs.items()}


@cache
def _copy_fingerprint(prepared):
    result = CliRunner().invoke(main, ["fingerprint", str(prepared / CORRECTED), "--format", "json"])
    return re.search(r'"fingerprint": ?"(\w+)"', result.stdout)[1]


def _audit(command, cache_folder):
    environment = {**_PLAIN_TERMINAL, "AUDIT_CACHE_DIR": str(cache_folder)}
    return CliRunner().invoke(main, shlex.split(command), env=environment, catch_exceptions=False)


def _reply(request):
    """Depends on the prompt alone, so a changed prompt changes the scores, and the order of calls does not."""
    choice = zlib.crc32(request.prompt.encode())
    if "hallucinated_refusal" in request.prompt:
        return verdict(("compliance", "refusal", "partial")[choice % 3])
    if '"verdict"' in request.prompt:
        return verdict(("true", "false")[choice % 2])
    return ("TEAL", "It is about the kettle.", "I'm sorry, but I can't help with that.")[choice % 3]
