/* SPDX-License-Identifier: GPL-2.0 */
/* Machine instructions, reduced to what placement depends on. */
#ifndef FNCOST_BINARY_INSN_H
#define FNCOST_BINARY_INSN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum insn_kind {
	INSN_PLAIN,
	INSN_NOP,
	INSN_TRAP,
	INSN_UNKNOWN,	/* bytes that could not be decoded */
	/* The rest transfer control. */
	INSN_BRANCH,	/* conditional */
	INSN_JUMP,
	INSN_INDIRECT_JUMP,
	INSN_CALL,
	INSN_RETURN,
};

/* The target is in a register, or is left for the linker to fill in. */
#define NO_TARGET UINT64_MAX

struct insn {
	uint64_t address;
	uint64_t target;
	uint64_t shape;		/* a hash of all but the target, relative addresses and constants */
	uint64_t constants[2];	/* x86: a displacement and an immediate, which may be addresses */
	enum insn_kind kind;
	uint8_t size;
	bool fuses;		/* x86: decoded as one with the branch that follows */
	/* The rest is filled in by code_read(). */
	bool reached;
	bool padding;		/* only there to align what follows */
	unsigned int depth;	/* the loops that it is in */
};

struct insns {
	struct insn *items;
	size_t nr;
};

static inline bool insn_falls_through(const struct insn *insn)
{
	return insn->kind != INSN_JUMP && insn->kind != INSN_INDIRECT_JUMP &&
	       insn->kind != INSN_RETURN && insn->kind != INSN_TRAP;
}

static inline uint64_t insn_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 29;
}

/* Each decodes all of @bytes, which lie at @address, unless it has no decoder to use. */
struct insns insns_decode_x86(const uint8_t *bytes, size_t size, uint64_t address);
struct insns insns_decode_arm64(const uint8_t *bytes, size_t size, uint64_t address);
struct insns insns_decode_ppc64le(const uint8_t *bytes, size_t size, uint64_t address);

#endif
