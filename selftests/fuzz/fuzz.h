/* SPDX-License-Identifier: GPL-2.0 */
/* libFuzzer targets. They share a program, and FUZZ_TARGET in the environment picks one. */
#ifndef FNCOST_SELFTESTS_FUZZ_H
#define FNCOST_SELFTESTS_FUZZ_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

struct fuzz_target {
	const char *name;
	/* @data has a NUL after it, and may be changed. Returns whether it was accepted. */
	bool (*run)(char *data, size_t size);
};

/* Each is ended by one with no name. */
extern const struct fuzz_target text_targets[], binary_targets[], system_targets[];

/* Emptied before each input. */
extern struct error fuzz_error;

/* Whether @ret is 0. If not, fuzz_error has to say why. */
bool fuzz_accepted(int ret);
/* Write a file in the scratch directory, which is also sysfs_root, and return its path. */
const char *fuzz_plant(const char *name, const void *data, size_t size);
/* End @text at the first @separator, and return what follows that, or "". */
char *fuzz_cut(char *text, char separator);

#endif
