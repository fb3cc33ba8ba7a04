// SPDX-License-Identifier: GPL-2.0
/*
 * That is the first instruction, unless the function jumps back to it. Most Go
 * functions do, after they have grown the stack, and pass their check of it once:
 *
 *	start:	cmp; jbe grow		(twice, for a very large frame)
 *		...
 *	grow:	call runtime.morestack; jmp start
 */
#include <fnmatch.h>
#include <stdlib.h>

#include "collect/uprobe/branches.h"
#include "collect/uprobe/entry.h"

static bool is_jump(const struct branch *branch, uint64_t target)
{
	return branch->kind == BRANCH_DIRECT && !branch->is_call && branch->target == target;
}

/* Whether branches[@back] ends the code that grows the stack, to which the first one leads. */
static bool ends_growing(const struct binary *binary, const struct branch *branches, size_t back)
{
	const struct binary_function *callee;

	if (back < 2 || branches[back - 1].kind != BRANCH_DIRECT)
		return false;
	callee = binary_function_at(binary, branches[back - 1].target);
	return callee && !fnmatch("runtime.morestack*", callee->symbol->name, 0) &&
	       branches->target >= branches[back - 2].next &&
	       branches->target < branches[back - 1].next;
}

bool entry_find(const struct binary *binary, const struct elf_function *symbol,
		struct elf_function *entry)
{
	struct branch *branches;
	size_t nr = branches_find(binary->elf->arch, symbol->code, symbol->size, symbol->address,
				  &branches);
	bool loops = false, grows = false;
	uint64_t skipped = 0;

	for (size_t i = 0; i < nr; i++) {
		if (!is_jump(&branches[i], symbol->address))
			continue;
		if (ends_growing(binary, branches, i))
			grows = true;
		else
			loops = true;
	}
	for (size_t i = 0; grows && i + 1 < nr && is_jump(&branches[i], branches->target); i++)
		skipped = branches[i].next - symbol->address;
	free(branches);

	*entry = *symbol;
	entry->address += skipped;
	entry->file_offset += (int64_t)skipped;
	entry->code += skipped;
	entry->size -= skipped;
	return !loops && grows == !!skipped;
}
