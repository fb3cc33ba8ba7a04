// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/api.h"
#include "measure/verify/trial.h"

#define TURNS 200
/* A price is that of one function, which stays in the caches and the branch predictor. */
#define MAX_TIMES_THE_PRICE 2

/* Medians, for one run of the load. */
struct cost {
	double ns, price_ns, calls;
};

static int measure(struct verifier *v, const struct probes *probes, struct cost *out,
		   struct error *err)
{
	double ns[MAX_ROUNDS], price_ns[MAX_ROUNDS], calls[MAX_ROUNDS];
	size_t rounds = trial_rounds(v);

	for (size_t r = 0; r < rounds; r++) {
		struct trial t;
		int ret = trial_run(v, probes, load_mixed, TURNS, &t, err);

		if (ret)
			return ret;
		ns[r] = t.took[Q_CPU_NS];
		price_ns[r] = 1e9 * t.run->probe_s;
		calls[r] = totals_all_calls(&t.run->totals);
	}
	*out = (struct cost){
		summary_median(ns, rounds), summary_median(price_ns, rounds),
		summary_median(calls, rounds),
	};
	return 0;
}

/* Those that each turn of the load calls. */
static int find_called(struct verifier *v, struct probe_set *called, struct error *err)
{
	struct probe_set all = {};
	struct trial t;
	int ret = trial_select(v, "*", &all, err) ?:
		  trial_run(v, &(struct probes){ .set = &all }, load_mixed, TURNS, &t, err);

	for (size_t i = 0; !ret && i < t.run->totals.nr_counts; i++)
		if (t.run->totals.counts[i].calls >= TURNS)
			*array_push(called->functions, called->nr) = t.run->totals.counts[i].function;
	meter_detach(&v->meter);
	free(all.functions);
	return ret;
}

/* The bare runs stand on both sides of the probed ones, for a CPU that changes its speed. */
static int check_cost(struct verifier *v, const struct probes *probes, const char *how,
		      struct error *err)
{
	struct cost before, probed, after;
	int ret = measure(v, &(struct probes){}, &before, err) ?: measure(v, probes, &probed, err);
	bool applies = probes->sampling ? !v->meter.cannot_time : !probes->direct || v->meter.nr_direct;
	double added_ns;
	bool dear;

	ret = ret ?: measure(v, &(struct probes){}, &after, err);
	if (ret || !applies)
		return ret;
	added_ns = probed.ns - (before.ns + after.ns) / 2;
	dear = added_ns - fabs(before.ns - after.ns) > MAX_TIMES_THE_PRICE * probed.price_ns;
	findings_add(v->findings, "overhead", dear ? FINDING_WARN : FINDING_OK,
		     dear ? "Go by the overhead that a report measures against the bare runs." : NULL,
		     "%s adds %.1f ns a call over %zu functions, and is priced at %.1f", how,
		     added_ns / probed.calls, probes->set->nr, probed.price_ns / probed.calls);
	return 0;
}

int verify_overhead(struct verifier *v, struct error *err)
{
	struct probe_set called = {};
	int ret = find_called(v, &called, err) ?:
		  check_cost(v, &(struct probes){ .set = &called }, "the callback", err) ?:
		  check_cost(v, &(struct probes){ .set = &called, .direct = true }, "a direct call", err) ?:
		  check_cost(v, &(struct probes){ .set = &called, .direct = true, .sampling = true },
			     "counting with sampled timing", err);

	meter_detach(&v->meter);
	free(called.functions);
	return ret;
}
