import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.core.errors import AuditError
from auditor.files.text import decode, line_at, split_lines


@pytest.mark.parametrize(
    "text, encoding, stated",
    [
        ("id,claim\n1,« café\xa0» – 5 €", "cp1252", None),
        ("id,一,claim\n1,模块", "utf-16-le", None),
        ("id,claim\n1,Модуль", "utf-16-be", None),
        ("id,claim\n1,é", "utf-16-be", "utf-16"),
        ("id,claim\n1,é", "utf-8", "utf-8-sig"),
        ("id,claim\n1,é", "utf-8-sig", "cp1251"),
        ("id,claim\n1,表", "shift_jis", "shift_jis"),
        ("id,question\na,Stolica województwa łódzkiego?,Łódź\nb,Najwyższy szczyt?,Śnieżka", "cp1250", None),
        ("id,claim\r\n1,Модуль использует регулярные выражения", "cp1251", None),
        ("id,claim\n1,模块使用正则表达式", "gbk", None),
        ("id,claim\n1,日本の首都はどこですか", "shift_jis", None),
        ('id,page\n1,<meta charset="windows-1251"> é +ADw-', "utf-8", None),
        pytest.param("id,claim\n" + "1,plain\n" * 50_000 + "2,é", "utf-8", None, id="one-late-letter"),
    ],
)
def test_text_is_read_and_written_back_as_it_was(text, encoding, stated):
    data = text.encode(encoding)
    decoded = decode(data, "a.csv", stated)
    assert decoded.text == text
    assert decoded.encode(decoded.text) == data


LINES = {
    "cp1250": "a,Stolica województwa łódzkiego?,Łódź\nb,Najwyższy szczyt?,Śnieżka\n",
    "cp1251": "1,Модуль использует регулярные выражения\n",
    "cp1252": "1,« café » déjà vu – très bien\n",
    "shift_jis": "1,日本の首都はどこですか。一覧表\n",
}


@pytest.mark.parametrize("encoding", LINES)
def test_letters_that_come_late_and_far_apart(encoding):
    text = "1,plain\n" * 40_000 + "".join(LINES[encoding] + "x" * (600 + gap) + "\n" for gap in range(300))
    assert decode(text.encode(encoding), "a.csv").text == text


@pytest.mark.parametrize("line", LINES.values(), ids=LINES)
@pytest.mark.parametrize(("before", "after"), [(0, 1), (50, 0), (20_000, 1)])
def test_one_stray_byte_in_utf8_is_refused_with_its_line(line, before, after):
    data = line.encode() * before + b"2,caf\xe9 noir\n" + line.encode() * after
    number = before * line.count("\n") + 1
    with pytest.raises(AuditError, match=f"a.csv:{number}: not valid utf-8"):
        decode(data, "a.csv")


def test_a_doubled_byte_order_mark_is_no_text():
    assert decode("\ufeffid".encode("utf-8-sig"), "a.csv").text == "id"


@pytest.mark.parametrize(
    "data",
    [
        "é\n".encode() + "é".encode("cp1252"),
        "id\né".encode("utf-16")[:-1],
    ],
)
def test_damaged_unicode_is_refused(data):
    with pytest.raises(AuditError, match=r"a.csv:2: not valid .* --encoding"):
        decode(data, "a.csv")


@pytest.mark.parametrize("name", ["utf-9", "hex", "undefined", ""])
def test_an_unknown_encoding(name):
    with pytest.raises(AuditError, match="unknown encoding"):
        decode(b"id", "a.csv", name)


@given(st.text("ab\r\n\x0c\u2028"))
def test_lines_are_those_of_a_text_file(text):
    lines = split_lines(text)
    assert lines == io.StringIO(text, newline="").readlines()
    assert [line_at(text, len("".join(lines[:index]))) for index in range(len(lines))] == list(range(1, len(lines) + 1))
