// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binary/elf_debug.h"
#include "util/api.h"

#define HEAD_BYTES 1024

int elf_file_refuse_packed(const char *path, const void *head, size_t size, struct error *err)
{
	static const struct {
		size_t at;
		const char *magic;
	} boot_images[] = { { 0x202, "HdrS" }, { 0x38, "ARM\x64" }, { 4, "zimg" } };
	const char *compressor = file_compressor(head, size);

	for (size_t i = 0; i < ARRAY_SIZE(boot_images); i++)
		if (boot_images[i].at + strlen(boot_images[i].magic) <= size &&
		    !memcmp((const char *)head + boot_images[i].at, boot_images[i].magic,
			    strlen(boot_images[i].magic)))
			return error_set(err, -ENOEXEC,
					 "%s is a kernel's boot image, compressed or stripped of its symbols: use the build's vmlinux (Debian has it in linux-image-VERSION-dbg)",
					 path);
	if (compressor)
		return error_set(err, -ENOEXEC,
				 "%s is compressed with %s: decompress it or, for a kernel, use the build's vmlinux",
				 path, compressor);
	return 0;
}

static int check_head(const char *path, int fd, struct error *err)
{
	char head[HEAD_BYTES];
	struct stat st;
	ssize_t size;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return error_set(err, -ENOEXEC, "%s is not a regular file", path);
	size = pread(fd, head, sizeof(head), 0);
	if (size < 0)
		return error_set(err, -errno, "cannot read %s: %s", path, strerror(errno));
	if (size >= SELFMAG && !memcmp(head, ELFMAG, SELFMAG))
		return 0;
	if (size >= 2 && !memcmp(head, "#!", 2))
		return error_set(err, -ENOEXEC,
				 "%s is a script, not an ELF file: name the program that it runs",
				 path);
	return elf_file_refuse_packed(path, head, (size_t)size, err) ?:
	       error_set(err, -ENOEXEC, "%s is not an ELF file", path);
}

static char *arch_name(const GElf_Ehdr *ehdr)
{
	bool little = ehdr->e_ident[EI_DATA] == ELFDATA2LSB;

	switch (ehdr->e_machine) {
	case EM_X86_64:
		return xstrdup("x86_64");
	case EM_386:
		return xstrdup("i386");
	case EM_AARCH64:
		return xstrdup(little ? "aarch64" : "aarch64_be");
	case EM_ARM:
		return xstrdup("arm");
	case EM_PPC64:
		return xstrdup(little ? "ppc64le" : "ppc64");
	case EM_RISCV:
		return xstrdup(ehdr->e_ident[EI_CLASS] == ELFCLASS64 ? "riscv64" : "riscv32");
	case EM_S390:
		return xstrdup("s390x");
	default:
		return xasprintf("ELF machine %u", ehdr->e_machine);
	}
}

static bool code_section(Elf *elf, size_t index, GElf_Shdr *shdr)
{
	return gelf_getshdr(elf_getscn(elf, index), shdr) && (shdr->sh_flags & SHF_EXECINSTR);
}

/* The module loader puts the sections end to end, and those that it frees again apart. */
static void place_sections(struct elf_file *file)
{
	Elf *elf = file->image.elf;
	uint64_t end = 0;
	size_t names = 0;

	file->section_addresses = xcalloc(file->nr_sections, sizeof(uint64_t));
	elf_getshdrstrndx(elf, &names);
	for (int init = 0; init < 2; init++) {
		for (size_t i = 1; i < file->nr_sections; i++) {
			const char *name;
			GElf_Shdr shdr;
			uint64_t align;

			if (!code_section(elf, i, &shdr))
				continue;
			name = elf_strptr(elf, names, shdr.sh_name) ?: "";
			if ((strncmp(name, ".init", 5) == 0) != init)
				continue;
			align = shdr.sh_addralign ?: 1;
			end = (end + align - 1) / align * align;
			file->section_addresses[i] = file->relocatable ? end : shdr.sh_addr;
			end += shdr.sh_size;
		}
	}
}

static void survey_sections(struct elf_file *file, bool fixed)
{
	Elf *elf = file->image.elf;
	size_t names = 0;
	GElf_Shdr shdr;

	elf_getshdrstrndx(elf, &names);
	for (size_t i = 1; gelf_getshdr(elf_getscn(elf, i), &shdr); i++) {
		if (!strcmp(elf_strptr(elf, names, shdr.sh_name) ?: "", ".modinfo"))
			file->module = file->relocatable;
		if (!fixed || !(shdr.sh_flags & SHF_ALLOC) || !shdr.sh_addr)
			continue;
		if (!file->low || shdr.sh_addr < file->low)
			file->low = shdr.sh_addr;
		if (shdr.sh_addr + shdr.sh_size > file->high)
			file->high = shdr.sh_addr + shdr.sh_size;
	}
}

/* The section of the image that holds a symbol which another file's table lists. */
static size_t section_at(const struct elf_file *file, uint64_t address, size_t likely)
{
	for (size_t k = 0; k < file->nr_sections; k++) {
		size_t i = (likely + k) % file->nr_sections;
		GElf_Shdr shdr;

		if (code_section(file->image.elf, i, &shdr) &&
		    address - shdr.sh_addr < shdr.sh_size)
			return i;
	}
	return 0;
}

/* Until finish_functions(), a symbol with no size has that of the rest of its section. */
struct candidate {
	struct elf_function function;
	bool sized;
};

static bool read_symbol(const struct elf_file *file, const GElf_Sym *sym, size_t section,
			struct candidate *c)
{
	struct elf_function *f = &c->function;
	int type = GELF_ST_TYPE(sym->st_info);
	uint64_t within;
	GElf_Shdr shdr;
	size_t size;
	char *bytes = elf_rawfile(file->image.elf, &size);

	f->global = GELF_ST_BIND(sym->st_info) != STB_LOCAL;
	f->label = type == STT_NOTYPE;
	f->indirect = type == STT_GNU_IFUNC;
	if (!f->name || !*f->name || !(type == STT_FUNC || f->indirect || f->label) ||
	    (f->label && !f->global && !sym->st_size) || !code_section(file->image.elf, section, &shdr))
		return false;
	within = sym->st_value - (file->relocatable ? 0 : shdr.sh_addr);
	if (within >= shdr.sh_size)
		return false;
	f->address = file->section_addresses[section] + within;
	c->sized = sym->st_size && sym->st_size <= shdr.sh_size - within;
	f->size = c->sized ? sym->st_size : shdr.sh_size - within;
	f->file_offset = -1;
	if (bytes && shdr.sh_type != SHT_NOBITS && shdr.sh_offset <= size &&
	    shdr.sh_size <= size - shdr.sh_offset) {
		f->file_offset = (int64_t)(shdr.sh_offset + within);
		f->code = (const uint8_t *)bytes + f->file_offset;
	}
	if (!strcmp(file->arch, "ppc64le"))
		f->local_entry = PPC64_LOCAL_ENTRY_OFFSET(sym->st_other);
	return true;
}

static int by_address(const void *a, const void *b)
{
	const struct candidate *p = a, *q = b;
	const struct elf_function *x = &p->function, *y = &q->function;

	return (x->address > y->address) - (x->address < y->address) ?: q->sized - p->sized ?:
	       x->label - y->label ?: y->global - x->global ?:
	       (int)strspn(x->name, "_") - (int)strspn(y->name, "_") ?: strcmp(x->name, y->name);
}

static void finish_functions(struct elf_file *file, struct candidate *all, size_t nr)
{
	uint64_t next = UINT64_MAX;

	qsort(all, nr, sizeof(*all), by_address);
	file->functions = xcalloc(nr, sizeof(*file->functions));
	file->nr_functions = nr;
	for (size_t i = nr; i--;) {
		struct elf_function *f = &all[i].function;

		if (i + 1 < nr && all[i + 1].function.address != f->address)
			next = all[i + 1].function.address;
		if (!all[i].sized && next - f->address < f->size)
			f->size = next - f->address;
		file->functions[i] = *f;
	}
}

static Elf_Scn *find_section(Elf *elf, GElf_Word type, GElf_Shdr *shdr)
{
	Elf_Scn *scn = NULL;

	while ((scn = elf_nextscn(elf, scn)))
		if (gelf_getshdr(scn, shdr) && shdr->sh_type == type)
			break;
	return scn;
}

/* Returns whether the table of that @type in @elf has any function. */
static bool read_functions(struct elf_file *file, Elf *elf, GElf_Word type)
{
	struct candidate *all = NULL;
	Elf_Data *data, *indices;
	Elf32_Word big_index = 0;
	GElf_Shdr shdr = {};
	size_t nr = 0;
	GElf_Sym sym;

	indices = elf_getdata(type == SHT_SYMTAB ? find_section(elf, SHT_SYMTAB_SHNDX, &shdr) : NULL,
			      NULL);
	data = elf_getdata(find_section(elf, type, &shdr), NULL);
	for (int i = 1; data && gelf_getsymshndx(data, indices, i, &sym, &big_index); i++) {
		struct candidate c = { .function.name = elf_strptr(elf, shdr.sh_link, sym.st_name) };
		size_t section = sym.st_shndx == SHN_XINDEX ? big_index : sym.st_shndx;

		if (sym.st_shndx == SHN_UNDEF || sym.st_shndx == SHN_ABS)
			continue;
		if (GELF_ST_TYPE(sym.st_info) == STT_OBJECT && sym.st_value < file->low &&
		    c.function.name)
			*array_push(file->variables, file->nr_variables) =
				(struct elf_variable){ c.function.name, sym.st_value, sym.st_size };
		if (elf != file->image.elf && !file->relocatable)
			section = section_at(file, sym.st_value, section);
		if (read_symbol(file, &sym, section, &c))
			*array_push(all, nr) = c;
	}
	if (nr)
		finish_functions(file, all, nr);
	free(all);
	return nr;
}

static int read_image(struct elf_file *file, const char *debug_dir, struct error *err)
{
	GElf_Ehdr ehdr;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(file->image.fd, ELF_C_READ_MMAP, NULL);
	file->image.elf = elf;
	if (!elf || !gelf_getehdr(elf, &ehdr) || elf_getshdrnum(elf, &file->nr_sections) ||
	    (ehdr.e_shoff && !file->nr_sections))
		return error_set(err, -ENOEXEC, "%s is a truncated or damaged ELF file",
				 file->path);
	file->arch = arch_name(&ehdr);
	file->relocatable = ehdr.e_type == ET_REL;
	file->build_id = elf_debug_build_id(elf);
	place_sections(file);
	survey_sections(file, ehdr.e_type == ET_EXEC);
	elf_debug_attach(file, debug_dir);
	if (read_functions(file, elf, SHT_SYMTAB) ||
	    (file->debug.elf && read_functions(file, file->debug.elf, SHT_SYMTAB)))
		return 0;
	file->exported_only = true;
	if (read_functions(file, elf, SHT_DYNSYM))
		return 0;
	return error_set(err, -ENODATA,
			 "%s is stripped: it has no function symbols, and no debug file was found for it. Use the unstripped file, or install its debug symbols",
			 file->path);
}

int elf_file_open(const char *path, const char *debug_dir, struct elf_file **file,
		  struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), ret;

	*file = NULL;
	if (fd < 0)
		return error_set(err, -errno, "cannot open %s: %s", path, strerror(errno));
	*file = xcalloc(1, sizeof(**file));
	(*file)->path = xstrdup(path);
	(*file)->image.fd = fd;
	ret = check_head(path, fd, err) ?: read_image(*file, debug_dir ?: ELF_DEBUG_DIR, err);
	if (ret) {
		elf_file_close(*file);
		*file = NULL;
	}
	return ret;
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	if (file->debug.elf) {
		elf_end(file->debug.elf);
		close(file->debug.fd);
	}
	elf_end(file->image.elf);
	close(file->image.fd);
	free(file->section_addresses);
	free(file->variables);
	free(file->functions);
	free(file->debug_path);
	free(file->build_id);
	free(file->arch);
	free(file->path);
	free(file);
}

const struct elf_function *elf_file_find(const struct elf_file *file, const char *name)
{
	size_t length = strlen(name);

	for (size_t i = 0; i < file->nr_functions; i++) {
		const char *own = file->functions[i].name;

		if (!strncmp(own, name, length) && (!own[length] || !strncmp(own + length, "@@", 2)))
			return &file->functions[i];
	}
	return NULL;
}
