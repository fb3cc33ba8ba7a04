// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/outputs.h"
#include "import/source.h"

/* The files of one benchmark. */
struct kind {
	struct output_file first;
	struct scores twice;	/* what that gives if it is repeated */
	size_t runs;		/* in the latest boot */
};

struct folder {
	struct kind *kinds;
	size_t nr_kinds;
	struct strlist paths;	/* of the files that have a score, a boot at a time */
	size_t nr_left_out;
	struct error why;	/* the first was */
};

bool output_file_read(struct output_file *file, const char *path, struct error *why)
{
	struct source source;

	*file = (struct output_file){};
	if (source_open(&source, path, why))
		return false;
	file->benchmark = source.text ? benchmark_read(source.text, "", &file->scores) : NULL;
	if (file->benchmark && file->scores.nr) {
		file->path = xstrdup(path);
		file->text = xstrdup(source.text);
	} else {
		error_format(why, "%s: %s", path, file->scores.refusal ?:
			     "it has no score of a benchmark that fncost knows");
		scores_clear(&file->scores);
	}
	source_close(&source);
	return file->path;
}

int output_file_put(const struct output_file *file, struct figures *figures, size_t run,
		    const char *prefix, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < file->scores.nr; i++) {
		const struct score *score = &file->scores.items[i];
		char *name = xasprintf("%s%s%s", prefix ?: "", prefix ? "." : "", score->name);

		ret = figures_put(figures, run, name, &score->metric, score->value, err);
		free(name);
	}
	return ret ? error_set(err, ret, "%s: %s", file->path, err->msg) : 0;
}

void output_file_clear(struct output_file *file)
{
	free(file->path);
	free(file->text);
	scores_clear(&file->scores);
}

static struct scores read_together(const struct output_file *a, const struct output_file *b)
{
	char *text = xasprintf("%s\n%s", a->text, b->text);
	struct scores both = {};

	benchmark_read(text, "", &both);
	free(text);
	return both;
}

/* Read as one output, the runs of other options get metrics that a repeat would not. */
static int check_alike(const struct kind *kind, const struct output_file *file, struct error *err)
{
	struct scores both = read_together(&kind->first, file), twice = read_together(file, file);
	int ret = 0;

	for (size_t i = 0; !ret && i < both.nr; i++)
		if (!scores_find(&kind->twice, both.items[i].name) &&
		    !scores_find(&twice, both.items[i].name))
			ret = error_set(err, -EINVAL,
					"%s and %s are of %s with different options; compare each kind in a folder of its own",
					kind->first.path, file->path, file->benchmark);
	scores_clear(&twice);
	scores_clear(&both);
	return ret;
}

static struct kind *find_kind(const struct folder *folder, const char *benchmark)
{
	for (size_t i = 0; i < folder->nr_kinds; i++)
		if (!strcmp(folder->kinds[i].first.benchmark, benchmark))
			return &folder->kinds[i];
	return NULL;
}

static int survey_file(struct folder *folder, const char *path, struct error *err)
{
	struct output_file file;
	struct kind *kind;
	int ret;

	if (!output_file_read(&file, path, folder->nr_left_out ? err : &folder->why)) {
		folder->nr_left_out++;
		return 0;
	}
	strlist_add(&folder->paths, path);
	kind = find_kind(folder, file.benchmark);
	if (!kind) {
		*array_push(folder->kinds, folder->nr_kinds) = (struct kind){
			.first = file, .twice = read_together(&file, &file),
		};
		return 0;
	}
	ret = check_alike(kind, &file, err);
	output_file_clear(&file);
	return ret;
}

/* The metrics' names depend on how many benchmarks there are, so that has to be known first. */
static int survey(struct folder *folder, const char *path, struct error *err)
{
	struct strlist boots = {}, files = {};
	int ret = file_list(path, "*", S_IFDIR, &boots, err) ?:
		  file_list(path, "*", S_IFREG, &files, err);

	for (size_t i = 0; !ret && i < boots.nr; i++)
		ret = file_list(boots.items[i], "*", S_IFREG, &files, err);
	if (!ret && files.nr > MAX_RUNS)
		ret = error_set(err, -EFBIG, "%s has more than %d files", path, MAX_RUNS);
	for (size_t i = 0; !ret && i < files.nr; i++)
		ret = survey_file(folder, files.items[i], err);
	strlist_clear(&files);
	strlist_clear(&boots);
	return ret;
}

static int add_file(struct folder *folder, struct figures *figures, const char *path,
		    struct error *err)
{
	const struct recording *rec = figures->rec;
	char *boot = xstrndup(path, (size_t)(strrchr(path, '/') - path));
	struct output_file file;
	struct kind *kind;
	int ret = 0;

	if (!rec->nr_boots || strcmp(rec->boots[figures->boot].id, boot) != 0) {
		ret = figures_add_boot(figures, boot, err);
		for (size_t i = 0; i < folder->nr_kinds; i++)
			folder->kinds[i].runs = 0;
	}
	free(boot);
	if (ret || !output_file_read(&file, path, err))
		return ret ?: -EIO;
	kind = find_kind(folder, file.benchmark);
	ret = kind ? output_file_put(&file, figures, kind->runs++,
				     folder->nr_kinds > 1 ? file.benchmark : NULL, err) :
		     error_set(err, -EIO, "%s changed while it was read", path);
	output_file_clear(&file);
	return ret;
}

int outputs_read_folder(struct recording *rec, const char *path, struct error *err)
{
	struct figures figures = { .rec = rec };
	struct folder folder = {};
	int ret = survey(&folder, path, err) ?: folder.paths.nr ? 0 : -ENOMSG;

	for (size_t i = 0; !ret && i < folder.paths.nr; i++)
		ret = add_file(&folder, &figures, folder.paths.items[i], err);
	if (!ret && folder.nr_left_out)
		strlist_addf(&rec->notes, "Files that were left out: %zu, since for one %s.",
			     folder.nr_left_out, folder.why.msg);
	for (size_t i = 0; i < folder.nr_kinds; i++) {
		output_file_clear(&folder.kinds[i].first);
		scores_clear(&folder.kinds[i].twice);
	}
	free(folder.kinds);
	strlist_clear(&folder.paths);
	return figures_finish(&figures, ret, err);
}
