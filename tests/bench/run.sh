#!/usr/bin/env bash
# run.sh [PATTERN]: measures the jobs whose names match, in the folder that record.sh filled. Fails
# if a tool and its peer disagree, or a job is slower or larger than its floor allows.
# shellcheck disable=SC2016 # the awk programs are meant literally
set -euo pipefail
pattern=${1:-.}
RUNS=7
status=0
quick_peer=()

# Only cg_annotate from Valgrind 3.21 on has the report that cg-sort prints.
CG_ANNOTATE=${CG_ANNOTATE:-cg_annotate}

total() {
    awk -F'\t' 'NR > 1 { sum += $1 } END { printf "%.0f\n", sum }'
}

wanted() {
    job=$1
    [[ $job =~ $pattern ]]
}

agree() {
    [[ $1 && $1 == "$2" ]] || {
        echo "$job: the tool says '$1', its peer '$2'"
        status=1
    }
}

# peer RUNS COMMAND...: of several peers for one job, the fastest counts.
peer() {
    local seconds
    read -r seconds _ < <(measure "$@")
    peer_seconds=$(least "$seconds" "${peer_seconds:-$seconds}")
}

least() {
    printf '%s\n' "$@" | sort -g | sed -n 1p
}

# A quick peer takes turns with the tool, so that a machine whose speed wanders treats both alike.
fields_peer() {
    quick_peer=(mawk '{ n += NF }' "$@")
}

# take_turns COMMAND...: sets `seconds` and `mib` for it, and `peer_seconds` for the quick peer.
take_turns() {
    local taken
    for _ in $(seq $((2 * RUNS))); do
        peer 1 "${quick_peer[@]}"
        read -r taken mib < <(measure 1 "$@")
        seconds=$(least "$taken" "${seconds:-$taken}")
    done
    quick_peer=()
}

# ours FLOOR MOST_MIB BYTES COMMAND...
ours() {
    local seconds='' mib
    if ((${#quick_peer[@]})); then
        take_turns "${@:4}"
    else
        read -r seconds mib < <(measure "$RUNS" "${@:4}")
    fi
    awk -v job="$job" -v floor="$1" -v most="$2" -v bytes="$3" -v ours="$seconds" -v mib="$mib" \
        -v peer="$peer_seconds" 'BEGIN {
            holds = peer / ours >= floor && mib <= most
            printf "%-34s %8.4f %8.4f %7.2fx %6s %6.0f %6.1f %5d  %s\n", job, ours, peer, peer / ours,
                floor "x", bytes / ours / 1e6, mib, most, holds ? "" : "MISSED"
            exit !holds
        }' || status=1
    peer_seconds=
}

size() {
    stat -Lc %s "$1"
}

massif_jobs() {
    if wanted 'massif-cat --report'; then
        agree "$(massif-cat --report massif.out | cksum)" "$(ms_print massif.out | cksum)"
        peer 2 ms_print massif.out
        ours 35 16 "$(size massif.out)" massif-cat --report massif.out
    fi
    if wanted 'massif-cat -v tree'; then
        agree "$(massif-cat -v tree massif.out | total)" "$(awk '/^ *n[0-9]/ { sum += $2 } END { printf "%.0f", sum }' massif.out)"
        fields_peer massif.out
        ours 1 16 "$(size massif.out)" massif-cat -v tree massif.out
    fi
}

cachegrind_jobs() {
    if wanted 'cg-sort --report'; then
        if "$CG_ANNOTATE" --help 2>&1 | grep -q -e --no-annotate; then
            agree "$(cg-sort --report --no-annotate cachegrind.out | grep -v ^Invocation | cksum)" \
                "$("$CG_ANNOTATE" --no-annotate cachegrind.out | grep -v ^Invocation | cksum)"
            peer 2 "$CG_ANNOTATE" --no-annotate cachegrind.out
            ours 50 48 "$(size cachegrind.out)" cg-sort --report --no-annotate cachegrind.out
        else
            echo "$job: not measured; set CG_ANNOTATE to the cg_annotate of Valgrind 3.21 or later"
        fi
    fi
    if wanted 'cg-sort, Cachegrind'; then
        agree "$(cg-sort cachegrind.out | total)" "$(awk '/^summary:/ { print $2 }' cachegrind.out)"
        fields_peer cachegrind.out
        ours 2 48 "$(size cachegrind.out)" cg-sort cachegrind.out
    fi
    if wanted 'cg-sort, Callgrind'; then
        agree "$(cg-sort callgrind.out | total)" \
            "$(callgrind_annotate --auto=no callgrind.out | awk '/PROGRAM TOTALS/ { gsub(",", ""); print $1 }')"
        peer 1 callgrind_annotate --auto=no callgrind.out
        ours 90 48 "$(size callgrind.out)" cg-sort callgrind.out
    fi
    if wanted 'cg-sort, the same as .zst'; then
        agree "$(cg-sort callgrind.out.zst | total)" "$(awk '/^totals:/ { print $2 }' callgrind.out)"
        fields_peer callgrind.out
        ours 2 48 "$(size callgrind.out)" cg-sort callgrind.out.zst
    fi
}

gprof_jobs() {
    if wanted 'gprof-flat --report'; then
        agree "$(gprof-flat --report prog gmon.out | cksum)" "$(cksum <gprof.txt)"
        peer 2 gprof -b prog gmon.out
        ours 12 64 "$(size gmon.out)" gprof-flat --report prog gmon.out
    fi
    if wanted 'gprof-flat -v calls, printed'; then
        agree "$(gprof-flat -v calls gprof.txt | awk -F'\t' 'NR == 1 || $3 != $4' | total)" \
            "$(awk '/Call graph/ { exit } NF == 7 && $4 ~ /^[0-9]+$/ { sum += $4 } END { printf "%.0f", sum }' gprof.txt)"
        fields_peer gprof.txt
        ours 0.5 96 "$(size gprof.txt)" gprof-flat -v calls gprof.txt
    fi
}

trace_jobs() {
    local cycles
    if wanted dmt-cat || wanted dmt-html; then
        cycles=$(dmtracedump app.trace | awk '/^Total cycles/ { print $3 }')
    fi
    if wanted dmt-cat; then
        agree "$(dmt-cat app.trace | total)" "$cycles"
        peer 2 dmtracedump app.trace
        ours 18 32 "$(size app.trace)" dmt-cat app.trace
    fi
    if wanted dmt-html; then
        agree "$(dmt-html app.trace | tr -d , | grep -o "$cycles" | sort -u)" "$cycles"
        peer 2 dmtracedump -h app.trace
        ours 6 160 "$(size app.trace)" dmt-html app.trace
    fi
}

last_fields() {
    awk '{ sum += $NF } END { printf "%.0f\n", sum }' "$@"
}

stack_jobs() {
    local report=(perf report -i perf.data --stdio --children -g none) top=(go tool pprof -top -symbolize=none stacks.pprof)
    if wanted 'stack-cat, perf script'; then
        agree "$(stack-cat perf.txt | total)" "$(last_fields stacks.folded)"
        fields_peer perf.txt
        ours 1 64 "$(size perf.txt)" stack-cat perf.txt
    fi
    if wanted 'prof-export --to folded, stacks'; then
        agree "$(prof-export --to folded perf.txt | last_fields)" "$(last_fields stacks.folded)"
        fields_peer perf.txt
        ours 0.6 100 "$(size perf.txt)" prof-export --to folded perf.txt
    fi
    if wanted 'prof-export --to svg, stacks'; then
        agree "$(prof-export --to svg stacks.folded | tr -d , | grep -o "$(last_fields stacks.folded)" | sort -u)" \
            "$(last_fields stacks.folded)"
        fields_peer stacks.folded
        ours 0.25 90 "$(size stacks.folded)" prof-export --to svg stacks.folded
    fi
    if wanted 'stack-cat, perf.data' && [ ! -s perf.data ]; then
        echo "$job: not measured; perf may not record here"
    elif wanted "$job"; then
        agree "$(stack-cat perf.data | total)" "$("${report[@]}" | awk '/^# Event count/ { print $NF }')"
        peer 3 "${report[@]}"
        ours 0.3 128 "$(size perf.data)" stack-cat perf.data
    fi
    if wanted 'stack-cat, pprof' && ! command -v go >/dev/null; then
        echo "$job: not measured; Go is not installed"
    elif wanted "$job"; then
        agree "$(stack-cat stacks.pprof | total)" "$("${top[@]}" | awk '/^Showing/ { print $(NF - 1) }')"
        peer 2 "${top[@]}"
        ours 4 64 "$(size stacks.pprof)" stack-cat stacks.pprof
    fi
}

other_jobs() {
    local sums='NR > 1 { a[$3] += $1; b[$3] += $2 } END { for (f in a) printf "%.0f\t%.0f\t%s\n", a[f], b[f], f }'
    local miller=(mlr --tsv --headerless-tsv-output stats1 -a sum -f 'Ir,Dr' -g function "then" cut -of 'Ir_sum,Dr_sum,function')
    local ours
    if wanted 'asm-hot --samples'; then
        # Each share is rounded to four decimals.
        agree "$(printf %.1f "$(asm-hot --samples hotspot.log.samples -v functions hotspot.log | total)")" 100.0
        fields_peer hotspot.log.samples hotspot.log
        ours 1 64 "$(size hotspot.log)" asm-hot --samples hotspot.log.samples hotspot.log
    fi
    if wanted 'cg-sort --by function, 10M rows'; then
        ours=$(cg-sort -H --by function rows.tsv | sort | cksum)
        agree "$ours" "$(mawk -F'\t' "$sums" rows.tsv | sort | cksum)"
        agree "$ours" "$("${miller[@]}" rows.tsv | sort | cksum)"
        peer 2 mawk -F'\t' "$sums" rows.tsv
        peer 1 "${miller[@]}" rows.tsv
        ours 3 48 "$(size rows.tsv)" cg-sort --by function rows.tsv
    fi
    if wanted '1,000 .zst files, -j2 against -j1'; then
        agree "$(massif-cat --quiet -j2 -v functions runs | cksum)" "$(massif-cat --quiet -j1 -v functions runs | cksum)"
        peer 5 massif-cat --quiet -j1 -v functions runs
        ours 1.6 16 "$(($(zstd -dc runs/1.zst | wc -c) * 1000))" massif-cat --quiet -j2 -v functions runs
    fi
}

# small TOOL ARGUMENT...
small() {
    wanted "$1, 1 KB" || return 0
    peer 500 /bin/true
    RUNS=500 ours 0.33 8 1000 "$@"
}

# scaling NAME SMALL LARGE COMMAND...: the command gets each input as its last word.
scaling() {
    local seconds mib large_seconds large_mib
    wanted "$1 tenfold" || return 0
    read -r seconds mib < <(measure "$RUNS" "${@:4}" "$2")
    read -r large_seconds large_mib < <(measure 3 "${@:4}" "$3")
    awk -v job="$1" -v a="$seconds" -v b="$large_seconds" -v mib="$mib" -v large="$large_mib" \
        'BEGIN { printf "%-34s time x%.1f, memory %.1f to %.1f MiB\n", job, b / a, mib, large }'
}

printf '%-34s %8s %8s %8s %6s %6s %6s %5s\n' job seconds peer ratio floor MB/s MiB most
massif_jobs
cachegrind_jobs
gprof_jobs
trace_jobs
stack_jobs
other_jobs

small massif-cat small.massif
small cg-sort small.callgrind
small gprof-flat --quiet small.gprof
small asm-hot --quiet small.perfasm
small dmt-cat small.trace
small stack-cat small.script
small dmt-html small.tsv
small prof-diff small.tsv small.tsv
small prof-export --to folded small.tsv

echo 'At ten times the input:'
scaling 'massif-cat -v tree' massif.out massif-10x.out massif-cat -v tree
scaling 'cg-sort' callgrind.out callgrind-10x.out cg-sort
scaling 'cg-sort --by function' rows-tenth.tsv rows.tsv cg-sort --by function
scaling 'gprof-flat -v calls' gprof.txt gprof-10x.txt gprof-flat -v calls
scaling 'dmt-cat' app-1x.trace app-10x.trace dmt-cat
scaling 'asm-hot --samples' hotspot-tenth.log hotspot.log sh -c 'exec asm-hot --quiet --samples "$0.samples" "$0"'
exit $status
