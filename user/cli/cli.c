// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/progress.h"
#include "render/doc/api.h"
#include "util/api.h"

const struct command *cli_command;
struct strlist cli_arguments;
struct recipe cli_recipe;

int cli_error_status(void)
{
	return cli_command->statuses ? STATUS_ABORT : STATUS_ERROR;
}

static void PRINTF_LIKE(1, 0) complain(const char *fmt, va_list args)
{
	char *message = xvasprintf(fmt, args), *rest = message;

	progress_show(NULL);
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
	return cli_error_status();
}

int cli_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
	fprintf(stderr, "See 'fncost %s --help'.\n", cli_command->name);
	return cli_error_status();
}

int cli_finish(int ret, const struct error *err)
{
	struct error why;

	if (output_close(&why)) {
		cli_warn("%s", why.msg);
		if (ret >= 0)
			return cli_error_status();
	}
	return ret < 0 ? cli_fail(err) : ret;
}
