// SPDX-License-Identifier: GPL-2.0
/* In assembly, because what a uprobe costs depends on the instruction under it. */
#include "collect/uprobe/price_targets.h"

#if defined(__x86_64__)
#define EMULATED	"push %rbp; pop %rbp;"
#define STEPPED		"mov %rdi, %rax;"
#define HINT		"endbr64;"
#define CALLS(target)	"push %rbp; .rept 8; call " target "; .endr; pop %rbp;"
#define JUMP(target)	"jmp " target ";"
#elif defined(__aarch64__)
#define EMULATED	"b 1f; 1:"
#define STEPPED		"mov x1, x0;"
#define HINT		"hint #34;"
#define CALLS(target)	EMULATED "stp x29, x30, [sp, -16]!; .rept 8; bl " target "; .endr;" \
			"ldp x29, x30, [sp], 16;"
#define JUMP(target)	"b " target ";"
#endif

#ifdef PRICE_CALLEES

_Static_assert(PRICE_CALLEES == 8, "CALLS() repeats that often");

#define TARGET(name, body) \
	__asm__(".pushsection .text; .balign 16; .globl " name ";" name ":" body "ret; .popsection")

TARGET("price_leaf", EMULATED);
TARGET("price_stepped_leaf", STEPPED);
TARGET("price_hint_leaf", HINT);
TARGET("price_untimed_leaf", EMULATED);
TARGET("price_caller", CALLS("price_leaf"));
TARGET("price_untimed_caller", CALLS("price_untimed_leaf"));
TARGET("price_jumper", EMULATED JUMP("price_leaf"));

#endif
