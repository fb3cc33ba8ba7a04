// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "measure/catalog.h"
#include "render/list.h"

enum { OPT_EVENTS = 256, OPT_JSON };

static const char help[] =
	"Usage: fncost list [OPTION]... [GLOB]...\n"
	"\n"
	"List the functions that -f GLOB selects in the running kernel. A name also\n"
	"selects the compiler's clones of it, such as NAME.isra.0. NAME#2 is the second\n"
	"function of one name, and GLOB:mod:MODULE looks only in that module.\n"
	"FILE:GLOB looks in a program or library, as in 'libc.so.6:str*'.\n"
	"\n"
	"      --events           list the events for -e instead\n"
	"      --json             print one JSON object\n"
	"  -o, --output FILE      write the list to FILE\n"
	"\n"
	"Example:\n"
	"  sudo fncost list '*alloc*:mod:ext4'\n";

static int list_events(FILE *out, bool json, struct error *err)
{
	struct strlist names = {};
	int ret = events_available(&names);

	if (ret)
		error_format(err, "trying the events out needs CAP_PERFMON: run this with sudo");
	else
		render_event_list(out, &names, json);
	strlist_clear(&names);
	return ret;
}

static int list_functions(FILE *out, const struct strlist *patterns, bool json, struct error *err)
{
	struct recording *rec = recording_create();
	struct probe_set set = {};
	struct strlist kernel = {}, files = {};
	struct applications apps = {};
	struct catalog catalog = {};
	int ret;

	/* Only the kernel's symbols need root. */
	applications_sort_patterns(patterns, &kernel, &files);
	if (files.nr && !kernel.nr)
		ret = applications_select(&apps, &files, rec, &set, err);
	else
		ret = catalog_open(&catalog, err) ?:
		      catalog_select(&catalog, patterns, rec, &set, err);
	if (!ret)
		render_function_list(out, rec, json);
	free(set.functions);
	strlist_clear(&kernel);
	strlist_clear(&files);
	applications_clear(&apps);
	catalog_close(&catalog);
	recording_destroy(rec);
	return ret;
}

static int run_list(int argc, char **argv)
{
	static const struct option options[] = {
		{ "events", no_argument, NULL, OPT_EVENTS },
		{ "json", no_argument, NULL, OPT_JSON },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool events = false, json = false;
	const char *output = NULL;
	struct strlist patterns;
	struct error err;
	int opt, ret;
	FILE *out;

	while ((opt = getopt_long(argc, argv, ":ho:", options, NULL)) != -1) {
		if (opt == OPT_EVENTS)
			events = true;
		else if (opt == OPT_JSON)
			json = true;
		else if (opt == 'o')
			output = optarg;
		else
			return cli_other_option(opt, argv);
	}
	patterns = (struct strlist){ argv + optind, (size_t)(argc - optind) };
	if (events && patterns.nr)
		return cli_usage("--events takes no pattern");

	if (cli_output_open(output, &out, &err))
		return cli_fail(&err);
	ret = events ? list_events(out, json, &err) : list_functions(out, &patterns, json, &err);
	if (ret)
		cli_output_discard(out);
	return ret || cli_output_close(out, &err) ? cli_fail(&err) : STATUS_OK;
}

const struct command list_command = {
	.name = "list",
	.summary = "list the functions and events that can be measured",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = run_list,
};
