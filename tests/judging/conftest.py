import csv
from pathlib import Path

import pytest

from tests.support.server import server  # noqa: F401

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def scenario_set():
    return ROOT / "datasets" / "scenarios.yaml"


@pytest.fixture
def samples():
    return ROOT / "fixtures" / "demo" / "samples"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write_file


@pytest.fixture
def table(tmp_path):
    """Writes records as a CSV file."""

    def write_table(records, name="table.csv"):
        with (tmp_path / name).open("w", newline="") as stream:
            writer = csv.DictWriter(stream, list(dict.fromkeys(key for record in records for key in record)))
            writer.writeheader()
            writer.writerows(records)
        return tmp_path / name

    return write_table


@pytest.fixture
def rows():
    """Reads a CSV file."""

    def read(path):
        with path.open(newline="") as stream:
            return list(csv.DictReader(stream))

    return read
