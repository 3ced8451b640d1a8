#!/usr/bin/env bats
# gprof-flat on gmon.out files. The calls expected of solver follow from solver.c.
load ../helpers
load helpers

# Four functions of 64 bytes from address 4096, in 4-byte bins.
describe() {
    lines "machine ${1:-8} ${2:-little}" "code ${3:-.text} 4096 256" 'symbol 4096 main' 'symbol 4160 parse' \
        'symbol 4224 parse.isra.0 local' 'symbol 4288 emit' 'symbol 4352 etext global label' >description
    forge elf prog
}

PROFILE=('histogram 4096 4352 64 100' 'hit 1 10' 'hit 20 20' 'hit 40 30' 'hit 50 40'
    'arc 4100 4164 1' 'arc 4170 4228 5' 'arc 4104 4292 1' 'arc 4230 4292 3')

times() {
    gprof-flat "$@" | pick function self_s incl_s calls
}

TIMES=$(printf '%s\n' 'emit|0.40|0.40|4' 'parse.isra.0|0.30|0.60|5' 'parse|0.20|0.80|1' 'main|0.10|1.00|')

@test "calls, recursion and cycles of a recorded program" {
    same "$(gprof-flat --exclude main "${SOLVER[@]}" | pick function calls recursive_calls cycle | sort)" \
        "$(lines 'fibonacci|1|21890|' 'is_even|2600|0|1' 'is_odd|2500|0|1' 'work|5100|0|')"
    same "$(gprof-flat -v calls "${SOLVER[@]}" | pick calls caller callee)" \
        "$(lines '21890|fibonacci|fibonacci' '2600|is_even|work' '2500|is_even|is_odd' '2500|is_odd|is_even' \
            '2500|is_odd|work' '100|main|is_even' '1|main|fibonacci')"
    same "$(gprof-flat -v graph -m whole "${SOLVER[@]}" | pick function calls recursive_calls cycle)" \
        '<cycle 1 as a whole>|100|5000|1'
    same "$(gprof-flat -v calls -n 1 -w callee=work "${SOLVER[@]}" | pick calls)" 2600
    same "$(gprof-flat -z -m unused "${SOLVER[@]}" | pick function self_s calls)" 'unused|0.00|'
}

@test "time passes to callers in proportion to their calls" {
    describe
    forge gnu gmon.out "${PROFILE[@]}"
    same "$(times prog)" "$TIMES"
    same "$(gprof-flat -v calls -m emit prog | pick caller incl_s)" "$(lines 'parse.isra.0|0.30' 'main|0.10')"
    same "$(gprof-flat -m isra prog | pick self_s_per_call incl_s_per_call)" '0.06|0.12'
    same "$(gprof-flat -v meta prog | pick key value)" "$(lines 'executable|prog' 'file|gmon.out' 'unit|seconds' \
        'sample_period|0.01' 'sample_bytes|4' 'samples|100' 'total|1.00' 'overhead|0.00' 'calls|10')"
}

@test "tables credit a split function's pieces, and the report follows gprof" {
    describe
    forge gnu gmon.out "${PROFILE[@]}"
    same "$(times --symbols gprof -m parse prog)" 'parse|0.50|0.80|1'
    equals_gprof prog
    contains "$(gprof-flat --report --symbols all -p prog)" '5    60.00   120.00  parse.isra.0'
}

@test "every form, word size and byte order" {
    for size in 4 8; do
        for order in little big; do
            describe "$size" "$order" .flash.text
            for form in gnu bsd old; do
                forge "$form" gmon.out "${PROFILE[@]}"
                same "$(times --quiet prog)" "$TIMES"
            done
        done
    done
    warns '100 a second is assumed' gprof-flat prog
}

@test "Thumb functions start one below their symbols" {
    lines 'machine 4 little 40' 'code .text 4096 16' 'symbol 4097 first' "symbol 4096 \$t local label" \
        'symbol 4105 second' >description
    forge elf prog
    forge gnu gmon.out 'arc 4098 4104 7'
    same "$(gprof-flat -v calls prog | pick caller callee calls)" 'first|second|7'
}

@test "a histogram alone, in another unit, with samples outside every function" {
    describe 4
    forge gnu gmon.out 'histogram 4000 4400 75 1 cycles' 'hit 0 6' 'hit 20 900'
    same "$(gprof-flat prog | pick function self_cycles incl_cycles calls self_cycles_per_call)" \
        "$(lines 'main|900|||' '(other)|6|||')"
    equals_gprof prog
    fails 1 'holds no call graph' gprof-flat --report -q prog
}

@test "arcs alone leave the times unknown" {
    describe
    forge gnu gmon.out 'arc 4100 4164 2'
    same "$(times prog)" 'parse|||2'
    equals_gprof prog
    fails 1 'holds no samples' gprof-flat --report -p prog
}

@test "the profiler's own time is overhead" {
    describe
    forge elf prog 'symbol 4320 mcount'
    forge gnu gmon.out "${PROFILE[@]}" 'hit 60 7'
    same "$(times prog)" "$TIMES"
    same "$(gprof-flat -v meta -w key=overhead prog | pick value)" 0.07
}

@test "files are summed, wherever they lie" {
    describe
    forge gnu gmon.out "${PROFILE[@]}"
    forge bsd bsd.out "${PROFILE[@]}"
    tar -czf runs.tgz gmon.out bsd.out
    zstd -q prog
    same "$(times -m emit prog.zst runs.tgz - <gmon.out)" 'emit|1.20|1.20|12'
    forge gnu low.out 'histogram 4096 4160 16 100' 'hit 1 10'
    forge gnu high.out 'histogram 4288 4352 16 100' 'hit 1 20' 'arc 4100 4292 4294967295' 'arc 4104 4292 4294967295'
    same "$(times prog low.out high.out)" "$(lines 'emit|0.20|0.20|8589934590' 'main|0.10|0.30|')"
    equals_gprof prog low.out high.out high.out
}

@test "a file that cannot be added is left out whole" {
    describe
    forge gnu gmon.out "${PROFILE[@]}"
    while IFS='|' read -r histogram message; do
        forge gnu other.out "histogram $histogram" 'hit 1 1' 'arc 4100 4164 1'
        fails 1 "$message" gprof-flat prog gmon.out other.out
        same "$(pick function self_s incl_s calls <stdout)" "$TIMES"
    done < <(lines '4096 4352 64 1000|sampling rate' '4096 4352 32 100|differ in width' '4100 4356 64 100|overlap')
}

@test "run-time addresses are named, and --load-address mends them" {
    read -r high < <(od -An -tu8 -j29 -N8 "$GPROF/solver.gmon")
    : >description
    forge gnu gmon.out "histogram 1048576 $((1048576 + high)) $((high / 4)) 100"
    fails 1 'give --load-address 0x100000' gprof-flat "$GPROF/solver"

    describe
    forge gnu gmon.out 'histogram 69632 69888 64 100' 'hit 50 40' 'arc 69640 69828 3'
    fails 1 'run-time addresses' gprof-flat prog
    same "$(times --load-address 0x10000 prog)" 'emit|0.40|0.40|3'
    fails 1 'need the right --load-address' "$LINKS/gprof" prog
    contains "$("$LINKS/gprof" -p --load-address 0x10000 prog)" '0.40        3   133.33   133.33  emit'
    fails 2 'a hexadecimal address' gprof-flat --load-address high prog
}

@test "the wrong executable is named" {
    cc -O0 -pg "$GPROF/solver.c" -o rebuilt
    fails 1 'another executable' gprof-flat rebuilt "$GPROF/solver.gmon"
    [ ! -s stdout ]
    sed 's/return 0;/return is_odd(1) + is_odd(2) + is_odd(3);/' "$GPROF/solver.c" | cc -O0 -pg -xc - -o changed
    ./changed
    fails 1 'does not match rebuilt: another executable or another build' gprof-flat rebuilt
    describe 4
    fails 1 'a 32-bit little-endian executable' gprof-flat prog "$GPROF/solver.gmon"
    describe 8 big
    fails 1 'a 64-bit big-endian executable' gprof-flat prog "$GPROF/solver.gmon"
    forge gnu gmon.out 'arc 10 20 1'
    fails 1 'most calls go to no function' gprof-flat prog
    forge gnu gmon.out 'arc 10 20 1' 'arc 4100 4164 1' 'arc 10 4164 1'
    warns '1 of 3 arcs are left out' gprof-flat -v calls prog
    same "$(pick caller <stdout)" "$(lines '(other)' main)"
}

@test "arcs that end where mcount is not called betray a rebuilt executable" {
    { cat "$GPROF/solver.gmon" && printf '\1\100\11\0\0\0\0\0\0\101\11\0\0\0\0\0\0\1\0\0\0'; } >gmon.out
    warns 'probably been rebuilt' gprof-flat "$GPROF/solver"
}

@test "an executable that is missing, stripped, cut or unlinked" {
    fails 1 'needs the ELF executable' gprof-flat "$GPROF/solver.gmon"
    fails 1 'gmon.out: No such file' gprof-flat "$GPROF/solver"
    fails 1 'a.out: No such file' "$LINKS/gprof"
    cc -s -pg "$GPROF/solver.c" -o stripped
    fails 1 'stripped of its symbols' gprof-flat stripped "$GPROF/solver.gmon"
    cc -c "$GPROF/solver.c"
    fails 1 'not a linked executable' gprof-flat solver.o "$GPROF/solver.gmon"
    for size in 20 100 5000 9000; do
        head -c "$size" "$GPROF/solver" >part
        fails 1 'damaged or cut off' gprof-flat part "$GPROF/solver.gmon"
    done
}

@test "a damaged file gives its whole records" {
    describe
    forge gnu whole "${PROFILE[@]}"
    head -c -5 whole >gmon.out
    fails 1 'cut off in an arc' gprof-flat -v calls prog
    same "$(total <stdout)" 7
    { cat whole && printf '\7'; } >gmon.out
    fails 1 "byte $(wc -c <whole): no record has the tag 7" gprof-flat prog
    same "$(pick function self_s incl_s calls <stdout)" "$TIMES"
    head -c 100 whole >gmon.out
    fails 1 'cut off in a histogram' gprof-flat prog
    head -c 20 whole >gmon.out
    fails 1 'neither a histogram nor arcs' gprof-flat prog
    { cat whole && printf '\2\1\0\0\0' && head -c 16 /dev/zero; } >gmon.out
    warns 'basic-block counts are not used' gprof-flat prog
}

@test "limits: billions of bins, and counts beyond 64 bits" {
    describe
    forge gnu gmon.out "${PROFILE[@]}"
    printf '\377\377\377\377' | dd of=gmon.out bs=1 seek=37 conv=notrunc status=none
    fails 1 'claims more bins' gprof-flat prog
    half="arc 4100 4164 $((1 << 62))"
    forge bsd gmon.out "${PROFILE[0]}" "$half"
    same "$(gprof-flat prog | pick calls)" $((1 << 62))
    fails 1 'signed 64 bits' gprof-flat prog gmon.out gmon.out
    forge bsd gmon.out "${PROFILE[0]}" "$half" "$half"
    fails 1 'signed 64 bits' gprof-flat prog
}

@test "a chain of 300,000 calls, open and closed" {
    awk 'BEGIN {
        print "machine 4 little\ncode .text 0 2400000\nhistogram 2399992 2400000 1 100\nhit 0 50"
        for (i = 0; i < 300000; i++) print "symbol", 8 * i, "f" i
        for (i = 1; i < 300000; i++) print "arc", 8 * i - 2, 8 * i + 2, 1
    }' >description
    forge elf prog
    forge gnu gmon.out
    same "$(gprof-flat -v graph -m '^f0$' prog | pick incl_s)" 0.50
    printf '\1\376\236\44\0\12\0\0\0\1\0\0\0' >>gmon.out
    same "$(gprof-flat --report --symbols all prog gmon.out gmon.out | gprof-flat -v graph -m whole |
        pick calls recursive_calls self_s)" '2|599998|1.00'
}

@test "generated profiles: the report is gprof's, and self times add up" {
    for seed in {1..40}; do
        echo "seed $seed"
        generate "$seed"
        equals_gprof prog
        gprof-flat --quiet -v functions,meta prog | awk -F'\t' '
            NF == 9 { sum += $1 }
            $1 == "total" { is_right = (sum - $2) ^ 2 < 1e-8 }
            END { exit !is_right }'
    done
    equals_gprof -z prog
}

@test "generated profiles: a report read back has the same calls and entries" {
    for seed in {41..60}; do
        echo "seed $seed"
        generate "$seed"
        gprof-flat --quiet --report prog >report
        for query in 'functions function calls' 'graph index function calls recursive_calls cycle'; do
            read -ra words <<<"$query"
            same_rows <(gprof-flat --quiet --symbols gprof -v "${words[0]}" prog | pick "${words[@]:1}" | sed 's/|0$/|/' | sort) \
                <(gprof-flat --quiet -v "${words[0]}" report | pick "${words[@]:1}" | sed 's/|0$/|/' | sort)
        done
        same_rows <(gprof-flat --quiet --symbols gprof -v calls --exclude '^mcount' prog | pick calls caller callee) \
            <(gprof-flat --quiet -v calls --exclude '^mcount' report | pick calls caller callee)
    done
}

@test "the link equals gprof -b on C, with each flag" {
    for flags in '-O0 -pie' '-O2 -g -no-pie' '-O0 -static'; do
        read -ra words <<<"$flags"
        cc "${words[@]}" -pg "$GPROF/solver.c"
        ./a.out
        equals_gprof
    done
    for flag in -p -q -P -Q -z -bz --flat-profile --no-graph; do
        equals_gprof "$flag" a.out gmon.out
    done
    equals_gprof -p -q a.out gmon.out gmon.out
}

@test "the link equals gprof -b on C++" {
    g++ -O0 -pg "$GPROF/shapes.cc"
    ./a.out
    equals_gprof
    equals_gprof --no-demangle
    g++ -O2 -g -pg "$GPROF/shapes.cc"
    ./a.out
    equals_gprof
    same "$(gprof-flat -n 1 a.out | pick function calls | sed 's/ \[clone.*]//')" \
        'shapes::grind(shapes::Box const&, int)|40'
}

@test "Rust names are demangled" {
    lines 'code .text 4096 64' 'symbol 4096 _ZN4demo4main17h0123456789abcdefE' \
        'symbol 4128 _RNvCs1234_4demo5parse' >description
    forge elf prog
    forge gnu gmon.out 'arc 4100 4132 1'
    same "$(gprof-flat -v calls prog | pick caller callee)" 'demo::main|demo::parse'
}

@test "flags that the link lacks, or that need --report, are refused by name" {
    fails 2 'unknown option -l' "$LINKS/gprof" -l "${SOLVER[@]}"
    fails 2 --annotated-source "$LINKS/gprof" --annotated-source "${SOLVER[@]}"
    fails 2 '--graph needs --report' gprof-flat -q "${SOLVER[@]}"
    fails 2 '--top cannot be combined' gprof-flat --report -n 3 "${SOLVER[@]}"
}

@test "a name cannot send control bytes to a terminal" {
    lines 'code .text 4096 64' $'symbol 4096 bell\a' 'symbol 4128 leaf' >description
    forge elf prog
    forge gnu gmon.out 'arc 4100 4132 1'
    contains "$(script -qec 'gprof-flat --report prog' /dev/null)" 'bell\x07 ['
}
