/* SPDX-License-Identifier: GPL-2.0 */
/* Debug information for an ELF file, in it or in a file of its own. */
#ifndef FNCOST_BINARY_ELF_DEBUG_H
#define FNCOST_BINARY_ELF_DEBUG_H

#include "binary/elf_file.h"

/* In hex, for free(); or NULL. */
char *elf_debug_build_id(struct Elf *elf);
/* Set debug and debug_path, if a file that belongs to this build can be found. */
void elf_debug_attach(struct elf_file *file, const char *debug_dir);
/* The source file that defines @function, for free(); NULL without DWARF. */
char *elf_debug_source(const struct elf_file *file, const struct elf_function *function);

#endif
