// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <zlib.h>

#include "collect/api.h"
#include "collect/machine/kernel_facts.h"
#include "recording/api.h"
#include "util/api.h"

#define MIN_HASH_DIGITS 7

static size_t padded(uint32_t size)
{
	return ((size_t)size + 3) & ~(size_t)3;
}

static void read_build_id(struct facts *facts)
{
	size_t size = 0, at = 0;
	char *notes = sysfs_read_bytes("/sys/kernel/notes", &size);
	Elf32_Nhdr note;	/* the same in both classes of ELF */

	while (notes && at + sizeof(note) <= size) {
		size_t name = at + sizeof(note), content;

		memcpy(&note, notes + at, sizeof(note));
		content = name + padded(note.n_namesz);
		at = content + padded(note.n_descsz);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) && !strcmp(notes + name, ELF_NOTE_GNU)) {
			char *id = xhex(notes + content, note.n_descsz);

			facts_set(facts, "kernel.build_id", id);
			free(id);
		}
	}
	free(notes);
}

/* "CONFIG_HZ=250", or "# CONFIG_KASAN is not set" */
static void read_config_line(struct facts *facts, char *line)
{
	bool unset = !strncmp(line, "# ", 2) && strstr(line, " is not set");
	char *name = unset ? line + 2 : line, *value, *key;

	if (strncmp(name, "CONFIG_", strlen("CONFIG_")) != 0)
		return;
	name += strlen("CONFIG_");
	value = strchr(name, unset ? ' ' : '=');
	if (!value)
		return;
	*value++ = '\0';
	value[strcspn(value, "\n")] = '\0';
	key = xasprintf("config.%s", name);
	facts_set(facts, key, unset ? "n" : value);
	free(key);
}

/* Frees @path. zlib reads a file that is not compressed as it is. */
static bool read_config_file(struct facts *facts, char *path)
{
	gzFile file = gzopen(path, "re");
	size_t before = facts->nr;
	char line[8192];

	free(path);
	if (!file)
		return false;
	while (gzgets(file, line, sizeof(line)))
		read_config_line(facts, line);
	gzclose(file);
	return facts->nr > before;
}

static void read_config(struct facts *facts, const char *release)
{
	if (!read_config_file(facts, xasprintf("%s/proc/config.gz", sysfs_root)) &&
	    !read_config_file(facts, xasprintf("%s/boot/config-%s", sysfs_root, release)))
		read_config_file(facts, xasprintf("%s/lib/modules/%s/config", sysfs_root, release));
}

static void read_cmdline(struct facts *facts)
{
	char *cmdline = sysfs_read("/proc/cmdline");

	if (cmdline)
		facts_set(facts, "cmdline", cmdline);
	free(cmdline);
}

static void read_modules(struct facts *facts)
{
	char *text = sysfs_read("/proc/modules"), *rest = text;

	for (const char *line; (line = strsep(&rest, "\n"));) {
		char *key = xasprintf("module.%.*s", (int)strcspn(line, " "), line);

		if (*line && strcmp(key, "module.fncost") != 0)
			facts_set(facts, key, "loaded");
		free(key);
	}
	free(text);
}

/* CONFIG_LOCALVERSION_AUTO ends a release in "-gHASH", and then "-dirty" if it is not quite that. */
static void read_commit(struct facts *facts, const char *release)
{
	const char *last = strrchr(release, '-') ?: "";

	if (!strncmp(last, "-g", 2) && strlen(last + 2) >= MIN_HASH_DIGITS &&
	    !last[2 + strspn(last + 2, "0123456789abcdef")])
		facts_set(facts, FACT_COMMIT, last + 2);
}

void kernel_facts_read(struct facts *facts)
{
	struct utsname uts = {};

	uname(&uts);
	read_cmdline(facts);
	read_config(facts, uts.release);
	read_build_id(facts);
	read_commit(facts, uts.release);
	facts_set(facts, "kernel.arch", uts.machine);
	facts_set(facts, "kernel.release", uts.release);
	facts_set(facts, "kernel.version", uts.version);
	read_modules(facts);
	redact_facts(facts);
}
