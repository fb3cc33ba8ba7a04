// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/json.h"
#include "util/api.h"

json_t *json_measured(double value)
{
	if (!isfinite(value))
		return json_null();
	if (value == trunc(value) && fabs(value) <= 0x1p53)
		return json_integer((json_int_t)value);
	return json_real(value);
}

json_t *json_pair(double first, double second)
{
	return json_pack("[oo]", json_measured(first), json_measured(second));
}

json_t *json_text(const char *s)
{
	json_t *value;
	char *valid;

	if (!s)
		return json_null();
	valid = utf8_escape(s, false);
	value = json_string(valid);
	free(valid);
	return value;
}

json_t *json_texts(const struct strlist *list)
{
	return json_array_of(i, list->nr, json_text(list->items[i]));
}

json_t *json_metric(const char *name, const struct metric *traits)
{
	static const char *const better[] = { [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher" };

	return json_pack("{s:o s:o s:o}", "name", json_text(name),
			 "unit", json_text(*traits->unit ? traits->unit : NULL),
			 "better", json_text(better[traits->better]));
}

json_t *json_put(json_t *object, const char *key, json_t *value)
{
	char *valid = utf8_escape(key, false);

	json_object_set_new(object, valid, value);
	free(valid);
	return value;
}

void json_put_number(json_t *object, const char *key, double value)
{
	json_put(object, key, json_measured(value));
}

void json_put_text(json_t *object, const char *key, const char *s)
{
	json_put(object, key, json_text(s));
}

json_t *json_join(json_t *object, json_t *more)
{
	json_object_update_new(object, more);
	return object;
}

void json_print(FILE *out, json_t *root)
{
	json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
	fputc('\n', out);
	json_decref(root);
}
