// SPDX-License-Identifier: GPL-2.0
#include "collect/module/bias.h"
#include "collect/module/delta.h"
#include "ktap.h"

static void keeps_only_what_grew(void)
{
	struct bucket old_buckets[] = { { 8, 9, 2 }, { 10, 11, 5 } };
	struct bucket new_buckets[] = { { 7, 8, 1 }, { 8, 9, 2 }, { 10, 11, 9 } };
	struct totals before = {
		.counts = (struct count[]){ { 2, 10 }, { 5, 7 } }, .nr_counts = 2,
		.samples = (struct sample[]){
			{ .function = 2, .samples = 3, .weight = 7, .inclusive = { { 70, 900 } },
			  .buckets = old_buckets, .nr_buckets = 2 },
			{ .function = 5, .samples = 1 },
		}, .nr_samples = 2,
		.edges = (struct edge[]){ { 2, 5, 4, 40, 0, 0 }, { 2, 6, 1, 9, 0, 0 } }, .nr_edges = 2,
		.ledger = { .entries = 9, .exits = 5, .in_flight = 3, .lost[LOSS_PMU] = 1 },
	};
	struct totals after = {
		.counts = (struct count[]){ { 1, 4 }, { 2, 15 }, { 5, 7 } }, .nr_counts = 3,
		.samples = (struct sample[]){
			{ .function = 2, .samples = 5, .weight = 12, .inclusive = { { 120, 1500 } },
			  .buckets = new_buckets, .nr_buckets = 3 },
			{ .function = 5, .samples = 1 },
		}, .nr_samples = 2,
		.edges = (struct edge[]){
			{ 2, 1, 2, 8, 0, 0 }, { 2, 5, 4, 40, 0, 0 }, { 2, 6, 4, 30, 6, 0 }
		}, .nr_edges = 3,
		.ledger = { .entries = 20, .exits = 16, .in_flight = 1, .lost[LOSS_PMU] = 3 },
	};
	struct totals d;

	delta_between(&d, &before, &after);
	CHECK(d.nr_counts == 2 && totals_calls(&d, 1) == 4 && totals_calls(&d, 2) == 5);
	if (CHECK(d.nr_samples == 1 && d.samples->nr_buckets == 2 && d.nr_edges == 2)) {
		CHECK(d.samples->samples == 2 && d.samples->weight == 5);
		CHECK(d.samples->inclusive[0].sum == 50 && d.samples->inclusive[0].sum_sq == 600);
		CHECK(d.samples->buckets[0].weight == 1 && d.samples->buckets[1].weight == 4);
		CHECK(d.edges[0].calls == 2 && d.edges[1].calls == 3 && d.edges[1].cpu_ns == 21);
	}
	CHECK(d.ledger.entries == 11 && d.ledger.exits == 11 && d.ledger.in_flight == -2 &&
	      d.ledger.lost[LOSS_PMU] == 2);
	totals_clear(&d);
}

static void a_run_whose_samples_were_all_missed_keeps_no_edges(void)
{
	struct totals before = {}, d, after = {
		.samples = (struct sample[]){ { .function = 2, .missed = 9 } }, .nr_samples = 1,
		.edges = (struct edge[]){ { 2, 5, 4, 40, 0, 0 } }, .nr_edges = 1,
	};
	struct recording *rec = recording_create();

	delta_between(&d, &before, &after);
	bias_drop_samples(&d, rec);
	CHECK(!d.nr_samples && !d.nr_edges && rec->notes.nr == 1);
	totals_clear(&d);
	recording_destroy(rec);
}

int main(void)
{
	RUN(keeps_only_what_grew);
	RUN(a_run_whose_samples_were_all_missed_keeps_no_edges);
	return ktap_done();
}
