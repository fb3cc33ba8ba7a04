# SPDX-License-Identifier: GPL-2.0
# A Counters CSV of functions f1, f2, ..., each with rates of its own and noise of sd "noise".
# "plant" is FUNCTION:COLUMN:FACTOR,... and holds from run "from". Cycles follow from the rest.
function jitter() {
	return exp(noise * sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()))
}

function factor(f, column) {
	return run >= from && ("f" f ":" column) in planted ? planted["f" f ":" column] : 1
}

function row(f, size,    calls, instructions, cycles, count, line, e) {
	calls = int(size * (1000 + 700 * f))
	instructions = calls * (400 + f * 977 % 3000) * jitter()
	cycles = instructions * factor(f, "instructions") / 2
	for (e = 1; e <= nr; e++) {
		count = instructions * rate[e] * (1 + (f * (e + 2)) % 7) * jitter() * factor(f, name[e])
		cycles += count * cost[e]
		line = line "," (turns && e % 2 != run % 2 ? "" : sprintf("%.0f", count))
	}
	printf "%s,f%d,%s%.0f,%.0f%s\n", "r" run, f, uncounted ? "" : calls ",",
		instructions * factor(f, "instructions"), cycles * jitter() * factor(f, "cycles"), line
}

END {
	srand(seed)
	header = "MEM_LOAD_L3_HIT_RETIRED:XSNP_HITM,node-load-misses,LLC-load-misses," \
		"L1-icache-load-misses,dTLB-load-misses,branch-misses,page-faults"
	nr = split(header, name, ",")
	split("2e-5 2e-5 4e-4 1e-3 2e-4 2e-3 2e-6", rate, " ")
	split("80 200 120 20 40 18 1500", cost, " ")
	for (i = split(plant, plants, ","); i > 0; i--) {
		key = plants[i]
		sub(/:[^:]*$/, "", key)
		planted[key] = substr(plants[i], length(key) + 2)
	}
	print "run,function," (uncounted ? "" : "calls,") "instructions,cycles," header
	for (run = 1; run <= runs; run++) {
		size = scale * (1 + 3 * rand())
		for (f = 1; f <= functions; f++)
			row(f, size)
	}
}
