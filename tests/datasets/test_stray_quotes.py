"""A CSV that was edited by hand, with a quotation mark that is not doubled."""

import pandas
import pytest

from auditor.core.errors import AuditError
from auditor.datasets.reader import read_table

HEAD = 'db_name,question,query\nshop,"How many, in all?",SELECT 1\nshop,Which?,"SELECT\n2"\n'
STRAY = 'shop,"Cars are "in stock" or not?",SELECT 3\n'


def test_it_is_read_as_pandas_reads_it_and_can_be_edited(tmp_path):
    (path := tmp_path / "a.csv").write_text(HEAD + STRAY)
    table = read_table(path)
    assert table.records == pandas.read_csv(path).to_dict("records")
    assert "line 5" in table.remarks[0]
    assert table.rewrite({(2, "query"): "SELECT 4"}).decode() == HEAD + STRAY.replace("3", "4")


@pytest.mark.parametrize("rest", ['shop,"Open,SELECT 3\nshop,"Next?",SELECT 4\n', 'shop,Cut?,"SELECT', 'shop,"a,"b\n'])
def test_one_that_may_have_swallowed_something_is_refused(tmp_path, rest):
    (path := tmp_path / "a.csv").write_text(HEAD + STRAY + rest)
    with pytest.raises(AuditError, match=r"a\.csv:6: broken quoting"):
        read_table(path)


def test_a_row_with_too_many_cells_is_named_and_the_others_are_checked(audit, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"{HEAD}shop,Here, or there?,SELECT 3\nshop,Why?,SELECT (\n")
    findings = audit.json("validate", path, exit_code=1)["findings"]
    assert {(each["rule"], *each["ids"]) for each in findings if each["severity"] == "error"} == {
        ("bad-row", "2"),
        ("bad-sql", "3"),
    }
