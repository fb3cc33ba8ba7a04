#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Every page in a headless Chromium. Usage: html_test.py [DIRECTORY for screenshots]"""
import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from chromium import Chromium
from ktap import run_tests
from pages import COMMANDS, SHOWN, write_pages

SCREENSHOTS = Path(sys.argv[1]).resolve() if sys.argv[1:] else None
FUNCTIONS = 'document.querySelector("section:has(table)")'


def complaints(browser):
    return sum((browser.seen(event) for event in (
        "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled",
        "Page.javascriptDialogOpening")), [])


def click(browser, element):
    """With the mouse, so that whatever covers it gets in the way."""
    x, y = browser.evaluate(f"""(element => {{
        element.scrollIntoView({{ block: "center" }});
        const box = element.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }})({element})""")
    for step in "mousePressed", "mouseReleased":
        browser.call("Input.dispatchMouseEvent", type=step, x=x, y=y, button="left", clickCount=1)


def column(browser, index):
    return browser.evaluate(f"""[...{FUNCTIONS}.querySelector("tbody").rows]
        .filter(row => row.offsetHeight).map(row => row.cells[{index}].textContent)""")


def luminance(colour):
    red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in colour[4:-1].split(","))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_no_error_and_no_request(browser):
    for name in COMMANDS:
        browser.open(f"{name}.html")
        assert browser.evaluate('document.querySelectorAll("th button").length'), name
        assert browser.evaluate('document.querySelectorAll("script, img").length') == 1, name
        assert SHOWN in browser.evaluate('document.querySelector("main").textContent'), name
        assert not complaints(browser), (name, complaints(browser))
        urls = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
        assert urls - {"data:,"} == {Path(f"{name}.html").resolve().as_uri()}, urls


def test_the_policy_stops_what_is_added(browser):
    Path("added.js").write_text("window.ran = true")
    Path("edited.html").write_text(Path("report.html").read_text().replace(
        "</main>", '<script>window.ran = true</script><script src="added.js"></script></main>'))
    browser.open("edited.html")
    assert not browser.evaluate("window.ran") and len(complaints(browser)) == 2


def test_sorting(browser):
    browser.open("report.html")
    heading = f'{FUNCTIONS}.querySelectorAll("th")'
    # As text, "9.00 ms" would go before "12.0 ms".
    click(browser, heading + "[5]")
    assert column(browser, 0)[:4] == ["leaf8", "leaf7", "leaf6", "leaf5"]
    click(browser, heading + "[5]")
    assert column(browser, 0)[:3] == ["top", SHOWN + "slower", "faster"]
    click(browser, heading + "[0]")
    assert column(browser, 0)[1:] == ["faster", *(f"leaf{i}" for i in range(9)), "top"]
    assert browser.evaluate('[...document.querySelectorAll("[aria-sort]")].map(th => th.ariaSort)'
                            ) == ["ascending"]


def test_what_is_missing_sorts_last(browser):
    browser.open("diagnose.html")
    orders = []
    for _ in range(2):
        click(browser, f'{FUNCTIONS}.querySelectorAll("th")[4]')
        orders.append(column(browser, 4))
    assert orders[0][:2] == orders[1][1::-1] and "-" not in orders[0][:2], orders
    assert orders[0][2:] == orders[1][2:] == ["-"] * 10, orders


def test_filtering(browser):
    browser.open("report.html")
    click(browser, f'{FUNCTIONS}.querySelector("input")')
    browser.call("Input.insertText", text="LEAF")
    assert len(column(browser, 0)) == 9
    browser.call("Input.insertText", text=" f3")
    assert column(browser, 0) == ["leaf3"]
    assert browser.evaluate(f'{FUNCTIONS}.querySelector("output").value') == "1 of 12 rows"


def test_the_flame_graph_zooms(browser):
    frame = '[...document.querySelectorAll(".frame")].find(f => f.textContent.includes("faster"))'
    browser.open("compare.html")
    widths = []
    for _ in range(3):
        widths.append(round(browser.evaluate(f'parseFloat({frame}.getAttribute("width"))')))
        click(browser, frame + '.querySelector("rect")')
    assert widths == [2, 100, 2], widths


def test_light_dark_and_narrow(browser):
    for name in COMMANDS:
        browser.open(f"{name}.html")
        for scheme in "light", "dark":
            browser.prefer(scheme)
            card, *inks = map(luminance, browser.evaluate("""[
                getComputedStyle(document.querySelector("header")).backgroundColor,
                ...[...document.querySelectorAll("h1, p, td")].map(e => getComputedStyle(e).color),
                ...[...document.querySelectorAll("text")].map(e => getComputedStyle(e).fill)]"""))
            assert (card > 0.5) == (scheme == "light")
            # WCAG's least contrast for text.
            assert all(max(ink, card) + 0.05 >= 4.5 * (min(ink, card) + 0.05) for ink in inks), name
            if SCREENSHOTS:
                browser.screenshot(SCREENSHOTS / f"{name}-{scheme}.png")
        browser.resize(400)
        assert browser.evaluate("document.documentElement.scrollWidth") <= 400, name
        browser.resize()


def test_a_page_reads_without_scripts(browser):
    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    browser.open("report.html")
    browser.call("Emulation.setScriptExecutionDisabled", value=False)
    assert not browser.evaluate('document.querySelectorAll("button, input").length')
    assert len(column(browser, 0)) == 12
    assert browser.evaluate('document.querySelector(".frame rect").getBoundingClientRect().width') > 900


def main():
    program = shutil.which("chromium")
    if not program:
        print("1..0 # SKIP needs chromium")
        return 4
    if SCREENSHOTS:
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_pages()
        with Chromium(program) as browser:
            return run_tests(globals(), browser)


if __name__ == "__main__":
    sys.exit(main())
