// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/definition.h"
#include "import/bench/variables.h"

#define BLANKS " \t"
#define NBSP "\u00a0"

static const struct {
	const char *name;
	const char *usage;	/* what follows it */
} keywords[NR_KEYWORDS] = {
	[KEY_BENCHMARK] = { "benchmark", "NAME" },
	[KEY_SIGN] = { "sign", "TEXT" },
	[KEY_READ] = { "read", "json or tables" },
	[KEY_COMMAND] = { "command", "PATTERN" },
	[KEY_LINE] = { "line", "PATTERN" },
	[KEY_REFUSE] = { "refuse", "PATTERN" },
	[KEY_STRAY] = { "stray", "PATTERN" },
	[KEY_OR] = { "or", "PATTERN" },
	[KEY_METRIC] = { "metric", "NAME[WORDS] = FORMULA" },
	[KEY_SUBTEST] = { "subtest", "TEXT" },
	[KEY_SETUP] = { "setup", "TEXT" },
	[KEY_RESULT] = { "result", NULL },
	[KEY_BEGIN] = { "begin", NULL },
	[KEY_END] = { "end", NULL },
	[KEY_SET] = { "set", "NAME = TEXT" },
	[KEY_LET] = { "let", "NAME = FORMULA" },
	[KEY_IF] = { "if", "TEXT, TEXT = PATTERN or FORMULA > FORMULA" },
	[KEY_EXPECT] = { "expect", "TEXT, TEXT = PATTERN or FORMULA > FORMULA" },
	[KEY_FOR] = { "for", "TEXT = PATTERN" },
};

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isblank((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, BLANKS);
}

/* Ends the first word of @text, and returns the rest. */
static char *split_word(char *text)
{
	char *rest = text + strcspn(text, BLANKS);

	if (*rest)
		*rest++ = '\0';
	return trim(rest);
}

static int misused(enum keyword keyword, struct error *err)
{
	return error_set(err, -EINVAL, "'%s' takes %s", keywords[keyword].name,
			 keywords[keyword].usage ?: "nothing after it");
}

static int parse_option(struct action *action, char *word, struct error *err)
{
	const char *value = split_word(word);

	if (!strcmp(word, "per") && *value && !action->per)
		action->per = xstrdup(value);
	else if (!strcmp(word, "weight") && *value && !action->weight)
		action->weight = xstrdup(value);
	else if (!strcmp(word, "sum") && !*value)
		action->combining = COMBINE_SUM;
	else if (!strcmp(word, "max") && !*value)
		action->combining = COMBINE_MAX;
	else if (!strcmp(word, "last") && !*value)
		action->last = true;
	else if (!strcmp(word, "nonzero") && !*value)
		action->nonzero = true;
	else
		return error_set(err, -EINVAL,
				 "after a comma comes sum, max, last, nonzero, per TEXT or weight FORMULA, each once, and not '%.40s'",
				 word);
	return 0;
}

static int parse_options(struct action *action, struct error *err)
{
	char *rest = action->right;
	int ret = 0;

	strsep(&rest, ",");
	while (!ret && rest)
		ret = parse_option(action, trim(strsep(&rest, ",")), err);
	return ret;
}

/* What follows each match of a loop's pattern is left for the next. */
static int parse_loop(struct definition *def, struct action *action, struct error *err)
{
	char *text = xasprintf("%s {rest:text}", action->right);
	int ret = pattern_parse(&action->pattern, text, &def->variables, err);

	free(text);
	return ret;
}

static bool is_name(const char *text, const char *others)
{
	for (const char *at = text; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr(others, *at))
			return false;
	return *text;
}

static int parse_relation(struct definition *def, struct action *action, struct error *err)
{
	bool condition = action->keyword == KEY_IF || action->keyword == KEY_EXPECT;
	char *sign = strpbrk(action->left, condition ? "=>" : "=");

	if (!sign)
		return condition ? 0 : misused(action->keyword, err);
	action->relation = *sign;
	*sign = '\0';
	action->right = xstrdup(trim(sign + 1));
	if (!*trim(action->left))
		return misused(action->keyword, err);
	if (action->keyword == KEY_METRIC)
		return parse_options(action, err);
	if (action->keyword == KEY_FOR)
		return parse_loop(def, action, err);
	if (condition)
		return action->relation == '>' ? 0 :
		       pattern_parse(&action->pattern, action->right, &def->variables, err);
	if (!is_name(action->left, "_"))
		return misused(action->keyword, err);
	action->index = names_add(&def->variables, action->left);
	return 0;
}

static int add_action(struct definition *def, enum keyword keyword, const char *text, size_t line,
		      struct error *err)
{
	struct rule *rule = &def->rules[def->nr_rules - 1];
	struct action *action;

	for (size_t i = 0; keyword == KEY_FOR && i < rule->nr_actions; i++)
		if (rule->actions[i].keyword == KEY_FOR)
			return error_set(err, -EINVAL, "a rule can have only one 'for'");
	if (rule->keyword >= KEY_REFUSE && keyword != KEY_IF)
		return error_set(err, -EINVAL, "only 'if' can follow '%s'",
				 keywords[rule->keyword].name);
	action = array_push(rule->actions, rule->nr_actions);
	*action = (struct action){ .keyword = keyword, .line = line, .left = xstrdup(text) };
	rule->has_result |= keyword == KEY_RESULT;
	rule->has_begin |= keyword == KEY_BEGIN;
	if (keyword == KEY_SETUP)
		action->index = def->nr_setups++;
	return keyword == KEY_METRIC || keyword >= KEY_SET ? parse_relation(def, action, err) : 0;
}

static int add_pattern(struct definition *def, enum keyword keyword, const char *text,
		       struct error *err)
{
	struct rule *rule;

	if (keyword != KEY_OR)
		array_push(def->rules, def->nr_rules)->keyword = keyword;
	rule = &def->rules[def->nr_rules - 1];
	if (rule->nr_actions)
		return error_set(err, -EINVAL, "'or' goes before the rule's actions");
	return pattern_parse(array_push(rule->patterns, rule->nr_patterns), text, &def->variables,
			     err);
}

static int add_definition(struct definitions *all, const char *name, size_t line, struct error *err)
{
	struct definition *def;

	if (!is_name(name, " _-.+"))
		return error_set(err, -EINVAL,
				 "a benchmark's name has only letters, digits, spaces and _-.+");
	def = array_push(all->items, all->nr);
	def->name = xstrdup(name);
	def->line = line;
	names_add(&def->variables, "line");
	names_add(&def->variables, "line_number");
	names_add(&def->variables, "previous");
	names_add(&def->variables, "rest");
	return 0;
}

static int find_keyword(const char *word, struct error *err)
{
	struct strlist known = {};
	char *near;

	for (int i = 0; i < NR_KEYWORDS; i++)
		if (!strcmp(word, keywords[i].name))
			return i;
	for (int i = 0; i < NR_KEYWORDS; i++)
		strlist_add(&known, keywords[i].name);
	near = suggest_names(word, &known);
	error_format(err, "'%.40s' is no keyword%s%s%s", word, near ? "; did you mean " : "",
		     near ?: "", near ? "?" : "");
	free(near);
	strlist_clear(&known);
	return -EINVAL;
}

static int parse_line(struct definitions *all, char *word, size_t line, struct error *err)
{
	const char *text = split_word(word);
	int keyword = find_keyword(word, err);
	struct definition *def;

	if (keyword < 0)
		return keyword;
	if (!*text != !keywords[keyword].usage)
		return misused(keyword, err);
	if (keyword == KEY_BENCHMARK)
		return add_definition(all, text, line, err);
	if (!all->nr)
		return error_set(err, -EINVAL, "start with 'benchmark NAME'");
	def = &all->items[all->nr - 1];
	if (keyword >= KEY_OR && !def->nr_rules)
		return error_set(err, -EINVAL, "'%s' needs a 'line PATTERN' above it", word);
	if (keyword >= KEY_METRIC)
		return add_action(def, keyword, text, line, err);
	if (keyword >= KEY_COMMAND)
		return add_pattern(def, keyword, text, err);
	if (keyword == KEY_SIGN)
		strlist_add(&def->signs, text);
	else if (!strcmp(text, "json"))
		def->form = FORM_JSON;
	else if (!strcmp(text, "tables"))
		def->form = FORM_TABLES;
	else
		return misused(keyword, err);
	return 0;
}

static int check_action(const struct names *names, const struct action *action, struct error *err)
{
	if (action->relation == '>')
		return variables_check_formula(names, action->left, err) ?:
		       variables_check_formula(names, action->right, err);
	if (action->keyword == KEY_SET)
		return variables_check_text(names, action->right, err);
	if (action->keyword != KEY_METRIC && action->keyword != KEY_LET)
		return variables_check_text(names, action->left, err);
	return variables_check_text(names, action->left, err) ?:
	       variables_check_formula(names, action->right, err) ?:
	       variables_check_formula(names, action->weight ?: "1", err) ?:
	       variables_check_text(names, action->per ?: "", err);
}

/* A variable may be used above the rule that sets it, so this comes last. */
static int check_definition(const struct definition *def, size_t *line, struct error *err)
{
	bool has_metric = false;

	for (size_t r = 0; r < def->nr_rules; r++) {
		for (size_t i = 0; i < def->rules[r].nr_actions; i++) {
			const struct action *action = &def->rules[r].actions[i];

			*line = action->line;
			has_metric |= action->keyword == KEY_METRIC;
			if (check_action(&def->variables, action, err))
				return -EINVAL;
		}
	}
	*line = def->line;
	return has_metric ? 0 : error_set(err, -EINVAL, "%.40s has no 'metric'", def->name);
}

int definitions_parse(struct definitions *definitions, const char *text, struct error *err)
{
	char *copy, *rest, *why;
	size_t line = 0;
	int ret = 0;

	if (strlen(text) > DEFINITIONS_MAX_KIB << 10)
		return error_set(err, -EFBIG, "more than %d KiB of definitions", DEFINITIONS_MAX_KIB);
	copy = xstrdup(text);
	/* As pasted from a web page. */
	for (char *at = copy; (at = strstr(at, NBSP));)
		memset(at, ' ', strlen(NBSP));
	for (rest = copy; !ret && rest;) {
		char *statement = trim(strsep(&rest, "\n"));

		line++;
		if (*statement && *statement != '#')
			ret = parse_line(definitions, statement, line, err);
	}
	free(copy);
	for (size_t i = 0; !ret && i < definitions->nr; i++)
		ret = check_definition(&definitions->items[i], &line, err);
	if (!ret)
		return definitions->nr ? 0 : error_set(err, -EINVAL, "no line has 'benchmark NAME'");
	why = utf8_escape(err->msg, true);
	error_format(err, "line %zu: %s", line, why);
	free(why);
	return ret;
}

bool definition_has_sign(const struct definition *def, const char *text)
{
	for (size_t i = 0; i < def->signs.nr; i++)
		if (strstr(text, def->signs.items[i]))
			return true;
	return false;
}

static void rule_clear(struct rule *rule)
{
	for (size_t i = 0; i < rule->nr_patterns; i++)
		pattern_clear(&rule->patterns[i]);
	for (size_t i = 0; i < rule->nr_actions; i++) {
		struct action *action = &rule->actions[i];

		pattern_clear(&action->pattern);
		free(action->left);
		free(action->right);
		free(action->per);
		free(action->weight);
	}
	free(rule->patterns);
	free(rule->actions);
}

void definitions_clear(struct definitions *definitions)
{
	for (size_t i = 0; i < definitions->nr; i++) {
		struct definition *def = &definitions->items[i];

		for (size_t r = 0; r < def->nr_rules; r++)
			rule_clear(&def->rules[r]);
		free(def->rules);
		free(def->name);
		strlist_clear(&def->signs);
		names_clear(&def->variables);
	}
	free(definitions->items);
	*definitions = (struct definitions){};
}
