// SPDX-License-Identifier: GPL-2.0
#include <capstone/capstone.h>

#include "binary/insn.h"
#include "util/api.h"

static enum insn_kind kind_of(csh handle, const cs_insn *in)
{
	const cs_x86 *x86 = &in->detail->x86;

	switch (in->id) {
	case X86_INS_NOP:
		return INSN_NOP;
	case X86_INS_UD2:
	case X86_INS_INT3:
		return INSN_TRAP;
	case X86_INS_JMP:
	case X86_INS_LJMP:
		return x86->operands[0].type == X86_OP_IMM ? INSN_JUMP : INSN_INDIRECT_JUMP;
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
		return INSN_BRANCH;
	default:
		break;
	}
	if (cs_insn_group(handle, in, CS_GRP_CALL))
		return INSN_CALL;
	if (cs_insn_group(handle, in, CS_GRP_RET) || cs_insn_group(handle, in, CS_GRP_IRET))
		return INSN_RETURN;
	return cs_insn_group(handle, in, CS_GRP_JUMP) ? INSN_BRANCH : INSN_PLAIN;
}

/* Intel's rules for macro-fusion: which conditions go with which instruction. */
static bool can_fuse(unsigned int first, unsigned int branch)
{
	bool carry = branch == X86_INS_JA || branch == X86_INS_JAE || branch == X86_INS_JB ||
		     branch == X86_INS_JBE;
	bool other = branch == X86_INS_JS || branch == X86_INS_JNS || branch == X86_INS_JP ||
		     branch == X86_INS_JNP || branch == X86_INS_JO || branch == X86_INS_JNO;

	switch (first) {
	case X86_INS_TEST:
	case X86_INS_AND:
		return true;
	case X86_INS_CMP:
	case X86_INS_ADD:
	case X86_INS_SUB:
		return !other;
	case X86_INS_INC:
	case X86_INS_DEC:
		return !other && !carry;
	default:
		return false;
	}
}

static bool operands_fuse(const cs_insn *in)
{
	const cs_x86 *x86 = &in->detail->x86;
	bool reads_only = in->id == X86_INS_CMP || in->id == X86_INS_TEST;

	for (int i = 0; i < x86->op_count; i++) {
		const cs_x86_op *op = &x86->operands[i];

		if (op->type == X86_OP_MEM &&
		    (op->mem.base == X86_REG_RIP || (!i && !reads_only) ||
		     x86->operands[x86->op_count - 1].type == X86_OP_IMM))
			return false;
	}
	return true;
}

static bool is_register(const cs_x86_op *op, x86_reg reg)
{
	return op->type == X86_OP_REG && op->reg == reg;
}

static uint8_t stack_use(const cs_insn *in)
{
	const cs_x86_op *to = &in->detail->x86.operands[0], *from = to + 1;
	bool to_stack = is_register(to, X86_REG_RSP), from_stack = is_register(from, X86_REG_RSP);

	if (in->id == X86_INS_XCHG && (to_stack || from_stack))
		return STACK_LOADS_OTHER;
	if (in->id != X86_INS_MOV || is_register(from, X86_REG_RBP))
		return 0;
	if (!to_stack)
		return from_stack && is_register(to, X86_REG_RBP) ? STACK_SETS_FRAME : 0;
	if (from->type == X86_OP_MEM && from->mem.base != X86_REG_RBP &&
	    from->mem.base != X86_REG_RSP)
		return STACK_LOADS_OTHER;
	return STACK_SETS_POINTER;
}

static void read_operand(struct insn *insn, const cs_insn *in, const cs_x86_op *op)
{
	if (op->type == X86_OP_IMM && insn->kind >= INSN_BRANCH && insn->kind != INSN_RETURN) {
		insn->target = (uint64_t)op->imm;
		/* A 32-bit distance of 0. */
		insn->unlinked = in->size >= 5 && insn->target == in->address + in->size;
		return;
	}
	insn->shape = insn_mix(insn->shape, (uint64_t)op->type << 8 | op->size);
	if (op->type == X86_OP_REG) {
		insn->shape = insn_mix(insn->shape, op->reg);
	} else if (op->type == X86_OP_IMM) {
		insn->constants[1] = insn->constants[1] << 16 ^ (uint64_t)op->imm;
	} else if (op->type == X86_OP_MEM) {
		insn->shape = insn_mix(insn->shape, (uint64_t)op->mem.base << 48 |
				       (uint64_t)op->mem.index << 32 |
				       (uint64_t)op->mem.segment << 16 | (uint64_t)op->mem.scale);
		if (op->mem.base == X86_REG_RIP && insn->kind >= INSN_BRANCH)
			insn->slot = in->address + in->size + (uint64_t)op->mem.disp;
		/* Thread-local and per-CPU variables are placed by the linker too. */
		if (op->mem.base != X86_REG_RIP &&
		    (op->mem.base || (op->mem.segment != X86_REG_FS && op->mem.segment != X86_REG_GS)))
			insn->constants[0] = (uint64_t)op->mem.disp;
	}
}

struct insns insns_decode_x86(const uint8_t *bytes, size_t size, uint64_t address)
{
	unsigned int fusible = X86_INS_INVALID;
	struct insns insns = {};
	csh handle;
	cs_insn *in;

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle) != CS_ERR_OK)
		return insns;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	in = alloc_checked(cs_malloc(handle));
	while (size) {
		struct insn *insn = array_push(insns.items, insns.nr);

		*insn = (struct insn){ .address = address, .target = NO_TARGET, .size = 1 };
		if (!cs_disasm_iter(handle, &bytes, &size, &address, in)) {
			insn->kind = INSN_UNKNOWN;
			insn->shape = *bytes++;
			size--;
			address++;
			fusible = X86_INS_INVALID;
			continue;
		}
		insn->size = (uint8_t)in->size;
		insn->kind = kind_of(handle, in);
		insn->stack = stack_use(in);
		insn->shape = insn_mix(in->id, in->detail->x86.prefix[0]);
		for (int i = 0; i < in->detail->x86.op_count; i++)
			read_operand(insn, in, &in->detail->x86.operands[i]);
		if (insn->kind == INSN_BRANCH && can_fuse(fusible, in->id))
			insn[-1].fuses = true;
		fusible = operands_fuse(in) ? in->id : X86_INS_INVALID;
	}
	cs_free(in, 1);
	cs_close(&handle);
	return insns;
}
