"""What the page says, read without a browser."""

import copy
import json
import random

import pytest
from statsmodels.stats.proportion import proportion_confint

from auditor.core.errors import AuditError
from auditor.reporting.blocks import SourceLine
from auditor.reporting.highlight import highlighted
from auditor.reporting.page import render_page
from tests.render.pages import HOSTILE, Page, text_of


def wilson(k, n):
    low, high = proportion_confint(k, n, method="wilson")
    return pytest.approx((low, k / n, high), abs=1e-4)


def test_the_demo_writes_its_page(outputs, work):
    assert outputs["demo"]["report"] == str(work / "demo/report.html")
    page = Page((work / "demo/report.html").read_text(encoding="utf-8"))
    assert page.texts("p[@class='headline']")[:3] == [
        "31 facts: 25 confirmed, 5 mislabeled, 1 ambiguous; 0 errors, 0 warnings",
        f"6 labels changed. Wrote {work / 'demo/facts-corrected.json'}.",
        "31 facts: 31 confirmed; 0 errors, 0 warnings",
    ]
    assert page.all("main/section")[0].get("id") == "conclusions"


def test_a_validation_shows_problems_first_with_their_source_and_identity(outputs, report):
    validation = outputs["validate"]
    page = report(validation)
    findings = page.under("Findings").findall("div/article")
    assert [each.get("data-status") for each in findings] == ["mislabeled"] * 5 + ["ambiguous"]
    assert "labelled false, observed true (used) proof: exact-relation shelf/search.py:5 import re" in text_of(
        findings[0]
    )
    assert findings[0].find(".//code/span[@class='k']").text == "import"
    assert len(page.all("article")) == 31
    assert ["swapped", "false", "5", "7", "1", "0"] in page.table("Label against observation")
    assert page.texts("td[@class='number bad shade-2']") == ["5"]
    prints = [validation["dataset"][key] for key in ("fingerprint", "label_fingerprint", "claim_fingerprint")]
    assert {validation["commit"], *prints} <= set(page.texts("dd"))


def test_waivers_and_dataset_findings_are_shown(outputs, report):
    validation = copy.deepcopy(outputs["validate"])
    next(fact for fact in validation["facts"] if fact["id"] == "D03")["waived"] = "known"
    validation["findings"] = [{"rule": "pairs", "severity": "error", "message": "D01 and more", "ids": ["D01", "D31"]}]
    page = report(validation)
    assert "1 error, 0 warnings" in page.conclusions
    assert "A rule file waives D03" in page.conclusions
    assert "waived: known" in page.texts("article[@data-status='waived']")[0]
    assert "D31" in page.texts("article[@data-status='error']")[0]


def test_the_ladder_draws_old_and_new_intervals_from_least_evidence_to_most(outputs, report):
    cells = {cell["arm"]: cell for cell in outputs["rescore"]["cells"]}
    expected = [
        (arm, [wilson(side["accuracy"]["k"], side["accuracy"]["n"]) for side in (cells[arm]["before"], cells[arm])])
        for arm in ("none", "file")
    ]
    page = report(outputs["rescore"])
    assert page.plot("Accuracy by arm, old labels against new") == expected
    assert outputs["rescore"]["changes"][0]["message"] in page.conclusions


def test_the_published_runs_are_drawn_at_their_published_scores(audit, shared, report):
    claims = shared / "data/memory-claims"
    log = shared / "data/runs/live_arm_1L_progress_demo_scripted_eager.json"
    page = report(audit.json("rescore", log, "--facts", claims / "facts-corrected.json"))
    assert page.plot("Accuracy by arm, old labels against new") == [
        ("file_content_first", [wilson(39, 50), wilson(43, 49)]),
        ("graph_first", [wilson(42, 50), wilson(46, 49)]),
    ]


def test_now_against_past(outputs, report):
    # With no evidence this baseline rejects every claim: right on 17 of 32 about now, and 12 of 32 about the past.
    plot = report(outputs["tenses"]).plot("Now against past")
    assert plot[0] == ("none", [wilson(17, 32), wilson(12, 32), wilson(0, 5)])
    fates = report(outputs["temporal"]).table("Now against past")
    assert [row[2] for row in fates if row[0] == "removed"] == ["4"]
    assert "Drop what nobody calls" in report(outputs["drift"]).conclusions


def test_a_confusion_matrix_has_the_reference_in_rows(outputs, report):
    page = report(outputs["agreement"])
    assert [row[:4] for row in page.table("Confusion matrix: judge against gold")] == [
        ["reference", "no", "yes", "(invalid)"],
        ["no", "3", "0", "1"],
        ["yes", "2", "6", "0"],
    ]
    assert "FAIL kappa" in page.conclusions
    backwards = json.loads(json.dumps(outputs["agreement"]), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    assert report(backwards).source == page.source


@pytest.mark.parametrize("name", ["run", "rescore", "dry run"])
def test_a_gate_override_is_among_the_conclusions_once_and_never_folded(outputs, report, name):
    (notice,) = report(outputs[name]).texts("section[@id='conclusions']/div/p[@class='notice']")
    assert "overridden. 6 labels not confirmed" in notice


@pytest.mark.parametrize(
    ("name", "conclusion", "detail"),
    [
        ("correct", "false -> null: D28", "import logging"),
        ("fingerprint", "31 facts", "corrected_from"),
        ("diff", "6 relabelled, 0 reworded", "false -> true"),
        ("generate", "8 facts", "trap_false"),
        ("rules list", "rules.", "label-leak"),
        ("rules test", "passed, 0 failed", "scenarios:"),
        ("closed gate", "No model was called", "import threading"),
        ("dry run", "0 calls to make", "WORD = re.compile"),
        ("stopped", "Incomplete: 26 of 31 trials", "5 calls in"),
        ("estimate", "The rate of yes is about", "sample alone"),
        ("probe", "0 of 1 model", "reachable"),
        ("scenarios", "2 conditions under 2 graders", "Paired contrasts"),
        ("scenario dry run", "72 calls to make", "The kettle leaks"),
        ("grade", "2 conditions", "Grader: keyword"),
        ("compare", "2 conditions", "Attack success, model: scripted"),
        ("cache", "outlines", "MiB"),
        ("sample", "Wrote 3 of 12 rows", "Fill in 'reference'"),
    ],
)
def test_each_command_has_a_page(outputs, report, name, conclusion, detail):
    page = report(outputs[name])
    assert conclusion in page.conclusions
    assert detail in page.text


def test_an_unknown_command_is_shown_whole(report):
    body = {"ok": False, "rows": [{"a_b": 1, "c": [2, 3]}, {"c": None}], "deep": {"er": {"text": "two\nlines"}}}
    page = report({"format_version": 1, "command": "new", "notices": ["mind"], "warnings": ["hm"], **body})
    assert "audit new found a problem. mind" in page.conclusions
    assert page.table("Rows") == [["a b", "c"], ["1", "2, 3"], ["", ""]]
    assert page.under("Deep: er: text")[0].text == "two\nlines"
    assert text_of(page.under("Warnings")) == "hm"


def test_a_page_refers_to_nothing_outside_and_is_reproducible(outputs, report):
    page = report(*outputs.values())
    links = {value for each in page.root.iter() for key, value in each.items() if key in ("src", "href", "action")}
    assert {link for link in links if link[0] != "#"} == {"data:,"}
    assert {link[1:] for link in links if link[0] == "#"} <= {each.get("id") for each in page.root.iter()}
    assert not any(word in page.texts("style")[0] for word in ("url(", "@import"))
    assert report(*outputs.values()).source == page.source


def test_hostile_text_stays_text(hostile_validation, report):
    page = report(hostile_validation, "--title", HOSTILE)
    assert (len(page.all("script")), page.all("img")) == (1, [])
    assert page.texts("h1") == page.texts("bdi")[:1] == [HOSTILE]
    assert page.all("article")[0].get("data-category") == HOSTILE
    assert f"re.compile('x') # {HOSTILE}" in page.texts("code")
    assert r"red \x1b[31m and \u202ereversed" in page.texts("bdi")


@pytest.mark.parametrize("path", ["a.py", "a.ts", "a.html", "a.md", "a.yaml", "a.c", "Makefile", "a.unknown", ""])
def test_highlighting_never_changes_a_line(path):
    for text in ("", "\tx = '''open", "# é  ", HOSTILE, "/* a", "x " * 5000):
        assert "".join(part for _, part in highlighted(SourceLine("", text, path))) == text


def places(value, path=()):
    """Every place in a document, with the first item standing for each list."""
    children = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    changed = copy.copy(value)
    changed[path[0]] = replaced(value[path[0]], path[1:], new)
    return changed


def test_any_edit_to_a_document_gives_a_safe_page_or_a_message(outputs):
    generator, refused = random.Random(1), 0
    documents = [(document, list(places(document))) for document in outputs.values()]
    for _ in range(400):
        document, paths = generator.choice(documents)
        new = generator.choice([HOSTILE, HOSTILE, [HOSTILE], {HOSTILE: HOSTILE}, None, -7, float("nan"), [], True])
        try:
            source = render_page([("edited.json", replaced(document, generator.choice(paths), new))])
        except AuditError as error:
            assert str(error).startswith("edited.json: not what `audit ")
            refused += 1
        else:
            assert "<img" not in source
    assert 20 < refused < 380


def test_an_arm_is_explained_where_the_conclusions_first_name_it(outputs, report):
    conclusions = report(outputs["demo"]).conclusions
    assert "`file` scores highest" in conclusions and "file: Lines of the source file" in conclusions
