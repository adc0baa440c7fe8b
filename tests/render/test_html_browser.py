"""The page in headless Chromium."""

import json

import pytest

from tests.render.pages import HOSTILE

PHONE = 360
SHOWN = "[...document.querySelectorAll('.entries')[0].querySelectorAll('article')].filter(e => e.checkVisibility())"
SHOWN_IDS = f"{SHOWN}.map(entry => entry.querySelector('b').textContent)"
PANELS = "[...document.querySelectorAll('.panel')].filter(each => each.checkVisibility())"
UNFOLD = "document.querySelectorAll('details').forEach(each => { each.open = true })"


@pytest.fixture
def visit(browser, report, tmp_path):
    def open_page(*documents, **view):
        report(*documents)
        browser.open(tmp_path / "page.html", **view)

    return open_page


def choose(browser, menu, position):
    browser.evaluate(
        f"{{ const menu = document.querySelector('select[name={menu}]'); menu.selectedIndex = {position};"
        "menu.dispatchEvent(new Event('input', {bubbles: true})) }"
    )


def test_search_and_menus_filter_together(browser, visit, outputs):
    visit(outputs["validate"])
    assert browser.evaluate(SHOWN_IDS) == ["D03", "D09", "D12", "D13", "D14", "D28"]
    browser.type("input", "PATHLIB shelf")
    assert browser.evaluate(SHOWN_IDS) == ["D13", "D28", "D30"]
    choose(browser, "status", 2)
    assert browser.evaluate(SHOWN_IDS) == ["D28"]
    assert browser.evaluate("document.querySelector('output').textContent") == "1 of 31"
    browser.type("input", "threading")
    assert browser.evaluate(SHOWN_IDS) == []
    choose(browser, "status", 0)
    assert browser.evaluate(SHOWN_IDS) == ["D12", "D31"]


def test_ten_thousand_findings_are_paged_and_all_searched(browser, visit, outputs):
    wrong = next(fact for fact in outputs["validate"]["facts"] if fact["id"] == "D03")
    visit({**outputs["validate"], "facts": [{**wrong, "id": f"N{number:05}"} for number in range(10_000)]})
    assert len(browser.evaluate(SHOWN_IDS)) == 25
    browser.evaluate("document.querySelector('[name=more]').click()")
    assert len(browser.evaluate(SHOWN_IDS)) == 100
    browser.type("input", "n09999")
    assert browser.evaluate(SHOWN_IDS) == ["N09999"]


def test_hostile_text_stays_text(browser, visit, hostile_validation):
    visit(hostile_validation)
    choose(browser, "category", 1)
    assert browser.evaluate(SHOWN_IDS) == [HOSTILE, "thin-category"]
    assert browser.evaluate("[window.planted, document.images.length, document.scripts.length]") == [None, 0, 1]


def test_every_kind_of_page_fits_a_phone_and_fetches_nothing(browser, visit, outputs, hostile_validation, tmp_path):
    visit(hostile_validation, *outputs.values(), width=PHONE)
    browser.evaluate(UNFOLD)
    assert browser.evaluate("document.documentElement.scrollWidth") == PHONE
    requests = {each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")}
    assert requests - {"data:,"} == {(tmp_path / "page.html").as_uri()}
    # Anything that the page's own policy blocks is logged.
    assert browser.seen("Log.entryAdded") == browser.seen("Runtime.exceptionThrown") == []


def test_the_page_reads_without_scripts(browser, visit, outputs):
    visit(outputs["temporal"], scripts=False)
    browser.evaluate(UNFOLD)
    assert len(browser.evaluate(SHOWN_IDS)) == len(outputs["temporal"]["facts"] + outputs["temporal"]["findings"])
    assert not browser.evaluate("document.querySelector('input').checkVisibility()")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_system_and_keep_their_contrast(browser, visit, outputs, scheme):
    visit(outputs["demo"], outputs["tenses"], scheme=scheme)
    paper = luminance(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (paper < 0.1) == (scheme == "dark")
    inks = browser.evaluate(
        "[...new Set([...document.querySelectorAll('main :not([name=save])')].map(e => getComputedStyle(e).color))]"
    )
    for ink in inks:
        darker, lighter = sorted((paper, luminance(ink)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, ink


def luminance(colour):
    """As WCAG 2 defines it, from `rgb(r, g, b)`."""
    channels = (int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(","))
    linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def settled(browser, expression):
    return browser.evaluate(f"new Promise(done => setTimeout(() => done({expression}), 50))")


@pytest.mark.parametrize(("width", "scripts"), [(1200, True), (PHONE, True), (1200, False)])
def test_a_wrong_answer_of_the_demo_is_two_clicks_away(audit, browser, outputs, work, width, scripts):
    wrong = audit.json("show", work / "demo/recorded-run", "--wrong", "--facts", work / "demo/facts-corrected.json")
    first = next(each for each in wrong["transcripts"] if each["standing"] == "wrong")
    browser.open(work / "demo/report.html", width=width, scripts=scripts)
    assert "<evidence>" not in browser.evaluate("document.body.innerText")
    browser.click("#conclusions a[href^='#answers']")
    browser.click(".answers td a.bad")
    (shown,) = browser.evaluate(f"{PANELS}.map(each => each.innerText)")
    assert first["reply"] in shown and first["messages"][1]["content"] in shown
    assert 0 < browser.evaluate("document.querySelector(':target pre').getBoundingClientRect().bottom") < 900
    browser.click(".panel:has(:target) header a")
    assert browser.evaluate(PANELS) == []


def test_escape_closes_a_transcript_and_returns_the_focus(browser, outputs, work):
    browser.open(work / "demo/report.html")
    browser.click(".answers td a.bad")
    assert settled(browser, "document.activeElement.className") == "trial"
    browser.call("Input.dispatchKeyEvent", type="keyDown", key="Escape")
    assert settled(browser, "document.activeElement === document.querySelector('.answers td a.bad')")
    assert browser.evaluate(PANELS) == []


def test_one_search_covers_confirmed_facts(browser, visit, outputs):
    visit(outputs["validate"])
    assert browser.evaluate("document.querySelectorAll('[type=search]').length") == 1
    browser.type("input", "`csv`")
    assert "D01" in browser.evaluate(SHOWN_IDS)


def test_show_more_moves_the_focus_to_what_it_reveals(browser, visit, outputs):
    visit(outputs["validate"])
    assert browser.evaluate("document.querySelector('[name=more]').textContent") == "Show 25 confirmed facts"
    browser.click("[name=more]")
    assert len(browser.evaluate(SHOWN_IDS)) == 31
    assert browser.evaluate(f"{SHOWN}.indexOf(document.activeElement)") == 6


def test_filters_agree_with_the_list_after_back(browser, visit, outputs, tmp_path):
    visit(outputs["validate"])
    browser.type("input", "threading")
    expected = browser.evaluate(SHOWN_IDS)
    (tmp_path / "other.html").write_text("Elsewhere")
    browser.open(tmp_path / "other.html")
    browser.back()
    assert settled(browser, f"[document.querySelector('input').value, {SHOWN_IDS}]") == ["threading", expected]


def test_a_wide_table_keeps_its_first_column_on_a_phone(browser, visit, outputs):
    visit(outputs["rescore"], width=PHONE)
    moved = browser.evaluate(
        "[...document.querySelectorAll('.scroll')].filter(box => box.checkVisibility() && box.scrollWidth > 400)"
        ".map(box => { box.scrollLeft = 60; const row = box.querySelector('tbody tr:last-child');"
        "return [box.scrollLeft, row.firstElementChild.getBoundingClientRect().x - box.getBoundingClientRect().x] })"
    )
    assert moved and all(each == [60, 0] for each in moved)


def pick(browser, menu, value):
    options = browser.evaluate(f"[...document.querySelector('select[name={menu}]').options].map(each => each.value)")
    choose(browser, menu, options.index(value))


def test_text_keeps_its_line_breaks_spaces_and_backticks(browser, visit, outputs):
    claim = "if `a`:\n    b  = ``\n\nc"
    wrong = next(fact for fact in outputs["validate"]["facts"] if fact["id"] == "D03")
    visit({**outputs["validate"], "facts": [{**wrong, "claim": claim, "advice": claim}]})
    assert browser.evaluate("document.querySelector('article').innerText").count(claim) == 2
    visit({"format_version": 1, "command": "new", "text": f"\n{claim}", "rows": [{"a": claim, "b": 1}], "all": [claim]})
    shown = browser.evaluate("['pre', 'td', 'li'].map(tag => document.querySelector(tag).innerText)")
    assert shown == [f"\n{claim}", claim, claim]


def test_facts_are_filtered_by_the_file_that_they_are_about(audit, browser, visit, outputs, work):
    facts = json.loads((work / "traps.json").read_text())["facts"]
    visit(audit.json("validate", work / "traps.json", "--repo", work / "demo/repo"))
    for file in {fact["subject"] for fact in facts}:
        pick(browser, "file", file)
        assert browser.evaluate(SHOWN_IDS) == [fact["id"] for fact in facts if fact["subject"] == file]


def test_findings_are_filtered_by_rule_and_category(audit, browser, visit, tmp_path):
    rows = [("a", "maths", "E"), ("b", "history", "E"), ("c", "history", "A"), ("c", "art", "B")]
    items = [
        {"id": key, "category": kind, "question": f"Is {at} {kind}?", "choices": ["x", "y"], "answer": answer}
        for at, (key, kind, answer) in enumerate(rows)
    ]
    (tmp_path / "items.json").write_text(json.dumps(items))
    visit(audit.json("validate", tmp_path / "items.json", exit_code=1))
    texts = f"{SHOWN}.map(entry => entry.querySelector('bdi').textContent.slice(0, 2))"
    pick(browser, "rule", "answer-not-in-choices")
    assert browser.evaluate(texts) == ["a:", "b:"]
    pick(browser, "category", "history")
    assert browser.evaluate(texts) == ["b:"]


def test_a_pinned_column_leaves_room_for_the_figures(browser, visit, outputs):
    kinds = [{**each, "kind": "high_school_government_and_politics_" * 2} for each in outputs["validate"]["categories"]]
    visit({**outputs["validate"], "categories": kinds}, outputs["rescore"], width=390)
    browser.evaluate(UNFOLD)
    widths = browser.evaluate(
        "[...document.querySelectorAll('tr > :first-child:not([colspan])')].map(e => e.offsetWidth)"
    )
    assert 100 < max(widths) <= 130


@pytest.mark.parametrize("width", [1200, PHONE])
def test_tab_stays_in_view_inside_an_open_transcript(browser, outputs, work, width):
    browser.open(work / "demo/report.html", width=width, height=400)
    browser.click(".answers td a.bad")
    stops = []
    for shift in (False, False, False, False, True, True):
        browser.press("Tab", shift)
        stops.append(browser.evaluate("document.activeElement.tagName"))
        assert browser.evaluate(
            "{ const at = document.activeElement, box = (at.querySelector('h4') ?? at).getBoundingClientRect();"
            "!!at.closest('.panel') && at.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2)) }"
        )
    assert stops == ["H4", "A", "DIV", "H4", "DIV", "A"]


def test_the_grid_is_one_tab_stop_and_arrows_move_in_it(browser, visit, outputs):
    visit(outputs["rescore"])
    where = "[document.activeElement.closest('tr')?.sectionRowIndex, document.activeElement.closest('td')?.cellIndex]"
    browser.evaluate("document.querySelector('.answers input[type=checkbox]').focus()")
    seen = []
    for key, shift in [(each, False) for each in ("Tab", "ArrowRight", "ArrowDown", "End", "Tab")] + [("Tab", True)]:
        browser.press(key, shift)
        seen.append(browser.evaluate(where))
    assert seen == [[0, 3], [0, 4], [1, 4], [30, 4], [None, None], [30, 4]]
