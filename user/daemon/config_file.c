// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ini.h>

#include "daemon/config_file.h"
#include "util/api.h"

#define MAX_BYTES 65536

struct reader {
	struct facts *options;
	struct error why;	/* a line was refused */
};

/* Returns whether the line is good. */
static int take_line(void *data, const char *section, const char *key, const char *value)
{
	struct reader *reader = data;

	if (*section)
		return error_set(&reader->why, 0, "there are no sections; remove [%s]", section);
	if (facts_get(reader->options, key))
		return error_set(&reader->why, 0, "%s is set twice; remove one", key);
	facts_set(reader->options, key, value);
	return *key;
}

static int parse(const char *path, const char *text, struct facts *options, struct error *err)
{
	struct reader reader = { options, { "write a setting as KEY = VALUE" } };
	int line;

	/* To inih that is all one line, and so one comment. */
	if (strchr(text, '\r') && !strchr(text, '\n'))
		return error_set(err, -EINVAL, "%s ends its lines with CR alone; save it with LF",
				 path);
	/* A command may be long and have any character in it, and indentation means nothing. */
	ini_max_line = MAX_BYTES + 3;
	ini_allow_inline_comments = false;
	ini_allow_multiline = false;
	ini_stop_on_first_error = true;
	line = ini_parse_string(text, take_line, &reader);
	return line ? error_set(err, -EINVAL, "%s:%d: %s", path, line, reader.why.msg) : 0;
}

int config_file_read(const char *path, struct facts *options, struct error *err)
{
	int ret, fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t size;
	char *text;

	if (fd < 0)
		return error_set(err, -errno, "cannot read %s: %m", path);
	ret = file_read_all(fd, MAX_BYTES, &text, &size);
	close(fd);
	if (ret)
		return error_set(err, ret, "cannot read %s: %s", path, strerror(-ret));
	ret = strlen(text) == size ? parse(path, text, options, err) :
	      error_set(err, -EINVAL, "%s is not a text file; save it as UTF-8", path);
	free(text);
	return ret;
}
