/* SPDX-License-Identifier: GPL-2.0 */
/* A program or library, and the functions in it that can be probed. */
#ifndef FNCOST_COLLECT_UPROBE_BINARY_H
#define FNCOST_COLLECT_UPROBE_BINARY_H

#include <sys/stat.h>

#include "binary/api.h"
#include "uapi/fncost.h"

#define BINARY_UNSELECTED UINT32_MAX

struct binary_function {
	const struct elf_function *symbol;	/* the first of its aliases */
	size_t nr_aliases;
	uint32_t function;	/* in the recording, or BINARY_UNSELECTED */
};

struct binary {
	struct elf_file *elf;
	const char *name;	/* without its directory */
	struct stat opened;
	struct binary_function *functions;	/* by address */
	size_t nr;
};

/*
 * The path of @name, for free(); or NULL. One with no slash is looked for in
 * PATH or, if it is a library's, where the loader would look; and then here.
 */
char *binary_locate(const char *name);
int binary_open(struct binary *binary, const char *name, struct error *err);
void binary_close(struct binary *binary);
/* Fails if the path no longer leads to what was opened. */
int binary_check(const struct binary *binary, struct error *err);

/* Set @selected for each function that has a name like @glob. No match is an error. */
int binary_select(const struct binary *binary, const char *glob, bool *selected,
		  struct error *err);
/* Demangled, with any suffix of the compiler's. The caller frees it. */
char *binary_function_name(const struct binary_function *function);
/* The function whose code holds @address, or NULL. */
const struct binary_function *binary_function_at(const struct binary *binary, uint64_t address);

#endif
