/* SPDX-License-Identifier: GPL-2.0 */
/* A BPF fentry program that does nothing. Both return a file descriptor, or a negative errno. */
#ifndef FNCOST_SELFTESTS_FENTRY_H
#define FNCOST_SELFTESTS_FENTRY_H

int fentry_load(const char *function);
int fentry_attach(int program);

#endif
