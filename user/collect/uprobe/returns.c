// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe hooks a return by replacing the return address on the stack. An
 * exception that meets the replacement ends the program, and so does Go's
 * runtime when it moves a stack. A function is "closed" if all that it can call
 * is known and does no such thing. Closed functions are safe in any process;
 * the rest only where nothing unwinds.
 */
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "binary/api.h"
#include "collect/uprobe/returns.h"
#include "util/api.h"

#define PLT_ENTRY_BYTES 24

/* Signs that a stack may be unwound, cut short or exchanged. */
static const char *const unwinders[] = {
	"_Unwind_*", "__cxa_throw", "__g??_personality_*", "rust_eh_personality", "libstdc++.*",
	"libc++*", "libgcc_s.*", "libunwind*", "libobjc.*", "*setjmp", "*longjmp*", "makecontext",
	"swapcontext", "setcontext", "*_fcontext", "pthread_cancel", "pthread_exit", "thrd_exit",
	"backtrace", "caml_*", "libgo.*", NULL
};

/* Ways to run code that we have not seen. */
static const char *const launchers[] = {
	"exec[lv]*", "fexecve", "posix_spawn*", "system", "popen", "dl*open", NULL
};

/* The kernel forgets a thread's hooks when a signal handler sets one on a higher stack. */
static const char *const signal_stacks[] = { "*sigaltstack", NULL };

/* These return twice or on another stack, read their return address, or are never called. */
static const char *const never[] = {
	"_start", "__restore_rt", "*setjmp*", "*longjmp*", "*sigjmp*", "*[gs]etcontext",
	"*swapcontext", "*start_context", "*_fcontext", "*vfork", "clone", "clone3", "__clone*",
	"dl*open", "dl*sym", "_dl_*", "*backtrace", "*mcount", "__fentry__", "__morestack*",
	"_Unwind_*", "__cxa_*throw", "__x86*_thunk*", "OUTLINED_FUNCTION_*", NULL
};

/* The C library's functions that call nobody back, and at which no thread is cancelled. */
static const char *const harmless[] = {
	"malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign", "_ZdlPv*",
	"_ZdaPv*", "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "memrchr",
	"__mem*_chk", "strlen", "strnlen", "strcmp", "strncmp", "strcasecmp", "strncasecmp",
	"strchr", "strrchr", "strstr", "strspn", "strcspn", "strcpy", "strncpy", "stpcpy", "strcat",
	"strdup", "strtol", "strtoul", "strtoll", "strtoull", "strtod", "sqrt", "sqrtf", "pow",
	"exp", "log", "sin", "cos", "floor", "ceil", "fmod", "clock_gettime", "__errno_location",
	"__ctype_*_loc", "__tls_get_addr", "pthread_mutex_lock", "pthread_mutex_trylock",
	"pthread_mutex_unlock", "pthread_self", "__stack_chk_fail", "__assert_fail", "abort", NULL
};

struct node {
	bool seen;
	bool open;
	bool loops;		/* jumps to its first instruction, which looks like a call */
	size_t *callers;
	size_t nr_callers;
};

struct graph {
	const struct binary *binary;
	struct linkage linkage;
	bool is_libc;
	struct node *nodes;	/* one for each function */
	size_t *queue;		/* each node is in it once at most */
	size_t queued;
};

static bool is_listed(const char *const *list, const char *symbol)
{
	char name[64];

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(symbol, "@"), symbol);
	while (*list && fnmatch(*list, name, 0))
		list++;
	return *list;
}

static bool imports_any(const struct linkage *linkage, const char *const *list)
{
	for (size_t i = 0; i < linkage->nr_imports; i++)
		if (is_listed(list, linkage->imports[i]))
			return true;
	return false;
}

static bool names_any(const struct elf_function *symbols, size_t nr, const char *const *list)
{
	for (size_t i = 0; i < nr; i++)
		if (is_listed(list, symbols[i].name))
			return true;
	return false;
}

/* The C library has handlers, but only for a program that cancels threads. */
static bool unwinds(const struct linkage *linkage, bool is_libc)
{
	return linkage->is_go || imports_any(linkage, unwinders) ||
	       (linkage->has_handlers && (linkage->is_program || !is_libc));
}

/* A program may have the function linked in, where a library only provides it. */
static bool uses_any(const struct graph *graph, const char *const *list)
{
	const struct elf_file *elf = graph->binary->elf;

	return imports_any(&graph->linkage, list) ||
	       (graph->linkage.is_program && names_any(elf->functions, elf->nr_functions, list));
}

static bool switches_stacks(const struct binary *binary)
{
	for (size_t i = 0; i < binary->nr; i++) {
		const struct elf_function *symbol = binary->functions[i].symbol;

		if (symbol->code && insns_switch_stacks(binary->elf->arch, symbol->code, symbol->size))
			return true;
	}
	return false;
}

/*
 * Up to 6.12 the kernel hooks a return wherever any tracer has its breakpoint,
 * so in processes that we never looked at.
 */
bool returns_stay_in_scope(void)
{
	struct utsname uts;

	uname(&uts);
	return strverscmp(uts.release, "6.13") >= 0;
}

/* This needs no symbol table, since most installed programs have none. */
bool returns_is_plain_program(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct linkage linkage;
	bool plain;
	Elf *elf;

	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	linkage_read(&linkage, elf);
	plain = linkage.nr_imports && !unwinds(&linkage, false) &&
		!imports_any(&linkage, launchers) && !imports_any(&linkage, signal_stacks);
	linkage_clear(&linkage);
	elf_end(elf);
	close(fd);
	return plain;
}

static void enqueue(struct graph *graph, size_t index)
{
	if (!graph->nodes[index].seen)
		graph->queue[graph->queued++] = index;
	graph->nodes[index].seen = true;
}

/* The import that a branch leads to, directly or by way of the PLT; or NULL. */
static const char *import_of(const struct graph *graph, const struct insn *branch)
{
	const struct elf_file *elf = graph->binary->elf;
	size_t size = PLT_ENTRY_BYTES;
	const char *name = NULL;
	struct insns stub = {};
	const uint8_t *code;

	if (branch->target == NO_TARGET)
		return branch->slot ? linkage_slot_name(&graph->linkage, branch->slot) : NULL;
	code = linkage_code(elf->image.elf, branch->target, &size);
	if (code)
		stub = insns_branches(elf->arch, code, size, branch->target);
	if (stub.nr && stub.items->slot)
		name = linkage_slot_name(&graph->linkage, stub.items->slot);
	free(stub.items);
	return name;
}

static void follow(struct graph *graph, size_t index, const struct insn *branch)
{
	const struct binary *binary = graph->binary;
	const struct elf_function *symbol = binary->functions[index].symbol;
	const struct binary_function *callee = NULL;
	struct node *node = &graph->nodes[index];

	if (branch->target != NO_TARGET) {
		node->loops |= branch->target == symbol->address && branch->kind != INSN_CALL;
		if (branch->target - symbol->address < symbol->size)
			return;
		callee = binary_function_at(binary, branch->target);
	}
	if (callee) {
		struct node *next = &graph->nodes[callee - binary->functions];

		*array_push(next->callers, next->nr_callers) = index;
		enqueue(graph, (size_t)(callee - binary->functions));
	} else if (!node->open) {
		node->open = !is_listed(harmless, import_of(graph, branch) ?: "");
	}
}

static void visit(struct graph *graph, size_t index)
{
	const struct binary_function *function = &graph->binary->functions[index];
	const struct elf_function *symbol = function->symbol;
	struct insns branches;

	if (graph->is_libc && names_any(symbol, function->nr_aliases, harmless))
		return;
	graph->nodes[index].open = !symbol->code || names_any(symbol, function->nr_aliases, never);
	if (graph->nodes[index].open)
		return;
	branches = insns_branches(graph->binary->elf->arch, symbol->code, symbol->size,
				  symbol->address);
	for (size_t i = 0; i < branches.nr; i++)
		follow(graph, index, &branches.items[i]);
	free(branches.items);
}

static void open_the_callers(struct graph *graph)
{
	graph->queued = 0;
	for (size_t i = 0; i < graph->binary->nr; i++)
		if (graph->nodes[i].open)
			graph->queue[graph->queued++] = i;
	for (size_t next = 0; next < graph->queued; next++) {
		const struct node *node = &graph->nodes[graph->queue[next]];

		for (size_t k = 0; k < node->nr_callers; k++) {
			if (!graph->nodes[node->callers[k]].open)
				graph->queue[graph->queued++] = node->callers[k];
			graph->nodes[node->callers[k]].open = true;
		}
	}
}

bool *returns_find_safe(const struct binary *binary, bool plain_host)
{
	struct graph graph = {
		.binary = binary,
		.is_libc = elf_file_find(binary->elf, "__libc_malloc"),
		.nodes = xcalloc(binary->nr, sizeof(*graph.nodes)),
		.queue = xcalloc(binary->nr, sizeof(*graph.queue)),
	};
	bool *safe = xcalloc(binary->nr, sizeof(*safe));
	bool none_is_safe, open_is_safe;

	linkage_read(&graph.linkage, binary->elf->image.elf);
	none_is_safe = graph.linkage.is_go || uses_any(&graph, signal_stacks);
	open_is_safe = (graph.linkage.is_program || plain_host) &&
		       !unwinds(&graph.linkage, graph.is_libc) && !uses_any(&graph, unwinders) &&
		       (graph.is_libc || !switches_stacks(binary));
	for (size_t i = 0; i < binary->nr && !none_is_safe; i++)
		if (binary->functions[i].function != BINARY_UNSELECTED)
			enqueue(&graph, i);
	for (size_t next = 0; next < graph.queued; next++)
		visit(&graph, graph.queue[next]);
	open_the_callers(&graph);

	for (size_t i = 0; i < binary->nr; i++) {
		const struct binary_function *function = &binary->functions[i];
		const struct node *node = &graph.nodes[i];

		safe[i] = node->seen && !node->loops && (open_is_safe || !node->open) &&
			  !names_any(function->symbol, function->nr_aliases, never);
		free(node->callers);
	}
	linkage_clear(&graph.linkage);
	free(graph.queue);
	free(graph.nodes);
	return safe;
}
