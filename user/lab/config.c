// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "lab/config.h"

/* An architecture's defconfig has more than this. */
#define WHOLE_SETTINGS 150

EMBED(small_config, "lab/small.config");
EMBED(needed_config, "lab/needed.config");

static bool is_setting(const char *line)
{
	return !strncmp(line, "CONFIG_", strlen("CONFIG_")) ||
	       !strncmp(line, "# CONFIG_", strlen("# CONFIG_"));
}

static struct strlist settings_of(const char *config)
{
	struct strlist lines OWNED_LIST = text_lines(config);
	struct strlist settings = {};

	for (size_t i = 0; i < lines.nr; i++)
		if (is_setting(lines.items[i]))
			strlist_addf(&settings, "%.*s", (int)strcspn(lines.items[i], "\r"),
				     lines.items[i]);
	return settings;
}

bool config_is_whole(const char *config)
{
	struct strlist settings OWNED_LIST = settings_of(config);

	return settings.nr >= WHOLE_SETTINGS;
}

/* kbuild keeps the first of two lines for one choice, so leave only the last for each option. */
char *config_wanted(const struct lab *lab)
{
	char *all OWNED_TEXT = xasprintf("%s\n%s\n%s\n%s",
					 config_is_whole(lab->config) ? "" : small_config,
					 lab->config ?: "", needed_config, lab->booter->config);
	struct strlist settings OWNED_LIST = settings_of(all), last OWNED_LIST = {};
	struct names options = {};

	for (size_t i = 0; i < settings.nr; i++) {
		const char *option = strstr(settings.items[i], "CONFIG_");
		char *name OWNED_TEXT = xstrndup(option, strcspn(option, "= "));
		size_t at = names_add(&options, name);

		if (at < last.nr)
			free(last.items[at]);
		else
			(void)array_push(last.items, last.nr);
		last.items[at] = xasprintf("%s\n", settings.items[i]);
	}
	names_clear(&options);
	return strlist_join(&last, "");
}

static bool turns_on(const char *setting)
{
	return *setting != '#' && !strstr(setting, "=n");
}

void config_tell(const struct lab *lab, const char *result)
{
	char *ours OWNED_TEXT = xasprintf("%s\n%s", needed_config, lab->booter->config);
	struct strlist given OWNED_LIST = settings_of(lab->config);
	struct strlist got OWNED_LIST = settings_of(result);
	struct strlist needed OWNED_LIST = settings_of(ours), added OWNED_LIST = {};
	struct strlist lost OWNED_LIST = {};
	char *list OWNED_TEXT = NULL;
	bool whole = config_is_whole(lab->config);

	for (size_t i = 0; whole && i < needed.nr; i++)
		if (strlist_find(&given, needed.items[i]) < 0 &&
		    strlist_find(&got, needed.items[i]) >= 0)
			strlist_add(&added, needed.items[i]);
	for (size_t i = 0; !whole && i < given.nr; i++)
		if (turns_on(given.items[i]) && strlist_find(&got, given.items[i]) < 0)
			strlist_add(&lost, given.items[i]);
	list = strlist_join(whole ? &added : &lost, ", ");
	if (added.nr)
		lab->options->say("Added to the configuration: %s.", list);
	if (lost.nr)
		lab->options->say("Not in the kernel, for want of what they depend on: %s.", list);
}
