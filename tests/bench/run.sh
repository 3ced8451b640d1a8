#!/usr/bin/env bash
# run.sh [PATTERN]: measures the commands that match, in the folder that record.sh filled. Fails if
# a tool and its peer disagree, or a command is slower or larger than its floor allows.
# shellcheck disable=SC2016,SC2317 # the awk programs are meant literally; compare calls the checks
set -euo pipefail
# shellcheck source=compare.bash
. "$(dirname "$0")/compare.bash"

FIELDS='mawk {n+=NF}'

total() {
    awk -F'\t' 'NR > 1 { sum += $1 } END { printf "%.0f\n", sum }'
}

last_fields() {
    awk '{ sum += $NF } END { printf "%.0f\n", sum }' "$@"
}

# figure N: that number, if it stands in the text on standard input.
figure() {
    tr -d , | grep -o "$1" | sort -u
}

check_massif() {
    agree "$(massif-cat --report massif.out | cksum)" "$(ms_print massif.out | cksum)"
    agree "$(massif-cat -v tree massif.out | total)" "$(awk '/^ *n[0-9]/ { sum += $2 } END { printf "%.0f", sum }' massif.out)"
}

check_cachegrind() {
    agree "$(cg-sort --report cachegrind.out | grep -v ^Invocation | cksum)" "$(cg_annotate cachegrind.out | grep -v ^Invocation | cksum)"
    agree "$(cg-sort cachegrind.out | total)" "$(awk '/^summary:/ { print $2 }' cachegrind.out)"
}

check_callgrind() {
    for file in callgrind.out plain.callgrind; do
        agree "$(cg-sort "$file" | total)" "$(awk '/^totals:/ { print $2 }' "$file")"
    done
    agree "$(cg-sort callgrind.out.zst | total)" "$(prof-tree --quiet -H callgrind.out | awk 'NR == 1 { print $1 }')"
}

check_gprof() {
    agree "$(gprof-flat --report prog gmon.out | cksum)" "$(cksum <gprof.txt)"
    agree "$(gprof-flat -v calls gprof.txt | awk -F'\t' 'NR == 1 || $3 != $4' | total)" \
        "$(awk '/Call graph/ { exit } NF == 7 && $4 ~ /^[0-9]+$/ { sum += $4 } END { printf "%.0f", sum }' gprof.txt)"
}

check_trace() {
    agree "$(dmt-cat app.trace | total)" "$(dmtracedump app.trace | awk '/^Total cycles/ { print $3 }')"
}

check_page() {
    local sum
    sum=$(dmt-cat app.trace | total)
    agree "$(dmt-html app.trace | figure "$sum")" "$sum"
}

check_stacks() {
    local sum
    sum=$(last_fields stacks.folded)
    agree "$(stack-cat perf.txt | total)" "$sum"
    agree "$(prof-export --to folded perf.txt | last_fields)" "$sum"
    agree "$(prof-export --to svg stacks.folded | figure "$sum")" "$sum"
}

check_perf() {
    agree "$(stack-cat perf.data | total)" "$(perf report --stdio -g none | awk '/^# Event count/ { print $NF }')"
}

check_pprof() {
    agree "$(stack-cat stacks.pprof | total)" "$(go tool pprof -top stacks.pprof 2>/dev/null | awk '/^Showing/ { print $(NF - 1) }')"
}

# Each share is rounded to four decimals.
check_assembly() {
    agree "$(asm-hot --samples hotspot.log.samples -v functions hotspot.log | total)" 100
}

check_sums() {
    agree "$(cg-sort -H --by function rows.tsv | sort | cksum)" "$(mawk -f sums.awk rows.tsv | sort | cksum)"
}

check_nights() {
    agree "$(prof-trend -H -n 1 --exclude all nights.tar.zst | cut -f5,6)" $'step_7\tnights.tar.zst:nights/200.out'
}

check_jobs() {
    agree "$(massif-cat --quiet -j2 -v functions runs | cksum)" "$(massif-cat --quiet -j1 -v functions runs | cksum)"
}

# The floors lie about a third below the manual's figures, as shared machines wander that much.
ln -sf "$(command -v cg-sort)" callgrind_annotate
printf '%-58s %8s %8s %-14s %4s\n' '' seconds ratio range MiB
compare massif.out check_massif 'ms_print massif.out' \
    'massif-cat --report massif.out' 55 16 \
    'massif-cat -v functions massif.out' 30 32 \
    'massif-cat -v tree massif.out' 15 16
compare cachegrind.out check_cachegrind 'cg_annotate cachegrind.out' \
    'cg-sort --report cachegrind.out' 40 48 \
    'cg-sort cachegrind.out' 55 48 \
    'cg-sort -v lines -n 5 cachegrind.out' 10 128 \
    'dmt-html cachegrind.out' 3 128
compare callgrind.out check_callgrind 'callgrind_annotate callgrind.out' \
    'cg-sort callgrind.out' 150 48 \
    'cg-sort callgrind.out.zst' 120 48 \
    './callgrind_annotate callgrind.out' 20 48 \
    'prof-tree callgrind.out' 45 64 \
    'prof-list callgrind.out' 40 64
compare plain.callgrind check_callgrind 'callgrind_annotate plain.callgrind' \
    'cg-sort plain.callgrind' 30 16
compare gmon.out check_gprof 'gprof -b prog gmon.out' \
    'gprof-flat --report prog gmon.out' 30 64 \
    'gprof-flat prog gmon.out' 30 64 \
    'gprof-flat -v calls gprof.txt' 8 96
compare app.trace check_trace 'dmtracedump app.trace' \
    'dmt-cat app.trace' 30 32 \
    'prof-tree app.trace' 3 128 \
    'prof-diff --by stack app.trace app.trace' 1 192
compare app.trace check_page 'dmtracedump -h app.trace' \
    'dmt-html app.trace' 5 128
compare perf.txt check_stacks "$FIELDS perf.txt" \
    'stack-cat perf.txt' 0.8 64 \
    'prof-export --to folded perf.txt' 0.45 100
compare stacks.folded check_stacks "$FIELDS stacks.folded" \
    'prof-export --to svg stacks.folded' 0.18 90
if [ -s perf.data ]; then
    compare perf.data check_perf 'perf report --stdio' \
        'stack-cat perf.data' 2 128
else
    echo 'perf may not record here, so perf.data is not measured'
fi
compare stacks.pprof check_pprof 'go tool pprof -top stacks.pprof' \
    'stack-cat stacks.pprof' 4 64
compare hotspot.log check_assembly "$FIELDS hotspot.log.samples hotspot.log" \
    'asm-hot --samples hotspot.log.samples hotspot.log' 1 64
compare rows.tsv check_sums 'mawk -f sums.awk rows.tsv' \
    'cg-sort --by function rows.tsv' 2.3 48
compare nights.tar.zst check_nights 'cg-sort nights.tar.zst' \
    'prof-trend nights.tar.zst' 0.5 256
compare runs/1.zst check_jobs 'massif-cat -j1 -v functions runs' \
    'massif-cat -j2 -v functions runs' 1.3 16
ROUNDS=101 compare small.tsv true 'wc -l small.tsv' \
    'cg-sort small.tsv' 0.3 8 \
    'prof-diff small.tsv small.tsv' 0.3 8

printf '\nAt ten times the input:\n'
tenfold 'massif-cat -v tree @' massif.out massif-10x.out
tenfold 'cg-sort @' callgrind.out callgrind-10x.out
tenfold 'cg-sort --by function @' rows-tenth.tsv rows.tsv
tenfold 'gprof-flat -v calls @' gprof.txt gprof-10x.txt
tenfold 'asm-hot --samples @.samples @' hotspot-tenth.log hotspot.log
tenfold 'dmt-cat @' app.trace app-10x.trace
tenfold 'stack-cat @' perf-tenth.txt perf.txt
tenfold 'prof-tree @' callgrind.out callgrind-10x.out
tenfold 'prof-list @' callgrind.out callgrind-10x.out
tenfold 'prof-trend @' nights-tenth.tar.zst nights.tar.zst
tenfold 'prof-diff @ @' app.trace app-10x.trace
tenfold 'prof-export --to svg @' perf-tenth.txt perf.txt
tenfold 'dmt-html @' app.trace app-10x.trace
exit $status
