// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "collect/api.h"
#include "collect/machine/api.h"
#include "collect/module/api.h"
#include "collect/process/api.h"
#include "collect/sched/api.h"
#include "measure/sched_recorder.h"
#include "measure/supervisor.h"
#include "recording/api.h"
#include "recording/db/api.h"

/* A reading takes longer with more CPUs, so it is taken less often. */
#define CPUS_PER_SECOND	8
#define LEAST_PAUSE_S	5
#define MAX_INTERVAL_S	10

struct sched_recorder {
	const struct sched_request *request;
	struct recording *rec;
	struct store *store;
	struct sched_sysctl sysctl;
	struct sched_meter *meter;
	struct supervisor supervisor;
	struct child_options child;
	struct netlink *link;	/* NULL if wake-ups are not timed */
};

static int open_meter(struct sched_recorder *r, struct error *err)
{
	const struct sched_request *request = r->request;
	struct sched_meter_options options = { .on_step = request->on_step };
	struct cpulist online;
	int ret = sysfs_online_cpus(&online, err);
	double pause_s = fmax(ceil((double)online.nr / CPUS_PER_SECOND), LEAST_PAUSE_S);

	options.interval_s = request->interval_s ?: fmin(pause_s, MAX_INTERVAL_S);
	if (request->cpus.nr)
		cpulist_intersect(&online, &request->cpus);
	if (!ret && !online.nr)
		ret = error_set(err, -ENODEV, "none of the CPUs of --cpu is online");
	cpulist_clear(&online);
	return ret ?: sched_meter_open(&r->meter, &options, err);
}

static int supervise(struct sched_recorder *r, struct error *err)
{
	const struct sched_request *request = r->request;

	r->child.output = request->owns_stdout ? CHILD_OUTPUT_STDERR : CHILD_OUTPUT_INHERIT;
	r->child.no_input = request->runs > 1;
	r->supervisor.warn = request->warn;
	r->supervisor.timeout_s = request->timeout_s;
	return supervisor_start(&r->supervisor, &r->child, r->rec, err);
}

static int prepare(struct sched_recorder *r, struct error *err)
{
	const struct sched_request *request = r->request;
	struct error why;
	int ret;

	/* The tables by thread ID are large and sparse, and first touched during the run. */
	hugepages_refuse();
	ret = (request->command ? supervise(r, err) : 0) ?: open_meter(r, err);
	if (!ret && request->recording)
		ret = store_create(request->recording, &r->store, err);
	if (ret == -EEXIST)
		error_format(err, "%s exists; give another name, or remove it", request->recording);
	if (!ret && request->wakeups == WAKEUPS_ALWAYS)
		ret = kernel_open(&r->link, err);
	if (ret)
		return ret;
	if (request->wakeups == WAKEUPS_IF_LOADED && netlink_open(&r->link, &why))
		r->link = NULL;
	/* Three fields move anyway, and the report says why there are no more. */
	if (sched_sysctl_enable(&r->sysctl, &why))
		request->warn("%s", why.msg);

	for (char *const *word = request->command; word && *word; word++)
		strlist_add(&r->rec->recipe.command, *word);
	redact_messages(&r->rec->recipe);
	redact_recipe(&r->rec->recipe);
	if (r->store)
		origin_mark(&r->rec->recipe);
	r->rec->same_inputs = request->command;
	facts_set(&r->rec->recipe.options, "sched", "yes");
	machine_add_boot(r->rec);
	return 0;
}

static int run_workload(const struct sched_recorder *r, double *wall_s, struct error *err)
{
	const struct sched_request *request = r->request;
	double start = clock_now();

	if (request->command)
		return child_run(request->command, &r->child, wall_s, err);
	while (interrupt_wait(start + (request->duration_s ?: INFINITY)) == SIGCHLD)
		;
	*wall_s = clock_now() - start;
	return interrupt_signal() ? error_set(err, -EINTR, "interrupted") : 0;
}

static int start_wakeups(struct sched_recorder *r, struct session *session, struct error *err)
{
	const struct scope everything = {};
	int ret = r->link ? wakeups_start(session, r->link, &everything, err) : 0;

	if (!ret || r->request->wakeups == WAKEUPS_ALWAYS)
		return ret;
	caveat_add(r->rec, "Wake-ups were not timed: %s.", err->msg);
	return 0;
}

static void stop_wakeups(struct sched_recorder *r, struct session *session, struct schedstat *stat)
{
	struct error err;
	uint64_t lost = 0;

	if (session->id && stat && wakeups_read(session, stat, &lost, &err)) {
		stat->nr_wakeups = 0;
		caveat_add(r->rec, "The wake-ups of a run could not be read: %s.", err.msg);
	}
	if (lost)
		caveat_add(r->rec,
			   "%" PRIu64 " wake-ups were lost, to tasks whose PIDs share a slot in the module.",
			   lost);
	session_stop(session);
}

static int measure(struct sched_recorder *r, struct error *err)
{
	const struct sched_request *request = r->request;
	struct recording *rec = r->rec;
	struct tasks *tasks = request->command && !request->no_tasks ? tasks_start(rec) : NULL;
	struct run run = run_init(PHASE_BARE);
	struct session session = {};
	int ret = start_wakeups(r, &session, err);

	if (!ret) {
		supervisor_begin_run(&r->supervisor, &run, false);
		sched_meter_begin(r->meter);
		ret = run_workload(r, &run.wall_s, err);
		run.sched = sched_meter_end(r->meter, rec);
		if (!run.sched && !ret)
			ret = error_set(err, -EIO, "%s", rec->notes.items[rec->notes.nr - 1]);
	}
	stop_wakeups(r, &session, run.sched);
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

static int run_once(struct sched_recorder *r, struct error *err)
{
	struct supervisor *supervisor = &r->supervisor;
	const char *failure = supervisor->outcome.failure;
	struct recording *rec = r->rec;
	int ret = supervisor_end_run(supervisor, measure(r, err), err);

	supervisor_note_disturbance(supervisor);
	if (*failure && rec->nr_runs) {
		recording_add_failure(rec, 0, failure);
		caveat_add(rec, "The command %s.", failure);
	}
	return (r->store && rec->nr_runs ? store_sync(r->store, rec, err) : 0) ?: ret;
}

int sched_record(const struct sched_request *request, struct recording *rec, struct error *err)
{
	struct sched_recorder r = { .request = request, .rec = rec };
	int ret = prepare(&r, err);

	if (!ret && !request->command && !request->duration_s)
		request->warn("counting until Ctrl-C");
	for (unsigned int i = 0; !ret && i < request->runs; i++)
		ret = interrupt_signal() ? error_set(err, -EINTR, "interrupted") :
					   run_once(&r, err);
	supervisor_stop(&r.supervisor);
	sched_sysctl_restore(&r.sysctl);
	sched_meter_close(r.meter);
	netlink_close(r.link);
	store_close(r.store);
	return ret;
}
