// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/address.h"
#include "daemon/config.h"
#include "daemon/config_file.h"

#define MIN_INTERVAL_S 0.01
#define AT(member) .offset = offsetof(struct daemon_config, member)

static int parse_address(const struct opt *opt, const char *text, struct error *err)
{
	union address address;

	return address_parse(&address, text, err) ?: opt_text(opt, text, err);
}

static const struct opt own_options[] = {
	{ "state", 0, "FILE", "the baseline and the history (default: /var/lib/fncost/state.fnc)",
	  opt_text, AT(state) },
	{ "listen", 0, "ADDR", "serve /metrics on a loopback PORT, IP:PORT or /socket",
	  parse_address, AT(listen) },
	{ "on-alert", 0, "CMD", "run this in a shell when an alert starts or ends",
	  opt_text, AT(on_alert) },
	{ "interval", 0, "TIME", "the length of a window (default: 10s)",
	  opt_seconds, AT(interval_s), .min = MIN_INTERVAL_S },
	{ "threshold", 0, "PCT", "the least slowdown to alert on (default: 2)",
	  opt_number, AT(threshold_pct), .min = 0.001, 1000 },
	{ "persist", 0, "N", "the fewest windows that make it last (default: 4)",
	  opt_uint, AT(persist), .min = 2, 100000 },
	{ "budget", 0, "PCT", "overhead allowed to the probes (default: 0.8)",
	  opt_number, AT(budget_pct), .min = 0.001, 100 },
	{ "min-load", 0, "PCT", "less of one CPU in the kernel is idle (default: 1)",
	  opt_number, AT(min_load_pct), .min = 0.001, 1e6 },
	{ "learn-windows", 0, "N", "windows to fit the model to (default: 90)",
	  opt_uint, AT(learn_windows), .min = 20, 100000 },
	{ "survey-windows", 0, "N", "windows with every function probed (default: 20)",
	  opt_uint, AT(survey_windows), .min = 5, 1000 },
	{ "survey-interval", 0, "TIME", "the length of those (default: up to 2s)",
	  opt_seconds, AT(survey_interval_s), .min = MIN_INTERVAL_S },
	{ "history", 0, "N", "the most windows to keep (default: 1000)",
	  opt_uint, AT(history), .min = 1, 100000 },
	{}
};

const struct opt config_options[] = {
	{ OPT_FROM(own_options, NULL) },
	{ OPT_FROM(settings_options, "cpu cgroup event sample-every threads") },
	{}
};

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

/* What was typed wins, and an empty value counts as not given. */
static int gather(struct recipe *recipe, const struct recipe *typed, const char *path,
		  struct error *err)
{
	struct opt *known = opt_expand(config_options, NULL);
	struct facts file = {};
	int ret = path ? config_file_read(path, &file, err) : 0;

	for (size_t i = 0; !ret && i < file.nr; i++)
		if (!opt_find(known, file.items[i].key))
			ret = error_set(err, -EINVAL,
					"%s: '%s' is not a setting; see 'fncost daemon --help'", path,
					file.items[i].key);
	strlist_extend(&recipe->events, &typed->events);
	for (struct opt *opt = known; !ret && opt->name; opt++) {
		const char *text = facts_get(&typed->options, opt->name) ?:
				   facts_get(&file, opt->name);

		opt->to = recipe;
		if (text && *text && !(typed->events.nr && !strcmp(opt->name, "event")))
			ret = recipe_keep(opt, text, err);
	}
	facts_clear(&file);
	free(known);
	return ret;
}

int config_load(struct daemon_config *config, const struct recipe *typed, const char *path,
		struct error *err)
{
	const struct scope *scope = &config->settings.meter.scope;
	struct recipe *recipe = &config->recipe;
	int ret;

	*config = config_defaults();
	ret = gather(recipe, typed, path, err) ?: recipe_parse(recipe, own_options, config, err) ?:
	      settings_parse(&config->settings, recipe, err);
	if (!facts_get(&recipe->options, "survey-interval"))
		config->survey_interval_s = fmin(config->survey_interval_s, config->interval_s);
	if (!ret && scope->cgroup && scope->cpus.nr)
		return error_set(err, -EINVAL,
				 "the kernel does not give a cgroup's time by CPU; leave out --cpu");
	return ret;
}

void config_clear(struct daemon_config *config)
{
	settings_clear(&config->settings);
	recipe_clear(&config->recipe);
}
