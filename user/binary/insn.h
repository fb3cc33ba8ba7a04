/* SPDX-License-Identifier: GPL-2.0 */
/* Machine instructions, reduced to what placement and probing depend on. */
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

/* What an instruction does to the stack, other than to grow or shrink it. Not for ppc64le. */
enum insn_stack {
	STACK_SETS_FRAME = 1 << 0,	/* copies the stack pointer to the frame pointer */
	STACK_SETS_POINTER = 1 << 1,	/* from anything but the frame pointer */
	STACK_LOADS_OTHER = 1 << 2,	/* from outside the frame */
};

/* The target is in a register or in memory, or is left for the linker to fill in. */
#define NO_TARGET UINT64_MAX

struct insn {
	uint64_t address;
	uint64_t target;
	uint64_t slot;		/* the address of the pointer that it jumps through, or 0 */
	uint64_t shape;		/* a hash of all but the target, relative addresses and constants */
	uint64_t constants[2];	/* x86: a displacement and an immediate, which may be addresses */
	enum insn_kind kind;
	uint8_t size;
	uint8_t stack;		/* of enum insn_stack */
	bool unlinked;		/* the target is what an object file has before it is linked */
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

/* @arch is as uname has it, or NULL. */
bool insns_can_decode(const char *arch);
/* All of @bytes, which lie at @address; none without a decoder. The caller frees the items. */
struct insns insns_decode(const char *arch, const uint8_t *bytes, size_t size, uint64_t address);
/* Only the calls and jumps. They end with an INSN_UNKNOWN if any more may follow. */
struct insns insns_branches(const char *arch, const uint8_t *bytes, size_t size, uint64_t address);
/* Whether a function moves to another stack, as the switch between two coroutines does. */
bool insns_switch_stacks(const char *arch, const uint8_t *bytes, size_t size);

/* For insns_decode(). */
struct insns insns_decode_x86(const uint8_t *bytes, size_t size, uint64_t address);
struct insns insns_decode_arm64(const uint8_t *bytes, size_t size, uint64_t address);
struct insns insns_decode_ppc64le(const uint8_t *bytes, size_t size, uint64_t address);

#endif
