// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "import/json_text.h"
#include "recording/api.h"

int json_text_parse(const char *text, const char *start, json_t **root, struct error *err)
{
	json_error_t why;

	*root = NULL;
	if (strlen(text) > (size_t)MAX_JSON_MIB << 20)
		return error_set(err, -EFBIG, "over %d MiB, the limit for JSON", MAX_JSON_MIB);
	*root = json_loads(start, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &why);
	if (*root)
		return 0;
	for (const char *at = text; at < start; at++)
		why.line += *at == '\n';
	return error_set(err, -EINVAL, "line %d: not valid JSON: %s", why.line, why.text);
}
