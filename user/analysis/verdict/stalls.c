// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "analysis/verdict/stalls.h"
#include "math/api.h"
#include "util/api.h"

/* A stall is this many MADs above the median, and at least this large. */
#define STALL_MADS 5
#define MIN_STALL 0.05

double stalls_margin(const double *y, size_t n)
{
	return outlier_fence(y, n, STALL_MADS, MIN_STALL).margin;
}

size_t stalls_mark(const struct runs *runs, const double *y, double margin, bool *stalled)
{
	double *values = vector_create(runs->nr), overall = summary_median(y, runs->nr);
	size_t found = 0;

	for (size_t boot = 0; boot < (runs->rec->nr_boots ?: 1); boot++) {
		size_t nr = runs_of_boot(runs, y, boot, values);
		struct fence fence = { overall, margin };

		/* A boot that is slow throughout is one accident, and not one for each run. */
		if (nr > 1)
			fence.centre = fmax(overall, summary_median(values, nr));
		for (size_t i = 0; i < runs->nr; i++) {
			if (runs->items[i]->boot != boot)
				continue;
			stalled[i] = outlier_excess(fence, y[i]) > 0;
			found += stalled[i];
		}
	}
	free(values);
	return found;
}

struct stalls stalls_find(const struct run_table *sides, const double *y, bool *stalled)
{
	const struct runs *runs = sides->runs;
	bool *marks = stalled ?: xcalloc(sides->nr, sizeof(*marks));
	double *calm = vector_create(2 * sides->nr), *known = calm + sides->nr, margin;
	size_t first = runs[BASE].nr;
	struct stalls s;

	s.runs[BASE] = vector_known(known, y, first);
	s.runs[NEW] = vector_known(known + first, y + first, runs[NEW].nr);
	margin = stalls_margin(known, s.runs[BASE]);
	s.nr[BASE] = stalls_mark(&runs[BASE], y, margin, marks);
	s.nr[NEW] = stalls_mark(&runs[NEW], y + first, margin, marks + first);
	s.p = fisher_tail(s.nr[BASE], s.runs[BASE], s.nr[NEW], s.runs[NEW]);
	for (size_t i = 0; i < sides->nr; i++)
		calm[i] = marks[i] ? NAN : y[i];
	s.mean = estimate_widen(shift_welch(known, s.runs[BASE], known + first, s.runs[NEW]),
			       boots_shift(sides, calm, run_table_shift_ranks).added);
	free(calm);
	if (!stalled)
		free(marks);
	return s;
}

struct stalls stalls_none(void)
{
	return (struct stalls){ .p = NAN, .mean = estimate_point(NAN) };
}

void stalls_correct(struct stalls *stalls, double nr)
{
	stalls->p = stalls->p * nr > 1 ? 1 : stalls->p * nr;
}
