#!/usr/bin/env bash
# estimate.sh COMMAND...: how close prof-tree's estimate comes to the stacks of the same run.
# It prints the share of the cost that is put on exactly the right stack. Then, of the estimate's nodes
# of 1% or more that lie below no cycle, how many there are, and their median and greatest error in
# points of the total.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
valgrind -q --tool=callgrind --separate-callers=250 --callgrind-out-file="$folder/run" "$@" >/dev/null
prof-export --to folded "$folder/run" >"$folder/measured"
cg-sort -v functions,calls "$folder/run" | prof-export --to folded --estimate >"$folder/estimated"
mawk -v errors="sort -g >$folder/errors" '
    {
        side = FILENAME ~ /estimated$/
        cost = $NF
        total += side ? 0 : cost
        sub(/ [0-9]+$/, "")
        own[side, $0] += cost
        if (side) right += cost < own[0, $0] ? cost : own[0, $0]
        count = split($0, frames, ";")
        for (path = i = ""; ++i <= count;) {
            path = path ";" frames[i]
            if (side) estimated[path] += cost; else measured[path] += cost
        }
    }
    END {
        for (path in estimated) {
            error = 100 * (estimated[path] - measured[path]) / total
            if (estimated[path] >= total / 100 && path !~ /<cycle|\(other\)/)
                print error < 0 ? -error : error | errors
        }
        close(errors)
        printf "%.1f%%\t", 100 * right / total
    }' "$folder/measured" "$folder/estimated"
mawk '{ error[NR] = $1 } END { printf "%d\t%.2f\t%.1f\n", NR, error[int((NR + 1) / 2)], error[NR] }' "$folder/errors"
