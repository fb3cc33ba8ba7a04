// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fentry.h"
#include "util/api.h"

/* The words that follow a type: so many, and so many for each of its members. */
static const struct {
	unsigned char once, each;
} words_of_kind[32] = {
	[BTF_KIND_INT] = { 1, 0 }, [BTF_KIND_ARRAY] = { 3, 0 }, [BTF_KIND_VAR] = { 1, 0 },
	[BTF_KIND_DECL_TAG] = { 1, 0 }, [BTF_KIND_STRUCT] = { 0, 3 }, [BTF_KIND_UNION] = { 0, 3 },
	[BTF_KIND_ENUM] = { 0, 2 }, [BTF_KIND_ENUM64] = { 0, 3 }, [BTF_KIND_FUNC_PROTO] = { 0, 2 },
	[BTF_KIND_DATASEC] = { 0, 3 },
};

static uint32_t find_function(const struct btf_header *header, const char *name)
{
	const char *start = (const char *)header + header->hdr_len, *at = start + header->type_off;

	for (uint32_t id = 1; at < start + header->type_off + header->type_len; id++) {
		const struct btf_type *type = (const void *)at;
		size_t kind = BTF_INFO_KIND(type->info), members = BTF_INFO_VLEN(type->info);

		if (kind == BTF_KIND_FUNC && !strcmp(start + header->str_off + type->name_off, name))
			return id;
		at += sizeof(*type) +
		      sizeof(uint32_t) * (words_of_kind[kind].once + words_of_kind[kind].each * members);
	}
	return 0;
}

/* Returns 0 if the kernel has no BTF for it. */
static uint32_t btf_id(const char *function)
{
	FILE *file = fopen("/sys/kernel/btf/vmlinux", "re");
	struct stat st;
	uint32_t id = 0;

	if (!file)
		return 0;
	if (!fstat(fileno(file), &st)) {
		void *btf = xcalloc(1, (size_t)st.st_size);

		if (fread(btf, (size_t)st.st_size, 1, file) == 1)
			id = find_function(btf, function);
		free(btf);
	}
	fclose(file);
	return id;
}

static int bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	long fd = syscall(SYS_bpf, command, attr, sizeof(*attr));

	return fd < 0 ? -errno : (int)fd;
}

int fentry_load(const char *function)
{
	static const struct bpf_insn return_0[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_TRACING;
	attr.expected_attach_type = BPF_TRACE_FENTRY;
	attr.attach_btf_id = btf_id(function);
	attr.insns = (uintptr_t)return_0;
	attr.insn_cnt = ARRAY_SIZE(return_0);
	attr.license = (uintptr_t)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

int fentry_attach(int program)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.raw_tracepoint.prog_fd = (uint32_t)program;
	return bpf(BPF_RAW_TRACEPOINT_OPEN, &attr);
}
