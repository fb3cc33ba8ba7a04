// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/runs/runs.h"
#include "daemon/feed.h"
#include "daemon/log.h"
#include "recording/redact.h"

/* Notes are kept so that each is logged once, but modules may come and go for ever. */
#define MAX_NOTES 64

static void forget_functions(struct feed *feed)
{
	free(feed->everything.functions);
	feed->everything.functions = NULL;
	feed->everything.nr = 0;
}

int feed_open(struct feed *feed, const struct recipe *recipe, struct error *err)
{
	int ret;

	feed_close(feed);
	feed->rec = recording_create();
	feed->rec->target = TARGET_CPU;
	feed->rec->all_functions = true;
	recipe_copy(&feed->rec->recipe, recipe);
	redact_recipe(&feed->rec->recipe);
	ret = feed->source->open(feed->source, feed->rec, err) ?: feed_reset(feed, err);
	if (ret)
		feed_close(feed);
	return ret;
}

void feed_close(struct feed *feed)
{
	if (feed->rec)
		feed->source->close(feed->source);
	recording_destroy(feed->rec);
	feed->rec = NULL;
	feed->notes_shown = 0;
	forget_functions(feed);
}

int feed_reset(struct feed *feed, struct error *err)
{
	struct recording *rec = feed->rec;

	feed->source->detach(feed->source);
	while (rec->nr_runs)
		feed_drop_window(feed);
	while (rec->nr_probe_sets)
		free(rec->probe_sets[--rec->nr_probe_sets].functions);
	forget_functions(feed);
	return feed->source->list(feed->source, &feed->everything, err);
}

struct order feed_survey_order(const struct feed *feed, double length_s)
{
	return (struct order){
		.phase = PHASE_SURVEY,
		.probes = { .set = &feed->everything, .sampling = true, .turn = feed->rec->nr_runs },
		.length_s = length_s,
	};
}

struct run *feed_window(const struct feed *feed)
{
	return &feed->rec->runs[feed->rec->nr_runs - 1];
}

void feed_drop_window(struct feed *feed)
{
	run_clear(feed->rec, feed_window(feed));
	feed->rec->nr_runs--;
}

bool feed_window_is_idle(const struct feed *feed, double min_load_pct)
{
	const struct run *window = feed_window(feed);

	return !(run_net_time_s(window) > window->wall_s * min_load_pct / 100);
}

void feed_leave_out_user_time(struct feed *feed)
{
	feed_window(feed)->cpu_s = feed_window(feed)->time_s;
}

void feed_log_notes(struct feed *feed)
{
	struct strlist *notes = &feed->rec->notes;

	for (; feed->notes_shown < notes->nr; feed->notes_shown++)
		log_line(LOG_NOTICE, "note: %s", notes->items[feed->notes_shown]);
	if (notes->nr > MAX_NOTES) {
		strlist_clear(notes);
		feed->notes_shown = 0;
	}
}
