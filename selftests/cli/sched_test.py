#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""sched report and sched diff, on copies of /proc/schedstat: planted ones, and real ones."""
import glob
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from ktap import Skip, run_tests

FNCOST = os.environ.get("FNCOST", "user/fncost")
REAL = "../shared/data/schedstat"
TYPES = ("busy", "idle", "newidle")
CPU = ("yld_count", "array_exp", "sched_count", "sched_goidle", "ttwu_count", "ttwu_local",
       "rq_cpu_time", "run_delay", "pcount")
KINDS = tuple("lb_imbalance_" + kind for kind in ("load", "util", "task", "misfit"))
MOVES = ("alb_count alb_failed alb_pushed sbe_count sbe_balanced sbe_pushed sbf_count "
         "sbf_balanced sbf_pushed ttwu_wake_remote ttwu_move_affine ttwu_move_balance").split()
SMT_MC = (("SMT", 2), ("MC", 4))
scratch = tempfile.TemporaryDirectory()


def copy(ticks, version=17, levels=SMT_MC, cpus=4, *, shape=None, offline=(), start=0,
         rebuilt=0, enabled=True):
    """The file after @ticks of a steady load. Its 32-bit counters began at @start."""
    def numbers(rates, age):
        return [str((start + rate * age) % 2**32 if enabled else 0) for rate in rates]

    shape = shape or version
    lines = [f"version {version}", f"timestamp {2**32 + 1000 * ticks}"]
    for cpu in sorted(set(range(cpus)) - set(offline)):
        times = [str(rate * ticks) for rate in (8 * 10**8, 4 * 10**8, 4000)]
        lines.append(" ".join([f"cpu{cpu}"] + numbers((7, 0, 5000, 1000, 2000, 500), ticks) + times))
        for level, (name, width) in enumerate(levels):
            first = cpu // width * width
            mask = sum(1 << i for i in range(first, first + width) if i not in offline)
            imbalance = [1, 2, 3, 4] if shape == 17 else [10]
            groups = [[scale * rate for rate in [50, 25, 15] + imbalance + [20, 5, 6, 7]]
                      for scale in ((2, 1, 4) if shape == 15 else (1, 2, 4))]
            words = numbers(sum(groups, []) + [3, 1, 2] + [0] * 6 + [900, 80, 0], ticks - rebuilt)
            lines.append(" ".join([f"domain{level}"] + [name] * (shape == 17) +
                                  [f"{mask:x}"] + words))
    return "\n".join(lines) + "\n"


def pair(**options):
    return copy(10, **options), copy(20, **options)


def run(action, texts, *options):
    paths = []
    for number, text in enumerate(texts):
        paths.append(os.path.join(scratch.name, f"copy{number}"))
        with open(paths[-1], "w", encoding="utf-8", newline="") as file:
            file.write(text)
    return subprocess.run([FNCOST, "sched", action, *options, *paths], capture_output=True,
                          text=True, check=False)


def result(action, texts, *options):
    done = run(action, texts, "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def noted(report, words):
    return any(words in note for note in report["notes"])


def refused(words, *texts):
    done = run("report", texts)
    assert done.returncode == 2 and words in done.stderr and not done.stdout, done.stderr


def figures(diff):
    return {(f["level"], f["section"], f["name"]): f for f in diff["figures"]}


# Pitfalls: wrong units, or a version's wrong order of fields; believing the version over
# the shape.
def test_derives_planted_figures():
    for version, shape in ((15, 15), (16, 16), (17, 17), (16, 17)):
        report = result("report", pair(version=version, shape=shape))
        cpu, total = report["cpus"][3], report["all"]
        assert report["version"] == version and noted(report, "shape") == (version != shape)
        assert [cpu[name] for name in CPU] == [70, 0, 50000, 10000, 20000, 5000, 8e9, 4e9, 40000]
        assert [d["mask"] for d in cpu["domains"]] == ["c", "f"]
        assert [cpu["domains"][1][idle]["lb_count"] for idle in TYPES] == [500, 1000, 2000]
        assert [total[name] for name in ("goidle_pct", "ttwu_local_pct", "wait_per_timeslice_ns",
                                         "wait_over_run_pct")] == [20, 25, 100000, 50]
        idle = total["domains"][0]["idle"]
        assert [idle[name] for name in ("lb_count", "lb_imbalance", "lb_success", "lb_count_jiffies",
                                        "pulled_per_success")] == [4000, 800, 800, 10, 2]
        assert idle["lb_imbalance_task"] == (240 if shape == 17 else None)
        assert total["domains"][1]["ttwu_wake_remote"] == 36000


def test_sums_by_core_and_for_some_cpus():
    report = result("report", pair(), "-C", "1-3")
    assert [(core["cpu_list"], core["pcount"]) for core in report["cores"]] == \
        [("1", 40000), ("2-3", 80000)]
    assert report["all"]["pcount"] == 120000 and report["packages"] is None


# Pitfall: expecting equal domains on every CPU.
def test_cpus_with_fewer_domains_join_the_right_level():
    def hybrid(text):
        return re.sub(r"domain0 c .*\ndomain1", "domain0", text)

    levels = result("report", map(hybrid, pair(version=16)))["all"]["domains"]
    assert [(d["width"], d["busy"]["lb_count"]) for d in levels] == [(2, 1000), (4, 2000)]


# Pitfall: confusing a wrap with a reset.
def test_a_wrap_is_not_a_reset():
    assert result("report", pair(start=2**32 - 60000))["cpus"] == result("report", pair())["cpus"]
    assert result("report", pair(start=2**32 - 600))["cpus"] == result("report", pair())["cpus"]
    report = result("report", (copy(10), copy(20, rebuilt=18)))
    busy = report["cpus"][0]["domains"][0]["busy"]
    assert noted(report, "rebuilt") and (busy["lb_count"], busy["lb_count_jiffies"]) == (100, None)


def test_cpus_come_and_go():
    gone = copy(20, offline=[2], rebuilt=15)
    report = result("report", (copy(10), gone))
    assert noted(report, "CPU 2: offline") and report["cpus"][2]["pcount"] is None
    assert report["all"]["pcount"] == 120000
    report = result("report", (copy(10) + gone + copy(30, rebuilt=25),))
    assert report["cpus"][2]["pcount"] == 80000 and report["cpus"][2]["was_offline"]
    report = result("report", (copy(10, offline=[2]), copy(20, rebuilt=15)))
    assert report["cpus"][2]["pcount"] is None


# Pitfall: reading "switched off" as "no change".
def test_disabled_is_not_zero():
    report = result("report", pair(enabled=False))
    assert noted(report, "sched_schedstats=0") and report["all"]["wait_over_run_pct"] == 50
    assert report["cpus"][0]["sched_count"] is None
    assert report["cpus"][0]["domains"][0]["idle"]["lb_count"] is None
    assert "disabled" in run("report", pair(enabled=False)).stdout


def test_each_fault_is_named():
    before, after = pair()
    lines = after.splitlines(keepends=True)
    refused("swapped", after, before)
    refused("identical", before, before)
    refused("disabled", *[copy(10, enabled=False)] * 2)
    refused("rebooted", before, copy(5).replace("timestamp 4", "timestamp 5"))
    refused("versions 17 and 16", before, copy(20, version=16))
    refused("line 1: unknown schedstat version 18", before, after.replace("n 17", "n 18"))
    refused("line 4: unknown shape", before, after.replace("SMT 3 ", "SMT 3 1 ", 1))
    refused("line 3: unknown shape", before, after.replace("cpu0 ", "cpu0 1 "))
    refused("line 6: '1x0' is not a number", before, after.replace("cpu1 140", "cpu1 1x0"))
    refused("copy1: line 14: the copy is truncated", before, after[:-20])
    for kept in (1, 2, 5, 8, 12, 13):
        refused("truncated", before, "".join(lines[:kept]))
    assert noted(result("report", (before, "".join(lines[:11]))), "truncated")
    refused("truncated", before, "".join(lines[2:]))
    refused("CONFIG_SCHEDSTATS", "", "")
    refused("CONFIG_SCHEDSTATS", "cat: /proc/schedstat: No such file or directory\n")


# Pitfall: stumbling on a vendor's extra lines.
def test_a_mail_reads_like_the_file():
    def quoted(text, prefix):
        return "".join(prefix + line + "  \r\n" for line in text.splitlines())

    mails = (
        lambda t: "Hi,\n\nversion 2\nof the patch:\n\n" + quoted("$ cat /proc/schedstat\n" + t, "> ") +
        "\ncpu3 looks odd.\n-- \n2.43.0\n",
        lambda t: quoted(t, "> >>").rstrip(),
        lambda t: quoted("\n".join(textwrap.fill(line, 60) for line in t.splitlines()), "> "),
        lambda t: "\ufeff" + t.replace(" ", "\u00a0").replace("\n", "\n\n"),
        lambda t: t.replace("\ncpu1", "\neas 1 2 3\ncpu1"),
    )
    for version in (15, 17):
        clean = result("report", pair(version=version))
        for mail in mails:
            assert result("report", map(mail, pair(version=version))) == clean


# Pitfall: pairing unlike machines by position.
def test_diff_crosses_versions():
    found = figures(result("diff", pair(version=15) + pair()))
    for idle in TYPES:
        assert found["MC", idle, "lb_count"]["change_pct"] == 0
        assert found["SMT", idle, "lb_imbalance"]["change_pct"] == 0
        assert "version" in found["MC", idle, "lb_imbalance_load"]["incomparable"]


# Pitfall: pairing unlike machines by position.
def test_diff_crosses_topologies():
    for version, level in ((17, "MC"), (16, "domain1")):
        base = pair(version=version)
        diff = result("diff", base + pair(version=version, levels=(("SMT", 2), ("MC", 8)), cpus=8))
        assert diff["cpus"] is None and noted(diff, "different CPUs") and noted(diff, "spans 4")
        assert figures(diff)[level, "idle", "lb_count"]["change_pct"] == 100
        assert figures(diff)[None, "cpu", "goidle_pct"]["change_pct"] == 0

    sides = pair(version=16) + pair(levels=(("MC", 4),))
    found = figures(result("diff", sides))
    assert found["MC", "idle", "lb_count"]["change_pct"] == 0
    assert found["domain0", "idle", "lb_count"]["incomparable"] == "NEW has no such level"
    assert "Cannot be compared: NEW has no such level" in run("diff", sides).stdout


def test_text_is_short_unless_verbose():
    for action, texts in (("report", pair()), ("diff", pair() + pair(version=15))):
        short, full = run(action, texts).stdout, run(action, texts, "--verbose").stdout
        assert full.startswith(short) and "cpu 3" in full and "cpu 3" not in short
        assert max(map(len, full.splitlines())) <= 72


def real(*names):
    if not os.path.isdir(REAL):
        raise Skip(f"no {REAL}")
    texts = []
    for name in names:
        with open(os.path.join(REAL, "aws-eevdf", name), encoding="utf-8") as file:
            texts.append(file.read())
    return texts


def in_perfs_order(cpu, domain, version):
    """Each line of a block of perf's report, as our figures for it."""
    if domain is None:
        shares = {"sched_goidle": "goidle_pct", "ttwu_local": "ttwu_local_pct",
                  "run_delay": "wait_over_run_pct"}
        return [[cpu[name]] + ([cpu[shares[name]]] if name in shares else []) for name in CPU]
    lines = []
    for group in (domain[idle] for idle in TYPES):
        for name in ("lb_count", "lb_balanced", "lb_failed",
                     *(KINDS if version == 17 else ["lb_imbalance"]), "lb_gained", "lb_hot_gained",
                     "lb_nobusyq", "lb_nobusyg", "lb_success", "pulled_per_success"):
            lines.append([group[key] for key in (name, name + "_jiffies") if key in group])
    return lines + [[domain[name]] for name in MOVES]


def perfs_blocks(text):
    """By CPU, and whether it is the domain's: the numbers of each line, with the groups in order."""
    for head, body in re.findall(r"^CPU (\d+.*)\n((?:(?!CPU ).*\n)*)", text, re.M):
        order, lines = 0, []
        for line in body.splitlines():
            category = re.search(r"<(?:Category )?(.*?)>", line)
            if category:
                order = TYPES.index(category[1]) if category[1] in TYPES else len(TYPES)
            elif " : " in line:
                lines.append((order, re.findall(r"[\d.]+", line.split(" : ")[1])))
        lines.sort(key=lambda line: line[0])
        yield int(re.match(r"\d+", head)[0]), "DOMAIN" in head, [line[1] for line in lines]


def test_equals_perf_on_real_files():
    real()
    compared = 0
    reports = glob.glob(os.path.join(REAL, "aws-eevdf", "*.perf-report.txt"))
    for name in (os.path.basename(path)[:-len("perf-report.txt")] for path in reports):
        *copies, perf = real(name + "before", name + "after", name + "perf-report.txt")
        report = result("report", copies)
        for number, is_domain, theirs in perfs_blocks(perf):
            cpu = report["cpus"][number]
            ours = in_perfs_order(cpu, cpu["domains"][0] if is_domain else None, report["version"])
            for our_line, their_line in zip(ours, theirs, strict=True):
                for value, printed in zip(our_line, their_line, strict=True):
                    # Where there is nothing to divide by, perf prints 0.00.
                    assert printed == (f"{value or 0:.2f}" if "." in printed else str(value)), \
                        (name, number, our_line, their_line)
                    compared += 1
    print(f"# {compared} figures of {len(reports)} reports")
    assert len(reports) == 9 and compared > 9 * 16 * 60


def test_shows_a_real_regression():
    base = real("v15-k6.5.13.before", "v15-k6.5.13.after")
    text = run("diff", base + real("v15-k6.6.91.before", "v15-k6.6.91.after")).stdout
    assert re.search(r"went idle +16.5% +24.5% +\+", text)
    assert re.search(r"wait per timeslice +130 us +159 us +\+", text)
    found = figures(result("diff", base + real("v17-k6.15.rc7.before", "v17-k6.15.rc7.after")))
    assert [[found["MC", idle, "lb_count"][side] for side in ("base", "new")]
            for idle in TYPES[:2]] == [[331, 28], [200487, 254510]]


sys.exit(run_tests(globals()))
