// SPDX-License-Identifier: GPL-2.0
/* The targets do nothing, so whatever they measure is the cost of the uprobes. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "collect/uprobe/price_targets.h"
#include "collect/uprobe/prices.h"
#include "math/api.h"
#include "util/api.h"

/* The median of the batches is proof against interrupts and preemption. */
#define BATCHES		9
#define BATCH_CALLS	16

#ifdef PRICE_CALLEES

/* The first three are numbered as their openers. */
enum target_kind {
	LEAF, STEPPED_LEAF, HINT_LEAF, UNTIMED_LEAF, CALLER, UNTIMED_CALLER, JUMPER, NR_TARGETS
};

static void (*const targets[NR_TARGETS])(void) = {
	price_leaf, price_stepped_leaf, price_hint_leaf, price_untimed_leaf, price_caller,
	price_untimed_caller, price_jumper,
};

/* Each figure is of one call of a target. */
struct trials {
	double wall_ns[NR_TARGETS];
	double self[NR_TARGETS][NR_QUANTITIES];
};

/* By name: with branch protection, only a landing pad may be called through a pointer. */
static double time_batch(enum target_kind target)
{
	double start = clock_now();

	for (int i = 0; i < BATCH_CALLS; i++) {
		if (target == LEAF)
			price_leaf();
		else if (target == STEPPED_LEAF)
			price_stepped_leaf();
		else if (target == HINT_LEAF)
			price_hint_leaf();
		else if (target == CALLER)
			price_caller();
		else if (target == UNTIMED_CALLER)
			price_untimed_caller();
		else if (target == JUMPER)
			price_jumper();
	}
	return (clock_now() - start) * 1e9 / BATCH_CALLS;
}

/* The program comes first. @data is an address, and becomes its offset in the file. */
static int to_offset(struct dl_phdr_info *info, size_t size __attribute__((unused)), void *data)
{
	__u64 *at = data;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const Elf64_Phdr *p = &info->dlpi_phdr[i];

		if (p->p_type == PT_LOAD && *at - info->dlpi_addr - p->p_vaddr < p->p_filesz) {
			*at += p->p_offset - info->dlpi_addr - p->p_vaddr;
			break;
		}
	}
	return 1;
}

/* The mean self cost of @target's samples since @before; NAN if there were none. */
static double self_since(const struct totals *before, const struct totals *now, uint32_t target,
			 int q)
{
	const struct sample *old = totals_sample(before, target), *new = totals_sample(now, target);

	if (!new)
		return NAN;
	return (new->self[q].sum - (old ? old->self[q].sum : 0)) /
	       (new->weight - (old ? old->weight : 0));
}

static int try_target(struct session *session, enum target_kind target, struct trials *trials,
		      struct error *err)
{
	double wall_ns[BATCHES], self[NR_QUANTITIES][BATCHES];
	const struct cpulist all = {};
	struct totals before, now;
	int ret = pull_totals(session, &all, &before, err);
	bool timed;

	for (int b = 0; b < BATCHES && !ret; b++) {
		double calls = totals_calls(&before, target);

		wall_ns[b] = time_batch(target);
		ret = pull_totals(session, &all, &now, err);
		for (int q = 0; q < NR_QUANTITIES; q++)
			self[q][b] = self_since(&before, &now, target, q);
		if (!ret && totals_calls(&now, target) != calls + BATCH_CALLS)
			ret = error_set(err, -EIO,
					"uprobes miss calls of this very program; its file system may not support them");
		totals_clear(&before);
		before = now;
	}
	timed = totals_sample(&before, target) && totals_sample(&before, target)->samples;
	totals_clear(&before);
	if (ret)
		return ret;

	if (!timed && session->sampling)
		return error_set(err, -EBUSY,
				 "another tracer is on this very program, so uprobes cannot be priced; try again");
	trials->wall_ns[target] = summary_median(wall_ns, BATCHES);
	for (int q = 0; q < NR_QUANTITIES; q++) {
		size_t nr = 0;

		for (int b = 0; b < BATCHES; b++)
			if (isfinite(self[q][b]))
				self[q][nr++] = self[q][b];
		trials->self[target][q] = summary_median(self[q], nr);
	}
	return 0;
}

static void derive_charges(struct session_charges *charges, const struct trials *trials)
{
	for (int q = 0; q < NR_QUANTITIES; q++) {
		double timed = trials->self[LEAF][q];

		if (q == Q_SLEEP_NS || q == Q_WAIT_NS)
			continue;
		charges->cost[FNCOST_CHARGE_TIMED][q] = timed;
		charges->cost[FNCOST_CHARGE_STEPPED][q] = trials->self[STEPPED_LEAF][q] - timed;
		charges->cost[FNCOST_CHARGE_HINT][q] = trials->self[HINT_LEAF][q] - timed;
		charges->cost[FNCOST_CHARGE_JUMP][q] = trials->self[JUMPER][q] - timed;
		charges->cost[FNCOST_CHARGE_CALLEE][q] =
			(trials->self[CALLER][q] - timed) / PRICE_CALLEES;
		charges->cost[FNCOST_CHARGE_COUNTED][q] =
			(trials->self[UNTIMED_CALLER][q] - timed) / PRICE_CALLEES;
	}
}

/* Most calls are made within another, and that costs a little more. */
static void derive(struct prices *prices, const struct trials *trials, bool sampling)
{
	const double *wall_ns = trials->wall_ns;
	double counted_ns = (wall_ns[UNTIMED_CALLER] - wall_ns[LEAF]) / PRICE_CALLEES;
	double timed_ns = sampling ? (wall_ns[CALLER] - wall_ns[LEAF]) / PRICE_CALLEES : NAN;

	*prices = (struct prices){};
	for (int i = 0; i < NR_OPENERS; i++) {
		prices->counted_ns[i] = counted_ns + wall_ns[i] - wall_ns[LEAF];
		prices->timed_ns[i] = timed_ns + wall_ns[i] - wall_ns[LEAF];
	}
	if (sampling)
		derive_charges(&prices->charges, trials);
}

int prices_measure(struct prices *prices, struct netlink *link,
		   const struct session_config *config, struct error *err)
{
	/* With no base, /proc/self/exe may be a loader that was given our path. */
	const char *self_path = getauxval(AT_BASE) ? "/proc/self/exe" : program_invocation_name;
	int fd = open(self_path, O_RDONLY | O_CLOEXEC), ret;
	size_t nr = NR_TARGETS + config->nr_uprobes;
	const struct scope self = { .pid = getpid() };
	struct session_config ours = *config;
	struct session_uprobe *uprobes;
	struct site *sites;
	struct trials trials = {};
	struct session session;

	if (fd < 0)
		return error_set(err, -errno, "cannot open %s to calibrate uprobes: %m", self_path);
	uprobes = xcalloc(nr, sizeof(*uprobes));
	sites = xcalloc(nr, sizeof(*sites));
	/* The more uprobes there are, the longer the kernel takes to find one. */
	for (size_t i = NR_TARGETS; i < nr; i++) {
		sites[i].function = SITE_HIDDEN;
		uprobes[i] = config->uprobes[i - NR_TARGETS];
		uprobes[i].request.timed = false;
	}
	for (uint32_t i = 0; i < NR_TARGETS; i++) {
		sites[i] = (struct site){ .function = i };
		uprobes[i] = (struct session_uprobe){
			fd, { .offset = (uintptr_t)targets[i], .timed = i != UNTIMED_LEAF }
		};
		dl_iterate_phdr(to_offset, &uprobes[i].request.offset);
	}
	ours.uprobes = uprobes;
	ours.nr_uprobes = nr;
	ours.charges = NULL;

	ret = session_start(&session, link, &self, &ours, sites, nr, err) ?:
	      session_enable(&session, true, err);
	for (enum target_kind target = 0; target < NR_TARGETS && !ret; target++)
		if (target != UNTIMED_LEAF)
			ret = try_target(&session, target, &trials, err);
	derive(prices, &trials, session.sampling);
	session_stop(&session);
	free(sites);
	free(uprobes);
	close(fd);
	return ret;
}

#else /* !PRICE_CALLEES */

int prices_measure(struct prices *prices __attribute__((unused)),
		   struct netlink *link __attribute__((unused)),
		   const struct session_config *config __attribute__((unused)), struct error *err)
{
	return error_set(err, -EOPNOTSUPP, "programs can be probed on x86-64 and arm64 only");
}

#endif
