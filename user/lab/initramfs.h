/* SPDX-License-Identifier: GPL-2.0 */
/* The files of a guest: busybox or a root of the user's, the command, its drivers, and the job. */
#ifndef FNCOST_LAB_INITRAMFS_H
#define FNCOST_LAB_INITRAMFS_H

#include "lab/lab.h"

#define INITRAMFS_INIT "/fncost/init"

int initramfs_check(const struct lab_options *options, const struct arch *arch, struct error *err);
/* Fill the order's stage, and archive it as @path. */
int initramfs_make(const struct lab_options *options, const struct boot_order *order,
		   const char *path, struct error *err);

#endif
