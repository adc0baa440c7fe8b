"""Records the release from a checkout of it, or accepts a deliberate change of today's output."""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from tests.released.invocations import INVOCATIONS
from tests.released.recordings import RECORDED, RELEASE, accept


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.released.record", description=__doc__)
    parser.add_argument("--checkout", type=Path, default=Path(), help=f"a clean checkout of {RELEASE}, to record")
    parser.add_argument("--accept", nargs="+", choices=INVOCATIONS, metavar="NAME", help="write changed/NAME.yaml")
    parser.add_argument("--why", help="the reason for the change")
    options = parser.parse_args()
    if bool(options.accept) != bool(options.why):
        parser.error("--accept and --why go together")
    with tempfile.TemporaryDirectory() as folder:
        if options.accept:
            _accept(options.accept, options.why, Path(folder))
        else:
            _record(options.checkout.resolve(), Path(folder))


def _accept(names, why, folder):
    from tests.released.running import observe, prepare

    prepare(folder)
    for name in names:
        try:
            file = accept(name, why, observe(INVOCATIONS[name], folder), INVOCATIONS[name].grows)
        except ValueError as error:
            sys.exit(f"{name}: {error}")
        print(f"wrote {file}" if file else f"{name} agrees with its recording")


def _record(checkout, folder):
    product = ["auditor", "rules", "fixtures"]
    if subprocess.run(["git", "diff", "--quiet", RELEASE, "--", *product], cwd=checkout).returncode:
        sys.exit(f"{checkout} does not hold the code of {RELEASE}; name a checkout that does with --checkout")
    # The product is imported only now, so that it comes from the checkout.
    sys.path.insert(0, str(checkout))
    from tests.released.flags import describe_commands
    from tests.released.running import observe, prepare
    from tests.released.signatures import describe_python

    assert Path(sys.modules["auditor"].__file__).is_relative_to(checkout)
    prepare(folder)
    for name, invocation in INVOCATIONS.items():
        _write_once(name, observe, invocation, folder)
    _write_once("_flags", describe_commands)
    with chdir(folder), patch.dict("os.environ", AUDIT_CACHE_DIR=str(folder / "cache")):
        _write_once("_python", describe_python)


def _write_once(name, describe, *arguments):
    file = RECORDED / f"{name}.json"
    if not file.exists():
        RECORDED.mkdir(exist_ok=True)
        text = json.dumps(describe(*arguments), ensure_ascii=False, separators=(",", ":"))
        file.write_text(text + "\n", encoding="utf-8")
        print(f"recorded {name}")


if __name__ == "__main__":
    main()
