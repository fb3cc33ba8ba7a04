// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/sched_record.h"
#include "collect/interrupt.h"
#include "collect/machine/machine.h"
#include "collect/machine/origin.h"
#include "collect/module/caveats.h"
#include "collect/process/hugepages.h"
#include "collect/sched/sched_meter.h"
#include "collect/sched/sched_sysctl.h"
#include "collect/sched/tasks.h"
#include "collect/sched/wakeups.h"
#include "collect/sysfs.h"
#include "measure/supervisor.h"
#include "recording/db/store.h"
#include "recording/redact.h"
#include "render/sched.h"

/* A reading takes longer with more CPUs, so it is taken less often. */
#define CPUS_PER_SECOND	8
#define LEAST_PAUSE_S	5
#define MAX_INTERVAL_S	10
/* The end of a run gets a live line if it is at least this part of an interval. */
#define MIN_LAST_STEP	0.1

struct watcher {
	const struct sched_request *request;
	struct recording *rec;
	struct store *store;
	struct sched_sysctl sysctl;
	struct sched_meter *meter;
	struct supervisor supervisor;
	struct child_options child;
	struct netlink *link;	/* NULL if wake-ups are not timed */
	double interval_s;
	double shown_s;		/* the time that live lines have covered */
};

static void show_step(struct schedstat *step, double seconds, void *data)
{
	struct watcher *watcher = data;
	const struct sched_request *request = watcher->request;
	struct sched_source source;
	struct sched_group all;

	if (watcher->shown_s && seconds < MIN_LAST_STEP * watcher->interval_s)
		return;
	if (!watcher->shown_s && !request->json)
		sched_live_print_heading(stdout);
	watcher->shown_s += seconds;
	schedstat_mark_disabled(step);
	if (request->cpus.nr)
		schedstat_restrict(step, &request->cpus);
	sched_source_init(&source, step, seconds);
	sched_group_init(&all, &source, -1, NULL);
	if (request->json)
		sched_live_print_json(stdout, &all, watcher->shown_s, seconds);
	else
		sched_live_print_text(stdout, &all, watcher->shown_s, seconds);
	sched_group_clear(&all);
	sched_source_clear(&source);
	/* This thread blocks SIGPIPE, so it has to pass on that the reader has gone. */
	if (fflush(stdout) && errno == EPIPE)
		kill(getpid(), SIGTERM);
}

static int open_meter(struct watcher *watcher, struct error *err)
{
	const struct sched_request *request = watcher->request;
	struct sched_meter_options options = { .data = watcher };
	struct cpulist online;
	int ret = sysfs_online_cpus(&online, err);

	watcher->interval_s = fmin(fmax(ceil((double)online.nr / CPUS_PER_SECOND), LEAST_PAUSE_S),
				   MAX_INTERVAL_S);
	if (request->interval_s || request->live)
		watcher->interval_s = request->interval_s ?: 1;
	if (request->cpus.nr)
		cpulist_intersect(&online, &request->cpus);
	if (!ret && !online.nr)
		ret = error_set(err, -ENODEV, "none of the CPUs of --cpu is online");
	cpulist_clear(&online);

	options.interval_s = watcher->interval_s;
	options.on_step = request->live ? show_step : NULL;
	return ret ?: sched_meter_open(&watcher->meter, &options, err);
}

static int supervise(struct watcher *watcher, struct error *err)
{
	const struct sched_request *request = watcher->request;

	watcher->child.output = request->json ? CHILD_OUTPUT_STDERR : CHILD_OUTPUT_INHERIT;
	watcher->child.no_input = request->runs > 1;
	watcher->supervisor.warn = cli_warn;
	watcher->supervisor.timeout_s = request->timeout_s;
	return supervisor_start(&watcher->supervisor, &watcher->child, watcher->rec, err);
}

static int open_watcher(struct watcher *watcher, struct error *err)
{
	const struct sched_request *request = watcher->request;
	struct error why;
	int ret;

	/* The tables by thread ID are large and sparse, and first touched during the run. */
	hugepages_refuse();
	ret = (request->command ? supervise(watcher, err) : 0) ?: open_meter(watcher, err);
	if (!ret && request->recording)
		ret = store_create(request->recording, &watcher->store, err);
	if (ret == -EEXIST)
		error_format(err, "%s exists; give another name, or remove it", request->recording);
	if (!ret && request->wakeups == WAKEUPS_ALWAYS)
		ret = kernel_open(&watcher->link, err);
	if (ret)
		return ret;
	if (request->wakeups == WAKEUPS_IF_LOADED && netlink_open(&watcher->link, &why))
		watcher->link = NULL;
	/* Three fields move anyway, and the report says why there are no more. */
	if (sched_sysctl_enable(&watcher->sysctl, &why))
		cli_warn("%s", why.msg);

	for (char *const *word = request->command; word && *word; word++)
		strlist_add(&watcher->rec->recipe.command, *word);
	redact_messages(&watcher->rec->recipe);
	redact_recipe(&watcher->rec->recipe);
	if (watcher->store)
		origin_mark(&watcher->rec->recipe);
	watcher->rec->same_inputs = request->command;
	facts_set(&watcher->rec->recipe.options, "sched", "yes");
	machine_add_boot(watcher->rec);
	return 0;
}

static int run_workload(const struct watcher *watcher, double *wall_s, struct error *err)
{
	const struct sched_request *request = watcher->request;
	double start = clock_now();

	if (request->command)
		return child_run(request->command, &watcher->child, wall_s, err);
	while (interrupt_wait(start + (request->duration_s ?: INFINITY)) == SIGCHLD)
		;
	*wall_s = clock_now() - start;
	return interrupt_signal() ? error_set(err, -EINTR, "interrupted") : 0;
}

static int start_wakeups(struct watcher *watcher, struct session *session, struct error *err)
{
	const struct scope everything = {};
	int ret = watcher->link ? wakeups_start(session, watcher->link, &everything, err) : 0;

	if (!ret || watcher->request->wakeups == WAKEUPS_ALWAYS)
		return ret;
	caveat_add(watcher->rec, "Wake-ups were not timed: %s.", err->msg);
	return 0;
}

static void stop_wakeups(struct watcher *watcher, struct session *session, struct schedstat *stat)
{
	struct error err;
	uint64_t lost = 0;

	if (session->id && stat && wakeups_read(session, stat, &lost, &err)) {
		stat->nr_wakeups = 0;
		caveat_add(watcher->rec, "The wake-ups of a run could not be read: %s.", err.msg);
	}
	if (lost)
		caveat_add(watcher->rec,
			   "%s wake-ups were lost, to tasks whose PIDs share a slot in the module.",
			   text_count((double)lost).s);
	session_stop(session);
}

static int measure(struct watcher *watcher, struct error *err)
{
	const struct sched_request *request = watcher->request;
	struct recording *rec = watcher->rec;
	struct tasks *tasks = request->command && !request->no_tasks ? tasks_start(rec) : NULL;
	struct run run = run_init(PHASE_BARE);
	struct session session = {};
	int ret = start_wakeups(watcher, &session, err);

	if (!ret) {
		supervisor_begin_run(&watcher->supervisor, &run, false);
		sched_meter_begin(watcher->meter);
		ret = run_workload(watcher, &run.wall_s, err);
		run.sched = sched_meter_end(watcher->meter, rec);
		if (!run.sched && !ret)
			ret = error_set(err, -EIO, "%s", rec->notes.items[rec->notes.nr - 1]);
	}
	stop_wakeups(watcher, &session, run.sched);
	tasks_stop(tasks, run.sched, rec);

	/* A command that never started has no time. Part of a run would spoil whole ones. */
	if (!run.sched || isnan(run.wall_s) || (ret && rec->nr_runs)) {
		run_clear(rec, &run);
		return ret;
	}
	if (request->cpus.nr)
		schedstat_restrict(run.sched, &request->cpus);
	run.time_s = run.wall_s;
	run.probe_s = 0;
	recording_add_run(rec, &run);
	return ret;
}

static int run_once(struct watcher *watcher, struct error *err)
{
	struct supervisor *supervisor = &watcher->supervisor;
	const char *failure = supervisor->outcome.failure;
	struct recording *rec = watcher->rec;
	int ret = supervisor_end_run(supervisor, measure(watcher, err), err);

	supervisor_note_disturbance(supervisor);
	if (*failure && rec->nr_runs) {
		recording_add_failure(rec, 0, failure);
		caveat_add(rec, "The command %s.", failure);
	}
	return (watcher->store && rec->nr_runs ? store_sync(watcher->store, rec, err) : 0) ?: ret;
}

int sched_record(const struct sched_request *request, struct recording *rec, struct error *err)
{
	struct watcher watcher = { .request = request, .rec = rec };
	int ret = open_watcher(&watcher, err);

	if (!ret && !request->command && !request->duration_s)
		cli_warn("counting until Ctrl-C");
	for (unsigned int i = 0; !ret && i < request->runs; i++)
		ret = interrupt_signal() ? error_set(err, -EINTR, "interrupted") :
					   run_once(&watcher, err);
	supervisor_stop(&watcher.supervisor);
	sched_sysctl_restore(&watcher.sysctl);
	sched_meter_close(watcher.meter);
	netlink_close(watcher.link);
	store_close(watcher.store);
	return ret;
}
