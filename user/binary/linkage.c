// SPDX-License-Identifier: GPL-2.0
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "binary/linkage.h"
#include "util/api.h"

static void add_import(struct linkage *linkage, const char *name)
{
	if (name && *name)
		*array_push(linkage->imports, linkage->nr_imports) = name;
}

static void read_symbols(struct linkage *linkage, Elf *elf, Elf_Data *data, const GElf_Shdr *shdr)
{
	GElf_Sym sym;

	for (int i = 1; gelf_getsym(data, i, &sym); i++)
		if (sym.st_shndx == SHN_UNDEF)
			add_import(linkage, elf_strptr(elf, shdr->sh_link, sym.st_name));
}

static void read_dynamic(struct linkage *linkage, Elf *elf, Elf_Data *data, const GElf_Shdr *shdr)
{
	GElf_Dyn dyn;

	for (int i = 0; gelf_getdyn(data, i, &dyn) && dyn.d_tag != DT_NULL; i++) {
		if (dyn.d_tag == DT_NEEDED)
			add_import(linkage, elf_strptr(elf, shdr->sh_link, dyn.d_un.d_val));
		else if (dyn.d_tag == DT_FLAGS_1 && (dyn.d_un.d_val & DF_1_PIE))
			linkage->is_program = true;
	}
}

static void read_relocations(struct linkage *linkage, Elf *elf, Elf_Data *data,
			     const GElf_Shdr *shdr)
{
	Elf_Scn *table = elf_getscn(elf, shdr->sh_link);
	Elf_Data *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_shdr;
	GElf_Rela rela;
	GElf_Sym sym;

	if (!gelf_getshdr(table, &table_shdr) || table_shdr.sh_type != SHT_DYNSYM)
		return;
	for (int i = 0; gelf_getrela(data, i, &rela); i++) {
		unsigned int type = GELF_R_TYPE(rela.r_info);

		/* Any other is a variable, which the program may change. */
		if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT &&
		    type != R_AARCH64_JUMP_SLOT)
			continue;
		if (gelf_getsym(symbols, (int)GELF_R_SYM(rela.r_info), &sym))
			*array_push(linkage->slots, linkage->nr_slots) = (struct linkage_slot){
				rela.r_offset, elf_strptr(elf, table_shdr.sh_link, sym.st_name)
			};
	}
}

static int by_address(const void *a, const void *b)
{
	const struct linkage_slot *x = a, *y = b;

	return (x->address > y->address) - (x->address < y->address);
}

void linkage_read(struct linkage *linkage, Elf *elf)
{
	Elf_Scn *scn = NULL;
	size_t names = 0;
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;

	*linkage = (struct linkage){ .is_program = gelf_getehdr(elf, &ehdr) && ehdr.e_type == ET_EXEC };
	elf_getshdrstrndx(elf, &names);
	while ((scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &shdr)) {
		const char *name = elf_strptr(elf, names, shdr.sh_name) ?: "";

		if (strstr(name, ".gopclntab") || strstr(name, ".go.build"))
			linkage->is_go = true;
		else if (!strcmp(name, ".gcc_except_table"))
			linkage->has_handlers = true;
		else if (shdr.sh_type == SHT_DYNSYM)
			read_symbols(linkage, elf, elf_getdata(scn, NULL), &shdr);
		else if (shdr.sh_type == SHT_DYNAMIC)
			read_dynamic(linkage, elf, elf_getdata(scn, NULL), &shdr);
		else if (shdr.sh_type == SHT_RELA)
			read_relocations(linkage, elf, elf_getdata(scn, NULL), &shdr);
	}
	if (linkage->nr_slots)
		qsort(linkage->slots, linkage->nr_slots, sizeof(*linkage->slots), by_address);
}

void linkage_clear(struct linkage *linkage)
{
	free(linkage->imports);
	free(linkage->slots);
}

const char *linkage_slot_name(const struct linkage *linkage, uint64_t address)
{
	const struct linkage_slot key = { .address = address }, *slot = NULL;

	if (linkage->nr_slots)
		slot = bsearch(&key, linkage->slots, linkage->nr_slots, sizeof(key), by_address);
	return slot ? slot->name : NULL;
}

const uint8_t *linkage_code(Elf *elf, uint64_t address, size_t *size)
{
	Elf_Scn *scn = NULL;
	GElf_Shdr shdr;

	while ((scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &shdr)) {
		uint64_t within = address - shdr.sh_addr;
		const Elf_Data *data;

		if (!(shdr.sh_flags & SHF_EXECINSTR) || within >= shdr.sh_size)
			continue;
		data = elf_rawdata(scn, NULL);
		if (!data || !data->d_buf || within >= data->d_size)
			return NULL;
		if (*size > data->d_size - within)
			*size = data->d_size - within;
		return (const uint8_t *)data->d_buf + within;
	}
	return NULL;
}
