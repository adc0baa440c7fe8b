TEXT = "id,question,answer\na,Stolica województwa łódzkiego?,Łódź\nb,Najwyższy szczyt?,Śnieżka\n"


def test_a_code_page_is_read_and_named(audit, tmp_path):
    (polish := tmp_path / "a.csv").write_text(TEXT, encoding="cp1250")
    (plain := tmp_path / "b.csv").write_text(TEXT, encoding="utf-8")
    guessed, clean = (audit.json("validate", path)["dataset"] for path in (polish, plain))
    assert guessed == clean | {"path": str(polish), "encoding": "cp1250"}
    assert "encoding" not in clean
    assert audit("validate", polish).stderr.count("was read as cp1250") == 1
    assert audit("validate", polish, "--encoding", "cp1250").stderr == audit("validate", plain).stderr == ""
