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

show 'Who holds the heap at its largest, as a terminal shows it' \
    'massif-cat -v functions -n 5 --format table massif.out.zst'
show 'The same from a report that was quoted in a mail' \
    'massif-cat -v functions -n 3 mail.txt'
show 'A compressed heap profile, through sort and awk, to its top allocators' \
    "massif-cat -H -v functions --hide xmalloc massif.out.zst | sort -rn | awk -F'\\t' 'NR <= 5 { print \$1, \$3 }'"
