// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/profile_sort.h"
#include "util/api.h"

enum key {
	KEY_SELF, KEY_TOTAL, KEY_CALLS, KEY_SAMPLES, KEY_PER_CALL, KEY_SELF_PER_CALL, KEY_SLEEP,
	KEY_WAIT, KEY_P50, KEY_P90, KEY_P99, KEY_IPC, KEY_NAME,
	KEY_EVENT,	/* and on, for each of event_names */
};

static const char *const key_names[KEY_EVENT] = {
	"self", "total", "calls", "samples", "per-call", "self-per-call", "sleep",
	"wait", "p50", "p90", "p99", "ipc", "name",
};

static int find_key(const char *name, const struct strlist *events)
{
	int event = strlist_find(events, name);

	for (int key = 0; key < KEY_EVENT; key++)
		if (!strcasecmp(name, key_names[key]))
			return key;
	return event < 0 ? -1 : KEY_EVENT + event;
}

int profile_sort_check(const char *key, const struct strlist *events, struct error *err)
{
	if (!key || find_key(key, events) >= 0)
		return 0;
	error_format(err, "cannot sort by '%.80s'; --sort takes", key);
	for (size_t i = 0; i < KEY_EVENT; i++)
		error_format(err, "%s %s,", err->msg, key_names[i]);
	return error_set(err, -EINVAL, "%s or an event that was counted", err->msg);
}

static double value_of(const struct profile_row *row, int key)
{
	switch (key) {
	case KEY_SELF:
		return row->self_total_ns;
	case KEY_TOTAL:
		return row->total_ns;
	case KEY_CALLS:
		return row->calls.value;
	case KEY_SAMPLES:
		return (double)row->samples;
	case KEY_PER_CALL:
		return row->costs[Q_CPU_NS].inclusive.value;
	case KEY_SELF_PER_CALL:
		return row->costs[Q_CPU_NS].self.value;
	case KEY_SLEEP:
		return row->costs[Q_SLEEP_NS].inclusive.value;
	case KEY_WAIT:
		return row->costs[Q_WAIT_NS].inclusive.value;
	case KEY_P50 ... KEY_P99:
		return row->latency_ns[key - KEY_P50];
	case KEY_IPC:
		return row->ipc;
	default:
		return row->costs[Q_EVENT + key - KEY_EVENT].inclusive.value;
	}
}

static int compare_rows(const void *a, const void *b, void *data)
{
	const struct profile_row *x = a, *y = b;
	int key = *(const int *)data, order = 0;

	if (key != KEY_NAME)
		order = (x->calls.value == 0) - (y->calls.value == 0) ?:
			order_descending(value_of(x, key), value_of(y, key)) ?:
			order_descending(x->calls.value, y->calls.value);
	return order ?: strcmp(x->function->name, y->function->name);
}

static void sort_table(struct profile_table *table, int key)
{
	if (table->nr)
		qsort_r(table->rows, table->nr, sizeof(*table->rows), compare_rows, &key);
}

const char *profile_sort(struct profile *profile, const char *name)
{
	int key = name ? find_key(name, &profile->rec->event_names) : -1;

	if (key < 0)
		key = profile->sampled ? KEY_SELF : KEY_CALLS;
	sort_table(&profile->all, key);
	for (size_t i = 0; i < profile->nr_cpus; i++)
		sort_table(&profile->cpus[i], key);
	return key < KEY_EVENT ? key_names[key] : name;
}
