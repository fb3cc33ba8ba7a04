// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/pattern.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

enum token_kind { LITERAL, BLANK, CHOICE, NUMBER, INT, FLOAT, WORD, TEXT };

struct token {
	enum token_kind kind;
	int variable;		/* or -1 */
	size_t width;		/* the least, of an INT with its padding */
	struct strlist texts;	/* one for a LITERAL */
	struct strlist values;	/* that a CHOICE gives for each */
};

static void parse_choices(struct token *token, const char *type)
{
	token->kind = CHOICE;
	strlist_split(&token->texts, type, '|');
	for (size_t i = 0; i < token->texts.nr; i++) {
		char *equals = strrchr(token->texts.items[i], '=');

		strlist_add(&token->values, equals ? equals + 1 : token->texts.items[i]);
		if (equals)
			*equals = '\0';
	}
}

static int parse_type(struct token *token, const char *type, struct error *err)
{
	static const char *const types[] = {
		[NUMBER] = "", [INT] = "int", [FLOAT] = "float", [WORD] = "word", [TEXT] = "text",
	};

	for (token->kind = NUMBER; token->kind <= TEXT; token->kind++)
		if (!strcmp(type, types[token->kind]))
			return 0;
	token->kind = INT;
	if (!type[strspn(type, DIGITS)])
		token->width = strtoul(type, NULL, 10);
	else if (strchr(type, '|'))
		parse_choices(token, type);
	else
		return error_set(err, -EINVAL,
				 "'%.40s' is not int, float, word, text, a width or a choice like a|b",
				 type);
	return 0;
}

/* @text is after the opening brace, and is moved past the closing one. */
static int parse_field(struct token *token, const char **text, struct names *variables,
		       struct error *err)
{
	const char *end = strchr(*text, '}'), *type = *text;
	char *copy;
	int ret;

	while (isalnum((unsigned char)*type) || *type == '_')
		type++;
	if (!end || (type < end && *type != ':'))
		return error_set(err, -EINVAL,
				 "'{%.20s' is not {NAME} or {NAME:TYPE}; write \\{ for a brace", *text);
	if (type > *text)
		token->variable = (int)names_add_n(variables, *text, (size_t)(type - *text));
	type += type < end;
	copy = xstrndup(type, (size_t)(end - type));
	ret = parse_type(token, copy, err);
	free(copy);
	*text = end + 1;
	return ret;
}

static const char *parse_literal(struct token *token, const char *text)
{
	char *literal = xcalloc(strlen(text) + 1, 1), *to = literal;

	while (*text && !strchr(BLANKS "{", *text) && strncmp(text, "...", 3) != 0) {
		text += *text == '\\' && text[1];
		*to++ = *text++;
	}
	strlist_add(&token->texts, literal);
	free(literal);
	return text;
}

int pattern_parse(struct pattern *pattern, const char *text, struct names *variables,
		  struct error *err)
{
	int ret = 0;

	while (!ret && *text) {
		struct token *token;

		if (pattern->nr == PATTERN_MAX_TOKENS)
			return error_set(err, -E2BIG,
					 "the pattern has over %d words, blanks and fields; put ... for some",
					 PATTERN_MAX_TOKENS);
		token = array_push(pattern->tokens, pattern->nr);
		token->variable = -1;
		if (strchr(BLANKS, *text)) {
			token->kind = BLANK;
			text += strspn(text, BLANKS);
		} else if (!strncmp(text, "...", 3)) {
			token->kind = TEXT;
			text += 3;
		} else if (*text == '{') {
			text++;
			ret = parse_field(token, &text, variables, err);
		} else {
			text = parse_literal(token, text);
		}
	}
	return ret;
}

struct attempt {
	const struct pattern *pattern;
	const char *line;
	size_t length;
	struct match *match;
	/* A bit for each token at each place: what failed once would fail again. */
	unsigned char tried[(PATTERN_MAX_TOKENS + 1) * (PATTERN_MAX_LINE + 1) / 8 + 1];
};

static bool match_from(struct attempt *a, size_t i, size_t at);

static bool is_kind(const struct attempt *a, size_t i, enum token_kind kind)
{
	return i < a->pattern->nr && a->pattern->tokens[i].kind == kind;
}

static bool is_fixed(const struct attempt *a, size_t i)
{
	return is_kind(a, i, LITERAL) || is_kind(a, i, CHOICE);
}

static bool was_tried(const struct attempt *a, size_t i, size_t at)
{
	size_t bit = i * (a->length + 1) + at;

	return a->tried[bit / 8] & 1 << bit % 8;
}

/* Token @i is taken to end at @end, with the value in @field. */
static bool match_rest(struct attempt *a, size_t i, size_t end, struct field field)
{
	int variable = a->pattern->tokens[i].variable;

	if (!match_from(a, i + 1, end))
		return false;
	if (variable >= 0) {
		field.variable = (size_t)variable;
		a->match->fields[a->match->nr++] = field;
		a->match->ends_in_field |= end == a->length;
	}
	return true;
}

static bool match_fixed(struct attempt *a, size_t i, size_t at)
{
	const struct token *token = &a->pattern->tokens[i];

	for (size_t c = 0; c < token->texts.nr; c++) {
		const char *text = token->texts.items[c];
		const char *value = token->kind == CHOICE ? token->values.items[c] : "";
		size_t length = strlen(text), left = a->length - at;
		struct field field = { .text = value, .length = strlen(value) };

		if (strncmp(a->line + at, text, length < left ? length : left) != 0)
			continue;
		if (length > left)
			a->match->ran_out = true;
		else if (match_rest(a, i, at + length, field))
			return true;
	}
	return false;
}

/* Columns run together, as in "Min:1000000", but two fields or two words may not. */
static bool match_blank(struct attempt *a, size_t i, size_t at)
{
	const unsigned char *here = (const unsigned char *)a->line + at;
	size_t blanks = strspn(a->line + at, BLANKS);

	if (at && *here && !blanks && !isblank(here[-1])) {
		bool in_word = isalnum(here[-1]) && isalnum(*here);

		if (in_word || !(is_fixed(a, i - 1) || is_fixed(a, i + 1)))
			return false;
	}
	return match_from(a, i + 1, at + blanks);
}

static bool match_text(struct attempt *a, size_t i, size_t at)
{
	bool word = is_kind(a, i, WORD);
	struct field field = { .text = a->line + at, .length = word };

	for (; at + field.length <= a->length; field.length++) {
		if ((word && isblank((unsigned char)field.text[field.length - 1])) ||
		    was_tried(a, i + 1, at + field.length))
			break;
		if (match_rest(a, i, at + field.length, field))
			return true;
	}
	return false;
}

/* Of the digits at @text, with their marks and exponent. */
static size_t number_length(const char *text, bool commas)
{
	static const char *const marks[] = { ",", ".", "'", "\u00a0", "\u202f", "\u2009", "\u2019" };
	size_t length = strspn(text, DIGITS), sign;

	for (size_t m = !commas; length && m < ARRAY_SIZE(marks); m++) {
		size_t size = strlen(marks[m]);

		if (!strncmp(text + length, marks[m], size) &&
		    isdigit((unsigned char)text[length + size]))
			return length + size + number_length(text + length + size, commas);
	}
	if (!length || tolower((unsigned char)text[length]) != 'e')
		return length;
	sign = text[length + 1] == '+' || text[length + 1] == '-';
	if (isdigit((unsigned char)text[length + 1 + sign]))
		length += 1 + sign + strspn(text + length + 1 + sign, DIGITS);
	return length;
}

/* Whether the pattern has a comma right between number @i and another field. */
static bool is_in_list(const struct attempt *a, size_t i)
{
	const struct token *token = &a->pattern->tokens[i];

	return (is_kind(a, i + 1, LITERAL) && !strcmp(token[1].texts.items[0], ",") &&
		!is_kind(a, i + 2, BLANK)) ||
	       (is_kind(a, i - 1, LITERAL) && !strcmp(token[-1].texts.items[0], ","));
}

/* The type settles "1,234" and "1.234": a float always has its decimals, and an int never. */
static bool read_number(enum token_kind kind, const char *text, double *value, char *mark)
{
	const char *either = strpbrk(text, ".,");

	*mark = numeral_mark(text);
	if (!*mark && either && kind != NUMBER)
		*mark = (*either == ',') == (kind == FLOAT) ? ',' : '.';
	if (kind != NUMBER && (kind == FLOAT) != (*mark && strchr(text, *mark)))
		return false;
	if (numeral_parse(text, *mark ?: '.', value))
		return false;
	if (!*mark && either && *either == ',')
		*value = NAN;
	return true;
}

static bool match_number(struct attempt *a, size_t i, size_t at)
{
	const struct token *token = &a->pattern->tokens[i];
	bool padded = token->width || is_kind(a, i - 1, LITERAL);
	size_t padding = padded ? strspn(a->line + at, " ") : 0, length;
	struct field field = {};
	char text[64] = "", mark;

	/* It is not the end of another. */
	if ((is_kind(a, i - 1, TEXT) || is_kind(a, i - 1, WORD)) && at &&
	    strchr(DIGITS ".,-", a->line[at - 1]))
		return false;
	at += padding;
	memcpy(text, a->line + at, strnlen(a->line + at, sizeof(text) - 1));
	length = number_length(text, !is_in_list(a, i));
	text[length] = '\0';
	if (!length || length > sizeof(text) / 2 || padding + length < token->width)
		return false;
	a->match->ran_out |= at + length == a->length;
	if (!read_number(token->kind, text, &field.number, &mark) ||
	    !match_rest(a, i, at + length, field))
		return false;
	a->match->decimal_comma |= mark == ',';
	a->match->point_in_doubt |= !mark && token->variable >= 0 && strchr(text, '.');
	return true;
}

static bool match_from(struct attempt *a, size_t i, size_t at)
{
	size_t bit = i * (a->length + 1) + at;

	if (was_tried(a, i, at))
		return false;
	a->tried[bit / 8] |= 1 << bit % 8;
	if (i == a->pattern->nr)
		return at == a->length;
	a->match->ran_out |= at == a->length;
	switch (a->pattern->tokens[i].kind) {
	case LITERAL:
	case CHOICE:
		return match_fixed(a, i, at);
	case BLANK:
		return match_blank(a, i, at);
	case WORD:
	case TEXT:
		return match_text(a, i, at);
	default:
		return match_number(a, i, at);
	}
}

/* From any place in @line up to @slack bytes in. */
static bool attempt(const struct pattern *pattern, const char *line, size_t slack,
		    struct match *match)
{
	struct attempt a;
	bool fits = false;

	match->nr = 0;
	match->ends_in_field = false;
	match->ran_out = false;
	match->decimal_comma = false;
	match->point_in_doubt = false;
	a.pattern = pattern;
	a.line = line + strspn(line, BLANKS);
	a.length = strnlen(a.line, PATTERN_MAX_LINE + 1);
	a.match = match;
	if (a.length > PATTERN_MAX_LINE)
		return false;
	memset(a.tried, 0, (pattern->nr + 1) * (a.length + 1) / 8 + 1);
	for (size_t at = !!slack; !fits && at <= slack && at <= a.length; at++)
		fits = match_from(&a, 0, at);
	/* Any line at all is a good start for these. */
	if (is_kind(&a, 0, TEXT) || is_kind(&a, 0, WORD))
		match->ran_out = false;
	return fits;
}

bool pattern_match(const struct pattern *pattern, const char *line, struct match *match)
{
	return attempt(pattern, line, 0, match);
}

bool pattern_ends_line(const struct pattern *pattern, const char *line)
{
	struct match match;

	return pattern->nr && pattern->tokens->kind == LITERAL &&
	       strstr(line, pattern->tokens->texts.items[0]) &&
	       attempt(pattern, line, PATTERN_MAX_LINE, &match);
}

void pattern_clear(struct pattern *pattern)
{
	for (size_t i = 0; i < pattern->nr; i++) {
		strlist_clear(&pattern->tokens[i].texts);
		strlist_clear(&pattern->tokens[i].values);
	}
	free(pattern->tokens);
	*pattern = (struct pattern){};
}
