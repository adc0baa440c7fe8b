import os
import stat

import pytest

from auditor.core.errors import AuditError
from auditor.files.atomic import write_atomically, write_together


def test_one_failure_leaves_everything_as_it_was(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    (tmp_path / "folder").mkdir()
    with pytest.raises(AuditError, match="folder: it is a folder"):
        write_together({tmp_path / "old": b"new", tmp_path / "a/b/new": {"part": b"1"}, tmp_path / "folder": b"new"})
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["folder", "old"]
    assert (tmp_path / "old").read_bytes() == b"old"


def test_a_replaced_file_keeps_its_mode_and_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)


def test_a_named_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(AuditError, match="not a regular file"):
        write_atomically(tmp_path / "pipe", b"new")
    assert (tmp_path / "pipe").is_fifo()


def test_the_longest_name_can_be_written(tmp_path):
    write_atomically(tmp_path / ("模" * 85), b"new")
    assert (tmp_path / ("模" * 85)).read_bytes() == b"new"
