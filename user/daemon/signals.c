// SPDX-License-Identifier: GPL-2.0
/* Handlers, and no mask: a library such as OpenBLAS starts threads before main() can set one. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "collect/api.h"
#include "daemon/signals.h"
#include "util/api.h"

static atomic_uint pending;
static int wake_fd = -1;

static void on_signal(int signo)
{
	int saved = errno;

	pending |= signo == SIGHUP ? REQUEST_RELOAD :
		   signo == SIGUSR1 ? REQUEST_RELEARN : REQUEST_STOP;
	eventfd_write(wake_fd, 1);
	errno = saved;
}

int signals_catch(struct error *err)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR1 };
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake_fd < 0)
		return error_set(err, -errno, "cannot make an eventfd: %m");
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	return 0;
}

unsigned int signals_wait(double deadline)
{
	struct pollfd wake = { .fd = wake_fd, .events = POLLIN };
	eventfd_t count;

	while (!pending) {
		double left = deadline - clock_now();
		struct timespec timeout = { (time_t)left, (long)(fmod(left, 1) * 1e9) };

		if (left <= 0)
			break;
		if (ppoll(&wake, 1, &timeout, NULL) > 0)
			eventfd_read(wake_fd, &count);
	}
	return atomic_exchange(&pending, 0);
}
