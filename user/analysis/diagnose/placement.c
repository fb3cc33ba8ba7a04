// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "analysis/diagnose/placement.h"
#include "analysis/runs/api.h"

/* A table names no boot, and may be a simulator's. There this factor in an event is enough. */
#define TABLE_FACTOR 2

static const struct boot *boot_of(const struct diagnosis *d, size_t run)
{
	const struct observations *obs = &d->anomalies.obs;

	return &d->recs[run < obs->nr_base_runs ? BASE : NEW]->boots[obs->runs[run].boot];
}

static bool is_named(const struct boot *boot)
{
	return strcmp(boot->id, UNKNOWN_BOOT);
}

static void add_boot(struct strlist *ids, const struct boot *boot)
{
	if (strlist_find(ids, boot->id) < 0)
		strlist_add(ids, boot->id);
}

struct boots {
	struct strlist ids[NR_SIDES];
	bool named;		/* all of them */
};

static struct boots list_boots(const struct diagnosis *d)
{
	const struct observations *obs = &d->anomalies.obs;
	struct boots boots = { .named = true };

	for (size_t run = 0; run < obs->nr_runs; run++) {
		const struct boot *boot = boot_of(d, run);

		add_boot(&boots.ids[run < obs->nr_base_runs ? BASE : NEW], boot);
		boots.named &= is_named(boot);
	}
	return boots;
}

static size_t boots_that_show(const struct diagnosis *d, const struct diagnosed_function *f)
{
	const struct anomalies *a = &d->anomalies;
	const struct observed *s = &a->obs.subjects[f->subject];
	struct strlist ids = {};
	size_t nr;

	for (size_t i = s->first + s->nr_base; i < s->first + s->nr; i++)
		if (a->rows[i].confirmed)
			add_boot(&ids, boot_of(d, a->obs.rows[i].run));
	nr = ids.nr;
	strlist_clear(&ids);
	return nr;
}

static bool rests_on_placement(const struct symptom *s, bool table)
{
	for (const struct evidence *ev = s->evidence; ev < s->evidence + s->nr_evidence; ev++)
		if (ev->topic == TOPIC_INSTRUCTIONS || ev->topic == TOPIC_FAULTS ||
		    ev->topic == TOPIC_OTHER ||
		    (table && fmax(ev->rate[BASE], ev->rate[NEW]) >=
			      TABLE_FACTOR * fmin(ev->rate[BASE], ev->rate[NEW])))
			return false;
	return true;
}

static void mark(struct diagnosis *d, const struct boots *boots)
{
	struct diagnosed_function *end = d->functions + d->nr_anomalous;
	size_t nr_new = boots->ids[NEW].nr;
	double cost_pct = 0;

	for (struct diagnosed_function *f = d->functions; f < end; f++) {
		f->may_be_luck = rests_on_placement(&f->symptom, !boots->named);
		if (f->may_be_luck && !isnan(f->cost_pct) && boots_that_show(d, f) == nr_new)
			cost_pct += f->cost_pct;
	}
	/* Together, such changes are what makes the times of boots differ. */
	if (fabs(cost_pct) <= 100 * expm1(boots_prior_margin(boots->ids[BASE].nr, nr_new)))
		return;
	for (struct diagnosed_function *f = d->functions; f < end; f++)
		if (f->cost_pct * cost_pct > 0 && boots_that_show(d, f) == nr_new)
			f->may_be_luck = false;
}

void placement_mark(struct diagnosis *d)
{
	struct boots boots = list_boots(d);

	if (!d->options.same_boot && !boots_are_alike(d->recs[BASE], d->recs[NEW]))
		mark(d, &boots);
	strlist_clear(&boots.ids[BASE]);
	strlist_clear(&boots.ids[NEW]);
}
