// SPDX-License-Identifier: GPL-2.0
/*
 * What the module knows of functions by their names. Unsafe contexts are refused
 * in sample.c, and the kernel's return path is learnt in calibrate.c.
 */
#include <linux/kallsyms.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "arch.h"
#include "known.h"
#include "sites.h"

/* Counted, but never sampled. */
static const struct {
	const char *name;
	enum fncost_role role;
} denied[] = {
	/* The sampler uses these to take interrupts out of a sample. */
#ifdef CONFIG_PPC64
	{ "irq_enter", FNCOST_ROLE_IRQ_ENTER },
	{ "irq_exit", FNCOST_ROLE_IRQ_EXIT },
#else
	{ "irq_enter_rcu", FNCOST_ROLE_IRQ_ENTER },
	{ "irq_exit_rcu", FNCOST_ROLE_IRQ_EXIT },
#endif
	/* Is called by one task, and returns to another. */
	{ "__switch_to" },
	/* Is open when the sampler moves on to the next task's frames. */
	{ "__traceiter_sched_switch" },
	/* Return a second time, or in another kernel, with the hook long gone. */
	{ "swsusp_arch_suspend" },
	{ "swsusp_arch_resume" },
	{ "machine_kexec" },
	/* Unwinds the stack past the hook. */
	{ "bpf_throw" },
};

/*
 * Another tracer's kretprobe or fprobe links its hook above ours, and these
 * return in between: they would return to where that hook's function should.
 * Parts of names, so as to cover the helpers that come and go.
 */
static const char *const hooks_returns[] = {
	"kprobe", "kretprobe", "fprobe", "rethook", "pre_handler", "optimized_callback",
};

/*
 * Parts of the names of those that map a page for the hash MMU. They keep its PTE busy meanwhile,
 * so if the callback needs that very page, it faults for ever. No recursion guard helps there.
 */
static const char *const hash_fault_path[] = {
	"hash_fault", "hash_page", "hash_preload", "hash_gslot", "hash_failure", "hpte", "hpt_do_",
	"htab_convert", "find_linux_pte", "trace_hcall", "traceiter_hcall",
};

/* The ends of the names of functions that return how many bytes they moved. */
static const char *const returns_size[] = {
	"vfs_read", "vfs_write", "vfs_readv", "vfs_writev", "_read_iter", "_write_iter",
	"pipe_read", "pipe_write", "_sendmsg", "_recvmsg", "do_sendfile", "do_splice",
	"vfs_copy_file_range", "sys_getrandom",
};

static bool ends_with(const char *symbol, size_t len, const char *end)
{
	return len >= strlen(end) && str_has_prefix(symbol + len - strlen(end), end);
}

static enum fncost_role mark(struct fncost_site *site, const char *symbol)
{
	/* Clones such as "name.constprop.0" are as unsafe, but bound no interrupt. */
	size_t len = strcspn(symbol, ". ");

	for (size_t i = 0; i < ARRAY_SIZE(returns_size); i++)
		site->returns_size |= ends_with(symbol, len, returns_size[i]);

	for (size_t i = 0; i < ARRAY_SIZE(hooks_returns); i++)
		if (strnstr(symbol, hooks_returns[i], len))
			site->state = FNCOST_SITE_STATE_UNSAMPLED;

	for (size_t i = 0; i < ARRAY_SIZE(denied); i++) {
		if (strncmp(symbol, denied[i].name, len) || denied[i].name[len])
			continue;
		site->state = FNCOST_SITE_STATE_UNSAMPLED;
		if (!symbol[len])
			return denied[i].role;
	}
	return FNCOST_ROLE_PLAIN;
}

void fncost_known_refuse(struct fncost_sites *sites)
{
	char symbol[KSYM_SYMBOL_LEN];

	for (u32 i = 0; fncost_callback_can_fault() && i < sites->nr_requested; i++) {
		sprint_symbol_no_offset(symbol, sites->site[i].ip);
		for (size_t part = 0; part < ARRAY_SIZE(hash_fault_path); part++)
			if (strstr(symbol, hash_fault_path[part]))
				sites->site[i].state = FNCOST_SITE_STATE_UNTRACEABLE;
		cond_resched();
	}
}

void fncost_known_mark(struct fncost_sites *sites)
{
	struct fncost_site *by_role[FNCOST_ROLE_IRQ_EXIT + 1] = {};
	char symbol[KSYM_SYMBOL_LEN];

	for (u32 i = 0; i < sites->nr_requested; i++) {
		struct fncost_site *site = &sites->site[i];

		if (!fncost_site_counted(site))
			continue;
		sprint_symbol_no_offset(symbol, site->ip);
		by_role[mark(site, symbol)] = site;
		cond_resched();
	}

	/* With only one of the two, every interrupt would break the frames. */
	if (by_role[FNCOST_ROLE_IRQ_ENTER] && by_role[FNCOST_ROLE_IRQ_EXIT]) {
		by_role[FNCOST_ROLE_IRQ_ENTER]->role = FNCOST_ROLE_IRQ_ENTER;
		by_role[FNCOST_ROLE_IRQ_EXIT]->role = FNCOST_ROLE_IRQ_EXIT;
	}
}
