// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/boots.h"
#include "analysis/verdict/stalls.h"
#include "math/distribution.h"
#include "math/shift.h"
#include "math/summary.h"
#include "util/alloc.h"

/* A stall is this many MADs above the median, and at least this large. */
#define STALL_MADS 5
#define MIN_STALL 0.05

/* Copy the values of @y that are not NAN, of one @boot or else of all. Returns how many. */
static size_t pick(const struct runs *runs, const double *y, const size_t *boot, double *values)
{
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++)
		if (!isnan(y[i]) && (!boot || runs->items[i]->boot == *boot))
			values[nr++] = y[i];
	return nr;
}

double stalls_margin(const double *y, size_t n)
{
	return fmax(MIN_STALL, STALL_MADS * summary_mad(y, n));
}

size_t stalls_mark(const struct runs *runs, const double *y, double margin, bool *stalled)
{
	double *values = vector_create(runs->nr);
	double overall = summary_median(values, pick(runs, y, NULL, values));
	size_t found = 0;

	for (size_t boot = 0; boot < (runs->rec->nr_boots ?: 1); boot++) {
		size_t nr = pick(runs, y, &boot, values);
		double limit;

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

struct stalls stalls_find(const struct run_table *sides, const double *y, bool *stalled)
{
	const struct runs *runs = sides->runs;
	bool *marks = stalled ?: xcalloc(sides->nr, sizeof(*marks));
	double *calm = vector_create(2 * sides->nr), *known = calm + sides->nr, margin;
	size_t first = runs[BASE].nr;
	struct stalls s;

	s.runs[BASE] = pick(&runs[BASE], y, NULL, known);
	s.runs[NEW] = pick(&runs[NEW], y + first, NULL, known + first);
	margin = stalls_margin(known, s.runs[BASE]);
	s.nr[BASE] = stalls_mark(&runs[BASE], y, margin, marks);
	s.nr[NEW] = stalls_mark(&runs[NEW], y + first, margin, marks + first);
	s.p = fisher_tail(s.nr[BASE], s.runs[BASE], s.nr[NEW], s.runs[NEW]);
	for (size_t i = 0; i < sides->nr; i++)
		calm[i] = marks[i] ? NAN : y[i];
	s.mean = estimate_blur(shift_welch(known, s.runs[BASE], known + first, s.runs[NEW]),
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
