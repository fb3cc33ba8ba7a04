/* SPDX-License-Identifier: GPL-2.0 */
/* Where in a function a uprobe is hit once for each call. */
#ifndef FNCOST_COLLECT_UPROBE_ENTRY_H
#define FNCOST_COLLECT_UPROBE_ENTRY_H

#include "collect/uprobe/binary.h"

/* @entry becomes the part of @symbol from there on. Returns false if no such place is known. */
bool entry_find(const struct binary *binary, const struct elf_function *symbol,
		struct elf_function *entry);
/* How a uprobe runs the first instruction. Returns false if it must not be asked to. */
bool entry_opener(const char *arch, const struct elf_function *function,
		  enum fncost_opener *opener);

#endif
