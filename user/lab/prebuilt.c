// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lab/prebuilt.h"

#define RELEASE_FILE "include/config/kernel.release"
#define INCLUDE "include /"

static char *existing(const char *directory, const char *name)
{
	return path_exists(directory, name) ? path_join(directory, name) : NULL;
}

static int read_arch(struct prebuilt *found, struct error *err)
{
	char *config OWNED_TEXT = text_read(found->headers, ".config");

	found->arch = config ? arch_of_config(config) : NULL;
	if (found->arch)
		return 0;
	return error_set(err, -ENOTSUP, "%s has no .config for x86-64, arm64 or ppc64le",
			 found->headers);
}

static int find_in_directory(struct prebuilt *found, const char *path, struct error *err)
{
	int ret;

	found->headers = xstrdup(path);
	found->release = text_read(path, RELEASE_FILE);
	found->vmlinux = existing(path, "vmlinux");
	if (!found->release || !found->vmlinux)
		return error_set(err, -ENOENT,
				 "%s holds no built kernel; to build a tree, give it as --source",
				 path);
	ret = read_arch(found, err);
	if (!ret)
		found->image = existing(path, found->arch->image) ?: xstrdup(found->vmlinux);
	return ret;
}

/* Debian's headers include a Makefile by the path that it has once installed. */
static char *unpacked_makefile(const char *root, const char *headers)
{
	char *makefile OWNED_TEXT = text_read(headers, "Makefile"), *included OWNED_TEXT = NULL;

	if (!makefile || strncmp(makefile, INCLUDE, strlen(INCLUDE)) != 0 || !strcmp(root, "/"))
		return NULL;
	makefile[strcspn(makefile, "\n")] = '\0';
	included = existing(root, makefile + strlen(INCLUDE));
	return included ? path_parent(included) : NULL;
}

static int find_package(struct prebuilt *found, const char *path, struct error *err)
{
	static const char *const places[] = {
		"usr/src/linux-headers-%s", "usr/src/kernels/%s", "lib/modules/%s/build",
		"linux-headers-%s",
	};
	char *directory OWNED_TEXT = path_parent(path), *modules OWNED_TEXT = NULL;
	char *root OWNED_TEXT = same_text(basename(directory), "boot") ? path_parent(directory) :
									  xstrdup(directory);
	const char *dash = strchr(basename(path), '-');

	if (!dash)
		return error_set(err, -EINVAL,
				 "%s is not named as a packaged kernel is: vmlinuz-RELEASE", path);
	found->release = xstrdup(dash + 1);
	found->image = xstrdup(path);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(places) && !found->headers; i++) {
		char *place OWNED_TEXT = xasprintf(places[i % ARRAY_SIZE(places)], found->release);

		found->headers = existing(i < ARRAY_SIZE(places) ? root : "/", place);
	}
	if (!found->headers)
		return error_set(err, -ENOENT,
				 "%s has no headers; install linux-headers-%s, or unpack it and its dependencies in %s",
				 path, found->release, root);
	found->makefile = unpacked_makefile(root, found->headers);
	modules = xasprintf("usr/lib/modules/%s/modules.order", found->release);
	if (path_exists(root, modules + strlen("usr/")))
		found->root = xstrdup(root);
	else if (path_exists(root, modules))
		found->root = path_join(root, "usr");
	return read_arch(found, err);
}

int prebuilt_find(struct prebuilt *found, const char *path, struct error *err)
{
	*found = (struct prebuilt){};
	return (path_is_directory(path) ? find_in_directory : find_package)(found, path, err);
}

void prebuilt_clear(struct prebuilt *found)
{
	free(found->release);
	free(found->image);
	free(found->vmlinux);
	free(found->root);
	free(found->makefile);
	free(found->headers);
}
