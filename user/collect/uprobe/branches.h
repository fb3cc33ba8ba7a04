/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the machine code of an x86-64 or arm64 function. */
#ifndef FNCOST_COLLECT_UPROBE_BRANCHES_H
#define FNCOST_COLLECT_UPROBE_BRANCHES_H

#include "binary/elf_file.h"
#include "uapi/fncost.h"

enum branch_kind {
	BRANCH_DIRECT,		/* to @target */
	BRANCH_THROUGH,		/* to what the pointer at @target holds */
	BRANCH_UNKNOWN,		/* through a register; or code that cannot be decoded */
};

struct branch {
	enum branch_kind kind;
	bool is_call;
	uint64_t target;
	uint64_t next;		/* the address after it */
};

/* The calls and jumps in @size bytes of code at @address. The caller frees @branches. */
size_t branches_find(const char *arch, const uint8_t *code, size_t size, uint64_t address,
		     struct branch **branches);
/* Whether @function moves to another stack, as the switch between two coroutines does. */
bool branches_switch_stacks(const char *arch, const struct elf_function *function);
/* How a uprobe runs the first instruction. Returns false if it must not be asked to. */
bool branches_opener(const char *arch, const struct elf_function *function,
		     enum fncost_opener *opener);

#endif
