// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "binary/elf_file.h"
#include "binary/source_map.h"

struct source_map {
	struct elf_file *file;
	Dwarf *dwarf;
	const char *top;	/* the path of a file, of which the first @top_length bytes are the tree's */
	size_t top_length;
};

/* Not every compiler writes .debug_aranges. */
static bool find_unit(struct source_map *map, uint64_t address, Dwarf_Die *unit)
{
	Dwarf_CU *cu = NULL;

	while (!dwarf_get_units(map->dwarf, cu, &cu, NULL, NULL, unit, NULL))
		if (dwarf_haspc(unit, address) > 0)
			return true;
	return false;
}

static void find_top(struct source_map *map)
{
	static const char main_file[] = "init/main.c";
	const struct elf_function *start = elf_file_find(map->file, "start_kernel");
	Dwarf_Line *line;
	Dwarf_Die unit;

	line = start && find_unit(map, start->address, &unit) ? dwarf_getsrc_die(&unit, start->address) :
								NULL;
	map->top = (line ? dwarf_linesrc(line, NULL, NULL) : NULL) ?: "";
	map->top_length = (size_t)((strstr(map->top, main_file) ?: map->top) - map->top);
}

static const char *within_tree(const struct source_map *map, const char *path)
{
	if (path && !strncmp(path, map->top, map->top_length))
		path += map->top_length;
	while (path && !strncmp(path, "./", 2))
		path += 2;
	return path;
}

int source_map_open(const char *path, struct source_map **out, struct error *err)
{
	struct source_map *map = xcalloc(1, sizeof(*map));
	int ret = elf_file_open(path, NULL, &map->file, err);

	if (!ret) {
		map->dwarf = dwarf_begin_elf(map->file->debug.elf ?: map->file->image.elf, DWARF_C_READ,
					     NULL);
		if (!map->dwarf)
			ret = error_set(err, -ENODATA,
					"%s has no debug information; build it with CONFIG_DEBUG_INFO", path);
	}
	if (ret)
		source_map_close(map);
	else
		find_top(map);
	*out = ret ? NULL : map;
	return ret;
}

struct source_map *source_map_find(const char *build_id, const char *release)
{
	const char *home = getenv("HOME") ?: "";
	struct source_map *map = NULL;
	struct strlist paths = {};
	struct error err;

	/* Both come from a file that anybody may have made. */
	if (strlen(build_id) < 3 || strchr(build_id, '/') || strchr(release, '/'))
		return NULL;
	strlist_addf(&paths, ELF_DEBUG_DIR "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
	strlist_addf(&paths, "%s/.debug/.build-id/%.2s/%s/debug", home, build_id, build_id + 2);
	strlist_addf(&paths, "%s/.debug/.build-id/%.2s/%s/elf", home, build_id, build_id + 2);
	strlist_add(&paths, "vmlinux");
	strlist_addf(&paths, "/boot/vmlinux-%s", release);
	strlist_addf(&paths, ELF_DEBUG_DIR "/boot/vmlinux-%s", release);
	strlist_addf(&paths, "/lib/modules/%s/build/vmlinux", release);
	strlist_addf(&paths, ELF_DEBUG_DIR "/lib/modules/%s/vmlinux", release);
	for (size_t i = 0; !map && i < paths.nr; i++) {
		if (access(paths.items[i], R_OK) || source_map_open(paths.items[i], &map, &err) ||
		    same_text(source_map_build_id(map), build_id))
			continue;
		source_map_close(map);
		map = NULL;
	}
	strlist_clear(&paths);
	return map;
}

void source_map_close(struct source_map *map)
{
	if (!map)
		return;
	dwarf_end(map->dwarf);
	elf_file_close(map->file);
	free(map);
}

const char *source_map_build_id(const struct source_map *map)
{
	return map->file->build_id;
}

/* "name#2" is the second of its name, by address. */
static const struct elf_function *find_function(const struct elf_file *file, const char *name)
{
	size_t length = strcspn(name, "#");
	unsigned long nth = name[length] ? strtoul(name + length + 1, NULL, 10) : 1;

	for (const struct elf_function *f = file->functions; f < file->functions + file->nr_functions; f++)
		if (!strncmp(f->name, name, length) && !f->name[length] && !--nth)
			return f;
	return NULL;
}

static void note_call(struct source_map *map, Dwarf_Die *unit, Dwarf_Die *inlined,
		      struct source_line *line)
{
	Dwarf_Word file, number;
	Dwarf_Attribute attr;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attr), &file) ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attr), &number) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return;
	line->call_file = within_tree(map, dwarf_filesrc(files, file, NULL, NULL));
	line->call_line = (int)number;
}

/* Walk down the scopes that hold @address. dwarf_getscopes() would leave them at an inlined one. */
static void note_scopes(struct source_map *map, Dwarf_Die *unit, uint64_t address,
			struct source_line *line)
{
	Dwarf_Die die;

	for (int at_end = dwarf_child(unit, &die); !at_end;) {
		int tag = dwarf_tag(&die);

		if (dwarf_haspc(&die, address) <= 0) {
			at_end = dwarf_siblingof(&die, &die);
			continue;
		}
		if (tag == DW_TAG_inlined_subroutine && !line->call_file)
			note_call(map, unit, &die, line);
		if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_subprogram)
			line->function = dwarf_diename(&die) ?: line->function;
		at_end = dwarf_child(&die, &die);
	}
}

bool source_map_line(struct source_map *map, const char *function, uint32_t offset,
		     struct source_line *line)
{
	const struct elf_function *symbol = find_function(map->file, function);
	Dwarf_Line *row;
	Dwarf_Die unit;

	if (!symbol || offset >= symbol->size || !find_unit(map, symbol->address + offset, &unit))
		return false;
	row = dwarf_getsrc_die(&unit, symbol->address + offset);
	*line = (struct source_line){ .function = symbol->name };
	if (!row || dwarf_lineno(row, &line->line))
		return false;
	line->file = within_tree(map, dwarf_linesrc(row, NULL, NULL));
	note_scopes(map, &unit, symbol->address + offset, line);
	return line->file && line->line;
}
