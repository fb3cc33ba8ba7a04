#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints the instructions of a steady minute: bare, beside the daemon, and bare again.
set -e
SECONDS_EACH=60

await_log() {
	for _ in $(seq 40); do
		! grep -q "$1" /tmp/log || return 0
		sleep 5
	done
	cat /tmp/log >&2
	return 1
}

tested() {
	wget -qO- http://127.0.0.1:9477/metrics | awk '/^fncost_windows_total.*"tested"/ { print $2 }'
}

modprobe fncost
bare=$(daemon_load steady $SECONDS_EACH)

# It learns from short windows, to save time, and is then reloaded with the defaults.
printf '%s\n' 'interval = 1s' 'survey-windows = 8' 'learn-windows = 20' >/tmp/conf
daemon_load steady 1000 &
load=$!
fncost daemon --config /tmp/conf --state /tmp/state.fnc --listen 9477 --min-load 0.2 \
	--sample-every 32 2>/tmp/log &
daemon=$!
await_log 'testing against'
: >/tmp/conf
kill -HUP $daemon $load
sleep 25

before=$(tested)
# One scrape, as Prometheus would make.
(sleep 30; tested) >/dev/null &
watched=$(daemon_load steady $SECONDS_EACH)
windows=$(($(tested) - before))
kill $daemon
wait $daemon
sleep 5
echo "$bare $watched $(daemon_load steady $SECONDS_EACH) $windows"
