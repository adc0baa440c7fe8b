import pytest
import yaml

from auditor.core.errors import AuditError
from auditor.files.strict_yaml import parse_yaml


@pytest.mark.parametrize("text", ["007", "01234567", "1e5", "1.10", "on", "no", "12:30", "2024-01-02", "1_000", "0x1f"])
def test_a_scalar_stays_as_typed(text):
    assert parse_yaml(f"key: {text}", "a.yaml").value == {"key": text}


def test_anchors_and_merges_mean_what_they_do_in_pyyaml():
    text = "a: &a {x: 1, y: [2.5, null]}\nb: &b {x: 2, z: true}\nc: {<<: [*a, *b], z: ''}\nd: *b\n"
    assert parse_yaml(text, "a.yaml").value == yaml.safe_load(text)


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("a: 1\nb: 2\na: 3\n", 3, "'a' appears twice"),
        ("a: 1\nb: !!python/name:os.getcwd\n", 2, "tags"),
        ("a:\n\tb: 1\n", 2, "not tabs"),
        ("a:\xa01\nb: 2\n", 1, "no-break space"),
        ('a: 1\nb: "src\\pkg\\x.py"\n', 2, "use single quotes"),
        ("a: 1\nb: note: this\n", 2, "put quotes around"),
        ("a: 1\nb: *.py\n", 2, "put quotes around"),
        ("a: 1\nb: [1,\n 2\n", 4, "starts on line 2"),
        ("a: 1\nb: \x1b\n", 2, "not allowed"),
        ("a: &a [*a]\n", 1, "no finished anchor"),
        ("```yaml\na: 1\n```\n", 1, "code fence"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(AuditError, match=f"^a.yaml:{line}: .*{cause}"):
        parse_yaml(text, "a.yaml")
