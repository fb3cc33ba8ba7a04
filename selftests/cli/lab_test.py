#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""ab and bisect on real git histories, with stand-ins for kbuild and for booting."""
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import interface
import manual
from ktap import run_tests
from pages import FNCOST, fncost

STAND_INS = Path(__file__).resolve().parents[1] / "lab"
AWKWARD = "a'b\"c;$(touch${IFS}made)`touch${IFS}made`"
SLUB = "void kmem_cache_free(struct kmem_cache *s, void *x)\n{\n\tslab_free(s, x);\n}\n"


def git(*args):
    return subprocess.check_output(["git", "-C", "tree", *args], text=True).strip()


def commit(subject, files=None):
    """@files maps names to their text, or to None for one that goes."""
    for name, text in (files or {f"notes/{subject}": subject}).items():
        path = Path("tree", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text + "\n")
    git("add", "--all")
    git("commit", "-q", "-m", subject)
    return git("rev-parse", "HEAD")


def pad(count, prefix="note"):
    return [commit(f"{prefix} {number}") for number in range(count)]


def start(state="start"):
    Path("tree").mkdir()
    git("init", "-q", "-b", "main")
    return commit("Start", {"Makefile": (STAND_INS / "Makefile.kernel").read_text(), "state/start": state,
                            "mm/slub.c": SLUB})


def lab(command, *args, status=0, workload=("true",), hook=f"'{STAND_INS}/hook'", **environment):
    with subprocess.Popen([FNCOST, command, "--source", "tree", "--boot-hook", hook, *args, "--", *workload],
                          env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as child:
        Path("boots.pid").write_text(str(child.pid))
        out, err = child.communicate()
    assert child.returncode == status, f"{child.returncode}: {out}{err}"
    return json.loads(out) if "--json" in args else out + err


def boots():
    return [line.split(" ", 1) for line in Path("boots").read_text().splitlines()]


def names_a_log(text):
    return "Verdict" not in text and Path(re.findall(r"see (\S+\.log)", text)[-1]).exists()


def tree_state():
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in Path("tree").rglob("*")}


def test_a_regression_takes_four_boots_in_turn():
    base, new = start(), commit("Be slow", {"state/slow": "slow"})
    report = lab("ab", base, new, "--json", "--save", "kept", status=1)
    assert (report["verdict"], report["boots"], report["builds"]) == ("regression", 4, 2)
    assert abs(report["change_pct"] - 8) < 0.3
    assert [boot[0] for boot in boots()] == [base, new, new, base]
    assert json.loads(fncost("compare", "--json", "--same-inputs", "kept/base.fnc", "kept/new.fnc",
                             status=1))["change_pct"] == report["change_pct"]
    assert new[:12] in fncost("history", "kept/base.fnc", "kept/new.fnc")
    assert "exists" in lab("ab", base, new, "--save", "kept", status=128)
    again = lab("ab", f"{new}..{base}", "--json")
    assert (again["verdict"], again["builds"], len(boots())) == ("improvement", 0, 8)


def test_one_kernel_with_two_command_lines():
    start()
    assert lab("ab", "HEAD", "HEAD", "--json")["verdict"] == "unchanged"
    Path("boots").unlink()
    lab("ab", "HEAD", "HEAD", "--cmdline", AWKWARD, "--new-cmdline", "slow", status=1)
    assert [boot[1] for boot in boots()[:2]] == [AWKWARD, AWKWARD + " slow"]


def test_the_working_tree_is_measured_and_left_alone():
    start()
    Path("tree/state/untracked").write_text("slow\n")
    before = tree_state()
    mail = lab("ab", "HEAD", ".", "--mail", status=1)
    assert tree_state() == before
    assert "Fixes:" not in mail and "#regzbot" not in mail, mail


def test_only_a_commit_of_the_range_is_blamed():
    fork = start()
    slow = commit("Be slow", {"state/slow": "slow"})
    fast = commit("Be fast", {"state/slow": None})
    assert f'Fixes: {slow[:12]} ("Be slow")' in lab("ab", fork, slow, "--mail", status=1)
    for args in (fast, slow), (fork, fast, "--new-cmdline", "slow"):
        mail = lab("ab", *args, "--mail", status=1)
        assert "Fixes:" not in mail and "#regzbot" not in mail, mail


def test_boots_of_another_workload_are_not_resumed():
    start()
    job = Path("job").resolve()
    job.write_text("one")
    lab("ab", "HEAD", "HEAD", workload=["cat", job], status=125, LOSE_AT="3")
    job.write_text("another")
    assert "earlier attempt" not in lab("ab", "HEAD", "HEAD", workload=["cat", job])


def test_a_partial_clone_is_named():
    start("old")
    commit("More", {"state/start": "new"})
    git("config", "uploadpack.allowFilter", "true")
    Path("tree").rename("whole")
    subprocess.run(["git", "clone", "-q", "--filter=blob:none", Path("whole").resolve().as_uri(), "tree"], check=True)
    assert "partial clone" in lab("ab", "HEAD~", "HEAD", status=125)


def test_a_dry_run_builds_nothing():
    base, new = start(), commit("More")
    plan = lab("ab", base, new, "--dry-run")
    assert f"Build {base[:12]}" in plan and f"Build {new[:12]}" in plan
    assert not Path("boots").exists() and not list(Path("cache").rglob("build.log"))


def test_wrong_usage():
    base, new = start(), commit("More")
    for args, words in {("ab", base): "two kernels", ("ab", base, "absent"): "no commit",
                        ("ab", base, new, "--config", "absent"): "cannot read",
                        ("ab", base, new, "--runs", "0"): "whole number",
                        ("ab", base, new, "--host", "box"): "not both",
                        ("bisect", "--good", base): "--bad REV",
                        ("bisect", "--good", new, "--bad", base): "wrong way round"}.items():
        assert words in lab(*args, status=128), args
    assert not Path("boots").exists()


def test_a_missing_program_names_its_package():
    start()
    Path("bin").mkdir()
    for name in "git", "sh", "find", "sort", "xargs", "cksum":
        Path("bin", name).symlink_to(shutil.which(name))
    assert "install the package make" in lab("ab", "HEAD", "HEAD", status=128, PATH=str(Path("bin").resolve()))


def test_failures_are_no_verdict():
    base, broken = start(), commit("Break", {"state/broken": ""})
    text = lab("ab", base, broken, status=125)
    assert "does not build" in text and names_a_log(text) and not Path("boots").exists()
    for word, message in {"panics": "did not boot", "silent": "did not end", "stuck": "not booted again"}.items():
        text = lab("ab", base, base, "--new-cmdline", word, status=125)
        assert message in text and names_a_log(text), text


def test_no_finished_boot_is_lost():
    base, new = start(), commit("Be slow", {"state/slow": "slow"})
    assert "goes on from here" in lab("ab", base, new, status=-2, INTERRUPT_AT="2")
    assert "exited with 7" in lab("ab", base, new, status=125, LOSE_AT="4")
    report = lab("ab", base, new, "--json", status=1)
    assert (report["boots"], report["builds"], len(boots())) == (4, 0, 6)


def path_with(scripts):
    Path("bin").mkdir(exist_ok=True)
    for name, script in scripts.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
        Path("bin", name).chmod(0o755)
    return f"{Path('bin').resolve()}:{os.environ['PATH']}"


def real_job(*args, **options):
    """The job itself runs here. It has no module, and could load none."""
    path = path_with({"uname": "echo $RELEASE", "sleep": "", "insmod": "exit 1", "rmmod": "exit 1"})
    return lab("ab", "HEAD", args[0], "--cmdline", "real-job", "-r", "3", *args[1:], status=125, PATH=path,
               **options)


def test_the_job_tells_what_went_wrong():
    start()
    for args, options, message in (((), {"RELEASE": "5.4"}, "wrong kernel: 5.4"),
                                   (("--setup", "echo no disk; false"), {}, "--setup failed: no disk"),
                                   ((), {"workload": ["false"]}, "the workload failed")):
        text = real_job("HEAD", *args, **options)
        assert message in text and names_a_log(text), text


def test_a_labs_benchmarks_reach_the_job():
    start()
    Path("lab.rules").write_text(f"# Ours.\nbenchmark ours\nline {{:word}} {{n}}\n\tmetric made[{AWKWARD[:5]} rate] = {{n}}\n")
    assert "not booted again" in real_job("HEAD", "--benchmarks", "lab.rules", workload=["echo", "made", "42"])
    recording, = Path("cache").rglob("*.fnc")
    metric, = json.loads(fncost("report", "--json", recording))["metrics"]
    assert (metric["name"], metric["unit"], metric["median"]) == ("made", AWKWARD[:5], 42), metric


def test_names_stay_text():
    start()
    git("branch", AWKWARD)
    Path(AWKWARD).with_suffix(".sh").write_text('printf "%s\\n" "$@" >"$SEEN"\n')
    text = real_job(AWKWARD, "--param", f"p={AWKWARD}", SEEN=str(Path("seen").resolve()),
                    workload=["sh", AWKWARD + ".sh", AWKWARD, "two\nlines", "", "{p}"])
    assert "not booted again" in text, text
    assert Path("seen").read_text() == f"{AWKWARD}\ntwo\nlines\n\n{AWKWARD}\n"
    assert not list(Path().rglob("made"))


def test_each_commit_has_a_row():
    base = start()
    commit("Be slow", {"state/slow": "slow"})
    commit("Say more")
    commit("Break", {"state/broken": ""})
    rows = lab("ab", f"{base}..", "--each", "--json", status=1)["commits"]
    assert [(row["subject"], row["verdict"]) for row in rows] == \
        [("Be slow", "regression"), ("Say more", "unchanged"), ("Break", None)]
    assert "does not build" in rows[2]["error"]
    assert re.search(r"regression +\+8\.\d%.*Be slow", lab("ab", f"{base}..", "--each", status=1))


def suite(*args, text="first: true\nsecond: true\nthird: true\n", sides=("HEAD", "HEAD"), **options):
    Path("suite").write_bytes(text.encode())
    return lab("ab", *sides, "--suite", "suite", *args, workload=(), **options)


def verdicts(report):
    return [row["verdict"] for row in report["workloads"]]


def test_a_suite_shares_its_boots():
    start()
    report = suite("--new-cmdline", "slow_second", "--json", "--save", "kept", status=1)
    assert [row["workload"] for row in report["workloads"]] == ["first", "second", "third"]
    assert verdicts(report) == ["unchanged", "regression", "unchanged"]
    assert (report["verdict"], report["boots"], len(boots())) == ("regression", 4, 4)
    assert json.loads(fncost("compare", "--json", "--same-inputs", "kept/second-base.fnc", "kept/second-new.fnc",
                             status=1))["change_pct"] == report["workloads"][1]["change_pct"]
    assert "exists" in suite("--save", "kept", status=128)
    assert suite("--json")["verdict"] == "unchanged"
    assert suite("--base-cmdline", "slow_third", "--json")["verdict"] == "improvement"
    interface.hold("suite-json", interface.json_facts("ab", json.dumps(report)))


def test_only_unclear_workloads_run_on_and_are_resumed():
    start()
    args = "--cmdline", "noisy_third", "--max-boots", "8", "--json"
    assert "exited with 7" in suite(*args[:-1], status=125, LOSE_AT="6")
    report = suite(*args, status=125)
    assert verdicts(report) == ["unchanged", "unchanged", "inconclusive"]
    assert [row["new"]["boots"] for row in report["workloads"]] == [2, 2, 4]
    assert Path("boots.workloads").read_text().splitlines() == ["first second third"] * 4 + ["third"] * 4


def test_a_suite_allows_for_its_size():
    start()
    args = "--new-cmdline", "slight_true", "--max-boots", "4", "--json"
    assert verdicts(suite(*args, text="true", status=1)) == ["regression"]
    assert verdicts(suite(*args, text="true\n" * 30, status=125)) == ["inconclusive"] + ["unchanged"] * 29


def test_a_suite_names_each_cause():
    interface.unpack_demo()
    base = start("demo")
    pad(2)
    slow = commit("Clear it", {"state/slow": "slow_second", "mm/slub.c": SLUB.replace("\tslab", "\tclear(x);\n\tslab")})
    options = {"text": "first: true\nsecond: true", "sides": (base, slow), "status": 1, "DEMO": os.getcwd()}
    text, mail, page = (suite("--max-boots", "4", *form, **options) for form in ((), ("--mail",), ("--html",)))
    for report in text, mail, page:
        assert "regression in 1 of 2 workloads" in report, report
        assert re.search(rf"second, regression.*kmem_cache_free: .*touched by {slow[:12]}", report, re.S), report
    assert re.search(r"first +unchanged.*\n +second +regression +\+4\.6%.*kmem_cache_free", text), text
    assert f"Fixes: {slow[:12]}" in mail and "--suite suite" in mail, mail
    assert "<td" in page and "The report of first" in page


def test_each_commit_with_a_suite():
    base = start()
    commit("Be slow", {"state/slow": "slow_third"})
    rows = suite("--each", "--json", sides=[f"{base}.."], status=1)["commits"]
    assert [(row["workload"], row["verdict"]) for row in rows] == \
        [("first", "unchanged"), ("second", "unchanged"), ("third", "regression")]


def test_a_suites_lines_reach_the_job():
    start()
    Path("note.sh").write_text('printf "%s|" "$@" >>"$SEEN"; echo >>"$SEEN"\n')
    path = path_with({"uname": "echo $RELEASE", "sleep": "", "insmod": "exit 1", "rmmod": "exit 1"})
    text = suite("--cmdline", "real-job", "--warmup", "0", "-r", "2", PATH=path, SEEN=str(Path("seen").resolve()),
                 status=125, text="\ufeff# A remark\r\n\r\nsh note.sh 'a $b\\d' \"c\\\"d\" \\\r\n  '' e#f # more\r\n"
                                  "own: -r 1 --param n=7 -- sh note.sh {n}\r\nbad: false\r\n")
    assert "the workload bad failed" in text and names_a_log(text), text
    seen = Path("seen").read_text().splitlines()
    assert list(dict.fromkeys(seen)) == ['a $b\\d|c"d||e#f|', "7|"] and seen.count("7|") < len(seen) / 2, seen


def test_a_flawed_suite_is_refused():
    start()
    for text, words in {"# none\n": "no workload", "a: true\n\na: true": "line 3: an earlier workload is named a",
                        "a: yes | head": "put the | in single quotes", "a: echo 'x\n": "line 1: a ' is not closed",
                        "a:": "a has no command", "a b\nü: true": "line 2: a name has",
                        "a: --runs 0 true": "line 1: --runs", "a: --host box true": "unknown option --host",
                        "a: -r 3": "give the workload's command", "true\n" * 101: "at most 100"}.items():
        assert words in suite(text=text, status=128), text
    assert "is an input" in suite("-o", "suite", status=128)
    assert "not both" in lab("ab", "HEAD", "HEAD", "--suite", "sched", status=128)
    assert "sched and syscall" in lab("ab", "HEAD", "HEAD", "--suite", "absent", workload=(), status=128)
    assert not Path("boots").exists()


def test_the_shipped_suites_have_a_plan():
    start()
    git("branch", "sched")
    Path("sched").mkdir()
    for name, words in ("sched", "Run pipe: perf bench"), ("syscall", "Run brk: stress-ng"):
        assert words in lab("ab", "HEAD", "sched", "--suite", name, "--dry-run", workload=())
    plan = suite("--dry-run", text="login: mysql --password=hunter2hunter2")
    assert "Run login: mysql" in plan and "hunter2" not in plan, plan


def test_blame_guides_the_search():
    interface.unpack_demo()
    good = start("demo")
    pad(22)
    commit("Edit the file", {"mm/slub.c": SLUB + "\nvoid other(void)\n{\n}"})
    slow = commit("Clear it", {"state/slow": "slow", "mm/slub.c": SLUB.replace("\tslab", "\tclear(x);\n\tslab") +
                               "\nvoid other(void)\n{\n}"})
    pad(40, "more")
    report = lab("bisect", "--good", good, "--bad", "main", "--json", DEMO=os.getcwd())
    assert (report["commit"], report["builds"]) == (slow, 4), (report["commit"], report["builds"])
    assert report["causes"][0]["commits"] == [slow]
    interface.hold("lab-json", interface.json_facts("bisect", json.dumps(report)))


def test_halving_gets_past_merges_and_broken_commits():
    good = start()
    git("checkout", "-q", "-b", "side")
    pad(9, "side")
    slow = commit("Be slow", {"state/slow": "slow"})
    pad(10, "later")
    git("checkout", "-q", "main")
    pad(25)
    git("merge", "-q", "--no-edit", "side~14")
    commit("Break", {"state/broken": ""})
    commit("Mend", {"state/broken": None})
    pad(8, "more")
    git("merge", "-q", "--no-edit", "side")
    pad(7, "last")
    before = tree_state()
    report = lab("bisect", "--good", good, "--bad", "main", "--json")
    assert report["commit"] == slow and report["builds"] <= 10, (report["commit"], report["builds"])
    mail = lab("bisect", "--good", good, "--bad", "main", "--mail", "--confirm")
    for line in f'Fixes: {slow[:12]} ("Be slow")', f"#regzbot introduced: {slow[:12]}", "mends the slowdown":
        assert line in mail, mail
    assert tree_state() == before


def test_no_commit_is_named_without_its_parent():
    good = start()
    broken = commit("Break", {"state/broken": ""})
    panics = commit("Mend", {"state/broken": None, "state/panics": "panics"})
    slow = commit("Be slow", {"state/slow": "slow", "state/panics": None})
    pad(2)
    report = lab("bisect", "--good", good, "--bad", "main", "--json", status=125)
    assert report["commit"] is None and set(report["candidates"]) == {broken, panics, slow}
    assert "not a regression" in lab("bisect", "--good", slow, "--bad", "main", status=125)


def test_the_cache_is_bounded():
    first, second, third = start(), commit("Second"), commit("Third")
    lab("ab", first, second)
    assert lab("ab", second, third, "--json", "--cache-size", "0")["builds"] == 1
    assert len(list(Path("cache").rglob("build.log"))) == 2


def test_the_manuals_commands_have_a_plan():
    start()
    for name in "origin/master", "v6.12":
        git("tag", name)
    commit("More")
    git("tag", "v6.13")
    Path("tree/arm64-root/bin").mkdir(parents=True)
    for name in "busybox", "fncost":
        Path("tree/arm64-root/bin", name).touch()
    path = path_with({"fncost": f'command=$1; shift; exec "{FNCOST}" $command --dry-run "$@"',
                      "ssh": "echo x86_64", "qemu-system-aarch64": "exit 1"})
    examples = [example for block in manual.blocks() for example in block if manual.boots_kernels(example)]
    assert len(examples) >= 10
    for example in examples:
        done = subprocess.run(["sh", "-c", example.text], cwd="tree", env=os.environ | {"PATH": path},
                              capture_output=True, text=True, check=False)
        assert done.returncode == 0 and "\nBoot " in done.stdout, (example, done.stderr)


def in_scratch(test):
    def run():
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", BOOTS=f"{scratch}/boots")
            test()
    return run


if __name__ == "__main__":
    for variable in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[variable]
    os.environ.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM="1", ARCH="x86", CROSS_COMPILE="",
                      **{f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")})
    sys.exit(run_tests({name: in_scratch(test) for name, test in globals().items() if name.startswith("test_")}))
