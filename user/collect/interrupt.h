/* SPDX-License-Identifier: GPL-2.0 */
/* Ctrl-C and its kin, held back until a moment when nothing is lost by stopping. */
#ifndef FNCOST_COLLECT_INTERRUPT_H
#define FNCOST_COLLECT_INTERRUPT_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

#include "util/api.h"

void interrupt_defer(void);
/* The first such signal that has come, or 0. */
int interrupt_signal(void);
/*
 * Sleep until one comes, a child changes state, or clock_now() reaches
 * @deadline. Returns the signal, SIGCHLD included, or 0 at the deadline.
 */
int interrupt_wait(double deadline);
/*
 * Keep track of our being stopped. Unless the user is @attending, a child that
 * touches the terminal from the background does not stop us with it.
 */
void interrupt_watch_stops(bool attending);
/* Whether we have been stopped and resumed since the last call. */
bool interrupt_resumed(void);
/* If a signal has come, die of it now, so that the shell knows. */
void interrupt_deliver(void);
/* Start a thread that leaves all signals to the one that waits for them. */
int interrupt_start_thread(pthread_t *thread, void *(*run)(void *), void *data, struct error *err);

/* Seconds of monotonic time. */
double clock_now(void);

#endif
