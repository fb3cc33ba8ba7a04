// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "collect/machine/origin.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"

#define ID "0123456789abcdef0123456789abcdef"
#define OTHER_ID "1123456789abcdef0123456789abcdef"

/* A new machine, with nothing on its disk but @id. */
static void install(const char *id)
{
	sysfs_root = planted_reset();
	plant_bytes("etc/machine-id", id, strlen(id));
}

static struct recipe recorded(void)
{
	struct recipe recipe = {};

	strlist_split(&recipe.command, "echo {n}", ' ');
	strlist_add(&recipe.params, "n=1,2");
	origin_mark(&recipe);
	return recipe;
}

static void only_this_machine_knows_it(void)
{
	struct recipe recipe;
	char path[4096];
	struct stat st;

	install(ID "\n");
	recipe = recorded();
	origin_mark(&recipe);
	CHECK_EQ(recipe.origins.nr, 2);
	CHECK_EQ(origin_of(&recipe), ORIGIN_HERE);
	CHECK(strlist_find(&recipe.origins, ID) < 0);
	snprintf(path, sizeof(path), "%s/var/lib/fncost/origin.key", sysfs_root);
	CHECK(!stat(path, &st) && !(st.st_mode & 0077));

	/* It has booted without its disk. */
	install(ID "\n");
	CHECK_EQ(origin_of(&recipe), ORIGIN_LOCAL_USER);
	install(OTHER_ID "\n");
	CHECK_EQ(origin_of(&recipe), ORIGIN_UNKNOWN);
	recipe_clear(&recipe);
}

static void a_mark_fits_no_other_command(void)
{
	struct recipe recipe, forged;

	install(ID);
	recipe = recorded();
	for (int part = 0; part < 3; part++) {
		struct strlist *lists[] = { &forged.command, &forged.params, &forged.filters };

		recipe_copy(&forged, &recipe);
		CHECK_EQ(origin_of(&forged), ORIGIN_HERE);
		strlist_add(lists[part], "");
		CHECK_EQ(origin_of(&forged), ORIGIN_UNKNOWN);
		recipe_clear(&forged);
	}
	recipe_clear(&recipe);
}

static void machines_without_an_id_differ(void)
{
	static const char *const ids[] = { "", "uninitialized\n", "00000000000000000000000000000000" };

	for (size_t i = 0; i < sizeof(ids) / sizeof(*ids); i++) {
		struct recipe ours, theirs;

		install(ids[i]);
		theirs = recorded();
		install(ids[i]);
		ours = recorded();
		CHECK_EQ(origin_of(&ours), ORIGIN_HERE);
		CHECK_EQ(origin_of(&theirs), ORIGIN_UNKNOWN);
		recipe_clear(&ours);
		recipe_clear(&theirs);
	}
}

int main(void)
{
	RUN(only_this_machine_knows_it);
	RUN(a_mark_fits_no_other_command);
	RUN(machines_without_an_id_differ);
	planted_done();
	return ktap_done();
}
