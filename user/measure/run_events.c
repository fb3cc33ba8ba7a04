// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "collect/pmu/api.h"
#include "measure/run_events.h"
#include "recording/api.h"
#include "util/api.h"

static bool counts_on(const struct event_code *code, unsigned int cpu)
{
	struct cpulist cpus;
	struct error err;
	bool found;

	if (!code->cpus)
		return true;
	found = !cpulist_parse(&cpus, code->cpus, &err) && cpulist_has(&cpus, cpu);
	cpulist_clear(&cpus);
	return found;
}

/* perf cannot follow the descendants that a process already has, so that scope is widened. */
static int open_event(const struct event *event, const struct scope *scope, int cgroup,
		      unsigned int cpu)
{
	for (const struct event_code *code = event->codes; code < event->codes + event->nr_codes;
	     code++) {
		struct perf_event_attr attr = pmu_pinned_attr(code);
		long fd;

		attr.inherit = scope->children;
		if (!counts_on(code, cpu))
			continue;
		fd = syscall(SYS_perf_event_open, &attr, scope->children ? 0 : cgroup, cpu, -1,
			     PERF_FLAG_FD_CLOEXEC | (scope->cgroup ? PERF_FLAG_PID_CGROUP : 0));
		return fd < 0 ? -errno : (int)fd;
	}
	return -ENODEV;
}

void run_events_start(struct run_events *counted, const struct event_list *events, size_t turn,
		      const struct scope *scope, struct recording *rec)
{
	const struct event_group *group;
	struct error err;
	int cgroup;

	if (!events->nr_groups || sysfs_online_cpus(&counted->cpus, &err))
		return;
	if (scope->cpus.nr)
		cpulist_intersect(&counted->cpus, &scope->cpus);
	if (scope->pid)
		caveat_add(rec, "The totals of events are those of all tasks on the CPUs in scope.");

	group = &events->groups[turn % events->nr_groups];
	cgroup = scope->cgroup ? open(scope->cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	for (; counted->nr < group->nr; counted->nr++) {
		const struct event *event = &events->events[group->events[counted->nr]];
		struct run_event *item = &counted->items[counted->nr];

		item->name = event->name;
		item->fds = xcalloc(counted->cpus.nr, sizeof(*item->fds));
		for (size_t i = 0; i < counted->cpus.nr; i++)
			item->fds[i] = open_event(event, scope, cgroup, counted->cpus.cpus[i]);
	}
	if (cgroup >= 0)
		close(cgroup);
}

/* A pinned event that lost its counter reads as end of file. */
static double read_total(const struct run_event *item, size_t nr_cpus)
{
	double total = 0;
	uint64_t count;

	for (size_t i = 0; i < nr_cpus; i++) {
		if (item->fds[i] < 0 || read(item->fds[i], &count, sizeof(count)) != sizeof(count))
			return NAN;
		total += (double)count;
	}
	return total;
}

static void set_total(struct recording *rec, struct run *run, const char *event, double total)
{
	size_t had = run->metrics ? rec->metric_names.nr : 0;
	char *name = xasprintf("total %s", event);
	size_t index = metric_add(rec, name, &(struct metric){ .role = METRIC_INFO });

	run->metrics = xreallocarray(run->metrics, rec->metric_names.nr, sizeof(*run->metrics));
	while (had < rec->metric_names.nr)
		run->metrics[had++] = NAN;
	run->metrics[index] = total;
	free(name);
}

void run_events_read(const struct run_events *counted, double *totals)
{
	for (size_t i = 0; i < counted->nr; i++)
		totals[i] = read_total(&counted->items[i], counted->cpus.nr);
}

void run_events_close(struct run_events *counted)
{
	for (struct run_event *item = counted->items; item < counted->items + counted->nr; item++) {
		for (size_t i = 0; i < counted->cpus.nr; i++)
			if (item->fds[i] >= 0)
				close(item->fds[i]);
		free(item->fds);
	}
	cpulist_clear(&counted->cpus);
	*counted = (struct run_events){};
}

void run_events_stop(struct run_events *counted, struct recording *rec, struct run *run)
{
	double totals[MAX_RUN_EVENTS];

	run_events_read(counted, totals);
	for (size_t i = 0; i < counted->nr; i++) {
		if (isnan(totals[i]))
			caveat_add(rec, "Some runs have no total of %s, which not every CPU could count.",
				   counted->items[i].name);
		else
			set_total(rec, run, counted->items[i].name, totals[i]);
	}
	run_events_close(counted);
}
