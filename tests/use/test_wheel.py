"""The wheel, built from the source distribution and run far from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_wheel_carries_everything_that_the_commands_need(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert python("-c", "import auditor; print(auditor.__file__)").startswith(str(tmp_path / "site"))
    for folder, place in (("auditor", "."), ("rules", "auditor/_bundled"), ("fixtures", "auditor/_bundled")):
        files = [file for file in (ROOT / folder).rglob("*") if file.is_file() and "__pycache__" not in file.parts]
        assert [file for file in files if not (tmp_path / "site" / place / file.relative_to(ROOT)).is_file()] == []
    assert "Rescore" in python("-m", "auditor", "demo")
    assert (tmp_path / "audit-demo/report.html").stat().st_size > 10_000
    assert "scenarios" in python("-m", "auditor", "rules", "list")
