/* SPDX-License-Identifier: GPL-2.0 */
/* The core PMUs of this machine, and what they will count. */
#ifndef FNCOST_COLLECT_PMU_PMU_H
#define FNCOST_COLLECT_PMU_PMU_H

#include <linux/perf_event.h>

#include "collect/pmu/events.h"

struct core_type {
	char *cpus;		/* NULL if all cores are alike */
	uint32_t pmu;		/* perf's type for it; ANY_PMU if all cores are alike */
	unsigned int first_cpu;	/* that is online */
	const struct event_prober *prober;	/* or NULL */
};

struct core_types {
	struct core_type items[MAX_CORE_TYPES];
	size_t nr;
};

int core_types_read(struct core_types *types, const struct event_prober *prober, struct error *err);
void core_types_clear(struct core_types *types);

/* What opens @code pinned, as the module does. */
struct perf_event_attr pmu_pinned_attr(const struct event_code *code);

/* Whether the PMU would accept the raw @code, but says that it never counts it. */
bool pmu_lacks_event(const struct event_code *code, const struct core_type *type);

/*
 * Whether @cpu will count all these at once, pinned as the module pins them.
 * Returns 0, -ENOSPC if one finds no counter, or perf_event_open()'s error.
 * It is a pointer so that tests can stand in for the hardware.
 */
extern int (*pmu_try)(const struct event_code *codes, size_t nr, unsigned int cpu);
/* The same on a core of that @type, by its prober. */
int core_type_try(const struct core_type *type, const struct event_code *codes, size_t nr);
/* How long a read of @code takes there, or NAN. */
double core_type_read_ns(const struct core_type *type, const struct event_code *code);

#endif
