#!/usr/bin/env bats
# perf.data, perf script and perf report. The fixtures server.* are of one recording.
load ../helpers
load helpers

SCRIPT=$STACKS/server.script REPORT=$STACKS/server.report

# The rows of perf's report with periods, as "CHILDREN SELF PERIOD ... SYMBOL".
reported() {
    grep -v '^#' "$STACKS/server.periods" | grep .
}

periods() {
    reported | awk '{ sum[$NF] += $3 } END { for (f in sum) if (sum[f]) printf "%.0f|%s\n", sum[f], f }' | sort
}

event_count() {
    awk '/^# Event count/ { print $NF }' "${1-$REPORT}"
}

record() {
    [ -e server ] || cc -O0 -g -pthread "$STACKS/server.c" -o server
    perf record -q -N "$@" ./server 2000000 >/dev/null 2>refusal || skip "perf cannot record here: $(head -n 2 refusal)"
}

# sample LINE...: "COST|TID|THREAD|STACK" of the one sample in those lines.
sample() {
    lines "$@" >one
    echo "$(stack-cat --strict -H -v threads one | cut -f1-3 | tr '\t' '|')|$(stack-cat -v stacks one | pick stack)"
}

@test "perf script gives the periods and shares of perf report" {
    same "$(header "$SCRIPT")" 'cpu_clock incl_cpu_clock function file object source'
    stack-cat --strict "$SCRIPT" | pick cpu_clock function | grep -v '^0' | sort | same_rows <(periods) -
    same "$(stack-cat -m '^parse$' "$SCRIPT" | pick incl_cpu_clock | awk -v all="$(event_count)" '{ printf "%.2f%%", 100 * $1 / all }')" \
        "$(reported | awk '$NF == "parse" { print $1 }')"
    for view in stacks lines threads; do
        same "$(stack-cat -v $view "$SCRIPT" | total)" "$(event_count)"
    done
}

@test "--thread, --time, --own, --hide and --focus" {
    worker=$(reported | awk '/io 2 pool/ { sum += $3 } END { print sum }')
    same "$(stack-cat -v stacks --thread '#1$' "$SCRIPT" | pick cpu_clock stack thread)" "$worker|start_thread;work;hash|io 2 pool: #1"
    same "$(stack-cat -v threads --focus '^work$' "$SCRIPT" | pick cpu_clock thread)" "$worker|io 2 pool: #1"
    same "$(stacks --own 'server$' --hide hash --thread pool "$SCRIPT")" "$worker|work"
    same "$(stacks --own 'libc-start\.c' "$STACKS/server.lines" | grep other)" "$worker|(other)"
    printf 'p 1 7.%s00000: %s e: 1 f\n' 0 1 1 2 2 4 3 8 >timed
    same "$(stacks --time 100ms,0.3s timed)" '6|f'
    warns 'leaves no samples' stack-cat --time 1s, timed
    fails 1 '--time needs samples with times' stack-cat --time 1s, "$STACKS/server.folded"
    fails 1 '--thread needs' stack-cat --thread x "$STACKS/server.folded"
    fails 1 '--own needs' stack-cat --own x "$STACKS/server.folded"
}

@test "source lines leave the functions as they are" {
    same_rows <(stack-cat <"$SCRIPT") <(stack-cat <"$STACKS/server.lines")
    awk '/cpu-clock/ { period = $(NF - 1); getline; getline; sum[$1] += period } END { for (l in sum) print sum[l] "|" l }' \
        "$STACKS/server.lines" | sort >wanted
    stack-cat -v lines "$STACKS/server.lines" | pick cpu_clock file line | grep -v '^0' |
        awk -F'|' '{ sum[$2 ":" $3] += $1 } END { for (l in sum) print sum[l] "|" l }' | sort | same_rows wanted -
}

@test "a sample's fields are told by their shape" {
    ip='     55b3122ff13f' chain=$'\t            113f f+0x1 (/p)'
    same "$(sample "FS Broker 5906  5906/12525 [003] U  1.000001:        250 e:u: $ip f+0x16 (/p)")" '250|12525|FS Broker 5906|f'
    same "$(sample "             cc1 12525        250 cycles: $ip add (/a (b)/p) ilen: 1 insn: 48")" '250|12525|cc1|add'
    same "$(sample "a 1 b: 5 12525 cycles: " "$chain")" '1|12525|a 1 b: 5|f'
    same "$(sample "p 7 1.000001:        250 cycles:                0$ip f1")" '250|7|p|f1'
    same "$(sample "p 7 1.000001:        250 $ip f")" '250|7|p|f'
    same "$(sample "p 7 1.000001:          3 faults:     7f0000000010 buffer (/p)$ip f (/p)")" '3|7|p|f'
    same "$(sample "      my 12 pool 12525 $ip f")" '1|12525|my 12 pool|f'
    same "$(sample "       250 $ip f")" '250|||f'
    same "$(sample 'p 12525 ' "$chain")" '1|12525|p|f'
    same "$(sample '' "$chain" $'\t            2000')" '1|||0x2000;f'
    same "$(sample 'p 7 [000] 1.000001: sched:sched_switch: prev_comm=p ==> 12' "$chain")" '1|7|p|f'
    same "$(sample 'p 7 [000] 1.000001: syscalls:sys_exit_read: 0x340')" '1|7|p|(other)'
    same "$(sample 'java 7 cycles:' 'ffff10 F::operator()(int) const (/p)' '20 La;::f->Lb;::g (/p.map)')" \
        '1|7|java|La\x3b::f;Lb\x3b::g;F::operator()(int) const'
    same "$(sample $'G\t7 [007] 1.000001:\t\t9 e:' $'        b3c\tLock::unlock() (/p)' ' insn: 89')" '9|7|G|Lock::unlock()'
}

@test "an inlined frame has its host's object, and stays without a host" {
    lines 'p 1 1.000001: 5 e:' $'\t10 mix+0x1 (inlined)' $'\t10 hash+0x1 (/p)' $'\t20 main+0x2' '  p.c:3 (inlined)' >script
    same "$(stack-cat script | pick e function object)" "$(lines '5|mix|/p' '0|hash|/p' '0|main|')"
}

@test "each event is a column, with its modifiers only where it needs them" {
    printf 'p 1 1.000001: %s %s: 10 %s\n' 1 cycles:u f 2 cpu_core/faults/u g 4 cycles:k f 8 misses/period=9/ f 16 cycles:u g >script
    same "$(stack-cat script | pick cycles_u faults cycles_k misses incl_cycles_k function)" "$(lines '16|2|0|0|0|g' '1|0|4|8|4|f')"
    same "$(stack-cat -v threads script | pick cycles_u faults cycles_k misses)" '17|2|4|8'
    fails 1 'limit of 256' stack-cat <(seq 257 | sed 's/.*/1.000000: e&: 100/')
}

@test "text as people save it gives the same" {
    stack-cat -v functions,threads <"$SCRIPT" >clean
    for kind in crlf-bom utf-16 trimmed; do
        damage $kind <"$SCRIPT" | stack-cat --strict -v functions,threads | same_rows clean -
    done
    expand "$SCRIPT" | stack-cat --strict -v functions,threads | same_rows clean -
    printf %s "$(cat "$SCRIPT")" | stack-cat --strict -v functions,threads | same_rows clean -
    lines '$ perf script' | cat - "$SCRIPT" | stack-cat --quiet -v functions,threads | same_rows clean -
}

@test "a command line of several lines holds no sample" {
    lines '# cmdline : perf record python3 -c ' 'try:' $'\tadd (1)' '# event : name = e, , size = 128' 'p 1 1.000001: 5 e: 10 f' >script
    same "$(stack-cat --strict script | pick e function)" '5|f'
}

@test "an inlined function has one row, whether or not its host gives it an object" {
    lines 'p 1 1.000001: 5 e:' $'\t10 f (inlined)' $'\t10 g (inlined)' '' 'p 1 1.000002: 2 e:' $'\t20 f (inlined)' $'\t20 h (/p)' '' \
        'p 1 1.000003: 1 e:' $'\t30 f (/lib)' >script
    same "$(stack-cat -m f script | pick e function object)" "$(lines '7|f|/p' '1|f|/lib')"
}

@test "damaged text keeps its whole samples, and is incomplete" {
    period=$(awk '{ print $(NF - 1); exit }' "$SCRIPT")
    head -c -20 "$SCRIPT" >short
    fails 1 'cut off inside a sample' stack-cat short
    same "$(total <stdout)" $(($(event_count) - period))
    sed 1d "$SCRIPT" >headless
    warns 'headless:1: warning: frames without the first line' stack-cat headless
    same "$(total <stdout)" $(($(event_count) - period))
    lines 'p 1 1.000001: 5 e: 10 f' 'oh no' 'p 1 1.000002: 2 e: 10 f' >noisy
    fails 1 'noisy:2: not a sample' stack-cat noisy
    same "$(total <stdout)" 7
    lines 'p 1 1.000001: 5 e: 10 f' 'p 1 1.000002: PERF_RECORD_LOST lost 9' >lost
    for file in short headless noisy lost; do is_incomplete $file; done
    fails 1 overflows stack-cat <(printf 'p 1 1.000001: %s e: 10 f\n' 9223372036854775807 1)
    fails 1 'limit of 100,000' stack-cat <(echo 'p 1 1.000001: e:' && seq 100001 | sed 's/.*/\t10 f/')
}

@test "a fresh recording gives perf's own totals, however it was made" {
    for way in -g --per-thread --no-timestamp --threads '--call-graph=dwarf,1024'; do
        rm -rf perf.data
        record -e cpu-clock:u "$way"
        perf report -i perf.data --stdio --children --show-total-period -g none >totals 2>/dev/null
        same "$(stack-cat --strict perf.data | total)" "$(event_count totals)"
    done
    contains "$(stacks perf.data)" 'main;parse;parse;hash;mix'
    same "$(stack-cat -v lines -m '^mix$' perf.data | pick file line | sort -u | grep "|$(grep -n 'value \* value' "$STACKS/server.c" | cut -d: -f1)$")" \
        "$STACKS/server.c|15"
    contains "$(prof-export --to pprof perf.data | stack-cat -v lines | pick file line function)" "$STACKS/server.c|15|mix"
    contains "$(prof-export --to callgrind perf.data | cg-sort -v lines | pick file line function)" "$STACKS/server.c|15|mix"
    contains "$(prof-list -m '^mix$' perf.data | awk -F'\t' '$1 > 0' | pick text)" 'value * value'
    zstd -c perf.data | stacks | same_rows <(stacks perf.data) -
    same "$(prof-export --to folded perf.data | awk '{ sum += $NF } END { print sum }')" "$(event_count totals)"
}

@test "a recording's events are in the order of -e, and its faults are named" {
    record -e cpu-clock/period=1000000/u -e page-faults/period=1/u
    same "$(header -v threads perf.data)" 'cpu_clock page_faults tid thread source'
    fails 1 'perf is needed' env PATH="$BUILD/bin" stack-cat perf.data
    head -c 1000 perf.data >short
    fails 1 'short: ' stack-cat short
    record -e cpu-clock:u --threads -o folder
    tar cf folder.tar folder
    fails 1 'is a folder; unpack it' stack-cat folder.tar
}

@test "a printed report gives its shares, added over threads" {
    reported | awk '{ self[$NF] += $2; all[$NF] += $1 } END { for (f in self) printf "%.2f|%.2f|%s\n", self[f], all[f], f }' | sort >wanted
    for report in "$REPORT" "$STACKS/server.periods"; do
        stack-cat --strict "$report" | pick cpu_clock_pct incl_cpu_clock_pct function | sort | same_rows wanted -
    done
    same "$(stack-cat -v threads "$REPORT" | pick thread)" "$(lines server 'io 2 pool: #1')"
    warns 'each function stands alone' stack-cat -v stacks "$REPORT"
    fails 1 'need stacks' stack-cat --hide hash "$REPORT"
}

@test "a pasted report gives the same" {
    stack-cat -v functions,threads <"$REPORT" >clean
    for kind in $DAMAGES; do
        echo "$kind"
        damage "$kind" <"$REPORT" | stack-cat --strict -v functions,threads | same_rows clean -
    done
}

@test "other layouts of a report" {
    lines "# Samples: 1K of events 'anon group { a:u, b }'" '# Overhead  Samples  Symbol  Shared Object' '# .....' \
        '  75.00%  10.00%  3  1  [.] f(int, int)  lib x.so' '  25.00%  90.00%  1  9  [k] g  [kernel]' >group
    same "$(stack-cat --strict group | pick a_pct b_pct incl_a_pct function object)" \
        "$(lines '75.00|10.00||f(int, int)|lib x.so' '25.00|90.00||g|[kernel]')"
    same "$(cat group group | stack-cat -m g | pick source)" "$(lines - '-#2')"
    lines '# Overhead;Command  ;Symbol' ' 75.00% ;a b;[.] f(int)' ' 25.00% ;a  ;[k] g' >separated
    same "$(stack-cat --strict -v stacks --quiet separated | pick samples_pct stack thread)" "$(lines '75.00|f(int)|a b' '25.00|g|a')"
    lines '# Overhead  Command' '# .....' '  60.00%  a' '50.00% f;main' '10.00% g' '  40.00%  b' '40.00% main' >folded
    same "$(stack-cat --strict -v threads folded | pick samples_pct thread)" "$(lines '60.00|a' '40.00|b')"
    lines '+   90.00%    60.00%  p  p  [.] f' '-   40.00%    40.00%  p  p  [.] f' >viewer
    same "$(stack-cat --strict viewer | pick samples_pct incl_samples_pct function)" '100.00||f'
    lines '# comm: p' '# Overhead  Shared Object' '# .....' '  60.00%  libc.so.6' >excerpt
    warns 'the rows add up to 60.00%' stack-cat -v stacks excerpt
    same "$(pick samples_pct stack thread <stdout)" "$(lines '40.00|(other)|' '60.00|???|p')"
    is_incomplete excerpt
}
