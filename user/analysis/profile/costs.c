// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/apportion.h"
#include "analysis/profile/costs.h"
#include "analysis/runs/api.h"
#include "math/api.h"
#include "util/api.h"

/* Beyond this, the t distribution hardly narrows. */
#define MAX_DF 255
#define MAX_CHANGE_DF 1000

/* Sums for a weighted mean. Each run adds a sum s of weight w. */
struct pool {
	double runs, s, w;
	double ss, sw, ww;		/* the spread between runs */
	double sum_sq, weight_sq;	/* the spread between samples */
};

struct tally {
	double calls, calls_sq;
	uint64_t samples;
	double weight;			/* of the timed calls */
	double probe_error_ns;		/* summed over them and their callees */
	struct bucket *buckets;
	size_t nr_buckets;
	struct pool pools[];		/* for each quantity, inclusive and then self */
};

struct builder {
	struct profile *profile;
	bool keep_negative;
	size_t nr_quantities;
	size_t *nr_runs;		/* by function: how many probed it */
	struct tally **tallies;		/* by function; NULL until it is seen */
	double t_95[MAX_DF + 1];	/* by degrees of freedom; 0 until needed */
};

/* Half the 95% interval of the mean of @n values that have @variance about that mean. */
static double error_of_mean(struct builder *b, double variance, double n)
{
	size_t df;

	if (!(n > 1.999) || isnan(variance))
		return NAN;
	df = (size_t)fmin(n - 0.999, MAX_DF);
	if (b->t_95[df] == 0)
		b->t_95[df] = t_quantile(0.975, (double)df);
	return b->t_95[df] * sqrt(fmax(variance, 0) / (n - 1));
}

static void pool_add(struct pool *pool, const struct moments *moments, const struct sample *sample)
{
	if (isnan(moments->sum) || !(sample->weight > 0))
		return;
	pool->runs++;
	pool->s += moments->sum;
	pool->w += sample->weight;
	pool->ss += moments->sum * moments->sum;
	pool->sw += moments->sum * sample->weight;
	pool->ww += sample->weight * sample->weight;
	pool->sum_sq += moments->sum_sq;
	pool->weight_sq += sample->weight_sq;
}

/*
 * The samples of one run share its state of the machine, so they can agree
 * better than runs do. Take the wider of two intervals: from the samples, at
 * Kish's effective size, and from the runs, as for a ratio estimator.
 */
static struct profile_mean pool_mean(struct builder *b, const struct pool *pool)
{
	double mean, within, between;

	/* A cost below zero is one that the error in the probes' prices has swallowed. */
	if (pool->runs == 0 || (pool->s < 0 && !b->keep_negative))
		return (struct profile_mean){ NAN, NAN };
	mean = pool->s / pool->w;
	within = pool->sum_sq / pool->w - mean * mean;
	between = (pool->ss - 2 * mean * pool->sw + mean * mean * pool->ww) * pool->runs /
		  (pool->w * pool->w);
	return (struct profile_mean){
		mean, fmax(error_of_mean(b, within, pool->w * pool->w / pool->weight_sq),
			   error_of_mean(b, between, pool->runs))
	};
}

static struct tally *tally_of(struct builder *b, size_t function)
{
	if (!b->tallies[function])
		b->tallies[function] = xcalloc(1, sizeof(struct tally) +
						  2 * b->nr_quantities * sizeof(struct pool));
	return b->tallies[function];
}

static void add_sample(struct builder *b, const struct run *run, const struct totals *totals,
		       const struct sample *sample)
{
	struct tally *tally = tally_of(b, sample->function);

	tally->samples += sample->samples;
	if (sample->samples && !isnan(run->probe_ns)) {
		double error_ns = fmax(MIN_PROBE_ERROR_NS, run->probe_error_ns);
		size_t nr;

		tally->weight += sample->weight;
		tally->probe_error_ns += error_ns * sample->weight;
		for (const struct edge *e = totals_edges(totals, sample->function, &nr); nr--; e++)
			tally->probe_error_ns += error_ns * e->calls;
	}
	for (size_t i = 0; i < sample->nr_buckets; i++)
		*array_push(tally->buckets, tally->nr_buckets) = sample->buckets[i];
	for (size_t q = 0; q < Q_EVENT + run->nr_events; q++) {
		size_t quantity = q < Q_EVENT ? q : Q_EVENT + run->events[q - Q_EVENT];

		pool_add(&tally->pools[2 * quantity], &sample->inclusive[q], sample);
		pool_add(&tally->pools[2 * quantity + 1], &sample->self[q], sample);
	}
}

static void add_totals(struct builder *b, const struct run *run, const struct totals *totals)
{
	for (size_t i = 0; i < totals->nr_counts; i++) {
		struct tally *tally = tally_of(b, totals->counts[i].function);

		tally->calls += totals->counts[i].calls;
		tally->calls_sq += totals->counts[i].calls * totals->counts[i].calls;
	}
	for (size_t i = 0; i < totals->nr_samples; i++)
		add_sample(b, run, totals, &totals->samples[i]);
}

/* The weight of the calls that took up to @ns, if each bucket is evenly filled. */
static double weight_up_to(const struct tally *tally, double ns)
{
	double weight = 0;

	for (size_t i = 0; i < tally->nr_buckets && tally->buckets[i].low_ns <= ns; i++) {
		const struct bucket *bucket = &tally->buckets[i];

		if (bucket->high_ns <= ns || isinf(bucket->high_ns))
			weight += bucket->weight;
		else
			weight += bucket->weight * (ns - bucket->low_ns) /
				  (bucket->high_ns - bucket->low_ns);
	}
	return weight;
}

/* By bisection, since buckets of different runs need not share their edges. */
static double percentile(const struct tally *tally, double share)
{
	double wanted = share * weight_up_to(tally, INFINITY), low = 0, high = 0;

	if (!(wanted > 0 && isfinite(wanted)))
		return NAN;
	for (size_t i = 0; i < tally->nr_buckets; i++)
		high = fmax(high, isinf(tally->buckets[i].high_ns) ? tally->buckets[i].low_ns :
								     tally->buckets[i].high_ns);
	for (int step = 0; step < 64 && high - low > 1e-4 * high; step++) {
		double middle = (low + high) / 2;

		if (weight_up_to(tally, middle) >= wanted)
			high = middle;
		else
			low = middle;
	}
	return high;
}

static int compare_buckets(const void *a, const void *b)
{
	const struct bucket *x = a, *y = b;

	return (x->low_ns > y->low_ns) - (x->low_ns < y->low_ns);
}

static void merge_buckets(struct tally *tally)
{
	size_t last = 0;

	if (!tally->nr_buckets)
		return;
	qsort(tally->buckets, tally->nr_buckets, sizeof(struct bucket), compare_buckets);
	for (size_t i = 1; i < tally->nr_buckets; i++) {
		const struct bucket *next = &tally->buckets[i];

		if (next->low_ns == tally->buckets[last].low_ns &&
		    next->high_ns == tally->buckets[last].high_ns)
			tally->buckets[last].weight += next->weight;
		else
			tally->buckets[++last] = *next;
	}
	tally->nr_buckets = last + 1;
}

static double event_per_call(const struct recording *rec, const struct profile_row *row,
			     const char *name)
{
	int event = strlist_find(&rec->event_names, name);

	return event < 0 ? NAN : row->costs[Q_EVENT + event].inclusive.value;
}

/* The probes' price is the same in every sample, so their spread does not show its error. */
static void finish_cpu_time(struct profile_mean *mean, const struct tally *tally)
{
	if (!tally->samples && mean->value == 0)	/* no sample of the stack fell on it */
		*mean = (struct profile_mean){ NAN, NAN };
	else if (tally->weight)
		mean->error = hypot(mean->error, Z_95 * tally->probe_error_ns / tally->weight);
}

static void fill_row(struct builder *b, struct profile_row *row, size_t function)
{
	static const double shares[NR_PROFILE_PERCENTILES] = { 0.5, 0.9, 0.99 };
	const struct recording *rec = b->profile->rec;
	struct tally *tally = tally_of(b, function);
	double runs = (double)b->nr_runs[function], calls = tally->calls / runs, cycles;
	bool costs_nothing = calls == 0 && b->profile->sampled;

	row->function = &rec->functions[function];
	row->calls.value = calls;
	row->calls.error = error_of_mean(b, tally->calls_sq / runs - calls * calls, runs);
	row->samples = tally->samples;
	row->costs = xcalloc(b->nr_quantities, sizeof(*row->costs));
	for (size_t q = 0; q < b->nr_quantities; q++) {
		row->costs[q].inclusive = pool_mean(b, &tally->pools[2 * q]);
		row->costs[q].self = pool_mean(b, &tally->pools[2 * q + 1]);
	}
	finish_cpu_time(&row->costs[Q_CPU_NS].inclusive, tally);
	finish_cpu_time(&row->costs[Q_CPU_NS].self, tally);
	row->total_ns = costs_nothing ? 0 : calls * row->costs[Q_CPU_NS].inclusive.value;
	row->self_total_ns = costs_nothing ? 0 : calls * row->costs[Q_CPU_NS].self.value;
	merge_buckets(tally);
	for (size_t i = 0; i < NR_PROFILE_PERCENTILES; i++)
		row->latency_ns[i] = percentile(tally, shares[i]);
	cycles = fmax(event_per_call(rec, row, "cycles"), event_per_call(rec, row, "cpu-cycles"));
	row->ipc = cycles > 0 ? event_per_call(rec, row, "instructions") / cycles : NAN;
}

static void build_table(struct builder *b, struct profile_table *table, bool idle_rows)
{
	const struct recording *rec = b->profile->rec;

	for (size_t i = 0; i < b->profile->runs.nr; i++) {
		const struct run *run = b->profile->runs.items[i];

		if (table->cpu < 0)
			add_totals(b, run, &run->totals);
		for (size_t k = 0; table->cpu >= 0 && k < run->nr_per_cpu; k++)
			if (run->per_cpu[k].cpu == table->cpu)
				add_totals(b, run, &run->per_cpu[k]);
	}
	for (size_t f = 0; f < rec->nr_functions; f++) {
		if (b->nr_runs[f] && (b->tallies[f] || idle_rows))
			fill_row(b, array_push(table->rows, table->nr), f);
		if (b->tallies[f])
			free(b->tallies[f]->buckets);
		free(b->tallies[f]);
		b->tallies[f] = NULL;
	}
}

static bool has_cpus(const struct run *run, const void *arg __attribute__((unused)))
{
	return run->nr_per_cpu;
}

static void count_probing_runs(struct builder *b, run_test *test)
{
	struct runs runs = runs_where(b->profile->rec, b->profile->phase, test, NULL);

	free(b->nr_runs);
	b->nr_runs = runs_probing(&runs);
	runs_clear(&runs);
}

static void add_cpu(struct profile *profile, int cpu)
{
	size_t at = profile->nr_cpus;

	while (at && profile->cpus[at - 1].cpu >= cpu)
		if (profile->cpus[--at].cpu == cpu)
			return;
	(void)array_push(profile->cpus, profile->nr_cpus);
	memmove(&profile->cpus[at + 1], &profile->cpus[at],
		(profile->nr_cpus - 1 - at) * sizeof(*profile->cpus));
	profile->cpus[at].cpu = cpu;
}

static void take_runs(struct profile *profile, struct runs runs, bool per_cpu)
{
	profile->runs = runs;
	profile->phase = runs.nr ? runs.phase : PHASE_BARE;
	profile->nr_runs = recording_count_runs(profile->rec, profile->phase);
	for (size_t i = 0; i < runs.nr; i++) {
		profile->sampled |= runs.items[i]->sampled;
		for (size_t k = 0; per_cpu && k < runs.items[i]->nr_per_cpu; k++)
			add_cpu(profile, runs.items[i]->per_cpu[k].cpu);
	}
}

static bool is_raw_event(const char *name)
{
	return name[0] == 'r' && name[1] && !name[1 + strspn(name + 1, "0123456789abcdefABCDEF")];
}

static bool is_always_zero(const struct profile_table *table, size_t quantity)
{
	bool measured = false;

	for (size_t i = 0; i < table->nr; i++) {
		double value = table->rows[i].costs[quantity].inclusive.value;

		if (fabs(value) > 0)
			return false;
		measured |= !isnan(value);
	}
	return measured;
}

static void blank(struct profile_table *table, size_t quantity)
{
	for (size_t i = 0; i < table->nr; i++)
		table->rows[i].costs[quantity] = (struct profile_cost){ { NAN, NAN }, { NAN, NAN } };
}

/* Most PMUs accept a raw code that they lack, and count nothing. */
static void blank_silent_raw_events(struct profile *profile)
{
	const struct strlist *names = &profile->rec->event_names;

	for (size_t event = 0; event < names->nr; event++) {
		if (!is_raw_event(names->items[event]) ||
		    !is_always_zero(&profile->all, Q_EVENT + event))
			continue;
		blank(&profile->all, Q_EVENT + event);
		for (size_t i = 0; i < profile->nr_cpus; i++)
			blank(&profile->cpus[i], Q_EVENT + event);
		strlist_addf(&profile->notes,
			     "%s never counted, and is shown as missing: this CPU may have no such event.",
			     names->items[event]);
	}
}

static void build(struct profile *profile, const struct recording *rec,
		  const struct recording *other, bool per_cpu, bool keep_negative)
{
	struct builder b = {
		.profile = profile,
		.keep_negative = keep_negative,
		.nr_quantities = Q_EVENT + rec->event_names.nr,
		.tallies = xcalloc(rec->nr_functions, sizeof(struct tally *)),
	};

	*profile = (struct profile){ .rec = rec, .all.cpu = -1 };
	take_runs(profile, runs_with_costs(rec, other), per_cpu);
	count_probing_runs(&b, NULL);
	for (size_t f = 0; f < rec->nr_functions; f++)
		profile->nr_probed += b.nr_runs[f] > 0;
	build_table(&b, &profile->all, profile->nr_probed <= PROFILE_MAX_IDLE_ROWS);
	count_probing_runs(&b, has_cpus);
	for (size_t i = 0; i < profile->nr_cpus; i++)
		build_table(&b, &profile->cpus[i], false);
	strlist_extend(&profile->notes, &rec->notes);
	blank_silent_raw_events(profile);
	free(b.tallies);
	free(b.nr_runs);
}

static void table_clear(struct profile_table *table)
{
	for (size_t i = 0; i < table->nr; i++)
		free(table->rows[i].costs);
	free(table->rows);
}

void profile_build(struct profile *profile, const struct recording *rec, bool per_cpu)
{
	build(profile, rec, NULL, per_cpu, false);
}

void profile_build_beside(struct profile *profile, const struct recording *rec,
			  const struct recording *other, bool baseline)
{
	build(profile, rec, other, false, baseline);
}

void profile_clear(struct profile *profile)
{
	table_clear(&profile->all);
	for (size_t i = 0; i < profile->nr_cpus; i++)
		table_clear(&profile->cpus[i]);
	free(profile->cpus);
	runs_clear(&profile->runs);
	strlist_clear(&profile->notes);
	*profile = (struct profile){};
}

double mean_change_p(struct profile_mean base, struct profile_mean now, double drift, double df)
{
	double t = (now.value - base.value) / hypot(hypot(base.error, now.error) / Z_95, drift);

	return isnan(t) || df < 1 ? NAN : 2 * t_tail(fabs(t), fmin(df, MAX_CHANGE_DF));
}
