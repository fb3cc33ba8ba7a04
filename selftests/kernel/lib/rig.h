/* SPDX-License-Identifier: GPL-2.0 */
/* The module and the fixture, set up for a test. Anything that breaks here ends the test. */
#ifndef FNCOST_SELFTESTS_RIG_H
#define FNCOST_SELFTESTS_RIG_H

#include "measure/catalog.h"

extern struct rig {
	struct netlink *link;
	struct catalog catalog;
	struct recording *rec;
	struct cpulist cpus;	/* online at the start */
} rig;

struct watch {
	struct session session;
	struct totals totals;	/* of the last watch_read() */
};

/* Skips the whole program unless it runs as root. */
void rig_open(void);
/* After a module was loaded or unloaded. */
void rig_reload_symbols(void);
/* Ends the program if @ret is an error. */
void rig_must(int ret, const struct error *err);
/* A shell command's exit status. */
int rig_shell(const char *fmt, ...) PRINTF_LIKE(1, 2);
void rig_load_module(const char *name);
/* A number from the environment, which a guest takes from its kernel's command line. */
long rig_setting(const char *name, long otherwise);
/* Stay on the @n-th online CPU, or on any if @n is negative. */
void rig_pin(int n);
void rig_set_online(unsigned int cpu, bool online);
/*
 * Whether a nanosecond is an instruction. Emulated CPUs take turns on that one clock, so what
 * another runs lands in this one's calls: take all but the first offline for exact figures.
 */
bool rig_clock_counts_instructions(void);
void rig_set_others_online(bool online);
bool rig_has_lockdep(void);
/* Whether the loaded module times calls with a kretprobe for each function, as on ppc64le. */
bool rig_plain_kretprobes(void);
bool rig_is_preempt_rt(void);
/* Whether the kernel has them, on an architecture for which the module has a trampoline. */
bool rig_has_direct_calls(void);
/* See FNCOST_MAX_DIRECT and FNCOST_OWN_TRAMPOLINE in kmod/compat.h. */
bool rig_takes_few_direct_calls(void);
bool rig_uses_own_trampoline(void);
/* How many functions some tracer is attached to. */
size_t rig_traced_functions(void);

/* Run a job of the fixture. fixture_try() returns a negative errno. */
void fixture(const char *fmt, ...) PRINTF_LIKE(1, 2);
int fixture_try(const char *job);
/* Run a job in a child on the @n-th CPU. child_succeeds() waits for it. */
pid_t fixture_fork(int n, const char *job);
bool child_succeeds(pid_t pid);
/* That function is in vmlinux, and nothing else in a guest calls it. */
void call_vfs_fallocate(int times);

/* Attach to the functions of @pattern, and enable. NULL means the default scope, or counting. */
void watch_start(struct watch *watch, const char *pattern, const struct scope *scope,
		 const struct session_config *config);
/* Pull the totals of the @n-th online CPU, or of all if @n is negative. */
void watch_read(struct watch *watch, int n);
void watch_enable(struct watch *watch, bool on);
void watch_stop(struct watch *watch);

uint32_t rig_function(const char *name);
double watch_calls(const struct watch *watch, const char *name);
/* NAN if the function has no sample. */
double watch_inclusive(const struct watch *watch, const char *name, enum quantity q);
double watch_self(const struct watch *watch, const char *name, enum quantity q);
int64_t ledger_lost(const struct ledger *ledger);

#endif
