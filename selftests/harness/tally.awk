# SPDX-License-Identifier: GPL-2.0
# Counts the results in the output of run-tests, whose own exit status is in "status".
# Prints a line for each failure and skip, and then "PASSED FAILED SKIPPED".

function fail(why) {
	print "FAIL " (test == "" ? "" : test ": ") why
	failed++
}

function finish(code) {
	if (code != 0 && !(code == 4 && skips == results) && !(code == 1 && failed > failed_before))
		fail("exit status " code)
	else if (plan < 0)
		fail("printed no plan")
	else if (plan != results)
		fail("planned " plan " tests and ran " results)
	else if (!results && (code != 4 || plan_line !~ SKIP))
		fail("ran no test")
	else if (!results) {
		print "skip " test ": " plan_line
		skipped++
	}
	test = ""
}

BEGIN			{ SKIP = "# *(SKIP|skip) +[^ ]" }
/^#> /			{ test = $2; plan = -1; results = skips = 0; failed_before = failed; programs++ }
test == ""		{ next }
/^#< /			{ finish($2) }
/^1\.\.[0-9]+/		{ plan = substr($1, 4) + 0; plan_line = $0 }
/^not ok( |$)/		{ results++; fail($0) }
/^ok / && $0 ~ SKIP	{ results++; skips++; skipped++; print "skip " test ": " $0; next }
/^ok .*# *(SKIP|skip)/	{ results++; fail("gave no reason: " $0); next }
/^ok( |$)/		{ results++; passed++ }

END {
	if (test != "")
		fail("did not finish")
	else if (status != 0)
		fail("the job ended with status " status)
	else if (!programs)
		fail("ran no test")
	print passed + 0, failed + 0, skipped + 0
}
