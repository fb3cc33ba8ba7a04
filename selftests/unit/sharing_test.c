// SPDX-License-Identifier: GPL-2.0
/* Where the module cannot see another tracer, tracefs's list takes the same times away. */
#include "collect/module/api.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"

enum { OUTER, CALLER, LEAF, TWIN, ALONE, NR };

static void shared_functions_and_their_callers_lose_their_times(void)
{
	static const char *const names[NR] = { "outer", "caller", "leaf", "twin#2", "alone" };
	struct totals totals = {
		.edges = (struct edge[]){
			{ .caller = OUTER, .callee = CALLER, .calls = 100 },
			{ .caller = CALLER, .callee = LEAF, .calls = 50 },
		}, .nr_edges = 2,
	};
	struct recording *rec = recording_create();
	struct names shared = {};
	struct error err;

	sysfs_root = planted_reset();
	plant("sys/kernel/tracing/enabled_functions",
	      "outer (1)     \040\ncaller (1)     \040\nleaf (2) R   \040\ntwin [ext4] (12)     \040\n"
	      "alone (1)      \ttramp: f+0x0/0x8 (7)\n\tdirect-->g (3)\n");
	for (uint32_t f = 0; f < NR; f++) {
		recording_add_function(rec, names[f]);
		*array_push(totals.samples, totals.nr_samples) =
			(struct sample){ .function = f, .samples = 100, .weight = 100 };
	}
	CHECK(!sharing_read(&shared, 1, &err) && shared.list.nr == 2);
	sharing_miss_samples(&shared, rec, &totals);
	bias_drop_samples(&totals, rec);
	CHECK(totals.nr_samples == 2 && totals_sample(&totals, OUTER) && totals_sample(&totals, ALONE));
	CHECK_EQ(totals.nr_edges, 1);
	free(totals.samples);
	names_clear(&shared);
	recording_destroy(rec);
}

int main(void)
{
	RUN(shared_functions_and_their_callers_lose_their_times);
	return ktap_done();
}
