/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that the running kernel and its modules let ftrace trace. */
#ifndef FNCOST_COLLECT_MODULE_SYMBOLS_H
#define FNCOST_COLLECT_MODULE_SYMBOLS_H

#include "recording/api.h"
#include "util/api.h"

struct symbol {
	const char *name;
	const char *module;	/* NULL for vmlinux */
	uint64_t address;
	int64_t offset;		/* these three as in struct function */
	int64_t size;
	unsigned int flags;
	unsigned int namesakes;	/* the symbols before it that have its name */
};

/* A text symbol that is not on ftrace's list. */
struct other_name {
	const char *name;
	long symbol;		/* the traceable one at the same address, or -1 */
};

/* A stretch of code under one name, traceable or not. */
struct text_symbol {
	uint64_t address;
	const char *name;
	uint32_t size;
	int symbol;		/* the traceable one that it is, or -1 */
	bool in_entry_text;
};

struct symbols {
	struct symbol *items;	/* vmlinux by address, then each module by name */
	size_t nr;
	struct other_name *others;
	size_t nr_others;
	struct text_symbol *code;	/* by address */
	size_t nr_code;
	char *text;		/* holds the names */
};

int symbols_load(struct symbols *symbols, struct error *err);
/* From the texts of /proc/kallsyms and available_filter_functions, which it takes over. */
int symbols_parse(struct symbols *symbols, char *kallsyms, char *traceable, struct error *err);
void symbols_clear(struct symbols *symbols);

/* The code that @address is in, or NULL. */
const struct text_symbol *symbols_find(const struct symbols *symbols, uint64_t address);

/* The name that a recording knows it by, such as "show#2". The caller frees it. */
char *symbol_unique_name(const struct symbol *symbol);
/* Find or add the function of @rec that is this symbol. */
uint32_t symbol_export(const struct symbol *symbol, struct recording *rec);

#endif
