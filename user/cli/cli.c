// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "import/measurements.h"
#include "render/doc/text.h"
#include "util/alloc.h"
#include "util/draft.h"
#include "util/suggest.h"

#define OPTION_LETTERS "-abcdefghijklmnopqrstuvwxyz"

const struct command *cli_command;
struct strlist cli_arguments;

static void PRINTF_LIKE(1, 0) complain(const char *fmt, va_list args)
{
	char *message = xvasprintf(fmt, args), *rest = message;

	fputs("fncost: ", stderr);
	/* It may quote a file that came by mail. */
	for (char *line; (line = strsep(&rest, "\n"));) {
		char *safe = text_escape(line);

		fprintf(stderr, "%s\n", safe);
		free(safe);
	}
	free(message);
}

void cli_warn(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
}

int cli_fail(const struct error *err)
{
	cli_warn("%s", err->msg);
	return cli_command->error_status;
}

int cli_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
	fprintf(stderr, "See 'fncost %s --help'.\n", cli_command->name);
	return cli_command->error_status;
}

/* The long options that the command's help names are the ones to suggest. */
static int unknown_option(const char *word)
{
	char *typed = alloc_checked(strndup(word, strcspn(word, "="))), *near;
	struct strlist known = {};
	int status;

	for (const char *at = cli_command->help; (at = strstr(at, " --")); at++) {
		char *name = xasprintf("%.*s", (int)strspn(at + 1, OPTION_LETTERS), at + 1);

		if (name[2] && strlist_find(&known, name) < 0)
			strlist_add(&known, name);
		free(name);
	}
	near = suggest_names(typed, &known);
	status = near ? cli_usage("unknown option %s; did you mean %s?", typed, near) :
			cli_usage("unknown option %s", typed);
	free(near);
	free(typed);
	strlist_clear(&known);
	return status;
}

int cli_other_option(int opt, char **argv)
{
	if (opt == 'h') {
		fputs(cli_command->help, stdout);
		return STATUS_OK;
	}
	if (opt == ':')
		return cli_usage("%s needs a value", argv[optind - 1]);
	if (optopt > ' ' && optopt <= '~')
		return cli_usage("unknown option -%c", optopt);
	return unknown_option(argv[optind - 1]);
}

int cli_parse_double(const char *option, const char *text, double min, double max,
		     double *value, struct error *err)
{
	char *end;

	*value = strtod(text, &end);
	if (end == text || *end || !(*value >= min && *value <= max))
		return error_set(err, -EINVAL, "%s takes a number from %g to %g, not '%s'",
				 option, min, max, text);
	return 0;
}

int cli_parse_uint(const char *option, const char *text, unsigned int min, unsigned int max,
		   unsigned int *value, struct error *err)
{
	char *end;
	long long n = strtoll(text, &end, 10);

	if (end == text || *end || n < min || n > max)
		return error_set(err, -EINVAL, "%s takes a whole number from %u to %u, not '%s'",
				 option, min, max, text);
	*value = (unsigned int)n;
	return 0;
}

int cli_parse_seconds(const char *option, const char *text, double *seconds, struct error *err)
{
	static const struct {
		const char *suffix;
		double seconds;
	} units[] = { { "", 1 }, { "ms", 1e-3 }, { "s", 1 }, { "m", 60 }, { "h", 3600 } };
	char *end;
	double n = strtod(text, &end);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (n > 0 && n < 1e9 && !strcmp(end, units[i].suffix)) {
			*seconds = n * units[i].seconds;
			return 0;
		}
	}
	return error_set(err, -EINVAL, "%s takes a time such as 90, 500ms, 10m or 2h, not '%s'",
			 option, text);
}

/* The report that is being made for a file, which gets it only once it is whole. */
static struct {
	const char *path;
	char *data;
	size_t size;
} pending;

int cli_output_check(const char *path, struct error *err)
{
	if (!path)
		return 0;
	if (!draft_is_stream(path) && measurements_in(path))
		return error_set(err, -EEXIST,
				 "%s is a recording, or a table of measurements; write to another file, or remove it first",
				 path);
	return draft_check(path, err);
}

int cli_output_open(const char *path, FILE **out, struct error *err)
{
	int ret = cli_output_check(path, err);

	*out = stdout;
	if (ret || !path)
		return ret;
	pending.path = path;
	*out = alloc_checked(open_memstream(&pending.data, &pending.size));
	return 0;
}

void cli_output_discard(FILE *out)
{
	if (out == stdout)
		return;
	fclose(out);
	free(pending.data);
}

int cli_output_close(FILE *out, struct error *err)
{
	int ret = 0;

	if (fflush(out) || ferror(out))
		ret = error_set(err, -EIO, "cannot write the report: %m");
	else if (out != stdout)
		ret = draft_write(pending.path, pending.data, pending.size, err);
	cli_output_discard(out);
	return ret;
}
