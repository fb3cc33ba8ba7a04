#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A real "git bisect run" with fncost check, over a throwaway history of the fixture module.
# The host builds each commit, and git then runs in one guest, which saves a boot for each step.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/vm/kernels.sh

command -v git >/dev/null || { echo "1..0 # SKIP needs git"; exit 4; }
unset "${!GIT_@}" MAKEFLAGS MAKELEVEL MFLAGS
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
kernel_select 6.12
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# commit SUBJECT FILE SED-SCRIPT
commit() {
	sed -i "$3" "selftests/fixtures/$2" && git commit -qam "$1"
}

make_history() {
	git init -q -b main . && git config user.name test && git config user.email test@invalid &&
	git add . && git commit -qm good && git tag good &&
	commit "Reword a comment" costs.c '2s/known/a known/' &&
	commit "Lengthen a function that the workload does not call" costs.c 's/work(2)/work(40)/' &&
	commit "Break the build" device.c 's/return misc_register/retrun misc_register/' &&
	commit "Mend the build" device.c 's/retrun/return/' &&
	commit "Be slow" costs.c 's/work(94)/work(114)/' &&
	commit "Reword it again" costs.c '2s/a known/known/'
}

# A commit that does not build leaves no module.
build_each_commit() {
	local id

	for id in $(git rev-list --reverse main); do
		git checkout -q "$id" || return
		if make -s -C "$kernel_dir/build" M="$PWD/selftests/fixtures" \
			CONFIG_DEBUG_INFO_BTF_MODULES= modules; then
			"$triplet-objcopy" --strip-debug selftests/fixtures/fncost_fixture.ko "../$id.ko"
		fi
	done
	git clean -qfdx && git checkout -q good
}

write_scripts() {
	cat >step <<-'END'
	#!/bin/sh
	insmod "../$(git rev-parse HEAD).ko" || exit 125
	fncost check ../good.fnc --no-causes
	status=$?
	rmmod fncost_fixture
	exit $status
	END
	cat >guest <<-'END'
	#!/bin/sh -e
	out=$PWD/out
	cd files/repo
	export GIT_EXEC_PATH="$PWD/../git-core" GIT_PAGER=cat
	insmod "../$(git rev-parse HEAD).ko"
	fncost record -o ../good.fnc -r 18 -f fixture_parent -f ksys_write -- \
		sh -c 'echo parent 500 >/dev/fncost_fixture'
	rmmod fncost_fixture
	git bisect start main good
	git bisect run ../step >"$out/log" 2>&1 || cat "$out/log"
	git bisect log >"$out/steps"
	END
	chmod +x step guest
}

prepare() {
	local part

	selftests/vm/fetch 6.12 && mkdir -p "$tmp"/files/{repo,git-core} &&
	cp -r --parents selftests/fixtures kmod/features "$tmp/files/repo" || return
	# Before git 2.40, bisect is a script.
	for part in "$(git --exec-path)"/git-{bisect,sh-setup,sh-i18n}; do
		[ -L "$part" ] || cp "$part" "$tmp/files/git-core" || return
	done
	cd "$tmp/files" && write_scripts && cd repo && make_history && build_each_commit
}

bisects_in_a_guest() {
	selftests/vm/run --kernel 6.12 --icount --timeout 800 --with git \
		--copy "$tmp/files" --out "$tmp" -- files/guest
}

lands_on_the_slow_commit() {
	cat "$tmp/steps" && grep -q '^# first bad commit: [^ ]* Be slow$' "$tmp/steps"
}

skips_only_the_broken_commit() {
	[ "$(sed -n 's/^# skip: [^ ]* //p' "$tmp/steps")" = "Break the build" ]
}

stops_early_at_both_verdicts() {
	cat "$tmp/log"
	[ "$(grep -c '^Verdict: ' "$tmp/log")" -eq "$(grep -c 'Stopped after' "$tmp/log")" ] &&
		grep -q '^Verdict: unchanged' "$tmp/log" && grep -q '^Verdict: regression' "$tmp/log"
}

ktap_run prepare
ktap_run bisects_in_a_guest
ktap_run lands_on_the_slow_commit
ktap_run skips_only_the_broken_commit
ktap_run stops_early_at_both_verdicts
grep -ahE '^(# (good|bad|skip|first)|Verdict|  Stopped)' "$tmp"/{steps,log} | sed 's/^[# ]*/# /'
ktap_done
