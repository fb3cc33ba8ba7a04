// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "binary/image.h"
#include "util/api.h"

/* KASLR moves a kernel by a multiple of the first, and a module by one of the second. */
#define KERNEL_ALIGN 0x10000ULL
#define MODULE_ALIGN 0x1000ULL
/* Larger values are damage, and would only keep an analysis busy. */
#define MAX_OFFSET (1ULL << 40)
#define MAX_FUNCTION_BYTES (16LL << 20)
#define MAX_NAMESAKES 1000

const char *image_kind_name(enum image_kind kind)
{
	static const char *const names[] = { "recording", "ELF", "System.map" };

	return names[kind];
}

/* Symbols that mark a place in the text, or the padding before a function. */
static bool is_marker(const char *name)
{
	static const char *const patterns[] = {
		"__pfx_*", "__cfi_*", "$*", ".L*", "_text", "_[se]text", "_[se]inittext",
		"__*_text_start", "__*_text_end", "__etext", "etext",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (*name == *patterns[i] && !fnmatch(patterns[i], name, 0))
			return true;
	return false;
}

static int compare_modules(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

/* Of the names at one address, the plainest comes first. */
static int by_place(const void *a, const void *b)
{
	const struct image_symbol *x = a, *y = b;

	return compare_modules(x->module, y->module) ?:
	       (x->address > y->address) - (x->address < y->address) ?:
	       (x->size < 0) - (y->size < 0) ?:
	       (int)strspn(x->name, "_") - (int)strspn(y->name, "_") ?: strcmp(x->name, y->name);
}

static int64_t distance_to_next(const struct image_symbol *s, const struct image_symbol *end)
{
	for (const struct image_symbol *next = s + 1; next < end; next++)
		if (next->address != s->address)
			return compare_modules(next->module, s->module) ||
			       next->address - s->address > MAX_FUNCTION_BYTES ?
			       -1 : (int64_t)(next->address - s->address);
	return -1;
}

/* Returns the new function, or -1 if the symbol only repeats one. */
static int add_name(struct image *image, const char *symbol, int64_t offset, const char *module)
{
	struct recording *rec = image->rec;
	const char *version = strstr(symbol, "@@") ?: strchr(symbol, '\0');
	char *name = xstrndup(symbol, (size_t)(version - symbol));
	int first = recording_find_function(rec, name);
	size_t known = rec->nr_functions;

	if (first < 0) {
		recording_add_function(rec, name);
	} else if ((rec->functions[first].offset != offset ||
		    compare_modules(rec->functions[first].module, module)) &&
		   image->places[first].namesakes < MAX_NAMESAKES) {
		char *unique = xasprintf("%s#%u", name, ++image->places[first].namesakes + 1);

		recording_add_function(rec, unique);
		free(unique);
	}
	free(name);
	if (rec->nr_functions == known)
		return -1;
	rec->functions[known].module = module ? xstrdup(module) : NULL;
	rec->functions[known].offset = offset;
	return (int)known;
}

static void add_symbol(struct image *image, const struct image_symbol *s,
		       const struct image_symbol *end, uint64_t origin)
{
	int f = add_name(image, s->name, (int64_t)(s->address - origin), s->module);
	struct function *function, *last;

	if (f < 0)
		return;
	function = &image->rec->functions[f];
	last = image->nr ? &image->rec->functions[image->order[image->nr - 1]] : NULL;
	if (last && compare_modules(last->module, s->module))
		last = NULL;
	if (last && last->offset == function->offset) {
		function->size = last->size;
		image->places[f].primary = image->order[image->nr - 1];
		return;
	}
	if (last)
		image->places[image->order[image->nr - 1]].extent = function->offset - last->offset;
	function->size = s->size >= 0 ? s->size : distance_to_next(s, end);
	if (function->size > MAX_FUNCTION_BYTES)
		function->size = MAX_FUNCTION_BYTES;
	image->places[f] = (struct place){ .primary = (uint32_t)f, .extent = -1, .code = s->code };
	image->order[image->nr++] = (uint32_t)f;
}

static void image_init(struct image *image, enum image_kind kind, struct recording *rec, size_t nr)
{
	*image = (struct image){
		.kind = kind,
		.rec = rec,
		.places = xcalloc(nr + 1, sizeof(*image->places)),
		.order = xcalloc(nr + 1, sizeof(*image->order)),
	};
}

int image_from_symbols(struct image *image, const char *path, struct image_symbol *symbols,
		       size_t nr, struct error *err)
{
	const struct image_symbol *first = NULL;
	size_t sized = 0, functions = 0;
	uint64_t origin = 0;

	image_init(image, IMAGE_MAP, recording_create(), nr);
	image->rec->path = xstrdup(path);
	if (nr)
		qsort(symbols, nr, sizeof(*symbols), by_place);
	for (const struct image_symbol *s = symbols; nr && s < symbols + nr; s++) {
		if (!s->text)
			continue;
		if (!first || compare_modules(first->module, s->module) ||
		    (!image->nr && s->address - origin >= MAX_OFFSET)) {
			first = s;
			image->kernel |= s->address >> 63;
			if (s->module)
				origin = s->address & -MODULE_ALIGN;
			else if (s->address >= MAX_OFFSET)
				origin = s->address & -KERNEL_ALIGN;
			if (!s->module)
				image->origin = origin;
		}
		if (is_marker(s->name) || s->address - origin >= MAX_OFFSET)
			continue;
		add_symbol(image, s, symbols + nr, origin);
		functions++;
		sized += s->size >= 0;
	}
	image->exact_sizes = 2 * sized > functions;
	if (image->nr)
		return 0;
	image_clear(image);
	return error_set(err, -ENODATA, "%s lists no functions", path);
}

int image_from_elf(struct image *image, const struct elf_file *elf, struct error *err)
{
	struct image_symbol *symbols;
	int ret;

	if (elf->exported_only)
		return error_set(err, -ENODATA,
				 "%s is stripped: only its exported symbols are left, and no debug file was found for it. Use the unstripped file, or install its debug symbols",
				 elf->path);
	symbols = xcalloc(elf->nr_functions, sizeof(*symbols));
	for (size_t i = 0; i < elf->nr_functions; i++) {
		const struct elf_function *f = &elf->functions[i];

		symbols[i] = (struct image_symbol){
			.name = f->name,
			.address = f->address,
			.size = (int64_t)f->size,
			.code = f->code,
			.text = true,
		};
	}
	ret = image_from_symbols(image, elf->path, symbols, elf->nr_functions, err);
	free(symbols);
	if (ret)
		return ret;
	image->kind = IMAGE_ELF;
	image->arch = xstrdup(elf->arch);
	image->kernel |= elf->module;
	image->elf = elf;
	return 0;
}

static int by_offset(const void *a, const void *b, void *rec)
{
	const struct function *all = ((const struct recording *)rec)->functions;
	const struct function *x = &all[*(const uint32_t *)a], *y = &all[*(const uint32_t *)b];

	return compare_modules(x->module, y->module) ?:
	       (x->offset > y->offset) - (x->offset < y->offset);
}

int image_from_recording(struct image *image, struct recording *rec, struct error *err)
{
	const char *arch = rec->nr_boots ? facts_get(&rec->boots[0].facts, "kernel.arch") : NULL;

	image_init(image, IMAGE_RECORDING, rec, rec->nr_functions);
	image->kernel = true;
	image->arch = arch ? xstrdup(arch) : NULL;
	for (uint32_t f = 0; f < rec->nr_functions; f++) {
		struct function *function = &rec->functions[f];

		if ((uint64_t)function->offset >= MAX_OFFSET)
			function->offset = -1;
		if (function->size > MAX_FUNCTION_BYTES)
			function->size = -1;
		image->places[f] = (struct place){ .primary = f, .extent = function->size };
		if (function->offset >= 0)
			image->order[image->nr++] = f;
	}
	qsort_r(image->order, image->nr, sizeof(*image->order), by_offset, rec);
	if (image->nr)
		return 0;
	error_format(err, "%s does not say where its functions lie: give it as --profile, with the two builds' ELF or System.map files",
		     rec->path);
	image_clear(image);
	return -ENODATA;
}

void image_clear(struct image *image)
{
	if (image->rec)
		recording_destroy(image->rec);
	free(image->places);
	free(image->order);
	free(image->arch);
	*image = (struct image){};
}

/* A recording has a program's functions demangled, but also has their places in its file. */
static int match_in_file(const struct image *image, const struct recording *other,
			 const struct function *function)
{
	const struct elf_file *elf = image->elf;
	const char *id;
	char *key;

	if (!elf || !elf->build_id || !other->nr_boots)
		return -1;
	key = xasprintf("build_id.%s", function->module);
	id = facts_get(&other->boots[0].facts, key);
	free(key);
	for (size_t i = 0; id && !strcmp(id, elf->build_id) && i < elf->nr_functions; i++)
		if (elf->functions[i].code && elf->functions[i].file_offset == function->offset)
			return image_function_at(image, elf->functions[i].address);
	return -1;
}

int image_match(const struct image *image, const struct recording *other, uint32_t function)
{
	const struct function *wanted = &other->functions[function];
	int found = wanted->module ? match_in_file(image, other, wanted) : -1;

	if (found < 0)
		found = recording_match_function(image->rec, other, function);
	if (found < 0 || image_function(image, (size_t)found)->offset < 0)
		return -1;
	return (int)image->places[found].primary;
}

int image_function_at(const struct image *image, uint64_t address)
{
	uint64_t offset = address - image->origin;
	size_t low = 0, high = image->nr;
	const struct function *f;

	while (low < high) {
		size_t middle = (low + high) / 2;

		f = image_function(image, image->order[middle]);
		if (!f->module && (uint64_t)f->offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return -1;
	f = image_function(image, image->order[low - 1]);
	return f->size > 0 && offset - (uint64_t)f->offset < (uint64_t)f->size ?
	       (int)image->order[low - 1] : -1;
}
