/* SPDX-License-Identifier: GPL-2.0 */
/* The terminal of "top". */
#ifndef FNCOST_CLI_SCREEN_H
#define FNCOST_CLI_SCREEN_H

#include "render/api.h"

enum screen_event { SCREEN_DEADLINE, SCREEN_REDRAW, SCREEN_BASELINE, SCREEN_QUIT };

/* Whether there is a terminal to draw on. It is left as it is. */
int screen_check(struct error *err);
int screen_open(struct error *err);
/* Fits @view to the terminal, and sorts @rates, which is NULL until there are some. */
void screen_draw(struct rates *rates, struct top_view *view);
/* Wait for a key, a signal, or clock_now() to reach @deadline. Keys change @view. */
enum screen_event screen_wait(double deadline, const struct rates *rates, struct top_view *view);
/* Does nothing if it is not open. */
void screen_close(void);

#endif
