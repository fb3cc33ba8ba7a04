/* SPDX-License-Identifier: GPL-2.0 */
/* What an ELF file takes from other files. The strings are the file's. */
#ifndef FNCOST_BINARY_LINKAGE_H
#define FNCOST_BINARY_LINKAGE_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

/* A pointer that the loader fills in. */
struct linkage_slot {
	uint64_t address;
	const char *name;
};

struct linkage {
	bool is_program;
	bool is_go;
	bool has_handlers;	/* for exceptions */
	const char **imports;	/* undefined symbols, and the libraries that it needs */
	size_t nr_imports;
	struct linkage_slot *slots;	/* by address */
	size_t nr_slots;
};

void linkage_read(struct linkage *linkage, Elf *elf);
void linkage_clear(struct linkage *linkage);
/* The symbol that the slot at @address is for, or NULL. */
const char *linkage_slot_name(const struct linkage *linkage, uint64_t address);
/* Up to @size bytes of the code at @address, which need be no function's; or NULL. */
const uint8_t *linkage_code(Elf *elf, uint64_t address, size_t *size);

#endif
