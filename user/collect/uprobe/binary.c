// SPDX-License-Identifier: GPL-2.0
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "binary/api.h"
#include "collect/uprobe/binary.h"
#include "recording/api.h"
#include "util/api.h"

/* LD_LIBRARY_PATH and the system's directories. Most systems' caches add the last two. */
static void list_library_dirs(struct strlist *dirs)
{
	void *self = dlopen(NULL, RTLD_LAZY);
	Dl_serinfo *info;
	Dl_serinfo size;

	if (self && !dlinfo(self, RTLD_DI_SERINFOSIZE, &size)) {
		info = xcalloc(1, size.dls_size);
		*info = size;
		dlinfo(self, RTLD_DI_SERINFO, info);
		for (unsigned int i = 0; i < size.dls_cnt; i++)
			strlist_add(dirs, info->dls_serpath[i].dls_name);
		free(info);
	}
	strlist_split(dirs, "/usr/local/lib:/usr/local/lib64", ':');
}

char *binary_locate(const char *name)
{
	struct strlist dirs = {};
	char *path = NULL;
	struct stat st;

	if (strchr(name, '/'))
		return xstrdup(name);
	if (strstr(name, ".so"))
		list_library_dirs(&dirs);
	strlist_split(&dirs, getenv("PATH") ?: "", ':');
	strlist_add(&dirs, ".");
	for (size_t i = 0; i < dirs.nr && !path; i++) {
		path = xasprintf("%s/%s", *dirs.items[i] ? dirs.items[i] : ".", name);
		if (stat(path, &st) || S_ISDIR(st.st_mode)) {
			free(path);
			path = NULL;
		}
	}
	strlist_clear(&dirs);
	return path;
}

/* Nothing calls a ".cold" part or _start: they are jumped into, like labels. */
static bool is_entry(const struct elf_function *symbol)
{
	return !symbol->label && !symbol->indirect && symbol->code && symbol->size &&
	       !strstr(symbol->name, ".cold") && strcmp(symbol->name, "_start") != 0;
}

static void list_functions(struct binary *binary)
{
	const struct elf_function *symbol = binary->elf->functions;
	const struct elf_function *end = symbol + binary->elf->nr_functions;

	while (symbol < end) {
		struct binary_function *function = array_push(binary->functions, binary->nr);

		function->symbol = symbol;
		function->function = BINARY_UNSELECTED;
		for (; symbol < end && symbol->address == function->symbol->address; symbol++)
			function->nr_aliases++;
	}
}

static int check_runnable(const struct elf_file *elf, struct error *err)
{
	struct utsname uts;
	bool has_code = false;

	uname(&uts);
	if (elf->relocatable)
		return error_set(err, -ENOEXEC,
				 "%s is an object file: name the program that it is linked into",
				 elf->path);
	if (strcmp(elf->arch, uts.machine) != 0 || gelf_getclass(elf->image.elf) != ELFCLASS64)
		return error_set(err, -ENOEXEC, "%s is for %s: only 64-bit %s code can be probed here",
				 elf->path, elf->arch, uts.machine);
	for (size_t i = 0; i < elf->nr_functions; i++)
		has_code |= !!elf->functions[i].code;
	if (!has_code)
		return error_set(err, -ENOEXEC,
				 "%s is a debug file, with no code: name the program that it belongs to",
				 elf->path);
	return 0;
}

int binary_open(struct binary *binary, const char *name, struct error *err)
{
	char *path = binary_locate(name);
	int ret;

	*binary = (struct binary){};
	if (!path)
		return error_set(err, -ENOENT,
				 "cannot find %s in PATH, among the libraries or here; give its path",
				 name);
	ret = elf_file_open(path, NULL, &binary->elf, err) ?: check_runnable(binary->elf, err);
	free(path);
	if (ret) {
		binary_close(binary);
		return ret;
	}
	binary->name = basename(binary->elf->path);
	fstat(binary->elf->image.fd, &binary->opened);
	list_functions(binary);
	return 0;
}

void binary_close(struct binary *binary)
{
	elf_file_close(binary->elf);
	free(binary->functions);
	*binary = (struct binary){};
}

int binary_check(const struct binary *binary, struct error *err)
{
	const struct stat *was = &binary->opened;
	const char *what = NULL;
	struct stat now;

	if (stat(binary->elf->path, &now))
		what = "removed";
	else if (now.st_dev != was->st_dev || now.st_ino != was->st_ino)
		what = "replaced";
	else if (now.st_size != was->st_size || now.st_mtim.tv_sec != was->st_mtim.tv_sec ||
		 now.st_mtim.tv_nsec != was->st_mtim.tv_nsec)
		what = "rewritten";
	if (!what)
		return 0;
	return error_set(err, -ESTALE,
			 "%s was %s while it was being measured, and the probes cannot follow that; build it first, and keep it unchanged until the end",
			 binary->elf->path, what);
}

/* Symbols are NAME[.SUFFIX][@VERSION], and only NAME is mangled. */
static char *spell(const char *symbol, bool parameters)
{
	char *whole = xstrndup(symbol, strcspn(symbol, "@"));
	size_t length = function_plain_length(whole);
	char *plain = xstrndup(whole, length);
	char *source = demangle(plain, parameters);
	char *name = xasprintf("%s%s", source ?: plain, whole + length);

	free(source);
	free(plain);
	free(whole);
	return name;
}

char *binary_function_name(const struct binary_function *function)
{
	return spell(function->symbol->name, true);
}

/* Takes @name over. What a report shows is no valid glob if it has "[]". */
static bool name_matches(const char *glob, char *name)
{
	bool match = !strcmp(glob, name) || !fnmatch(glob, name, 0);

	name[function_plain_length(name)] = '\0';
	match = match || !fnmatch(glob, name, 0);
	free(name);
	return match;
}

static bool symbol_matches(const char *glob, const char *symbol)
{
	return name_matches(glob, xstrndup(symbol, strcspn(symbol, "@"))) ||
	       (*symbol == '_' && (name_matches(glob, spell(symbol, false)) ||
				   name_matches(glob, spell(symbol, true))));
}

static int explain_no_match(const struct binary *binary, const char *glob, struct error *err)
{
	const struct elf_file *elf = binary->elf;
	struct strlist known = {};
	char *near;

	for (size_t i = 0; i < binary->nr; i++)
		if (is_entry(binary->functions[i].symbol))
			*array_push(known.items, known.nr) = spell(binary->functions[i].symbol->name,
								   false);
	near = suggest_names(glob, &known);
	error_format(err, "no function of %s matches '%s'%s%s%s %s", elf->path, glob,
		     near ? "; did you mean " : "", near ?: "", near ? "?" : ".",
		     elf->exported_only ?
		     "It is stripped of all but its exported functions: use the unstripped file, or install its debug symbols." :
		     "It may be inlined, or in a library; see 'fncost list FILE:*'.");
	free(near);
	strlist_clear(&known);
	return -ENOENT;
}

int binary_select(const struct binary *binary, const char *glob, bool *selected, struct error *err)
{
	const struct elf_function *exact = elf_file_find(binary->elf, glob);
	bool any = false;

	/* An older version of the name may be a plain function, which nothing calls. */
	for (size_t i = 0; exact && i < binary->elf->nr_functions; i++)
		if (binary->elf->functions[i].indirect &&
		    symbol_matches(glob, binary->elf->functions[i].name))
			return error_set(err, -ENOENT,
					 "%s chooses one of several versions of %s when it is loaded; with its debug symbols installed, select them as in '%s:__%s_*'",
					 binary->name, glob, binary->name, glob);
	for (size_t i = 0; i < binary->nr; i++) {
		const struct binary_function *function = &binary->functions[i];

		for (size_t k = 0; is_entry(function->symbol) && k < function->nr_aliases; k++)
			if (symbol_matches(glob, function->symbol[k].name))
				any = selected[i] = true;
	}
	return any ? 0 : explain_no_match(binary, glob, err);
}

const struct binary_function *binary_function_at(const struct binary *binary, uint64_t address)
{
	const struct binary_function *found = binary->functions;
	size_t nr = binary->nr;

	while (nr > 1) {
		if (found[nr / 2].symbol->address <= address) {
			found += nr / 2;
			nr -= nr / 2;
		} else {
			nr /= 2;
		}
	}
	return address - found->symbol->address < found->symbol->size ? found : NULL;
}
