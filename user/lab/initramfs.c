// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/initramfs.h"
#include "lab/job.h"
#include "lab/programs.h"

/* It is unpacked into the guest's memory. */
#define MAX_ROOT_MIB 2048
#define ARCHIVE " -print0 | cpio --quiet --null -o -H newc -R 0:0"

EMBED(guest_init, "lab/guest-init.sh");

/* Its path on this machine, for free(); or NULL. A link there is taken on trust. */
static char *find_in_root(const char *root, const char *name)
{
	const char *const *directory = strchr(name, '/') ? WORDS("") :
		WORDS("usr/local/sbin", "usr/local/bin", "usr/sbin", "usr/bin", "sbin", "bin");

	for (; *directory; directory++) {
		char *place OWNED_TEXT = xasprintf("%s/%s", *directory, name);
		char *path = path_join(root, place);
		struct stat st;

		if (!lstat(path, &st))
			return path;
		free(path);
	}
	return NULL;
}

static int check_root(const char *root, const struct arch *arch, struct error *err)
{
	char *busybox OWNED_TEXT = find_in_root(root, "busybox");
	char *fncost OWNED_TEXT = find_in_root(root, "fncost");
	char *size OWNED_TEXT = NULL;
	int ret;

	if (!path_is_directory(root))
		return error_set(err, -ENOENT, "--root %s is no directory", root);
	if (!busybox || (!fncost && arch != arch_native()))
		return error_set(err, -ENOENT,
				 "--root %s lacks %s; unpack that package for %s there", root,
				 busybox ? "fncost" : "busybox-static", arch->name);
	ret = task_must(&(struct task){ WORDS("du", "-sxm", "."), .directory = root,
					.output = &size }, -EIO,
			"cannot read all of --root", err);
	if (!ret && strtol(size, NULL, 10) > MAX_ROOT_MIB)
		return error_set(err, -EFBIG, "--root %s has over %d MiB", root, MAX_ROOT_MIB);
	return ret;
}

static int check_program(const struct lab_options *o, const char *name, struct error *err)
{
	/* Those of the suites that come with fncost. */
	static const char *const packages[][2] = {
		{ "hackbench", "rt-tests" }, { "perf", "linux-perf" }, { "stress-ng", "stress-ng" },
	};
	char *here OWNED_TEXT = program_find(name);
	char *there OWNED_TEXT = o->root ? find_in_root(o->root, name) : NULL;

	if (here || there || strchr(name, '{') || o->setup)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(packages); i++)
		if (!strcmp(name, packages[i][0]))
			return program_require(name, packages[i][1], err);
	return error_set(err, -ENOENT, "cannot find the program '%s' for the guest", name);
}

int initramfs_check(const struct lab_options *o, const struct arch *arch, struct error *err)
{
	int ret = program_require("cpio", "cpio", err) ?: program_require("modprobe", "kmod", err);

	if (!ret && !o->root && arch != arch_native())
		return error_set(err, -EINVAL,
				 "a guest for %s needs --root DIR, with its busybox, fncost and command",
				 arch->name);
	ret = ret ?: o->root ? check_root(o->root, arch, err) :
	      program_require("busybox", "busybox-static", err);
	for (size_t i = 0; !ret && i < o->copy.nr; i++)
		if (access(o->copy.items[i], R_OK))
			return error_set(err, -errno, "cannot read --copy %s: %m",
					 o->copy.items[i]);
	for (size_t i = 0; !ret && i < o->with.nr; i++) {
		char *path OWNED_TEXT = program_find(o->with.items[i]);

		if (!path)
			return error_set(err, -ENOENT, "cannot find --with %s", o->with.items[i]);
	}
	for (size_t i = 0; !ret && !o->copy.nr && i < o->nr_workloads; i++)
		ret = check_program(o, o->workloads[i].command.items[0], err);
	return ret;
}

/* A root has its own libraries, where this machine's would be in the way. */
static int add_program(const struct lab_options *o, const struct boot_order *order,
		       const char *name, struct error *err)
{
	char *found OWNED_TEXT = program_find(name);
	char *path OWNED_TEXT = found ? realpath(found, NULL) : NULL;
	char *with OWNED_TEXT = path_join(order->stage, "fncost/with");

	if (!path)
		return 0;
	if (o->root)
		return programs_add_wrapped(order->job, path, basename(name), err);
	return path_link(path, with, basename(name), err) ?:
	       programs_add_needs(order->stage, path, err);
}

/* The job has those that are relative paths already. */
static int add_named(const struct lab_options *o, const struct boot_order *order, const char *word,
		     struct error *err)
{
	char *there OWNED_TEXT = o->root ? find_in_root(o->root, word) : NULL;
	int ret = 0;

	if (!strchr(word, '/'))
		return there || order->kernel->arch != arch_native() || !strcmp(word, "fncost") ?
		       0 : add_program(o, order, word, err);
	if (o->root || !path_is_plain_file(word))
		return 0;
	if (*word == '/')
		ret = path_link(word, order->stage, word, err);
	return ret ?: access(word, X_OK) ? 0 : programs_add_needs(order->stage, word, err);
}

static int add_workload(const struct lab_options *o, const struct boot_order *order,
			struct error *err)
{
	struct strlist words OWNED_LIST = job_words(o);
	char *work OWNED_TEXT = path_join(order->job, "work");
	int ret = 0;

	for (size_t i = 0; !ret && i < words.nr; i++)
		ret = *words.items[i] ? add_named(o, order, words.items[i], err) : 0;
	for (size_t i = 0; !ret && i < o->with.nr; i++)
		ret = add_program(o, order, o->with.items[i], err);
	for (size_t i = 0; !ret && i < o->copy.nr; i++) {
		char *path OWNED_TEXT = realpath(o->copy.items[i], NULL);
		char *name OWNED_TEXT = path_join("/", o->copy.items[i]), *place OWNED_TEXT = NULL;

		if (!path)
			return error_set(err, -errno, "cannot read --copy %s: %m",
					 o->copy.items[i]);
		/* Last, since a link to a directory must not be written through. */
		place = path_join(work, basename(*basename(name) ? name : path));
		path_remove(place);
		ret = path_link(path, "/", place, err);
	}
	return ret;
}

static int add_driver(const struct boot_order *order, const char *path, size_t number,
		      struct error *err)
{
	static const char *const unpackers[][2] = { { ".xz", "xz -d" }, { ".zst", "zstd -d" },
						    { ".gz", "gzip -d" } };
	char *to OWNED_TEXT = xasprintf("%s/fncost/drivers/%03zu.ko", order->stage, number);
	const char *unpacker = "cat";
	int ret = text_write("/", to, "", err);

	for (size_t i = 0; i < ARRAY_SIZE(unpackers); i++)
		if (same_text(strrchr(path, '.'), unpackers[i][0]))
			unpacker = unpackers[i][1];
	return ret ?: task_must(&(struct task){ WORDS("sh", "-c", "$1 >\"$2\"", "sh", unpacker, to),
						.input = path },
				-EIO, "cannot unpack a module", err);
}

/* Those that are built in need nothing, and the guest does without a disk. */
static int add_drivers(const struct boot_order *order, struct error *err)
{
	const struct kernel *kernel = order->kernel;
	struct strlist lines OWNED_LIST = {}, paths OWNED_LIST = {};
	char *text OWNED_TEXT = NULL;
	int ret = task_run(&(struct task){
		WORDS("modprobe", "-C", "/dev/null", "-d", kernel->directory, "-S", kernel->release,
		      "-a",
		      "--show-depends", kernel->arch->bus_driver, "virtio_console", "virtio_blk",
		      "fs-ext2"),
		.output = &text,
	}, err);

	lines = text_lines(text);
	ret = ret < 0 ? ret : 0;
	for (size_t i = 0; !ret && i < lines.nr; i++) {
		char *path = strchr(lines.items[i], '/');

		if (!path)
			continue;
		path[strcspn(path, " ")] = '\0';
		if (strlist_find(&paths, path) < 0)
			ret = add_driver(order, path, strlist_add(&paths, path), err);
	}
	return ret;
}

static int add_init(const struct lab_options *o, const struct boot_order *order, struct error *err)
{
	char *found OWNED_TEXT = o->root ? find_in_root(o->root, "busybox") :
				program_find("busybox");
	char *busybox OWNED_TEXT = realpath(found ?: "", NULL);

	if (!busybox)
		return error_set(err, -ENOENT, "cannot find busybox");
	return text_write(order->stage, INITRAMFS_INIT, guest_init, err) ?:
	       path_link(busybox, order->stage, "fncost/busybox", err) ?:
	       o->root ? 0 : programs_add_needs(order->stage, busybox, err);
}

static int archive(const char *directory, const char *script, const char *path, struct error *err)
{
	return task_must(&(struct task){ WORDS("sh", "-c", script, "sh", path),
					 .directory = directory }, -EIO,
			 "cannot make the guest's initramfs", err);
}

int initramfs_make(const struct lab_options *o, const struct boot_order *order, const char *path,
		   struct error *err)
{
	return add_init(o, order, err) ?: add_drivers(order, err) ?: add_workload(o, order, err) ?:
	       (o->root ? archive(o->root, "find . -xdev" ARCHIVE " >>\"$1\"", path, err) : 0) ?:
	       archive(order->stage, "find -L . -mindepth 1 ! -type l" ARCHIVE " -L >>\"$1\"", path,
		       err);
}
