// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/screen.h"
#include "collect/api.h"

/* Last, since it defines macros with names such as "lines". */
#include <term.h>

/* Signals are held back, so they do not end the wait for a key. */
#define SIGNAL_CHECK_MS 200

static SCREEN *screen;

int screen_check(struct error *err)
{
	bool can_move;
	int status;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return error_set(err, -ENOTTY,
				 "the live table needs a terminal; use --batch for plain text");
	if (setupterm(NULL, STDOUT_FILENO, &status) == OK) {
		can_move = cursor_address;
		del_curterm(cur_term);
		if (can_move)
			return 0;
	}
	return error_set(err, -ENOTTY,
			 "cannot draw on a terminal of type '%.40s'; set TERM to one that terminfo knows, or use --batch",
			 getenv("TERM") ?: "");
}

int screen_open(struct error *err)
{
	screen = newterm(NULL, stdout, stdin);
	if (!screen)
		return error_set(err, -ENOTTY, "cannot set up the terminal; use --batch");
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	return 0;
}

void screen_close(void)
{
	if (!screen)
		return;
	endwin();
	delscreen(screen);
	screen = NULL;
}

/* Cut at the edge, where ncurses would wrap. */
static void draw_line(int y, const char *text, attr_t style)
{
	if (y < 0 || y >= LINES)
		return;
	mvinsstr(y, 0, text);
	mvchgat(y, 0, -1, style, 0, NULL);
}

static void fit_view(struct top_view *view, size_t nr_rows, int room)
{
	view->width = (size_t)COLS;
	view->limit = room > 1 ? (size_t)room : 1;
	if (view->first + view->limit > nr_rows)
		view->first = nr_rows > view->limit ? nr_rows - view->limit : 0;
}

void screen_draw(struct rates *rates, struct top_view *view)
{
	/* A low terminal has only the headings and the rows. */
	bool roomy = LINES >= 2 * (TOP_HEAD_LINES + 1);
	int skipped = roomy ? 0 : TOP_HEAD_LINES - 1;
	struct strlist text = {};

	erase();
	if (rates) {
		fit_view(view, rates->nr, LINES - TOP_HEAD_LINES + skipped - roomy);
		rates_sort(rates, view->sort, view->reverse);
		top_format(&text, rates, view);
	} else {
		draw_line(0, "Measuring the first interval...", A_NORMAL);
	}
	for (int i = 0; i < (int)text.nr; i++)
		draw_line(i - skipped, text.items[i], i == TOP_HEAD_LINES - 1 ? A_REVERSE : A_NORMAL);
	if (roomy)
		draw_line(LINES - 1, "q quit  < > sort column  r reverse  b new baseline  arrows scroll",
			  A_BOLD);
	refresh();
	strlist_clear(&text);
}

static void move_sort(struct top_view *view, bool sampled, unsigned int step)
{
	do
		view->sort = (view->sort + step) % (NR_RATES + 1);
	while (!sampled && rate_needs_samples(view->sort));
	view->first = 0;
}

static void scroll_up(struct top_view *view, size_t rows)
{
	view->first -= rows < view->first ? rows : view->first;
}

static void take_key(int key, const struct rates *rates, struct top_view *view)
{
	switch (key) {
	case '<':
	case KEY_LEFT:
		move_sort(view, rates->sampled, NR_RATES);
		break;
	case '>':
	case KEY_RIGHT:
		move_sort(view, rates->sampled, 1);
		break;
	case 'r':
		view->reverse = !view->reverse;
		view->first = 0;
		break;
	case KEY_UP:
	case KEY_PPAGE:
		scroll_up(view, key == KEY_UP ? 1 : view->limit);
		break;
	case KEY_DOWN:
	case KEY_NPAGE:
		view->first += key == KEY_DOWN ? 1 : view->limit;
		break;
	case KEY_HOME:
	case KEY_END:
		view->first = key == KEY_HOME ? 0 : rates->nr;
		break;
	case 'L' & 0x1f:
		clearok(curscr, TRUE);
		break;
	}
}

static bool hung_up(void)
{
	return poll(&(struct pollfd){ .fd = STDIN_FILENO }, 1, 0) > 0;
}

enum screen_event screen_wait(double deadline, const struct rates *rates, struct top_view *view)
{
	int key;

	/* Keys are looked for even when the deadline has passed, or a slow machine would be deaf. */
	do {
		timeout((int)fmax(0, fmin(ceil((deadline - clock_now()) * 1e3), SIGNAL_CHECK_MS)));
		key = getch();
		if (key == 'q' || interrupt_signal() || hung_up())
			return SCREEN_QUIT;
	} while (key == ERR && clock_now() < deadline);

	if (key == ERR)
		return SCREEN_DEADLINE;
	if (rates)
		take_key(key, rates, view);
	return rates && key == 'b' ? SCREEN_BASELINE : SCREEN_REDRAW;
}
