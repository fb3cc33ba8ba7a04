// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/process/capture.h"
#include "util/api.h"

#define HEAD_BYTES	((size_t)CAPTURE_HEAD_MIB << 20)
#define TAIL_BYTES	((size_t)CAPTURE_TAIL_MIB << 20)
#define PIPE_BYTES	(32 << 20)
/* A read keeps writers out of the pipe. */
#define READ_BYTES	((size_t)256 << 10)
/* More than any command prints, which sets the shortest pause. */
#define MAX_BYTES_PER_S	8e9
/* How often to drain the pipe in the time that it takes to fill. */
#define DRAINS_PER_FILL	4
/* A full pipe does not tell how soon it was full, so take it to have been this much sooner. */
#define OVERFILL	32
#define GAP		"[...]\n"

int capture_open(struct capture *capture, struct error *err)
{
	int fds[2];

	if (pipe2(fds, O_CLOEXEC))
		return error_set(err, -errno, "cannot make a pipe for the command's output: %m");
	*capture = (struct capture){
		.from = fds[0],
		.to = fds[1],
		.kept = xcalloc(HEAD_BYTES + TAIL_BYTES, 1),
		.fill_s = INFINITY,
	};
	capture_reset(capture);
	return 0;
}

double capture_due(const struct capture *capture, double idle_s)
{
	double pause_s = capture->filled ? 0 : fmin(idle_s, capture->fill_s / DRAINS_PER_FILL);

	return capture->drained + fmax(pause_s, capture->room / MAX_BYTES_PER_S);
}

/* Where the next byte goes. */
static size_t position(const struct capture *capture)
{
	return capture->size < HEAD_BYTES ? capture->size :
					    HEAD_BYTES + (capture->size - HEAD_BYTES) % TAIL_BYTES;
}

/* Only what is there now, since a writer may keep up with us. Returns how much that was. */
static size_t take(struct capture *capture)
{
	int waiting = 0;
	size_t left;

	ioctl(capture->from, FIONREAD, &waiting);
	for (left = (size_t)waiting; left;) {
		size_t at = position(capture), room = MIN(HEAD_BYTES + TAIL_BYTES - at, READ_BYTES);
		ssize_t len = read(capture->from, capture->kept + at, MIN(left, room));

		if (len <= 0)
			break;
		capture->size += (size_t)len;
		left -= (size_t)len;
	}
	return (size_t)waiting;
}

void capture_reset(struct capture *capture)
{
	int bytes = PIPE_BYTES;

	take(capture);
	/* Only root may pass fs.pipe-max-size, and the last run may have changed the pipe. */
	while (bytes && fcntl(capture->to, F_SETPIPE_SZ, bytes) < 0)
		bytes /= 2;
	fcntl(capture->to, F_SETFL, 0);
	capture->room = fcntl(capture->to, F_GETPIPE_SZ);
	capture->size = 0;
	capture->filled = false;
	capture->drained = clock_now();
}

bool capture_drain(struct capture *capture)
{
	bool full = !poll(&(struct pollfd){ .fd = capture->to, .events = POLLOUT }, 1, 0);
	bool paused = capture_due(capture, INFINITY) > capture_due(capture, 0);
	double now = clock_now(), taken = (double)take(capture);
	double part = full ? OVERFILL : taken / capture->room;

	if (part > 0)
		capture->fill_s = fmin(capture->fill_s, (now - capture->drained) / part);
	capture->filled |= full;
	capture->drained = now;
	return full && paused;
}

/* A line that the gap has cut could read as another number, so it goes too. */
static char *copy_around_gap(const struct capture *capture, char *to)
{
	const char *head = capture->kept, *ring = head + HEAD_BYTES;
	const char *last = memrchr(head, '\n', HEAD_BYTES);
	size_t newer = position(capture) - HEAD_BYTES;
	char *end, *first;

	to = mempcpy(to, head, last ? (size_t)(last + 1 - head) : 0);
	to = stpcpy(to, GAP);
	end = mempcpy(mempcpy(to, ring + newer, TAIL_BYTES - newer), ring, newer);
	first = memchr(to, '\n', TAIL_BYTES);
	if (!first)
		return end;
	memmove(to, first + 1, (size_t)(end - first - 1));
	return to + (end - first - 1);
}

char *capture_text(struct capture *capture, bool *cut)
{
	char *text, *end;
	size_t size;

	take(capture);
	size = MIN(capture->size, HEAD_BYTES + TAIL_BYTES);
	text = xcalloc(size + sizeof(GAP), 1);
	end = size < capture->size ? copy_around_gap(capture, text) :
				     mempcpy(text, capture->kept, size);
	*end = '\0';
	for (char *at = text; at < end; at++)
		if (!*at)
			*at = ' ';
	if (cut)
		*cut = size < capture->size;
	return text;
}

void capture_close(struct capture *capture)
{
	if (capture->kept) {
		close(capture->from);
		close(capture->to);
	}
	free(capture->kept);
	*capture = (struct capture){};
}
