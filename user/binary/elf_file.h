/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of an ELF file: a program, a library, a module or vmlinux. */
#ifndef FNCOST_BINARY_ELF_FILE_H
#define FNCOST_BINARY_ELF_FILE_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/api.h"

#define ELF_DEBUG_DIR "/usr/lib/debug"

struct elf_function {
	const char *name;	/* as the symbol table has it: not demangled, and not unique */
	uint64_t address;	/* in an object file, from the start of its text once loaded */
	uint64_t size;		/* up to the next symbol, if the table gives none */
	int64_t file_offset;	/* -1 if the file holds no code, as a debug file does not */
	const uint8_t *code;	/* @size bytes, or NULL likewise */
	unsigned int local_entry;	/* ppc64le: the bytes that local calls skip */
	bool global;
	bool indirect;		/* an IFUNC: this is the resolver, not what it chooses */
	bool label;		/* in code, but not declared a function */
};

struct elf_variable {
	const char *name;
	uint64_t address;
	uint64_t size;
};

struct elf_part {
	int fd;
	Elf *elf;
};

struct elf_file {
	char *path;
	char *arch;		/* as uname has it: "x86_64", "aarch64", "ppc64le", ... */
	char *build_id;		/* in hex, or NULL */
	bool relocatable;	/* a module or an object file */
	bool module;
	bool exported_only;	/* stripped, with no debug file: only dynamic symbols are left */
	char *debug_path;	/* the separate debug file, or NULL */
	/* By address; aliases are all there, with the best name first. At least one. */
	struct elf_function *functions;
	size_t nr_functions;
	/* What a file that is linked for a fixed address occupies; else both are 0. */
	uint64_t low;
	uint64_t high;
	/* Data that is linked at 0, as x86's per-CPU variables are; in no order. */
	struct elf_variable *variables;
	size_t nr_variables;
	struct elf_part image;
	struct elf_part debug;	/* elf is NULL if there is none */
	uint64_t *section_addresses;	/* by section index */
	size_t nr_sections;
};

/*
 * A separate debug file is looked for by build ID and by .gnu_debuglink, beside
 * @path and under @debug_dir (NULL for ELF_DEBUG_DIR). A file that is not ELF is
 * -ENOEXEC, and one with no function symbol -ENODATA.
 */
int elf_file_open(const char *path, const char *debug_dir, struct elf_file **file,
		  struct error *err);
void elf_file_close(struct elf_file *file);

/* The first of that name, or of the default version "name@@VERSION"; or NULL. */
const struct elf_function *elf_file_find(const struct elf_file *file, const char *name);
/*
 * If the first @size bytes of @path show a compressed file or a kernel's boot
 * image, say so in @err and return -ENOEXEC. Otherwise 0.
 */
int elf_file_refuse_packed(const char *path, const void *head, size_t size, struct error *err);

#endif
