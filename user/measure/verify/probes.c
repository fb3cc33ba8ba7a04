// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/api.h"
#include "measure/verify/trial.h"

#define COUNTED_CALLS 10000
#define TIMED_CALLS 200
#define KNOWN_INSTRUCTIONS 4000000
/* From outside, a call's time includes interrupts, and the CPU's speed may change. */
#define MAX_TIME_ERROR_PCT 10
#define MAX_COUNT_ERROR_PCT 2
#define ENOUGH_STACKS 200
#define MAX_STACK_RUNS 200
#define MIN_STACK_PCT 80

static const char send_it[] = "Please send this page to fncost's developers.";

static double error_pct(double measured, double known)
{
	return 100 * (measured / known - 1);
}

static int check_counts(struct verifier *v, const struct probe_set *set, struct error *err)
{
	double calls[2];
	struct trial t;

	for (int direct = 0; direct < 2; direct++) {
		int ret = trial_run(v, &(struct probes){ .set = set, .direct = direct }, load_count,
				    COUNTED_CALLS, &t, err);

		if (ret)
			return ret;
		calls[direct] = totals_all_calls(&t.run->totals);
	}
	if (calls[0] != COUNTED_CALLS || calls[1] != COUNTED_CALLS)
		fail(v, "counts", send_it, "%d calls were counted as %.0f, and then as %.0f",
		     COUNTED_CALLS, calls[0], calls[1]);
	else
		ok(v, "counts", "%d of %d calls, by the callback%s", COUNTED_CALLS, COUNTED_CALLS,
		   v->meter.nr_direct ? " and by a direct call" : "");
	return 0;
}

/* For each quantity of a call: the median of what the module says, and of its error. */
struct reading {
	double measured[NR_QUANTITIES];
	double error_pct[NR_QUANTITIES];
};

/* What long reads take more than short ones is all in the timed function, and has no probes. */
static int time_reads(struct verifier *v, const struct probes *probes, struct reading *out,
		      struct error *err)
{
	double measured[NR_QUANTITIES][MAX_ROUNDS], errors[NR_QUANTITIES][MAX_ROUNDS];
	size_t rounds = trial_rounds(v);

	for (size_t r = 0; r < rounds; r++) {
		const struct sample *sample;
		struct trial brief, full;
		int ret = trial_run(v, probes, load_short_read, TIMED_CALLS, &brief, err) ?:
			  trial_run(v, probes, load_long_read, TIMED_CALLS, &full, err);

		if (ret)
			return ret;
		sample = totals_sample(&full.run->totals, probes->set->functions[0]);
		for (int q = 0; q < NR_QUANTITIES; q++) {
			measured[q][r] = sample ? sample->inclusive[q].sum / sample->weight : NAN;
			errors[q][r] = error_pct(measured[q][r],
						 (full.took[q] - brief.took[q]) / TIMED_CALLS);
		}
	}
	for (int q = 0; q < NR_QUANTITIES; q++) {
		out->measured[q] = summary_median(measured[q], rounds);
		out->error_pct[q] = summary_median(errors[q], rounds);
	}
	return 0;
}

static void judge_time(struct verifier *v, const struct reading *reading)
{
	double ns = reading->measured[Q_CPU_NS], error = reading->error_pct[Q_CPU_NS];

	if (v->meter.cannot_time)
		return;
	if (isnan(error))
		fail(v, "times", send_it, "no call of " LOAD_TIMED " could be timed");
	else
		findings_add(v->findings, "times",
			     fabs(error) > MAX_TIME_ERROR_PCT ? FINDING_FAIL : FINDING_OK,
			     fabs(error) > MAX_TIME_ERROR_PCT ? send_it : NULL,
			     LOAD_TIMED " takes %.0f ns, which is %+.1f%% from its time by the clock", ns,
			     error);
}

static int count_known_loop(struct verifier *v, const struct probes *probes, enum quantity q,
			    double *error, struct error *err)
{
	double errors[MAX_ROUNDS];
	size_t rounds = trial_rounds(v);

	for (size_t r = 0; r < rounds; r++) {
		struct trial brief, full;
		int ret = trial_run(v, probes, load_instructions, 2, &brief, err) ?:
			  trial_run(v, probes, load_instructions, 2 + KNOWN_INSTRUCTIONS, &full, err);

		if (ret)
			return ret;
		errors[r] = error_pct(full.took[q] - brief.took[q], KNOWN_INSTRUCTIONS);
	}
	*error = summary_median(errors, rounds);
	return 0;
}

/* The quantity of the default event @name in a run's first group of events, or -1. */
static int quantity_of(const struct event_list *events, const char *name)
{
	for (size_t i = 0; events->nr_groups && i < events->groups[0].nr; i++)
		if (!strcmp(events->events[events->groups[0].events[i]].name, name))
			return Q_EVENT + (int)i;
	return -1;
}

static int check_counters(struct verifier *v, const struct probes *probes,
			  const struct reading *reading, struct error *err)
{
	static const char distrust[] = "Do not rely on events here. Counts and times do not use them.";
	const struct event_list *events = &v->meter.events;
	int cycles = quantity_of(events, "cycles"), instructions = quantity_of(events, "instructions");
	double loop_pct = NAN, call_pct = cycles < 0 ? NAN : reading->error_pct[cycles];
	int ret = instructions < 0 ? 0 : count_known_loop(v, probes, instructions, &loop_pct, err);

	if (ret)
		return ret;
	if (events->read_ns > EVENT_SLOW_READ_NS)
		fail(v, "counters",
		     "For events, use bare metal or a hypervisor that passes the PMU through. Counts and times hold without.",
		     "a read of the PMU takes %.0f ns, so it traps", events->read_ns);
	else if (fabs(loop_pct) > MAX_COUNT_ERROR_PCT)
		fail(v, "counters", distrust, "the PMU counts a known loop's instructions %+.1f%% wrong",
		     loop_pct);
	else if (fabs(call_pct) > MAX_TIME_ERROR_PCT)
		fail(v, "counters", send_it, "a call's cycles are %+.1f%% from what perf counts",
		     call_pct);
	else if (!isnan(loop_pct) && !isnan(call_pct))
		ok(v, "counters", "a known loop's instructions are right to %+.1f%%, and a call's cycles to %+.1f%%; a read takes %.0f ns",
		   loop_pct, call_pct, events->read_ns);
	else if (events->nr)
		warn(v, "counters", NULL, "not checked: that takes cycles and instructions in timed calls, and perf's count of them at once");
	return 0;
}

static int check_timing(struct verifier *v, const struct probe_set *set, struct error *err)
{
	const struct probes probes = { .set = set, .sampling = true };
	struct reading reading;
	int ret;

	v->options.sample_every = 1;
	ret = time_reads(v, &probes, &reading, err);
	if (!ret) {
		judge_time(v, &reading);
		ret = check_counters(v, &probes, &reading, err);
	}
	v->options.sample_every = 0;
	return ret;
}

static bool is_in_read(const struct frames *frames, int frame)
{
	for (; frame >= 0; frame = frames->items[frame].parent)
		if (!strcmp(frames->items[frame].name, LOAD_TIMED) ||
		    !strcmp(frames->items[frame].name, LOAD_TIMED_CALLER))
			return true;
	return false;
}

static int check_stacks(struct verifier *v, struct error *err)
{
	const struct probes probes = { .profile_ns = profiler_interval_ns(0) };
	unsigned long calls = TIMED_CALLS;
	double all = 0, right = 0;

	if (!meter_can_profile(&v->meter)) {
		warn(v, "stacks", NULL, "%s", v->rec->notes.items[v->rec->notes.nr - 1]);
		return 0;
	}
	for (int r = 0; r < MAX_STACK_RUNS && all < ENOUGH_STACKS; r++) {
		struct trial t;
		int ret = trial_run(v, &probes, load_long_read, calls, &t, err);

		if (ret)
			return ret;
		for (const struct stack_total *s = t.run->stacks; s < t.run->stacks + t.run->nr_stacks; s++) {
			all += s->samples;
			right += is_in_read(&v->rec->frames, (int)s->frame) ? s->samples : 0;
		}
		/* So that the start and the end of a run are little of it. */
		calls = (unsigned long)ceil((double)calls * ENOUGH_STACKS / 4 * probes.profile_ns /
					    t.took[Q_CPU_NS]);
	}
	if (all < ENOUGH_STACKS)
		fail(v, "stacks", "Try --profile-event cpu-clock, or raise kernel.perf_event_max_sample_rate.",
		     "%s gave %.0f samples, of thousands that were due",
		     v->meter.profiler.events.events[0].name, all);
	else
		findings_add(v->findings, "stacks",
			     100 * right < MIN_STACK_PCT * all ? FINDING_FAIL : FINDING_OK,
			     100 * right < MIN_STACK_PCT * all ? send_it : NULL,
			     "%.0f%% of %.0f samples by %s are in the call that ran", 100 * right / all,
			     all, v->meter.profiler.events.events[0].name);
	return 0;
}

int verify_probes(struct verifier *v, struct error *err)
{
	struct probe_set counted = {}, timed = {};
	int ret = trial_select(v, LOAD_COUNTED, &counted, err) ?:
		  trial_select(v, LOAD_TIMED, &timed, err) ?: check_counts(v, &counted, err) ?:
		  check_timing(v, &timed, err) ?: check_stacks(v, err);

	meter_detach(&v->meter);
	free(counted.functions);
	free(timed.functions);
	return ret;
}
