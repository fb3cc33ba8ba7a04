/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One boot in QEMU. The guest has the virtio ports stdout, stderr, files and status, which
 * end in files of those names, as its console does. It prints QEMU_IS_UP there once it runs.
 */
#ifndef FNCOST_LAB_QEMU_H
#define FNCOST_LAB_QEMU_H

#include "lab/arch.h"
#include "lab/task.h"

#define QEMU_IS_UP "guest is up"

enum accel { ACCEL_KVM, ACCEL_ICOUNT, ACCEL_TCG };

struct qemu {
	const struct arch *arch;
	const char *kernel;
	const char *initramfs;
	const char *cmdline;
	const char *directory;		/* for those files, and "qemu" with its own messages */
	const char *disk;		/* a raw image in that directory, or NULL */
	const char *cpu_features;	/* to add to an emulated CPU, each after a comma; or NULL */
	struct strlist options;		/* QEMU's, for the CPUs and the memory at least */
	const char *input;		/* QEMU's standard input, or NULL */
	enum accel accel;
	enum accel fallback;		/* becomes @accel if KVM does not bring the guest up */
	double timeout_s;		/* 0 for none, like the next */
	double silence_s;		/* for which the port "status" may have nothing new */
};

/* Whether KVM is worth a try. */
bool qemu_has_kvm(const struct arch *arch);
/* Returns once the guest has reset itself; or with -ETIMEDOUT, or an error of task_run(). */
int qemu_run(struct qemu *qemu, struct error *err);
bool qemu_is_up(const struct qemu *qemu);

#endif
