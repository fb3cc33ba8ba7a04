#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""The predictions of fncost layout, against the misses that cachegrind simulates."""
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from scipy.stats import spearmanr

FNCOST = os.path.abspath(os.environ.get("FNCOST", "user/fncost"))
CACHES = [(32768, 8, 64), (65536, 4, 64), (49152, 6, 128)]
ROUNDS = 1000
LAYOUTS = 30
# Less than this is start-up. One set in conflict misses at least once in most rounds.
NO_CONFLICT = ROUNDS // 10
START = """
void _start(void)
{
	main();
	__asm__ volatile("syscall" : : "a"(60), "D"(0));
}
"""


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{command}: {result.stderr}"
    return result


def compile_c(name, source):
    Path(name + ".c").write_text(source + START)
    run("gcc", "-O2", "-g", "-fno-pie", "-ffunction-sections", "-fno-ipa-icf",
        "-fno-reorder-functions", "-fno-toplevel-reorder", "-c", name + ".c")


def link(name, *arguments):
    run("gcc", "-static", "-nostdlib", "-o", name, *arguments)


def conflict_misses(program, cache):
    """I1 misses, less those that a cache of any size would have had."""
    text = run("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--I1=%d,%d,%d" % cache,
               "--D1=32768,8,64", f"--LL=8388608,16,{cache[2]}",
               "--cachegrind-out-file=/dev/null", "./" + program).stderr
    first, last = (int(re.search(level + r" +misses: +([\d,]+)", text)[1].replace(",", ""))
                   for level in ("I1", "LLi"))
    return first - last


def layout(a, b, cache, *options):
    return json.loads(run(FNCOST, "layout", a, b, "--profile", "profile.csv", "--json",
                          "--icache", "%d,%d,%d" % cache, *options).stdout)


def write_profile(calls):
    Path("profile.csv").write_text("function,calls\nmain,1\n" +
                                   "".join(f"{name},{n}\n" for name, n in calls.items()))


def build_planted(name, cache, growth):
    """Two groups of hot functions, a way apart each. Growth brings the first onto the second."""
    size, ways, line = cache
    hot = [f"hot{i}" for i in range(ways + 2)]
    text = ""

    def function(symbol, size_bytes):
        nonlocal text
        text += (f'.section .text.{symbol},"ax"\n.globl {symbol}\n'
                 f".type {symbol},@function\n{symbol}: .nops {size_bytes - 1}, 8\nret\n"
                 f".size {symbol},.-{symbol}\n")

    for i, symbol in enumerate(hot):
        function(symbol, 2 * line)
        if i == ways // 2:
            function("cold", size // ways - 6 * line + growth)
        else:
            function(f"unused{i}", size // ways - 2 * line)
    Path(name + ".s").write_text(text + '.section .note.GNU-stack,""\n')
    compile_c("main", "".join(f"void {h}(void);\n" for h in hot) +
              f"int main(void) {{ for (int i = 0; i < {ROUNDS}; i++) {{" +
              "".join(f"{h}();" for h in hot) + "} return 0; }")
    write_profile({h: ROUNDS for h in hot})
    link(name, "main.o", name + ".s")
    return hot


def planted_collision(cache):
    build_planted("a", cache, 0)
    hot = build_planted("b", cache, 4 * cache[2])
    before, after = conflict_misses("a", cache), conflict_misses("b", cache)
    result = layout("a", "b", cache)
    print(f"# cachegrind {before} -> {after}, predicted {result['a']['predicted_misses']} -> "
          f"{result['b']['predicted_misses']}")
    assert before < NO_CONFLICT < after
    assert result["first_shift"]["function"] == "cold"
    assert result["first_shift"]["bytes"] == 4 * cache[2]
    assert result["conflicts"]
    for conflict in result["conflicts"]:
        assert set(conflict["functions"]) - {"main"} == set(hot), conflict
    assert not layout("b", "a", cache)["conflicts"]

    for form, options in (("symbols", ["-fuse-ld=lld", "-Wl,--symbol-ordering-file=order"]),
                          ("sections", ["-fuse-ld=gold", "-Wl,--section-ordering-file=order"]),
                          ("script", ["-Wl,-T,order"])):
        suggestion = layout("a", "b", cache, "--order", "order", "--order-format", form)["suggestion"]
        link("c", "main.o", "b.s", *options)
        left = conflict_misses("c", cache)
        print(f"# relinked by {form}: {left} misses, predicted {suggestion['predicted_misses']}")
        assert left <= after / 10 and suggestion["predicted_gain_pct"] >= 90


def branchy_program(rng, cache, uneven):
    """Compiled functions with loops and branches, called in turn or at random rates."""
    names = [f"f{i}" for i in range(cache[0] // (1300 if cache[1] == 4 else 800))]
    source = "volatile unsigned sink; static unsigned state = 1;\n"
    for name in names:
        work = "".join(f"x = x * {rng.randrange(3, 9999)} + sink;" for _ in range(rng.randint(2, 50)))
        source += (f"__attribute__((noipa)) void {name}(unsigned x) {{ {work}"
                   "if (x & 256) sink = x ^ 5; for (unsigned n = x & 3; n; n--) sink += n; }\n")
    odds = {name: rng.choice([256, 256, 128, 64, 16]) if uneven else 256 for name in names}
    source += f"int main(void) {{ for (int i = 0; i < {ROUNDS}; i++) {{\n"
    for name in names:
        source += ("state = state * 1664525 + 1013904223;"
                   f"if (state >> 24 < {odds[name]}) {name}(state >> 8);\n")
    compile_c("main", source + "} return 0; }")
    write_profile({name: ROUNDS * odds[name] // 256 for name in names})
    return names + ["main"]


def random_layouts(cache, uneven):
    rng = random.Random(cache[0] + uneven)
    names = branchy_program(rng, cache, uneven)
    link("a", "main.o")
    predicted, simulated, false_alarms = [], [], 0
    for i in range(LAYOUTS):
        rng.shuffle(names)
        # From gaps that leave the code nearly packed to those that scatter it.
        most = cache[0] // cache[1] // 16 if i % 5 else 4
        gaps = "".join(f". += {16 * rng.randrange(most)}; *(.text.{name})\n" for name in names)
        Path("random.ld").write_text(f"SECTIONS {{ .text.random : {{ {gaps} }} }} INSERT BEFORE .text;")
        link(f"b{i}", "main.o", "-Wl,-T,random.ld")
        result = layout("a", f"b{i}", cache)
        predicted.append(result["b"]["predicted_misses"])
        simulated.append(conflict_misses(f"b{i}", cache))
        false_alarms += bool(result["conflicts"]) and simulated[-1] < ROUNDS // 100
    worst = simulated.index(max(simulated))
    layout("a", f"b{worst}", cache, "--order", "order", "--order-format", "script")
    link("c", "main.o", "-Wl,-T,order")
    rho, left = spearmanr(predicted, simulated)[0], conflict_misses("c", cache)
    clean = sum(misses < ROUNDS // 100 for misses in simulated)
    print(f"# Spearman {rho:.3f}; predicted over simulated {sum(predicted) / sum(simulated):.2f}; "
          f"conflicts in {false_alarms} of {clean} clean layouts; "
          f"relinking the worst: {simulated[worst]} -> {left} misses")
    assert rho >= 0.8 and clean and not false_alarms and left <= simulated[worst] / 10


def main():
    tests = [(test, cache, *more) for cache in CACHES
             for test, *more in ((planted_collision,), (random_layouts, False),
                                 (random_layouts, True))]
    failures = 0
    print(f"KTAP version 1\n1..{len(tests)}")
    for number, (test, cache, *more) in enumerate(tests, 1):
        result = f"ok {number} {test.__name__} {cache[0] // 1024}K/{cache[1]}/{cache[2]}"
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            try:
                test(cache, *more)
            except AssertionError:
                print("".join(f"# {line}\n" for line in traceback.format_exc().splitlines()), end="")
                result = "not " + result
                failures += 1
            os.chdir("/")
        print(result + (" with uneven calls" if any(more) else ""), flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
