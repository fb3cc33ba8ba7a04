#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fncost stat, list and doctor on a live kernel.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

loads_the_module_and_counts() {
	rmmod fncost 2>/dev/null
	fncost stat --json --count-only -f fixture_counted,fixture_leaf -- \
		sh -c "echo chatter; $(job 'call 1234')" >out.json &&
	holds out.json '[.functions[] | [.name, .calls, .ns_per_call]] ==
		[["fixture_counted", 1234, null], ["fixture_leaf", 0, null]]'
}

says_how_it_counted() {
	[ "$(uname -m)" != ppc64le ] || ktap_skip "the module has no trampoline here"
	grep -q ' register_ftrace_direct' /proc/kallsyms || ktap_skip "needs ftrace's direct calls"
	fncost stat --json --count-only -f vfs_read,vfs_write,fixture_leaf -- true >out.json &&
	holds out.json '.direct_functions == 2 and
		any(.notes[]; test("direct call: 2; by the callback: 1"))' &&
	fncost stat --json --count-only --no-direct -f vfs_read -- true >out.json &&
	holds out.json '.direct_functions == 0'
}

totals_stacks_beside_the_counts() {
	fncost stat --json --count-only -f fixture_leaf --profile-event cpu-clock -- \
		sh -c "$(job 'leaf 2000 50000')" >out.json &&
	holds out.json '.functions[0].calls == 2000 and
		(.profile.functions[0] | .name == "fixture_leaf" and .share_pct > 70)'
}

times_calls_on_each_cpu() {
	fncost stat --json --per-cpu --tree --sample-every 1 -e page-faults \
		-f 'fixture_[pl]*:mod:fncost-fixture' -- sh -c "$(job 'parent 10')" >timed.json &&
	holds timed.json '.lost == 0 and .ledger.entries == 510 and
		([.cpus[].functions[].calls] | add == 510) and
		(.functions[] | select(.name == "fixture_parent") |
		 .calls == 10 and .samples == 10 and .events["page-faults"] == 0 and
		 ([.ns_per_call, .self_ns_per_call | numbers] | length == 2))'
}

# The parent runs 10,000 instructions, half of them in its callees. cost_test has closer limits.
times_are_as_planted() {
	clock_counts_instructions || ktap_skip "needs a clock that counts instructions"
	holds timed.json '.functions[] | select(.name == "fixture_parent") |
		all(.ns_per_call - 10000, .self_ns_per_call - 5000; . > -2000 and . < 2000)'
}

no_such_function() {
	expect 2 "no function matches 'vfs_raed'; did you mean.*vfs_read" \
		fncost stat -f vfs_raed -- true
}

failing_command_keeps_its_counts() {
	expect 2 "'sh' exited with status 3" fncost stat --json -o out.json -f fixture_counted -- \
		sh -c "$(job 'call 5'); exit 3" &&
	holds out.json '.functions[0].calls == 5'
}

# It reads what is typed, and then stays stopped for longer than a hang would.
a_command_at_a_terminal_is_left_alone() {
	command -v script || ktap_skip "needs script"
	[ -e /dev/pts/ptmx ] || { mkdir -p /dev/pts && mount -t devpts devpts /dev/pts; }
	cat >ask <<-'END'
		read -r word && echo "$word" >heard
		(sleep 12; kill -CONT $$) &
		kill -STOP $$
	END
	(echo typed; await test -e asked.json) |
		script -qec 'fncost stat --json -o asked.json --count-only -f vfs_read -- sh ask' \
			/dev/null >screen &&
	grep typed heard && ! grep 'still running' screen
}

# The workload gets huge pages as if we were not there, and we get none to be collapsed.
huge_pages_are_the_workloads() {
	ours=$(grep THP_enabled /proc/self/status) || ktap_skip "no transparent huge pages"
	# shellcheck disable=SC2016 # for the inner shell
	fncost stat -o /dev/null --count-only -f vfs_read -- \
		sh -c 'sleep 0.1; grep -h THP_enabled /proc/self/status /proc/$PPID/status' >thp.txt &&
	printf '%s\nTHP_enabled:\t0\n' "$ours" | cmp - thp.txt
}

# Pitfall: telling root only "not permitted".
no_privilege() {
	cp "$(command -v fncost)" . && chmod 755 . fncost &&
	expect 2 "CAP_PERFMON.*root" su -s /bin/sh nobody -c "$PWD/fncost stat -- true"
}

# A private mount hides the module's file from modprobe.
no_module() {
	rmmod fncost &&
	expect 2 "make module" env MODPROBE_OPTIONS= unshare -m sh -c \
		'mount -t tmpfs none /lib/modules && fncost stat -- true'
}

# Pitfall: using addresses that read as zero.
hidden_addresses() {
	was=$(cat /proc/sys/kernel/kptr_restrict)
	echo 2 >/proc/sys/kernel/kptr_restrict
	expect 2 "kptr_restrict" fncost list vfs_read
	status=$?
	echo "$was" >/proc/sys/kernel/kptr_restrict
	return "$status"
}

lists_without_tracefs() {
	unshare -m sh -c 'umount /sys/kernel/tracing && fncost list fixture_twin' >list.txt &&
	printf 'fixture_twin [fncost_fixture]\nfixture_twin#2 [fncost_fixture]\n' | cmp - list.txt
}

# Pitfall: overlooking modules that come and go.
names_another_tracer_and_a_late_module() {
	echo "p:fncost_test vfs_statx" >>/sys/kernel/tracing/kprobe_events &&
	echo 1 >/sys/kernel/tracing/events/kprobes/fncost_test/enable &&
	rmmod fncost_fixture || return
	fncost stat --json -f vfs_statx -- modprobe fncost_fixture >out.json
	echo 0 >/sys/kernel/tracing/events/kprobes/fncost_test/enable
	echo "-:fncost_test" >>/sys/kernel/tracing/kprobe_events
	holds out.json 'any(.notes[]; test("loaded during.*fncost_fixture"))' || return
	# Not every architecture puts a kprobe on ftrace.
	[ "$(uname -m)" != x86_64 ] || holds out.json 'any(.notes[]; test("Another tracer.*vfs_statx"))'
}

# It mostly comes back at the same address, where its probes are gone.
counts_a_module_again_after_a_reload() {
	fncost stat --json -r 2 -f fixture_leaf -- sh -c \
		"$(job 'leaf 100 1'); rmmod fncost_fixture; modprobe fncost_fixture" >out.json &&
	holds out.json '.functions[0].calls == 100 and
		any(.notes[]; test("until their module was unloaded.*fixture_leaf"))'
}

# The function tracer's handler would count as the leaf's own time, or as its caller's.
a_shared_function_has_no_times() {
	! times_few_functions || ktap_skip "plain kretprobes cannot tell that a function is shared"
	tracing=/sys/kernel/tracing
	fncost stat --json -f fixture_jumper,fixture_parent,fixture_leaf -- sh -c \
		"echo fixture_leaf >$tracing/set_ftrace_filter; echo function >$tracing/current_tracer
		$(job 'jumper 100')" >out.json
	echo nop >"$tracing/current_tracer" && echo >"$tracing/set_ftrace_filter" &&
	holds out.json '[.functions[] | select(.ns_per_call) | .name] == ["fixture_jumper"] and
		([.functions[].calls] | add == 5200)'
}

# The mean of the calls that could be timed would be mostly that of the task's long ones.
# Pitfall: averaging what is left after losses.
throttled_function_has_no_times() {
	! times_few_functions || ktap_skip "interrupts are only partly taken out here"
	fncost stat --json --sample-every 1 -f fixture_leaf -o out.json -- \
		sh -c "$(job 'leaf 100 10000'); $(job 'stormy 10 10000')" &&
	holds out.json '(.functions[0] | .calls == 100100 and .ns_per_call == null) and
		any(.notes[]; test("could not be timed"))'
}

doctor_is_content() {
	expect 0 "module" fncost doctor
}

ktap_run loads_the_module_and_counts
ktap_run says_how_it_counted
ktap_run totals_stacks_beside_the_counts
ktap_run times_calls_on_each_cpu
ktap_run times_are_as_planted
ktap_run no_such_function
ktap_run failing_command_keeps_its_counts
ktap_run a_command_at_a_terminal_is_left_alone
ktap_run huge_pages_are_the_workloads
ktap_run no_privilege
ktap_run no_module
ktap_run hidden_addresses
ktap_run lists_without_tracefs
ktap_run throttled_function_has_no_times
ktap_run a_shared_function_has_no_times
ktap_run names_another_tracer_and_a_late_module
ktap_run counts_a_module_again_after_a_reload
ktap_run doctor_is_content
ktap_done
