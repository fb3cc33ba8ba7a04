// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/hyperfine.h"
#include "import/json_text.h"
#include "recording/api.h"
#include "util/api.h"

#define COMMAND "command"
#define MAX_PARAMS 100

/* On standard output, the JSON follows hyperfine's summary. */
static const char *find_json(const char *text)
{
	const char *key = strstr(text, "\"results\"");

	for (const char *line = text; key && line < key; line += strcspn(line, "\n") + 1)
		if (line[strspn(line, " \t")] == '{')
			return line;
	return NULL;
}

bool hyperfine_recognise(const char *text)
{
	return find_json(text);
}

static char *text_of(const json_t *value)
{
	if (json_is_string(value))
		return xstrdup(json_string_value(value));
	return json_is_number(value) ? xasprintf("%.15g", json_number_value(value)) : xstrdup("");
}

static char *param_of(const json_t *result, const char *name)
{
	const json_t *value = json_object_get(json_object_get(result, "parameters"), name);

	return text_of(value || strcmp(name, COMMAND) != 0 ? value : json_object_get(result, COMMAND));
}

/*
 * hyperfine has put @value somewhere in @command, whose secrets are @marks. A value that is
 * also outside them, such as "1", is in a secret by chance unless it is all of it.
 */
static char *hide_param(const char *value, const char *command, const bool *marks)
{
	size_t length = strlen(value);
	const bool *secret = NULL;
	bool outside = false;

	for (const char *at = command; length && (at = strstr(at, value)); at += length) {
		const bool *here = marks + (at - command);

		if (!memchr(here, true, length)) {
			outside = true;
			continue;
		}
		if ((at == command || !here[-1]) && !here[length])
			return secret_hide_marked(value, here, NULL);
		secret = here;
	}
	return secret && !outside ? secret_hide_marked(value, secret, NULL) : xstrdup(value);
}

static struct strlist params_of(const struct recording *rec, const json_t *result)
{
	const char *command = json_string_value(json_object_get(result, COMMAND)) ?: "";
	bool *marks = secret_scan_text(command);
	struct strlist params = {};

	for (size_t i = 0; i < rec->param_names.nr; i++) {
		char *value = param_of(result, rec->param_names.items[i]);

		*array_push(params.items, params.nr) = hide_param(value, command, marks);
		free(value);
	}
	free(marks);
	return params;
}

/* Whether the parameters alone tell the results apart. */
static bool params_suffice(const json_t *results)
{
	struct names seen = {};
	const json_t *result;
	bool distinct;
	size_t i;

	json_array_foreach(results, i, result) {
		char *key = json_dumps(json_object_get(result, "parameters"), JSON_SORT_KEYS);

		names_add(&seen, key ?: "");
		free(key);
	}
	distinct = seen.list.nr == json_array_size(results);
	names_clear(&seen);
	return distinct;
}

static int name_columns(struct recording *rec, const json_t *results, struct error *err)
{
	static const struct metric memory = { "B", BETTER_LOWER, METRIC_INFO };
	const json_t *result, *value;
	const char *name;
	size_t i;

	json_array_foreach(results, i, result) {
		json_object_foreach(json_object_get(result, "parameters"), name, value) {
			if (rec->param_names.nr > MAX_PARAMS)
				return error_set(err, -EFBIG, "more than %d parameters",
						 MAX_PARAMS);
			if (strlist_find(&rec->param_names, name) < 0)
				strlist_add(&rec->param_names, name);
		}
		if (json_object_get(result, "memory_usage_byte"))
			metric_add(rec, "memory", &memory);
	}
	if (!params_suffice(results) && strlist_find(&rec->param_names, COMMAND) < 0)
		strlist_add(&rec->param_names, COMMAND);
	return 0;
}

static void add_run(struct recording *rec, const json_t *result, const struct strlist *params,
		    size_t i, double time_s)
{
	const json_t *memory = json_array_get(json_object_get(result, "memory_usage_byte"), i);
	struct run run = run_init(PHASE_MODEL);

	run.probe_set = recording_add_probe_set(rec, NULL, 0);
	run.time_s = time_s;
	run.wall_s = time_s;
	if (rec->param_names.nr)
		run.params = xcalloc(rec->param_names.nr, sizeof(*run.params));
	for (size_t k = 0; k < rec->param_names.nr; k++)
		run.params[k] = xstrdup(params->items[k]);
	if (rec->metric_names.nr) {
		run.metrics = xcalloc(1, sizeof(*run.metrics));
		run.metrics[0] = json_is_number(memory) ? json_number_value(memory) : NAN;
	}
	recording_add_run(rec, &run);
}

/* With -i, hyperfine times a run that fails like any other. A signal's code is null. */
static bool add_failure(struct recording *rec, const json_t *code)
{
	char *reason;

	if (!json_is_null(code) && json_number_value(code) == 0)
		return false;
	reason = json_is_null(code) ? xstrdup("was killed by a signal") :
				      xasprintf("exited with status %g", json_number_value(code));
	recording_add_failure(rec, 0, reason);
	free(reason);
	return true;
}

static int read_result(struct recording *rec, const json_t *result, size_t index,
		       const struct strlist *params, size_t *untimed, struct error *err)
{
	const json_t *times = json_object_get(result, "times"), *time;
	size_t i;

	if (!json_array_size(times))
		return error_set(err, -EINVAL,
				 "results[%zu] has no list of times; write the file with 'hyperfine --export-json'",
				 index);
	if (rec->nr_runs + rec->nr_failures + json_array_size(times) > MAX_RUNS)
		return error_set(err, -EFBIG, "more than %d runs", MAX_RUNS);
	json_array_foreach(times, i, time) {
		const json_t *code = json_array_get(json_object_get(result, "exit_codes"), i);
		double time_s = json_is_number(time) ? json_number_value(time) : NAN;

		if (!(time_s >= 0 && time_s <= MAX_VALUE))
			return error_set(err, -EINVAL, "results[%zu].times[%zu] is not a time in seconds",
					 index, i);
		if (add_failure(rec, code))
			continue;
		if (time_s >= 1 / MAX_VALUE)
			add_run(rec, result, params, i, time_s);
		else
			++*untimed;
	}
	return 0;
}

static int read_results(struct recording *rec, const json_t *results, struct error *err)
{
	const char *command = json_string_value(json_object_get(json_array_get(results, 0), COMMAND));
	int ret = name_columns(rec, results, err);
	size_t untimed = 0;

	recording_add_boot(rec, UNKNOWN_BOOT);
	rec->same_inputs = true;
	for (size_t i = 0; !ret && i < json_array_size(results); i++) {
		struct strlist params = params_of(rec, json_array_get(results, i));

		ret = read_result(rec, json_array_get(results, i), i, &params, &untimed, err);
		strlist_clear(&params);
	}
	if (!ret && !rec->nr_runs && !rec->nr_failures)
		return error_set(err, -ENODATA, "hyperfine's results have no time above zero");
	if (command)
		strlist_addf(&rec->notes, HYPERFINE_NOTE "%s'%s.", command,
			     json_array_size(results) > 1 ? " and others" : "");
	if (untimed)
		strlist_addf(&rec->notes,
			     "Left out, as too short for hyperfine to time without -N: %zu of the runs.",
			     untimed);
	return ret;
}

int hyperfine_read(struct recording *rec, const char *text, struct error *err)
{
	json_t *root;
	int ret = json_text_parse(text, find_json(text) ?: text, &root, err) ?:
		  read_results(rec, json_object_get(root, "results"), err);

	json_decref(root);
	return ret;
}
