// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab/programs.h"

struct needs {
	char *loader;		/* NULL for a static program or a script */
	struct strlist names;
	struct strlist paths;
};

static void needs_clear(struct needs *needs)
{
	free(needs->loader);
	strlist_clear(&needs->names);
	strlist_clear(&needs->paths);
}

/* ldd's lines are "NAME => PATH (ADDRESS)", or for the loader "PATH (ADDRESS)". */
static int find_needs(struct needs *needs, const char *program, struct error *err)
{
	char *text OWNED_TEXT = NULL;
	int ret = task_run(&(struct task){
		WORDS("ldd", "--", program), .environment = WORDS("LC_ALL=C", "LD_PRELOAD"),
		.output = &text,
	}, err);
	struct strlist lines OWNED_LIST = text_lines(ret ? NULL : text);

	for (size_t i = 0; i < lines.nr; i++) {
		char *name = lines.items[i] + strspn(lines.items[i], " \t");
		char *arrow = strstr(name, " => "), *address = strstr(name, " (0x");

		if (arrow && !address)
			return error_set(err, -ENOENT, "%s needs %.*s, which is missing", program,
					 (int)(arrow - name), name);
		if (address)
			*address = '\0';
		if (arrow)
			*arrow = '\0';
		if (*name == '/') {
			free(needs->loader);
			needs->loader = xstrdup(name);
		} else if (arrow) {
			strlist_add(&needs->names, name);
			strlist_add(&needs->paths, arrow + strlen(" => "));
		}
	}
	return ret < 0 ? ret : 0;
}

static int add_libraries(const struct needs *needs, const char *directory, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < needs->names.nr; i++) {
		char *path OWNED_TEXT = realpath(needs->paths.items[i], NULL);

		ret = path_link(path ?: needs->paths.items[i], directory, needs->names.items[i],
				err);
	}
	return ret;
}

/* The first two words of a script's first line, for env's sake. */
static int add_interpreter(const char *root, const char *program, struct error *err)
{
	char words[2][256] = {}, line[512] = "";
	FILE *file = fopen(program, "re");
	int ret = 0;

	if (file && fgets(line, sizeof(line), file))
		sscanf(line, "#! %255s %255s", words[0], words[1]);
	if (file)
		fclose(file);
	for (int i = 0; !ret && i <= same_text(basename(words[0]), "env") && *words[i]; i++) {
		char *path OWNED_TEXT = program_find(words[i]);

		if (path && *path == '/' && !path_exists(root, path))
			ret = path_link(path, root, path, err) ?:
			      programs_add_needs(root, path, err);
	}
	return ret;
}

/* With no ld.so.cache, the loader is sure to look only where the C library is. */
int programs_add_needs(const char *root, const char *program, struct error *err)
{
	char *parent OWNED_TEXT = NULL, *directory OWNED_TEXT = NULL;
	struct needs needs = {};
	int ret = find_needs(&needs, program, err), libc = strlist_find(&needs.names, "libc.so.6");

	parent = libc < 0 ? xstrdup("lib") : path_parent(needs.paths.items[libc]);
	directory = path_join(root, parent);
	ret = ret ?: add_libraries(&needs, directory, err) ?:
	      needs.loader ? path_link(needs.loader, root, needs.loader, err) :
			     add_interpreter(root, program, err);
	needs_clear(&needs);
	return ret;
}

int programs_add_wrapped(const char *directory, const char *program, const char *name,
			 struct error *err)
{
	char *bin OWNED_TEXT = path_join(directory, "bin");
	char *lib OWNED_TEXT = path_join(directory, "lib");
	char *quoted OWNED_TEXT = quote_for_shell(name), *script OWNED_TEXT = NULL;
	struct needs needs = {};
	int ret = find_needs(&needs, program, err);

	script = xasprintf("#!/bin/sh\nlib=${0%%/*}/../lib\nexec \"$lib/ld.so\" --library-path \"$lib\" \"$lib\"/%s \"$@\"\n",
			   quoted);
	if (!ret && needs.loader)
		ret = add_libraries(&needs, lib, err) ?:
		      path_link(needs.loader, lib, "ld.so", err) ?:
		      path_link(program, lib, name, err) ?: text_write(bin, name, script, err);
	else if (!ret)
		ret = path_link(program, bin, name, err);
	needs_clear(&needs);
	return ret;
}
