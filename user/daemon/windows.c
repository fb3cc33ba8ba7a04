// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/api.h"
#include "daemon/log.h"
#include "daemon/windows.h"
#include "recording/api.h"

/* Notes are kept so that each is logged once, but modules may come and go for ever. */
#define MAX_NOTES 64
#define PROFILE_WINDOWS 4

static void forget_functions(struct windows *windows)
{
	free(windows->everything.functions);
	windows->everything = (struct probe_set){};
}

int windows_open(struct windows *windows, const struct recipe *recipe, struct error *err)
{
	int ret;

	windows_close(windows);
	windows->rec = recording_create();
	windows->rec->target = TARGET_CPU;
	windows->rec->all_functions = true;
	recipe_copy(&windows->rec->recipe, recipe);
	redact_recipe(&windows->rec->recipe);
	ret = windows->source->open(windows->source, windows->rec, err) ?:
	      windows_reset(windows, err);
	if (ret)
		windows_close(windows);
	return ret;
}

void windows_close(struct windows *windows)
{
	if (windows->rec)
		windows->source->close(windows->source);
	recording_destroy(windows->rec);
	windows->rec = NULL;
	windows->notes_shown = 0;
	forget_functions(windows);
}

int windows_reset(struct windows *windows, struct error *err)
{
	struct recording *rec = windows->rec;

	windows->source->detach(windows->source);
	while (rec->nr_runs)
		meter_drop_run(rec);
	frames_clear(&rec->frames);
	while (rec->nr_probe_sets)
		free(rec->probe_sets[--rec->nr_probe_sets].functions);
	forget_functions(windows);
	return windows->source->list(windows->source, &windows->everything, err);
}

struct run *windows_last(const struct windows *windows)
{
	return &windows->rec->runs[windows->rec->nr_runs - 1];
}

bool windows_last_is_idle(const struct windows *windows, double min_load_pct)
{
	const struct run *window = windows_last(windows);

	return !(run_net_time_s(window) > window->wall_s * min_load_pct / 100);
}

void windows_leave_out_user_time(struct windows *windows)
{
	struct run *window = windows_last(windows);
	size_t nr = 0;

	window->cpu_s = window->time_s;
	for (size_t i = 0; i < window->nr_stacks; i++)
		if (strcmp(frames_name_at(&windows->rec->frames, window->stacks[i].frame, 1),
			   FRAME_USER) != 0)
			window->stacks[nr++] = window->stacks[i];
	window->nr_stacks = nr;
}

size_t windows_profile_runs(const struct windows *windows)
{
	return windows->source->can_profile ? PROFILE_WINDOWS : 0;
}

void windows_log_notes(struct windows *windows)
{
	struct strlist *notes = &windows->rec->notes;

	for (; windows->notes_shown < notes->nr; windows->notes_shown++)
		log_line(LOG_NOTICE, "note: %s", notes->items[windows->notes_shown]);
	if (notes->nr > MAX_NOTES) {
		strlist_clear(notes);
		windows->notes_shown = 0;
	}
}
