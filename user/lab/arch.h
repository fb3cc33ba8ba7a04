/* SPDX-License-Identifier: GPL-2.0 */
/* How a kernel of each architecture is built and emulated. */
#ifndef FNCOST_LAB_ARCH_H
#define FNCOST_LAB_ARCH_H

struct arch {
	const char *name;	/* as uname has it */
	const char *kbuild;	/* for ARCH= */
	const char *option;	/* that only its configurations have */
	const char *target;	/* of make */
	const char *image;	/* which that makes */
	const char *triplet;	/* of Debian's cross compiler */
	const char *qemu;
	const char *qemu_package;
	const char *machine;
	const char *cpu;	/* to emulate */
	const char *bus;	/* the end of the names of QEMU's virtio devices */
	const char *bus_driver;
	const char *cmdline;
};

/* By uname's name or kbuild's; NULL for an unknown one. */
const struct arch *arch_find(const char *name);
/* That of a kernel's configuration, or NULL. */
const struct arch *arch_of_config(const char *config);
/* This program's; NULL if it is none of them. */
const struct arch *arch_native(void);

#endif
