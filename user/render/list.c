// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/text.h"
#include "render/json.h"
#include "render/list.h"

static void print_item(FILE *out, const char *name, const char *module)
{
	char *safe = text_escape(name);

	fputs(safe, out);
	free(safe);
	if (module) {
		safe = text_escape(module);
		fprintf(out, " [%s]", safe);
		free(safe);
	}
	fputc('\n', out);
}

static json_t *add_item(json_t *array, const char *name)
{
	json_t *item = json_object();

	json_put_text(item, "name", name);
	json_array_append_new(array, item);
	return item;
}

void render_function_list(FILE *out, const struct recording *rec, bool json)
{
	const struct function *end = rec->functions + rec->nr_functions;
	json_t *root, *array;

	if (!json) {
		for (const struct function *function = rec->functions; function < end; function++)
			print_item(out, function->name, function->module);
		return;
	}
	root = json_object();
	array = json_put(root, "functions", json_array());
	for (const struct function *function = rec->functions; function < end; function++) {
		json_t *item = add_item(array, function->name);

		json_put_text(item, "module", function->module);
		json_put_number(item, "size", function->size < 0 ? NAN : (double)function->size);
	}
	json_print(out, root);
}

void render_event_list(FILE *out, const struct strlist *names, bool json)
{
	json_t *root, *array;

	if (!json) {
		for (size_t i = 0; i < names->nr; i++)
			print_item(out, names->items[i], NULL);
		return;
	}
	root = json_object();
	array = json_put(root, "events", json_array());
	for (size_t i = 0; i < names->nr; i++)
		add_item(array, names->items[i]);
	json_print(out, root);
}
