// SPDX-License-Identifier: GPL-2.0
#include <linux/build_bug.h>
#include <linux/compiler.h>
#include <linux/processor.h>

#include "target.h"

static_assert(FNCOST_TARGET_CALLS == 8);
#define TWICE(call)		((call), (call))
#define EIGHT_TIMES(call)	TWICE(TWICE(TWICE(call)))

static noinline void fncost_target_leaf(void)
{
	barrier();
}

static noinline void fncost_target_direct(void)
{
	/* Twice, or the compiler may merge it with the leaf. */
	barrier();
	barrier();
}

/* Traceable and addressable like the other two, so that it has their nop and landing pad. */
static noinline void fncost_target_bare(void)
{
	barrier();
	barrier();
	barrier();
}
__ADDRESSABLE(fncost_target_bare);

static noinline void fncost_target_caller(void)
{
	EIGHT_TIMES(fncost_target_leaf());
	barrier();
}

static noinline void fncost_target_jumper(void)
{
	fncost_target_leaf();
}

static noinline void fncost_target_jumper_caller(void)
{
	EIGHT_TIMES(fncost_target_jumper());
	barrier();
}

static noinline void fncost_target_direct_caller(void)
{
	EIGHT_TIMES(fncost_target_direct());
	barrier();
}

static noinline void fncost_target_keeper(void)
{
	cpu_relax();
}

void (*const fncost_targets[FNCOST_NR_TARGETS])(void) = {
	[FNCOST_TARGET_LEAF] = fncost_target_leaf,
	[FNCOST_TARGET_CALLER] = fncost_target_caller,
	[FNCOST_TARGET_JUMPER] = fncost_target_jumper,
	[FNCOST_TARGET_JUMPER_CALLER] = fncost_target_jumper_caller,
	[FNCOST_TARGET_DIRECT_CALLER] = fncost_target_direct_caller,
	[FNCOST_TARGET_KEEPER] = fncost_target_keeper,
	[FNCOST_TARGET_DIRECT] = fncost_target_direct,
};

notrace void fncost_target_repeat(unsigned int times)
{
	while (times--)
		fncost_target_leaf();
}

notrace void fncost_target_repeat_direct(unsigned int times)
{
	while (times--)
		fncost_target_direct();
}

notrace void fncost_target_repeat_bare(unsigned int times)
{
	while (times--)
		fncost_target_bare();
}
