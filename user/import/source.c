// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/source.h"
#include "import/trace_stat.h"
#include "recording/api.h"
#include "recording/db/api.h"
#include "util/api.h"

/* @err says why it is not text. */
static int refuse_binary(const struct source *source, struct error *err)
{
	static const char *const advice[][2] = {
		{ "PK\3\4", "it is a workbook or a zip file, so save it as CSV or unpack it" },
		{ "\xd0\xcf\x11\xe0", "it is a workbook, so save it as CSV" },
		{ "PERFILE2", "it is for 'perf report'" },
		{ "\177ELF", "it is a program, for 'fncost layout'" },
	};
	const char *compressor = file_compressor(source->data, source->size);

	if (compressor)
		return error_set(err, -EILSEQ,
				 "%s is not a recording; it is compressed, so run '%s -d' on it",
				 source->name, compressor);
	for (size_t i = 0; i < ARRAY_SIZE(advice); i++)
		if (!strncmp(source->data, advice[i][0], strlen(advice[i][0])))
			return error_set(err, -EILSEQ, "%s is not a recording; %s", source->name,
					 advice[i][1]);
	return error_set(err, -EILSEQ, "%s is not a recording, and %s", source->name, err->msg);
}

int source_complain(const struct source *source, int ret, struct error *err)
{
	char *why = utf8_escape(err->msg, true);

	error_format(err, "%s: %s", source->name, why);
	free(why);
	return ret;
}

static int read_stream(struct source *source, int fd, struct error *err)
{
	size_t max_bytes = (size_t)MAX_TEXT_MIB << 20;
	struct stat st;
	int ret = -EFBIG;

	source->owner = file_owner_of(fd);
	if (fstat(fd, &st) || !S_ISREG(st.st_mode) || (size_t)st.st_size <= max_bytes)
		ret = file_read_all(fd, max_bytes, &source->data, &source->size);
	source->was_gzipped = !ret && same_text(file_compressor(source->data, source->size), "gzip");
	if (source->was_gzipped)
		ret = file_gunzip(&source->data, &source->size, max_bytes);
	if (ret || !source->size) {
		free(source->data);
		source->data = NULL;
	}
	if (ret == -EBADMSG)
		return error_set(err, -EILSEQ, "%s is compressed with gzip, but damaged or cut short",
				 source->name);
	if (ret == -EFBIG)
		return error_set(err, ret, "%s is over %d MiB, the limit for CSV files and pipes",
				 source->name, MAX_TEXT_MIB);
	if (ret)
		return error_set(err, ret, "cannot read %s: %s", source->name, strerror(-ret));
	if (!source->size)
		return error_set(err, -EINVAL, "%s is empty, and not a recording", source->name);
	if (source->size >= sizeof(SQLITE_MAGIC) &&
	    !memcmp(source->data, SQLITE_MAGIC, sizeof(SQLITE_MAGIC)))
		return 0;
	if (utf8_read_text(source->data, source->size, &source->text, err))
		ret = refuse_binary(source, err);
	free(source->data);
	source->data = NULL;
	return ret;
}

static int read_file(struct source *source, const char *path, struct error *err)
{
	bool is_stdin = !strcmp(path, "-");
	int ret = 0, fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	*source = (struct source){ .name = is_stdin ? "standard input" : path };
	if (fd < 0)
		return error_set(err, -errno, "cannot open %s: %m", path);
	if (is_stdin || !recording_is_database(fd))
		ret = read_stream(source, fd, err);
	close(fd);
	return ret;
}

/* Read it alone first, so that a mistake is reported with its own file and line. */
static int check_cpu(const struct source *cpu, struct error *err)
{
	struct counters counters = {};
	int ret;

	if (!cpu->text || !trace_stat_recognise(cpu->text))
		return error_set(err, -EINVAL, "%s is not one of ftrace's trace_stat files", cpu->name);
	ret = trace_stat_read(&counters, cpu->text, err);
	counters_clear(&counters);
	return ret && ret != -ENODATA ? source_complain(cpu, ret, err) : 0;
}

int source_open_cpus(struct source *source, const char *name, char *const *paths, size_t nr,
		     struct error *err)
{
	struct strlist texts = {};
	size_t size = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < nr; i++) {
		struct source cpu;

		ret = read_file(&cpu, paths[i], err) ?: check_cpu(&cpu, err);
		size += cpu.size;
		if (!ret && size > (size_t)MAX_TEXT_MIB << 20)
			ret = error_set(err, -EFBIG, "%s is over %d MiB", name, MAX_TEXT_MIB);
		if (!ret)
			strlist_add(&texts, cpu.text);
		source_close(&cpu);
	}
	*source = (struct source){ .name = name, .text = ret ? NULL : strlist_join(&texts, "\n") };
	strlist_clear(&texts);
	return ret;
}

static int read_directory(struct source *source, const char *path, struct error *err)
{
	struct strlist files = {}, paths = {};
	int ret = file_list(path, "*", S_IFREG, &files, err);

	*source = (struct source){ .name = path, .is_folder = true };
	for (size_t i = 0; i < files.nr; i++)
		if (trace_stat_is_named(files.items[i]))
			strlist_add(&paths, files.items[i]);
	if (paths.nr)
		ret = source_open_cpus(source, path, paths.items, paths.nr, err);
	strlist_clear(&files);
	strlist_clear(&paths);
	return ret;
}

int source_open(struct source *source, const char *path, struct error *err)
{
	struct stat st;

	if (strcmp(path, "-") != 0 && !stat(path, &st) && S_ISDIR(st.st_mode))
		return read_directory(source, path, err);
	return read_file(source, path, err);
}

void source_close(struct source *source)
{
	free(source->data);
	free(source->text);
	*source = (struct source){};
}
