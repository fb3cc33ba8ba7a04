// SPDX-License-Identifier: GPL-2.0
/* Booting in QEMU, which needs no root. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/initramfs.h"

#define DISK "disk"
#define DISK_BYTES (1L << 30)
/* An archive is in memory twice, and its working directory once more. */
#define ARCHIVE_COPIES 3
/* In the directory of a question's boots, which all have to run alike. */
#define NO_KVM "no-kvm"
#define KVM "kvm"

EMBED(guest_config, "lab/guest.config");

static int check(struct lab *lab, const struct arch *arch, struct error *err)
{
	const char *accel = lab->options->accel;

	lab->accel = !same_text(accel, "icount") && qemu_has_kvm(arch) ? ACCEL_KVM : ACCEL_ICOUNT;
	if (same_text(accel, "kvm") && lab->accel != ACCEL_KVM)
		return error_set(err, -ENOTSUP,
				 "KVM is not available for %s; see to /dev/kvm, or leave out --accel",
				 arch->name);
	return program_require(arch->qemu, arch->qemu_package, err) ?:
	       initramfs_check(lab->options, arch, err);
}

static char *describe(const struct lab *lab)
{
	const struct lab_options *o = lab->options;

	return xasprintf("in QEMU with %u CPU%s and %u MiB%s%s, %s", o->vm_cpus,
			 o->vm_cpus > 1 ? "s" : "",
			 o->vm_memory_mib, o->root ? " on " : "", o->root ?: "",
			 lab->accel == ACCEL_ICOUNT ? "counting instructions" :
			 o->accel ? "under KVM" :
			 "under KVM if that works, and otherwise counting instructions");
}

/* Returns the line in which the kernel gave up, for free(); or NULL. */
static char *keep_console(const char *directory, const char *log)
{
	char *console OWNED_TEXT = text_read(directory, "console");
	char *messages OWNED_TEXT = text_read(directory, "qemu");
	const char *panic = console ? strstr(console, "Kernel panic") : NULL;
	FILE *out = fopen(log, "ae");

	if (out) {
		fprintf(out, "--- the console:\n%s\n%s\n", console ?: "", messages ?: "");
		fclose(out);
	}
	return panic ? xstrndup(panic, strcspn(panic, "\r\n")) : NULL;
}

static int run(struct lab *lab, const struct boot_order *order, const char *directory,
	       const char *initramfs, struct error *err)
{
	char *cmdline OWNED_TEXT = xasprintf("rdinit=" INITRAMFS_INIT " softlockup_panic=1%s%s",
					     *order->cmdline ? " " : "", order->cmdline);
	const struct lab_options *o = lab->options;
	struct qemu qemu = {
		order->kernel->arch, order->kernel->image, initramfs, cmdline, directory, DISK,
		.accel = path_exists(lab->runs, NO_KVM) ? ACCEL_ICOUNT : lab->accel,
		.silence_s = o->boot_timeout_s,
	};
	enum accel tried = qemu.accel;
	struct stat st = {};
	int ret;

	qemu.fallback = o->accel || path_exists(lab->runs, KVM) ? qemu.accel : ACCEL_ICOUNT;
	stat(initramfs, &st);
	strlist_add(&qemu.options, "-smp");
	strlist_addf(&qemu.options, "%u", o->vm_cpus);
	strlist_add(&qemu.options, "-m");
	strlist_addf(&qemu.options, "%u",
		     o->vm_memory_mib + 256 * (unsigned int)(ARCHIVE_COPIES * st.st_size >> 28));
	ret = qemu_run(&qemu, err);
	strlist_clear(&qemu.options);
	if (ret || !qemu_is_up(&qemu))
		return ret;
	if (qemu.accel != tried)
		o->say("KVM did not bring the guest up, so it counts instructions.");
	return text_write(lab->runs, qemu.accel == ACCEL_KVM ? KVM : NO_KVM, "", err);
}

static int make_disk(const char *directory, struct error *err)
{
	char *path OWNED_TEXT = path_join(directory, DISK);
	int ret = text_write(directory, DISK, "", err);

	if (!ret && truncate(path, DISK_BYTES))
		return error_set(err, -errno, "cannot make the guest's disk %s: %m", path);
	return ret;
}

static int take_results(const struct boot_order *order, const char *directory, struct error *err)
{
	char *files OWNED_TEXT = path_join(directory, "files");
	struct stat st;

	if (stat(files, &st) || !st.st_size)
		return error_set(err, -EKERNEL, "the guest stopped before the job ended");
	return task_must(&(struct task){ WORDS("tar", "-xmf", files, "--no-same-owner", "out"),
					 .directory = order->job }, -EKERNEL,
			 "the guest's results are cut short", err);
}

static int boot(struct lab *lab, const struct boot_order *order, struct error *err)
{
	char *directory OWNED_TEXT = path_join(lab->runs, "guest"), *panic OWNED_TEXT = NULL;
	char *initramfs OWNED_TEXT = path_join(directory, "initramfs");
	int ret;

	path_remove(directory);
	ret = make_disk(directory, err) ?: initramfs_make(lab->options, order, initramfs, err) ?:
	      run(lab, order, directory, initramfs, err);
	panic = keep_console(directory, order->log);
	if (panic && !task_was_stopped(ret))
		ret = error_set(err, -EKERNEL, "the kernel panicked (%s)", panic);
	else if (ret == -ETIMEDOUT)
		ret = error_set(err, -EKERNEL, "the kernel hung: %s, which --boot-timeout sets",
				err->msg);
	ret = ret ?: take_results(order, directory, err);
	path_remove(directory);
	return ret;
}

const struct booter guest_booter = { check, boot, describe, guest_config, .takes_vmlinux = true };
