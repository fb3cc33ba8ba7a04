/* SPDX-License-Identifier: GPL-2.0 */
/* KTAP for a test program: RUN() each test in main(), then return ktap_done(). */
#ifndef FNCOST_SELFTESTS_KTAP_H
#define FNCOST_SELFTESTS_KTAP_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static struct {
	int tests, failures, skips;
	int checks;		/* in the running test, like the rest */
	bool failed;
	const char *skipped;
} ktap;

static inline bool ktap_check(bool ok, const char *file, int line, const char *what)
{
	ktap.checks++;
	if (!ok) {
		printf("# %s:%d: failed: %s\n", file, line, what);
		ktap.failed = true;
	}
	return ok;
}

static inline bool ktap_near(double got, double want, double within)
{
	if (fabs(got - want) <= within)
		return true;
	printf("# got %.12g, want %.12g within %g\n", got, want, within);
	return false;
}

static inline bool ktap_contains(const char *text, const char *part)
{
	if (text && strstr(text, part))
		return true;
	printf("# no \"%s\" in \"%s\"\n", part, text ?: "(null)");
	return false;
}

/* Each yields whether it held, so that a test can stop: if (!CHECK(p)) return; */
#define CHECK(cond) ktap_check(cond, __FILE__, __LINE__, #cond)
#define CHECK_NEAR(got, want, within) \
	ktap_check(ktap_near(got, want, within), __FILE__, __LINE__, #got)
#define CHECK_EQ(got, want) CHECK_NEAR((double)(got), (double)(want), 0)
#define CHECK_CONTAINS(text, part) \
	ktap_check(ktap_contains(text, part), __FILE__, __LINE__, #text)

/* The test should return after this. */
static inline void ktap_skip(const char *reason)
{
	ktap.skipped = reason;
}

static inline void ktap_run(const char *name, void (*test)(void))
{
	if (!ktap.tests++)
		puts("KTAP version 1");
	fflush(stdout);
	ktap.checks = 0;
	ktap.failed = false;
	ktap.skipped = NULL;
	test();
	if (!ktap.skipped && !ktap.checks)
		CHECK(!"the test checks something");

	if (ktap.skipped && !ktap.failed) {
		printf("ok %d %s # SKIP %s\n", ktap.tests, name, ktap.skipped);
		ktap.skips++;
	} else {
		printf("%s %d %s\n", ktap.failed ? "not ok" : "ok", ktap.tests, name);
		ktap.failures += ktap.failed;
	}
	fflush(stdout);
}

#define RUN(test) ktap_run(#test, test)

static inline int ktap_done(void)
{
	printf("1..%d\n", ktap.tests);
	if (ktap.failures)
		return 1;
	return ktap.skips == ktap.tests ? 4 : 0;
}

#endif
