/* SPDX-License-Identifier: GPL-2.0 */
/* Empty functions, on which uprobes are priced. */
#ifndef FNCOST_COLLECT_UPROBE_PRICE_TARGETS_H
#define FNCOST_COLLECT_UPROBE_PRICE_TARGETS_H

#if defined(__x86_64__) || defined(__aarch64__)

#define PRICE_CALLEES 8

/* All but the second and third open with an instruction that the kernel emulates. */
void price_leaf(void);
void price_stepped_leaf(void);
void price_hint_leaf(void);
void price_untimed_leaf(void);
/* These call their leaf PRICE_CALLEES times. */
void price_caller(void);
void price_untimed_caller(void);
/* Ends in a tail call to price_leaf(). */
void price_jumper(void);

#endif

#endif
