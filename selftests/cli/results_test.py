#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""compare and history on the results that labs have: lkp's, mmtests', and saved outputs."""
import contextlib
import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from ktap import run_tests
from pages import fncost

FIELD = Path(__file__).resolve().parents[1] / "field"
OPS = "will-it-scale.per_process_ops"
rng = random.Random(1)


def near(value, noise=0.002):
    return value * rng.gauss(1, noise)


def write(path, content):
    data = (content if isinstance(content, str) else json.dumps(content, indent=2)).encode()
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(gzip.compress(data) if str(path).endswith(".gz") else data)


def compare(*args, status):
    return json.loads(fncost("compare", "--json", *args, status=status))


def said(*args, status):
    return " ".join(fncost(*args, status=status).split())


def design(report):
    return [(report[side]["runs"], report[side]["boots"]) for side in ("base", "new")]


def verdicts(report):
    return {metric["name"]: metric["verdict"] for metric in report["metrics"]}


def changes(*args):
    return [(change["metric"], change["index"], round(change["change_pct"]), change["verdict"])
            for change in json.loads(fncost("history", "--json", *args))["changes"]]


def lkp_stats(factor):
    """The monitors and the benchmark's own times get worse in every way, and must not count."""
    return {"boot-time.boot": near(30), OPS: round(near(5e5 * factor)), "will-it-scale.per_thread_ops": 0,
            "will-it-scale.time.elapsed_time": near(300), "will-it-scale.time.system_time": near(90 * factor),
            "will-it-scale.16.processes_idle": near(50 * factor), "perf-stat.i.ops_per_second": near(9 / factor),
            **{f"sched_debug.cpu.latency.{cpu}": near(5 * factor) for cpu in range(1200)}}


def lkp_runs(folder, factor, name="stats.json", runs=4):
    for run in range(runs):
        write(f"{folder}/{run}/{name}", lkp_stats(factor))


def lkp_matrix(path, stats):
    runs = max(map(len, stats.values()))
    write(path, stats | {"stats_source": [f"/result/commit/{run}/stats.json" for run in range(runs)]})


def test_lkp_field_case():
    report = compare(f"{FIELD}/lkp-json/base.json", f"{FIELD}/lkp-json/new.json", status=1)
    assert design(report) == [(6, 6)] * 2 and report["base"]["time_s"] is None
    assert (report["metric"], round(report["change_pct"])) == (OPS, 25)
    assert round(report["metrics"][0]["value"]["change_pct"]) == -20
    assert verdicts(report) == {OPS: "regression", "will-it-scale.time.elapsed_time": None}


def test_lkp_numbered_runs():
    lkp_runs("base", 1)
    lkp_runs("slow", 0.9, "stats.json.gz")
    lkp_runs("fast", 1.1)
    report = compare("base", "slow/", status=1)
    assert design(report) == [(4, 4)] * 2 and round(report["change_pct"]) == 11
    assert [name for name, verdict in verdicts(report).items() if verdict] == [OPS]
    assert compare("base", "fast", status=0)["verdict"] == "improvement"
    assert design(compare("base/0", "slow/1/stats.json.gz", status=125)) == [(1, 1)] * 2
    fncost("import", *map(str, Path("base").glob("*/stats.json")), "-o", "base.fnc")
    assert compare("base.fnc", "slow", status=1)["change_pct"] == report["change_pct"]


def test_lkp_samples_are_of_one_boot():
    for name, value in ("base", 100), ("new", 80):
        write(f"{name}.json", {"hackbench.throughput": [near(value) for _ in range(8)]})
    assert design(compare("base.json", "new.json", status=1)) == [(8, 1)] * 2


def test_lkp_runs_that_failed_are_no_pass():
    def good(runs):
        return [near(5e5) for _ in range(runs)]

    lkp_matrix("base/matrix.json", {OPS: good(5)})
    lkp_matrix("same/matrix.json.gz", {OPS: good(5)})
    assert compare("base", "same", status=0)["verdict"] == "unchanged"
    lkp_matrix("gaps.json", {OPS: [0, *good(4)], "will-it-scale.time.elapsed_time": [9] * 6})
    lkp_matrix("cut.json", {OPS: [*good(4), 7], "last_state.is_incomplete_run": [0, 0, 0, 0, 1]})
    lkp_runs("crashed", 1)
    Path("crashed/4").mkdir()
    for new, failed in ("gaps.json", 2), ("cut.json", 1), ("crashed", 1):
        report = compare("base", new, status=125)
        assert report["new"]["failed_runs"] == failed and abs(report["metrics"][0]["value"]["change_pct"]) < 1, new


def test_no_direction_is_guessed():
    for name, value in ("base", 10), ("new", 12):
        lkp_matrix(name, {"mine.latency_10us%": [near(value) for _ in range(4)],
                          "mine.time.elapsed_time": [near(300) for _ in range(4)]})
    assert "--metric 'NAME[higher]'" in said("compare", "base", "new", status=125)
    assert compare("base", "base", status=125)["verdict"] == "inconclusive"
    assert round(compare("base", "new", "--metric", "mine.lat*[lower]", status=1)["change_pct"]) == 20
    assert compare("base", "new", "--metric", "mine.latency_10us%[higher]", status=0)["verdict"] == "improvement"
    assert "names no metric" in said("compare", "base", "new", "--metric", "other[lower]", status=128)
    assert "takes 'NAME[higher]'" in said("compare", "base", "new", "--metric", "mine.*", status=128)


def test_every_score_has_to_be_conclusive():
    for name in "base", "new":
        lkp_matrix(name, {OPS: [near(5e5) for _ in range(4)], "will-it-scale.per_thread_ops": [90, 100, 110, 120]})
    assert compare("base", "new", status=125)["metric"] == "will-it-scale.per_thread_ops"


def test_lkp_flaws_are_named():
    write("mixed", {OPS: [1, 2], "stats_source": ["/r/one/0/stats.json", "/r/two/0/stats.json"]})
    write("long", {OPS: [1, 2], "stats_source": ["/r/one/0/stats.json"]})
    write("words", {OPS: [1, "fast"]})
    write("cut/0/stats.json", json.dumps({OPS: 12345})[:-2])
    Path("cut.gz").write_bytes(gzip.compress(Path("mixed").read_bytes())[:-9])
    for name, words in {"mixed": "several commits", "long": "not one value for each", "words": "no number",
                        "cut": "cut/0/stats.json: line 1: not valid JSON", "cut.gz": "cut short"}.items():
        assert words in said("compare", name, name, status=128), name


def test_results_are_not_overwritten():
    lkp_matrix("matrix.json", {OPS: [1, 2]})
    write("other.gz", "any text")
    for name in "matrix.json", "other.gz":
        assert "write to another file" in said("compare", *[f"{FIELD}/lkp-json/base.json"] * 2, "-o", name, status=128)


def hackbench(seconds, groups=1):
    return (f"Running in process mode with {groups} groups using 40 file descriptors each (== {40 * groups} tasks)\n"
            f"Each sender will pass 100 messages of 100 bytes\nTime: {near(seconds):.3f}\n")


def messaging(seconds, groups):
    return ("# Running 'sched/messaging' benchmark:\n# 20 sender and receiver processes per group\n"
            f"# {groups} groups == {40 * groups} processes run\n\n     Total time: {near(seconds):.3f} [sec]\n")


def mmtests_run(name, factors, iterations=3):
    for iteration in range(iterations):
        top = f"log/{name}/iter-{iteration}"
        write(f"{top}/tests-timestamp", "start :: 1\n")
        write(f"{top}/other/logs/other-1.log", "nothing known\n")
        write(f"{top}/hackbench-pipes/logs/mmtests.log.gz", messaging(77, 1))
        for groups, factor in factors.items():
            for repeat in range(1, 6):
                write(f"{top}/hackbench-pipes/logs/hackbench-{groups}-{repeat}" + ".gz" * (repeat == 2),
                      messaging(groups * 3 * factor, groups))


def test_mmtests_logs():
    mmtests_run("base", {1: 1, 12: 1})
    mmtests_run("new", {1: 1, 12: 1.1})
    report = compare("log/base", "log/new", status=1)
    assert design(report) == [(15, 3)] * 2 and round(report["change_pct"]) == 10
    assert verdicts(report) == {"hackbench-pipes.hackbench-1.time": "unchanged",
                                "hackbench-pipes.hackbench-12.time": "regression"}
    assert any("other is left out" in note for note in report["notes"])
    assert design(compare("log/base/iter-0", "log/base/iter-1", "--same-boot", status=0)) == [(5, 1)] * 2
    assert "work/log/NAME" in said("compare", "log", "log", status=128)
    mmtests_run("unknown", {})
    assert "extract-mmtests.pl" in said("compare", "log/base", "log/unknown", status=128)


def extract(factor, **module):
    return module | {"_ModuleName": "ExtractMine", "_ResultData": {
        operation: [{"SampleNrs": [1, 2, 3, 4], "Values": [f"{near(value):.4f}" for _ in range(3)] + [near(value)]}
                    for _ in range(3)] for operation, value in (("1", 50), ("8", 400 * factor))}}


def test_mmtests_json():
    for module, status, verdict in (({"_PreferredVal": "Higher", "_PlotYaxis": "MBytes/sec"}, 0, "improvement"),
                                    ({"_PlotYaxis": "Time (usec)"}, 1, "regression"),
                                    ({"_DataType": 14}, 0, "improvement"), ({"_DataType": 1}, 1, "regression"),
                                    ({"_PlotYaxis": "Percentage"}, 125, None)):
        write("base", json.dumps(extract(1, **module)))
        write("new", json.dumps(extract(1.1, **module)))
        report = compare("base", "new", status=status)
        assert design(report) == [(12, 3)] * 2 and verdicts(report)["op-8"] == verdict, module
    write("both.json.gz", {"_ExtractModules": [extract(1), extract(1.1)]})
    assert "export of several kernels" in said("compare", "both.json.gz", "new", status=128)


def test_mmtests_text():
    for name, factor, header in ("base", 1, "   Operation      Sample         Ops\n"), ("new", 1.1, ""):
        write(name, header + "".join(
            f"{operation:4}{iteration:<2}{sample:12}{float(value):12.2f}\n"
            for operation, iterations in extract(factor)["_ResultData"].items()
            for iteration, data in enumerate(iterations) for sample, value in enumerate(data["Values"])))
    assert "which way" in said("compare", "base", "new", status=125)
    report = compare("base", "new", "--metric", "*[lower]", status=1)
    assert design(report) == [(12, 3)] * 2 and verdicts(report) == {"op-1": "unchanged", "op-8": "regression"}
    write("cut", Path("new").read_text()[:-10])
    assert "line 24" in said("compare", "base", "cut", status=128)
    write("table", "   base   new\nAmean     1      0.2010 (   0.00%)      0.2210 *  -9.95%*\n")
    assert "has no samples" in said("compare", "table", "table", status=128)


def test_a_folder_of_outputs():
    for run in range(6):
        write(f"base/before {run}.txt", "\ufeff" + hackbench(4).replace("\n", "\r\n"))
        write(f"new/{run}.log.gz", hackbench(4.2))
    write("new/README", "Taken on Monday.\n")
    assert design(compare("base", "new", status=125)) == [(6, 1)] * 2
    report = compare("base", "new", "--same-boot", status=1)
    assert (report["metric"], round(report["change_pct"])) == ("time", 5)
    assert any("new/README" in note for note in report["notes"])
    write("new/more groups", hackbench(9, groups=2))
    assert "with different options" in said("compare", "base", "new", status=128)


def test_a_folder_of_tables_with_one_cut_short():
    table = "tasks,processes,processes_idle,threads,threads_idle,linear\n0,0,100,0,100,0\n1,{},50.10,480000,50.20,520000\n"
    for run in range(6):
        write(f"base/{run}", table.format(round(near(520000))))
        write(f"new/{run}", table.format(round(near(416000))))
    write("new/cut", table[:table.index("{}")] + "4160")
    report = compare("base", "new", "--same-boot", status=1)
    assert (report["metric"], round(report["change_pct"])) == ("process_ops_per_s", 25)
    assert any("new/cut" in note and "cut short" in note for note in report["notes"])


def test_a_folder_to_each_boot_and_two_benchmarks():
    for side, factor in ("base", 1), ("new", 1.05):
        for boot in range(3):
            for run in range(2):
                write(f"{side}/boot{boot}/a{run}", hackbench(4))
                write(f"{side}/boot{boot}/b{run}", messaging(9 * factor, 2))
    report = compare("base", "new", status=1)
    assert design(report) == [(6, 3)] * 2
    assert verdicts(report) == {"hackbench.time": "unchanged", "perf bench.time": "regression"}


def test_histories():
    for night in range(8):
        factor = 1.25 if night >= 5 else 1
        lkp_runs(f"lkp/{night}", 1 / factor, runs=2)
        mmtests_run(f"v{night}", {4: factor}, iterations=1)
        for run in range(3):
            write(f"saved/{night}/{run}", hackbench(4 * factor))
    assert changes("--metric", OPS, *(f"lkp/{night}" for night in range(8))) == [(OPS, 5, -20, "regression")]
    assert changes(*(f"log/v{night}" for night in range(8))) == \
        [("hackbench-pipes.hackbench-4.time", 5, 25, "regression")]
    assert changes(*(f"saved/{night}" for night in range(8))) == [("time", 5, 25, "regression")]


def in_scratch(test):
    def run():
        rng.seed(1)
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            test()
    return run


if __name__ == "__main__":
    sys.exit(run_tests({name: in_scratch(test) for name, test in globals().items() if name.startswith("test_")}))
