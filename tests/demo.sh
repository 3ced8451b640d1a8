#!/bin/sh
# What `make demo` shows: real pipelines on the small profiles that the tests use.
set -eu
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for stage in "$fixtures"/*/stage.sh; do "$stage"; done

show() {
    printf '\n# %s\n$ %s\n' "$1" "$2"
    sh -c "$2"
}

show 'Who calls what, as a terminal shows it' \
    'prof-tree --min-share 5 --format table callgrind.out'
show 'Which of the functions in src/ leaks' \
    'prof-trend -v growth --own src/ --format table server.massif'
show 'On which night it got slower' \
    'prof-trend --format table nights.tar.zst'
show 'What changed between two Callgrind runs' \
    'prof-diff --format table main.callgrind branch.callgrind'
show 'Where the time went, from gmon.out' \
    'gprof-flat -n 3 prog gmon.out | cut -f1-3,7'
show 'The hot loop of a perfasm report, as it was pasted' \
    'asm-hot --quiet -v loops bug-report.txt | cut -f1,4-7'
show 'The costliest methods of an Android trace' \
    'dmt-cat -n 3 app.trace | cut -f1-3,5'
show 'A compressed heap profile, through sort and awk, to its top allocators' \
    "massif-cat -H -v functions --hide xmalloc massif.out.zst | sort -rn | awk -F'\\t' 'NR <= 5 { print \$1, \$3 }'"
