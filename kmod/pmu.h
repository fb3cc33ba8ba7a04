/* SPDX-License-Identifier: GPL-2.0 */
/* A session's perf events: pinned, one for each CPU and slot. */
#ifndef FNCOST_PMU_H
#define FNCOST_PMU_H

#include <linux/netlink.h>
#include <linux/perf_event.h>
#include <linux/workqueue.h>

#include "../uapi/fncost.h"

/* What to count in one slot on some of the CPUs: hybrid machines need several. */
struct fncost_event_code {
	cpumask_var_t cpus;
	u32 slot;
	u32 type;
	u64 config;
	u64 config1;
	u64 config2;
};

struct fncost_pmu_cpu {
	struct perf_event *event[FNCOST_MAX_EVENTS];
	bool stale;		/* the CPU came online, and its events did not */
};

struct fncost_pmu {
	struct fncost_pmu_cpu __percpu *cpu;
	unsigned int nr_events;
	unsigned int nr_codes;
	struct fncost_event_code code[FNCOST_MAX_EVENT_CODES];
	perf_overflow_handler_t on_overflow;	/* or NULL; it sets each period after the first */
	void *context;
	const struct cpumask *cpus;
	struct hlist_node hotplug;
	struct work_struct renew;
};

/* Returns the code to fill in, which starts with every CPU, or an error pointer. */
struct fncost_event_code *fncost_pmu_add_code(struct fncost_pmu *pmu, u32 slot);
int fncost_pmu_start(struct fncost_pmu *pmu, const struct cpumask *cpus,
		     struct netlink_ext_ack *extack);
/* Start its events, of which there is at least one, on @cpu, and time a read of one. */
int fncost_pmu_try(struct fncost_pmu *pmu, unsigned int cpu, u64 *read_ps,
		   struct netlink_ext_ack *extack);
/* With interrupts off. Returns false if an event is not counting right now. */
bool fncost_pmu_read(const struct fncost_pmu *pmu, u64 *values);
void fncost_pmu_free(struct fncost_pmu *pmu);

int fncost_pmu_module_init(void);
void fncost_pmu_module_exit(void);

#endif
