// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "collect/sysfs.h"
#include "util/api.h"

/* A distribution's /proc/kallsyms comes to tens of megabytes. */
#define MAX_FILE_BYTES (256 << 20)

const char *sysfs_root = "";

static void PRINTF_LIKE(2, 0) format_path(char path[PATH_MAX], const char *fmt, va_list args)
{
	size_t root = (size_t)snprintf(path, PATH_MAX, "%.*s", PATH_MAX / 2, sysfs_root);

	vsnprintf(path + root, PATH_MAX - root, fmt, args);
}

static char *read_path(const char *path, size_t *size)
{
	char *data;

	errno = -file_read(path, MAX_FILE_BYTES, &data, size);
	return data;
}

char *sysfs_read_bytes(const char *path, size_t *size)
{
	char full[PATH_MAX];

	snprintf(full, sizeof(full), "%s%s", sysfs_root, path);
	return read_path(full, size);
}

static char *PRINTF_LIKE(1, 0) read_text(const char *fmt, va_list args)
{
	char path[PATH_MAX], *text;
	size_t size;

	format_path(path, fmt, args);
	text = read_path(path, &size);
	if (text && size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

char *sysfs_read(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = read_text(fmt, args);
	va_end(args);
	return text;
}

long sysfs_read_long(long otherwise, const char *fmt, ...)
{
	char *text, *end;
	va_list args;
	long value;

	va_start(args, fmt);
	text = read_text(fmt, args);
	va_end(args);
	if (!text)
		return otherwise;
	value = strtol(text, &end, 10);
	if (end == text)
		value = otherwise;
	free(text);
	return value;
}

bool sysfs_exists(const char *fmt, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, fmt);
	format_path(path, fmt, args);
	va_end(args);
	return !access(path, F_OK);
}

void sysfs_glob(struct strlist *paths, const char *fmt, ...)
{
	char pattern[PATH_MAX];
	va_list args;
	glob_t found;

	va_start(args, fmt);
	format_path(pattern, fmt, args);
	va_end(args);
	if (!glob(pattern, 0, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			strlist_add(paths, found.gl_pathv[i] + strlen(sysfs_root));
	globfree(&found);
}

struct cpulist sysfs_read_cpus(const char *fmt, ...)
{
	struct error ignored;
	struct cpulist cpus;
	va_list args;
	char *text;

	va_start(args, fmt);
	text = read_text(fmt, args);
	va_end(args);
	cpulist_parse(&cpus, text ?: "", &ignored);
	free(text);
	return cpus;
}

int sysfs_online_cpus(struct cpulist *cpus, struct error *err)
{
	static const char path[] = "/sys/devices/system/cpu/online";

	*cpus = sysfs_read_cpus("%s", path);
	return cpus->nr ? 0 : error_set(err, -ENOENT, "cannot read %s; is sysfs mounted?", path);
}
