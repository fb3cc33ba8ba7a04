// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/durations.h"
#include "analysis/runs/run_list.h"
#include "util/api.h"

/* The run that a guess rests on may have been little more than the command's start. */
#define GUESS_FACTOR	100
#define GUESS_MORE_S	30

/* By rising overhead. The factor leads from a run of any phase above. */
static const struct {
	enum phase phase;
	double factor;
} by_overhead[NR_PHASES] = {
	{ PHASE_BARE, 1 }, { PHASE_MODEL, 5 }, { PHASE_PROFILE, 5 }, { PHASE_SUSPECTS, 5 },
	{ PHASE_SURVEY, 5 }, { PHASE_TIMING, 5 }, { PHASE_DILATION, 20 },
};

void durations_add(struct durations *durations, const struct recording *rec, const struct run *run,
		   bool alike)
{
	double seconds = isnan(run->wall_s) ? run->time_s : run->wall_s;
	char *input;
	size_t i;

	durations->any_s = fmax(durations->any_s, seconds);
	if (!alike)
		return;
	input = run_setting(rec, run, &rec->param_names);
	i = names_add(&durations->inputs, input);
	if (i == durations->nr)
		(void)array_push(durations->longest_s, durations->nr);
	durations->longest_s[i][run->phase] = fmax(durations->longest_s[i][run->phase], seconds);
	free(input);
}

static struct duration guess(double from_s)
{
	return (struct duration){ from_s ? GUESS_FACTOR * from_s + GUESS_MORE_S : 0, true };
}

struct duration durations_predict(const struct durations *durations, const struct recording *rec,
				  const struct run *run, bool dear)
{
	char *input = run_setting(rec, run, &rec->param_names);
	int known = names_find(&durations->inputs, input);
	size_t step = 0;

	free(input);
	while (by_overhead[step].phase != run->phase)
		step++;
	for (size_t i = step; known >= 0 && i < NR_PHASES; i++) {
		double seconds = durations->longest_s[known][by_overhead[i].phase];

		if (seconds)
			return (struct duration){ .seconds = seconds };
	}
	for (size_t i = step; known >= 0 && i--;) {
		double seconds = durations->longest_s[known][by_overhead[i].phase];

		if (seconds && dear)
			return guess(seconds);
		if (seconds)
			return (struct duration){ .seconds = seconds * by_overhead[step].factor };
	}
	return guess(durations->any_s);
}

void durations_clear(struct durations *durations)
{
	names_clear(&durations->inputs);
	free(durations->longest_s);
	*durations = (struct durations){};
}
