// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "collect/interrupt.h"

static sigset_t deferred;
static int received;

double clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void interrupt_defer(void)
{
	struct sigaction hangup;

	sigaddset(&deferred, SIGINT);
	sigaddset(&deferred, SIGTERM);
	/* A blocked signal is queued even if it is ignored, which would undo nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&deferred, SIGHUP);
	sigprocmask(SIG_BLOCK, &deferred, NULL);
}

static int take(const sigset_t *signals, double seconds)
{
	struct timespec timeout = { .tv_sec = (time_t)seconds };
	int signo;

	timeout.tv_nsec = (long)((seconds - (double)timeout.tv_sec) * 1e9);
	signo = sigtimedwait(signals, NULL, &timeout);
	if (signo > 0 && signo != SIGCHLD && !received)
		received = signo;
	return signo > 0 ? signo : 0;
}

int interrupt_signal(void)
{
	take(&deferred, 0);
	return received;
}

int interrupt_wait(double deadline)
{
	sigset_t signals = deferred;
	int signo = 0;

	sigaddset(&signals, SIGCHLD);
	while (!signo) {
		double left = deadline - clock_now();

		if (left <= 0)
			break;
		signo = take(&signals, fmin(left, 86400));
	}
	return signo;
}

void interrupt_watch_stops(bool attending)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCONT);
	if (!attending) {
		sigaddset(&signals, SIGTTIN);
		sigaddset(&signals, SIGTTOU);
	}
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

bool interrupt_resumed(void)
{
	sigset_t sigcont;

	sigemptyset(&sigcont);
	sigaddset(&sigcont, SIGCONT);
	return sigtimedwait(&sigcont, NULL, &(struct timespec){}) == SIGCONT;
}

void interrupt_deliver(void)
{
	if (!received)
		return;
	fflush(NULL);
	signal(received, SIG_DFL);
	raise(received);
	sigprocmask(SIG_UNBLOCK, &deferred, NULL);
}

int interrupt_start_thread(pthread_t *thread, void *(*run)(void *), void *data, struct error *err)
{
	sigset_t all, old;
	int ret;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	ret = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return ret ? error_set(err, -ret, "cannot start a thread: %s", strerror(ret)) : 0;
}
