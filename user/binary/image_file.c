// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "binary/image_file.h"
#include "binary/system_map.h"
#include "import/api.h"
#include "recording/db/api.h"
#include "util/api.h"

#define MAX_MAP_BYTES (256UL << 20)

static bool is_elf(int fd)
{
	char magic[SELFMAG];

	return pread(fd, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

static int read_map(const char *path, int fd, struct image *image, struct error *err)
{
	size_t size;
	char *data;
	int ret = file_read_all(fd, MAX_MAP_BYTES, &data, &size);

	if (ret)
		return error_set(err, ret, "cannot read %s: %s", path, strerror(-ret));
	ret = elf_file_refuse_packed(path, data, size, err) ?:
	      system_map_parse(path, data, size, image, err);
	free(data);
	return ret;
}

int image_file_open(const char *path, struct image_file *file, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), ret;
	struct recording *rec;

	*file = (struct image_file){};
	if (fd < 0)
		return error_set(err, -errno, "cannot open %s: %s", path, strerror(errno));
	if (is_elf(fd))
		ret = elf_file_open(path, NULL, &file->elf, err) ?:
		      image_from_elf(&file->image, file->elf, err);
	else if (recording_is_database(fd))
		ret = recording_load(path, &rec, err) ?:
		      image_from_recording(&file->image, rec, err);
	else
		ret = read_map(path, fd, &file->image, err);
	close(fd);
	return ret;
}

void image_file_close(struct image_file *file)
{
	image_clear(&file->image);
	elf_file_close(file->elf);
	file->elf = NULL;
}
