"""The product on the lowest version that it declares of each dependency.

`pins` prints those versions. `try`, run where they are installed, calls every command's --help and the demo.
"""

import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def print_pins() -> None:
    project = tomllib.loads((Path(__file__).resolve().parents[1] / "pyproject.toml").read_text())["project"]
    for requirement in project["dependencies"]:
        if ">=" not in requirement.partition(";")[0]:
            raise SystemExit(f"{requirement} declares no lowest version")
        print(requirement.replace(">=", "==", 1))


def try_commands() -> None:
    from click.testing import CliRunner

    from auditor.cli.main import main

    commands = list(_commands(main))
    for words in commands:
        result = CliRunner().invoke(main, [*words, "--help"], catch_exceptions=False)
        if result.exit_code:
            raise SystemExit(f"audit {' '.join(words)} --help: {result.output}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "auditor", "demo"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print(f"On the lowest versions, the demo runs and {len(commands)} commands give their help.")


def _commands(command: Any, *words: str) -> Iterator[tuple[str, ...]]:
    yield words
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from _commands(command.get_command(None, name), *words, name)


if __name__ == "__main__":
    {"pins": print_pins, "try": try_commands}[sys.argv[1]]()
