// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "import/api.h"
#include "util/api.h"

struct output cli_output;

/* What is being written. A file gets it only once it is whole. */
static struct {
	FILE *stream;
	const char *path;
	char *data;
	size_t size;
} pending;

static int parse_format(const struct opt *opt, const char *text UNUSED, struct error *err)
{
	int before = (int)cli_output.format, now = opt->constant;

	if (before != OUTPUT_TEXT && before != now)
		return error_set(err, -EINVAL, "give --%s or --%s, not both",
				 output_options[(before < now ? before : now) - 1].name,
				 output_options[(before < now ? now : before) - 1].name);
	cli_output.format = now;
	return 0;
}

static int parse_path(const struct opt *opt, const char *text, struct error *err)
{
	return opt_text(opt, strcmp(text, "-") ? text : NULL, err);
}

int output_parse_limit(const struct opt *opt, const char *text, struct error *err)
{
	const struct opt limit = { opt->name, .to = &cli_output.limit, .max = INT_MAX };
	int ret = opt_uint(&limit, text, err);

	cli_output.limit = cli_output.limit ?: INT_MAX;
	return ret;
}

/* The formats come first, in the order of their enum. */
const struct opt output_options[] = {
	{ "json", 0, NULL, "print one JSON object", parse_format, .constant = OUTPUT_JSON },
	{ "html", 0, NULL, "print one HTML page, with charts",
	  parse_format, .constant = OUTPUT_HTML },
	{ "ktap", 0, NULL,
	  "be a kselftest: print KTAP, and exit with 0 (pass), 1 (fail) or 4 (skip)",
	  parse_format, .constant = OUTPUT_KTAP },
	{ "folded", 0, NULL, "print folded stacks, for flame graph tools",
	  parse_format, .constant = OUTPUT_FOLDED },
	{ "mail", 0, NULL, "print about 15 lines, to paste into a mail",
	  parse_format, .constant = OUTPUT_MAIL },
	{ "output", 'o', "FILE", "write there, and not to standard output",
	  parse_path, .to = &cli_output.path },
	{ "verbose", 'v', NULL, "leave nothing out", OPT_FLAG(cli_output.verbose) },
	{ "limit", 'n', "N", "the length of the lists (default: 10; 0 for all)",
	  .parse = output_parse_limit },
	{}
};

static int spare_inputs(const char *path, struct error *err)
{
	for (size_t i = 0; i < cli_output.inputs.nr; i++) {
		const char *input = cli_output.inputs.items[i];

		if (file_is_same(strcmp(input, "-") ? input : "/dev/stdin", path))
			return error_set(err, -EEXIST, "%s is an input; write to another file",
					 path);
	}
	return 0;
}

int output_check(const char *path, struct error *err)
{
	if (!path)
		return 0;
	if (spare_inputs(path, err))
		return -EEXIST;
	if (!draft_is_stream(path) && measurements_in(path))
		return error_set(err, -EEXIST,
				 "%s is a recording, a table of measurements or no text at all; write to another file, or remove it first",
				 path);
	return draft_check(path, err);
}

int output_check_apart(const char *path, const char *option, struct error *err)
{
	const char *report = cli_output.path;

	if (path && report && (!strcmp(path, report) || file_is_same(path, report)))
		return error_set(err, -EINVAL, "give -o and %s different files", option);
	return path ? spare_inputs(path, err) : 0;
}

FILE *output_open_file(const char *path)
{
	pending.path = path;
	pending.stream = alloc_checked(path ? open_memstream(&pending.data, &pending.size) :
					      stdout);
	return pending.stream;
}

FILE *output_open(void)
{
	return output_open_file(cli_output.path);
}

int output_close(struct error *err)
{
	FILE *stream = pending.stream;
	int ret = 0;

	if (!stream)
		return 0;
	pending.stream = NULL;
	if (fflush(stream) || ferror(stream))
		ret = error_set(err, -EIO, "cannot write the report: %m");
	if (!pending.path)
		return ret;
	/* A long measurement may have passed since the file was checked. */
	ret = ret ?: output_check(pending.path, err) ?:
	      draft_write(pending.path, pending.data, pending.size, err);
	fclose(stream);
	free(pending.data);
	return ret;
}
