// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "binary/system_map.h"
#include "util/api.h"

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"
/* A shorter word of hex digits may well be prose. */
#define MIN_ADDRESS_DIGITS 8

struct table {
	struct image_symbol *symbols;
	size_t nr;
	size_t nr_text;
	size_t nr_placed;	/* of those, the ones whose address is not 0 */
	size_t nr_skipped;
	size_t first_skipped;
};

/* Take a word of at least @least hex digits off @text. */
static bool take_hex(char **text, size_t least, uint64_t *value)
{
	char *digits = *text + (strncmp(*text, "0x", 2) ? 0 : 2);
	size_t length = strspn(digits, HEX_DIGITS);

	if (length < least || length > 16 || !isblank((unsigned char)digits[length]))
		return false;
	*value = strtoull(digits, NULL, 16);
	*text = digits + length + strspn(digits + length, BLANKS);
	return true;
}

static void trim_end(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
}

/* "ADDRESS [SIZE] TYPE NAME [[MODULE]]" */
static bool parse_symbol(char *line, struct image_symbol *symbol)
{
	char *module;
	uint64_t size;

	*symbol = (struct image_symbol){ .size = -1 };
	if (!take_hex(&line, 1, &symbol->address))
		return false;
	if (take_hex(&line, 2, &size) && size && size <= INT64_MAX)
		symbol->size = (int64_t)size;
	if (!(isalpha((unsigned char)line[0]) || line[0] == '?') ||
	    !isblank((unsigned char)line[1]))
		return false;
	symbol->text = strchr("tTwWi", line[0]);
	line += 1 + strspn(line + 1, BLANKS);
	module = strrchr(line, '[');
	if (module && module > line && isblank((unsigned char)module[-1]) &&
	    line[strlen(line) - 1] == ']') {
		line[strlen(line) - 1] = '\0';
		*module = '\0';
		symbol->module = module + 1;
	}
	line[strcspn(line, "\t")] = '\0';
	trim_end(line);
	symbol->name = line;
	return *line;
}

/* nm gives no address for what a file only refers to. */
static bool is_undefined(const char *line)
{
	return strchr("Uwv", line[0]) && line[1] == ' ';
}

static int parse_lines(const char *path, char *text, struct table *table, struct error *err)
{
	char *line;

	for (size_t number = 1; (line = strsep(&text, "\n")); number++) {
		struct image_symbol symbol;

		line += strspn(line, BLANKS ">");
		trim_end(line);
		if (!*line || is_undefined(line))
			continue;
		if (parse_symbol(line, &symbol)) {
			*array_push(table->symbols, table->nr) = symbol;
			table->nr_text += symbol.text;
			table->nr_placed += symbol.text && symbol.address;
		} else if (table->nr && strspn(line, HEX_DIGITS) >= MIN_ADDRESS_DIGITS) {
			return error_set(err, -EINVAL,
					 "%s:%zu: expected an address, a type letter and a name: is the file cut short?",
					 path, number);
		} else if (!table->nr_skipped++) {
			table->first_skipped = number;
		}
	}
	return 0;
}

static int check_table(const char *path, const struct table *table, struct error *err)
{
	if (table->nr <= table->nr_skipped / 4)
		return error_set(err, -ENOEXEC,
				 "%s is not a recording, an ELF file or a System.map (a CSV of calls goes after --profile)",
				 path);
	if (!table->nr_text && strstr(table->symbols[0].name, "real System.map"))
		return error_set(err, -ENODATA,
				 "%s is Debian's stub, with no symbols: the real System.map is in the linux-image-VERSION-dbg package, under /usr/lib/debug/boot",
				 path);
	if (table->nr_text && !table->nr_placed)
		return error_set(err, -ENODATA,
				 "%s has only zeroed addresses: /proc/kallsyms hides them unless it is read as root, with kernel.kptr_restrict below 2",
				 path);
	return 0;
}

/* A map does not name its architecture, but a kernel's entry code does. */
static char *guess_arch(const struct recording *rec)
{
	static const char *const signs[][2] = {
		{ "entry_SYSCALL_64", "x86_64" }, { "startup_64", "x86_64" },
		{ "el0_svc", "aarch64" }, { "primary_entry", "aarch64" },
		{ "system_call_common", "ppc64le" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (recording_find_function(rec, signs[i][0]) >= 0)
			return xstrdup(signs[i][1]);
	return NULL;
}

int system_map_parse(const char *path, const char *data, size_t size, struct image *image,
		     struct error *err)
{
	struct table table = {};
	char *text;
	int ret;

	if (!size)
		return error_set(err, -ENODATA, "%s is empty", path);
	if (utf8_read_text(data, size, &text, err))
		return error_set(err, -ENOEXEC,
				 "%s is not a recording, an ELF file or a System.map: %s", path,
				 err->msg);
	ret = parse_lines(path, text, &table, err) ?: check_table(path, &table, err) ?:
	      image_from_symbols(image, path, table.symbols, table.nr, err);
	if (!ret)
		image->arch = guess_arch(image->rec);
	if (!ret && table.nr_skipped)
		strlist_addf(&image->rec->notes,
			     "Lines of %s that name no symbol were skipped: %zu, from line %zu.",
			     path, table.nr_skipped, table.first_skipped);
	free(table.symbols);
	free(text);
	return ret;
}
