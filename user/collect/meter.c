// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collect/caveats.h"
#include "collect/delta.h"
#include "collect/interrupt.h"
#include "collect/meter.h"
#include "collect/sysfs.h"
#include "util/alloc.h"

/* Looking for modules costs more than a small pull, so short windows share one look. */
#define MODULE_CHECK_S 1.0

/* A CPU that is offline now may run later. */
static int list_cpus(struct meter *meter, struct error *err)
{
	const struct cpulist *scope = &meter->options->scope.cpus;
	char *text = scope->nr ? cpulist_format(scope) :
				 sysfs_read("/sys/devices/system/cpu/present");
	int ret = text ? cpulist_parse(&meter->cpus, text, err) :
			 error_set(err, -ENOENT, "cannot list the CPUs; mount sysfs on /sys");

	free(text);
	return ret;
}

int meter_open(struct meter *meter, const struct meter_options *options,
	       const struct strlist *events, struct recording *rec, struct error *err)
{
	int ret;

	*meter = (struct meter){ .options = options, .rec = rec, .attach_s = NAN, .detach_s = NAN };
	ret = kernel_open(&meter->link, err);
	if (!ret && events)
		ret = event_list_resolve(&meter->events, events, err);
	if (!ret && options->per_cpu)
		ret = list_cpus(meter, err);
	if (!ret)
		ret = collector_create(&meter->collector, &pull_from_module, options->threads,
				       &options->scope.cpus, &meter->cpus, err);
	if (!ret && meter->events.missing)
		caveat_add(rec, "%s", meter->events.missing);
	return ret ?: catalog_open(&meter->catalog, err);
}

static const struct event_group *group_of(const struct meter *meter, const struct probes *probes)
{
	if (!probes->sampling || !meter->events.nr_groups)
		return NULL;
	return &meter->events.groups[probes->turn % meter->events.nr_groups];
}

void meter_detach(struct meter *meter)
{
	double start = clock_now();

	meter->running = false;
	if (!meter->probes.set)
		return;
	session_stop(&meter->session);
	meter->detach_s = clock_now() - start;
	caveat_add_shared(meter->rec, meter->session.sites, meter->session.nr_sites);

	for (size_t i = 0; i <= meter->cpus.nr; i++)
		totals_clear(&meter->last[i]);
	free(meter->last);
	free(meter->session.sites);
	meter->probes = (struct probes){};
}

/* A wildcard that the user did not write needs no account of what it skipped. */
static void note_skipped(struct meter *meter)
{
	const struct session *session = &meter->session;
	struct recording *rec = meter->rec;

	if (session->info.no_sampling[0])
		caveat_add(rec, "Calls were counted but not timed: %s.", session->info.no_sampling);
	if (session->info.no_wait_time)
		caveat_add(rec, "Without CONFIG_SCHED_INFO, the wait for a CPU after a sleep counts as sleep.");
	if (!rec->recipe.filters.nr)
		return;
	caveat_add_sites(rec, session, FNCOST_SITE_STATE_UNTRACEABLE,
			 "Skipped, since ftrace cannot trace them");
	caveat_add_sites(rec, session, FNCOST_SITE_STATE_RETURN_PATH,
			 "Skipped, since timing a call runs them (--count-only counts them)");
	caveat_add_sites(rec, session, FNCOST_SITE_STATE_UNSAMPLED,
			 "Counted, but not safe to time");
}

static size_t record_probe_set(struct meter *meter)
{
	const struct session *session = &meter->session;
	uint32_t *functions = xcalloc(session->nr_sites, sizeof(*functions));
	size_t nr = 0;

	for (const struct site *site = session->sites; site < session->sites + session->nr_sites;
	     site++) {
		if (site->function == SITE_HIDDEN || !site_counted(site))
			continue;
		functions[nr++] = site->function;
		if (site->state == FNCOST_SITE_STATE_UNSAMPLED)
			meter->rec->functions[site->function].flags |= FUNCTION_UNSAMPLED;
	}
	if (nr)
		meter->probe_set = recording_add_probe_set(meter->rec, functions, nr);
	free(functions);
	return nr;
}

static int attach(struct meter *meter, const struct probes *probes, struct error *err)
{
	const struct event_group *group = group_of(meter, probes);
	struct session_config config = {
		.sampling = probes->sampling,
		.sample_every = meter->options->sample_every,
		.dilate_ns = probes->dilate_ns,
	};
	struct site *sites;
	size_t nr_sites;
	double start;
	int ret;

	for (size_t i = 0; group && i < group->nr; i++)
		config.events[config.nr_events++] = &meter->events.events[group->events[i]];
	nr_sites = catalog_sites(&meter->catalog, meter->rec, probes->set, probes->sampling, &sites);
	caveat_add_shared(meter->rec, sites, nr_sites);

	start = clock_now();
	ret = session_start(&meter->session, meter->link, &meter->options->scope, &config, sites,
			    nr_sites, err);
	meter->attach_s = clock_now() - start;
	if (ret) {
		free(sites);
		return ret;
	}
	meter->probes = *probes;
	meter->last = xcalloc(meter->cpus.nr + 1, sizeof(*meter->last));
	note_skipped(meter);
	if (record_probe_set(meter))
		return 0;
	meter_detach(meter);
	return error_set(err, -ENOENT,
			 "none of the selected functions can be probed: their module is gone, ftrace refuses them, or they need --count-only");
}

static int set_probes(struct meter *meter, const struct probes *probes, struct error *err)
{
	const struct probes *now = &meter->probes;

	if (now->set == probes->set && now->sampling == probes->sampling &&
	    now->dilate_ns == probes->dilate_ns && group_of(meter, now) == group_of(meter, probes))
		return 0;
	meter_detach(meter);
	return probes->set ? attach(meter, probes, err) : 0;
}

/* Addresses in a module that has gone may be another's by now, so start afresh. */
static int follow_modules(struct meter *meter, struct error *err)
{
	struct strlist added = {};
	bool stale = meter->stale || (!meter->running && catalog_is_stale(&meter->catalog, &added));

	strlist_clear(&added);
	if (!stale)
		return 0;
	meter->stale = false;
	meter_detach(meter);
	catalog_close(&meter->catalog);
	return catalog_open(&meter->catalog, err);
}

static int note_module_changes(struct meter *meter, struct error *err)
{
	struct strlist added = {};
	int ret;

	if (meter->running && meter->began < meter->modules_checked + MODULE_CHECK_S)
		return 0;
	meter->modules_checked = meter->began;
	ret = session_update_states(&meter->session, err);
	meter->stale = catalog_is_stale(&meter->catalog, &added);
	caveat_add_names(meter->rec, "Modules that were loaded during a run are not counted",
			 &added);
	strlist_clear(&added);
	caveat_add_sites(meter->rec, &meter->session, FNCOST_SITE_STATE_UNLOADED,
			 "Counted only until their module was unloaded");
	return ret;
}

static int run_workload(const struct meter *meter, const struct strlist *command, double *wall_s,
			struct error *err)
{
	char **argv;
	int ret;

	if (!command->nr) {
		while (interrupt_wait(meter->deadline) == SIGCHLD)
			;
		return interrupt_signal() ? error_set(err, -EINTR, "interrupted") : 0;
	}
	argv = xcalloc(command->nr + 1, sizeof(*argv));
	memcpy(argv, command->items, command->nr * sizeof(*argv));
	ret = child_run(argv, &meter->options->child, wall_s, err);
	free(argv);
	return ret;
}

static int pull_deltas(struct meter *meter, struct run *run, struct error *err)
{
	struct totals *now = xcalloc(meter->cpus.nr + 1, sizeof(*now));
	int ret = collector_pull(meter->collector, &meter->session, now, err);

	for (size_t i = 0; !ret && i <= meter->cpus.nr; i++) {
		delta_between(i ? array_push(run->per_cpu, run->nr_per_cpu) : &run->totals,
			      &meter->last[i], &now[i]);
		totals_clear(&meter->last[i]);
		meter->last[i] = now[i];
	}
	free(now);
	return ret;
}

static void describe_probes(struct meter *meter, struct run *run)
{
	const struct event_group *group = group_of(meter, &meter->probes);
	const struct session *session = &meter->session;
	struct strlist *names = &meter->rec->event_names;
	double calls = 0;

	run->probe_set = meter->probe_set;
	run->sampled = session->sampling;
	for (size_t i = 0; group && i < session->nr_events; i++) {
		const char *name = meter->events.events[group->events[i]].name;
		int known = strlist_find(names, name);

		run->events[run->nr_events++] = known >= 0 ? (size_t)known : strlist_add(names, name);
	}

	for (size_t i = 0; i < run->totals.nr_counts; i++)
		calls += run->totals.counts[i].calls;
	run->probe_ns = session->info.count_ns;
	run->probe_s = calls * run->probe_ns * 1e-9;
	/* A call that was refused was never timed. */
	if (session->sampling)
		run->probe_s += (double)(run->totals.ledger.entries -
					 run->totals.ledger.lost[LOSS_UNSAFE_CONTEXT]) *
				session->info.sample_ns * 1e-9;
}

static int read_probes(struct meter *meter, struct run *run, struct error *err)
{
	int ret = pull_deltas(meter, run, err);

	describe_probes(meter, run);
	return ret ?: note_module_changes(meter, err);
}

/* Deadlines stay on their grid. After a stall, skip those that would leave a sliver of a run. */
static void advance_deadline(struct meter *meter)
{
	double period = meter->options->duration_s;

	if (period > 0 && isfinite(period))
		meter->deadline += period * ceil((meter->began - meter->deadline) / period + 0.5);
}

int meter_begin(struct meter *meter, const struct probes *probes, struct error *err)
{
	int ret = follow_modules(meter, err) ?: set_probes(meter, probes, err);

	if (ret)
		return ret;
	if (meter->running) {
		advance_deadline(meter);
		return 0;
	}
	sched_meter_begin(meter->options->sched);
	meter->cpu_began = scope_cpu_time(&meter->options->scope, meter->link);
	ret = meter->probes.set ? session_enable(&meter->session, true, err) : 0;
	meter->began = clock_now();
	meter->deadline = meter->began + meter->options->duration_s;
	meter->running = !ret;
	return ret;
}

static double modelled_time(const struct meter *meter, double wall_s, const struct cpu_time *used)
{
	double kernel_s = used->busy_s - used->user_s;

	if (meter->rec->target != TARGET_CPU)
		return wall_s;
	if (!meter->options->kernel_time)
		return used->busy_s;
	/* User time is counted in ticks, so it can pass the busy time. */
	return kernel_s < 0 ? 0 : kernel_s;
}

/* A command has set the run's wall time itself. */
static int finish(struct meter *meter, bool command, struct run *run, struct error *err)
{
	struct cpu_time cpu_now, used;
	double now = clock_now();
	int ret = 0;

	meter->running = meter->options->continuous && !command;
	if (meter->probes.set && !meter->running)
		ret = session_enable(&meter->session, false, err);
	cpu_now = scope_cpu_time(&meter->options->scope, meter->link);
	used = cpu_time_between(&meter->cpu_began, &cpu_now);
	run->sched = sched_meter_end(meter->options->sched, meter->rec);

	if (!command)
		run->wall_s = now - meter->began;
	run->cpu_s = used.busy_s;
	run->time_s = modelled_time(meter, run->wall_s, &used);
	run->boot = meter->boot;
	run->probe_s = 0;
	meter->began = now;
	meter->cpu_began = cpu_now;
	return ret ?: meter->probes.set ? read_probes(meter, run, err) : 0;
}

/* @outcome is the workload's error, if any, which has filled in @err. */
static int conclude(struct meter *meter, bool command, int outcome, struct run *run,
		    struct error *err)
{
	int ret = finish(meter, command, run, err);

	if (ret)
		meter_detach(meter);
	else if (!outcome && !meter->running && !(run->time_s > 0))
		ret = error_set(err, -ESRCH,
				"no CPU time could be measured in %.3g s; check that the workload is still running, and that no CPU goes offline or online",
				run->wall_s);

	if (ret || (outcome && (!meter->options->keep_failed || isnan(run->wall_s))))
		run_clear(meter->rec, run);
	else
		recording_add_run(meter->rec, run);
	return ret ?: outcome;
}

int meter_end(struct meter *meter, struct run *run, struct error *err)
{
	return conclude(meter, false, 0, run, err);
}

int meter_run(struct meter *meter, const struct probes *probes, const struct strlist *command,
	      struct run *run, struct error *err)
{
	int ret = meter_begin(meter, probes, err);

	if (ret) {
		run_clear(meter->rec, run);
		return ret;
	}
	ret = run_workload(meter, command, &run->wall_s, err);
	return conclude(meter, command->nr, ret, run, err);
}

void meter_close(struct meter *meter)
{
	meter_detach(meter);
	collector_destroy(meter->collector);
	cpulist_clear(&meter->cpus);
	event_list_clear(&meter->events);
	catalog_close(&meter->catalog);
	netlink_close(meter->link);
}
