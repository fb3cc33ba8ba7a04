// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "analysis/profile/role.h"
#include "util/api.h"

#define SPIN_SLOW_PATH "*queued_spin_lock_slowpath"

static const struct {
	const char *pattern;
	enum role role;
} known[] = {
	{ "__const_udelay", ROLE_DELAY },
	{ "__[un]delay", ROLE_DELAY },
	{ "[un]delay", ROLE_DELAY },
	{ "__delay", ROLE_DELAY },
	{ "delay_tsc", ROLE_DELAY },
	{ "delay_loop", ROLE_DELAY },
	{ "delay_halt*", ROLE_DELAY },
	/* A kprobe's handler is a cost of the function that the kprobe is on. */
	{ "optimized_callback", ROLE_DELAY },
	{ "opt_pre_handler", ROLE_DELAY },
	{ "aggr_pre_handler", ROLE_DELAY },
	{ "msleep", ROLE_PAUSE },
	{ "msleep_interruptible", ROLE_PAUSE },
	{ "usleep_range*", ROLE_PAUSE },
	{ "schedule_timeout_*", ROLE_PAUSE },
	{ "schedule_hrtimeout", ROLE_PAUSE },
	{ "wait_for_completion*", ROLE_AWAIT },
	{ "synchronize_rcu*", ROLE_AWAIT },
	{ "*synchronize_srcu*", ROLE_AWAIT },
	{ "__wait_rcu_gp", ROLE_AWAIT },
	{ "*rcu_barrier*", ROLE_AWAIT },
	{ "flush_work", ROLE_AWAIT },
	{ "flush_delayed_work", ROLE_AWAIT },
	{ "__flush_work*", ROLE_AWAIT },
	{ SPIN_SLOW_PATH, ROLE_SPIN },
	{ "queued_*_lock_slowpath", ROLE_SPIN },
	{ "osq_lock", ROLE_SPIN },
	{ "osq_wait_next", ROLE_SPIN },
	{ "*_spin_on_owner", ROLE_SPIN },
	{ "*_optimistic_spin", ROLE_SPIN },
	{ "kvm_wait", ROLE_SPIN },
	/* These have their optimistic spinning inlined. */
	{ "__mutex_lock", ROLE_SPIN },
	{ "__ww_mutex_lock", ROLE_SPIN },
	{ "rwsem_down_*_slowpath", ROLE_SPIN },
	{ "rt*_slowlock*", ROLE_SPIN },
};

static bool matches(const char *pattern, const char *name)
{
	char plain[128];

	snprintf(plain, sizeof(plain), "%.*s", (int)function_plain_length(name), name);
	return !fnmatch(pattern, plain, 0);
}

bool role_waits_for_exit(const char *name)
{
	return matches("*sigtimedwait", name) || matches("do_wait", name);
}

static enum role role_of(const struct function *function, bool slow_path_probed)
{
	for (size_t k = 0; k < ARRAY_SIZE(known); k++)
		if (matches(known[k].pattern, function->name))
			return known[k].role;
	/* With the slow path timed apart, what is left of taking a lock is real work. */
	if (function->flags & FUNCTION_LOCK_TEXT)
		return slow_path_probed ? ROLE_BLOCK : ROLE_SPIN;
	return function->flags & FUNCTION_SCHED_TEXT ? ROLE_BLOCK : ROLE_WORK;
}

enum role *roles_assign(const struct recording *rec, const bool *probed)
{
	enum role *roles = xcalloc(rec->nr_functions + 1, sizeof(*roles));
	bool slow_path_probed = false;

	for (size_t f = 0; f < rec->nr_functions && !slow_path_probed; f++)
		slow_path_probed = probed[f] && !(rec->functions[f].flags & FUNCTION_UNSAMPLED) &&
				   strstr(rec->functions[f].name, "slowpath") &&
				   matches(SPIN_SLOW_PATH, rec->functions[f].name);
	for (size_t f = 0; f < rec->nr_functions; f++)
		if (probed[f])
			roles[f] = role_of(&rec->functions[f], slow_path_probed);
	return roles;
}
