// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "collect/sysfs.h"
#include "fuzz.h"
#include "planted.h"
#include "util/alloc.h"

struct error fuzz_error;
static const struct fuzz_target *chosen;
static unsigned long nr_accepted;

bool fuzz_accepted(int ret)
{
	assert(ret <= 0 && (!ret || *fuzz_error.msg));
	return !ret;
}

const char *fuzz_plant(const char *name, const void *data, size_t size)
{
	return plant_bytes(name, data, size);
}

char *fuzz_cut(char *text, char separator)
{
	char *end = strchrnul(text, separator);

	if (*end)
		*end++ = '\0';
	return end;
}

static void finish(void)
{
	fprintf(stderr, "accepted %lu\n", nr_accepted);
	planted_done();
}

/* Shows that the sanitizers and the search both work. */
static bool planted_bug(char *data, size_t size)
{
	return size > 1 && data[0] == '!' && data[size + 1];
}

/* With no target, it lists them. */
int LLVMFuzzerInitialize(int *argc __attribute__((unused)), char ***argv __attribute__((unused)))
{
	static const struct fuzz_target own[] = { { "planted_bug", planted_bug }, {} };
	const struct fuzz_target *lists[] = { own, text_targets, binary_targets, system_targets };
	const char *name = getenv("FUZZ_TARGET");

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		for (const struct fuzz_target *target = lists[i]; target->name; target++) {
			if (!name && lists[i] != own)
				puts(target->name);
			else if (name && !strcmp(name, target->name))
				chosen = target;
		}
	}
	if (!chosen)
		exit(name ? 2 : 0);
	sysfs_root = planted_reset();
	return atexit(finish);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *copy = memcpy(xcalloc(size + 1, 1), data, size);

	*fuzz_error.msg = '\0';
	nr_accepted += chosen->run(copy, size);
	free(copy);
	return 0;
}
