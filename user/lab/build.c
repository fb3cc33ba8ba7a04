// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel's entry in the cache has "release", "image", "vmlinux", "fncost.ko" and lib/modules,
 * or links to them. "release" is written last. The objects are in another entry, which the
 * next revision reuses.
 */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "binary/api.h"
#include "collect/api.h"
#include "lab/build.h"
#include "lab/cache.h"
#include "lab/config.h"
#include "lab/prebuilt.h"

/* Equal sources give equal kernels, and the user's own settings lead nowhere else. */
#define KBUILD_ENVIRONMENT WORDS("KBUILD_BUILD_USER=fncost", "KBUILD_BUILD_HOST=lab", \
	"KBUILD_BUILD_VERSION=1", "KBUILD_BUILD_TIMESTAMP=Thu Jan  1 00:00:00 UTC 1970", "KBUILD_OUTPUT", \
	"KCONFIG_CONFIG", "INSTALL_MOD_PATH", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "GIT_DIR", "GIT_WORK_TREE", \
	"GIT_INDEX_FILE")
#define MODULE_SOURCES "find Kbuild kmod uapi \\( -name Kbuild -o -name Makefile -o -name '*.[chS]' \\) " \
	"! -name '*.mod.c' ! -name kernel_features.h"

#define LOW_SPACE_GB 0.05

struct build {
	struct lab *lab;
	struct kernel *kernel;
	char *log;
	char *makefile;		/* the directory to run make in */
	char *objects;
	char *failure;		/* how a message starts if the kernel does not build */
};

/* Beside the installed tool, or in the checkout that it was built in. */
static char *find_module_source(void)
{
	char *directory = realpath("/proc/self/exe", NULL);

	while (directory && strcmp(directory, "/") != 0) {
		char *below OWNED_TEXT = directory, *shipped OWNED_TEXT = NULL;

		directory = path_parent(below);
		shipped = path_join(directory, "share/fncost/module");
		if (path_exists(directory, "kmod/Kbuild") &&
		    path_exists(directory, "uapi/fncost.h"))
			return directory;
		if (path_exists(shipped, "Kbuild")) {
			free(directory);
			return xstrdup(shipped);
		}
	}
	free(directory);
	return NULL;
}

int build_init(struct lab *lab, struct error *err)
{
	char *sums OWNED_TEXT = NULL;
	cpu_set_t cpus;
	int ret;

	lab->module_source = find_module_source();
	if (!lab->module_source)
		return error_set(err, -ENOENT,
				 "cannot find the module's sources, which 'make install' ships");
	ret = task_must(&(struct task){
		WORDS("sh", "-c", MODULE_SOURCES " | LC_ALL=C sort | xargs cksum"),
		.directory = lab->module_source, .output = &sums,
	}, -EIO, "cannot read the module's sources", err);
	if (ret)
		return ret;
	lab->module_key = digest_of(&(struct strlist){ &sums, 1 });
	strlist_addf(&lab->make_options, "-j%d", sched_getaffinity(0, sizeof(cpus), &cpus) ?
						 (int)sysconf(_SC_NPROCESSORS_ONLN) :
						 CPU_COUNT(&cpus));
	return 0;
}

static char *cross_prefix(const struct arch *arch)
{
	if (getenv("CROSS_COMPILE") || arch == arch_native())
		return xstrdup(getenv("CROSS_COMPILE") ?: "");
	return xasprintf("%s-", arch->triplet);
}

/* As kbuild reads LLVM: 1, a suffix such as -17, or a directory. */
char *build_compiler(const struct arch *arch)
{
	char *prefix OWNED_TEXT = cross_prefix(arch);
	const char *llvm = getenv("LLVM") ?: "";

	if (!*llvm)
		return xasprintf("%sgcc", prefix);
	return xasprintf("%sclang%s", strchr(llvm, '/') ? llvm : "", *llvm == '-' ? llvm : "");
}

int build_check(const struct lab *lab, const struct kernel *kernel, struct error *err)
{
	char *compiler OWNED_TEXT = build_compiler(kernel->arch);
	char *cross OWNED_TEXT = xasprintf("gcc-%s", kernel->arch->triplet);
	int ret;

	if (build_is_done(lab, kernel))
		return 0;
	if (strchr(cross, '_'))
		*strchr(cross, '_') = '-';
	ret = program_require("make", "make", err) ?: program_require("depmod", "kmod", err) ?:
	      program_require(compiler, getenv("LLVM") ? "clang" :
			      kernel->arch == arch_native() ? "gcc" : cross, err);
	/* kbuild would stop at a space, or take it for two paths. */
	if (!ret && lab->cache[strcspn(lab->cache, " \t\n:#$%'\"\\;&|()<>*?`")])
		return error_set(err, -EINVAL,
				 "kbuild cannot work in %s; set XDG_CACHE_HOME to a plainer path",
				 lab->cache);
	if (ret || !kernel->commit)
		return ret;
	if (path_exists(lab->tree.source, "scripts/kconfig/lexer.l"))
		ret = program_require("flex", "flex", err) ?:
		      program_require("bison", "bison", err) ?: program_require("bc", "bc", err);
	if (!ret && path_exists(lab->tree.source, "tools/objtool") &&
	    same_text(kernel->arch->kbuild, "x86") && !path_exists("/usr/include", "gelf.h"))
		return error_set(err, -ENOENT,
				 "gelf.h is missing; on Debian, install the package libelf-dev");
	return ret;
}

/* @code is the error if make fails. */
static int make(const struct build *b, int code, const char *const *words, struct error *err)
{
	char *prefix OWNED_TEXT = cross_prefix(b->kernel->arch);
	char *ccache OWNED_TEXT = program_find("ccache");
	char *compiler OWNED_TEXT = build_compiler(b->kernel->arch);
	struct strlist more OWNED_LIST = {};

	strlist_extend(&more, &b->lab->make_options);
	strlist_addf(&more, "ARCH=%s", b->kernel->arch->kbuild);
	if (*prefix)
		strlist_addf(&more, "CROSS_COMPILE=%s", prefix);
	if (b->objects)
		strlist_addf(&more, "O=%s", b->objects);
	if (b->kernel->commit)
		strlist_addf(&more, "LOCALVERSION=" LAB_SUFFIX "%s", b->kernel->key);
	if (b->kernel->commit && ccache)
		strlist_addf(&more, "CC=ccache %s", compiler);
	while (*words)
		strlist_add(&more, *words++);
	return task_must(&(struct task){
		WORDS("make", "-C", b->makefile), &more, .environment = KBUILD_ENVIRONMENT,
		.log = b->log,
	}, code, b->failure, err);
}

static int copy(const struct build *b, const char *directory, const char *from, const char *to,
		struct error *err)
{
	return task_must(&(struct task){
		WORDS("sh", "-c", "cp -- \"$1/$2\" \"$3/$4\"", "sh", directory, from,
		      b->kernel->directory, to),
		.log = b->log,
	}, -EIO, "cannot fill the cache", err);
}

/* The box's own configuration, without the modules that neither it nor the user wants. */
static int cut_down(const struct build *b, struct error *err)
{
	char *lsmod OWNED_TEXT = xasprintf("LSMOD=%s/lsmod", b->objects);
	char *cut OWNED_TEXT = NULL, *wanted OWNED_TEXT = NULL;
	int ret = text_write(b->objects, "lsmod", b->lab->box_modules, err) ?:
		  make(b, -EKERNEL, WORDS(lsmod, "localmodconfig"), err);

	if (ret || !b->lab->fragment)
		return ret;
	cut = text_read(b->objects, ".config");
	wanted = xasprintf("%s\n%s\n", cut ?: "", b->lab->fragment);
	return text_write(b->objects, ".config", wanted, err) ?:
	       make(b, -EKERNEL, WORDS("olddefconfig"), err);
}

static int configure(const struct build *b, struct error *err)
{
	char *wanted OWNED_TEXT = config_wanted(b->lab), *result OWNED_TEXT = NULL;
	char *all OWNED_TEXT = xasprintf("KCONFIG_ALLCONFIG=%s/wanted.config", b->objects);
	struct lab *lab = b->lab;
	int ret;

	if (config_is_whole(lab->config))
		ret = text_write(b->objects, ".config", wanted, err) ?:
		      make(b, -EKERNEL, WORDS("olddefconfig"), err) ?:
		      lab->box_modules ? cut_down(b, err) : 0;
	else
		ret = text_write(b->objects, "wanted.config", wanted, err) ?:
		      make(b, -EKERNEL, WORDS(all, "allnoconfig"), err);
	result = text_read(b->objects, ".config");
	if (!ret && result && !lab->config_was_told)
		config_tell(lab, result);
	lab->config_was_told |= !ret;
	return ret;
}

static int install_modules(const struct build *b, int code, struct error *err)
{
	char *path OWNED_TEXT = xasprintf("INSTALL_MOD_PATH=%s", b->kernel->directory);

	return make(b, code, WORDS(path, "INSTALL_MOD_STRIP=1", "modules_install"), err);
}

/* QEMU boots an x86 vmlinux by its PVH entry, which saves compressing and decompressing it. */
static bool boots_vmlinux(const struct build *b)
{
	char *config OWNED_TEXT = text_read(b->objects, ".config");

	return b->lab->booter->takes_vmlinux && config && strstr(config, "\nCONFIG_PVH=y");
}

static int compile(struct build *b, char **release, struct error *err)
{
	const struct arch *arch = b->kernel->arch;
	struct lab *lab = b->lab;
	char *key OWNED_TEXT = xasprintf("%s-%s", basename(lab->tree.path), lab->build_key);
	bool bare;
	int ret;

	b->makefile = xstrdup(lab->tree.path);
	b->objects = cache_entry(lab, "objects", key);
	lab->builds++;
	ret = tree_checkout(&lab->tree, b->kernel->commit, err) ?: configure(b, err);
	bare = boots_vmlinux(b);
	ret = ret ?: make(b, -EKERNEL, WORDS(bare ? "vmlinux" : arch->target, "modules"), err) ?:
	      install_modules(b, -EKERNEL, err) ?: copy(b, b->objects, "vmlinux", "vmlinux", err) ?:
	      copy(b, b->objects, ".config", "config", err) ?:
	      (bare ? path_link("vmlinux", b->kernel->directory, "image", err) :
		      copy(b, b->objects, arch->image, "image", err));
	*release = ret ? NULL : text_read(b->objects, "include/config/kernel.release");
	return ret ?: *release ? 0 : error_set(err, -EKERNEL, "%s; see %s", b->failure, b->log);
}

/* A package that was only unpacked has no modules.dep, and is not ours to write to. */
static int link_modules(const struct build *b, const struct prebuilt *found, struct error *err)
{
	char *place OWNED_TEXT = xasprintf("lib/modules/%s", found->release);
	char *theirs OWNED_TEXT = path_join(found->root, place);
	char *ours OWNED_TEXT = path_join(b->kernel->directory, place);
	int ret = 0;

	if (path_exists(theirs, "modules.dep.bin"))
		return path_link(theirs, b->kernel->directory, place, err);
	for (const char *const *name = WORDS("kernel", "modules.order", "modules.builtin",
					     "modules.builtin.modinfo"); !ret && *name; name++) {
		char *target OWNED_TEXT = path_join(theirs, *name);

		ret = path_link(target, ours, *name, err);
	}
	return ret ?: task_must(&(struct task){
		WORDS("depmod", "-b", b->kernel->directory, found->release), .log = b->log,
	}, -EIO, "depmod failed", err);
}

static int adopt(struct build *b, char **release, struct error *err)
{
	const char *directory = b->kernel->directory;
	struct prebuilt found;
	int ret = prebuilt_find(&found, b->kernel->path, err);

	if (!ret) {
		char *config OWNED_TEXT = path_join(found.headers, ".config");

		b->makefile = xstrdup(found.makefile ?: found.headers);
		b->objects = found.makefile ? xstrdup(found.headers) : NULL;
		*release = xstrdup(found.release);
		ret = path_link(found.image, directory, "image", err) ?:
		      path_link(config, directory, "config", err) ?:
		      found.vmlinux ? path_link(found.vmlinux, directory, "vmlinux", err) : 0;
	}
	if (!ret && found.root)
		ret = link_modules(b, &found, err);
	else if (!ret && path_exists(found.headers, "modules.order"))
		ret = install_modules(b, -EKERNEL, err);
	prebuilt_clear(&found);
	return ret;
}

/* Before 6.13 kbuild writes beside a module's sources, so it gets a copy. */
static int compile_module(const struct build *b, struct error *err)
{
	struct strlist words OWNED_LIST = {};
	char *key OWNED_TEXT = NULL, *directory OWNED_TEXT = NULL, *option OWNED_TEXT = NULL;
	int ret = 0;

	strlist_add(&words, b->objects ?: b->makefile);
	strlist_add(&words, b->lab->module_key);
	key = digest_of(&words);
	directory = cache_entry(b->lab, "modules", key);
	option = xasprintf("M=%s", directory);
	if (!path_exists(directory, "copied"))
		ret = directory_make(directory, err) ?: task_must(&(struct task){
			WORDS("sh", "-c",
			      (MODULE_SOURCES " | xargs cp --parents -t \"$1\" && touch \"$1/copied\""),
			      "sh", directory),
			.directory = b->lab->module_source, .log = b->log,
		}, -EIO, "cannot copy the module's sources", err);
	return ret ?:
	       make(b, -EKERNEL, WORDS(option, "CONFIG_DEBUG_INFO_BTF_MODULES=", "modules"), err) ?:
	       copy(b, directory, "kmod/fncost.ko", "fncost.ko", err);
}

static int build_anew(struct lab *lab, struct kernel *kernel, struct error *err)
{
	struct build b = {
		lab, kernel, path_join(kernel->directory, "build.log"),
		.failure = xasprintf("%s does not build", kernel->name),
	};
	char *release OWNED_TEXT = NULL, *estimate OWNED_TEXT = task_estimate(lab->build_s);
	double began = clock_now();
	int ret;

	path_remove(kernel->directory);
	lab->options->say("Building %s%s%s; the log is %s", kernel->commit ? "" : "the module for ",
			  kernel->name, estimate, b.log);
	ret = directory_make(kernel->directory, err) ?:
	      (kernel->commit ? compile : adopt)(&b, &release, err);
	if (!ret) {
		ret = compile_module(&b, err);
		/* A full disk is no fault of the sources. */
		ret = (ret == -EKERNEL ? cache_check_space(lab, LOW_SPACE_GB, err) : ret) ?:
		      text_write(kernel->directory, "release", release, err);
		lab->build_s = lab->builds > 1 ? clock_now() - began : 0;
	} else if (ret == -EKERNEL) {
		ret = cache_check_space(lab, LOW_SPACE_GB, err) ?: ret;
	}
	free(b.log);
	free(b.makefile);
	free(b.objects);
	free(b.failure);
	return ret;
}

bool build_is_done(const struct lab *lab, const struct kernel *kernel)
{
	char *directory OWNED_TEXT = cache_entry(lab, "kernels", kernel->key);

	/* The module of a packaged kernel mostly fails for want of a package. */
	return path_exists(directory, "release") &&
	       (kernel->commit || path_exists(directory, "fncost.ko"));
}

static char *part(const struct kernel *kernel, const char *name)
{
	return path_exists(kernel->directory, name) ? path_join(kernel->directory, name) : NULL;
}

static char *read_build_id(const char *vmlinux)
{
	struct elf_file *file;
	struct error err;
	char *id;

	if (!vmlinux || elf_file_open(vmlinux, NULL, &file, &err))
		return NULL;
	id = file->build_id ? xstrdup(file->build_id) : NULL;
	elf_file_close(file);
	return id;
}

int build_kernel(struct lab *lab, struct kernel *kernel, struct error *err)
{
	int ret;

	if (kernel->release)
		return 0;
	kernel->directory = kernel->directory ?: cache_entry(lab, "kernels", kernel->key);
	ret = build_is_done(lab, kernel) ? 0 : build_anew(lab, kernel, err);
	if (ret)
		return ret;
	kernel->release = text_read(kernel->directory, "release") ?: xstrdup("");
	kernel->image = path_join(kernel->directory, "image");
	kernel->vmlinux = part(kernel, "vmlinux");
	kernel->module = part(kernel, "fncost.ko");
	kernel->build_id = read_build_id(kernel->vmlinux);
	if (!kernel->module)
		lab->options->say("The module does not build for %s, so it gets only plain times; see %s/build.log",
				  kernel->name, kernel->directory);
	return 0;
}
