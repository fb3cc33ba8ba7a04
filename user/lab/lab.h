/* SPDX-License-Identifier: GPL-2.0 */
/* What ab and bisect work with: a tree, a cache, and a way to boot. A lab prints only by say(). */
#ifndef FNCOST_LAB_LAB_H
#define FNCOST_LAB_LAB_H

#include "analysis/api.h"
#include "lab/qemu.h"
#include "lab/tree.h"

/* A kernel that does not build, boot or run the workload. Another one may. */
#define EKERNEL ENOEXEC

struct workload {
	char *name;			/* in its suite; NULL for a command that was given alone */
	struct strlist record;		/* options for "fncost record" */
	struct strlist command;
};

struct lab_options {
	const char *source;
	const char *config;
	const char *cmdline;
	const char *side_cmdline[NR_SIDES];
	const char *setup;
	const char *host;
	const char *power_cycle;
	const char *boot_hook;
	const char *accel;
	const char *root;
	struct strlist with;
	struct strlist copy;
	unsigned int vm_cpus;
	unsigned int vm_memory_mib;
	unsigned int max_boots;
	double max_time_s;
	double boot_timeout_s;
	double cache_gb;
	bool dry_run;
	struct workload *workloads;
	size_t nr_workloads;
	struct compare_options judging;
	void (*say)(const char *fmt, ...) PRINTF_LIKE(1, 2);
};

struct kernel {
	char *name;		/* for messages */
	char *commit;		/* NULL unless it is a revision */
	bool is_snapshot;	/* of the working tree, so the commit is only in our clone */
	char *path;		/* of a build directory or an image, if it is not */
	const struct arch *arch;
	char *key;		/* a digest of all that it is made from */
	/* Once it is built. */
	char *directory;	/* in the cache; it has config and lib/modules */
	char *release;
	char *image;
	char *vmlinux;		/* NULL if there is none, like the next two */
	char *build_id;
	char *module;
};

/* One boot. The job is a directory, whose script "run" leaves the results in "out". */
struct boot_order {
	const struct kernel *kernel;
	const char *cmdline;
	const char *stage;	/* a directory that may be filled, and has the job at JOB_PLACE */
	const char *job;
	const char *log;
};

#define JOB_PLACE "fncost/job"

struct lab;

struct booter {
	/* Whether all is there that it needs for kernels of that architecture. */
	int (*check)(struct lab *lab, const struct arch *arch, struct error *err);
	/* Boot, run the job as root, and bring its results back. */
	int (*boot)(struct lab *lab, const struct boot_order *order, struct error *err);
	/* For the plan; for free(). */
	char *(*describe)(const struct lab *lab);
	const char *config;	/* the options that a kernel needs for it */
	/* Set lab->config to a default of its own, with what it was on top; or NULL. */
	int (*configure)(struct lab *lab, struct error *err);
	bool takes_vmlinux;	/* if that has an entry point, in place of the image */
};

extern const struct booter guest_booter, box_booter, hook_booter;
extern const char guest_config[] __attribute__((visibility("hidden")));

struct lab {
	const struct lab_options *options;
	const struct booter *booter;
	char *cache;
	int lock_fd;
	struct tree tree;		/* once a revision needs it */
	char *module_source;
	char *module_key;
	struct kernel **kernels;
	size_t nr_kernels;

	/* For revisions. */
	const struct arch *arch;
	char *config;			/* as given, or the box's */
	char *box_modules;		/* its lsmod, if its configuration is to be cut down */
	char *fragment;			/* that was given, and is laid over that */
	char *build_key;
	struct strlist make_options;
	bool config_was_told;

	enum accel accel;
	char *runs;			/* the directory of this question's boots */
	struct strlist boot_ids;
	size_t builds;
	size_t boots;
	double build_s;			/* the last of each, or 0 */
	double boot_s[2];		/* with causes, and without */
	bool cut_short;			/* by --max-time, so the question is still open */
};

/* Close it even if this fails. */
int lab_open(struct lab *lab, const struct lab_options *options, struct error *err);
/* A revision, "." for the working tree, a build directory or an image. The lab owns it. */
int lab_kernel(struct lab *lab, const char *name, struct kernel **kernel, struct error *err);
int lab_revision(struct lab *lab, const char *revision, struct kernel **kernel, struct error *err);
/* Once a revision has been named: any commit, by its hash. */
struct kernel *lab_commit(struct lab *lab, const char *commit);
/*
 * Check that the work can be done, and take up the boots of an unfinished attempt at it.
 * @question and the kernels so far say which work it is.
 */
int lab_begin(struct lab *lab, const char *question, struct error *err);
/* The question is answered, so asking it again measures again. */
void lab_finish(struct lab *lab);
void lab_close(struct lab *lab);

/* What will be built and how it will be booted, as lines. */
struct strlist lab_plan(const struct lab *lab);

#endif
