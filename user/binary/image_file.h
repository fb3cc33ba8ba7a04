/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_BINARY_IMAGE_FILE_H
#define FNCOST_BINARY_IMAGE_FILE_H

#include "binary/image.h"

struct image_file {
	struct image image;
	struct elf_file *elf;	/* or NULL */
};

/* Read a recording, an ELF file or a System.map, told apart by content. */
int image_file_open(const char *path, struct image_file *file, struct error *err);
/* Also fine after a failure to open, and on all zeros. */
void image_file_close(struct image_file *file);

#endif
