// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/config.h"
#include "util/file.h"

#define MAX_BYTES 65536

struct daemon_config config_defaults(void)
{
	return (struct daemon_config){
		.state = "/var/lib/fncost/state.fnc",
		.interval_s = 10,
		.survey_interval_s = 2,
		.threshold_pct = 2,
		.budget_pct = 0.8,
		.min_load_pct = 1,
		.survey_windows = 20,
		.learn_windows = 90,
		.persist = 4,
		.history = 1000,
	};
}

static char *trim(char *s)
{
	char *end = s + strlen(s);

	while (end > s && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return s + strspn(s, " \t");
}

/* Only a whole line is a comment, since a command may have any character in it. */
static int parse(const char *path, char *text, struct facts *options, struct error *err)
{
	char *line;

	for (int number = 1; (line = strsep(&text, "\n")); number++) {
		char *value = trim(line), *key;

		if (!*value || *value == '#')
			continue;
		key = trim(strsep(&value, "="));
		if (!value || !*key)
			return error_set(err, -EINVAL, "%s:%d: write a setting as KEY = VALUE", path,
					 number);
		if (facts_get(options, key))
			return error_set(err, -EINVAL, "%s:%d: %s is set twice; remove one", path,
					 number, key);
		facts_set(options, key, trim(value));
	}
	return 0;
}

int config_read(const char *path, struct facts *options, struct error *err)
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
				     error_set(err, -EINVAL, "%s is not a text file", path);
	free(text);
	return ret;
}
