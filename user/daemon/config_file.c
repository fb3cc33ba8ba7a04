// SPDX-License-Identifier: GPL-2.0
/*
 * Lines of KEY = VALUE. A value may be a long shell command, which inih, unless patched as in
 * Debian, would cut at " ;" or after 200 bytes.
 */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/config_file.h"
#include "util/api.h"

#define MAX_BYTES 65536

static int take_line(char *line, struct facts *options, struct error *err)
{
	char key[64], *end = strchr(line, '\0');
	int value = 0;

	while (end > line && isspace((unsigned char)end[-1]))
		*--end = '\0';
	line += strspn(line, " \t");
	if (!*line || *line == '#' || *line == ';')
		return 0;
	if (*line == '[')
		return error_set(err, -EINVAL, "there are no sections; remove %s", line);
	if (sscanf(line, "%63[^= \t] = %n", key, &value) != 1 || !value)
		return error_set(err, -EINVAL, "write a setting as KEY = VALUE");
	if (facts_get(options, key))
		return error_set(err, -EINVAL, "%s is set twice; remove one", key);
	facts_set(options, key, line + value);
	return 0;
}

int config_file_read(const char *path, struct facts *options, struct error *err)
{
	char *data, *text, *rest;
	struct error why;
	size_t size;
	int ret = file_read(path, MAX_BYTES, &data, &size);

	if (ret)
		return error_set(err, ret, "cannot read %s: %s", path, strerror(-ret));
	ret = utf8_read_text(data, size, &text, &why);
	free(data);
	if (ret)
		return error_set(err, -EINVAL, "%s is not a text file: %s", path, why.msg);
	rest = text;
	for (int number = 1; rest && !ret; number++) {
		ret = take_line(strsep(&rest, "\n"), options, &why);
		if (ret)
			error_set(err, ret, "%s:%d: %s", path, number, why.msg);
	}
	free(text);
	return ret;
}
