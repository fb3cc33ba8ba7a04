// SPDX-License-Identifier: GPL-2.0
#include "cli/cli.h"
#include "daemon/api.h"

static const char *config_path;
static bool check_only, relearn;

static const struct opt options[] = {
	{ "config", 'c', "FILE", "read 'option = value' lines, and again on SIGHUP",
	  OPT_TEXT(config_path) },
	{ "check", 0, NULL, "check the options and the file, and exit", OPT_FLAG(check_only) },
	{ "relearn", 0, NULL, "take this kernel as the baseline; so does SIGUSR1",
	  OPT_FLAG(relearn) },
	{ OPT_FROM(config_options, NULL), .parse = recipe_keep, .to = &cli_recipe },
	{}
};

static int configure(struct daemon_config *config, void *typed, struct error *err)
{
	return config_load(config, typed, config_path, err);
}

static int run(const struct strlist *words, struct error *err)
{
	struct daemon_config first;
	struct live live;
	int ret;

	if (words->nr)
		return cli_usage("unexpected argument '%s'", words->items[0]);
	ret = configure(&first, &cli_recipe, err);
	if (!ret && !check_only) {
		const struct daemon_options how = { &live.source, configure, &cli_recipe, relearn };

		live_init(&live, &first.settings.meter, &first.recipe.events);
		ret = daemon_run(&how, err);
	}
	config_clear(&first);
	return ret;
}

const struct command daemon_command = {
	.name = "daemon",
	.summary = "keep testing the running kernel against a model",
	.usage = "fncost daemon [OPTION]...\n",
	.about = "Learn how the kernel's CPU time follows from its calls, and alert when the\n"
		 "same calls come to take longer. Calls are timed only in surveys.\n",
	.examples = "sudo fncost daemon --listen 9477\n",
	.options = options,
	.operands = OPERANDS_WORDS,
	.run = run,
};
