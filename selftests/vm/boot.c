// SPDX-License-Identifier: GPL-2.0
/* Boots a guest for ./run, as "fncost ab" does. QEMU gets our standard input. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab/qemu.h"

#define EXIT_TIMEOUT 124

enum {
	ARCH = 1, DIRECTORY, KERNEL, INITRAMFS, CMDLINE, ICOUNT, TIMEOUT, CPU_FEATURES, QEMU_OPTIONS
};

int main(int argc, char **argv)
{
	struct qemu qemu = { .arch = argc > QEMU_OPTIONS ? arch_find(argv[ARCH]) : NULL,
			     .input = "/dev/stdin" };
	enum accel tried;
	struct error err;
	int ret;

	if (!qemu.arch) {
		fputs("usage: boot ARCH DIRECTORY KERNEL INITRAMFS CMDLINE ICOUNT TIMEOUT CPU_FEATURES OPTION...\n",
		      stderr);
		return 2;
	}
	qemu.directory = argv[DIRECTORY];
	qemu.kernel = argv[KERNEL];
	qemu.initramfs = argv[INITRAMFS];
	qemu.cmdline = argv[CMDLINE];
	qemu.timeout_s = strtod(argv[TIMEOUT], NULL);
	qemu.cpu_features = argv[CPU_FEATURES];
	qemu.options = (struct strlist){ argv + QEMU_OPTIONS, (size_t)argc - QEMU_OPTIONS };
	qemu.fallback = *argv[ICOUNT] ? ACCEL_ICOUNT : ACCEL_TCG;
	tried = !*argv[ICOUNT] && qemu_has_kvm(qemu.arch) ? ACCEL_KVM : qemu.fallback;
	qemu.accel = tried;

	ret = qemu_run(&qemu, &err);
	if (qemu.accel != tried)
		fputs("vm: KVM did not boot the guest; emulating instead\n", stderr);
	if (ret == -ETIMEDOUT)
		return EXIT_TIMEOUT;
	if (ret)
		fprintf(stderr, "vm: %s\n", err.msg);
	return !!ret;
}
