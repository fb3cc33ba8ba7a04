/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel that is used as it is: a build directory, or a packaged image with its headers. */
#ifndef FNCOST_LAB_PREBUILT_H
#define FNCOST_LAB_PREBUILT_H

#include "lab/lab.h"

struct prebuilt {
	const struct arch *arch;
	char *release;
	char *image;
	char *vmlinux;		/* NULL if there is none, like the next two */
	char *root;		/* has its installed lib/modules */
	char *makefile;		/* the directory to run make in, if it is not @headers */
	char *headers;
};

/* Clear @found even if this fails. */
int prebuilt_find(struct prebuilt *found, const char *path, struct error *err);
void prebuilt_clear(struct prebuilt *found);

#endif
