# SPDX-License-Identifier: GPL-2.0
# Cachegrind's output files, one for each run, as a Counters CSV.
FNR == 1 { run++ }

/^events:/ && !nr {
	nr = NF - 1
	$1 = "run,function"
	gsub(/ +/, ",")
	print
}

/^fn=/ { row = run "," substr($0, 4); rows[row] }

/^[0-9]/ {
	for (i = 2; i <= NF; i++)
		sum[row, i - 1] += $i
}

END {
	for (row in rows) {
		line = row
		for (i = 1; i <= nr; i++)
			line = line "," sprintf("%.0f", sum[row, i])
		print line
	}
}
