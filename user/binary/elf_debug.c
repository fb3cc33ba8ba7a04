// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "binary/elf_debug.h"
#include "util/api.h"

char *elf_debug_build_id(Elf *elf)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	return size > 0 ? xhex(id, (size_t)size) : NULL;
}

static bool belongs(const struct elf_file *file, Elf *debug, GElf_Word crc)
{
	char *id = elf_debug_build_id(debug);
	const char *bytes;
	size_t size;
	bool same;

	if (id && file->build_id) {
		same = !strcmp(id, file->build_id);
	} else {
		bytes = elf_rawfile(debug, &size);
		same = bytes && crc32_z(0, (const Bytef *)bytes, size) == crc;
	}
	free(id);
	return same;
}

static void try_debug_file(struct elf_file *file, const char *path, GElf_Word crc)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf *elf;

	if (fd < 0)
		return;
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf && elf_kind(elf) == ELF_K_ELF && belongs(file, elf, crc)) {
		file->debug = (struct elf_part){ fd, elf };
		file->debug_path = xstrdup(path);
		return;
	}
	elf_end(elf);
	close(fd);
}

void elf_debug_attach(struct elf_file *file, const char *debug_dir)
{
	GElf_Word crc = 0;
	const char *link = dwelf_elf_gnu_debuglink(file->image.elf, &crc);
	char *real = realpath(file->path, NULL);
	struct strlist paths = {};

	if (file->build_id)
		strlist_addf(&paths, "%s/.build-id/%.2s/%s.debug", debug_dir, file->build_id,
			     file->build_id + 2);
	if (link && real) {
		int dir = (int)(strrchr(real, '/') - real);

		strlist_addf(&paths, "%.*s/%s", dir, real, link);
		strlist_addf(&paths, "%.*s/.debug/%s", dir, real, link);
		strlist_addf(&paths, "%s%.*s/%s", debug_dir, dir, real, link);
	}
	for (size_t i = 0; i < paths.nr && !file->debug.elf; i++)
		if (!real || strcmp(paths.items[i], real) != 0)
			try_debug_file(file, paths.items[i], crc);
	strlist_clear(&paths);
	free(real);
}

/* The default would go on to ask a debuginfod server. */
static int find_no_more(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)data, (void)name, (void)base;
	(void)file, (void)link, (void)crc, (void)found;
	return -1;
}

/* libdwfl lays an object file out in its own way, so go by the symbol. */
static Dwarf_Die *unit_of(Dwfl_Module *module, const struct elf_file *file,
			  const struct elf_function *function)
{
	Dwarf_Addr address = function->address, bias = 0;
	int nr = dwfl_module_getsymtab(module);
	Dwarf_Die *unit = NULL;

	if (dwfl_module_getelf(module, &bias))
		address += bias;
	for (int i = 0; file->relocatable && i < nr; i++) {
		GElf_Sym sym;
		const char *name = dwfl_module_getsym_info(module, i, &sym, &address, NULL, NULL,
							   NULL);

		if (name && !strcmp(name, function->name))
			break;
	}
	/* Not every compiler writes .debug_aranges. */
	while ((unit = dwfl_module_nextcu(module, unit, &bias)))
		if (dwarf_haspc(unit, address - bias) > 0)
			break;
	return unit;
}

char *elf_debug_source(const struct elf_file *file, const struct elf_function *function)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_more,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *dwfl = dwfl_begin(&callbacks);
	const char *name = NULL;
	Dwfl_Module *module;
	Dwarf_Die *unit;
	char *source;

	if (!dwfl)
		return NULL;
	module = dwfl_report_offline(dwfl, "", file->debug_path ?: file->path, -1);
	dwfl_report_end(dwfl, NULL, NULL);
	unit = module ? unit_of(module, file, function) : NULL;
	if (unit)
		name = dwarf_diename(unit);
	source = name ? xstrdup(name) : NULL;
	dwfl_end(dwfl);
	return source;
}
