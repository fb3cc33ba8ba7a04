// SPDX-License-Identifier: GPL-2.0
#include "cli/cli.h"
#include "cli/output.h"

int output_take_option(struct output *output, int opt, char **argv)
{
	static const char *const names[] = { NULL, "json", "html", "ktap", "folded" };
	enum output_format format = opt - OPT_OUTPUT_FORMAT, before = output->format;

	if (opt == 'o') {
		output->path = optarg;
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
