// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/module/symbols.h"
#include "util/api.h"

/* No function is larger, so an offset beyond it would be part of an address. */
#define MAX_CODE_BYTES (256 << 10)

enum bound {
	INIT_START, INIT_END, SCHED_START, SCHED_END, LOCK_START, LOCK_END, ENTRY_START, ENTRY_END,
	NOINSTR_START, NOINSTR_END, NR_BOUNDS
};

static const char *const bound_names[NR_BOUNDS] = {
	"_sinittext", "_einittext", "__sched_text_start", "__sched_text_end",
	"__lock_text_start", "__lock_text_end", "__entry_text_start", "__entry_text_end",
	"__noinstr_text_start", "__noinstr_text_end",
};

/* One for each name on ftrace's list. */
struct listing {
	bool in_vmlinux;
	struct strlist modules;	/* that it is listed for */
	unsigned int seen;
};

struct parser {
	struct symbol *all;	/* every text symbol */
	size_t nr;
	uint64_t bounds[NR_BOUNDS];
	struct names names;
	struct listing *listings;
	size_t next;		/* follows the listing that was last found */
};

static int compare_modules(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : !!a - !!b;
}

/* As strsep(), which is slower over these 200,000 lines. */
static char *next_line(char **text)
{
	char *line = *text, *end = strchrnul(line, '\n');

	*text = end + !!*end;
	*end = '\0';
	return line;
}

/* Cut "name [module]" after the name, and return the module or NULL. */
static char *split_module(char *name)
{
	char *rest = name + strcspn(name, " \t");

	if (!*rest)
		return NULL;
	*rest = '\0';
	rest = strchr(rest + 1, '[');
	if (!rest)
		return NULL;
	*strchrnul(rest, ']') = '\0';
	return rest + 1;
}

static void parse_traceable(struct parser *parser, char *text)
{
	while (*text) {
		char *line = next_line(&text);
		const char *module = split_module(line);
		size_t nr = parser->names.list.nr, index = names_add(&parser->names, line);

		if (index == nr)
			(void)array_push(parser->listings, nr);
		if (module)
			strlist_add(&parser->listings[index].modules, module);
		else
			parser->listings[index].in_vmlinux = true;
	}
}

/* The listing of the symbol's name, if ftrace lists it for its module. Both lists go by address. */
static struct listing *find_listing(struct parser *parser, const struct symbol *symbol)
{
	const struct strlist *names = &parser->names.list;
	bool is_next = parser->next < names->nr && !strcmp(names->items[parser->next], symbol->name);
	int index = is_next ? (int)parser->next : names_find(&parser->names, symbol->name);
	struct listing *listing;

	if (index < 0)
		return NULL;
	parser->next = (size_t)index + 1;
	listing = &parser->listings[index];
	if (!symbol->module)
		return listing->in_vmlinux ? listing : NULL;
	return strlist_find(&listing->modules, symbol->module) < 0 ? NULL : listing;
}

static bool is_text(char type)
{
	return type == 't' || type == 'T' || type == 'w' || type == 'W';
}

/* Padding and mapping symbols would cut their neighbours short. */
static bool is_mark(const char *name)
{
	return *name == '$' ||
	       (*name == '_' && (!strncmp(name, "__pfx_", 6) || !strncmp(name, "__cfi_", 6)));
}

/* Lines are "address type name [module]". */
static void parse_kallsyms(struct parser *parser, char *text)
{
	while (*text) {
		char *line = next_line(&text), *type = strchr(line, ' ');
		struct symbol symbol = {};

		if (!type || !is_text(type[1]) || type[2] != ' ' || is_mark(type + 3))
			continue;
		symbol.name = type + 3;
		symbol.module = split_module(type + 3);
		symbol.address = strtoull(line, NULL, 16);
		for (int i = 0; symbol.name[0] == '_' && i < NR_BOUNDS; i++)
			if (!symbol.module && !strcmp(symbol.name, bound_names[i]))
				parser->bounds[i] = symbol.address;
		*array_push(parser->all, parser->nr) = symbol;
	}
}

static int compare_places(const void *a, const void *b)
{
	const struct symbol *x = a, *y = b;

	return compare_modules(x->module, y->module) ?:
	       (x->address > y->address) - (x->address < y->address) ?:
	       (x->name > y->name) - (x->name < y->name);
}

/* The kernel lists its own symbols first, and in order. */
static void sort_modules(struct parser *parser)
{
	size_t sorted = 1;

	while (sorted < parser->nr && !parser->all[sorted].module)
		sorted++;
	if (sorted < parser->nr)
		qsort(parser->all + sorted, parser->nr - sorted, sizeof(*parser->all),
		      compare_places);
}

static bool is_within(const struct parser *parser, const struct symbol *symbol,
		      enum bound start)
{
	return parser->bounds[start] && symbol->address >= parser->bounds[start] &&
	       symbol->address < parser->bounds[start + 1];
}

/* The linker's marks, such as __entry_text_start, share an address with a function. */
static void add_code(struct symbols *symbols, const struct parser *parser,
		     const struct symbol *group, size_t nr, long traceable)
{
	const struct symbol *best = group;

	for (const struct symbol *symbol = group + 1; symbol < group + nr; symbol++)
		if (strspn(symbol->name, "_") < strspn(best->name, "_"))
			best = symbol;
	*array_push(symbols->code, symbols->nr_code) = (struct text_symbol){
		.address = group->address,
		.name = best->name,
		.size = group->size < 0 || group->size > MAX_CODE_BYTES ? MAX_CODE_BYTES :
									  (uint32_t)group->size,
		.symbol = (int)traceable,
		.in_entry_text = is_within(parser, group, ENTRY_START) ||
				 is_within(parser, group, NOINSTR_START),
	};
}

/* Add the @nr symbols of one address: one at most is traceable, and the rest are its aliases. */
static void add_address(struct symbols *symbols, struct parser *parser, struct symbol *group,
			size_t nr)
{
	size_t first_other = symbols->nr_others;
	long traceable = -1;

	if (is_within(parser, group, INIT_START) ||
	    (group->module && !strcmp(group->module, "fncost")))
		return;
	for (struct symbol *symbol = group; symbol < group + nr; symbol++) {
		struct listing *listing = traceable < 0 ? find_listing(parser, symbol) : NULL;

		if (!listing) {
			array_push(symbols->others, symbols->nr_others)->name = symbol->name;
			continue;
		}
		traceable = (long)symbols->nr;
		symbol->offset = group->offset;
		symbol->size = group->size;
		symbol->namesakes = listing->seen++;
		symbol->flags = (is_within(parser, symbol, SCHED_START) ? FUNCTION_SCHED_TEXT : 0) |
				(is_within(parser, symbol, LOCK_START) ? FUNCTION_LOCK_TEXT : 0);
		*array_push(symbols->items, symbols->nr) = *symbol;
	}
	for (size_t i = first_other; i < symbols->nr_others; i++)
		symbols->others[i].symbol = traceable;
	add_code(symbols, parser, group, nr, traceable);
}

static void add_addresses(struct symbols *symbols, struct parser *parser)
{
	struct symbol *end = parser->all + parser->nr, *next;
	const char *module = NULL;
	uint64_t base = 0;

	for (struct symbol *group = parser->all; group < end; group = next) {
		if (!base || compare_modules(module, group->module)) {
			module = group->module;
			/* Padding may come first, and offsets have to show the true alignment. */
			base = group->address & ~0xfffULL;
		}
		next = group + 1;
		while (next < end && next->address == group->address)
			next++;
		group->offset = (int64_t)(group->address - base);
		group->size = next < end && !compare_modules(module, next->module) ?
			      (int64_t)(next->address - group->address) : -1;
		add_address(symbols, parser, group, (size_t)(next - group));
	}
}

static int by_address(const void *a, const void *b)
{
	const struct text_symbol *x = a, *y = b;

	return (x->address > y->address) - (x->address < y->address);
}

int symbols_parse(struct symbols *symbols, char *kallsyms, char *traceable, struct error *err)
{
	struct parser parser = {};
	int ret = 0;

	*symbols = (struct symbols){ .text = kallsyms };
	parse_traceable(&parser, traceable);
	parse_kallsyms(&parser, kallsyms);
	if (parser.nr && !parser.all[0].address) {
		ret = error_set(err, -EPERM,
				"/proc/kallsyms hides its addresses: run this as root, and set 'sysctl kernel.kptr_restrict=1' if that is 2");
	} else {
		sort_modules(&parser);
		add_addresses(symbols, &parser);
		if (symbols->nr)
			order_sort(symbols->code, symbols->nr_code, sizeof(*symbols->code), by_address);
		else
			ret = error_set(err, -ENODATA,
					"ftrace lists no function that /proc/kallsyms has; see 'fncost doctor'");
	}

	for (size_t i = 0; i < parser.names.list.nr; i++)
		strlist_clear(&parser.listings[i].modules);
	names_clear(&parser.names);
	free(parser.listings);
	free(parser.all);
	free(traceable);
	if (ret)
		symbols_clear(symbols);
	return ret;
}

int symbols_load(struct symbols *symbols, struct error *err)
{
	char *kallsyms, *traceable;
	int ret;

	ret = tracefs_read("available_filter_functions", &traceable, err);
	if (ret)
		return ret;
	kallsyms = sysfs_read("/proc/kallsyms");
	if (kallsyms)
		return symbols_parse(symbols, kallsyms, traceable, err);
	ret = error_set(err, -errno, "cannot read /proc/kallsyms: %m; this needs CONFIG_KALLSYMS");
	free(traceable);
	return ret;
}

void symbols_clear(struct symbols *symbols)
{
	free(symbols->items);
	free(symbols->others);
	free(symbols->code);
	free(symbols->text);
	*symbols = (struct symbols){};
}

const struct text_symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->nr_code;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->code[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - symbols->code[low - 1].address >= symbols->code[low - 1].size)
		return NULL;
	return &symbols->code[low - 1];
}

char *symbol_unique_name(const struct symbol *symbol)
{
	if (!symbol->namesakes)
		return xstrdup(symbol->name);
	return xasprintf("%s#%u", symbol->name, symbol->namesakes + 1);
}

uint32_t symbol_export(const struct symbol *symbol, struct recording *rec)
{
	char *unique = symbol->namesakes ? symbol_unique_name(symbol) : NULL;
	size_t known = rec->nr_functions;
	uint32_t index = recording_add_function(rec, unique ?: symbol->name);
	struct function *function = &rec->functions[index];

	free(unique);
	if (index >= known) {
		function->module = symbol->module ? xstrdup(symbol->module) : NULL;
		function->offset = symbol->offset;
		function->size = symbol->size;
		function->flags = symbol->flags;
	}
	return index;
}
