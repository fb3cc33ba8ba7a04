#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""The pages, read as XML; and names that have to stay text there, in CSV and on a terminal."""
import base64
import csv
import hashlib
import io
import lzma
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from ktap import Skip, run_tests
from pages import COMMANDS, FASTER, FNCOST, ODD, SHOWN, fncost, write_csv, write_pages

RECORDINGS = Path("../shared/data/recordings").resolve()
TAGS = set("""html head meta link title style body main header footer section figure figcaption
    details summary h1 h2 p pre samp ul li dl dt dd div table thead tbody tr th td svg g path rect
    text pattern script""".split())
ATTRIBUTES = set("""lang charset http-equiv content name rel href class id role aria-label
    aria-hidden data-v viewBox d x y width height transform fill-opacity patternUnits
    patternTransform""".split())


def parse(text):
    """Our HTML is XML too, but for the script's operators."""
    script, = re.findall(r"<script>(.*?)</script>", text, re.S)
    page = ElementTree.fromstring(text.replace(script, ""))
    page.find(".//script").text = script
    for element in page.iter():
        assert element.tag in TAGS and set(element.attrib) <= ATTRIBUTES, (element, element.attrib)
        for key in "d", "x", "y", "width", "height", "data-v", "fill-opacity", "viewBox":
            assert not re.search("nan|inf", element.get(key, "")), element.attrib
    return page


def load(name):
    return parse(Path(f"{name}.html").read_text(encoding="utf-8"))


def titled(page, tag, title):
    return next(part for part in page.iter(tag) if part.findtext(".//h2").startswith(title))


def marks(figure, kind):
    """The tip and the coordinates of each, without the legend's."""
    return [(path.findtext("title"), [float(n) for n in re.findall(r"-?[\d.]+", path.get("d"))])
            for path in figure.iter("path") if path.get("class") == kind and len(path)]


def rows(page, title):
    return [[cell.text for cell in row] for row in titled(page, "section", title).find(".//tbody")]


def test_pages_stand_alone():
    for name in COMMANDS:
        page = load(name)
        policy = page.find(".//meta[@http-equiv='Content-Security-Policy']").get("content")
        digest = base64.b64encode(hashlib.sha256(page.findtext(".//script").encode()).digest())
        assert policy.startswith("default-src 'none';")
        assert f"'sha256-{digest.decode()}'" in policy, f"SCRIPT_HASH is sha256-{digest.decode()}"
        assert [link.get("href") for link in page.iterfind(".//*[@href]")] == ["data:,"]
        assert not re.search(r"url\([^#]|@import", page.findtext(".//style"))


def test_the_finding_comes_first():
    for name, finding in {"compare": "regression, +", "compare-runs": "regression, +",
                          "diagnose": "regression: 2 of 12", "report": "The most CPU time",
                          "model": "2 of 2 functions",
                          "history": "30 results, 1 metric: 1 change of 1% or more",
                          "layout": "2 of 3 hot", "sched-report": "Tasks ran for 3.50 s"}.items():
        found = load(name).find(".//main")[0].findtext("h1")
        assert found.startswith(finding), found


def test_names_stay_text_in_html():
    for name in COMMANDS:
        assert SHOWN in "".join(load(name).find(".//main").itertext()), name
    assert f"</pre></title>{SHOWN}" in load("report").findall(".//header/dl/dd")[1].text
    assert rows(load("compare"), "Causes")[0][1] == SHOWN + "slower"
    assert load("history").find(".//figure/svg").get("aria-label") == SHOWN


def test_names_stay_text_on_a_terminal():
    for args, status in [*COMMANDS.values(), (["report", "--folded", "new.fnc"], 0)]:
        text = fncost(*args, status=status)
        assert "\\x1b" in text and text.replace("\n", "").isprintable(), ascii(text)


def test_names_stay_text_in_csv():
    for kind, path in (("runs", "base.csv"), ("counters", "new.fnc"), ("profile", "new.fnc"),
                       ("series", ODD + "base.fnc")):
        cells = sum(csv.reader(io.StringIO(fncost("export", "--format", kind, path))), [])
        assert any(cell.startswith("'=1+1") for cell in cells), (kind, cells)
        assert not any(re.match(r"\s*([=@+]|-\D)", cell) for cell in cells), (kind, cells)


def test_new_lies_above_the_model():
    page = load("compare-runs")
    for title in "Predicted against actual", "Residuals of both sides":
        base, new = (marks(titled(page, "figure", title), f"point {side}") for side in ("base", "new"))
        assert len(base) == len(new) == 24
    assert max(at[1] for _, at in new) < min(at[1] for _, at in base)


def test_the_waterfall_adds_up():
    figure = titled(load("compare"), "figure", "Waterfall")
    (_, up), (_, down), (tip, total) = (marks(figure, f"box {ink}")[0]
                                        for ink in ("worse", "better", "strong"))
    assert (up[0], up[2], down[2]) == (total[0], down[0], total[2])
    # 10 ms more, and 1.5 ms less.
    assert abs((total[2] - total[0]) / (up[2] - up[0]) - 0.85) < 0.01, tip


def test_the_flame_graph_shades_what_changed():
    frames = {frame.findtext("text"): frame for frame in load("compare").find(".//g[@class='flame']")}
    shades = {name: frame.find("rect").get("class") for name, frame in frames.items()}
    assert (shades.pop(SHOWN + "slower"), shades.pop(FASTER)) == ("more3", "less3")
    assert set(shades.values()) == {"same"}
    top = frames.pop("top")
    assert (top.get("x"), top.get("width")) == ("0.000%", "100.000%")
    spans = sorted((float(f.get("x")[:-1]), float(f.get("width")[:-1])) for f in frames.values())
    assert all(abs(x + width - after) < 0.01 for (x, width), (after, _) in zip(spans, spans[1:]))
    # Of 86.5 ms, 12 are the slower one's.
    assert abs(float(frames[SHOWN + "slower"].get("width")[:-1]) - 13.87) < 0.1


def test_the_flame_graph_shades_nothing_by_chance():
    def shaded(new):
        page = subprocess.run([FNCOST, "compare", "--html", "mixed.6.12", new], capture_output=True,
                              encoding="utf-8", check=False).stdout
        return {frame.findtext("text") for frame in parse(page).find(".//g[@class='flame']")
                if re.match("more|less", frame.find("rect").get("class"))}

    if not RECORDINGS.exists():
        raise Skip(f"needs {RECORDINGS}")
    for name in "mixed.6.12", "mixed.6.12-again", "mixed.6.12-schedstats":
        Path(name).write_bytes(lzma.decompress((RECORDINGS / f"{name}.fnc.xz").read_bytes()))
    assert shaded("mixed.6.12-again") == set()
    assert "__update_stats_wait_end" in shaded("mixed.6.12-schedstats")


def test_pruning_trades_accuracy_for_overhead():
    figure = titled(load("model"), "figure", "Accuracy against overhead")
    (_, one), (_, both) = marks(figure, "point plain")[0], marks(figure, "point strong")[0]
    assert one[0] < both[0] and one[1] < both[1]


def test_heat_maps_follow_the_load():
    def first_row(name):
        return [rect for rect in titled(load(name), "figure", "CPU by domain").iter("rect") if len(rect)]

    assert [cell.get("fill-opacity") for cell in first_row("sched-report")[:4]] == [
        "1.00", "1.00", "0.53", "1.00"]
    assert [cell.get("class") for cell in first_row("sched-diff")[1:5]] == [
        "same", "more3", "same", "less3"]


def test_the_scheduler_of_a_recording():
    page = load("sched-tasks")
    assert [tip for tip, _ in marks(titled(page, "figure", "Wake-up"), "box plain")] == [
        "from 4.10 us: 900", "from 1.05 ms: 100"]
    assert rows(page, "The workload's tasks")[0][0] == "<img>\\x1b"
    assert ["wait time", "run_delay", "1.00 ms", "2.00 ms"] in [
        row[:4] for row in rows(load("compare"), "Scheduler figures")]


def test_pressure_shows_the_full_sets():
    bars = marks(titled(load("layout"), "figure", "Cache-set pressure"), "box pale")
    assert len(bars) == 32
    assert [tip for tip, at in bars if at[1] != at[3]] == [f"set {s}: 1 -> 3 lines" for s in (0, 1)]


def test_the_change_point_parts_the_levels():
    figure = load("history").find(".//figure")
    points = [at for _, at in marks(figure, "point plain")]
    line = [path for path in figure.iter("path") if path.get("class") == "line worse"][-1]
    assert points[19][0] < float(line.get("d")[1:].split()[0]) < points[20][0]
    assert max(at[1] for at in points[20:]) < min(at[1] for at in points[:20])


def test_too_little_to_draw():
    write_csv("one.csv", [["time", "f"], [1, 0]])
    write_csv("flat.csv", [["build", "zero", "huge", "tiny", "gap"]] +
              [[i, 0, (-1) ** i * 1e15, 1e-310, ""] for i in range(3)])
    for args, status in ((["report", "one.csv"], 0), (["compare", "one.csv", "one.csv"], 125),
                         (["history", "flat.csv"], 0), (["layout", "a.map", "a.map"], 0)):
        assert parse(fncost(*args, "--html", status=status)).findtext(".//h1")


def test_one_format_at_a_time():
    for args, status in ((["report"], 2), (["compare"], 128), (["check"], 128), (["sched", "diff"], 2)):
        assert "give --json or --html, not both" in fncost(*args, "--html", "--json", status=status)
    assert "does not go with live" in fncost("sched", "live", "--html", status=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_pages()
        sys.exit(run_tests(globals()))
