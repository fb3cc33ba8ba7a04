// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/diagnose/event_meaning.h"
#include "analysis/diagnose/observations.h"
#include "math/api.h"
#include "util/api.h"

/* A column with fractions that stays below this holds shares or percentages. */
#define MAX_RATIO 100
#define NOTABLE_SIZE 1.1
#define SEPARATORS " -_.:"

/* A sample on its way into the table. A run's continuations give several for one row. */
struct entry {
	size_t function;	/* BASE's index; past those, NEW's */
	int cpu;
	size_t run;
	enum side side;
	const struct run *from;
	const struct sample *sample;
	double calls;
};

struct builder {
	const struct recording *recs[NR_SIDES];
	enum phase phases[NR_SIDES];
	bool per_cpu;
	int *event_of[NR_SIDES];	/* for each of a recording's events, ours or -1 */
	struct strlist settings;
	struct entry *entries;
	size_t nr_entries;
};

/* Dilation distorts them on purpose. */
static bool has_events(const struct run *run, const void *per_cpu)
{
	return run->nr_events && run->phase != PHASE_DILATION &&
	       (!*(const bool *)per_cpu || run->nr_per_cpu);
}

static enum phase common_phase(const struct recording *a, const struct recording *b, bool per_cpu)
{
	return phase_choose(a, b, FOR_CALLS, 1, has_events, &per_cpu);
}

bool recording_has_events(const struct recording *rec, bool per_cpu)
{
	return common_phase(rec, rec, per_cpu) != NR_PHASES;
}

static void choose_phases(struct builder *b, struct strlist *notes)
{
	enum phase both = common_phase(b->recs[BASE], b->recs[NEW], b->per_cpu);

	for (int side = BASE; side < NR_SIDES; side++)
		b->phases[side] = both != NR_PHASES ? both :
				  common_phase(b->recs[side], b->recs[side], b->per_cpu);
	if (both == NR_PHASES && b->phases[BASE] != NR_PHASES && b->phases[NEW] != NR_PHASES)
		strlist_addf(notes,
			     "BASE's %s runs are set against NEW's %s runs, which may have had other probes.",
			     phase_name(b->phases[BASE]), phase_name(b->phases[NEW]));
}

static bool spelt_alike(const char *a, const char *b)
{
	for (; *a && *b; a++, b++)
		if (tolower((unsigned char)*a) != tolower((unsigned char)*b) &&
		    !(strchr(SEPARATORS, *a) && strchr(SEPARATORS, *b)))
			return false;
	return *a == *b;
}

/* perf takes an event's name in any case, and with "." for libpfm4's ":". */
static int find_event(const struct strlist *events, const char *name)
{
	int found = strlist_find(events, name);

	for (size_t i = 0; found < 0 && i < events->nr; i++)
		if (spelt_alike(events->items[i], name))
			found = (int)i;
	return found;
}

static void match_events(struct observations *obs, struct builder *b, struct strlist *notes)
{
	for (int side = BASE; side < NR_SIDES; side++) {
		const struct strlist *own = &b->recs[side]->event_names;
		const struct strlist *other = &b->recs[!side]->event_names;

		b->event_of[side] = xcalloc(own->nr + 1, sizeof(int));
		for (size_t i = 0; i < own->nr; i++) {
			if (side == BASE && find_event(other, own->items[i]) >= 0)
				strlist_add(&obs->events, own->items[i]);
			b->event_of[side][i] = find_event(&obs->events, own->items[i]);
			if (b->event_of[side][i] < 0 && other->nr)
				strlist_addf(notes, "Only %s has the event %s, so it is left out.",
					     side == BASE ? "BASE" : "NEW", own->items[i]);
		}
	}
	obs->meanings = xcalloc(obs->events.nr, sizeof(const struct event_meaning *));
	for (size_t e = obs->events.nr; e--;) {
		obs->meanings[e] = event_meaning(obs->events.items[e], b->recs[BASE]->nr_boots ?
						 &b->recs[BASE]->boots[0].facts : NULL);
		if (obs->meanings[e]->topic == TOPIC_INSTRUCTIONS)
			obs->instructions = (int)e;
	}
}

static size_t setting_of(struct builder *b, const struct recording *rec, const struct run *run)
{
	char *key = run_setting(rec, run, &b->recs[BASE]->param_names);
	int found = strlist_find(&b->settings, key);

	if (found < 0)
		found = (int)strlist_add(&b->settings, key);
	free(key);
	return found;
}

static void add_entries(struct builder *b, const struct entry *like, const struct totals *totals)
{
	struct entry entry = *like;

	for (size_t i = 0; i < totals->nr_samples; i++) {
		uint32_t function = totals->samples[i].function;
		int in_base = entry.side == BASE ? (int)function :
			      recording_match_function(b->recs[BASE], b->recs[NEW], function);

		entry.sample = &totals->samples[i];
		entry.function = in_base >= 0 ? (size_t)in_base :
						b->recs[BASE]->nr_functions + function;
		entry.cpu = b->per_cpu ? totals->cpu : -1;
		entry.calls = totals_calls(totals, function) ?: entry.sample->weight;
		if (entry.sample->weight > 0)
			*array_push(b->entries, b->nr_entries) = entry;
	}
}

static void add_side(struct observations *obs, struct builder *b, enum side side)
{
	const struct recording *rec = b->recs[side];
	size_t first = obs->nr_runs;

	for (size_t i = 0; i < rec->nr_runs; i++) {
		const struct run *run = &rec->runs[i];
		struct entry entry = { .side = side, .from = run };

		if (run->phase != b->phases[side] || !run->nr_events)
			continue;
		if (obs->nr_runs == first || !run_is_continuation(run)) {
			struct observed_run *added = array_push(obs->runs, obs->nr_runs);

			added->label = i < rec->run_labels.nr && *rec->run_labels.items[i] ?
				       xstrdup(rec->run_labels.items[i]) :
				       xasprintf("%zu", obs->nr_runs - first);
			added->boot = run->boot;
			added->setting = setting_of(b, rec, run);
		}
		entry.run = obs->nr_runs - 1;
		if (!b->per_cpu)
			add_entries(b, &entry, &run->totals);
		for (size_t c = 0; b->per_cpu && c < run->nr_per_cpu; c++)
			add_entries(b, &entry, &run->per_cpu[c]);
	}
}

static int by_subject(const struct entry *a, const struct entry *b)
{
	if (a->function != b->function)
		return a->function < b->function ? -1 : 1;
	return (a->cpu > b->cpu) - (a->cpu < b->cpu);
}

static int by_subject_and_run(const void *x, const void *y)
{
	const struct entry *a = x, *b = y;

	return by_subject(a, b) ?: (a->run > b->run) - (a->run < b->run);
}

/* A table may have one figure for an event, which may include the callees. */
static bool all_have_self(const struct builder *b)
{
	for (size_t i = 0; i < b->nr_entries; i++) {
		const struct sample *sample = b->entries[i].sample;

		for (size_t q = Q_EVENT; q < Q_EVENT + b->entries[i].from->nr_events; q++)
			if (isnan(sample->self[q].sum) && !isnan(sample->inclusive[q].sum))
				return false;
	}
	return true;
}

static void fill_row(struct observations *obs, const struct builder *b, const struct entry *entry)
{
	const struct sample *s = entry->sample;
	/* Horvitz and Thompson's: it is 0 when every call was measured. */
	double unseen = fmax(0, s->weight_sq - s->weight) / (s->weight * s->weight);

	/* Calls that were lost, as by throttling, are in no weight. */
	unseen = fmax(unseen, (1 - s->weight / entry->calls) / s->weight);
	for (size_t k = 0; k < entry->from->nr_events; k++) {
		const struct moments *m = (obs->self ? s->self : s->inclusive) + Q_EVENT + k;
		int e = b->event_of[entry->side][entry->from->events[k]];
		double mean = m->sum / s->weight;

		if (e < 0 || !isfinite(mean))
			continue;
		matrix_col(&obs->per_call, obs->nr - 1)[e] = mean;
		matrix_col(&obs->sampling_error, obs->nr - 1)[e] =
			sqrt(unseen * fmax(0, m->sum_sq / s->weight - mean * mean));
	}
}

static void add_row(struct observations *obs, const struct entry *entry)
{
	struct observed *subject = &obs->subjects[obs->nr_subjects - 1];

	for (size_t e = 0; e < obs->events.nr; e++)
		matrix_col(&obs->per_call, obs->nr)[e] = NAN;
	obs->rows[obs->nr++] = (struct observation){
		.subject = obs->nr_subjects - 1,
		.run = entry->run,
		.calls = entry->calls,
		.measured = obs->self && entry->sample->samples ? (double)entry->sample->samples :
								  entry->calls,
	};
	obs->calls_counted |= obs->self || entry->calls != 1;
	subject->nr_base += entry->side == BASE;
	subject->nr++;
}

static void fill_table(struct observations *obs, struct builder *b)
{
	if (b->nr_entries)
		qsort(b->entries, b->nr_entries, sizeof(*b->entries), by_subject_and_run);
	obs->self = all_have_self(b);
	obs->rows = xcalloc(b->nr_entries + 1, sizeof(*obs->rows));
	obs->per_call = matrix_create(obs->events.nr, b->nr_entries);
	obs->sampling_error = matrix_create(obs->events.nr, b->nr_entries);
	for (size_t i = 0; i < b->nr_entries; i++) {
		const struct entry *entry = &b->entries[i];

		if (!i || by_subject(entry, entry - 1))
			*array_push(obs->subjects, obs->nr_subjects) =
				(struct observed){ .cpu = entry->cpu, .first = obs->nr };
		obs->subjects[obs->nr_subjects - 1].name =
			b->recs[entry->side]->functions[entry->sample->function].name;
		if (!i || by_subject_and_run(entry, entry - 1))
			add_row(obs, entry);
		fill_row(obs, b, entry);
	}
}

static bool holds_ratios(const struct observations *obs, size_t event)
{
	bool fractions = false;

	for (size_t i = 0; i < obs->nr; i++) {
		double total = matrix_col(&obs->per_call, i)[event] * obs->rows[i].calls;

		if (obs->rows[i].run >= obs->nr_base_runs)
			continue;
		if (fabs(total) > MAX_RATIO)
			return false;
		fractions |= fabs(total - round(total)) > 1e-9;
	}
	return fractions;
}

static void find_ratios(struct observations *obs)
{
	obs->is_ratio = xcalloc(obs->events.nr + 1, sizeof(bool));
	for (size_t e = 0; !obs->self && e < obs->events.nr; e++) {
		obs->is_ratio[e] = (int)e != obs->instructions && holds_ratios(obs, e);
		for (size_t i = 0; obs->is_ratio[e] && i < obs->nr; i++)
			matrix_col(&obs->per_call, i)[e] *= obs->rows[i].calls;
	}
}

/* A column for each run, with each function's instructions over its usual ones in BASE. */
static struct matrix size_ratios(const struct observations *obs, size_t *nr)
{
	struct matrix ratios = matrix_create(obs->nr_subjects, obs->nr_runs);
	double *known = vector_create(obs->nr_runs);

	for (const struct observed *s = obs->subjects; s < obs->subjects + obs->nr_subjects; s++) {
		size_t nr_known = 0;
		double usual;

		for (size_t i = s->first; i < s->first + s->nr_base; i++) {
			known[nr_known] = matrix_col(&obs->per_call, i)[obs->instructions];
			nr_known += known[nr_known] > 0;
		}
		usual = summary_median(known, nr_known);
		for (size_t i = s->first; i < s->first + s->nr; i++) {
			double ratio = matrix_col(&obs->per_call, i)[obs->instructions] / usual;

			if (ratio > 0)
				matrix_col(&ratios, obs->rows[i].run)[nr[obs->rows[i].run]++] = ratio;
		}
	}
	free(known);
	return ratios;
}

/* Of two middle values, the one that claims less. One function alone says nothing. */
static double typical_ratio(double *ratios, size_t nr)
{
	if (nr < 2)
		return 1;
	summary_sort(ratios, nr);
	return ratios[(nr - 1) / 2] * ratios[nr / 2] > 1 ? ratios[(nr - 1) / 2] : ratios[nr / 2];
}

/* Without calls, what most functions have in common is put down to the size of the input. */
static void size_runs(struct observations *obs, struct strlist *notes)
{
	size_t *nr = xcalloc(obs->nr_runs + 1, sizeof(*nr));
	struct matrix ratios = size_ratios(obs, nr);
	double *size = vector_create(obs->nr_runs), new_size;

	for (size_t r = 0; r < obs->nr_runs; r++)
		size[r] = typical_ratio(matrix_col(&ratios, r), nr[r]);
	for (size_t i = 0; i < obs->nr; i++) {
		obs->rows[i].calls = size[obs->rows[i].run];
		obs->rows[i].measured = obs->rows[i].calls;
		for (size_t e = 0; e < obs->events.nr; e++)
			if (!obs->is_ratio[e])
				matrix_col(&obs->per_call, i)[e] /= obs->rows[i].calls;
	}
	new_size = summary_median(size + obs->nr_base_runs, obs->nr_runs - obs->nr_base_runs);
	if (fabs(log(new_size)) > log(NOTABLE_SIZE))
		strlist_addf(notes,
			     "Most functions run %.3g times the instructions in NEW. With no column of calls, that is taken for another size of input.",
			     new_size);
	matrix_destroy(&ratios);
	free(size);
	free(nr);
}

/* Runs are compared within a setting only if BASE has tried most of NEW's. */
static void check_settings(struct observations *obs, size_t nr_in_base, struct strlist *notes)
{
	size_t untried = 0;

	for (size_t r = obs->nr_base_runs; r < obs->nr_runs; r++)
		untried += obs->runs[r].setting >= nr_in_base;
	if (2 * untried <= obs->nr_runs - obs->nr_base_runs)
		return;
	for (size_t r = 0; r < obs->nr_runs; r++)
		obs->runs[r].setting = 0;
	obs->nr_settings = 1;
	if (nr_in_base)
		strlist_add(notes, "NEW ran with other parameters than BASE, which may be all that differs.");
}

void observations_init(struct observations *obs, const struct recording *base,
		       const struct recording *new, bool per_cpu, struct strlist *notes)
{
	struct builder b = { .recs = { base, new }, .per_cpu = per_cpu };
	size_t base_settings;

	*obs = (struct observations){ .instructions = -1 };
	choose_phases(&b, notes);
	match_events(obs, &b, notes);
	add_side(obs, &b, BASE);
	obs->nr_base_runs = obs->nr_runs;
	base_settings = b.settings.nr;
	add_side(obs, &b, NEW);
	obs->nr_settings = b.settings.nr;
	check_settings(obs, base_settings, notes);
	fill_table(obs, &b);
	find_ratios(obs);
	if (!obs->calls_counted && obs->instructions >= 0)
		size_runs(obs, notes);
	strlist_clear(&b.settings);
	free(b.event_of[BASE]);
	free(b.event_of[NEW]);
	free(b.entries);
}

void observations_clear(struct observations *obs)
{
	for (size_t r = 0; r < obs->nr_runs; r++)
		free(obs->runs[r].label);
	strlist_clear(&obs->events);
	matrix_destroy(&obs->per_call);
	matrix_destroy(&obs->sampling_error);
	free(obs->meanings);
	free(obs->is_ratio);
	free(obs->runs);
	free(obs->subjects);
	free(obs->rows);
	*obs = (struct observations){};
}
