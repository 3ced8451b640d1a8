#!/bin/sh
# coverage.sh BUILD LEAST SOURCE...: the share of lines that the tests ran, by folder. Fails under LEAST percent.
set -eu

build=$1 least=$2
shift 2
for source; do
    gcov --no-output --object-directory "$build/${source%/*}" "$source" 2>/dev/null |
        grep -A1 -Fx "File '$source'" | sed -n "s|^Lines executed:\(.*\)% of|${source%/*} \1|p"
done | awk -v least="$least" '
    function show(name, ran, lines) { printf "%-20s %5.1f%% of %d lines\n", name, 100 * ran / lines, lines }
    !($1 in lines) { order[++count] = $1 }
    { ran[$1] += $2 * $3 / 100; lines[$1] += $3; all_ran += $2 * $3 / 100; all_lines += $3 }
    END {
        for (i = 1; i <= count; i++) show(order[i], ran[order[i]], lines[order[i]])
        show("all", all_ran, all_lines)
        exit 100 * all_ran / all_lines < least
    }'
