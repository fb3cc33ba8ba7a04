// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/api.h"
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

static json_t *function_json(const struct function *function)
{
	return json_pack("{s:o s:o s:o}", "name", json_text(function->name),
			 "module", json_text(function->module),
			 "size", json_measured(function->size < 0 ? NAN : (double)function->size));
}

void render_function_list(FILE *out, const struct recording *rec, bool json)
{
	if (json)
		json_print(out, json_pack("{s:o}",
			"functions", json_array_of(i, rec->nr_functions, function_json(&rec->functions[i]))));
	for (size_t i = 0; !json && i < rec->nr_functions; i++)
		print_item(out, rec->functions[i].name, rec->functions[i].module);
}

void render_event_list(FILE *out, const struct strlist *names, bool json)
{
	if (json)
		json_print(out, json_pack("{s:o}",
			"events", json_array_of(i, names->nr,
				      json_pack("{s:o}", "name", json_text(names->items[i])))));
	for (size_t i = 0; !json && i < names->nr; i++)
		print_item(out, names->items[i], NULL);
}
