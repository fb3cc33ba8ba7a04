/* SPDX-License-Identifier: GPL-2.0 */
/* Giving this machine's programs to another, as links in a directory that is then archived. */
#ifndef FNCOST_LAB_PROGRAMS_H
#define FNCOST_LAB_PROGRAMS_H

#include "lab/task.h"

/* Into a root that has nothing else: the loader and libraries of @program, or its interpreter. */
int programs_add_needs(const char *root, const char *program, struct error *err);
/*
 * Beside another system's files: "bin/@name" in @directory runs @program by this machine's
 * loader and libraries, which go in "lib".
 */
int programs_add_wrapped(const char *directory, const char *program, const char *name,
			 struct error *err);

#endif
