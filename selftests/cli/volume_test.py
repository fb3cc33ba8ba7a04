#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""What compare's model may not hide or make up: more calls, fewer calls, and other calls."""
import csv
import json
import lzma
import math
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from ktap import Skip, run_tests

FNCOST = os.environ.get("FNCOST", "user/fncost")
DATA = Path("../shared/data")
TMP = tempfile.TemporaryDirectory()


def write(name, rows):
    path = Path(TMP.name, name)
    with open(path, "w") as file:
        table = csv.DictWriter(file, rows[0].keys())
        table.writeheader()
        table.writerows(rows)
    return path


def run(*args):
    return subprocess.run([FNCOST, *args], capture_output=True, text=True).stdout


def compare(base, new, *options):
    return json.loads(run("compare", "--json", "--same-boot", write("base", base),
                          write("new", new), *options))


def needs(path):
    if not (DATA / path).exists():
        raise Skip(f"needs {DATA / path}")
    return DATA / path


def sweep(seed, runs=30):
    """A message takes 4 us and a wake-up 10 us; rare calls go with the messages, for free."""
    rng = random.Random(seed)
    rows = []
    for i in range(runs):
        size = 1 + i % 3
        messages, wakeups = 1000 * size, round(100 * size * rng.lognormvariate(0, 0.3))
        rows.append({"time": (4e-6 * messages + 1e-5 * wakeups) * rng.gauss(1, 0.003),
                     "param:size": size, "send": messages, "wake": wakeups, "rare": 8 * size})
    return rows


def changed(rows, **factors):
    return [{**row, **{key: row[key] * by for key, by in factors.items()}} for row in rows]


def test_more_calls_are_not_unchanged():
    """Each count gains what it does in the runs that are 4% slower than the others."""
    with open(needs("kernel-hackbench/fixed.stock.csv")) as file:
        rows = [{key: value if ":" in key or key == "boot" else float(value)
                 for key, value in row.items()} for row in csv.DictReader(file)]
    counted = [key for key in rows[0] if isinstance(rows[0][key], float)]
    mean = {key: sum(row[key] for row in rows) / len(rows) for key in counted}
    moment = {key: sum((row[key] - mean[key]) * (row["time"] - mean["time"]) for row in rows)
              for key in counted}
    gain = {key: moment[key] / moment["time"] * 0.04 * mean["time"] for key in counted}
    rng = random.Random(1)
    verdicts = []
    for _ in range(50):
        rng.shuffle(rows)
        slower = [{**row, **{key: max(0, row[key] + gain[key]) for key in counted}}
                  for row in rows[20:]]
        verdicts.append(compare(rows[:20], slower)["verdict"])
    print("#", {verdict: verdicts.count(verdict) for verdict in set(verdicts)})
    assert verdicts.count("unchanged") + verdicts.count("improvement") <= 2


def test_noisy_work_leaves_the_cost_unchanged_and_asks_for_runs():
    found = compare(sweep(1), sweep(2))
    assert found["verdict"] == "inconclusive" and "cost is unchanged" in found["caveat"], found
    more = 30 + max(found["needs"]["runs"])
    assert compare(sweep(1, more), sweep(2, more))["verdict"] == "unchanged"


def steps_aside(found, why):
    assert found["judged"] == "total" and why in found["basis"], found["basis"]
    assert not found["model"]["used"]
    assert found["cost"]["change_pct"] is None and found["volume"]["change_pct"] is None


def test_a_weak_model_steps_aside():
    def weak(seed):
        rng = random.Random(seed)
        counts = [rng.gauss(1000, 30) for _ in range(60)]
        return [{"time": n * rng.gauss(1, 0.033), "param:size": 1, "key_put": n} for n in counts]

    found = compare(weak(1), weak(2))
    assert 0.3 < found["model"]["r2"] < 0.6, found["model"]
    steps_aside(found, "too little")


def test_a_burst_in_one_run_leaves_the_model_whole():
    rows = sweep(1, 12)
    rows[4]["rare"] += 1500
    assert json.loads(run("model", "--json", "--select", "all", write("base", rows)))["r2"] >= 0.98


def test_a_burst_in_every_run_is_no_volume():
    steps_aside(compare(sweep(1), changed(sweep(2), rare=100)), "unlike any")


def test_halved_calls_for_the_same_work_are_no_cost():
    def messages(rows):
        return [{key: row[key] for key in ("time", "param:size", "send")} for row in rows]

    assert not compare(messages(sweep(1)), messages(changed(sweep(2), send=0.5)))["model"]["used"]
    steps_aside(compare(sweep(1), changed(sweep(2), send=0.5, wake=0.5, rare=0.5)), "other work")


def test_unknown_inputs_beyond_the_model_are_not_judged():
    def steady(seed, reads):
        rng = random.Random(seed)
        return [{"time": reads / 1000 * rng.gauss(1, 0.002), "read": reads, "open": 1000}
                for _ in range(30)]

    found = compare(steady(1, 1000), steady(2, 1500))
    assert found["verdict"] == "inconclusive" and found["cost"]["change_pct"] is None, found


def test_an_early_exit_is_no_improvement():
    early = changed(sweep(2), time=0.4, send=0.05, wake=0.05, rare=0.05)
    found = compare(sweep(1), early)
    assert found["verdict"] == "inconclusive" and found["change_pct"] is None
    assert "95% fewer calls in 30 of NEW's 30 runs" in found["caveat"], found["caveat"]
    found = compare(sweep(1), changed(sweep(2), time=0.7)[1:] + early[:1])
    assert found["verdict"] == "inconclusive" and "in 1 of NEW's 30" in found["caveat"]


def test_an_early_exit_shows_at_other_parameters():
    def sized(rows, offset):
        return [{**row, "param:size": row["param:size"] + offset * (1 + i / 100)}
                for i, row in enumerate(rows)]

    early = changed(sized(sweep(2), 0.002), time=0.4, send=0.05, wake=0.05, rare=0.05)
    assert "in 30 of NEW's 30 runs" in compare(sized(sweep(1), 0.001), early)["caveat"]


def test_an_early_exit_of_base_is_named():
    early = changed(sweep(2), time=0.4, send=0.05, wake=0.05, rare=0.05)
    assert "of BASE's 30 runs" in " ".join(
        run("compare", write("base", early), write("new", sweep(1))).split())


def test_a_burst_hides_no_regression_between_boots():
    def booted(rows):
        return [{**row, "boot": i // 15} for i, row in enumerate(rows)]

    found = json.loads(run("compare", "--json", write("base", booted(sweep(1))),
                           write("new", booted(changed(sweep(2), time=1.2, rare=250)))))
    assert found["verdict"] == "regression" and 10 < found["interval_pct"][0] < 20, found["basis"]


def flat(runs, factor=1, **columns):
    return [{"time": factor * (1 + 0.001 * math.sin(i)), "param:size": 1, **columns}
            for i in range(runs)]


def test_the_bare_runs_are_not_outvoted():
    def with_bare(factor):
        bare = flat(10, factor, **{"run:phase": "bare"})
        return flat(30, **{"run:phase": "model"}) + [{**row, "time": row["time"] + i % 3 / 100}
                                                     for i, row in enumerate(bare)]

    assert [compare(with_bare(1), with_bare(factor))["verdict"] for factor in (1, 1.1, 0.1)] == \
        ["unchanged", "regression", "inconclusive"]


def test_a_few_very_long_runs_are_not_unchanged():
    found = compare(flat(30), flat(28) + flat(2, 100))
    assert found["verdict"] == "inconclusive" and "stalled" in found["caveat"]
    assert compare(flat(30), flat(29) + flat(1, 1.5))["verdict"] == "unchanged"


def test_dropping_some_of_the_calls_is_an_improvement():
    def hooks(rows, share):
        return [{**row, "hook": 4 * share * row["send"]} for row in rows]

    assert compare(hooks(sweep(1), 1), hooks(changed(sweep(2), time=0.4), 0))["verdict"] == \
        "improvement"


def test_a_run_without_its_score_does_not_pass():
    def scored(rows):
        return [{**row, "metric:took[s lower score]": row["time"]} for row in rows]

    new = scored(changed(sweep(2), time=0.7))
    assert compare(scored(sweep(1)), new)["verdict"] == "improvement"
    new[7]["metric:took[s lower score]"] = ""
    assert "no score in 1 of" in compare(scored(sweep(1)), new)["caveat"]


def test_one_run_does_not_pass():
    assert compare(flat(12), flat(12))["verdict"] == "unchanged"
    assert compare(flat(12), flat(1))["verdict"] == "inconclusive"


def test_parameters_are_not_extrapolated():
    def sized(sizes):
        return [{"time": size ** 1.2 * (1 + 0.001 * math.sin(i)) + 1, "param:mb": size}
                for i in range(10) for size in sizes]

    found = compare(sized([1, 2, 4]), sized([32, 64, 128]))
    assert found["verdict"] == "inconclusive" and "values of mb" in " ".join(found["notes"])
    assert compare(sized([1, 8, 64]), sized([2, 16, 128]))["verdict"] == "inconclusive"


def recording(name):
    path = Path(TMP.name, name)
    if not path.exists():
        path.write_bytes(lzma.decompress(needs(f"recordings/mixed.{name}.fnc.xz").read_bytes()))
    return path


def recorded(base, new):
    return json.loads(run("compare", "--json", "--same-boot", recording(base), recording(new)))


def test_one_kernel_twice_shows_nothing():
    found = recorded("6.12", "6.12-again")
    assert found["verdict"] == "unchanged" and "volume" not in found["basis"]
    assert not found["changed_counts"] and not found["causes"] and found["mann_whitney_p"] is None
    assert found["volume"]["change_pct"] is None


def test_two_releases_have_no_cost_or_volume():
    found = recorded("6.1", "6.12")
    assert found["verdict"] == "improvement" and abs(found["change_pct"] + 3.9) < 0.1
    assert found["cost"]["change_pct"] is None and found["volume"]["change_pct"] is None


def test_a_small_certain_change_has_its_cause():
    found = recorded("6.12", "6.12-schedstats")
    assert found["verdict"] == "unchanged" and found["interval_pct"][0] > 1
    for form in [], ["--mail"]:
        assert "certainly slower" in run("compare", "--same-boot", *form, recording("6.12"),
                                         recording("6.12-schedstats"))
    assert found["causes"] and all(
        cause["kind"] == "calls" and cause["function"].endswith("_entity") and cause["callees"] and
        all(name.startswith("__update_stats_") for name in cause["callees"])
        for cause in found["causes"])


def test_two_releases_differ_in_what_changed_and_not_in_names():
    found = recorded("6.1", "6.12")
    first, cpu = found["causes"][0], found["cpu_time"]
    assert first["function"] == "vfs_fstatat" and "vfs_statx" in first["former_callees"]
    renamed = {move["base"]: (move["new"], move["guess"]) for move in found["moved"]}
    assert renamed["kmem_cache_alloc"] == ("kmem_cache_alloc_noprof", False)
    assert renamed["do_set_pte"] == ("set_pte_range", True)
    assert not any("noprof" in name for cause in found["causes"] for name in cause["callees"])
    entries = {entry["name"]: entry["change_ns"] / 1e6 for entry in found["entries"]}
    # 6.12 frees a file within close(), and 6.1 on the way back to user space.
    for name, ms in {"newfstatat": -2.45, "close": 0.8, "return to user space": -0.95}.items():
        assert abs(entries[name] - ms) < 0.05
    assert abs(cpu["unexplained_ns"]) < 0.2 * abs(cpu["change_ns"]) and cpu["entry_ns"] is None
    assert not recorded("6.12", "6.12-again")["entries"]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
