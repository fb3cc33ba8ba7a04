#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# One daemon's life under a varying load. A window is a second, and mostly idle.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

SLOWED=anon_pipe_write
grep -qw $SLOWED /proc/kallsyms || SLOWED=pipe_write
# Not account_idle_ticks, which runs once for each wake-up from idle.
TICK='sched_tick|update_process_times|tick_nohz_handler|account_(process|user|system)_.*'

if ! clock_counts_instructions || ! command -v daemon_load >/dev/null; then
	echo "1..0 # SKIP needs daemon_load, and a clock that counts instructions"
	exit 4
fi

# metric PATTERN [FILE]: the sum of the samples that match.
metric() {
	[ -n "$2" ] || wget -qO metrics http://127.0.0.1:9477/metrics
	awk -v name="^fncost_$1" '$1 ~ name { sum += $2 } END { print sum + 0 }' "${2:-metrics}"
}

tested() {
	metric 'windows_total.*"tested'
}

# await_log TEXT [SECONDS]. Seldom, since looking is a load too.
await_log() {
	for _ in $(seq $((${2:-120} / 10))); do
		! grep -q "$1" log || return 0
		sleep 10
	done
	echo "the log does not say '$1' after ${2:-120} s"
	return 1
}

# Leaves its output in the file $1, and its PID in $1.pid.
background() {
	name=$1
	shift
	"$@" >"$name" 2>&1 &
	echo $! >"$name.pid"
}

stop() {
	kill "-${2:-TERM}" "$(cat "$1.pid")"
}

plant() {
	echo "plant 1 $1 $SLOWED" >/dev/fncost_fixture
}

# The median: other work can land in a reading, and on 6.1 an odd one is 13% low.
price() {
	for _ in $(seq 9); do
		daemon_load price 200
		sleep 1
	done | sort -n | sed -n 5p | grep .
}

# The delay that makes a round 5% longer, along with the kprobe that carries it.
size_the_delay() {
	bare=$(price) && plant 2 && least=$(price) &&
	delay=$((bare * 105 / 100 - least + 2)) && plant "$delay" && slowed=$(price)
	echo uproot >/dev/fncost_fixture
	echo "# a round takes $bare instructions, and $slowed with the delay"
	case $(uname -r) in
	6.1.*) low=1040 high=1065 ;; # There the price itself drifts by 1%.
	*) low=1045 high=1055 ;;
	esac
	[ $((1000 * slowed / bare)) -ge $low ] && [ $((1000 * slowed / bare)) -le $high ]
}

learns() {
	began=$(date +%s)
	background log fncost daemon --config conf
	await_log 'testing against' 300 || return
	echo "learning took up to $(($(date +%s) - began)) s" | tee learning-log
	[ "$(metric calls_total)" -gt 0 ] &&
	! grep -E "calls_total.*\"($TICK)\"" metrics
}

quiet_for_200_windows() {
	before=$(tested)
	sleep 210
	[ $(($(tested) - before)) -ge 200 ] && ! grep 'surveying\|alert' log
}

heavier_load_is_no_alert() {
	before=$(tested)
	background second daemon_load vary 2
	background third daemon_load vary 3
	sleep 20
	stop second && stop third
	windows=$(($(tested) - before))
	echo "$windows windows were tested"
	[ "$windows" -ge 15 ] && ! grep 'surveying\|alert' log
}

alerts_within_10_windows() {
	sleep 5
	before=$(metric windows_total)
	plant "$delay" && await_log 'fncost: alert:' && await test -s events &&
	grep ^fncost_windows_total metrics at-alert &&
	echo $(($(metric windows_total at-alert) - before)) >took && [ "$(cat took)" -le 10 ] &&
	grep -q "cause 1: $SLOWED " log && grep -q "^alert $SLOWED" events &&
	grep -q "^fncost_cause_ratio{rank=\"1\",function=\"$SLOWED\"" at-alert
}

# No second alert, and no learning again.
resumes_after_kill() {
	stop log KILL && sleep 1 && fncost report state.fnc >/dev/null && mv log first-log &&
	background log fncost daemon --config conf && await_log 'testing against' && sleep 10 &&
	[ "$(metric regression)" -eq 1 ] && [ "$(tested)" -ge 8 ] && [ "$(wc -l <events)" -eq 1 ]
}

clears_when_it_ends() {
	echo uproot >/dev/fncost_fixture && await_log cleared && await grep -q '^clear' events &&
	[ "$(metric regression)" -eq 0 ]
}

foreign_load_is_no_alert() {
	background foreign daemon_load foreign 30
	await_log 'no alert: the load'
	stop foreign && grep -q 'no alert: the load' log && [ "$(metric alerts_total)" -eq 0 ]
}

reloads_on_sighup() {
	sed -i 's/^listen.*/listen = 9478/' conf && cp conf good && echo 'threshold = low' >>conf &&
	stop log HUP && await_log "keeping the old settings: --threshold .* not 'low'" &&
	[ "$(metric 'failures_total.*reload')" -eq 1 ] &&
	cp good conf && stop log HUP && await_log reloaded &&
	wget -qO /dev/null http://127.0.0.1:9478/metrics
}

# Without a timed survey, the model misses much of the work.
says_that_the_model_is_too_poor() {
	await_log 'the model is too poor, and alerts are off' && [ "$(metric model_too_poor)" -eq 1 ]
}

a_poor_model_raises_no_alert() {
	background foreign daemon_load foreign 30
	sleep 40
	stop foreign && background second daemon_load vary 2 && plant 20000 && sleep 40
	echo uproot >/dev/fncost_fixture
	stop second && [ "$(metric 'windows_total.*"untested')" -ge 60 ] && [ "$(tested)" -eq 0 ] &&
	[ "$(metric alerts_total)" -eq 0 ] && ! grep 'surveying\|alert:' log && [ ! -e events ]
}

skip_as_too_noisy() {
	ktap_skip "with lockdep, the noise is larger than the delay"
}

leaves_no_probe() {
	stop log && sleep 3 && [ "$(traced_functions)" -eq 0 ]
}

larger_messages_are_no_alert() {
	! times_few_functions || ktap_skip "the model is too poor here"
	background small daemon_load messages 100
	background sizes-log fncost daemon --config conf --relearn
	for _ in $(seq 30); do
		grep -q 'testing against' sizes-log || sleep 10
	done
	sleep 10
	stop small && background large daemon_load messages 4000 && sleep 40
	stop large && stop sizes-log && grep -q 'no alert: the load' sizes-log &&
	! grep 'fncost: alert:' sizes-log
}

# Left to itself, a survey of so idle a machine times most calls, which is slow to emulate.
cat >conf <<'END'
state = state.fnc
listen = 9477
interval = 1s
min-load = 0.2
sample-every = 32
survey-windows = 16
learn-windows = 50
on-alert = wget -qO at-$FNCOST_EVENT http://127.0.0.1:9477/metrics; echo $FNCOST_EVENT $FNCOST_CAUSES >>events
END
names='quiet_for_200_windows heavier_load_is_no_alert alerts_within_10_windows
	resumes_after_kill clears_when_it_ends foreign_load_is_no_alert'
too_noisy=
if times_few_functions; then
	names='says_that_the_model_is_too_poor a_poor_model_raises_no_alert'
elif has_lockdep; then
	too_noisy=skip_as_too_noisy
else
	size_the_delay || exit 1
fi
background load daemon_load vary 1
ktap_run learns
for name in $names; do
	ktap_run "$name" $too_noisy
done
ktap_run reloads_on_sighup
ktap_run leaves_no_probe
stop load
ktap_run larger_messages_are_no_alert $too_noisy
[ ! -e took ] || echo "the alert took $(cat took) windows" >>log
sed 's/^/# /' ./*log
ktap_done
