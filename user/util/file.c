// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/alloc.h"
#include "util/file.h"

struct file_owner file_owner_of(int fd)
{
	struct stat st;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return (struct file_owner){};
	return (struct file_owner){ true, st.st_mode & 0022, st.st_uid };
}

int file_read_all(int fd, size_t max_bytes, char **data, size_t *size)
{
	size_t capacity = 4096;
	char *buffer = xreallocarray(NULL, capacity + 1, 1);
	int ret = -EFBIG;

	*data = NULL;
	for (*size = 0; *size <= max_bytes;) {
		ssize_t got;

		if (*size == capacity) {
			capacity *= 2;
			buffer = xreallocarray(buffer, capacity + 1, 1);
		}
		got = read(fd, buffer + *size, capacity - *size);
		if (got > 0) {
			*size += (size_t)got;
		} else if (!got) {
			buffer[*size] = '\0';
			*data = xreallocarray(buffer, *size + 1, 1);
			return 0;
		} else if (errno != EINTR) {
			ret = -errno;
			break;
		}
	}
	free(buffer);
	return ret;
}

int file_read(const char *path, size_t max_bytes, char **data, size_t *size)
{
	int ret, fd = open(path, O_RDONLY | O_CLOEXEC);

	*data = NULL;
	if (fd < 0)
		return -errno;
	ret = file_read_all(fd, max_bytes, data, size);
	close(fd);
	return ret;
}

const char *file_compressor(const void *head, size_t size)
{
	static const char *const magics[][2] = {
		{ "\x1f\x8b", "gzip" }, { "\3757zXZ", "xz" }, { "\x28\xb5\x2f\xfd", "zstd" },
		{ "BZh", "bzip2" }, { "\x02\x21\x4c\x18", "lz4" }, { "\x04\x22\x4d\x18", "lz4" },
		{ "\x89LZO", "lzop" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (size >= strlen(magics[i][0]) && !memcmp(head, magics[i][0], strlen(magics[i][0])))
			return magics[i][1];
	return NULL;
}

int file_gunzip(char **data, size_t *size, size_t max_bytes)
{
	z_stream z = { .next_in = (Bytef *)*data, .avail_in = (uInt)*size };
	int status = inflateInit2(&z, MAX_WBITS + 16);
	char buffer[1 << 16];
	size_t plain_size = 0;
	char *plain = NULL;
	FILE *out = alloc_checked(open_memstream(&plain, &plain_size));

	for (size_t total = 0; status == Z_OK && total <= max_bytes;) {
		z.next_out = (Bytef *)buffer;
		z.avail_out = sizeof(buffer);
		status = inflate(&z, Z_NO_FLUSH);
		total += fwrite(buffer, 1, sizeof(buffer) - z.avail_out, out);
		/* "gzip >>" adds a stream. */
		if (status == Z_STREAM_END && z.avail_in)
			status = inflateReset(&z);
	}
	inflateEnd(&z);
	status = ferror(out) ? Z_MEM_ERROR : status;
	fclose(out);
	free(*data);
	*data = alloc_checked(plain);
	*size = plain_size;
	return plain_size > max_bytes ? -EFBIG : status == Z_STREAM_END ? 0 : -EBADMSG;
}

int file_list(const char *directory, const char *pattern, mode_t type, struct strlist *paths,
	      struct error *err)
{
	struct dirent **entries;
	int nr = scandir(directory, &entries, NULL, versionsort);
	bool slash = *directory && directory[strlen(directory) - 1] == '/';

	if (nr < 0)
		return error_set(err, -errno, "cannot open %s: %m", directory);
	for (int i = 0; i < nr; i++) {
		const char *name = entries[i]->d_name;
		char *path = xasprintf("%s%s%s", directory, slash ? "" : "/", name);
		struct stat st;

		if (*name != '.' && !fnmatch(pattern, name, FNM_EXTMATCH) && !stat(path, &st) &&
		    (st.st_mode & S_IFMT) == type)
			strlist_add(paths, path);
		free(path);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

bool file_is_regular(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode);
}

bool file_is_same(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
	       x.st_ino == y.st_ino;
}
