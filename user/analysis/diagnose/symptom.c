// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnose/symptom.h"
#include "math/api.h"
#include "util/api.h"

/* The vote's winner names the cause, unless another event costs this many times more. */
#define OVERRULE 4
/* Sharing, remote memory and faults also show as the misses and instructions that they bring. */
#define ROOT_WEIGHT 8
/* With other instructions, an event's rate moves though its number does not. */
#define MOVED_SHARE 0.5

/* A subject's confirmed rows. */
struct confirmed {
	const struct anomalies *a;
	size_t *rows;
	size_t nr;
};

static double at(const struct matrix *m, size_t row, size_t event)
{
	return matrix_col(m, row)[event];
}

static double usual_per_call(const struct anomalies *a, size_t row, size_t event)
{
	return at(&a->dev.usual, row, event) *
	       (a->dev.per_instruction[event] ? at(&a->dev.usual, row, a->obs.instructions) : 1);
}

/*
 * A fault is handled inside the function, and its instructions may be nearly
 * all that the function runs. Then more faults leave their rate as it was.
 */
static bool is_involved(const struct anomalies *a, size_t row, size_t event, enum topic topic)
{
	if (anomalies_departs(a, row, event))
		return true;
	return topic == TOPIC_FAULTS && a->dev.per_instruction[event] &&
	       anomalies_departs(a, row, a->obs.instructions) && !isnan(at(&a->dev.z, row, event)) &&
	       (at(&a->obs.per_call, row, event) - usual_per_call(a, row, event)) *
	       a->obs.rows[row].measured > MIN_SCORE * MIN_SCORE;
}

static double error_share(const struct anomalies *a, size_t row, size_t event)
{
	return pow(at(&a->rc.residual, row, event) / a->rows[row].score[DETECTOR_AUTOENCODER], 2);
}

/* Returns how many rows the event is involved in; all that have it, with @all. */
static size_t gather(const struct confirmed *p, size_t event, bool all, struct evidence *ev)
{
	const struct event_meaning *meaning = p->a->obs.meanings[event];
	double *const fields[] = { &ev->rate[BASE], &ev->rate[NEW], &ev->per_call[BASE],
				   &ev->per_call[NEW], &ev->z, &ev->share_pct };
	struct matrix values = matrix_create(p->nr, ARRAY_SIZE(fields));
	const struct anomalies *a = p->a;
	size_t nr = 0;

	*ev = (struct evidence){
		.event = a->obs.events.items[event],
		.topic = meaning->topic,
		.per_instruction = a->dev.per_instruction[event],
		.is_ratio = a->obs.is_ratio[event],
	};
	for (size_t i = 0; i < p->nr; i++) {
		size_t row = p->rows[i];
		const double figures[] = {
			at(&a->dev.usual, row, event), at(&a->dev.rate, row, event),
			usual_per_call(a, row, event), at(&a->obs.per_call, row, event),
			at(&a->dev.z, row, event), 100 * error_share(a, row, event),
		};

		if (isnan(at(&a->dev.z, row, event)))
			continue;
		ev->runs++;
		if (!all && !is_involved(a, row, event, ev->topic))
			continue;
		for (size_t k = 0; k < ARRAY_SIZE(fields); k++)
			matrix_col(&values, k)[nr] = figures[k];
		nr++;
	}
	for (size_t k = 0; k < ARRAY_SIZE(fields); k++)
		*fields[k] = summary_median(matrix_col(&values, k), nr);
	ev->cycles = (ev->per_call[NEW] - ev->per_call[BASE]) * meaning->cycles;
	matrix_destroy(&values);
	return nr;
}

/* Whether a call has more of the event, and not just fewer instructions around it. */
static bool rose(const struct evidence *ev)
{
	double more = ev->per_call[NEW] - ev->per_call[BASE];

	if (!(more > 0) || (ev->per_instruction && ev->z < 0 && ev->topic != TOPIC_FAULTS))
		return false;
	return !ev->per_instruction || ev->rate[NEW] <= ev->rate[BASE] ||
	       more > MOVED_SHARE * (1 - ev->rate[BASE] / ev->rate[NEW]) * ev->per_call[NEW];
}

/* Events that rose come first, and of those the cycles last, which are an effect. */
static int precedence(const struct evidence *ev)
{
	if (ev->is_ratio || rose(ev))
		return ev->topic == TOPIC_CYCLES ? 2 : 3;
	return ev->topic != TOPIC_CYCLES && ev->z * ev->cycles > 0;
}

static int by_votes(const void *x, const void *y)
{
	const struct evidence *a = x, *b = y;
	size_t for_a = a->votes * b->runs, for_b = b->votes * a->runs;

	if (precedence(a) != precedence(b))
		return precedence(b) - precedence(a);
	if (for_a != for_b)
		return for_a > for_b ? -1 : 1;
	return (fabs(a->z) < fabs(b->z)) - (fabs(a->z) > fabs(b->z));
}

/* @events has the index of each piece of evidence. */
static void vote(struct symptom *s, const struct confirmed *p, const size_t *events)
{
	for (size_t i = 0; i < p->nr; i++) {
		struct evidence *winner = NULL;
		double best = 0;

		for (size_t k = 0; k < s->nr_evidence; k++) {
			struct evidence *ev = &s->evidence[k];
			double share = error_share(p->a, p->rows[i], events[k]);
			double claim = precedence(ev) + share / 2;

			if (claim > best && is_involved(p->a, p->rows[i], events[k], ev->topic)) {
				best = claim;
				winner = ev;
			}
		}
		if (winner)
			winner->votes++;
	}
	qsort(s->evidence, s->nr_evidence, sizeof(*s->evidence), by_votes);
}

/* An event counts if it departs in half of the runs that could show it; the likeliest, if none. */
static void collect_evidence(struct symptom *s, const struct confirmed *p)
{
	size_t nr_events = p->a->obs.events.nr, *events = xcalloc(nr_events, sizeof(*events));
	struct evidence *all = xcalloc(nr_events, sizeof(*all));
	double *part = vector_create(nr_events), needed = 0;

	for (size_t e = 0; e < nr_events; e++) {
		size_t involved = gather(p, e, false, &all[e]);

		part[e] = involved ? (double)involved / (double)all[e].runs : 0;
		needed = fmax(needed, fmin(part[e], 0.5));
	}
	s->evidence = all;
	for (size_t e = 0; e < nr_events; e++) {
		if (part[e] > 0 && part[e] >= needed) {
			events[s->nr_evidence] = e;
			all[s->nr_evidence++] = all[e];
		}
	}
	vote(s, p, events);
	free(events);
	free(part);
}

static double weight_as_cause(const struct evidence *ev)
{
	bool root = ev->topic == TOPIC_SHARING || ev->topic == TOPIC_NUMA ||
		    ev->topic == TOPIC_FAULTS;

	return ev->cycles * (root ? ROOT_WEIGHT : 1);
}

static enum topic find_cause(const struct symptom *s)
{
	const struct evidence *cause = s->evidence;

	if (!s->nr_evidence || !rose(cause))
		return TOPIC_OTHER;
	for (const struct evidence *ev = cause + 1; ev < s->evidence + s->nr_evidence; ev++) {
		double needed = weight_as_cause(cause);

		if (!rose(ev) || ev->is_ratio || ev->topic == TOPIC_OTHER || ev->topic == TOPIC_CYCLES)
			continue;
		if (cause == s->evidence && weight_as_cause(ev) == ev->cycles)
			needed *= OVERRULE;
		if (weight_as_cause(ev) > needed)
			cause = ev;
	}
	return cause->topic;
}

/* The change in a call's cycles, if they are counted and it is beyond doubt; else NAN. */
static double measured_cycles(const struct confirmed *p)
{
	const struct anomalies *a = p->a;

	for (size_t e = 0; e < a->obs.events.nr; e++) {
		const struct event_meaning *meaning = a->obs.meanings[e];
		size_t up = 0, down = 0;
		struct evidence ev;

		if (meaning->topic != TOPIC_CYCLES || meaning->cycles != 1 || a->obs.is_ratio[e] ||
		    !gather(p, e, true, &ev))
			continue;
		for (size_t i = 0; i < p->nr; i++) {
			size_t row = p->rows[i];
			double ratio = at(&a->obs.per_call, row, e) / usual_per_call(a, row, e);
			double doubt = MIN_SCORE * at(&a->dev.unit, row, e);

			up += ratio > 1 + doubt;
			down += ratio < 1 / (1 + doubt);
		}
		return 2 * up > ev.runs || 2 * down > ev.runs ? ev.cycles : NAN;
	}
	return NAN;
}

/* Cycles decide. Without them the events are weighed, as far as their meaning is known. */
static void find_direction(struct symptom *s, const struct confirmed *p)
{
	double measured = measured_cycles(p), known = 0, unknown = 0, calls = 0;
	bool ratios = false, doubtful = false;

	for (const struct evidence *ev = s->evidence; ev < s->evidence + s->nr_evidence; ev++) {
		ratios |= ev->is_ratio;
		if (ev->is_ratio)
			doubtful |= ev->topic == TOPIC_OTHER || rose(ev);
		else if (ev->topic == TOPIC_OTHER)
			unknown += ev->z * ev->cycles > 0 ? fabs(ev->cycles) : 0;
		else if (ev->topic != TOPIC_CYCLES && (rose(ev) || ev->z * ev->cycles > 0))
			known += ev->cycles;
	}
	for (size_t i = 0; i < p->nr; i++)
		calls += p->a->obs.rows[p->rows[i]].calls / (double)p->nr;
	if (!isnan(measured))
		s->direction = measured > 0 ? DIRECTION_WORSE : DIRECTION_BETTER;
	else if (known > 0)
		s->direction = DIRECTION_WORSE;
	else if (known < 0 ? -known > unknown : ratios && !doubtful)
		s->direction = DIRECTION_BETTER;
	else
		s->direction = DIRECTION_DIFFERENT;
	if (!isnan(measured))
		s->run_cycles = calls * measured;
	else
		s->run_cycles = known ? calls * known : NAN;
}

void symptom_describe(struct symptom *symptom, const struct anomalies *a, size_t subject)
{
	const struct observed *s = &a->obs.subjects[subject];
	struct confirmed p = { a, xcalloc(s->nr, sizeof(size_t)), 0 };

	*symptom = (struct symptom){};
	for (size_t i = s->first; i < s->first + s->nr; i++)
		if (a->rows[i].confirmed)
			p.rows[p.nr++] = i;
	collect_evidence(symptom, &p);
	find_direction(symptom, &p);
	if (symptom->direction != DIRECTION_BETTER)
		symptom->cause = find_cause(symptom);
	free(p.rows);
}

void symptom_clear(struct symptom *symptom)
{
	free(symptom->evidence);
	*symptom = (struct symptom){};
}

const char *direction_name(enum direction direction)
{
	static const char *const names[] = { "worse", "different", "better" };

	return names[direction];
}
