// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/boots.h"
#include "analysis/stalls.h"
#include "math/distribution.h"
#include "math/shift.h"
#include "math/summary.h"
#include "util/alloc.h"

/* A stall is this many MADs above the median, and at least this large. */
#define STALL_MADS 5
#define MIN_STALL 0.05

double stalls_margin(const double *y, size_t n)
{
	return fmax(MIN_STALL, STALL_MADS * summary_mad(y, n));
}

size_t stalls_mark(const struct runs *runs, const double *y, double margin, bool *stalled)
{
	double *values = vector_create(runs->nr), overall = summary_median(y, runs->nr);
	size_t found = 0;

	for (size_t boot = 0; boot < (runs->rec->nr_boots ?: 1); boot++) {
		size_t nr = 0;
		double limit;

		for (size_t i = 0; i < runs->nr; i++)
			if (runs->items[i]->boot == boot)
				values[nr++] = y[i];
		/* A boot that is slow throughout is one accident, and not one for each run. */
		limit = (nr > 1 ? fmax(overall, summary_median(values, nr)) : overall) + margin;
		for (size_t i = 0; i < runs->nr; i++) {
			if (runs->items[i]->boot != boot)
				continue;
			stalled[i] = y[i] > limit;
			found += stalled[i];
		}
	}
	free(values);
	return found;
}

struct stalls stalls_find(const struct sides *sides, const double *y, bool *stalled)
{
	struct stalls s = { .runs = { sides->runs[BASE].nr, sides->runs[NEW].nr } };
	bool *marks = stalled ?: xcalloc(sides->nr, sizeof(*marks));
	double *calm = vector_create(sides->nr);
	size_t first = s.runs[BASE];
	double margin = stalls_margin(y, first);

	s.nr[BASE] = stalls_mark(&sides->runs[BASE], y, margin, marks);
	s.nr[NEW] = stalls_mark(&sides->runs[NEW], y + first, margin, marks + first);
	s.p = fisher_tail(s.nr[BASE], first, s.nr[NEW], s.runs[NEW]);
	for (size_t i = 0; i < sides->nr; i++)
		calm[i] = marks[i] ? NAN : y[i];
	s.mean = estimate_blur_like(shift_welch(y, first, y + first, s.runs[NEW]),
				    boots_shift(sides, calm, sides_shift_ranks), 1);
	free(calm);
	if (!stalled)
		free(marks);
	return s;
}

struct stalls stalls_none(void)
{
	return (struct stalls){ .p = NAN, .mean = estimate_point(NAN) };
}
