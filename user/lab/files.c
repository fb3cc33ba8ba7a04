// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/files.h"

#define MAX_TEXT_BYTES (64 << 20)
#define DIGEST_BYTES 6
#define OPEN_DIRECTORIES 32

void free_text(char **text)
{
	free(*text);
}

char *path_join(const char *directory, const char *name)
{
	struct strlist parts OWNED_LIST = {}, kept OWNED_LIST = {};
	char *rest OWNED_TEXT = NULL;

	strlist_split(&parts, name, '/');
	for (size_t i = 0; i < parts.nr; i++) {
		if (!strcmp(parts.items[i], "..") && kept.nr)
			free(kept.items[--kept.nr]);
		else if (parts.items[i][strspn(parts.items[i], ".")] || strlen(parts.items[i]) > 2)
			strlist_add(&kept, parts.items[i]);
	}
	rest = strlist_join(&kept, "/");
	return xasprintf("%s/%s", strcmp(directory, "/") ? directory : "", rest);
}

char *path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? xstrndup(path, slash == path ? 1 : (size_t)(slash - path)) : xstrdup(".");
}

bool path_exists(const char *directory, const char *name)
{
	char *path OWNED_TEXT = path_join(directory, name);

	return !access(path, F_OK);
}

bool path_is_directory(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISDIR(st.st_mode);
}

int directory_make(const char *path, struct error *err)
{
	char *parent OWNED_TEXT = path_parent(path);
	int ret;

	if (path_is_directory(path))
		return 0;
	ret = strcmp(parent, path) ? directory_make(parent, err) : 0;
	if (!ret && mkdir(path, 0755) && !path_is_directory(path))
		return error_set(err, -errno, "cannot make the directory %s: %m", path);
	return ret;
}

static int remove_one(const char *path, const struct stat *st UNUSED, int type UNUSED,
		      struct FTW *ftw UNUSED)
{
	remove(path);
	return 0;
}

void path_remove(const char *path)
{
	nftw(path, remove_one, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int make_room(const char *path, struct error *err)
{
	char *parent OWNED_TEXT = path_parent(path);

	unlink(path);
	return directory_make(parent, err);
}

int path_link(const char *target, const char *directory, const char *name, struct error *err)
{
	char *path OWNED_TEXT = path_join(directory, name);
	int ret = make_room(path, err);

	if (!ret && symlink(target, path))
		return error_set(err, -errno, "cannot make the link %s: %m", path);
	return ret;
}

int text_write(const char *directory, const char *name, const char *text, struct error *err)
{
	char *path OWNED_TEXT = path_join(directory, name);
	int ret = make_room(path, err) ?: draft_write(path, text, strlen(text), err);

	if (!ret && !strncmp(text, "#!", 2) && chmod(path, 0755))
		return error_set(err, -errno, "cannot make %s executable: %m", path);
	return ret;
}

char *text_read(const char *directory, const char *name)
{
	char *path OWNED_TEXT = path_join(directory, name);
	size_t size;
	char *text;

	if (file_read(path, MAX_TEXT_BYTES, &text, &size))
		return NULL;
	if (size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

struct strlist text_lines(const char *text)
{
	struct strlist lines = {};

	for (size_t length; text && *text; text += length + !!text[length]) {
		length = strcspn(text, "\n");
		if (length)
			*array_push(lines.items, lines.nr) = xstrndup(text, length);
	}
	return lines;
}

char *digest_of(const struct strlist *words)
{
	uint8_t digest[DIGEST_BYTES];
	struct sha256_ctx hash;

	sha256_init(&hash);
	for (size_t i = 0; i < words->nr; i++)
		sha256_update(&hash, strlen(words->items[i]) + 1, (const uint8_t *)words->items[i]);
	sha256_digest(&hash, sizeof(digest), digest);
	return xhex(digest, sizeof(digest));
}

static void add_stamp(struct strlist *words, const char *path, const struct stat *st)
{
	strlist_addf(words, "%s %lld %lld.%ld", path, (long long)st->st_size,
		     (long long)st->st_mtim.tv_sec, st->st_mtim.tv_nsec);
}

void digest_add_file(struct strlist *words, const char *path)
{
	FTS *walk = fts_open((char *[]){ (char *)path, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV, NULL);

	for (FTSENT *entry; walk && (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F)
			add_stamp(words, entry->fts_path, entry->fts_statp);
	if (walk)
		fts_close(walk);
}

bool path_is_plain_file(const char *path)
{
	static const char *const live[] = { "/proc/", "/sys/", "/dev/" };
	struct stat st;

	for (size_t i = 0; i < ARRAY_SIZE(live); i++)
		if (!strncmp(path, live[i], strlen(live[i])))
			return false;
	return !stat(path, &st) && S_ISREG(st.st_mode) && !access(path, R_OK);
}

char *quote_for_shell(const char *word)
{
	struct strlist pieces OWNED_LIST = {};
	char *body OWNED_TEXT = NULL;

	strlist_split(&pieces, word, '\'');
	body = strlist_join(&pieces, "'\\''");
	return xasprintf("'%s'", body);
}
