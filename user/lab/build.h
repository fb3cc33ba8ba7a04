/* SPDX-License-Identifier: GPL-2.0 */
/* Making a kernel ready to boot, with its module. */
#ifndef FNCOST_LAB_BUILD_H
#define FNCOST_LAB_BUILD_H

#include "lab/lab.h"

/* Find the module's sources, and decide how make is called. */
int build_init(struct lab *lab, struct error *err);
/* The name of the program, for free(). */
char *build_compiler(const struct arch *arch);
/* Whether the compiler and kbuild's other tools are there. */
int build_check(const struct lab *lab, const struct kernel *kernel, struct error *err);
bool build_is_done(const struct lab *lab, const struct kernel *kernel);
/* -EKERNEL if it does not build. If only its module does not, it has none. */
int build_kernel(struct lab *lab, struct kernel *kernel, struct error *err);

#endif
