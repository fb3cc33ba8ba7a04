/* SPDX-License-Identifier: GPL-2.0 */
/* Where the functions of one build lie, whichever kind of file told us. */
#ifndef FNCOST_BINARY_IMAGE_H
#define FNCOST_BINARY_IMAGE_H

#include "binary/elf_file.h"
#include "recording/api.h"

enum image_kind { IMAGE_RECORDING, IMAGE_ELF, IMAGE_MAP };

/* What an image knows of a function, beyond its struct function. */
struct place {
	uint32_t primary;	/* the function itself, unless it is an alias */
	unsigned int namesakes;
	int64_t extent;		/* the bytes up to the next function, or -1 */
	const uint8_t *code;	/* or NULL */
};

struct image {
	enum image_kind kind;
	char *arch;		/* as uname has it; NULL if unknown */
	bool kernel;		/* vmlinux or a module */
	bool exact_sizes;	/* if not, a size includes the padding that follows */
	/* Its path, functions and notes; runs only if the file was a recording. */
	struct recording *rec;
	struct place *places;	/* for each function of @rec */
	uint32_t *order;	/* the primaries, by module and then by offset */
	size_t nr;
	uint64_t origin;	/* the address of offset 0, outside modules */
	const struct elf_file *elf;	/* or NULL */
};

/* A line of a symbol table. */
struct image_symbol {
	const char *name;
	const char *module;	/* or NULL */
	uint64_t address;
	int64_t size;		/* or -1 */
	const uint8_t *code;
	bool text;		/* any other only ends the function before it */
};

const char *image_kind_name(enum image_kind kind);

/* Reorders @symbols. After an error, here and below, there is nothing to clear. */
int image_from_symbols(struct image *image, const char *path, struct image_symbol *symbols,
		       size_t nr, struct error *err);
/* @elf has to outlive the image. */
int image_from_elf(struct image *image, const struct elf_file *elf, struct error *err);
/* Takes over @rec, even on error. */
int image_from_recording(struct image *image, struct recording *rec, struct error *err);
void image_clear(struct image *image);

static inline const struct function *image_function(const struct image *image, size_t function)
{
	return &image->rec->functions[function];
}

/* The primary that stands for @function of @other, or -1. */
int image_match(const struct image *image, const struct recording *other, uint32_t function);
/* The function outside modules that holds @address, or -1. */
int image_function_at(const struct image *image, uint64_t address);

#endif
