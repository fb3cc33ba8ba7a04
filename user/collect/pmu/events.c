// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/pmu/event_local.h"
#include "collect/pmu/event_names.h"
#include "collect/pmu/event_sets.h"
#include "collect/pmu/events.h"
#include "collect/pmu/pmu.h"
#include "util/api.h"

static void set_names(struct strlist *names)
{
	for (size_t i = 0; i < nr_event_sets; i++)
		strlist_add(names, event_sets[i].name);
	strlist_add(names, EVENT_SET_ALL);
}

static int unknown_event(const char *name, struct error *err)
{
	char *stem = xstrndup(name, strcspn(name, ":")), *near;
	struct strlist known = {};
	struct event_code code;

	event_names_portable(&known);
	event_names_model(&known);
	event_names_local(&known);
	set_names(&known);
	near = suggest_names(name, &known);
	if (event_name_portable(stem, &code))
		error_format(err, "event '%s': modifiers are not supported; use '%s'", name, stem);
	else if (near)
		error_format(err, "unknown event '%s'; did you mean %s?", name, near);
	else
		error_format(err, "unknown event '%s'; see 'fncost list --events'", name);
	strlist_clear(&known);
	free(near);
	free(stem);
	return -ENOENT;
}

static bool has_pmu(const struct core_type *type)
{
	struct event_code cycles = { .type = PERF_TYPE_HARDWARE };
	int ret = core_type_try(type, &cycles, 1);

	return !ret || ret == -ENOSPC || ret == -EBUSY;
}

static int refused(const char *name, const struct core_type *type, int why, struct error *err)
{
	bool watchdog = sysfs_read_long(0, "/proc/sys/kernel/nmi_watchdog");

	if (why == -EACCES || why == -EPERM)
		return error_set(err, -EACCES,
				 "no permission to count event '%s'; run as root, or with CAP_PERFMON",
				 name);
	if (!sysfs_exists("/proc/sys/kernel/perf_event_paranoid"))
		return error_set(err, -EOPNOTSUPP,
				 "event '%s' needs a kernel with CONFIG_PERF_EVENTS", name);
	if (why == -ENOSPC || why == -EBUSY)
		return error_set(err, -ENOSPC,
				 "event '%s' finds no free counter; stop other users of the PMU%s",
				 name, watchdog ? ", such as the NMI watchdog (sysctl kernel.nmi_watchdog=0)" : "");
	if (why != -ENOENT && why != -EOPNOTSUPP && why != -EINVAL && why != -ENODEV)
		return error_set(err, why, "cannot open event '%s': %s", name, strerror(-why));
	if (!type->cpus && !has_pmu(type))
		return error_set(err, -ENODEV,
				 "event '%s' is not supported: this machine has no PMU, or its hypervisor hides it",
				 name);
	return error_set(err, -EOPNOTSUPP,
			 "event '%s' is not supported by %s%s; see 'fncost list --events'", name,
			 type->cpus ? "CPUs " : "this CPU", type->cpus ?: "");
}

/* Aim a portable @code at one type of core, and try it there. */
static int try_portable(struct event_code *code, const struct core_type *type)
{
	struct event_code aimed = *code;
	int ret;

	if (type->pmu == ANY_PMU || code->type == PERF_TYPE_SOFTWARE)
		return core_type_try(type, code, 1);
	if (code->type == PERF_TYPE_RAW) {
		code->type = type->pmu;
		return core_type_try(type, code, 1);
	}
	aimed.config |= (uint64_t)type->pmu << PERF_PMU_TYPE_SHIFT;
	ret = core_type_try(type, &aimed, 1);
	/* Before 6.6, Arm's PMUs refuse a type in the config, and go by the CPU. */
	if (ret == -ENOENT)
		return core_type_try(type, code, 1);
	*code = aimed;
	return ret;
}

static int resolve_code(const char *name, const struct core_type *type, struct event_code *code,
			struct error *err)
{
	int ret;

	if (event_name_portable(name, code)) {
		ret = try_portable(code, type);
	} else {
		ret = event_name_model(name, type->pmu, code, err);
		if (ret && event_name_local(name, type->pmu, code))
			ret = 0;
		if (ret)
			return ret;
		ret = core_type_try(type, code, 1);
	}
	if (!ret && pmu_lacks_event(code, type))
		ret = -EOPNOTSUPP;
	return ret ? refused(name, type, ret, err) : 0;
}

static void event_clear(struct event *event)
{
	for (size_t i = 0; i < event->nr_codes; i++)
		free(event->codes[i].cpus);
	free(event->name);
}

/* Returns -ENOENT, with no message, for an unknown name. */
static int add_event(struct event_list *list, const char *name, const struct core_types *types,
		     struct error *err)
{
	struct event event = {};

	for (size_t i = 0; i < list->nr; i++)
		if (!strcmp(list->events[i].name, name))
			return 0;
	for (size_t i = 0; i < types->nr; i++) {
		struct event_code code;
		int ret = resolve_code(name, &types->items[i], &code, err);

		if (ret) {
			event_clear(&event);
			return ret;
		}
		event.codes[event.nr_codes++] = code;
		if (code.type == PERF_TYPE_SOFTWARE || !types->items[i].cpus)
			break;
		event.codes[i].cpus = xstrdup(types->items[i].cpus);
	}
	event.name = xstrdup(name);
	*array_push(list->events, list->nr) = event;
	return 0;
}

static void add_defaults(struct event_list *list, const struct core_types *types)
{
	static const char *const defaults[] = { "cycles", "instructions" };
	struct error why;

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++) {
		int ret = add_event(list, defaults[i], types, &why);

		if (ret == -ENODEV)
			error_format(&why, "no cycles or instructions: this machine has no PMU, or its hypervisor hides it");
		if (ret && !list->missing)
			list->missing = xstrdup(why.msg);
	}
}

/* Returns whether this CPU has any member of the set, or -EACCES. */
static int add_members(struct event_list *list, const struct event_set *set,
		       const struct core_types *types, struct error *err)
{
	int found = 0;

	for (size_t m = 0; m < MAX_SET_MEMBERS && set->members[m]; m++) {
		struct strlist names = {};
		int ret = -ENOENT;

		strlist_split(&names, set->members[m], ' ');
		for (size_t i = 0; ret && ret != -EACCES && i < names.nr; i++)
			ret = add_event(list, names.items[i], types, err);
		strlist_clear(&names);
		if (ret == -EACCES)
			return ret;
		found |= !ret;
	}
	return found;
}

static const char *why_no_set(const struct core_types *types)
{
	return types->nr > 1 || has_pmu(&types->items[0]) ?
	       "this CPU offers none that fncost and libpfm4 know, or has no counter free" :
	       "this machine has no PMU, or its hypervisor hides it";
}

static int add_all_sets(struct event_list *list, const struct core_types *types, struct error *err)
{
	struct strlist lacking = {};
	int ret = 0;

	for (size_t i = 0; ret >= 0 && i < nr_event_sets; i++) {
		ret = add_members(list, &event_sets[i], types, err);
		if (!ret)
			strlist_add(&lacking, event_sets[i].name);
	}
	if (lacking.nr) {
		char *joined = strlist_join(&lacking, ", ");

		free(list->missing);
		list->missing = xasprintf("no events for %s: %s", joined, why_no_set(types));
		free(joined);
	}
	strlist_clear(&lacking);
	return ret < 0 ? ret : add_event(list, "page-faults", types, err);
}

/* Every set comes with cycles and instructions, which its events are read against. */
static int add_set(struct event_list *list, const char *name, const struct core_types *types,
		   struct error *err)
{
	add_defaults(list, types);
	if (!strcasecmp(name, EVENT_SET_ALL))
		return add_all_sets(list, types, err);
	for (size_t i = 0; i < nr_event_sets; i++) {
		int ret;

		if (strcasecmp(name, event_sets[i].name) != 0)
			continue;
		ret = add_members(list, &event_sets[i], types, err);
		if (!ret)
			return error_set(err, -EOPNOTSUPP,
					 "no events for %s: %s; see 'fncost list --events'", name,
					 why_no_set(types));
		return ret < 0 ? ret : 0;
	}
	return -ENOENT;
}

static int add_named(struct event_list *list, const struct strlist *names,
		     const struct core_types *types, struct error *err)
{
	struct strlist each = {};
	int ret = 0;

	for (size_t i = 0; i < names->nr; i++)
		strlist_split(&each, names->items[i], ',');
	for (size_t i = 0; !ret && i < each.nr; i++) {
		char *name = each.items[i] + strspn(each.items[i], " ");

		if (!*name)
			ret = error_set(err, -EINVAL, "an event's name is empty; write -e A,B");
		else
			ret = (*name == '@' ? add_set : add_event)(list, name, types, err);
		if (ret == -ENOENT)
			unknown_event(name, err);
	}
	strlist_clear(&each);
	return ret;
}

/* Whoever else holds counters, as the NMI watchdog does, holds them during the try-out too. */
static bool group_add(const struct event_list *list, struct event_group *group, size_t added,
		      const struct core_types *types)
{
	for (size_t i = 0; i < group->nr; i++)
		if (group->events[i] == added)
			return true;
	if (group->nr == MAX_RUN_EVENTS)
		return false;
	for (size_t type = 0; group->nr && type < types->nr; type++) {
		struct event_code codes[MAX_RUN_EVENTS];

		for (size_t i = 0; i <= group->nr; i++) {
			const struct event *event =
				&list->events[i < group->nr ? group->events[i] : added];

			codes[i] = event->codes[event->nr_codes > 1 ? type : 0];
		}
		if (core_type_try(&types->items[type], codes, group->nr + 1))
			return false;
	}
	group->events[group->nr++] = added;
	return true;
}

/* Cycles and instructions, which the other events are read against. */
static bool is_reference(const struct event *event)
{
	return event->codes[0].type == PERF_TYPE_HARDWARE &&
	       (event->codes[0].config & PERF_HW_EVENT_MASK) <= PERF_COUNT_HW_INSTRUCTIONS;
}

static void add_references(const struct event_list *list, struct event_group *group,
			   const struct core_types *types)
{
	for (size_t i = 0; i < list->nr; i++)
		if (is_reference(&list->events[i]))
			group_add(list, group, i, types);
}

static void make_groups(struct event_list *list, const struct core_types *types)
{
	struct event_group references = {};

	add_references(list, &references, types);
	*array_push(list->groups, list->nr_groups) = references;
	for (size_t i = 0; i < list->nr; i++) {
		struct event_group group = references;
		bool placed = false;

		for (size_t g = 0; !placed && g < list->nr_groups; g++)
			placed = group_add(list, &list->groups[g], i, types);
		if (placed)
			continue;
		if (!group_add(list, &group, i, types))
			group = (struct event_group){ .events = { i }, .nr = 1 };
		*array_push(list->groups, list->nr_groups) = group;
	}
	for (size_t g = 1; g < list->nr_groups; g++)
		add_references(list, &list->groups[g], types);
}

/* Of the first event that is the PMU's. */
static double time_read(const struct event_list *list, const struct core_types *types)
{
	for (const struct event *event = list->events; event < list->events + list->nr; event++)
		if (event->codes[0].type != PERF_TYPE_SOFTWARE)
			return core_type_read_ns(&types->items[0], &event->codes[0]);
	return NAN;
}

static void drop_slow_defaults(struct event_list *list)
{
	double read_ns = list->read_ns;

	event_list_clear(list);
	list->read_ns = read_ns;
	list->missing = xasprintf("no cycles or instructions: a read of the PMU takes %.0f ns, as in a virtual machine, and would disturb the calls; -e cycles,instructions counts them all the same",
				  read_ns);
}

int event_list_resolve(struct event_list *list, const struct strlist *names,
		       const struct event_prober *prober, struct error *err)
{
	bool named = names && names->nr;
	struct core_types types;
	int ret = core_types_read(&types, prober, err);

	*list = (struct event_list){};
	if (named) {
		ret = ret ?: add_named(list, names, &types, err);
	} else if (ret) {
		list->missing = xstrdup(err->msg);
		ret = 0;
	} else {
		add_defaults(list, &types);
	}
	list->read_ns = time_read(list, &types);
	if (ret)
		event_list_clear(list);
	else if (!named && list->read_ns > EVENT_SLOW_READ_NS)
		drop_slow_defaults(list);
	else if (list->nr)
		make_groups(list, &types);
	core_types_clear(&types);
	return ret;
}

void event_list_clear(struct event_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		event_clear(&list->events[i]);
	free(list->events);
	free(list->groups);
	free(list->missing);
	*list = (struct event_list){};
}

int events_available(struct strlist *names)
{
	struct event_list list = {};
	struct strlist known = {};
	struct core_types types;
	struct error ignored;
	int ret = core_types_read(&types, NULL, &ignored);

	event_names_portable(&known);
	if (!ret && (types.nr > 1 || has_pmu(&types.items[0]))) {
		event_names_model(&known);
		event_names_local(&known);
	}
	for (size_t i = 0; !ret && i < known.nr; i++)
		if (add_event(&list, known.items[i], &types, &ignored) == -EACCES)
			ret = -EACCES;
	for (size_t i = 0; i < list.nr; i++)
		strlist_add(names, list.events[i].name);
	strlist_clear(&known);
	set_names(&known);
	for (size_t i = 0; !ret && i < known.nr; i++)
		if (!add_set(&list, known.items[i], &types, &ignored))
			strlist_add(names, known.items[i]);
	event_list_clear(&list);
	strlist_clear(&known);
	core_types_clear(&types);
	return ret;
}
