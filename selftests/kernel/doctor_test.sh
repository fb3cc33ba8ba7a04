#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=selftests/harness/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# with SYSCTL VALUE COMMAND...: runs COMMAND with kernel.SYSCTL set, and puts it back.
with() {
	file=/proc/sys/kernel/$1
	old=$(cat "$file")
	echo "$2" >"$file" || return
	shift 2
	"$@"
	status=$?
	echo "$old" >"$file"
	return "$status"
}

# What doctor says of the PMU is what stat then finds.
pmu_verdict_holds() {
	if fncost doctor | grep -q '^ok  *pmu'; then
		expect 0 ' IPC ' fncost stat -f '*sys_openat' -- cat /dev/null
	else
		expect 2 "event '(cycles|instructions)'" fncost stat -e cycles,instructions -- true
	fi
}

ktap_run ready expect 0 '^ok +module' fncost doctor
ktap_run json expect 0 '"ready": true' fncost doctor --json
ktap_run hidden_addresses with kptr_restrict 2 expect 2 '^fail +kallsyms' fncost doctor
ktap_run unprivileged expect 2 '^fail +privilege' \
	su -s /bin/sh nobody -c "$(command -v fncost) doctor"
ktap_run software_events expect 0 '^page-faults$|^ *page-faults ' fncost list --events
ktap_run pmu_verdict_holds
ktap_done
