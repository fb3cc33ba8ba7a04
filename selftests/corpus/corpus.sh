# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For the tests that run the corpus, from the top of the checkout. They work in $tmp.
. selftests/harness/ktap.sh

FNCOST=$(realpath "${FNCOST:-user/fncost}")
CORPUS=$PWD/selftests/corpus
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# cases SOURCE: the other columns of its lines.
cases() {
	awk -v source="$1" '$1 == source { $1 = ""; print }' "$CORPUS/cases"
}

# build PROGRAM COMPILER [FLAG]...: makes $tmp/programs/{good,bad}/PROGRAM.
build() (
	program=$1
	shift
	mkdir -p "$tmp/programs/good" "$tmp/programs/bad"
	set -- "$@" -O2 -fno-tree-vectorize -D_GNU_SOURCE -Wall -pthread "$CORPUS/$program.c"
	"$@" -DBAD=0 -o "$tmp/programs/good/$program" && "$@" -DBAD=1 -o "$tmp/programs/bad/$program"
)

# diagnosed STEM FUNCTION CAUSE: against STEM.base, the further good runs of STEM.good are no
# regression. Every run of STEM.bad is anomalous, and the first finding is the right one.
diagnosed() {
	"$FNCOST" diagnose "$1.base" "$1.good" || return 1
	expect 1 . "$FNCOST" diagnose "$1.base" "$1.bad" || return 1
	"$FNCOST" diagnose --json "$1.base" "$1.bad" | jq -en --arg name "$2" --arg cause "$3" '
		input | all(.runs[]; .anomalous) and
		(.functions[0] | (.name | sub(".*:"; "") | sub("[.].*"; "")) == $name and .cause == $cause)'
}
