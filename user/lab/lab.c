// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "collect/api.h"
#include "lab/build.h"
#include "lab/cache.h"
#include "lab/config.h"
#include "lab/job.h"
#include "lab/prebuilt.h"

#define MAX_CONFIG_BYTES (4 << 20)
/* A clone and its objects: with the small configuration, or with a whole one. */
#define SMALL_BUILD_GB 3
#define WHOLE_BUILD_GB 10
#define BOOT_GB 0.3
/* In the directory of a question's boots. */
#define FINISHED "finished"

static int read_config(struct lab *lab, struct error *err)
{
	const char *path = lab->options->config;
	size_t size;
	int ret = path ? file_read(path, MAX_CONFIG_BYTES, &lab->config, &size) : 0;

	if (ret)
		return error_set(err, ret, "cannot read --config %s: %s", path, strerror(-ret));
	if (path && (strlen(lab->config) != size || !strstr(lab->config, "CONFIG_")))
		return error_set(err, -EINVAL,
				 "--config %s is not text with lines such as CONFIG_HZ_1000=y",
				 path);
	return 0;
}

int lab_open(struct lab *lab, const struct lab_options *options, struct error *err)
{
	*lab = (struct lab){
		.options = options,
		.booter = options->host ? &box_booter : options->boot_hook ? &hook_booter :
		&guest_booter, .lock_fd = -1,
	};
	task_deadline = options->max_time_s ? clock_now() + options->max_time_s : 0;
	return read_config(lab, err) ?: cache_open(lab, err) ?: build_init(lab, err);
}

/* All that decides what the objects are, besides the sources. */
static char *build_key(const struct lab *lab)
{
	char *compiler OWNED_TEXT = build_compiler(lab->arch), *version OWNED_TEXT = NULL;
	struct strlist words OWNED_LIST = {};
	struct error why;

	*array_push(words.items, words.nr) = config_wanted(lab);
	strlist_add(&words, lab->box_modules ?: "");
	/* Not the file, which may be ccache. */
	task_run(&(struct task){ WORDS(compiler, "--version"), .output = &version }, &why);
	strlist_add(&words, version ?: "");
	for (const char *const *name = WORDS("LLVM", "KCFLAGS", "KCPPFLAGS"); *name; name++)
		strlist_add(&words, getenv(*name) ?: "");
	strlist_add(&words, lab->arch->name);
	return digest_of(&words);
}

/* On the first revision. */
static int open_tree(struct lab *lab, struct error *err)
{
	const char *arch = getenv("ARCH");
	char *key OWNED_TEXT = NULL, *path OWNED_TEXT = NULL;
	int ret;

	if (lab->build_key)
		return 0;
	lab->arch = arch && *arch ? arch_find(arch) : arch_of_config(lab->config ?: "") ?:
		    arch_native();
	if (!lab->arch)
		return error_set(err, -ENOTSUP, "ARCH is %s, and not x86, arm64 or powerpc", arch ?:
				 "not set");
	ret = tree_find(&lab->tree, lab->options->source ?: ".", err);
	if (ret)
		return ret;
	key = digest_of(&(struct strlist){ &lab->tree.source, 1 });
	path = cache_entry(lab, "trees", key);
	ret = tree_open(&lab->tree, path, err) ?:
	      lab->booter->configure && !config_is_whole(lab->config) ?
	      lab->booter->configure(lab, err) : 0;
	lab->build_key = ret ? NULL : build_key(lab);
	return ret;
}

/* Takes over @name. Two names for one kernel still make two of these, with one key. */
static struct kernel *add_kernel(struct lab *lab, char *name, struct strlist *words)
{
	struct kernel *kernel = xcalloc(1, sizeof(*kernel));

	strlist_add(words, lab->module_key);
	kernel->name = name;
	kernel->key = digest_of(words);
	*array_push(lab->kernels, lab->nr_kernels) = kernel;
	return kernel;
}

struct kernel *lab_commit(struct lab *lab, const char *commit)
{
	char *subject OWNED_TEXT = tree_show(&lab->tree, commit, "%s");
	struct strlist words OWNED_LIST = {};
	struct kernel *kernel;

	for (size_t i = 0; i < lab->nr_kernels; i++)
		if (same_text(lab->kernels[i]->commit, commit))
			return lab->kernels[i];
	*array_push(words.items, words.nr) = tree_show(&lab->tree, commit, "%T");
	strlist_add(&words, lab->build_key);
	strlist_addf(&words, "%d", lab->booter->takes_vmlinux);
	kernel = add_kernel(lab, xasprintf("%.12s (\"%s\")", commit, subject), &words);
	kernel->commit = xstrdup(commit);
	kernel->arch = lab->arch;
	return kernel;
}

int lab_revision(struct lab *lab, const char *revision, struct kernel **kernel, struct error *err)
{
	char *commit OWNED_TEXT = NULL;
	int ret = open_tree(lab, err) ?:
		  strcmp(revision, ".") ? tree_resolve(&lab->tree, revision, &commit, err) :
					  tree_snapshot(&lab->tree, &commit, err);

	if (ret)
		return ret;
	*kernel = lab_commit(lab, commit);
	if (tree_is_snapshot(&lab->tree, commit)) {
		free((*kernel)->name);
		(*kernel)->name = xstrdup(SNAPSHOT_SUBJECT);
		(*kernel)->is_snapshot = true;
	}
	return 0;
}

/* Of a build directory. The list names either the modules or their objects. */
static void digest_add_modules(struct strlist *words, const char *directory)
{
	char *order OWNED_TEXT = text_read(directory, "modules.order");
	struct strlist lines OWNED_LIST = text_lines(order);

	for (size_t i = 0; i < lines.nr; i++) {
		char *path OWNED_TEXT = path_join(directory, lines.items[i]);

		digest_add_file(words, path);
	}
}

static int add_prebuilt(struct lab *lab, const char *name, struct kernel **kernel,
			struct error *err)
{
	char *path OWNED_TEXT = realpath(name, NULL);
	struct strlist words OWNED_LIST = {};
	struct prebuilt found;
	int ret;

	if (!path)
		return error_set(err, -errno, "cannot read %s: %m", name);
	ret = prebuilt_find(&found, path, err);
	if (!ret) {
		digest_add_file(&words, found.image);
		digest_add_file(&words, found.vmlinux ?: "");
		digest_add_modules(&words, found.headers);
		*kernel = add_kernel(lab, xstrdup(name), &words);
		(*kernel)->path = xstrdup(path);
		(*kernel)->arch = found.arch;
	}
	prebuilt_clear(&found);
	return ret;
}

/* A kernel's tree has directories such as "mm" and "net", and branches of those names too. */
int lab_kernel(struct lab *lab, const char *name, struct kernel **kernel, struct error *err)
{
	bool is_path = strcmp(name, ".") && !access(name, F_OK);
	int ret;

	if (is_path &&
	    (path_exists(name, "vmlinux") || !strncmp(basename(name), "vmlinu", strlen("vmlinu"))))
		return add_prebuilt(lab, name, kernel, err);
	ret = lab_revision(lab, name, kernel, err);
	return ret == -ENOENT && is_path ? add_prebuilt(lab, name, kernel, err) : ret;
}

static int check(struct lab *lab, struct error *err)
{
	double gb = BOOT_GB;
	int ret = 0;

	for (struct kernel **kernel = lab->kernels; !ret && kernel < lab->kernels + lab->nr_kernels;
	     kernel++) {
		if ((*kernel)->arch != lab->kernels[0]->arch)
			return error_set(err, -EINVAL, "%s is for %s, but %s for %s",
					 lab->kernels[0]->name,
					 lab->kernels[0]->arch->name, (*kernel)->name,
					 (*kernel)->arch->name);
		if ((*kernel)->commit && !path_exists(lab->tree.path, "Kconfig") &&
		    path_exists(lab->tree.source, "Kconfig"))
			gb = config_is_whole(lab->config) ? WHOLE_BUILD_GB : SMALL_BUILD_GB;
		ret = build_check(lab, *kernel, err);
	}
	return ret ?: lab->booter->check(lab, lab->kernels[0]->arch, err) ?:
	       cache_check_space(lab, gb, err);
}

static char *question_key(const struct lab *lab, const char *question)
{
	const struct lab_options *o = lab->options;
	struct strlist words OWNED_LIST = {};

	for (const char *const *word = WORDS(question, o->cmdline ?: "", o->side_cmdline[BASE] ?:
					     "",
					     o->side_cmdline[NEW] ?: "", o->setup ?: ""); *word;
	     word++)
		strlist_add(&words, *word);
	*array_push(words.items, words.nr) = lab->booter->describe(lab);
	for (size_t i = 0; i < lab->nr_kernels; i++)
		strlist_add(&words, lab->kernels[i]->key);
	job_digest_workloads(&words, o);
	return digest_of(&words);
}

int lab_begin(struct lab *lab, const char *question, struct error *err)
{
	char *key OWNED_TEXT = NULL;
	int ret = check(lab, err);

	if (ret || lab->options->dry_run)
		return ret;
	key = question_key(lab, question);
	lab->runs = cache_entry(lab, "runs", key);
	if (path_exists(lab->runs, FINISHED))
		path_remove(lab->runs);
	return directory_make(lab->runs, err);
}

void lab_finish(struct lab *lab)
{
	struct error err;

	text_write(lab->runs, FINISHED, "", &err);
}

struct strlist lab_plan(const struct lab *lab)
{
	char *how OWNED_TEXT = lab->booter->describe(lab);
	struct strlist lines = {};

	for (struct kernel **kernel = lab->kernels; kernel < lab->kernels + lab->nr_kernels;
	     kernel++)
		strlist_addf(&lines, "%s %s.", build_is_done(lab, *kernel) ? "Reuse the build of" :
			     (*kernel)->commit ? "Build" : "Build the module for", (*kernel)->name);
	if (lab->build_key)
		strlist_addf(&lines,
			     "Configure for %s with %s%s%s, and the options that fncost needs.",
			     lab->arch->kbuild, lab->box_modules ? "the box's own options" :
			     config_is_whole(lab->config) ? "" : "fncost's small configuration",
			     lab->options->config &&
			     (lab->box_modules || !config_is_whole(lab->config)) ?
			     " and " : "", lab->options->config ?: "");
	strlist_addf(&lines, "Boot %s.", how);
	strlist_addf(&lines, "Keep builds, boots and logs in %s, up to %g GB; it may be removed at any time.",
		     lab->cache, lab->options->cache_gb);
	return lines;
}

static void kernel_destroy(struct kernel *kernel)
{
	void *texts[] = {
		kernel->name, kernel->commit, kernel->path, kernel->key, kernel->directory,
		kernel->release, kernel->image, kernel->vmlinux, kernel->build_id, kernel->module,
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		free(texts[i]);
	free(kernel);
}

void lab_close(struct lab *lab)
{
	void *texts[] = {
		lab->cache, lab->module_source, lab->module_key, lab->config, lab->box_modules,
		lab->fragment,
		lab->build_key, lab->runs,
	};

	if (lab->runs)
		cache_trim(lab);
	if (lab->lock_fd >= 0)
		close(lab->lock_fd);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		free(texts[i]);
	for (size_t i = 0; i < lab->nr_kernels; i++)
		kernel_destroy(lab->kernels[i]);
	free(lab->kernels);
	tree_close(&lab->tree);
	strlist_clear(&lab->make_options);
	strlist_clear(&lab->boot_ids);
}
