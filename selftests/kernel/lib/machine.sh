# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Plants the traits of real machines in a guest that counts instructions.

# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions"
	exit 4
fi

# with_pmu PERCENT READ_NS COMMAND...
with_pmu() {
	! fncost list --events | grep -qx cycles || ktap_skip "this machine has a PMU of its own"
	[ "$(uname -m)" = x86_64 ] || ktap_skip "a PMU can only be planted on x86-64"
	echo "pmu $1 $2" >/dev/fncost_fixture || return
	shift 2
	"$@"
	planted_status=$?
	echo no-pmu >/dev/fncost_fixture
	return "$planted_status"
}

# with_steal PERCENT HALTED COMMAND...
with_steal() {
	sh -c "$(job "steal $1 $2")" &
	planted_pid=$!
	shift 2
	sleep 0.1
	"$@"
	planted_status=$?
	kill "$planted_pid"
	wait "$planted_pid" 2>/dev/null
	return "$planted_status"
}
