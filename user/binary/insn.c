// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "binary/insn.h"
#include "util/api.h"

static const struct decoder {
	const char *arch;
	struct insns (*decode)(const uint8_t *bytes, size_t size, uint64_t address);
} decoders[] = {
	{ "x86_64", insns_decode_x86 },
	{ "aarch64", insns_decode_arm64 },
	{ "ppc64le", insns_decode_ppc64le },
};

static const struct decoder *find_decoder(const char *arch)
{
	for (size_t i = 0; arch && i < ARRAY_SIZE(decoders); i++)
		if (!strcmp(arch, decoders[i].arch))
			return &decoders[i];
	return NULL;
}

bool insns_can_decode(const char *arch)
{
	return find_decoder(arch);
}

struct insns insns_decode(const char *arch, const uint8_t *bytes, size_t size, uint64_t address)
{
	const struct decoder *decoder = find_decoder(arch);

	return decoder ? decoder->decode(bytes, size, address) : (struct insns){};
}

/* Past an INSN_UNKNOWN it is not known where instructions start. */
struct insns insns_branches(const char *arch, const uint8_t *bytes, size_t size, uint64_t address)
{
	struct insns all = insns_decode(arch, bytes, size, address), branches = {};
	size_t i;

	for (i = 0; i < all.nr && all.items[i].kind != INSN_UNKNOWN; i++)
		if (all.items[i].kind >= INSN_BRANCH && all.items[i].kind != INSN_RETURN)
			*array_push(branches.items, branches.nr) = all.items[i];
	if (i < all.nr || (size && !all.nr))
		*array_push(branches.items, branches.nr) =
			(struct insn){ .kind = INSN_UNKNOWN, .target = NO_TARGET };
	free(all.items);
	return branches;
}

/* A compiler sets the stack pointer only in a function whose frame pointer lets it back. */
bool insns_switch_stacks(const char *arch, const uint8_t *bytes, size_t size)
{
	struct insns all = insns_decode(arch, bytes, size, 0);
	unsigned int stack = 0;

	for (size_t i = 0; i < all.nr && all.items[i].kind != INSN_UNKNOWN; i++)
		stack |= all.items[i].stack;
	free(all.items);
	return (stack & STACK_LOADS_OTHER) || stack == STACK_SETS_POINTER;
}
