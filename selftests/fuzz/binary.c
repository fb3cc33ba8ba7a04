// SPDX-License-Identifier: GPL-2.0
/* Recordings, ELF files and machine code. */
#include <stdlib.h>
#include <string.h>

#include "binary/code.h"
#include "binary/elf_debug.h"
#include "binary/image_file.h"
#include "collect/uprobe/entry.h"
#include "collect/uprobe/returns.h"
#include "fuzz.h"
#include "import/load.h"
#include "recording/counters.h"
#include "recording/db/db_histogram.h"
#include "util/alloc.h"

static bool recording(char *data, size_t size)
{
	struct counters counters = {};
	struct recording *rec;
	int ret = recording_load(fuzz_plant("a.fnc", data, size), &rec, &fuzz_error);

	if (!ret)
		counters_from_recording(&counters, rec, counters_best_phase(rec));
	counters_clear(&counters);
	recording_destroy(rec);
	return fuzz_accepted(ret);
}

static bool histogram(char *data, size_t size)
{
	struct sample read = {}, again = {};
	bool ok = db_histogram_unpack(&read, (unsigned char *)data, size);

	if (ok) {
		unsigned char *blob = db_histogram_pack(&read, &size);

		if (!db_histogram_unpack(&again, blob, size) || again.nr_buckets != read.nr_buckets)
			abort();
		for (size_t i = 0; i < read.nr_buckets; i++)
			assert(read.buckets[i].low_ns == again.buckets[i].low_ns &&
			       read.buckets[i].high_ns == again.buckets[i].high_ns &&
			       read.buckets[i].weight == again.buckets[i].weight);
		free(blob);
	}
	free(again.buckets);
	free(read.buckets);
	return ok;
}

static void follow_code(const struct image *image)
{
	for (size_t i = 0; i < image->nr; i++) {
		struct code code;

		code_read(&code, image, image->order[i]);
		for (size_t k = 0; k < code.nr; k++)
			code_callee(&code, image, &code.insns[k]);
		code_clear(&code);
	}
}

/* As layout reads it. */
static bool elf(char *data, size_t size)
{
	struct image_file file;
	bool ok = fuzz_accepted(image_file_open(fuzz_plant("elf", data, size), &file, &fuzz_error));

	if (ok)
		follow_code(&file.image);
	if (ok && file.elf)
		free(elf_debug_source(file.elf, file.elf->functions));
	image_file_close(&file);
	return ok;
}

/* As -f FILE:GLOB reads it. */
static bool program(char *data, size_t size)
{
	struct binary binary;

	if (!fuzz_accepted(binary_open(&binary, fuzz_plant("program", data, size), &fuzz_error)))
		return false;
	for (size_t i = 0; i < binary.nr; i++) {
		enum fncost_opener opener;
		struct elf_function entry;

		binary.functions[i].function = (uint32_t)i;
		free(binary_function_name(&binary.functions[i]));
		if (binary.functions[i].symbol->code &&
		    entry_find(&binary, binary.functions[i].symbol, &entry))
			entry_opener(binary.elf->arch, &entry, &opener);
	}
	free(returns_find_safe(&binary, size & 1));
	binary_close(&binary);
	return true;
}

/* The first byte picks the architecture, and the rest is one function. */
static bool instructions(char *data, size_t size)
{
	static const char *const arches[] = { "x86_64", "aarch64", "ppc64le" };
	const char *arch = arches[(unsigned char)*data % ARRAY_SIZE(arches)];
	struct image_symbol symbol = { "f", NULL, 0x1000, (int64_t)size - 1, NULL, true };
	struct image image;
	uint8_t *code;

	if (size < 2)
		return false;
	code = memcpy(xcalloc(size - 1, 1), data + 1, size - 1);
	symbol.code = code;
	if (image_from_symbols(&image, "fuzz", &symbol, 1, &fuzz_error))
		abort();
	image.arch = xstrdup(arch);
	follow_code(&image);
	free(insns_branches(arch, code, size - 1, symbol.address).items);
	insns_switch_stacks(arch, code, size - 1);
	image_clear(&image);
	free(code);
	return true;
}

const struct fuzz_target binary_targets[] = {
	{ "recording", recording },
	{ "histogram", histogram },
	{ "elf", elf },
	{ "program", program },
	{ "instructions", instructions },
	{}
};
