// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cli/cli.h"
#include "measure/api.h"
#include "render/api.h"

static bool events;

static const struct opt options[] = {
	{ "events", 0, NULL, "list the events for -e instead", OPT_FLAG(events) },
	{ OUTPUT("json output") },
	{}
};

static int list_events(bool json, struct error *err)
{
	struct strlist names = {};
	int ret = events_available(&names);

	if (ret)
		error_format(err, "trying the events out needs CAP_PERFMON: run this with sudo");
	else
		render_event_list(output_open(), &names, json);
	strlist_clear(&names);
	return ret;
}

static int list_functions(const struct strlist *patterns, bool json, struct error *err)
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
		render_function_list(output_open(), rec, json);
	free(set.functions);
	strlist_clear(&kernel);
	strlist_clear(&files);
	applications_clear(&apps);
	catalog_close(&catalog);
	recording_destroy(rec);
	return ret;
}

static int run(const struct strlist *patterns, struct error *err)
{
	bool json = cli_output.format == OUTPUT_JSON;

	if (events && patterns->nr)
		return cli_usage("--events takes no pattern");
	return events ? list_events(json, err) : list_functions(patterns, json, err);
}

const struct command list_command = {
	.name = "list",
	.summary = "list the functions and events that can be measured",
	.usage = "fncost list [OPTION]... [GLOB]...\n",
	.about = "List the functions that -f GLOB selects in the running kernel. A name also\n"
		 "selects the compiler's clones of it, such as NAME.isra.0. NAME#2 is the second\n"
		 "function of one name, and GLOB:mod:MODULE looks only in that module.\n"
		 "FILE:GLOB looks in a program or library, as in 'libc.so.6:str*'.\n",
	.examples = "sudo fncost list '*alloc*:mod:ext4'\n",
	.options = options,
	.operands = OPERANDS_WORDS,
	.run = run,
};
