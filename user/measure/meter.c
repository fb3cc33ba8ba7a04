// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "measure/meter.h"
#include "measure/run_events.h"
#include "util/api.h"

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
	if (options->no_module)
		return 0;
	ret = kernel_open(&meter->link, err);
	if (!ret)
		scope_start_clock(meter->link);
	if (!ret && events)
		ret = session_resolve_events(meter->link, &meter->events, events, err);
	if (!ret && options->profile_event)
		ret = profiler_open(&meter->profiler, options->profile_event, meter->link,
				    &options->scope, err);
	if (!ret && options->per_cpu)
		ret = list_cpus(meter, err);
	if (!ret)
		ret = collector_create(&meter->collector, &pull_from_module, options->threads,
				       &options->scope.cpus, &meter->cpus, err);
	if (!ret && meter->events.missing)
		caveat_add(rec, "%s", meter->events.missing);
	if (meter->events.nr && meter->events.read_ns > EVENT_SLOW_READ_NS)
		caveat_add(rec, "A read of the PMU is a trap here. It is no part of any time, but may add to the misses that are counted.");
	return ret ?: catalog_open(&meter->catalog, err);
}

bool meter_can_profile(struct meter *meter)
{
	struct error why;

	if (meter->profiler.events.nr ||
	    !profiler_open(&meter->profiler, NULL, meter->link, &meter->options->scope, &why))
		return true;
	caveat_add(meter->rec, "There is no profile of entry code and user time: %s.", why.msg);
	return false;
}

static const struct event_group *group_of(const struct meter *meter, const struct probes *probes)
{
	if (!probes->sampling || !meter->events.nr_groups)
		return NULL;
	return &meter->events.groups[probes->turn % meter->events.nr_groups];
}

/* While we are not attached. Only a note depends on it, so it may fail. */
static void note_shared(struct meter *meter, const struct site *sites, size_t nr_sites)
{
	struct error err;

	names_clear(&meter->shared);
	sharing_read(&meter->shared, 0, &err);
	sharing_note(&meter->shared, meter->rec, sites, nr_sites);
}

void meter_detach(struct meter *meter)
{
	double start = clock_now();

	meter->running = false;
	session_stop(&meter->profiler.session);
	if (!meter->probes.set)
		return;
	session_stop(&meter->session);
	uprobes_detach(&meter->uprobes);
	/* From 6.12 a worker frees the frames of timed calls. Let it, before the next run. */
	usleep(1000);
	meter->detach_s = clock_now() - start;
	note_shared(meter, meter->session.sites, meter->session.nr_sites);

	for (size_t i = 0; i <= meter->cpus.nr; i++)
		totals_clear(&meter->last[i]);
	free(meter->last);
	free(meter->session.sites);
	meter->session = (struct session){};
	meter->probes = (struct probes){};
}

/* Either serves to tell what the kernel can time. */
static const struct session *any_session(const struct meter *meter)
{
	return meter->session.id ? &meter->session : &meter->uprobes.session;
}

/* A wildcard that the user did not write needs no account of what it skipped. */
static void note_skipped(struct meter *meter)
{
	const struct kernel_info *info = &any_session(meter)->info;
	const struct session *session = &meter->session;
	struct recording *rec = meter->rec;

	meter->cannot_time |= info->no_sampling[0] != 0;
	if (info->no_sampling[0])
		caveat_add(rec, "Calls were counted but not timed: %s.", info->no_sampling);
	if (info->no_wait_time)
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

static void note_direct(struct meter *meter)
{
	const struct session *session = &meter->session;
	size_t nr_counted = 0;

	meter->nr_direct = 0;
	for (size_t i = 0; i < session->nr_sites; i++) {
		nr_counted += site_counted(&session->sites[i]);
		meter->nr_direct += session->sites[i].state == FNCOST_SITE_STATE_DIRECT;
	}
	if (meter->nr_direct && !meter->noted_direct)
		caveat_add(meter->rec, "Functions counted by a direct call: %zu; by the callback: %zu.",
			   meter->nr_direct, nr_counted - meter->nr_direct);
	meter->noted_direct |= meter->nr_direct;
}

static void add_counted(struct recording *rec, const struct session *session, struct probe_set *set)
{
	for (size_t i = 0; i < session->nr_sites; i++) {
		const struct site *site = &session->sites[i];

		if (site->function == SITE_HIDDEN || !site_counted(site))
			continue;
		*array_push(set->functions, set->nr) = site->function;
		if (site->state == FNCOST_SITE_STATE_UNSAMPLED)
			rec->functions[site->function].flags |= FUNCTION_UNSAMPLED;
	}
}

static size_t record_probe_set(struct meter *meter)
{
	struct probe_set set = {};

	add_counted(meter->rec, &meter->session, &set);
	add_counted(meter->rec, &meter->uprobes.session, &set);
	probe_set_normalize(&set);
	if (set.nr)
		meter->probe_set = recording_add_probe_set(meter->rec, set.functions, set.nr);
	free(set.functions);
	return set.nr;
}

static int attach_kernel(struct meter *meter, const struct probe_set *set,
			 const struct session_config *config, struct error *err)
{
	struct site *sites;
	size_t nr = catalog_sites(&meter->catalog, meter->rec, set, config->sampling, &sites);
	double start;
	int ret = 0;

	/* The hidden sites are last. */
	if (nr && sites->function != SITE_HIDDEN) {
		note_shared(meter, sites, nr);
		start = clock_now();
		ret = session_start(&meter->session, meter->link, &meter->options->scope, config,
				    sites, nr, err);
		meter->attach_s += clock_now() - start;
	}
	if (!meter->session.id) {
		meter->session = (struct session){};
		free(sites);
	}
	return ret;
}

static int attach(struct meter *meter, const struct probes *probes, struct error *err)
{
	const struct event_group *group = group_of(meter, probes);
	struct session_config config = {
		.allow_direct = probes->direct,
		.sampling = probes->sampling,
		.sample_every = meter->options->sample_every,
		.dilate_ns = probes->dilate_ns,
	};
	double start = clock_now();
	int ret;

	for (size_t i = 0; group && i < group->nr; i++)
		config.events[config.nr_events++] = &meter->events.events[group->events[i]];
	ret = uprobes_attach(&meter->uprobes, meter->link, &meter->catalog, meter->rec, probes->set,
			     &meter->options->scope, &config, err);
	meter->attach_s = clock_now() - start;
	ret = ret ?: attach_kernel(meter, probes->set, &config, err);
	if (ret) {
		uprobes_detach(&meter->uprobes);
		return ret;
	}
	meter->probes = *probes;
	meter->probes.timed = NULL;
	meter->last = xcalloc(meter->cpus.nr + 1, sizeof(*meter->last));
	note_skipped(meter);
	note_direct(meter);
	if (record_probe_set(meter))
		return 0;
	meter_detach(meter);
	return error_set(err, -ENOENT,
			 "none of the selected functions can be probed: their module is gone, the kernel refuses them, they begin with a loop, or they need --count-only");
}

static int set_probes(struct meter *meter, const struct probes *probes, struct error *err)
{
	const struct probes *now = &meter->probes;
	int ret = 0;

	if (now->set != probes->set || now->sampling != probes->sampling ||
	    now->direct != probes->direct ||
	    now->dilate_ns != probes->dilate_ns ||
	    group_of(meter, now) != group_of(meter, probes) ||
	    (now->timed && now->timed != probes->timed)) {
		meter_detach(meter);
		ret = probes->set ? attach(meter, probes, err) : 0;
	}
	if (ret || now->timed == probes->timed || !meter->session.sampling)
		return ret;
	meter->probes.timed = probes->timed;
	return session_sample_only(&meter->session, probes->timed, err);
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
	return catalog_refresh(&meter->catalog, err);
}

static int note_module_changes(struct meter *meter, struct error *err)
{
	struct strlist added = {};
	int ret;

	if (meter->running && meter->began < meter->modules_checked + MODULE_CHECK_S)
		return 0;
	meter->modules_checked = meter->began;
	meter->stale = catalog_is_stale(&meter->catalog, &added);
	ret = meter->stale && meter->session.id ? session_update_states(&meter->session, err) : 0;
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

/* @now is as meter->last. */
static int pull_sessions(struct meter *meter, struct totals *now, struct error *err)
{
	struct totals *more;
	int ret = collector_pull(meter->collector, any_session(meter), now, err);

	if (ret || !meter->session.id || !meter->uprobes.session.id)
		return ret;
	more = xcalloc(meter->cpus.nr + 1, sizeof(*more));
	ret = collector_pull(meter->collector, &meter->uprobes.session, more, err);
	for (size_t i = 0; i <= meter->cpus.nr; i++) {
		struct totals sum = { .cpu = now[i].cpu };

		if (!ret) {
			sum_add(&sum, &now[i]);
			sum_add(&sum, &more[i]);
			totals_clear(&more[i]);
		}
		totals_clear(&now[i]);
		now[i] = sum;
	}
	free(more);
	return ret;
}

/* Where the module cannot tell: the functions that were shared as the run began or ended. */
static int find_shared(struct meter *meter, struct names *shared, struct error *err)
{
	int ret;

	if (!meter->session.info.no_sharing_check)
		return 0;
	*shared = meter->shared;
	meter->shared = (struct names){};
	ret = sharing_read(&meter->shared, 1, err);
	for (size_t i = 0; i < meter->shared.list.nr; i++)
		names_add(shared, meter->shared.list.items[i]);
	return ret;
}

static int pull_deltas(struct meter *meter, struct run *run, struct error *err)
{
	struct totals *now = xcalloc(meter->cpus.nr + 1, sizeof(*now));
	struct names shared = {};
	int ret = find_shared(meter, &shared, err) ?: pull_sessions(meter, now, err);

	for (size_t i = 0; !ret && i <= meter->cpus.nr; i++) {
		struct totals *delta = i ? array_push(run->per_cpu, run->nr_per_cpu) : &run->totals;

		delta_between(delta, &meter->last[i], &now[i]);
		sharing_miss_samples(&shared, meter->rec, delta);
		bias_drop_samples(delta, meter->rec);
		totals_clear(&meter->last[i]);
		meter->last[i] = now[i];
	}
	names_clear(&shared);
	free(now);
	return ret;
}

/* What counting @totals cost less than if the callback had done it all. */
static double saved_by_direct_s(const struct session *session, const struct totals *totals)
{
	double calls = 0;

	for (size_t k = 0; session->nr_sites && k < totals->nr_counts; k++) {
		const struct site *site = bsearch(&totals->counts[k].function, session->sites,
						  session->nr_sites, sizeof(*site), order_u32);

		if (site && site->state == FNCOST_SITE_STATE_DIRECT)
			calls += totals->counts[k].calls;
	}
	return calls ? calls * (session->info.count_ns - session->info.direct_ns) * 1e-9 : 0;
}

/* The ledger holds both kinds of call, and each call of a program that is timed is an entry. */
static void price_probes(struct meter *meter, struct run *run)
{
	const struct kernel_info *info = &meter->session.info;
	const struct totals *totals = &run->totals;
	double calls = 0, user_calls = 0, counting_s = 0;
	/* A call that was refused was never timed. */
	double timed = (double)(totals->ledger.entries - totals->ledger.lost[LOSS_UNSAFE_CONTEXT] -
				totals->ledger.lost[LOSS_THROTTLED]);

	for (const struct count *c = totals->counts; c < totals->counts + totals->nr_counts; c++) {
		const struct function *function = &meter->rec->functions[c->function];
		bool in_user = function->flags & FUNCTION_APPLICATION;

		calls += c->calls;
		user_calls += in_user ? c->calls : 0;
		counting_s += c->calls * (in_user ? function->probe_ns : info->count_ns) * 1e-9;
		if (in_user && !(function->flags & FUNCTION_UNSAMPLED))
			timed -= c->calls;
	}
	run->probe_ns = user_calls ? 1e9 * counting_s / calls :
			meter->session.id ? info->count_ns : meter->uprobes.prices.counted_ns[0];
	run->probe_s = (calls - user_calls) * info->count_ns * 1e-9 -
		       saved_by_direct_s(&meter->session, totals) +
		       uprobes_cost_s(&meter->uprobes, totals);
	if (meter->session.sampling) {
		run->probe_s += fmax(timed, 0) * info->sample_ns * 1e-9;
		run->probe_error_ns = info->error_ns;
	}
	if (meter->uprobes.nr && !user_calls && meter->rec->recipe.command.nr)
		caveat_add(meter->rec,
			   "A run called none of the selected functions of a program. Check that -f names the very file that the command runs, and add -a if another process does.");
}

static void describe_probes(struct meter *meter, struct run *run)
{
	const struct event_group *group = group_of(meter, &meter->probes);
	const struct session *session = any_session(meter);
	struct strlist *names = &meter->rec->event_names;

	run->probe_set = meter->probe_set;
	run->sampled = session->sampling;
	for (size_t i = 0; group && i < session->nr_events; i++) {
		const char *name = meter->events.events[group->events[i]].name;
		int known = strlist_find(names, name);

		run->events[run->nr_events++] = known >= 0 ? (size_t)known : strlist_add(names, name);
	}
	price_probes(meter, run);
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

static int enable(struct meter *meter, bool on, struct error *err)
{
	struct session *sessions[] = {
		&meter->profiler.session, &meter->uprobes.session, &meter->session,
	};
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(sessions); i++)
		ret = sessions[i]->id ? session_enable(sessions[i], on, err) : 0;
	return ret;
}

int meter_begin(struct meter *meter, const struct probes *probes, struct error *err)
{
	int ret = !meter->link ? 0 : applications_check(meter->catalog.applications, err) ?:
		  follow_modules(meter, err) ?: set_probes(meter, probes, err);

	if (!ret && probes->profile_ns)
		ret = profiler_attach(&meter->profiler, meter->link, &meter->options->scope,
				      probes->profile_ns, err);
	if (ret)
		return ret;
	if (meter->running) {
		advance_deadline(meter);
		return 0;
	}
	sched_meter_begin(meter->options->sched);
	meter->cpu_began = scope_cpu_time(&meter->options->scope, meter->link);
	ret = enable(meter, true, err);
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
	if (!meter->running)
		ret = enable(meter, false, err);
	cpu_now = scope_cpu_time(&meter->options->scope, meter->link);
	used = cpu_time_between(&meter->cpu_began, &cpu_now);
	run->sched = sched_meter_end(meter->options->sched, meter->rec);

	if (!command)
		run->wall_s = now - meter->began;
	run->cpu_s = used.busy_s;
	run->steal_s = used.steal_s;
	run->time_s = modelled_time(meter, run->wall_s, &used);
	run->boot = meter->boot;
	run->probe_s = 0;
	meter->began = now;
	meter->cpu_began = cpu_now;
	if (!ret && meter->profiler.session.id)
		ret = profiler_detach(&meter->profiler, &meter->catalog.symbols, meter->rec, run, err);
	return ret ?: meter->probes.set ? read_probes(meter, run, err) : 0;
}

/* @outcome is the workload's error, if any, which has filled in @err. */
static int conclude(struct meter *meter, bool command, int outcome, struct run *run,
		    struct error *err)
{
	int ret = finish(meter, command, run, err) ?:
		  meter->link ? applications_check(meter->catalog.applications, err) : 0;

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
	struct run_events counted = {};

	if (ret) {
		run_clear(meter->rec, run);
		return ret;
	}
	if (meter->cannot_time && !probes->profile_ns)
		run_events_start(&counted, &meter->events, meter->rec->nr_runs,
				 &meter->options->scope, meter->rec);
	ret = run_workload(meter, command, &run->wall_s, err);
	run_events_stop(&counted, meter->rec, run);
	return conclude(meter, command->nr, ret, run, err);
}

void meter_drop_run(struct recording *rec)
{
	run_clear(rec, &rec->runs[--rec->nr_runs]);
}

void meter_close(struct meter *meter)
{
	meter_detach(meter);
	profiler_close(&meter->profiler);
	names_clear(&meter->shared);
	collector_destroy(meter->collector);
	cpulist_clear(&meter->cpus);
	event_list_clear(&meter->events);
	catalog_close(&meter->catalog);
	netlink_close(meter->link);
}
