#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Records each benchmark that Debian packages, and finds its scores again in what it printed."""
import contextlib
import csv
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from math import isclose
from pathlib import Path
from statistics import geometric_mean, mean

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from ktap import run_tests
from pages import fncost

HOST = "127.0.0.1"


def check(command, wanted):
    """@wanted maps each metric to a function that works it out from a run's output."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("printed").mkdir()
        fncost("record", "--no-module", "-o", "a.fnc", "-r", "1", "--warmup", "0", "--timeout", "2m", "--",
               "bash", "-o", "pipefail", "-c", f"({command}) 2>&1 | tee printed/$(date +%s%N)")
        fncost("export", "a.fnc", "-o", "a.csv")
        runs = list(csv.DictReader(line for line in Path("a.csv").open() if not line.startswith("#")))
        texts = [path.read_text() for path in sorted(Path("printed").iterdir())]
    assert runs and texts, command
    # The bare run comes last, and is not exported.
    for run, text in zip(runs, texts):
        for metric, work_out in wanted.items():
            got = run.get("metric:" + metric)
            assert got and isclose(float(got), work_out(text), rel_tol=1e-6), f"{command}: {metric}: {run}\n{text}"
            assert float(got) > 0, f"{command}: {metric} is 0\n{text}"
    print(f"# {command}")


def found(pattern, combine=mean, times=1):
    return lambda text: times * combine([float(number) for number in re.findall(pattern, text, re.M)])


def last(numbers):
    return numbers[-1]


def from_json(work_out):
    return lambda text: work_out(json.JSONDecoder().raw_decode(text[text.index("{"):])[0])


@contextlib.contextmanager
def server(*command):
    """Yields the port that goes after @command, once it listens there."""
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        try:
            deadline = time.monotonic() + 60
            while not re.search(rf":{port:04X} \S+ 0A ", Path("/proc/net/tcp").read_text()):
                assert child.poll() is None and time.monotonic() < deadline, f"{command[0]} does not listen"
                time.sleep(0.05)
            yield port
        finally:
            child.terminate()


def test_hackbench():
    for command in "hackbench -g 1 -l 50", "hackbench -g 1 -l 50 -T -p", "hackbench -g 1 & hackbench -g 1; wait":
        check(command, {"time[s lower score]": found(r"^Time: (\S+)")})


def test_perf_bench():
    per_op, seconds = "time_per_op[us lower score]", "time[s lower score]"
    check("perf bench sched messaging -g 1", {seconds: found(r"Total time: (\S+)")})
    check("perf bench -f simple syscall basic -l 100000", {seconds: found(r"^\S+")})
    check("perf bench sched pipe -l 1000", {per_op: found(r"(\S+) usecs/op")})
    check("perf bench -r 2 futex wake", {seconds: found(r"^Wokeup .* in (\S+) ms", times=1e-3)})
    check("perf bench futex hash -r 1 -t 1", {"ops_per_s[ops/s higher rate]": found(r"^Averaged (\d+)")})
    check("perf bench epoll ctl -t 1 -r 2", {"ops_per_s[ops/s higher rate]": found(r"(\d+) ADD", times=0.5)})
    check("perf bench internals kallsyms-parse -i 1", {per_op: found(r"took: (\S+) ms", times=1e3)})
    check("perf bench -f simple mem memset -s 1MB",
          {"bandwidth[MB/s higher score]": found(r"^[\d.]+$", geometric_mean, 2**-20)})
    check("perf bench numa mem -p 1 -t 1 -P 4 -s 1",
          {"bandwidth[GB/s higher score]": found(r"(\S+), GB/sec, +total-speed")})


def test_perf_bench_with_a_decimal_comma():
    with tempfile.TemporaryDirectory() as locales:
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", f"{locales}/de_DE.UTF-8"], check=True)
        check(f"LOCPATH={locales} LC_ALL=de_DE.UTF-8 perf bench numa mem -p 1 -t 1 -P 4 -s 1",
              {"bandwidth[GB/s higher score]": lambda text: float(
                  ".".join(re.search(r"(\d+)[.,](\d+), GB/sec, +total-speed", text).groups()))})
        check(f"LOCPATH={locales} LC_ALL=de_DE.UTF-8 perf bench syscall basic -l 100000",
              {"time_per_op[us lower score]": lambda text: float(
                  ".".join(re.search(r"(\d+)[.,](\d+) usecs/op", text).groups()))})


def test_stress_ng():
    rate, row = "ops_per_s[ops/s higher rate]", r"(?:pipe|getrandom) +\d+(?: +[\d.]+){3} +([\d.]+)"
    check("stress-ng --pipe 1 --getrandom 1 -t 1 --metrics", {rate: found(row, geometric_mean)})
    check("stress-ng --pipe 1 -t 1 --metrics-brief --log-brief",
          {rate: found(row), "ops[ops work]": found(r"^pipe +(\d+) ")})
    check("for i in 1 2; do stress-ng --pipe 1 -t 1 --metrics-brief & done; wait", {rate: found(row)})
    check("stress-ng --pipe 1 -t 1 --metrics-brief --yaml y >/dev/null 2>&1; cat y",
          {rate: found(r"per-second-real-time: (\S+)")})


def test_cyclictest():
    def latencies(unit, average, largest):
        return {f"latency_avg[{unit} lower]": found(average), f"latency_max[{unit} lower tail]": found(largest, max)}

    base = "cyclictest --default-system -l 50"
    check(f"{base} -q -t 2", latencies("us", r"Avg: *(\d+)", r"Max: *(\d+)"))
    check(f"{base} -q -N", latencies("ns", r"Avg: *(\d+)", r"Max: *(\d+)"))
    check(f"{base} -q -h 10", latencies("us", r"Avg Latencies: (\d+)", r"Max Latencies: (\d+)"))
    check(f"{base} -v", latencies("us", *[r"^ +\d+: +\d+: +(\d+)$"] * 2))
    check(f"{base} -q -t 2 --json=j >/dev/null; cat j", latencies("us", r'"avg": ([\d.]+)', r'"max": (\d+)'))
    check(base, {"latency_avg[us lower]": found(r"Avg: *(\d+)", last)})


def test_sysbench():
    def rate(text):
        return found(r"number of events: +(\d+)", sum)(text) / found(r"total time: +(\S+)s", last)(text)

    for options in "cpu --time=1", "memory --time=1", "threads --time=2 --report-checkpoints=1":
        check(f"sysbench {options} run", {"events_per_s[events/s higher rate]": rate})


def test_dbench():
    for options in "1", "-s 2":
        check(f"dbench -D . -t 2 {options}", {"throughput[MB/s higher rate]": found(r"^Throughput (\S+)"),
                                             "latency_max[ms lower tail]": found(r"max_latency=(\S+)")})


def test_fs_mark():
    for options in "-L 3 -S 0", "-t 2 -v":
        check(f"fs_mark -d d -n 50 -s 1024 {options}",
              {"files_per_s[files/s higher score]": found(r"^ +\d+ +\d+ +1024 +(\S+)")})


def test_fio():
    def iops(text):
        return sum(float(n) * {"": 1, "k": 1e3, "M": 1e6}[k] for n, k in re.findall(r"IOPS=([\d.]+)(\w?)", text))

    def p99(text):
        unit, value = re.search(r"clat percentiles \((\w+)\).*?99.00th=\[ *(\d+)", text, re.S).groups()
        return int(value) * {"nsec": 1e-3, "usec": 1, "msec": 1e3}[unit]

    base, score = "fio --name=a --size=1m --runtime=300ms --time_based", "iops[IO/s higher rate]"
    check(f"{base} --rw=randread", {score: iops, "read_clat_p99[us lower tail]": p99})
    check(f"{base} --rw=randrw --fsync=8 --numjobs=2", {score: iops})
    check(f"{base} --rw=write --numjobs=2 --thread --group_reporting", {score: iops})
    check(f"{base} --rw=randrw --output-format=normal,json", {
        score: from_json(lambda root: root["jobs"][0]["read"]["iops"] + root["jobs"][0]["write"]["iops"]),
        "write_clat_p99[us lower tail]":
            from_json(lambda root: root["jobs"][0]["write"]["clat_ns"]["percentile"]["99.000000"] / 1e3)})


def test_iperf3():
    score = "throughput[bits/s higher rate]"
    with server("iperf3", "-s", "-B", HOST, "-p") as port:
        # The server takes a moment between two tests.
        base = f"sleep 0.3; iperf3 -c {HOST} -p {port} -t 1"
        for options, combine in ("", last), ("-P 2", last), ("-u -b 10M", last), ("-R", last), ("--bidir", sum):
            check(f"{base} -f m {options}", {score: found(r"(\S+) Mbits/sec .*receiver", combine, 1e6)})
        for options in "", "-u":
            check(f"{base} -J {options}",
                  {score: from_json(lambda root: root["end"]["sum_received"]["bits_per_second"])})


def test_netperf():
    bits, rate = "throughput[10^6bits/sec higher rate]", "throughput[Trans/s higher rate]"
    row = r"^ *\d.* (\d+\.\d+) *$"
    with server("netserver", "-D", "-4", "-L", HOST, "-p") as port:
        base = f"netperf -H {HOST} -L {HOST} -p {port} -l 1"
        check(base, {bits: found(row)})
        check(f"{base} & {base}; wait", {bits: found(row)})
        check(f"{base} -t UDP_STREAM", {bits: found(row, last)})
        check(f"{base} -t TCP_RR -P 0", {rate: found(row)})
        check(f"{base} -t TCP_RR -v 0", {rate: found(r"^ *(\d+\.\d+) *$")})
        check(f"{base} -t TCP_RR -- -o transaction_rate,p99_latency",
              {rate: found(r"^([\d.]+),"), "latency_p99[us lower tail]": found(r",(\d+)$")})


def test_lmbench():
    latency, bandwidth = "latency[us lower score]", "bandwidth[MB/s higher score]"
    check("lat_syscall -N 1 null", {latency: found(r"(\S+) microseconds")})
    check("lat_pipe -N 1; lat_proc -N 1 fork; lat_sig -N 1 catch",
          {latency: found(r"(\S+) microseconds", geometric_mean),
           "fork+exit.latency[us lower]": found(r"exit: (\S+)")})
    check("bw_pipe -N 1", {bandwidth: found(r"(\S+) MB/sec")})
    check("bw_mem -N 1 1m rd", {bandwidth: found(r" (\S+)$")})
    check("lat_mem_rd -N 1 1 512", {latency: found(r"^\d\S+ (\S+)$", geometric_mean, 1e-3)})


def test_go():
    source = ('package a\nimport "testing"\nvar s []byte\n' + "".join(
        f"func Benchmark{name}(b *testing.B) {{ for i := 0; i < b.N; i++ {{ s = make([]byte, {size}) }} }}\n"
        for name, size in (("Small", 64), ("Large", 4096))))
    with tempfile.TemporaryDirectory() as module:
        Path(module, "a_test.go").write_text(source)
        Path(module, "go.mod").write_text("module a\n")
        base = f"cd {module}; GOPROXY=off go test -cpu 1 -benchtime 10ms"
        check(f"{base} -bench Small -count 3", {"time_per_op[ns lower score]": found(r"(\S+) ns/op")})
        check(f"{base} -bench . -benchmem -v",
              {"time_per_op[ns lower score]": found(r"(\S+) ns/op", geometric_mean),
               "Large.bytes_per_op[B/op lower]": lambda text: 4096})


if __name__ == "__main__":
    unpacked = Path(subprocess.check_output(["selftests/vm/fetch", "benchmarks"], text=True).strip())
    places = [unpacked / "usr/bin", *unpacked.glob("usr/lib/lmbench/bin/*"), "/usr/lib/go-1.19/bin"]
    # Without ENOUGH, each of lmbench's programs first spends long on timing the clock.
    os.environ.update(PATH=":".join(map(str, [os.environ["PATH"], *places])), ENOUGH="5000", LOOP_O="0", TIMING_O="0")
    sys.exit(run_tests(globals()))
