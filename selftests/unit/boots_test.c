// SPDX-License-Identifier: GPL-2.0
/* The boot as the unit of a verdict: on planted boots, and on those of real machines. */
#include "analysis/alternation.h"
#include "analysis/check.h"
#include "ktap.h"
#include "trials.h"

#define BOOT_NOISE "../shared/data/boot-noise/runs.csv"
#define BOOT_ID "0f8fad5b-d9cb-469f-a165-70867728950e"
#define OTHER_ID "7c9e6679-7425-40de-944b-e07fc1f90ae7"
#define MOST_BOOTS 128
#define MOST_RUNS 16

struct outcome {
	enum verdict verdict;
	struct estimate change;		/* in percent */
	struct sample_size need;
};

static struct outcome judge(struct recording *base, struct recording *new, bool same_boot)
{
	struct compare_options options = { DEFAULT_THRESHOLD_PCT, true, .same_boot = same_boot };
	struct outcome outcome;
	struct comparison c;

	compare_judge(base, new, &options, &c);
	outcome = (struct outcome){ c.decision.verdict, estimate_percent(c.decision.change),
				    c.to_add };
	comparison_clear(&c);
	recording_destroy(base);
	recording_destroy(new);
	return outcome;
}

static void add_boot(struct recording *rec, const char *id, const double *times, size_t nr,
		     double factor)
{
	size_t boot = recording_add_boot(rec, id);

	for (size_t i = 0; i < nr; i++) {
		struct run run = run_init(PHASE_MODEL);

		run.boot = boot;
		run.time_s = factor * times[i];
		recording_add_run(rec, &run);
	}
}

static struct recording *with_boot(struct recording *rec, const char *id, double time_s)
{
	double times[MOST_RUNS];

	for (size_t i = 0; i < MOST_RUNS; i++)
		times[i] = exp(0.002 * rng_normal(&rng));
	add_boot(rec, id, times, MOST_RUNS, time_s);
	return rec;
}

static struct recording *boot(const char *id, double time_s)
{
	return with_boot(recording_create(), id, time_s);
}

static struct recording *in_instructions(struct recording *rec)
{
	facts_set(&rec->boots[0].facts, FACT_CLOCK_COUNTS, "instructions");
	return rec;
}

static void one_boot_a_side_shows_only_a_large_change(void)
{
	struct outcome o = judge(boot(BOOT_ID, 1), boot(OTHER_ID, 1.04), false);

	CHECK_EQ(o.verdict, VERDICT_INCONCLUSIVE);
	CHECK(o.change.low < 0 && o.need.boots[BASE] == 1 && o.need.boots[NEW] == 1);
	CHECK_EQ(judge(boot(BOOT_ID, 1), boot(OTHER_ID, 1), false).verdict, VERDICT_INCONCLUSIVE);
	CHECK_EQ(judge(boot(BOOT_ID, 1), boot(OTHER_ID, 1.1), false).verdict, VERDICT_REGRESSION);
}

static void two_boots_a_side_settle_it(void)
{
	for (int slower = 0; slower < 2; slower++) {
		double cost = slower ? 1.04 : 1;

		CHECK_EQ(judge(with_boot(boot("1", 1), "2", 1.003),
			       with_boot(boot("1", cost), "2", 1.004 * cost), false).verdict,
			 slower ? VERDICT_REGRESSION : VERDICT_UNCHANGED);
	}
}

static void some_sides_have_no_luck_between_them(void)
{
	CHECK_EQ(judge(boot("a", 1), boot("b", 1.03), true).verdict, VERDICT_REGRESSION);
	CHECK_EQ(judge(boot(BOOT_ID, 1), boot(BOOT_ID, 1.03), false).verdict, VERDICT_REGRESSION);
	CHECK_EQ(judge(in_instructions(boot("a", 1)), in_instructions(boot("b", 1)), false).verdict,
		 VERDICT_UNCHANGED);
	CHECK_EQ(judge(in_instructions(boot("a", 1)), boot("b", 1), false).verdict,
		 VERDICT_INCONCLUSIVE);
}

static void equal_labels_are_no_shared_boot(void)
{
	CHECK_EQ(judge(boot("1", 1), boot("1", 1.03), false).verdict, VERDICT_INCONCLUSIVE);
	CHECK_EQ(judge(boot(UNKNOWN_BOOT, 1), boot(UNKNOWN_BOOT, 1.03), false).verdict,
		 VERDICT_INCONCLUSIVE);
}

static void shared_boots_are_paired(void)
{
	struct outcome o = judge(with_boot(boot(BOOT_ID, 1), OTHER_ID, 1.2),
				 with_boot(boot(OTHER_ID, 1.2 * 1.03), BOOT_ID, 1.03), false);

	CHECK(o.verdict == VERDICT_REGRESSION && o.change.low > 2 && o.change.high < 4);
	o = judge(with_boot(boot(BOOT_ID, 1), OTHER_ID, 1.2), boot(OTHER_ID, 1.2), false);
	CHECK_EQ(o.verdict, VERDICT_UNCHANGED);
}

static void a_long_boot_counts_once(void)
{
	struct recording *new = with_boot(boot("1", 1.06), "2", 1);

	for (int i = 0; i < 9; i++)
		with_boot(new, "1", 1.06);
	CHECK_NEAR(judge(with_boot(boot("1", 1), "2", 1), new, false).change.value, 3, 0.2);
}

static void check_asks_for_three_boots_of_base(void)
{
	struct compare_options options = { DEFAULT_THRESHOLD_PCT, .same_inputs = true };
	struct recording *base = boot("a", 1), *new = boot("b", 1);
	struct comparison c;
	struct check check;
	struct error err;

	CHECK_EQ(check_init(&check, base, NULL, &options, &err), 0);
	check_judge(&check, new, &c);
	CHECK(c.decision.verdict == VERDICT_INCONCLUSIVE && c.to_add.boots[BASE] >= 2);
	comparison_clear(&c);
	check_clear(&check);
	recording_destroy(new);
	recording_destroy(base);
}

/* The runs of identical software in several boots. */
struct boot_series {
	char name[128];
	double times[MOST_BOOTS][MOST_RUNS];
	size_t runs[MOST_BOOTS];
	size_t boots;
};

/* Of the comparisons, in which NEW is the same as BASE, and then @slower times as slow. */
struct tally {
	size_t boots;		/* a side; 0 to add them as "ab" does */
	int draws;		/* from each series */
	double slower;
	double trials, false_alarms, covered, unchanged, found, boots_used;
};

static struct recording *side(const struct boot_series *s, const size_t *boots, size_t nr,
			      double factor)
{
	struct recording *rec = recording_create();

	for (size_t k = 0; k < nr; k++)
		add_boot(rec, k ? "2" : "1", s->times[boots[k]], s->runs[boots[k]], factor);
	return rec;
}

static void shuffle(size_t *order, size_t nr, size_t first)
{
	for (size_t k = 0; k < first; k++) {
		size_t other = k + rng_below(&rng, nr - k), drawn = order[other];

		order[other] = order[k];
		order[k] = drawn;
	}
}

static enum verdict alternate(const struct boot_series *s, const size_t *order, double slower,
			      double *boots)
{
	struct compare_options options = { DEFAULT_THRESHOLD_PCT, true, .sequential = true };
	struct recording *sides[NR_SIDES] = { recording_create(), recording_create() };
	enum verdict verdict = VERDICT_INCONCLUSIVE;
	bool over = false;

	for (size_t k = 0; !over && k < ALTERNATION_MAX_BOOTS && (k | 1) < s->boots; k++) {
		enum side turn = alternation_side(k);
		struct comparison c;
		char id[24];

		snprintf(id, sizeof(id), "%zu", k);
		add_boot(sides[turn], id, s->times[order[k]], s->runs[order[k]],
			 turn == NEW ? slower : 1);
		++*boots;
		if (k % 2 == 0)
			continue;
		compare_judge(sides[BASE], sides[NEW], &options, &c);
		verdict = c.decision.verdict;
		over = alternation_is_over(&c);
		comparison_clear(&c);
	}
	recording_destroy(sides[BASE]);
	recording_destroy(sides[NEW]);
	return verdict;
}

static void draw_alternating(const struct boot_series *s, size_t *order, struct tally *t)
{
	double boots = 0;

	shuffle(order, s->boots, s->boots);
	t->trials++;
	t->false_alarms += alternate(s, order, 1, &boots) == VERDICT_REGRESSION;
	t->found += alternate(s, order, t->slower, &t->boots_used) == VERDICT_REGRESSION;
}

static void draw_from(const struct boot_series *s, struct tally *t)
{
	size_t order[MOST_BOOTS], n = t->boots;

	for (size_t k = 0; k < s->boots; k++)
		order[k] = k;
	for (int draw = 0; draw < t->draws && !n && s->boots >= 4; draw++)
		draw_alternating(s, order, t);
	for (int draw = 0; draw < t->draws && n && s->boots >= 2 * n; draw++) {
		struct outcome o;

		shuffle(order, s->boots, 2 * n);
		o = judge(side(s, order, n, 1), side(s, order + n, n, 1), false);
		t->trials++;
		t->false_alarms += o.verdict == VERDICT_REGRESSION;
		t->unchanged += o.verdict == VERDICT_UNCHANGED;
		t->covered += o.change.low <= 0 && o.change.high >= 0;
		o = judge(side(s, order, n, 1), side(s, order + n, n, t->slower), false);
		t->found += o.verdict == VERDICT_REGRESSION;
	}
}

/* Over the series whose names start with @prefix. Returns false if there is no data. */
static bool replay(const char *prefix, struct tally *t)
{
	FILE *file = fopen(BOOT_NOISE, "r");
	char line[256], last_boot[32] = "";
	static struct boot_series s;

	if (!file) {
		ktap_skip("needs " BOOT_NOISE);
		return false;
	}
	s = (struct boot_series){};
	while (fgets(line, sizeof(line), file)) {
		char *rest = line, *name = strsep(&rest, ","), *label = strsep(&rest, ",");

		if (strncmp(name, prefix, strlen(prefix)) != 0 || !strsep(&rest, ",") || !rest)
			continue;
		if (strcmp(name, s.name) != 0) {
			draw_from(&s, t);
			s = (struct boot_series){};
			snprintf(s.name, sizeof(s.name), "%.127s", name);
		}
		s.boots += !s.boots || strcmp(label, last_boot) != 0;
		snprintf(last_boot, sizeof(last_boot), "%s", label);
		s.times[s.boots - 1][s.runs[s.boots - 1]++] = strtod(rest, NULL);
	}
	draw_from(&s, t);
	fclose(file);
	return true;
}

static void print_tally(const char *what, const struct tally *t)
{
	double one = 100 / t->trials;

	printf("# %s, %.0f trials: %.1f%% false, %.1f%% covered, %.1f%% unchanged, %+.0f%% found in %.1f%%\n",
	       what, t->trials, one * t->false_alarms, one * t->covered, one * t->unchanged,
	       100 * (t->slower - 1), one * t->found);
}

static void real_machines_with_one_boot_a_side(void)
{
	struct tally t = { .boots = 1, .draws = 10, .slower = 1.12 };

	if (!replay("kernel/", &t) || !replay("py", &t))
		return;
	print_tally("kernel and Python", &t);
	CHECK(t.found >= 0.9 * t.trials);
	CHECK(t.false_alarms <= 0.05 * t.trials && t.covered >= 0.9 * t.trials);
	replay("jmh/", &t);
	print_tally("with the JVM's", &t);
	CHECK(t.false_alarms <= 0.05 * t.trials && t.covered >= 0.9 * t.trials);
	CHECK_EQ(t.unchanged, 0);
}

static void real_machines_with_two_boots_a_side(void)
{
	struct tally t = { .boots = 2, .draws = 100, .slower = 1.05 };

	if (!replay("reboot/", &t))
		return;
	print_tally("reboots", &t);
	CHECK(t.false_alarms <= 0.03 * t.trials);
	CHECK(t.found >= 0.8 * t.trials);
}

static void real_machines_booted_in_turn(void)
{
	static const char *const families[] = { "reboot/", "py", "jmh/" };

	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		struct tally t = { .draws = i ? 5 : 100, .slower = 1.05 };

		if (!replay(families[i], &t))
			return;
		printf("# %s, %.0f trials: %.1f%% false; +5%% found in %.1f%%, in %.2f boots\n",
		       families[i],
		       t.trials, 100 * t.false_alarms / t.trials, 100 * t.found / t.trials,
		       t.boots_used / t.trials);
		CHECK(t.trials && t.false_alarms <= 0.05 * t.trials);
		CHECK(i || (t.found >= 0.88 * t.trials && t.boots_used < 6.5 * t.trials));
	}
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(one_boot_a_side_shows_only_a_large_change);
	RUN(two_boots_a_side_settle_it);
	RUN(some_sides_have_no_luck_between_them);
	RUN(equal_labels_are_no_shared_boot);
	RUN(shared_boots_are_paired);
	RUN(a_long_boot_counts_once);
	RUN(check_asks_for_three_boots_of_base);
	RUN(real_machines_with_one_boot_a_side);
	RUN(real_machines_with_two_boots_a_side);
	RUN(real_machines_booted_in_turn);
	return ktap_done();
}
