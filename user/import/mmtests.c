// SPDX-License-Identifier: GPL-2.0
/*
 * A benchmark has operations, such as its numbers of clients, and each has samples in each
 * iteration. An operation becomes a metric, and the n-th samples of all of them a run.
 */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "import/json_text.h"
#include "import/lines.h"
#include "import/mmtests.h"
#include "import/outputs.h"

#define DATA "_ResultData"
#define ITERATIONS "iter-+([0-9])"
#define EXTRACT "'bin/extract-mmtests.pl -d work/log -b BENCHMARK -n NAME --print-json'"

/* Of _DataType, which releases before _PreferredVal have. The first are units of time. */
#define FIRST_RATE_TYPE 8
#define LAST_RATE_TYPE 17

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

static bool is_json(const char *text)
{
	return text[strspn(text, " \t\n")] == '{' && strstr(text, "\"" DATA "\"");
}

/* "OPERATION ITERATION SAMPLE VALUE", where the value has decimals. */
static bool is_sample(const struct lines *lines)
{
	return lines->words.nr == 4 && matches("+([0-9])", lines_word(lines, 1)) &&
	       matches("+([0-9])", lines_word(lines, 2)) &&
	       matches("?(-)+([0-9]).+([0-9])", lines_word(lines, 3));
}

static bool is_header(const struct lines *lines)
{
	return !strcmp(lines_word(lines, 0), "Operation") && !strcmp(lines_word(lines, 1), "Sample");
}

static bool is_summary(const struct lines *lines)
{
	return matches("[AH]mean", lines_word(lines, 0)) && strstr(lines->line, "0.00%");
}

static bool has_samples(const char *text)
{
	struct lines lines = { .rest = text };
	bool found = lines_next(&lines) && (is_header(&lines) || is_sample(&lines)) &&
		     lines_next(&lines) && is_sample(&lines);

	lines_clear(&lines);
	return found;
}

bool mmtests_recognise(const char *text)
{
	return is_json(text) || has_samples(text) ||
	       (strstr(text, "mean ") && lines_any(text, is_summary));
}

/* What holds for all operations, or else for this one. */
static const json_t *property(const json_t *module, const char *all, const char *each,
			      const char *operation)
{
	return json_object_get(module, all) ?:
	       json_object_get(json_object_get(module, each), operation);
}

/* mmtests takes lower for better wherever nothing is said. We do so only for a time. */
static struct metric traits_of(const json_t *module, const char *operation)
{
	static const char *const times[][2] = {
		{ "s", "Time (sec*" }, { "ns", "Time (n?(ano)sec*" }, { "us", "Time (@(u|micro)sec*" },
		{ "ms", "Time (m?(illi)sec*" },
	};
	const char *preferred = json_string_value(json_object_get(module, "_PreferredVal"));
	const char *axis = json_string_value(property(module, "_PlotYaxis", "_PlotYaxes", operation));
	double type = json_number_value(property(module, "_DataType", "_DataTypes", operation));
	struct metric traits = {};

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		if (type ? type == (double)i + 1 : matches(times[i][1], axis ?: ""))
			snprintf(traits.unit, sizeof(traits.unit), "%s", times[i][0]);
	if (same_text(preferred, "Higher") ||
	    (!preferred && type >= FIRST_RATE_TYPE && type <= LAST_RATE_TYPE))
		traits.better = BETTER_HIGHER;
	else if (same_text(preferred, "Lower") || *traits.unit)
		traits.better = BETTER_LOWER;
	traits.role = traits.better ? METRIC_PLAIN : METRIC_INFO;
	return traits;
}

/* Perl writes a number that it read from a log as a string. Returns whether it is one, or none. */
static bool read_value(const json_t *json, double *value)
{
	const char *text = json_string_value(json);
	char word[64] = "";

	if (!text) {
		*value = json_is_number(json) ? json_number_value(json) : NAN;
		return json_is_number(json) || json_is_null(json);
	}
	sscanf(text, "%63s", word);
	*value = *word == '-' ? -lines_amount(word + 1) : lines_amount(word);
	return !isnan(*value) || matches("?([Nn]a[Nn])", word);
}

static int put_samples(struct figures *f, const json_t *module, const char *operation,
		       const json_t *values, struct error *err)
{
	char *name = xasprintf("%s%s", isdigit((unsigned char)*operation) ? "op-" : "", operation);
	struct metric traits = traits_of(module, operation);
	int ret = 0;

	for (size_t i = 0; !ret && i < json_array_size(values); i++) {
		double value;

		if (read_value(json_array_get(values, i), &value))
			ret = figures_put(f, i, name, &traits, value, err);
		else
			ret = error_set(err, -EINVAL, "%.80s has a value that is no number", operation);
	}
	free(name);
	return ret;
}

static int read_module(struct figures *f, const json_t *module, struct error *err)
{
	json_t *data = json_object_get(module, DATA), *iterations;
	const char *operation;
	size_t nr = 0;
	int ret = 0;

	if (json_object_get(module, "_ExtractModules"))
		return error_set(err, -EINVAL,
				 "it is compare-mmtests.pl's export of several kernels; give each one's work/log/NAME, or what " EXTRACT " prints");
	if (json_object_size(data) > MAX_NAMED_COLUMNS)
		return error_set(err, -EFBIG, "more than %d operations", MAX_NAMED_COLUMNS);
	json_object_foreach(data, operation, iterations)
		nr = json_array_size(iterations) > nr ? json_array_size(iterations) : nr;
	if (!nr)
		return error_set(err, -EINVAL,
				 DATA " has no iterations; extract it with a present mmtests");
	for (size_t i = 0; !ret && i < nr; i++) {
		char *label = xasprintf("iter-%zu", i);

		ret = figures_add_boot(f, label, err);
		json_object_foreach(data, operation, iterations)
			ret = ret ?: put_samples(f, module, operation,
						 json_object_get(json_array_get(iterations, i),
								 "Values"), err);
		free(label);
	}
	return ret;
}

/* The value of @key, which is added as @empty if it is new. */
static json_t *member(json_t *object, const char *key, json_t *(*empty)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, empty());
	return json_object_get(object, key);
}

static int add_sample(json_t *data, const struct lines *lines, struct error *err)
{
	double iteration = lines_amount(lines_word(lines, 1));
	json_t *iterations;

	if (!is_sample(lines) || !(iteration < MAX_BOOTS))
		return lines_complain(lines, "is not an operation, an iteration, a sample and a value",
				      err);
	iterations = member(data, lines_word(lines, 0), json_array);
	if (json_object_size(data) > MAX_NAMED_COLUMNS)
		return error_set(err, -EFBIG, "more than %d operations", MAX_NAMED_COLUMNS);
	while ((double)json_array_size(iterations) < iteration)
		json_array_append_new(iterations, json_null());
	if (!json_is_object(json_array_get(iterations, (size_t)iteration))) {
		json_array_remove(iterations, (size_t)iteration);
		json_array_insert_new(iterations, (size_t)iteration, json_object());
	}
	json_array_append_new(member(json_array_get(iterations, (size_t)iteration), "Values",
				     json_array), json_string(lines_word(lines, 3)));
	return 0;
}

/* Into the form that the JSON has. */
static int parse_samples(const char *text, json_t **module, struct error *err)
{
	struct lines lines = { .rest = text };
	int ret = 0;

	*module = alloc_checked(json_object());
	if (!has_samples(text))
		return error_set(err, -EINVAL,
				 "it is compare-mmtests.pl's table, which has no samples; give each kernel's work/log/NAME, or what " EXTRACT " prints");
	while (!ret && lines_next(&lines))
		ret = is_header(&lines) ? 0 : add_sample(member(*module, DATA, json_object), &lines, err);
	lines_clear(&lines);
	return ret;
}

int mmtests_read(struct recording *rec, const char *text, struct error *err)
{
	struct figures f = { .rec = rec };
	json_t *module;
	int ret = is_json(text) ? json_text_parse(text, text, &module, err) :
				  parse_samples(text, &module, err);

	ret = ret ?: read_module(&f, module, err);
	json_decref(module);
	return figures_finish(&f, ret, err);
}

/*
 * "BENCHMARK.OPERATION", for free(). Of two numbers that end a log's name, the second counts the
 * repeats: hackbench-4-1, or TCP_STREAM-64.1.
 */
static char *operation_of(const char *benchmark, const char *log)
{
	char *name = xasprintf("%s.%s", basename(benchmark), basename(log));
	size_t length;

	while (matches("*.*.@(gz|log)", name))
		*strrchr(name, '.') = '\0';
	length = strlen(name);
	if (matches("*[-.]+([0-9])[-.]+([0-9])", name))
		while (isdigit((unsigned char)name[--length]))
			;
	name[length] = '\0';
	return name;
}

static int read_logs(struct figures *f, const char *benchmark, const struct strlist *logs,
		     struct error *err)
{
	size_t *runs = xcalloc(logs->nr + 1, sizeof(*runs));
	struct names operations = {};
	int ret = 0;

	for (size_t i = 0; !ret && i < logs->nr; i++) {
		struct output_file file;
		struct error ignored;
		char *name;

		if (!output_file_read(&file, logs->items[i], &ignored))
			continue;
		name = operation_of(benchmark, file.path);
		ret = output_file_put(&file, f, runs[names_add(&operations, name)]++, name, err);
		output_file_clear(&file);
		free(name);
	}
	if (!operations.list.nr && f->rec->nr_boots == 1)
		strlist_addf(&f->rec->notes, "%s is left out: fncost finds no score in its logs.",
			     basename(benchmark));
	names_clear(&operations);
	free(runs);
	return ret;
}

/* The folders in @iteration that have logs. */
static int list_benchmarks(const char *iteration, struct strlist *benchmarks, struct error *err)
{
	struct strlist folders = {};
	int ret = file_list(iteration, "*", S_IFDIR, &folders, err);

	for (size_t i = 0; i < folders.nr; i++) {
		char *logs = xasprintf("%s/logs/.", folders.items[i]);

		if (!access(logs, F_OK))
			strlist_add(benchmarks, folders.items[i]);
		free(logs);
	}
	strlist_clear(&folders);
	return ret;
}

static int read_iteration(struct figures *f, const char *iteration, struct error *err)
{
	struct strlist benchmarks = {};
	int ret = figures_add_boot(f, iteration, err) ?: list_benchmarks(iteration, &benchmarks, err);

	for (size_t i = 0; !ret && i < benchmarks.nr; i++) {
		char *folder = xasprintf("%s/logs", benchmarks.items[i]);
		struct strlist logs = {};

		/* That one repeats all the others. */
		ret = file_list(folder, "!(mmtests.log*)", S_IFREG, &logs, err) ?:
		      read_logs(f, benchmarks.items[i], &logs, err);
		strlist_clear(&logs);
		free(folder);
	}
	strlist_clear(&benchmarks);
	return ret;
}

/* Leaves none if they have no logs, as another folder may have such names too. */
static int list_iterations(const char *path, struct strlist *iterations, struct error *err)
{
	struct strlist benchmarks = {};
	int ret = file_list(path, ITERATIONS, S_IFDIR, iterations, err);

	if (!iterations->nr)
		strlist_add(iterations, path);
	for (size_t i = 0; !ret && !benchmarks.nr && i < iterations->nr; i++)
		ret = list_benchmarks(iterations->items[i], &benchmarks, err);
	if (!benchmarks.nr)
		strlist_clear(iterations);
	strlist_clear(&benchmarks);
	return ret;
}

int mmtests_read_folder(struct recording *rec, const char *path, struct error *err)
{
	struct figures f = { .rec = rec };
	struct strlist iterations = {};
	int ret = list_iterations(path, &iterations, err) ?: iterations.nr ? 0 : -ENOMSG;

	for (size_t i = 0; !ret && i < iterations.nr; i++)
		ret = read_iteration(&f, iterations.items[i], err);
	if (!ret && !rec->nr_runs)
		ret = error_set(err, -ENODATA,
				"fncost finds no score in the logs of %s; give it what " EXTRACT " prints",
				path);
	strlist_clear(&iterations);
	return figures_finish(&f, ret, err);
}
