// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util/alloc.h"
#include "util/secret_scan.h"
#include "util/secret_signs.h"
#include "util/secret_stand_in.h"

#define BLANKS " \t\r\n"
/* Of scripts within scripts. What lies deeper is taken for secret. */
#define MAX_DEPTH 8

struct word {
	char *text;
	size_t length;
	bool *marks;
	size_t *places;		/* where each byte is in the script that the word is from */
	bool expands;		/* a shell gives its "$" a meaning */
	bool data_keys;		/* as its program's secret_options say */
};

struct words {
	struct word *items;
	size_t nr;
};

static void scan_script(struct word *script, int depth);

/* Stand-ins are blanked out, so that nothing is found in what was hidden before. */
static struct word word_from(const char *text)
{
	struct word word = { .text = xstrdup(text), .length = strlen(text) };

	word.marks = xcalloc(word.length + 1, sizeof(bool));
	secret_mark_key(word.text, word.marks);
	for (char *at = word.text; (at = strchr(at, '(')); at++)
		memset(at, '*', secret_stand_in_length(at));
	return word;
}

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/* $NAME, ${NAME}, ${NAME:?}, $(COMMAND) and `COMMAND` only say where a secret is. */
static bool is_reference(const char *text, size_t length)
{
	bool braced = length > 2 && text[1] == '{' && text[length - 1] == '}';

	if (length < 2 || !is_one_of(*text, "$`"))
		return false;
	if (*text == '`' || text[1] == '(')
		return true;
	for (size_t i = 1 + braced; i < length - braced; i++)
		if (!isalnum((unsigned char)text[i]) && text[i] != '_')
			return braced && !strncmp(text + i, ":?", 2);
	return true;
}

static void mark(struct word *word, size_t from, size_t to)
{
	if (!word->expands || !is_reference(word->text + from, to - from))
		memset(word->marks + from, true, to - from);
}

static bool is_named(const struct word *word, const char *name, size_t name_length,
		     const char *value, size_t length)
{
	return secret_is_named(name, name_length, value, length) &&
	       !(word->data_keys && secret_is_any_key(name, name_length));
}

/* Where the name that ends at @end begins. */
static size_t name_start(const struct word *word, size_t end)
{
	while (end && secret_is_name_char(word->text[end - 1]))
		end--;
	return end;
}

/* The length of "Bearer " and its like at @text, or 0. */
static size_t scheme_length(const char *text)
{
	static const char *const schemes[] = { "Bearer", "Basic", "Token", "Digest", "Negotiate" };

	for (size_t i = 0; i < ARRAY_SIZE(schemes); i++) {
		size_t length = strlen(schemes[i]);

		if (!strncasecmp(text, schemes[i], length) && (!text[length] || text[length] == ' '))
			return length + strspn(text + length, " ");
	}
	return 0;
}

/* A password may hold its list's delimiter, so only a further NAME= ends it. */
static size_t value_end(const struct word *word, size_t at, char delimiter)
{
	if (is_one_of(delimiter, "?&#"))
		return at + strcspn(word->text + at, "&");
	if (!is_one_of(delimiter, ",;"))
		return word->length;
	for (; at < word->length; at++) {
		size_t next = at + 1;

		if (word->text[at] != delimiter)
			continue;
		while (secret_is_name_char(word->text[next]))
			next++;
		if (word->text[next] == '=' && next > at + 1 && !is_one_of(word->text[next + 1], "="))
			break;
	}
	return at;
}

/* NAME=VALUE, alone or in a list or a query, and the header "Name: VALUE". */
static void scan_assignments(struct word *word)
{
	const char *text = word->text;

	for (size_t at = 0; at < word->length && !is_one_of(text[at], BLANKS); at++) {
		size_t name, value = at + 1, end;

		if (text[at] != '=' && text[at] != ':')
			continue;
		name = name_start(word, at);
		if (text[at] == ':' && ((name && text[name - 1] != '=') || text[value] == '/'))
			continue;
		/* Only a telling name is worth the search for its value's end. */
		if (!secret_is_named(text + name, at - name, "0000", strlen("0000")))
			continue;
		if (text[at] == ':') {
			value += strspn(text + value, " ");
			value += scheme_length(text + value);
		}
		end = value_end(word, value, (char)(name ? text[name - 1] : '\0'));
		if (is_named(word, text + name, at - name, text + value, end - value)) {
			mark(word, value, end);
			at = end;
		}
	}
}

/* "name": "value", or "name": 1234 */
static void scan_json(struct word *word)
{
	const char *text = word->text;

	for (size_t at = 0; at < word->length; at++) {
		size_t name, value, end;
		char quote = text[at];

		if (!is_one_of(quote, "\"'") || text[at + 1 + strspn(text + at + 1, " ")] != ':')
			continue;
		name = name_start(word, at);
		value = at + 1 + strspn(text + at + 1, " :");
		if (!name || text[name - 1] != quote)
			continue;
		end = value + strspn(text + value, "0123456789");
		if (text[value] == quote)
			for (end = ++value; text[end] && text[end] != quote; end++)
				end += text[end] == '\\' && text[end + 1];
		else if (end == value)
			continue;
		if (secret_is_named(text + name, at - name, text + value, end - value))
			mark(word, value, end);
		at = end;
	}
}

/* USER:PASSWORD@HOST, with a scheme before it or not. The password may have "@" and "/". */
static void scan_logins(struct word *word)
{
	const char *text = word->text, *last = strrchr(text, '@'), *colon = strchr(text, ':');

	if (last && colon && colon < last && !strstr(text, "://") &&
	    strncmp(last, "@sha256:", strlen("@sha256:")) != 0 &&
	    !secret_is_too_plain(last + 1, strlen(last + 1)))
		mark(word, (size_t)(colon + 1 - text), (size_t)(last - text));

	for (const char *url = text; last && (url = strstr(url, "://")) && url < last; url++) {
		const char *user = url + strlen("://"), *end = user + strcspn(user, "/?#");
		const char *at = memrchr(user, '@', (size_t)(end - user));
		const char *scheme = text + name_start(word, (size_t)(url - text));
		bool web = !strncasecmp(scheme, "http", 4) || !strncasecmp(scheme, "redis", 5) ||
			   !strncasecmp(scheme, "valkey", 6);

		colon = memchr(user, ':', (size_t)((at ?: end) - user));
		if (!at && colon && *user != '[' && colon + 1 + strspn(colon + 1, "0123456789") < end)
			at = last;
		if (!at || at < user)
			continue;
		/* Web services and Redis take the secret in place of the user. */
		if (colon && !(web && (colon + 1 == at || !strncmp(colon, ":x-oauth", 8))))
			mark(word, (size_t)(colon + 1 - text), (size_t)(at - text));
		else if (web)
			mark(word, (size_t)(user - text), (size_t)(at - text));
		url = at;
	}
}

static void scan_tokens(struct word *word)
{
	for (size_t at = 0; at < word->length; at++) {
		size_t length;

		if (at && secret_is_name_char(word->text[at - 1]))
			continue;
		length = secret_token_length(word->text + at);
		mark(word, at, at + length);
		at += length;
	}
}

static bool is_option(const char *text)
{
	return text[0] == '-' && (text[1] == '-' || (isalpha((unsigned char)text[1]) && !text[2]));
}

/* Whether the words before @word say that it is secret. */
static bool is_announced(const struct words *words, const struct word *word)
{
	const struct word *before = word - 1;
	size_t end, name;

	if (word == words->items || is_option(word->text) || !before->length)
		return false;
	if (!strcmp(before->text, "Bearer") || !strcmp(before->text, "AUTH") ||
	    !strcmp(before->text, "PASSWORD"))
		return true;
	if (before > words->items && !strcasecmp(before->text, "by"))
		return !strcasecmp(before[-1].text, "identified");
	if (before > words->items && scheme_length(before->text) == before->length)
		before--;
	else if (word + 1 < words->items + words->nr && scheme_length(word->text) == word->length)
		return false;

	end = before->length - (before->length && before->text[before->length - 1] == ':');
	name = name_start(before, end);
	if (end == before->length && (name || before->text[0] != '-'))
		return false;
	return is_named(word, before->text + name, end - name, word->text, word->length);
}

/* The length of the option that @text starts with, if that takes a secret; or 0. */
static size_t option_length(const struct secret_options *options, const char *text)
{
	size_t length = strcspn(text, "=");
	char *name;

	if (text[0] != '-')
		return 0;
	if (text[1] != '-') {
		length = 1 + strspn(text + 1, options->flags ?: "");
		return is_one_of(text[length], options->letters) ? length + 1 : 0;
	}
	name = xstrndup(text, length);
	if (!options->word || fnmatch(options->word, name, 0))
		length = 0;
	free(name);
	return length && text[length] ? length + 1 : length;
}

/* An option's value may be USER:$PASSWORD. */
static void mark_value(struct word *word, size_t from)
{
	const char *colon = strchr(word->text + from, ':');

	if (!word->expands || !colon || !is_reference(colon + 1, strlen(colon + 1)))
		mark(word, from, word->length);
}

/* @next is the word after @word, or NULL. */
static void scan_option(const struct secret_options *options, struct word *word, struct word *next)
{
	size_t length = option_length(options, word->text);

	if (length && length < word->length && options->value != VALUE_APART)
		mark_value(word, length);
	else if (length && length == word->length && next && options->value != VALUE_ATTACHED)
		mark_value(next, 0);
}

static const char *program_name(const struct word *word)
{
	const char *name = word->text + name_start(word, word->length);

	return name > word->text && name[-1] == '=' ? "" : name;
}

struct program {
	const struct secret_options *options;	/* or NULL */
	bool doubtful;				/* as the "mysql" of "sudo -u mysql" */
	bool in_verb;
};

/* Any word may be the program, as anything may wrap it, unless an earlier one rules that out. */
static void follow_program(struct program *program, const struct word *word, bool after_option)
{
	const struct secret_options *known = program->options;
	const struct secret_options *options = secret_options_of(program_name(word));
	bool starts = strpbrk(word->text, ";&|(`") || !fnmatch("-exec*", word->text, 0);

	if (known && known->verb && !strcasecmp(word->text, known->verb))
		program->in_verb = true;
	if (known && known->takes_files && starts)
		program->options = NULL;
	else if (known && known->takes_files)
		return;
	/* In "mysql -h redis-cli" the second name is only a value, and in "mysql tar" a database. */
	if (!options || (after_option && !starts && (options->takes_files || (known && *known->letters))))
		return;
	if (options->takes_files && !starts && known && *known->letters && !program->doubtful)
		return;
	*program = (struct program){ .options = options, .doubtful = after_option };
}

static void scan_words(const struct words *words, int depth)
{
	struct program program = {};

	for (size_t i = 0; i < words->nr; i++) {
		struct word *word = &words->items[i];
		const struct secret_options *options = program.options;
		bool blanks = strpbrk(word->text, BLANKS);

		word->data_keys = options && options->data_keys;
		if (is_announced(words, word) || program.in_verb)
			mark(word, 0, word->length);
		if (options)
			scan_option(options, word, i + 1 < words->nr ? word + 1 : NULL);
		/* In a script, "PASSWORD=a b" sets a variable for the command b. */
		if (!blanks || !i || fnmatch("-*c", word[-1].text, 0) || word[-1].text[1] == '-')
			scan_assignments(word);
		scan_json(word);
		if (blanks) {
			scan_script(word, depth + 1);
			continue;
		}
		scan_logins(word);
		scan_tokens(word);
		follow_program(&program, word,
			       i && is_option(word[-1].text) && strcmp(word[-1].text, "--") != 0);
	}
}

/* Whether an unquoted byte at @text ends a command. Passwords have ";" and "&" in them too. */
static bool ends_command(const char *text)
{
	return *text == '\n' ||
	       (is_one_of(*text, ";&|") && (!text[1] || is_one_of(text[1], BLANKS) ||
					    (text[1] == *text && is_one_of(text[2], BLANKS))));
}

/* Take the word at *@at off @script, without its quotes. */
static struct word take_word(const struct word *script, size_t *at)
{
	struct word word = { .expands = true };
	const char *text = script->text;
	size_t nr_places = 0;
	char quote = '\0';

	for (; text[*at]; ++*at) {
		bool escaped = text[*at] == '\\' && quote != '\'' && text[*at + 1];

		if (!quote && (is_one_of(text[*at], BLANKS) || ends_command(text + *at)))
			break;
		*at += escaped;
		if (!escaped && (quote ? text[*at] == quote : is_one_of(text[*at], "\"'"))) {
			quote = (char)(quote ? '\0' : text[*at]);
		} else if (!escaped || text[*at] != '\n') {
			word.expands &= !is_one_of(text[*at], "$`") || (!escaped && quote != '\'');
			*array_push(word.text, word.length) = text[*at];
			*array_push(word.places, nr_places) = *at;
		}
	}
	word.text = xreallocarray(word.text, word.length + 1, 1);
	word.text[word.length] = '\0';
	word.marks = xcalloc(word.length + 1, sizeof(bool));
	return word;
}

/* Scan one command of @script, hand its marks up, and empty @words. */
static void finish_command(struct word *script, struct words *words, int depth)
{
	scan_words(words, depth);
	for (size_t i = 0; i < words->nr; i++) {
		struct word *word = &words->items[i];

		for (size_t k = 0; k < word->length; k++) {
			size_t place = word->places[k];

			script->marks[place] |= word->marks[k];
			if (place && script->text[place - 1] == '\\')
				script->marks[place - 1] |= word->marks[k];
		}
		free(word->text);
		free(word->marks);
		free(word->places);
	}
	free(words->items);
	*words = (struct words){};
}

static void scan_script(struct word *script, int depth)
{
	struct words words = {};

	if (depth > MAX_DEPTH) {
		mark(script, 0, script->length);
		return;
	}
	for (size_t at = 0; at < script->length;) {
		const char *text = script->text + at;

		if (text[0] == '\\' && text[1] == '\n') {
			at += 2;
		} else if (ends_command(text)) {
			finish_command(script, &words, depth);
			at++;
		} else if (is_one_of(*text, BLANKS)) {
			at++;
		} else {
			*array_push(words.items, words.nr) = take_word(script, &at);
		}
	}
	finish_command(script, &words, depth);
}

bool **secret_scan_command(const struct strlist *argv)
{
	struct words words = { xcalloc(argv->nr, sizeof(struct word)), argv->nr };
	bool **marks = xcalloc(argv->nr, sizeof(*marks));

	for (size_t i = 0; i < words.nr; i++)
		words.items[i] = word_from(argv->items[i]);
	scan_words(&words, 0);
	for (size_t i = 0; i < words.nr; i++) {
		marks[i] = words.items[i].marks;
		free(words.items[i].text);
	}
	free(words.items);
	return marks;
}

bool *secret_scan_text(const char *text)
{
	struct word script = word_from(text);

	scan_json(&script);
	scan_script(&script, 0);
	free(script.text);
	return script.marks;
}
