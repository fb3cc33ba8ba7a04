// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "measure/profiler.h"

/* A sample takes some 10,000 instructions, which slow all parts of a run alike. */
#define MIN_INTERVAL_NS 50e3
#define MAX_INTERVAL_NS 10e6
#define TRIAL_INTERVALS 40
#define MAX_RATE_SYSCTL "/proc/sys/kernel/perf_event_max_sample_rate"
/* Of the rate at which perf throttles an event. */
#define MAX_RATE_SHARE 0.25
#define MAX_LOST_PCT 2

static int try_event(struct profiler *profiler, const char *event, struct netlink *link,
		     const struct scope *scope, struct error *err)
{
	int ret = session_resolve_events(link, &profiler->events,
					 &(struct strlist){ (char **)&event, 1 }, err);

	if (!ret && profiler->events.nr != 1)
		ret = error_set(err, -EINVAL, "--profile-event takes one event, and '%s' is %zu", event,
				profiler->events.nr);
	ret = ret ?: profiler_attach(profiler, link, scope, (unsigned int)MAX_INTERVAL_NS, err);
	session_stop(&profiler->session);
	if (ret)
		event_list_clear(&profiler->events);
	return ret;
}

/* A hypervisor may accept a sampling event, and yet deliver no interrupt. */
static bool gives_samples(struct profiler *profiler, struct netlink *link)
{
	unsigned int interval_ns = profiler_interval_ns(0);
	struct stack_pull pull = {};
	struct frames frames = {};
	struct error err;

	if (!profiler_attach(profiler, link, &(struct scope){}, interval_ns, &err) &&
	    !session_enable(&profiler->session, true, &err)) {
		for (double end = clock_now() + 1e-9 * interval_ns * TRIAL_INTERVALS; clock_now() < end;)
			;
		stacks_pull(&profiler->session, &(struct symbols){}, "trial", &frames, &pull, &err);
	}
	session_stop(&profiler->session);
	frames_clear(&frames);
	free(pull.totals);
	return pull.samples > 0;
}

int profiler_open(struct profiler *profiler, const char *event, struct netlink *link,
		  const struct scope *scope, struct error *err)
{
	profiler->max_rate = sysfs_read_long(0, MAX_RATE_SYSCTL);
	profiler->by_default = !event;
	if (event)
		return try_event(profiler, event, link, scope, err);
	if (!try_event(profiler, "cycles", link, scope, err) && gives_samples(profiler, link))
		return 0;
	event_list_clear(&profiler->events);
	return try_event(profiler, "cpu-clock", link, scope, err);
}

unsigned int profiler_interval_ns(double cpu_s)
{
	double most_hz = (double)sysfs_read_long(100000, MAX_RATE_SYSCTL);
	double least_ns = fmax(MIN_INTERVAL_NS, 1e9 / (MAX_RATE_SHARE * fmax(most_hz, 1)));

	return (unsigned int)fmin(fmax(least_ns, 1e9 * cpu_s / PROFILE_SAMPLES), MAX_INTERVAL_NS);
}

/* Cycles stop in a virtual machine, whose time would then be spread over the host's functions. */
static bool may_miss_guests(const struct profiler *profiler)
{
	return profiler->by_default && !strcmp(profiler->events.events->name, "cycles");
}

int profiler_attach(struct profiler *profiler, struct netlink *link, const struct scope *scope,
		    unsigned int interval_ns, struct error *err)
{
	const struct session_config config = {
		.profile_event = profiler->events.events, .profile_ns = interval_ns,
	};

	profiler->scope = scope;
	profiler->guest_s = may_miss_guests(profiler) ? scope_guest_s(scope) : 0;
	return session_start(&profiler->session, link, scope, &config, NULL, 0, err);
}

static bool misses_guests(const struct profiler *profiler, double cpu_s)
{
	return may_miss_guests(profiler) &&
	       100 * (scope_guest_s(profiler->scope) - profiler->guest_s) > MAX_LOST_PCT * cpu_s;
}

int profiler_detach(struct profiler *profiler, const struct symbols *symbols, struct recording *rec,
		    struct run *run, struct error *err)
{
	double cpu_s = isnan(run->cpu_s) ? run->wall_s : run->cpu_s;
	struct netlink *link = profiler->session.link;
	struct stack_pull pull;
	int ret = stacks_pull(&profiler->session, symbols, profiler->events.events->name, &rec->frames,
			      &pull, err);

	session_stop(&profiler->session);
	if (!ret && misses_guests(profiler, cpu_s)) {
		caveat_add(rec, "Virtual machines were running, so the profile is by the clock, and one run has no stacks.");
		free(pull.totals);
		event_list_clear(&profiler->events);
		return try_event(profiler, "cpu-clock", link, profiler->scope, err);
	}
	/* What is lost is no random part: the rarer stacks, or the end of each tick. */
	if (100 * pull.lost > MAX_LOST_PCT * pull.samples ||
	    100 * pull.throttles * boot_tick_s(&rec->boots[run->boot]) > MAX_LOST_PCT * cpu_s) {
		caveat_add(rec, "A profile run has no stacks, since over %d%% of them were lost to %s.",
			   MAX_LOST_PCT, pull.throttles ? "perf's throttling" : "a full table");
		free(pull.totals);
		return ret;
	}
	if (!ret && !pull.samples)
		caveat_add(rec, "A profile run got no sample of %s.", profiler->events.events->name);
	run->stacks = pull.totals;
	run->nr_stacks = pull.nr;
	return ret;
}

/* The kernel lowers it for the whole machine if a sample takes long, as a deep stack's does. */
static void restore_max_rate(long rate)
{
	FILE *file = rate && sysfs_read_long(rate, MAX_RATE_SYSCTL) < rate ?
		     fopen(MAX_RATE_SYSCTL, "we") : NULL;

	if (!file)
		return;
	fprintf(file, "%ld\n", rate);
	fclose(file);
}

void profiler_close(struct profiler *profiler)
{
	session_stop(&profiler->session);
	restore_max_rate(profiler->max_rate);
	event_list_clear(&profiler->events);
}
