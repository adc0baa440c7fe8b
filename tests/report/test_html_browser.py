"""The page in headless Chromium."""

import pytest

from tests.report.browser import Browser, find_chromium
from tests.report.pages import HOSTILE

PHONE = 360
SHOWN = "[...document.querySelectorAll('.entries')[0].querySelectorAll('article')].filter(e => e.checkVisibility())"
SHOWN_IDS = f"{SHOWN}.map(entry => entry.querySelector('b').textContent)"
UNFOLD = "document.querySelectorAll('details').forEach(each => { each.open = true })"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (program := find_chromium()):
        pytest.skip("no Chromium or Chrome is on PATH")
    with Browser(program, tmp_path_factory.mktemp("profile")) as running:
        yield running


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
    assert browser.evaluate(SHOWN_IDS) == ["D13", "D28"]
    choose(browser, "status", 2)
    assert browser.evaluate(SHOWN_IDS) == ["D28"]
    assert browser.evaluate("document.querySelector('output').textContent") == "1 of 6"
    browser.type("input", "threading")
    assert browser.evaluate(SHOWN_IDS) == []
    choose(browser, "status", 0)
    assert browser.evaluate(SHOWN_IDS) == ["D12"]


def test_ten_thousand_findings_are_paged_and_all_searched(browser, visit, outputs):
    wrong = next(fact for fact in outputs["validate"]["facts"] if fact["id"] == "D03")
    visit({**outputs["validate"], "facts": [{**wrong, "id": f"N{number:05}"} for number in range(10_000)]})
    assert len(browser.evaluate(SHOWN_IDS)) == 25
    browser.evaluate("document.querySelector('button').click()")
    assert len(browser.evaluate(SHOWN_IDS)) == 100
    browser.type("input", "n09999")
    assert browser.evaluate(SHOWN_IDS) == ["N09999"]


def test_hostile_text_stays_text(browser, visit, hostile_validation):
    visit(hostile_validation)
    choose(browser, "category", 1)
    assert browser.evaluate(SHOWN_IDS) == [HOSTILE]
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
    assert len(browser.evaluate(SHOWN_IDS)) == 48
    assert not browser.evaluate("document.querySelector('input').checkVisibility()")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_system_and_keep_their_contrast(browser, visit, outputs, scheme):
    visit(outputs["demo"], outputs["tenses"], scheme=scheme)
    paper = luminance(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (paper < 0.1) == (scheme == "dark")
    inks = browser.evaluate(
        "[...new Set([...document.querySelectorAll('main *')].map(e => getComputedStyle(e).color))]"
    )
    for ink in inks:
        darker, lighter = sorted((paper, luminance(ink)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, ink


def luminance(colour):
    """As WCAG 2 defines it, from `rgb(r, g, b)`."""
    channels = (int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(","))
    linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
