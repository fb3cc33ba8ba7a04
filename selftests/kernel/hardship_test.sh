#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What fncost leaves behind, a full disk, and a kernel that refuses the module.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

settings() {
	(cd /sys/kernel/tracing && grep '' current_tracer tracing_on set_ftrace_filter set_event \
		set_ftrace_notrace trace_options kprobe_events uprobe_events enabled_functions \
		/proc/sys/kernel/ftrace_enabled /proc/sys/kernel/kptr_restrict \
		/proc/sys/kernel/perf_event_paranoid /proc/sys/kernel/sched_schedstats)
}

# Pitfall: leaving ftrace changed.
settings_stay_as_they_were() {
	settings >before
	fncost record -o quiet.fnc -r 1 --warmup 0 --sched -f vfs_read -- true || return
	settings | diff before - && grep -q current_tracer before
}

# The fixture finds that out in its own way.
knows_what_the_clock_counts() {
	if clock_counts_instructions; then
		grep -q clock.countsinstructions quiet.fnc
	else
		[ -s quiet.fnc ] && ! grep -q clock.counts quiet.fnc
	fi
}

# The fifth run of the command, after four that finished, takes all the room that is left.
a_full_disk_loses_no_run() {
	mkdir disk && mount -t tmpfs -o size=8m tmpfs disk && : >tally || return
	expect 2 "disk is full" fncost record -o disk/a.fnc -r 60 --warmup 0 -f 'vfs_*' -- sh -c \
		"echo >>tally; [ \$(wc -l <tally) -ne 5 ] || cat /dev/zero >disk/filler || :" &&
	reports disk/a.fnc '.phases.model.runs + .phases.bare.runs == 4' && rm disk/filler &&
	fncost record -o disk/a.fnc --append -r 1 &&
	reports disk/a.fnc '.phases.model.runs + .phases.bare.runs > 4'
	status=$?
	umount disk
	return "$status"
}

disposable() {
	[ -n "${DISPOSABLE:-}" ] || ktap_skip "only a reboot undoes this; set DISPOSABLE=1"
}

# doctor_says PATTERN...: it fails, and says all of these, wherever its lines break.
doctor_says() {
	fncost doctor >said && return 1
	cat said
	for pattern; do
		tr -s '\n ' ' ' <said | grep -Eq -- "$pattern" || return
	done
}

built_for_another_kernel() {
	disposable && rmmod fncost || return
	module=$(find "/lib/modules/$(uname -r)" -name fncost.ko)
	cp "$module" good.ko && sed -i '/vermagic=/s/ SMP / XMP /' "$module" &&
		doctor_says "fail module .*built for another kernel" "make install"
	status=$?
	cp good.ko "$module"
	return "$status"
}

unsigned_module() {
	disposable && echo 1 >/sys/module/module/parameters/sig_enforce &&
		doctor_says "fail module .*not signed" "module.sig_enforce" "sign-file"
}

# Pitfall: telling root only "not permitted".
locked_down() {
	disposable && echo confidentiality >/sys/kernel/security/lockdown &&
		doctor_says "fail lockdown confidentiality" "fail tracefs .*locked down"
}

ktap_run settings_stay_as_they_were
ktap_run knows_what_the_clock_counts
ktap_run a_full_disk_loses_no_run
ktap_run built_for_another_kernel
ktap_run unsigned_module
ktap_run locked_down
ktap_done
