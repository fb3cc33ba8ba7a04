// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "collect/module/pull.h"
#include "util/api.h"

_Static_assert((int)Q_EVENT == FNCOST_QUANTITY_EVENT && MAX_RUN_EVENTS == FNCOST_MAX_EVENTS,
	       "quantities are numbered as in the module");
_Static_assert((int)LOSS_THROTTLED == FNCOST_LOSS_THROTTLED,
	       "losses are numbered as in the module");

struct pull {
	const struct session *session;
	struct totals *totals;
};

static double wide(uint64_t lo, uint64_t hi)
{
	return (double)(__int128)((__uint128_t)hi << 64 | lo);
}

static uint32_t function_of(const struct pull *pull, uint32_t site)
{
	return site < pull->session->nr_sites ? pull->session->sites[site].function : SITE_HIDDEN;
}

static void add_count(struct pull *pull, const struct nlattr *attr)
{
	struct fncost_count count;

	if (!netlink_get_struct(attr, &count, sizeof(count)) ||
	    function_of(pull, count.site) == SITE_HIDDEN)
		return;
	*array_push(pull->totals->counts, pull->totals->nr_counts) = (struct count){
		.function = function_of(pull, count.site),
		.calls = (double)count.calls,
	};
}

static void set_moments(struct sample *sample, const struct nlattr *attr)
{
	struct fncost_moments m;

	if (!netlink_get_struct(attr, &m, sizeof(m)) || m.quantity >= NR_QUANTITIES)
		return;
	sample->inclusive[m.quantity].sum = wide(m.inclusive_lo, m.inclusive_hi);
	sample->inclusive[m.quantity].sum_sq = wide(m.inclusive_sq_lo, m.inclusive_sq_hi);
	sample->self[m.quantity].sum = wide(m.self_lo, m.self_hi);
	sample->self[m.quantity].sum_sq = wide(m.self_sq_lo, m.self_sq_hi);
}

double pull_bucket_start_ns(uint32_t index)
{
	uint32_t octave = index / FNCOST_OCTAVE_BUCKETS, step = index % FNCOST_OCTAVE_BUCKETS;

	return octave ? ldexp(FNCOST_OCTAVE_BUCKETS + step, (int)octave - 1) : step;
}

static void add_bucket(struct sample *sample, const struct nlattr *attr)
{
	struct fncost_bucket bucket;

	if (netlink_get_struct(attr, &bucket, sizeof(bucket)))
		*array_push(sample->buckets, sample->nr_buckets) = (struct bucket){
			.low_ns = pull_bucket_start_ns(bucket.index),
			.high_ns = pull_bucket_start_ns(bucket.index + 1),
			.weight = (double)bucket.weight,
		};
}

static bool is_measured(const struct session *session, size_t q)
{
	if (q == Q_SLEEP_NS || q == Q_WAIT_NS)
		return q == Q_SLEEP_NS || !session->info.no_wait_time;
	return q < Q_EVENT + session->nr_events && !session->info.no_cpu_time;
}

/* The module leaves out a quantity that is zero, and one that it did not measure. */
static void mark_unmeasured(const struct session *session, struct sample *sample)
{
	for (size_t q = 0; q < NR_QUANTITIES; q++) {
		if (is_measured(session, q))
			continue;
		sample->inclusive[q] = (struct moments){ NAN, NAN };
		sample->self[q] = sample->inclusive[q];
	}
}

static void add_sample(struct pull *pull, const struct nlattr *nest)
{
	struct sample sample = { .function = SITE_HIDDEN };
	struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left) {
		switch (nla_type(attr)) {
		case FNCOST_A_SAMPLE_SITE:
			sample.function = function_of(pull, nla_get_u32(attr));
			break;
		case FNCOST_A_SAMPLE_SAMPLES:
			sample.samples = nla_get_u64(attr);
			break;
		case FNCOST_A_SAMPLE_WEIGHT:
			sample.weight = (double)nla_get_u64(attr);
			break;
		case FNCOST_A_SAMPLE_WEIGHT_SQ:
			sample.weight_sq = (double)nla_get_u64(attr);
			break;
		case FNCOST_A_SAMPLE_MISSED:
			sample.missed = (double)nla_get_u64(attr);
			break;
		case FNCOST_A_SAMPLE_BYTES:
			sample.bytes = (double)nla_get_u64(attr);
			break;
		case FNCOST_A_SAMPLE_MOMENTS:
			set_moments(&sample, attr);
			break;
		case FNCOST_A_SAMPLE_BUCKET:
			if (is_measured(pull->session, Q_CPU_NS))
				add_bucket(&sample, attr);
			break;
		}
	}
	if (sample.function == SITE_HIDDEN) {
		free(sample.buckets);
		return;
	}
	mark_unmeasured(pull->session, &sample);
	*array_push(pull->totals->samples, pull->totals->nr_samples) = sample;
}

static void add_edge(struct pull *pull, const struct nlattr *attr)
{
	struct fncost_edge e;

	if (!netlink_get_struct(attr, &e, sizeof(e)) ||
	    function_of(pull, e.caller) == SITE_HIDDEN || function_of(pull, e.callee) == SITE_HIDDEN)
		return;
	*array_push(pull->totals->edges, pull->totals->nr_edges) = (struct edge){
		.caller = function_of(pull, e.caller),
		.callee = function_of(pull, e.callee),
		.calls = (double)e.calls,
		.cpu_ns = pull->session->info.no_cpu_time ? NAN : wide(e.cpu_ns_lo, e.cpu_ns_hi),
		.sleep_ns = wide(e.sleep_ns_lo, e.sleep_ns_hi),
		.wait_ns = pull->session->info.no_wait_time ? NAN : wide(e.wait_ns_lo, e.wait_ns_hi),
	};
}

static void on_attr(const struct nlattr *attr, void *data)
{
	struct pull *pull = data;
	struct ledger *ledger = &pull->totals->ledger;
	struct fncost_lost lost;

	switch (nla_type(attr)) {
	case FNCOST_A_COUNT:
		add_count(pull, attr);
		break;
	case FNCOST_A_SAMPLE:
		add_sample(pull, attr);
		break;
	case FNCOST_A_EDGE:
		add_edge(pull, attr);
		break;
	case FNCOST_A_ENTRIES:
		ledger->entries = (int64_t)nla_get_u64(attr);
		break;
	case FNCOST_A_EXITS:
		ledger->exits = (int64_t)nla_get_u64(attr);
		break;
	case FNCOST_A_IN_FLIGHT:
		ledger->in_flight = nla_get_s64(attr);
		break;
	case FNCOST_A_LOST:
		if (netlink_get_struct(attr, &lost, sizeof(lost)) && lost.reason < NR_LOSSES)
			ledger->lost[lost.reason] = (int64_t)lost.calls;
		break;
	}
}

/* The module sends an edge once for each CPU. They are sorted by now. */
static void merge_edges(struct totals *totals)
{
	size_t nr = 0;

	for (size_t i = 0; i < totals->nr_edges; i++) {
		const struct edge *edge = &totals->edges[i];
		struct edge *last = nr ? &totals->edges[nr - 1] : NULL;

		if (!last || last->caller != edge->caller || last->callee != edge->callee) {
			totals->edges[nr++] = *edge;
			continue;
		}
		last->calls += edge->calls;
		last->cpu_ns += edge->cpu_ns;
		last->sleep_ns += edge->sleep_ns;
		last->wait_ns += edge->wait_ns;
	}
	totals->nr_edges = nr;
}

static int ask(struct pull *pull, uint8_t command, const struct cpulist *cpus, struct error *err)
{
	struct nl_msg *request = session_request(pull->session, command,
						 command != FNCOST_CMD_LEDGER_GET);

	scope_put_cpus(request, cpus);
	nla_put_u64(request, FNCOST_A_READ_KEY, pull->session->read_key);
	return netlink_call(pull->session->link, request, on_attr, pull, err);
}

int pull_totals(struct session *session, const struct cpulist *cpus, struct totals *totals,
		struct error *err)
{
	struct pull pull = { .session = session, .totals = totals };
	int ret;

	*totals = (struct totals){ .cpu = cpus->nr == 1 ? (int)cpus->cpus[0] : -1 };
	ret = ask(&pull, FNCOST_CMD_COUNTS_GET, cpus, err);
	if (!ret && session->sampling)
		ret = ask(&pull, FNCOST_CMD_SAMPLES_GET, cpus, err) ?:
		      ask(&pull, FNCOST_CMD_EDGES_GET, cpus, err) ?:
		      ask(&pull, FNCOST_CMD_LEDGER_GET, cpus, err);
	if (ret) {
		totals_clear(totals);
		return ret;
	}
	totals_sort(totals);
	merge_edges(totals);
	return 0;
}

static int open_link(const struct pull_source *source __attribute__((unused)), void **link,
		     struct error *err)
{
	struct netlink *opened = NULL;
	int ret = netlink_open(&opened, err);

	*link = opened;
	return ret;
}

static int pull_over(void *link, const struct session *session, const struct cpulist *cpus,
		     struct totals *totals, struct error *err)
{
	struct session ours = *session;

	ours.link = link;
	return pull_totals(&ours, cpus, totals, err);
}

static void close_link(void *link)
{
	netlink_close(link);
}

const struct pull_source pull_from_module = { open_link, pull_over, close_link };
