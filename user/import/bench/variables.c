// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/pattern.h"
#include "import/bench/variables.h"

#define LOWER ":lower}"

void variables_init(struct variables *variables, const struct names *names)
{
	variables->names = names;
	variables->values = xcalloc(names->list.nr, sizeof(*variables->values));
}

void variables_set(struct variables *variables, size_t index, char *value)
{
	free(variables->values[index]);
	variables->values[index] = value;
}

void variables_set_number(struct variables *variables, size_t index, double value)
{
	variables_set(variables, index, isfinite(value) ? xasprintf("%.15g", value) : NULL);
}

/* The variable in the braces at @text, which is moved past them; or -1. */
static int take_variable(const struct names *names, const char **text, bool *lower)
{
	const char *name = *text + 1, *end = name + strcspn(name, ":}");

	*lower = !strncmp(end, LOWER, strlen(LOWER));
	*text = end + (*lower ? strlen(LOWER) : !!*end);
	return *lower || *end == '}' ? names_find_n(names, name, (size_t)(end - name)) : -1;
}

char *variables_expand(const struct variables *variables, const char *text, const char *banned)
{
	char result[PATTERN_MAX_LINE];
	size_t length = 0;

	while (*text && length < sizeof(result)) {
		const char *value;
		bool lower;
		int index;

		if (*text != '{') {
			result[length++] = *text++;
			continue;
		}
		index = take_variable(variables->names, &text, &lower);
		value = index >= 0 ? variables->values[index] : NULL;
		for (; value && *value && length < sizeof(result); value++) {
			unsigned char c = *value;

			if (strchr(banned, c) || (lower && !isalnum(c)))
				c = '_';
			result[length++] = (char)(lower ? tolower(c) : c);
		}
	}
	return length ? xstrndup(result, length) : xstrdup("");
}

static double number_of(const char *text)
{
	char *end;
	double value = strtod(text ?: "", &end);

	return text && end > text && !*end ? value : NAN;
}

static double apply(double a, char sign, double b)
{
	return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
}

/* Returns whether @formula is well formed. With no @values, that is all. */
static bool compute(const struct names *names, char *const *values, const char *formula,
		    double *result)
{
	*result = 0;
	for (char sign = '+'; strchr("+-*/", sign); sign = *formula++) {
		const char *start = formula + strspn(formula, " \t");
		double operand;
		bool lower;
		char *end;

		formula = start;
		if (*start == '{') {
			int index = take_variable(names, &formula, &lower);

			operand = values && index >= 0 ? number_of(values[index]) : NAN;
		} else {
			operand = strtod(start, &end);
			formula = end;
		}
		if (formula == start)
			return false;
		*result = apply(*result, sign, operand);
		formula += strspn(formula, " \t");
		if (!*formula)
			return true;
	}
	return false;
}

double variables_compute(const struct variables *variables, const char *formula)
{
	double result;

	return compute(variables->names, variables->values, formula, &result) ? result : NAN;
}

void variables_clear(struct variables *variables)
{
	for (size_t i = 0; i < variables->names->list.nr; i++)
		free(variables->values[i]);
	free(variables->values);
}

int variables_check_text(const struct names *names, const char *text, struct error *err)
{
	bool lower;

	for (const char *start; (start = strchr(text, '{'));) {
		text = start;
		if (take_variable(names, &text, &lower) < 0)
			return error_set(err, -EINVAL,
					 "'%.*s' is not {NAME} or {NAME:lower} of anything that this benchmark reads or sets",
					 (int)(text - start), start);
	}
	return 0;
}

int variables_check_formula(const struct names *names, const char *formula, struct error *err)
{
	double result;

	if (!compute(names, NULL, formula, &result))
		return error_set(err, -EINVAL, "'%.80s' is not a formula like {bytes} / {seconds} * 8",
				 formula);
	return variables_check_text(names, formula, err);
}
