// SPDX-License-Identifier: GPL-2.0
/*
 * How often compare and check are wrong, in seeded trials. An argument is their
 * number, and adds the scenes that take long.
 */
#include "analysis/check.h"
#include "ktap.h"
#include "trials.h"

#define MAX_FALSE_ALARMS 2
#define MIN_COVERAGE 93
#define MIN_POWER 90
#define MAX_INCONCLUSIVE 20

/* In percent, but for the runs. */
struct found {
	double verdicts[VERDICT_IMPROVEMENT + 1];
	double cost_unchanged;
	double by_forest;
	double covered;
	double runs;
};

struct scene {
	struct plant plant;
	int tails;		/* that scatter by 20%, and do not change */
	bool until_clear;	/* check reboots only while it is inconclusive */
	double bad;		/* the cost at the bad end, which has as many boots as BASE */
};

typedef void method(const struct scene *s, const struct recording *base, struct recording **new,
		    struct comparison *out);

static const struct compare_options options = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
static int trials = 200;

static struct recording *with_tails(struct recording *rec, int tails)
{
	char name[32];

	for (int i = 0; i < tails; i++) {
		snprintf(name, sizeof(name), "t%d[tail]", i);
		add_metric(rec, name, 100, 0.2);
	}
	return rec;
}

static void by_compare(const struct scene *s, const struct recording *base, struct recording **new,
		       struct comparison *out)
{
	*new = with_tails(record(&s->plant, true), s->tails);
	compare_judge(base, *new, &options, out);
}

/* One "fncost check --append". */
static void check_boot(const struct plant *p, struct check *check, struct recording **new)
{
	struct sim *sim = boot_sim(p, true, new);
	size_t most = (size_t)p->runs;

	for (size_t runs = 1; runs <= most; runs++, sim->turn++) {
		add_run(p, sim, *new, PHASE_MODEL);
		if (p->bare_runs && runs % 3 == 1)
			add_run(p, sim, *new, PHASE_BARE);
		if (check_is_clear(check, *new, runs, most, p->sweep ? 10 : 1))
			break;
	}
	free(sim);
}

static void by_check(const struct scene *s, const struct recording *base, struct recording **new,
		     struct comparison *out)
{
	int boots = s->plant.new_boots ?: s->plant.boots;
	struct plant worst = s->plant;
	struct recording *bad;
	struct check check;
	struct error err;

	worst.cost = s->bad;
	worst.new_boots = 0;
	bad = s->bad ? record(&worst, true) : NULL;
	/* Ends that are too close to tell apart are refused, which leaves a plain check. */
	if (check_init(&check, base, bad, &options, &err)) {
		check_clear(&check);
		check_init(&check, base, NULL, &options, &err);
	}
	for (int boot = 1;; boot++) {
		check_boot(&s->plant, &check, new);
		check_judge(&check, *new, out);
		if (boot == boots ||
		    (s->until_clear && out->decision.verdict != VERDICT_INCONCLUSIVE))
			break;
		comparison_clear(out);
	}
	check_clear(&check);
	recording_destroy(bad);
}

static struct found measure(const char *what, method *judge, struct scene s)
{
	double truth = log((s.plant.cost ?: 1) * (s.plant.volume ?: 1)), one = 100.0 / trials;
	struct found r = {};

	rng_seed(&rng, 2);
	for (int i = 0; i < trials; i++) {
		struct recording *base = with_tails(record(&s.plant, false), s.tails), *new = NULL;
		struct comparison c;

		judge(&s, base, &new, &c);
		r.verdicts[c.decision.verdict] += one;
		if (verdict_classify(c.split.cost, compare_tolerance(&c)) == VERDICT_UNCHANGED)
			r.cost_unchanged += one;
		r.by_forest += c.split.kind == KIND_FOREST ? one : 0;
		r.covered += (c.decision.change.low <= truth &&
			      truth <= c.decision.change.high) ? one : 0;
		r.runs += (double)c.sides[NEW].runs / trials;
		comparison_clear(&c);
		recording_destroy(new);
		recording_destroy(base);
	}
	printf("# %-7s %-36s regression %5.1f%%, unchanged %5.1f%% (cost %5.1f%%), inconclusive %5.1f%%, covered %5.1f%%, %4.1f runs\n",
	       judge == by_check ? "check" : "compare", what, r.verdicts[VERDICT_REGRESSION],
	       r.verdicts[VERDICT_UNCHANGED], r.cost_unchanged, r.verdicts[VERDICT_INCONCLUSIVE],
	       r.covered, r.runs);
	fflush(stdout);
	return r;
}

static struct scene lab(double drift, double cost)
{
	return (struct scene){ .plant = {
		.cost = cost, .drift = drift, .skew = 0.01, .outliers = 0.05,
		.boots = 3, .runs = 30, .bare_runs = 10,
	} };
}

static void is_calm(struct found r)
{
	CHECK(r.verdicts[VERDICT_REGRESSION] <= MAX_FALSE_ALARMS + 1e-6);
	CHECK(r.covered >= MIN_COVERAGE - 1e-6);
}

static void is_alert(struct found r)
{
	CHECK(r.verdicts[VERDICT_REGRESSION] >= MIN_POWER - 1e-6);
	CHECK(r.covered >= MIN_COVERAGE - 1e-6);
}

/* Where the work scatters only the cost can be shown unchanged, and elsewhere the total too. */
static void passes_a_quiet_machine(method *judge, struct scene s)
{
	struct found r = measure("no change, 0.3% drift", judge, s);

	is_calm(r);
	CHECK(s.plant.uncounted || r.cost_unchanged >= 100 - MAX_INCONCLUSIVE);
	s.plant.calm = true;
	r = measure("the same, with steady work", judge, s);
	is_calm(r);
	CHECK(r.verdicts[VERDICT_INCONCLUSIVE] <= MAX_INCONCLUSIVE);
}

static void meets_the_targets(method *judge)
{
	passes_a_quiet_machine(judge, lab(0.003, 1));
	is_calm(measure("no change, 1% drift", judge, lab(0.01, 1)));
	is_alert(measure("5% dearer, 1% drift", judge, lab(0.01, 1.05)));
}

static void compare_meets_the_targets(void)
{
	meets_the_targets(by_compare);
}

static void check_meets_the_targets(void)
{
	meets_the_targets(by_check);
}

static void wild_boots_raise_no_alarm(void)
{
	struct scene s = lab(0.03, 1);

	is_calm(measure("no change, 3% drift", by_compare, s));
	is_calm(measure("no change, 3% drift", by_check, s));
}

static void other_workloads_meet_them_too(void)
{
	for (int kind = 0; kind < 3; kind++) {
		static const char *const names[] = { "a sweep", "unknown inputs", "no counts" };
		struct scene s[] = { lab(0.003, 1), lab(0.01, 1), lab(0.01, 1.05) };

		printf("# With %s:\n", names[kind]);
		for (size_t i = 0; i < ARRAY_SIZE(s); i++) {
			s[i].plant.sweep = kind < 2;
			s[i].plant.intervals = kind == 1;
			s[i].plant.uncounted = kind == 2;
		}
		passes_a_quiet_machine(by_compare, s[0]);
		is_calm(measure("no change, 1% drift", by_compare, s[1]));
		is_alert(measure("5% dearer, 1% drift", by_compare, s[2]));
	}
}

static void a_forest_raises_no_alarm(void)
{
	struct scene s = lab(0.01, 1);
	struct found r;

	s.plant.sweep = true;
	s.plant.curved = true;
	r = measure("no change, 1% drift, a forest", by_compare, s);
	is_calm(r);
	CHECK(r.by_forest > 90);
	s.plant.intervals = true;
	is_calm(measure("the same, with unknown inputs", by_compare, s));
}

static void more_work_is_not_unchanged(void)
{
	struct scene s = lab(0.003, 1);

	s.plant.volume = 1.03;
	CHECK(measure("3% more work, 0.3% drift", by_compare, s).verdicts[VERDICT_UNCHANGED] <= 5);
	s.plant.volume = 1.1;
	is_alert(measure("10% more work, 0.3% drift", by_compare, s));
}

static void many_tails_raise_no_alarm(void)
{
	struct scene s = lab(0.003, 1);

	s.tails = 8;
	printf("# With 8 tails:\n");
	passes_a_quiet_machine(by_compare, s);
}

static void one_boot_borrows_the_drift_and_stops_early(void)
{
	struct scene s = lab(0.003, 1);
	struct found r;

	s.plant.new_boots = 1;
	is_calm(measure("1 boot, no change, 0.3% drift", by_check, s));
	s.plant.drift = 0.01;
	is_calm(measure("1 boot, no change, 1% drift", by_check, s));
	s.plant.cost = 1.05;
	measure("1 boot, 5% dearer, 1% drift", by_check, s);
	s.plant.cost = 1.2;
	r = measure("1 boot, 20% dearer, 1% drift", by_check, s);
	is_alert(r);
	CHECK(r.runs < 15);
}

static void rebooting_until_clear_raises_no_alarm(void)
{
	struct scene s = lab(0.01, 1);

	s.until_clear = true;
	is_calm(measure("1 to 3 boots, no change, 1% drift", by_check, s));
	s.plant.cost = 1.05;
	CHECK(measure("1 to 3 boots, 5% dearer, 1% drift", by_check, s)
	      .verdicts[VERDICT_REGRESSION] >= MIN_POWER);
}

static void one_boot_finds_the_nearer_end(void)
{
	struct scene s = lab(0.01, 1);
	struct found good, bad;

	s.plant.new_boots = 1;
	s.bad = 1.05;
	good = measure("1 boot, good end of 5%, 1% drift", by_check, s);
	s.plant.cost = s.bad;
	bad = measure("1 boot, bad end of 5%, 1% drift", by_check, s);
	CHECK(good.verdicts[VERDICT_REGRESSION] <= MAX_FALSE_ALARMS);
	CHECK(bad.verdicts[VERDICT_UNCHANGED] <= MAX_FALSE_ALARMS);
	CHECK(good.verdicts[VERDICT_UNCHANGED] >= 70 && bad.verdicts[VERDICT_REGRESSION] >= 70);
}

int main(int argc, char **argv)
{
	if (argc > 1)
		trials = (int)strtol(argv[1], NULL, 10);
	RUN(compare_meets_the_targets);
	if (argc == 1)
		return ktap_done();
	RUN(check_meets_the_targets);
	RUN(wild_boots_raise_no_alarm);
	RUN(other_workloads_meet_them_too);
	RUN(a_forest_raises_no_alarm);
	RUN(more_work_is_not_unchanged);
	RUN(many_tails_raise_no_alarm);
	RUN(one_boot_borrows_the_drift_and_stops_early);
	RUN(rebooting_until_clear_raises_no_alarm);
	RUN(one_boot_finds_the_nearer_end);
	return ktap_done();
}
