// SPDX-License-Identifier: GPL-2.0
/* From kallsyms and ftrace's list to functions, and what a pattern selects of them. */
#include <errno.h>
#include <stdlib.h>

#include "ktap.h"
#include "measure/filter.h"
#include "util/alloc.h"

static const char kallsyms[] =
	"0000000000000000 A fixed_percpu_data\n"
	"ffffffff81000000 T _stext\n"
	"ffffffff81000100 t show\n"
	"ffffffff81000130 T __pfx_vfs_read\n"
	"ffffffff81000140 T vfs_read\n"
	"ffffffff81000200 t show\n"
	"ffffffff81000240 t parse.isra.0\n"
	"ffffffff81000280 t parse.part.0\n"
	"ffffffff810002c0 T parser\n"
	"ffffffff81000300 T __x64_sys_getppid\n"
	"ffffffff81000300 t __do_sys_getppid\n"
	"ffffffff81000340 T sched_clock\n"
	"ffffffff81000400 T __sched_text_start\n"
	"ffffffff81000400 T schedule\n"
	"ffffffff81000500 T __sched_text_end\n"
	"ffffffff82000000 T _sinittext\n"
	"ffffffff82000010 t show\n"
	"ffffffff82001000 T _einittext\n"
	"ffffffffc0002080 t show\t[zram]\n"
	"ffffffffc0002000 t zram_read\t[zram]\n"
	"ffffffffc0002100 d zram_table\t[zram]\n"
	"ffffffffc0005000 t fncost_target_leaf\t[fncost]\n"
	"ffffffffc0009000 t show\t[dm_mod]\n";

static const char traceable[] =
	"show\nvfs_read\nshow\nparse.isra.0\nparse.part.0\nparser\n__do_sys_getppid\nschedule\n"
	"__ftrace_invalid_address___64\nzram_read [zram]\nshow [zram]\nshow [dm_mod]\n"
	"fncost_target_leaf [fncost]\n";

static struct symbols symbols;
static struct error err;

/* The names that @pattern selects, or the error. */
static void expect(const char *pattern, const char *want)
{
	const struct strlist patterns = { (char **)&pattern, 1 };
	struct strlist names = {};
	bool *selected;
	char *got;

	if (filter_select(&symbols, &patterns, &selected, &err)) {
		CHECK_CONTAINS(err.msg, want);
		return;
	}
	for (size_t i = 0; i < symbols.nr; i++)
		if (selected[i])
			*array_push(names.items, names.nr) = symbol_unique_name(&symbols.items[i]);
	got = strlist_join(&names, " ");
	if (!CHECK(!strcmp(got, want)))
		printf("# %s selects: %s\n", pattern, got);
	free(got);
	free(selected);
	strlist_clear(&names);
}

static void keeps_what_ftrace_lists(void)
{
	CHECK(!symbols_parse(&symbols, xstrdup(kallsyms), xstrdup(traceable), &err));
	expect("*", "show vfs_read show#2 parse.isra.0 parse.part.0 parser __do_sys_getppid schedule show#3 zram_read show#4");
}

static void layout_has_no_address(void)
{
	struct recording *rec = recording_create();
	const struct function *f;

	for (size_t i = 0; i < symbols.nr; i++)
		symbol_export(&symbols.items[i], rec);
	f = &rec->functions[recording_find_function(rec, "show")];
	CHECK(f->offset == 0x100 && f->size == 0x40 && !f->module && !f->flags);
	f = &rec->functions[recording_find_function(rec, "schedule")];
	CHECK(f->offset == 0x400 && f->size == 0x100 && f->flags == FUNCTION_SCHED_TEXT);
	f = &rec->functions[recording_find_function(rec, "show#4")];
	CHECK(f->offset == 0x80 && f->size == -1 && !strcmp(f->module, "zram"));
	recording_destroy(rec);
}

/* Pitfall: missing a clone such as f.isra.0. */
static void patterns(void)
{
	expect("show", "show show#2 show#3 show#4");
	expect("show#2", "show#2");
	expect("parse", "parse.isra.0 parse.part.0");
	expect("parse.part.0", "parse.part.0");
	expect("*_read,parser", "vfs_read parser zram_read");
	expect("__x64_sys_getppid", "__do_sys_getppid");
	expect(":mod:zram", "zram_read show#4");
	expect("show:mod:dm-mod", "show#3");
	expect("show:mod:vmlinux", "show show#2");
}

/* Pitfall: giving up at one untraceable function. */
static void no_match_says_why(void)
{
	expect("vfs_raed", "did you mean vfs_read");
	expect("vfs_read,nothing_like_it*", "no function matches 'nothing_like_it*'");
	expect("sched_clock", "does not let ftrace trace sched_clock");
	expect("*:mod:ext4", "load the module ext4");
	expect("show#9", "no function matches 'show#9'");
	expect("", "no function matches ''");
}

static void hidden_addresses(void)
{
	symbols_clear(&symbols);
	CHECK_EQ(symbols_parse(&symbols, xstrdup("0000000000000000 T vfs_read\n"),
			       xstrdup(traceable), &err), -EPERM);
	CHECK_CONTAINS(err.msg, "kptr_restrict");
	CHECK_EQ(symbols_parse(&symbols, xstrdup(""), xstrdup(""), &err), -ENODATA);
}

int main(void)
{
	RUN(keeps_what_ftrace_lists);
	RUN(layout_has_no_address);
	RUN(patterns);
	RUN(no_match_says_why);
	RUN(hidden_addresses);
	return ktap_done();
}
