// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/boots.h"
#include "math/api.h"
#include "util/api.h"

/*
 * The prior: a boot's sd is PRIOR_SD over a half-normal variable, which is worth one degree of
 * freedom. Documentation/accuracy.rst has the real machines' data behind it.
 */
#define PRIOR_SD 0.004
/* From this many degrees of freedom the boots need no help. */
#define ENOUGH_DF 3
/* With one boot a side: the normal sd that gives the prior's 95% interval. */
#define UNSEEN_SD 0.026
#define KNOWN_DF 1000
/* Boots differ if they scatter this much more than their runs imply. */
#define BOOT_EXCESS 1.5
/* Between two recordings, as a part of the sd between runs. */
#define COUNT_LUCK 0.5
#define BOOT_TRIM 0.2

/* The label of a CSV file's boot, such as "1", says nothing of another file's. */
static bool is_boot_id(const char *id)
{
	return strlen(id) == 36 && strspn(id, "0123456789abcdef-") == 36;
}

/* The index in @other of that boot of @rec, or -1. */
static int find_boot(const struct recording *other, const struct recording *rec, size_t boot)
{
	for (size_t i = 0; i < other->nr_boots && is_boot_id(rec->boots[boot].id); i++)
		if (!strcmp(other->boots[i].id, rec->boots[boot].id))
			return (int)i;
	return -1;
}

static bool has_every_boot(const struct recording *other, const struct recording *rec)
{
	for (size_t boot = 0; boot < rec->nr_boots; boot++)
		if (find_boot(other, rec, boot) < 0)
			return false;
	return rec->nr_boots;
}

static bool share_boots(const struct recording *base, const struct recording *new)
{
	return has_every_boot(base, new) || has_every_boot(new, base);
}

bool boot_counts_instructions(const struct boot *boot)
{
	return same_text(facts_get(&boot->facts, FACT_CLOCK_COUNTS), "instructions");
}

bool boot_takes_turns(const struct boot *boot)
{
	return boot_counts_instructions(boot) &&
	       strpbrk(facts_get(&boot->facts, "cpu.online") ?: "", ",-");
}

bool boots_count_instructions(const struct recording *rec)
{
	for (size_t boot = 0; boot < rec->nr_boots; boot++)
		if (!boot_counts_instructions(&rec->boots[boot]))
			return false;
	return rec->nr_boots;
}

bool boots_are_alike(const struct recording *base, const struct recording *new)
{
	return share_boots(base, new) ||
	       (boots_count_instructions(base) && boots_count_instructions(new));
}

/* The trimmed mean of each boot of one side. */
struct boots {
	double *means;		/* by the recording's index; NAN for a boot with no value */
	double nr;
	double runs;
	double mean;		/* of @means */
	double squares;		/* of @means about that */
	double run_weight;	/* the mean over the boots of 1 / runs */
};

static struct boots summarize(const struct runs *runs, const double *y)
{
	size_t nr_boots = runs->rec->nr_boots ?: 1;
	struct boots b = { .means = vector_create(nr_boots) };
	double *values = vector_create(runs->nr);

	for (size_t boot = 0; boot < nr_boots; boot++) {
		size_t nr = runs_of_boot(runs, y, boot, values);

		b.means[boot] = summary_trimmed_mean(values, nr, BOOT_TRIM);
		if (!nr)
			continue;
		b.nr++;
		b.runs += (double)nr;
		b.mean += b.means[boot];
		b.run_weight += 1 / (double)nr;
	}
	b.mean /= b.nr;
	b.run_weight /= b.nr;
	for (size_t boot = 0; boot < nr_boots; boot++)
		b.squares += isnan(b.means[boot]) ? 0 : pow(b.means[boot] - b.mean, 2);
	free(values);
	return b;
}

size_t boots_count(const struct runs *runs)
{
	double *zeros = vector_create(runs->nr);
	struct boots b = summarize(runs, zeros);

	free(b.means);
	free(zeros);
	return (size_t)b.nr;
}

double boots_df(size_t boots)
{
	double df = (double)boots - 2;

	return df < ENOUGH_DF ? df + 1 : df;
}

double boots_prior_margin(size_t nr_base, size_t nr_new)
{
	double a = (double)nr_base, b = (double)nr_new;

	return t_quantile(0.975, boots_df(nr_base + nr_new)) * PRIOR_SD * sqrt(1 / a + 1 / b);
}

/* Take each boot's luck out of both sides, and leave out the boots that only one has. */
static void pair_by_boot(const struct run_table *sides, double *y)
{
	const struct runs *runs = sides->runs;
	struct boots b[] = { summarize(&runs[BASE], y), summarize(&runs[NEW], y + runs[BASE].nr) };

	for (size_t i = 0; i < sides->nr; i++) {
		enum side side = run_table_side(sides, i);
		size_t boot = run_table_run(sides, i)->boot;
		int same = find_boot(runs[!side].rec, runs[side].rec, boot);

		y[i] -= same < 0 ? NAN : (b[side].means[boot] + b[!side].means[same]) / 2;
	}
	free(b[BASE].means);
	free(b[NEW].means);
}

/* The parts of the error, from a one-way analysis of variance on each side. */
struct variance {
	struct estimate within;	/* the shift, as if the boots had no luck */
	size_t boots;
	double scale;		/* what takes a boot's sd to that of the shift */
	double squares;		/* of the boots' means */
	double expected;	/* what the runs' scatter alone would make those */
};

static struct variance analyse(const struct run_table *sides, double *y, shift_method *method)
{
	const struct runs *runs = sides->runs;
	struct boots b[] = { summarize(&runs[BASE], y), summarize(&runs[NEW], y + runs[BASE].nr) };
	double boots = b[BASE].nr + b[NEW].nr, all = b[BASE].runs + b[NEW].runs;
	/* The part of the runs' degrees of freedom that the boots' means leave. */
	double left = (all - boots) / (all - 2), run_variance, weight = 0;
	struct variance v = {
		.boots = (size_t)boots, .scale = sqrt(1 / b[BASE].nr + 1 / b[NEW].nr),
		.squares = b[BASE].squares + b[NEW].squares,
	};

	for (size_t i = 0; i < sides->nr; i++) {
		const struct boots *side = &b[run_table_side(sides, i)];

		y[i] -= side->means[run_table_run(sides, i)->boot] - side->mean;
	}
	v.within = method(sides, y);
	run_variance = pow(v.within.se, 2) / (1 / b[BASE].runs + 1 / b[NEW].runs) / left;
	for (enum side side = BASE; side < NR_SIDES; side++) {
		weight += b[side].run_weight / b[side].nr;
		v.expected += (b[side].nr - 1) * b[side].run_weight * run_variance;
		free(b[side].means);
	}
	if (boots > 2)
		v.within = all - boots < boots_df(v.boots) ? estimate_point(v.within.value) :
			   estimate_t(v.within.value, sqrt(run_variance * weight), left * v.within.df);
	return v;
}

static struct estimate allow_for_boots(struct variance v, bool luck)
{
	double df = luck ? boots_df(v.boots) : (double)v.boots - 2;
	double prior = luck ? PRIOR_SD * PRIOR_SD : 0;
	struct error_part own = v.within.own;

	if (v.boots <= 2)
		return estimate_widen(v.within,
				      (struct error_part){ luck * v.scale * UNSEEN_SD, KNOWN_DF });
	/* With a run or so in each boot, the boots' scatter includes that of the runs. */
	if (isnan(own.se)) {
		own.se = 0;
		v.expected = 0;
	} else if (!luck && v.squares <= BOOT_EXCESS * BOOT_EXCESS * v.expected) {
		return v.within;
	}
	return estimate_of_parts(v.within.value, own, (struct error_part){
		v.scale * sqrt((prior + fmax(0, v.squares - v.expected)) / df), df });
}

static struct estimate shift(const struct run_table *sides, double *y, shift_method *method,
			     bool luck)
{
	struct estimate pooled = method(sides, y);
	struct variance v;
	double *rest;

	if (isnan(pooled.value))
		return pooled;
	rest = vector_copy(y, sides->nr);
	if (share_boots(sides->runs[BASE].rec, sides->runs[NEW].rec))
		pair_by_boot(sides, rest);
	v = analyse(sides, rest, method);
	free(rest);
	return allow_for_boots(v, luck);
}

struct estimate boots_shift(const struct run_table *sides, double *y, shift_method *method)
{
	return shift(sides, y, method, !sides->same_boot);
}

struct estimate boots_shift_work(const struct run_table *sides, double *y)
{
	return shift(sides, y, run_table_shift_adjusted, false);
}

double boots_count_p(const struct run_table *sides, struct estimate shift)
{
	double boots = 1 / (double)boots_count(&sides->runs[BASE]) +
		       1 / (double)boots_count(&sides->runs[NEW]);
	double luck = COUNT_LUCK * run_table_run_sd(sides, estimate_own(shift));

	return estimate_widen(shift, (struct error_part){ luck * sqrt(boots), shift.df }).p;
}
