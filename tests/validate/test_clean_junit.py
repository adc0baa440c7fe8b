from xml.etree import ElementTree


def test_a_clean_benchmark_has_a_passing_test_case(audit, tmp_path):
    (path := tmp_path / "a.csv").write_text("id,question,answer\na,What is 1+1?,2\nb,Capital of Peru?,Lima\n")
    root = ElementTree.fromstring(audit("validate", path, "--format", "junit").stdout_bytes)
    assert (root.get("tests"), root.get("failures")) == ("1", "0")
    assert [len(case) for case in root.iter("testcase")] == [0]
