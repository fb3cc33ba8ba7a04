// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool file_is_same(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
	       x.st_ino == y.st_ino;
}
