// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/overhead.h"
#include "analysis/runs/run_table.h"

struct estimate overhead_measure(const struct recording *rec, enum phase phase)
{
	struct estimate overhead = estimate_point(NAN);
	struct run_table table;
	double *y;

	/* The load of one interval is not that of the next. */
	if (phase == PHASE_BARE || rec->target != TARGET_WALL)
		return overhead;
	run_table_init(&table, runs_of_phase(rec, PHASE_BARE), runs_of_phase(rec, phase));
	y = run_table_log_times(&table);
	for (size_t i = 0; i < table.nr; i++) {
		double work = run_work(rec, run_table_run(&table, i));

		y[i] -= isnan(work) ? 0 : work > 0 ? log(work) : NAN;
	}
	if (run_table_fewest(&table))
		overhead = run_table_shift_robust(&table, y);
	free(y);
	run_table_clear(&table);
	return overhead;
}
