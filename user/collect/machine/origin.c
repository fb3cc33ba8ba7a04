// SPDX-License-Identifier: GPL-2.0
/*
 * A mark is an HMAC of what would be run, so it tells nothing of its key and
 * is of no use with another command. One is keyed with the machine's id, which
 * survives even where no disk can be written. The other adds a key that only
 * root reads, and serves also where there is no id.
 */
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/machine/origin.h"
#include "util/api.h"

#define KEY_FILE "/var/lib/fncost/origin.key"
/* As a machine id has. */
#define KEY_BYTES 16
#define KEY_DIGITS BASE16_ENCODE_LENGTH((size_t)KEY_BYTES)

/* NULL unless the file holds a key: images come with an id that is empty or "uninitialized". */
static char *read_key(const char *path)
{
	char *key = sysfs_read("%s", path);

	if (key && strspn(key, "0123456789abcdef") == KEY_DIGITS && strspn(key, "0") < KEY_DIGITS)
		return key;
	free(key);
	return NULL;
}

char *origin_machine_id(void)
{
	return read_key("/etc/machine-id");
}

/* Where this fails, there is one mark less. */
static void create_key(void)
{
	char *path = xasprintf("%s" KEY_FILE, sysfs_root), digits[KEY_DIGITS];
	uint8_t key[KEY_BYTES];
	int fd = -1;

	for (char *slash = path + strlen(sysfs_root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
	/* A guest that has just booted may have no entropy yet, and must not wait for it. */
	if (getrandom(key, sizeof(key), GRND_NONBLOCK) == sizeof(key) ||
	    getrandom(key, sizeof(key), GRND_INSECURE) == sizeof(key))
		fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd >= 0) {
		base16_encode_update(digits, sizeof(key), key);
		if (write(fd, digits, sizeof(digits)) != sizeof(digits) || fsync(fd))
			unlink(path);
		close(fd);
	}
	free(path);
}

static void add_list(struct hmac_sha256_ctx *hmac, const struct strlist *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		hmac_sha256_update(hmac, 1, (const uint8_t *)"+");
		hmac_sha256_update(hmac, strlen(list->items[i]) + 1, (const uint8_t *)list->items[i]);
	}
	hmac_sha256_update(hmac, 1, (const uint8_t *)".");
}

/* NULL if this machine lacks the key for that kind of mark. */
static char *make_mark(const struct recipe *recipe, enum origin origin)
{
	char *id = origin_machine_id(), *mark = NULL;
	char *own = origin == ORIGIN_HERE ? read_key(KEY_FILE) : NULL;

	if (origin == ORIGIN_HERE ? own : id) {
		char *key = xasprintf("fncost origin %s %s", id ?: "", own ?: "");
		struct hmac_sha256_ctx hmac;
		uint8_t digest[KEY_BYTES];

		hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
		add_list(&hmac, &recipe->command);
		add_list(&hmac, &recipe->params);
		add_list(&hmac, &recipe->filters);
		hmac_sha256_digest(&hmac, sizeof(digest), digest);
		mark = xhex(digest, sizeof(digest));
		free(key);
	}
	free(own);
	free(id);
	return mark;
}

void origin_mark(struct recipe *recipe)
{
	if (!recipe->command.nr && !recipe->filters.nr)
		return;
	if (!sysfs_exists(KEY_FILE))
		create_key();
	for (enum origin origin = ORIGIN_LOCAL_USER; origin <= ORIGIN_HERE; origin++) {
		char *mark = make_mark(recipe, origin);

		if (mark && strlist_find(&recipe->origins, mark) < 0)
			strlist_add(&recipe->origins, mark);
		free(mark);
	}
}

enum origin origin_of(const struct recipe *recipe)
{
	for (enum origin origin = ORIGIN_HERE; origin; origin--) {
		char *mark = make_mark(recipe, origin);
		bool found = mark && strlist_find(&recipe->origins, mark) >= 0;

		free(mark);
		if (found)
			return origin;
	}
	return ORIGIN_UNKNOWN;
}
