/* SPDX-License-Identifier: GPL-2.0 */
/* From a place in a kernel's code to its line of source, by DWARF. */
#ifndef FNCOST_BINARY_SOURCE_MAP_H
#define FNCOST_BINARY_SOURCE_MAP_H

#include <stdint.h>

#include "util/api.h"

struct source_map;

/* The strings last until the map is closed. Files are relative to the top of the source tree. */
struct source_line {
	const char *file;
	int line;
	const char *function;	/* that the line is in, which may have been inlined */
	const char *call_file;	/* where the outermost inlined function was called; or NULL */
	int call_line;
};

/* -ENODATA if neither the file nor its debug file has DWARF. */
int source_map_open(const char *path, struct source_map **map, struct error *err);
/* Looks where perf does, for a kernel of that build ID. NULL if there is none. */
struct source_map *source_map_find(const char *build_id, const char *release);
void source_map_close(struct source_map *map);

/* In hex, or NULL. */
const char *source_map_build_id(const struct source_map *map);
/* @function is named as in a recording. Returns false if its line is not known. */
bool source_map_line(struct source_map *map, const char *function, uint32_t offset,
		     struct source_line *line);

#endif
