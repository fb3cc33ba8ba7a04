// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/displacement.h"
#include "util/api.h"

/* Calls and instructions within this part of BASE's are unchanged. */
#define UNCHANGED 0.02
#define SIGNIFICANT 0.01
#define MIN_EVENT_RISE 0.1
/* No miss costs more cycles than this, even if it is to explain only a tenth of them. */
#define MAX_CYCLES_PER_EVENT 2000

/* An event in one call, without the callees. */
struct reading {
	double mean[NR_SIDES];
	struct estimate change;
};

static bool has_any(const char *name, const char *const *words)
{
	while (*words && !strcasestr(name, *words))
		words++;
	return *words;
}

/* perf's generic names, and the vendors' through libpfm4. */
bool event_is_front_end(const char *name)
{
	static const char *const units[] = {
		"icache", "l1i", "itlb", "ierat", "branch", "br_", "ic_", "instruction_cache",
		"frontend_retired", NULL,
	};
	static const char *const failures[] = { "mis", "mpred", "refill", "walk", NULL };

	return has_any(name, units) && has_any(name, failures);
}

static double per_call(const struct recording *rec, const struct run *run, int function,
		       const char *event)
{
	const struct sample *s = totals_sample(&run->totals, (uint32_t)function);

	for (size_t k = 0; s && s->weight > 0 && k < run->nr_events; k++)
		if (!strcasecmp(rec->event_names.items[run->events[k]], event))
			return s->self[Q_EVENT + k].sum / s->weight;
	return NAN;
}

static struct reading read_event(const struct contrast *c, const struct subject *s,
				 const char *event)
{
	double *y = vector_create(c->sides.nr), runs[NR_SIDES] = {};
	struct reading r = { .change = estimate_point(NAN) };

	for (size_t i = 0; i < c->sides.nr; i++) {
		enum side side = run_table_side(&c->sides, i);

		y[i] = per_call(c->graphs[side].rec, run_table_run(&c->sides, i), s->function[side],
				event);
		if (!isnan(y[i])) {
			r.mean[side] += y[i];
			runs[side]++;
		}
	}
	r.mean[BASE] /= runs[BASE];
	r.mean[NEW] /= runs[NEW];
	if (runs[BASE] && runs[NEW])
		r.change = run_table_shift(&c->sides, y);
	free(y);
	return r;
}

static bool rose(const struct reading *r)
{
	return r->change.value > 0 && r->change.p < SIGNIFICANT;
}

static void find_event(struct displacement *found, const struct contrast *c,
		       const struct subject *s, double more_cycles)
{
	const struct strlist *names = &c->graphs[NEW].rec->event_names;
	double largest = more_cycles / MAX_CYCLES_PER_EVENT;

	for (size_t i = 0; i < names->nr; i++) {
		struct reading r;

		if (!event_is_front_end(names->items[i]))
			continue;
		r = read_event(c, s, names->items[i]);
		found->events_recorded |= !isnan(r.change.value);
		if (!rose(&r) || r.change.value < fmax(largest, MIN_EVENT_RISE * r.mean[BASE]))
			continue;
		largest = r.change.value;
		found->event = names->items[i];
		memcpy(found->event_per_call, r.mean, sizeof(r.mean));
	}
}

bool displacement_find(struct displacement *found, const struct contrast *c,
		       const struct subject *s)
{
	struct reading instructions, cycles;
	const struct function *a, *b;

	*found = (struct displacement){ .event_per_call = { NAN, NAN } };
	if (s->function[BASE] < 0 || s->function[NEW] < 0)
		return false;
	a = &c->graphs[BASE].rec->functions[s->function[BASE]];
	b = &c->graphs[NEW].rec->functions[s->function[NEW]];
	if (a->offset < 0 || b->offset < 0 || a->offset == b->offset)
		return false;
	/* Calls that follow the scheduling wander from boot to boot, and are no change. */
	if (fabs(s->more_calls.value) > UNCHANGED * s->calls[BASE] && !(s->more_calls.p > 0.05))
		return false;
	instructions = read_event(c, s, "instructions");
	cycles = read_event(c, s, "cycles");
	if (isnan(cycles.change.value))
		cycles = read_event(c, s, "cpu-cycles");
	if (!(fabs(instructions.change.value) <= UNCHANGED * instructions.mean[BASE]) ||
	    !rose(&cycles) || cycles.change.value <= UNCHANGED * cycles.mean[BASE])
		return false;
	found->bytes = b->offset - a->offset;
	find_event(found, c, s, cycles.change.value);
	return true;
}
