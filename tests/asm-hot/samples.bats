#!/usr/bin/env bats
# asm-hot --samples. orders.script has 100 samples, 10 ms apart, that match orders.report's cycles.
load ../helpers
load helpers

# The shares that perf annotate -n gives digest's instructions, as sampled writes them.
annotated() {
    awk '$2 == ":" && $1 > 0 { count[$3] = $1; all += $1 }
         END { for (a in count) printf "0x%s%.2f\n", a, 100 * count[a] / all + 1e-9 }' "$ASM/digest.counts" | tr : '|' | sort
}

build() {
    cc -O2 -g "$@" "$ASM/digest.c" -o digest
}

record() {
    perf record -q -e cpu-clock:u "$@" >/dev/null 2>refusal || skip "perf cannot record here: $(head -n 2 refusal)"
}

@test "a log and its samples give the report's rows" {
    for columns in 'instructions address instruction function inlined line region' 'inlined function' \
        'loops length start_address end_address'; do
        read -r view labels <<<"$columns"
        # shellcheck disable=SC2086 # one word for each column
        same_rows <(asm-hot -v "$view" "$REPORT" | pick cycles_pct $labels) \
            <(asm-hot --strict -v "$view" --samples "$SCRIPT" "$LOG" | pick cycles_pct $labels | sed 's/\.0000|/.00|/')
    done
}

@test "stubs, the interpreter and the kernel are named, and the last owner of an address wins" {
    same "$(asm-hot -v functions --samples "$SCRIPT" "$LOG" | pick cycles_pct function compiler)" \
        "$(lines '70.0000|shop.Orders::total|C2, level 4' '15.0000|shop.Tax::rate|C1, level 3' \
            '6.0000|do_syscall_64|[kernel.kallsyms]' '5.0000|StubRoutines::jint_arraycopy|runtime stub' \
            '4.0000|iadd 96 iadd|interpreter')"
    contains "$(asm-hot --report --samples "$SCRIPT" "$LOG")" 'shop.Orders::total, version 2, compile id 7'
    same "$(asm-hot -v stacks --samples "$SCRIPT" "$LOG" | total)" 100
}

@test "a log may be plain output, compressed, piped, or from Windows" {
    everything --samples "$SCRIPT" "$LOG" >clean
    # Without threads, the cut instruction's method is whole and comes first.
    { echo 'OpenJDK 64-Bit Server VM warning: PrintAssembly is enabled' && sed '/: imul/,$d' "$LOG" && lines 'the program says hello' '  0x00007f1000001039: imul   0x14(%r8),%r9d ;*imul' &&
        sed '1,/^(%r8)/d' "$LOG" && sed -n "/thread='2'/,/thread='1'/p" "$LOG"; } | grep -v '^<' >plain
    everything --samples "$SCRIPT" plain | same_rows clean -
    zstd <"$LOG" | everything --samples "$SCRIPT" | same_rows clean -
    damage crlf-bom <"$LOG" | everything --samples "$SCRIPT" | same_rows clean -
}

@test "a method without a heading is named by its comment" {
    grep -v -e '^<nmethod' -e '^Compiled' -e 'main code' "$LOG" >bare
    same "$(asm-hot -v functions -n 2 --samples "$SCRIPT" bare | pick function)" "$(lines shop.Orders::total '<unknown>')"
}

@test "--hot-threshold lists regions above a fraction or a percentage" {
    regions() {
        asm-hot --quiet --hot-threshold "$1" --samples "$SCRIPT" "$LOG" | pick region | uniq | xargs
    }
    same "$(regions 0.15)" 1
    same "$(regions 14.9%)" '1 2'
    same "$(regions 0)" '1 2 4 5'
    warns 'lower --hot-threshold' asm-hot --hot-threshold 0.9 --samples "$SCRIPT" "$LOG"
    fails 2 'a fraction such as' asm-hot --hot-threshold 5 --samples "$SCRIPT" "$LOG"
}

@test "--merge-margin is in bytes, and --print-margin in lines" {
    same "$(asm-hot -v regions -m total --merge-margin 8 --samples "$SCRIPT" "$LOG" | pick cycles_pct start_address)" \
        "$(lines '67.0000|0x7f1000001030' '3.0000|0x7f1000001020')"
    asm-hot -m total --print-margin 0 --samples "$SCRIPT" "$LOG" | pick address >addresses
    same "$(sed -n '1p; $p' addresses)" "$(lines 0x7f1000001020 0x7f1000001055)"
}

@test "a scope below the margin still counts" {
    echo '1.000000: cycles: 7f1000001030' >one
    same "$(asm-hot -v stacks --print-margin 0 --samples one "$LOG" | pick stack)" \
        'shop.Orders::total;shop.Item::cost;shop.Price::cents'
}

@test "--delay and --length choose by time, and the first sample stays" {
    same "$(asm-hot -v meta --delay 480 --length 140 --samples "$SCRIPT" "$LOG" | pick key value | grep total)" 'cycles total|16'
    same "$(asm-hot -v functions --delay 480 --length 140 --samples "$SCRIPT" "$LOG" | pick cycles_pct function)" \
        "$(lines '93.7500|shop.Tax::rate' '6.2500|shop.Orders::total')"
    fails 1 'need the field time' asm-hot --delay 1 --samples <(cut -d: -f2- "$SCRIPT") "$LOG"
    fails 1 'has no times' asm-hot --delay 1 --samples "$ASM/digest.tsv" "$ASM/digest.objdump"
}

@test "each event has a column, whatever its modifiers" {
    sed 's|cycles:u|cpu_core/cycles/u|; p; /2000 /!d; s|cpu_core/cycles/u|sched:switch|' "$SCRIPT" >two
    same "$(asm-hot -v functions -m Tax --samples two "$LOG" | pick cycles_pct sched_switch_pct)" '15.0000|100.0000'
    fails 1 'limit of 256' asm-hot --samples <(seq 257 | sed 's/.*/1.000000: e&: 100/') "$LOG"
}

@test "rows of bytes get the samples inside them" {
    lines 'Compiled method (c2) 1 2 4 a.B::m (1 bytes)' ' main code [0x1000,0x1040] = 64' '  0x1000: ;*iadd' \
        '  0x1000: 448b 5608 | 49bb 0000' '  0x1008: 448b 5608 | 49bb 0000' >bytes
    printf '1.000000: cycles: %s\n' 1000 1003 1008 100b 100d >script
    warns 'lacked hsdis' asm-hot --samples script bytes
    same "$(pick cycles_pct <stdout)" "$(lines 40.00 60.00)"
}

@test "a generated log: three loops of 40, and the report reads back" {
    for seed in 1 2 3; do
        "$ROOT/tests/bench/hotspot-log.sh" 2 log script $seed
        same "$(asm-hot --strict -v loops --samples script log | pick length | xargs)" '40 40 40'
        asm-hot --samples script log | sampled >got
        awk 'NR == FNR { listed[$1]; next } "0x" $3 in listed { count["0x" $3]++ }
             END { for (a in count) printf "%s|%.2f\n", a, count[a] / 17 }' FS='|' got FS=' ' script | sort | same_rows got -
        asm-hot --report --hot-threshold 0.002 --samples script log >report
        same_rows <(asm-hot --hot-threshold 0.002 --samples - log <script) <(asm-hot <report)
        contains "$(cat report)" 'warm regions...>'
    done
}

@test "a position-independent program is joined to its listing by any fields" {
    annotated >wanted
    # shellcheck disable=SC2016 # awk's fields
    for fields in '$0' '$3, $5, $6, $7, $8' '$6, $7'; do
        for offsets in '' 's/+0x[0-9a-f]*//'; do
            awk "{ print $fields }" "$ASM/digest.script" | sed "$offsets" >script
            asm-hot --strict --samples script "$ASM/digest.objdump" | sampled | same_rows wanted -
        done
    done
    # A sample without a symbol has moved as far as its neighbours.
    sed 's/fold+0x[0-9a-f]*/[unknown]/' "$ASM/digest.script" >script
    asm-hot --strict --samples script "$ASM/digest.objdump" | sampled | same_rows wanted -
    same "$(asm-hot -v functions --samples script "$ASM/digest.objdump" | pick function)" "$(lines digest fold)"
}

@test "call chains count their first frame" {
    leaves=$(grep -A1 'cpu-clock' "$ASM/digest.chains" | grep -c ' digest+0x')
    all=$(grep -c 'cpu-clock' "$ASM/digest.chains")
    same "$(asm-hot --strict -v loops -m digest --samples "$ASM/digest.chains" "$ASM/digest.objdump" | cut -f1 | tail -n 1)" \
        "$(awk "BEGIN { printf \"%.4f\", 100 * $leaves / $all + 1e-9 }")"
}

@test "Callgrind's counts, with inlining from the line tables" {
    # Each of 1,000 rounds runs the loop once, and three instructions of mix.
    all=$(total <"$ASM/digest.tsv")
    same "$(asm-hot --strict -v stacks -m mix --samples - "$ASM/digest.objdump" <"$ASM/digest.tsv" | pick Ir_pct stack)" \
        "$(awk "BEGIN { printf \"%.4f|digest;mix\", 100 * 3000 / $all }")"
    same "$(lines $'address\tobject' 0x11c{6,6,c}$'\tdigest' | asm-hot --samples - "$ASM/digest.objdump" | sampled)" \
        "$(lines '0x11c6|66.67' '0x11cc|33.33')"
}

@test "an executable is disassembled, however it is given" {
    build -fPIE -pie
    valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=callgrind.out ./digest 200000
    cg-sort -v instructions callgrind.out >table
    objdump -d -l --inlines digest >listing
    asm-hot --strict --samples - listing <table | grep -v $'^0\t' >wanted
    contains "$(pick function inlined line <wanted)" 'digest|mix|7'
    cp digest ./-renamed && cp digest @file && zstd -q digest
    for program in digest -renamed @file digest.zst; do
        asm-hot --strict --samples - -- $program <table | grep -v $'^0\t' | same_rows wanted -
    done
    asm-hot --strict --samples - <table | grep -v $'^0\t' | same_rows wanted -
}

@test "perf.data: a program and its library agree with perf's own counts" {
    cc -O2 -g -fPIC -shared -Dmain=start "$ASM/digest.c" -o libdigest.so
    echo 'unsigned digest(unsigned); int main(void) { volatile unsigned n = 0;
          while (n < 30000000) n++; return digest(n) == 1; }' | cc -O1 -xc - -xnone -fPIE -pie "$PWD/libdigest.so" -o main
    record -g -o perf.data ./main
    asm-hot --hot-threshold 2% --samples perf.data main >out
    contains "$(pick function inlined <out)" 'digest|mix'
    contains "$(pick function <out)" main
    perf script -G -F ip,sym -i perf.data | awk '{ all++ } $2 == "digest" { n++ } END { printf "%.4f\n", 100 * n / all + 1e-9 }' >wanted
    asm-hot -v functions -m '^digest$' --samples perf.data main | pick cpu_clock_pct | same_rows wanted -
    zstd <perf.data | asm-hot --hot-threshold 2% --samples - | sampled | same_rows <(sampled <out) -
    strip libdigest.so main
    asm-hot --hot-threshold 2% --samples perf.data main | sampled | same_rows <(sampled <out) -
}

@test "a program that was built again is refused" {
    build -O0 -falign-functions=256
    fails 1 'do not fit the samples' asm-hot --samples "$ASM/digest.script" digest
    [ ! -s stdout ]
}

@test "a missing or failing program is named" {
    build
    printf 'PERFILE2 and no more' >perf.data
    fails 1 'perf is needed' env PATH="$BUILD/bin" asm-hot --samples perf.data digest
    fails 1 'objdump is needed' env PATH="$BUILD/bin" asm-hot --samples "$ASM/digest.script" digest
    fails 1 'perf failed with status' asm-hot --samples perf.data digest
    head -c 20 digest >stump
    fails 1 'stump: the executable is damaged or cut off' asm-hot --samples "$ASM/digest.script" stump
}

@test "samples and code that do not belong together" {
    warns 'there is no code for region 1' asm-hot --samples "$ASM/digest.script" "$LOG"
    warns 'no sample lies in this' asm-hot --samples "$SCRIPT" "$LOG" "$ASM/digest.objdump"
    warns 'lie between its instructions' asm-hot --samples <(sed 's/1039 /103a /' "$SCRIPT") "$LOG"
}

@test "bad samples and a log that is cut off fail, and keep what was whole" {
    fails 1 'the log is cut off' asm-hot -v functions --samples "$SCRIPT" <(head -n -3 "$LOG")
    same "$(total <stdout)" 100
    fails 1 ':3: a sample has no address' asm-hot --samples <(sed '3s/7f1.*/oops/' "$SCRIPT") "$LOG"
    fails 1 'no column address' asm-hot --samples <(lines $'Ir\tfunction' $'1\tf') "$LOG"
    fails 1 'a row has no address' asm-hot --samples <(lines $'Ir\taddress' $'1\t') "$LOG"
    fails 1 'negative' asm-hot --samples <(lines $'Ir\taddress' $'-1\t0x1') "$LOG"
    fails 1 'overflows' asm-hot --samples <(lines $'Ir\taddress' $'9223372036854775807\t0x1' $'1\t0x2') "$LOG"
    fails 1 'holds no samples' asm-hot --samples <(lines $'Ir\taddress') "$LOG"
}

@test "an input in the wrong place says where it belongs" {
    fails 1 'name it with --samples' asm-hot "$SCRIPT"
    fails 1 'name those with --samples' asm-hot "$LOG"
    fails 1 'pipe in the output of asm-hot -v functions,stacks --samples' prof-tree "$LOG"
    contains "$(asm-hot -v functions,stacks --samples "$SCRIPT" "$LOG" | prof-tree)" 'shop.Orders::total'
    fails 1 'leave out --samples' asm-hot --samples "$SCRIPT" "$REPORT"
    fails 1 'belongs among the operands' asm-hot --samples "$LOG" "$SCRIPT"
    printf 'PERFILE2' >perf.data
    for input in perf.data "$SCRIPT" "$ASM/digest.chains"; do
        fails 1 'use stack-cat' massif-cat "$input"
    done
    for input in "$LOG" "$REPORT" "$ASM"/digest.{stdio,stdio2,objdump}; do
        fails 1 'use asm-hot' massif-cat "$input"
    done
    lines 'It took 12.50% longer at 0x10: why?' '# Event count (approx.): 5' >prose
    fails 1 'not a profile or report' asm-hot prose
}

@test "a period, an addr or a thread's id is not the sample's address" {
    for fields in 'p  2525   824.884471:     250000 ' '    250000 ' 'p 1 1.000001: 250000 cpu-clock:                0' '12525 '; do
        same "$(asm-hot -v regions --samples - <<<"$fields     55b3122ff13f hot+0x16 (/p) insn: 48" | pick function start_address)" \
            'hot|0x55b3122ff13f'
    done
    printf '1.000001: %s/period=5/: 401136 hot\n' cycles cache-misses >script
    same "$(asm-hot -v functions --samples script </dev/null | pick cycles_pct cache_misses_pct)" '100.0000|100.0000'
}

@test "a recording may lack times, and its first event is that of -e" {
    build
    record -e page-faults/period=1/u --per-thread -o perf.data ./digest
    same "$(asm-hot -v functions --samples perf.data | head -n 1 | cut -f1,2)" $'cpu_clock_pct\tpage_faults_pct'
}

@test "a view without listings does not wait for code on standard input" {
    mkfifo silent
    warns 'no code has come' timeout 20 asm-hot -v functions --samples "$ASM/digest.script" <>silent
    same "$(pick function <stdout)" "$(lines digest fold)"
    warns '--mod-filename changes nothing' asm-hot --mod-filename s/a/b/ "$REPORT"
}

@test "a report given as samples is not sent in a circle" {
    cp "$REPORT" jmh.log
    fails 1 "read by itself, as in 'asm-hot jmh.log'" asm-hot --samples jmh.log jmh.log
}
