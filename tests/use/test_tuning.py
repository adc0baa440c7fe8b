"""The command tunes its own process, and a program that imports the package is left alone."""

import subprocess
import sys

IMPORTING = """
import gc, os, sys
def settings(): return gc.get_threshold(), [os.environ.get(name) for name in ("POLARS_MAX_THREADS", "PYTHONSAFEPATH")]
before = settings()
import auditor
auditor.validate("audit-demo/facts.json", "audit-demo/repo")
assert settings() == before
assert not [each for each in sys.meta_path if type(each).__module__.startswith("auditor")]
"""
COMMAND = """
import gc, sys
from auditor.cli.tuning import tuned
before = gc.get_threshold()
with tuned():
    import pandera.polars
    assert "pandas" not in sys.modules and gc.get_threshold() > before
    import hypothesis
"""


def test_a_program_keeps_its_settings(demo):
    subprocess.run([sys.executable, "-c", IMPORTING], check=True)


def test_the_command_hides_optional_packages_from_pandera_alone():
    subprocess.run([sys.executable, "-c", COMMAND], check=True)
