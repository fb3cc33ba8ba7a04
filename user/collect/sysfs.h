/* SPDX-License-Identifier: GPL-2.0 */
/* The small files in /sys and /proc that describe the machine. */
#ifndef FNCOST_COLLECT_SYSFS_H
#define FNCOST_COLLECT_SYSFS_H

#include "util/api.h"

/* Goes before every path below. It is "", except where a test plants a machine. */
extern const char *sysfs_root;

/* The contents without the last newline, for the caller to free; or NULL, with errno. */
char *sysfs_read(const char *fmt, ...) PRINTF_LIKE(1, 2);
/* The same for a binary file, which is left whole. */
char *sysfs_read_bytes(const char *path, size_t *size);
/* The number that the file starts with, or @otherwise. */
long sysfs_read_long(long otherwise, const char *fmt, ...) PRINTF_LIKE(2, 3);
bool sysfs_exists(const char *fmt, ...) PRINTF_LIKE(1, 2);
/* Add the paths that match a shell pattern, sorted, and without sysfs_root. */
void sysfs_glob(struct strlist *paths, const char *fmt, ...) PRINTF_LIKE(2, 3);

/* Empty if the file is missing, or lists none. */
struct cpulist sysfs_read_cpus(const char *fmt, ...) PRINTF_LIKE(1, 2);
int sysfs_online_cpus(struct cpulist *cpus, struct error *err);

#endif
