// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "util/file.h"

int output_take_option(struct output *output, int opt, char **argv)
{
	static const char *const names[] = { NULL, "json", "html", "ktap", "folded", "mail" };
	enum output_format format = opt - OPT_OUTPUT_FORMAT, before = output->format;

	if (opt == 'o') {
		output->path = optarg;
		return PARSED;
	}
	if (opt == 'v') {
		output->verbose = true;
		return PARSED;
	}
	if (opt <= OPT_OUTPUT_FORMAT)
		return cli_other_option(opt, argv);
	if (before != OUTPUT_TEXT && before != format)
		return cli_usage("give --%s or --%s, not both",
				 names[before < format ? before : format],
				 names[before < format ? format : before]);
	output->format = format;
	return PARSED;
}

int output_parse_limit(const char *text, unsigned int *limit, struct error *err)
{
	int ret = cli_parse_uint("--limit", text, 0, INT_MAX, limit, err);

	if (!ret && !*limit)
		*limit = UINT_MAX;
	return ret;
}

int output_spare(const char *path, const char *input, struct error *err)
{
	if (path && input && file_is_same(strcmp(input, "-") ? input : "/dev/stdin", path))
		return error_set(err, -EEXIST, "%s is an input; write to another file", path);
	return 0;
}

int output_check(const char *path, char *const *inputs, size_t nr, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < nr; i++)
		ret = output_spare(path, inputs[i], err);
	return ret ?: cli_output_check(path, err);
}
