// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "ktap.h"
#include "measure/sweep.h"

static struct error err;

/* Both texts are split at spaces. */
static int parse(struct sweep *sweep, const char *params, const char *text, struct strlist *command)
{
	struct strlist specs = {};
	int ret;

	strlist_split(&specs, params, ' ');
	strlist_split(command, text, ' ');
	ret = sweep_parse(sweep, &specs, command, &err);
	strlist_clear(&specs);
	return ret;
}

static char *command_of(const struct sweep *sweep, const struct strlist *command, size_t run)
{
	char **values = sweep_values(sweep, run), *line;
	struct strlist argv = {};

	sweep_expand(sweep, values, command, &argv);
	line = strlist_join(&argv, " ");
	for (size_t i = 0; i < sweep->names.nr; i++)
		free(values[i]);
	free(values);
	strlist_clear(&argv);
	return line;
}

static void each_round_has_each_combination(void)
{
	struct strlist command = {}, rounds[2] = {};
	struct sweep sweep;
	char *order[2];

	if (!CHECK(!parse(&sweep, "n=1,2,3 nn=a,{n}", "x -{n}{nn} ${HOME} {n}", &command)))
		return;
	for (size_t run = 0; run < 12; run++) {
		char *line = command_of(&sweep, &command, run);

		CHECK(strlist_find(&rounds[run / 6], line) < 0);
		strlist_add(&rounds[run / 6], line);
		free(line);
	}
	for (int i = 0; i < 2; i++) {
		CHECK(strlist_find(&rounds[i], "x -3a ${HOME} 3") >= 0);
		CHECK(strlist_find(&rounds[i], "x -1{n} ${HOME} 1") >= 0);
		order[i] = strlist_join(&rounds[i], ";");
		strlist_clear(&rounds[i]);
	}
	CHECK(strcmp(order[0], order[1]) != 0);
	free(order[0]);
	free(order[1]);
	sweep_clear(&sweep);
	strlist_clear(&command);
}

static void refused(const char *params, const char *why)
{
	struct strlist command = {};
	struct sweep sweep;

	CHECK(parse(&sweep, params, "x {n}", &command) < 0);
	CHECK_CONTAINS(err.msg, why);
	strlist_clear(&command);
}

static void bad_parameters(void)
{
	refused("n", "NAME=VALUE");
	refused("=1", "NAME=VALUE");
	refused("n=1,,2", "empty value");
	refused("n=1 n=2", "twice");
	refused("m=1", "write {m}");
}

int main(void)
{
	RUN(each_round_has_each_combination);
	RUN(bad_parameters);
	return ktap_done();
}
