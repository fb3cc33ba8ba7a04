// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/module/threads.h"
#include "util/api.h"

#define CPU_DIR "/sys/devices/system/cpu"
/* By default. Below this, waking a thread and merging its totals costs more than it saves. */
#define CPUS_PER_READER 32

struct planner {
	struct threads *threads;
	const struct cpulist *scope;
	struct cpulist possible;
	struct cpulist online;
	struct cpulist left;		/* of the scope, with no reader yet */
};

/* Takes over @affinity. Returns false, and adds no reader, if none of @cpus is left. */
static bool add_reader(struct planner *p, const struct cpulist *cpus, struct cpulist affinity)
{
	struct thread_spec reader = { cpulist_copy(cpus), affinity };

	cpulist_intersect(&reader.cpus, &p->left);
	if (!reader.cpus.nr) {
		cpulist_clear(&reader.cpus);
		cpulist_clear(&reader.affinity);
		return false;
	}
	cpulist_subtract(&p->left, &reader.cpus);
	*array_push(p->threads->items, p->threads->nr) = reader;
	return true;
}

static struct cpulist online_left(const struct planner *p)
{
	struct cpulist cpus = cpulist_copy(&p->left);

	cpulist_intersect(&cpus, &p->online);
	return cpus;
}

/* Cut @cpus into @nr runs of equal length. */
static void add_shares(struct planner *p, const struct cpulist *cpus, size_t nr,
		       const struct cpulist *affinity)
{
	if (nr > cpus->nr)
		nr = cpus->nr;
	for (size_t i = 0; i < nr; i++) {
		size_t first = i * cpus->nr / nr, end = (i + 1) * cpus->nr / nr;

		add_reader(p, &(struct cpulist){ cpus->cpus + first, end - first },
			   cpulist_copy(affinity));
	}
}

/* @file lists the CPUs that go with one. If it is NULL, each is on its own. */
static void plan_siblings(struct planner *p, const char *file)
{
	for (size_t i = 0; i < p->online.nr; i++) {
		struct cpulist group = { &p->online.cpus[i], 1 };

		if (!cpulist_has(&p->left, p->online.cpus[i]))
			continue;
		if (!file) {
			add_reader(p, &group, cpulist_copy(&group));
			continue;
		}
		group = sysfs_read_cpus(CPU_DIR "/cpu%u/topology/%s", p->online.cpus[i], file);
		add_reader(p, &group, group);
	}
}

/* A kernel without NUMA has one node. Nodes with only memory are empty. */
static size_t list_nodes(const struct planner *p, struct cpulist **nodes)
{
	struct strlist paths = {};
	size_t nr = 0;

	*nodes = NULL;
	sysfs_glob(&paths, "/sys/devices/system/node/node[0-9]*/cpulist");
	for (size_t i = 0; i < paths.nr; i++)
		*array_push(*nodes, nr) = sysfs_read_cpus("%s", paths.items[i]);
	if (!nr)
		*array_push(*nodes, nr) = cpulist_copy(&p->online);
	strlist_clear(&paths);
	return nr;
}

static void plan_nodes(struct planner *p)
{
	struct cpulist *nodes;
	size_t nr = list_nodes(p, &nodes);

	for (size_t i = 0; i < nr; i++)
		add_reader(p, &nodes[i], nodes[i]);
	free(nodes);
}

static void plan_number(struct planner *p, size_t nr)
{
	struct cpulist cpus = online_left(p);

	add_shares(p, &cpus, nr, &(struct cpulist){});
	cpulist_clear(&cpus);
}

/* Where a reader that nobody placed is out of the way. */
static struct cpulist housekeeping_cpus(const struct planner *p)
{
	static const char *const reserved[] = { CPU_DIR "/isolated", CPU_DIR "/nohz_full" };
	size_t nr = p->possible.cpus[p->possible.nr - 1] + 1, size = CPU_ALLOC_SIZE(nr);
	cpu_set_t *allowed = xcalloc(1, size);
	/* The CPUs of a planted machine are not those that we run on. */
	bool any = *sysfs_root || sched_getaffinity(0, size, allowed);
	struct cpulist cpus = {};

	for (size_t i = 0; i < p->online.nr; i++)
		if (any || CPU_ISSET_S(p->online.cpus[i], size, allowed))
			*array_push(cpus.cpus, cpus.nr) = p->online.cpus[i];
	free(allowed);
	for (size_t i = 0; i < ARRAY_SIZE(reserved); i++) {
		struct cpulist list = sysfs_read_cpus("%s", reserved[i]);

		cpulist_subtract(&cpus, &list);
		cpulist_clear(&list);
	}
	cpulist_subtract(&cpus, p->scope);
	return cpus;
}

/* A node's counters are in its own memory, so its readers stay on it if they may. */
static void plan_default(struct planner *p)
{
	struct cpulist cpus = online_left(p), housekeeping, *nodes;
	size_t nr_nodes;

	if (cpus.nr <= CPUS_PER_READER) {
		cpulist_clear(&cpus);
		return;
	}
	housekeeping = housekeeping_cpus(p);
	nr_nodes = list_nodes(p, &nodes);
	for (struct cpulist *node = nodes; node < nodes + nr_nodes; node++) {
		struct cpulist near = cpulist_copy(node);

		cpulist_intersect(&near, &housekeeping);
		cpulist_intersect(node, &cpus);
		add_shares(p, node, (node->nr + CPUS_PER_READER - 1) / CPUS_PER_READER,
			   near.nr ? &near : &housekeeping);
		cpulist_clear(&near);
		cpulist_clear(node);
	}
	free(nodes);
	cpulist_clear(&housekeeping);
	cpulist_clear(&cpus);
}

/* As in perf, a CPU that the machine lacks is ignored, unless there is no other. */
static int parse_mask(const struct planner *p, const char *text, struct cpulist *cpus,
		      struct error *err)
{
	char *possible;

	if (cpulist_parse(cpus, text, err))
		return error_set(err, -EINVAL,
				 "--threads: '%.200s' is not a list of CPUs such as 0-3,8", text);
	cpulist_intersect(cpus, &p->possible);
	if (cpus->nr)
		return 0;
	possible = cpulist_format(&p->possible);
	error_format(err, "--threads: this machine has no CPU in '%.200s', only %s", text, possible);
	free(possible);
	return -EINVAL;
}

static int check_unread(const struct planner *p, const struct cpulist *cpus, struct error *err)
{
	for (size_t i = 0; i < p->threads->nr; i++)
		for (size_t k = 0; k < cpus->nr; k++)
			if (cpulist_has(&p->threads->items[i].cpus, cpus->cpus[k]))
				return error_set(err, -EINVAL,
						 "--threads: CPU %u has two readers; list it before only one slash",
						 cpus->cpus[k]);
	return 0;
}

static int plan_pair(struct planner *p, char *pair, struct error *err)
{
	struct cpulist cpus = {}, affinity = {};
	char *slash = strchr(pair, '/');
	int ret;

	if (!slash)
		return error_set(err, -EINVAL,
				 "--threads: '%.200s' is not CPUS/AFFINITY, as in 0-3/0:4-7/0", pair);
	*slash = '\0';
	ret = parse_mask(p, pair, &cpus, err) ?: parse_mask(p, slash + 1, &affinity, err) ?:
	      check_unread(p, &cpus, err);
	if (!ret && !add_reader(p, &cpus, cpulist_copy(&affinity)))
		ret = error_set(err, -EINVAL, "--threads: --cpu leaves out all of '%.200s'", pair);
	cpulist_clear(&cpus);
	cpulist_clear(&affinity);
	return ret;
}

static int plan_pairs(struct planner *p, const char *spec, struct error *err)
{
	struct strlist pairs = {};
	int ret = 0;

	strlist_split(&pairs, spec, ':');
	for (size_t i = 0; !ret && i < pairs.nr; i++)
		ret = plan_pair(p, pairs.items[i], err);
	strlist_clear(&pairs);
	return ret;
}

static int plan_spec(struct planner *p, const char *spec, struct error *err)
{
	size_t digits = strspn(spec, "0123456789");

	if (strchr(spec, '/'))
		return plan_pairs(p, spec, err);
	if (!*spec || !strcasecmp(spec, "cpu"))
		plan_siblings(p, NULL);
	else if (!strcasecmp(spec, "core"))
		plan_siblings(p, "thread_siblings_list");
	else if (!strcasecmp(spec, "package"))
		plan_siblings(p, "core_siblings_list");
	else if (!strcasecmp(spec, "numa"))
		plan_nodes(p);
	else if (!spec[digits] && digits <= 4 && strtoul(spec, NULL, 10))
		plan_number(p, strtoul(spec, NULL, 10));
	else
		return error_set(err, -EINVAL,
				 "--threads takes cpu, core, package, numa, a number from 1 to 9999, or CPUS/AFFINITY[:...] as in 0-3/0:4-7/0; not '%.200s'",
				 spec);
	return 0;
}

/* The CPUs that are offline now, or that the spec did not name, are read all the same. */
static void deal_out_rest(struct planner *p)
{
	struct threads *threads = p->threads;

	if (!threads->nr)
		add_reader(p, &p->left, (struct cpulist){});
	for (size_t i = 0; i < p->left.nr; i++)
		cpulist_add(&threads->items[i * threads->nr / p->left.nr].cpus, p->left.cpus[i]);
}

static int read_machine(struct planner *p, struct error *err)
{
	int ret = sysfs_online_cpus(&p->online, err);

	if (ret)
		return ret;
	p->possible = sysfs_read_cpus(CPU_DIR "/possible");
	if (!p->possible.nr)
		return error_set(err, -ENOENT, "cannot read " CPU_DIR "/possible; is sysfs mounted?");
	for (size_t i = 0; i < p->scope->nr; i++)
		if (!cpulist_has(&p->possible, p->scope->cpus[i]))
			return error_set(err, -EINVAL,
					 "there is no CPU %u: list CPUs that this machine has, as in 0-3,8",
					 p->scope->cpus[i]);
	p->left = cpulist_copy(p->scope->nr ? p->scope : &p->possible);
	return 0;
}

int threads_plan(struct threads *threads, const char *spec, const struct cpulist *scope,
		 struct error *err)
{
	struct planner p = { .threads = threads, .scope = scope };
	int ret;

	*threads = (struct threads){};
	ret = read_machine(&p, err);
	if (!ret && spec)
		ret = plan_spec(&p, spec, err);
	else if (!ret)
		plan_default(&p);
	if (ret)
		threads_clear(threads);
	else
		deal_out_rest(&p);
	cpulist_clear(&p.possible);
	cpulist_clear(&p.online);
	cpulist_clear(&p.left);
	return ret;
}

void threads_clear(struct threads *threads)
{
	for (size_t i = 0; i < threads->nr; i++) {
		cpulist_clear(&threads->items[i].cpus);
		cpulist_clear(&threads->items[i].affinity);
	}
	free(threads->items);
	*threads = (struct threads){};
}
