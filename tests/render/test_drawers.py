"""Text, Markdown and the page are drawn from one report."""

import io
import subprocess
import sys

import msgspec
import pytest
from markdown_it import MarkdownIt

from auditor.reporting.blocks import (
    Bullets,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Fields,
    Headline,
    Notice,
    Paragraph,
    Report,
    Source,
    SourceLine,
    Verbatim,
    in_reading_order,
    table,
)
from auditor.reporting.lookup import report_of
from auditor.reporting.markdown import markdown_of
from auditor.reporting.page import render_page
from auditor.reporting.text import write_text
from auditor.results.base import output_types
from tests.render.pages import HOSTILE, Page


def text_of(report, details=False):
    write_text(report, stream := io.StringIO(), details)
    return stream.getvalue()


def read_markdown(report):
    return Page(
        f"<main>{MarkdownIt('commonmark', {'xhtmlOut': True}).enable('table').render(markdown_of(report))}</main>"
    )


def squeezed(text):
    return "".join(text.split())


def test_every_form_gives_the_same_headline_notices_and_conclusions(outputs):
    for name, document in outputs.items():
        result = msgspec.convert(document, output_types()[document["command"]])
        blocks = in_reading_order(report_of(result).blocks, details=False)
        sentences = [block.text for block in blocks if isinstance(block, Headline | Notice | Conclusion)]
        page = Page(render_page([(name, result)]))
        for form in (text_of(report_of(result)), "".join(read_markdown(report_of(result)).root.itertext()), page.text):
            assert form.strip() and [each for each in sentences if squeezed(each) not in squeezed(form)] == [], name


@pytest.mark.parametrize(
    "text", [HOSTILE, "# a", "- a", "1. a", "---", "===", "> a", "    a", "```", "[a](b)", "![a](b)", "*a* _b_ | c"]
)
def test_markdown_keeps_text_as_text(text):
    def report(word):
        body = [
            Paragraph(word),
            Source([SourceLine(word, word)]),
            Verbatim(word, f"a\n{word}\nb"),
            Fields({word: word}),
        ]
        entries = Entries([Entry(word, "bad", word, word, body)], word)
        return Report(word, [*body, Bullets([word], word), Notice(word), entries, table([word, "n"], [[word, word]])])

    plain, drawn = read_markdown(report("WORD")), read_markdown(report(text))
    assert [each.tag for each in drawn.root.iter()] == [each.tag for each in plain.root.iter()]
    assert squeezed("".join(drawn.root.itertext())) == squeezed("".join(plain.root.itertext()).replace("WORD", text))


def test_text_never_generates_what_only_a_page_shows():
    def refused():
        raise AssertionError
        yield

    blocks = [Detail(refused(), [Paragraph("brief")]), Detail([Paragraph("all")], [Paragraph("some")], on_request=True)]
    assert text_of(Report("", blocks)) == "brief\nsome\n"
    assert text_of(Report("", blocks), details=True) == "brief\nall\n"


def test_a_wide_table_goes_on_below_with_its_names():
    lines = text_of(
        Report("", [table(["name", *"abcd"], [["名前", *(letter * 30 for letter in "ABCD")]])])
    ).splitlines()
    assert [line.split() for line in lines] == [
        ["name", "a", "b", "c"],
        ["名前", "A" * 30, "B" * 30, "C" * 30],
        [],
        ["name", "d"],
        ["名前", "D" * 30],
    ]
    assert len(lines[0]) == len(lines[1]) + 2 == 100


def test_any_command_prints_markdown(audit, outputs, work):
    demo = work / "demo"
    text = audit("validate", demo / "facts.json", "--repo", demo / "repo", "--format", "markdown", exit_code=1).stdout
    assert text.startswith("# Validation\n") and "| swapped | false | 5 | 7 | 1 | 0 |" in text


def test_the_text_of_a_validation_imports_nothing_of_the_page_or_of_other_results(outputs, work):
    arguments = ["validate", str(work / "demo/facts-corrected.json"), "--repo", str(work / "demo/repo")]
    code = (
        f"import sys; from auditor.cli.main import main; main({arguments}, standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "auditor.reporting.builders.validate" in loaded
    assert not {"jinja2", "auditor.reporting.html", "auditor.reporting.builders.rescore"} & set(loaded)


@pytest.mark.parametrize(
    ("verdicts", "headline"),
    [
        ("A,B", "The judge has a position bias: it picks the answer shown first 100% of the time."),
        ("B,A", "The judge has a position bias: it picks the answer shown second 100% of the time."),
        ("A,A", "The judge shows no clear position bias"),
    ],
)
def test_a_pairwise_judge_s_headline_names_position_bias(audit, report, tmp_path, verdicts, headline):
    rows = "".join(f"{at},{'AB'[at % 2]},{verdicts}\n" for at in range(20))
    (tmp_path / "pairs.csv").write_text(f"id,gold,one,other\n{rows}")
    arguments = (
        "judge",
        "agreement",
        tmp_path / "pairs.csv",
        "--reference",
        "gold",
        "--judge",
        "one",
        "--swapped",
        "other",
    )
    assert report(audit.json(*arguments)).texts("p[@class='headline']")[0].startswith(headline)
    assert headline in audit(*arguments).stdout
