#!/usr/bin/env bats
# gprof-flat -v lines, and the shared options for names and order.
load ../helpers
load helpers

# A program whose lines are known to the byte: 4, 2 and 10 bytes of "first", then 16 of "second".
assemble() {
    lines '.file 1 "src/a.c"' '.file 2 "/usr/b.h"' '.globl _start' '.type first,@function' '_start: first:' \
        '.loc 1 10' '.rept 4; nop; .endr' '.loc 2 7' 'nop; nop' '.loc 1 12' '.rept 10; nop; .endr' \
        '.type second,@function' 'second:' '.loc 1 20' '.rept 16; nop; .endr' |
        cc -g -nostdlib -static -Wl,-Ttext=0x10000 -xassembler - -o prog
    : >description
    forge gnu gmon.out 'histogram 65536 65568 8 100' 'hit 0 5' 'hit 1 30' 'hit 3 2' 'hit 5 40'
}

@test "samples go to their lines, and a bin is shared by bytes" {
    [ "$(uname -m)" = x86_64 ] || skip 'a nop is one byte on x86'
    assemble
    same "$(gprof-flat -v lines prog | pick self_s file line function)" \
        "$(lines "0.40|$PWD/src/a.c|20|second" "0.17|$PWD/src/a.c|12|first" '0.15|/usr/b.h|7|first' "0.05|$PWD/src/a.c|10|first")"
    same "$(gprof-flat -v lines --mod-filename 's/.*\///' --mod-funcname 's/^f/F/' --sort line prog | pick file line function)" \
        "$(lines 'b.h|7|First' 'a.c|10|First' 'a.c|12|First' 'a.c|20|second')"
}

@test "the lines of a recorded program add up to its functions" {
    g++ -O2 -g -pg "$GPROF/shapes.cc"
    ./a.out
    gprof-flat -v lines a.out >table
    contains "$(sed -n 2p table)" "$GPROF/shapes.cc"
    same "$(total <table | xargs printf %.4f)" "$(gprof-flat a.out | total | xargs printf %.4f)"
    same "$(gprof-flat -v lines -m '^work$' "${SOLVER[@]}" | total)" "$(gprof-flat -m '^work$' "${SOLVER[@]}" | total)"
}

@test "a report of gprof -l has lines, and other profiles say how to get them" {
    same "$(gprof-flat -v lines -n 1 "$GPROF/solver-lines.report" | pick self_s file line function)" \
        "$(awk 'NR == 6 { split($(NF - 2), place, /[(:]/); print $3 "|" place[2] "|" place[3] "|" $(NF - 3) }' "$GPROF/solver-lines.report")"
    fails 1 'gprof-flat -v lines PROGRAM gmon.out' gprof-flat -v lines "$GPROF/solver.report"
    generate 1
    fails 1 'build it with -g -pg' gprof-flat -v lines prog
    grep -v '^hi' description >arcs && mv arcs description
    forge gnu gmon.out
    fails 1 'lines need samples' gprof-flat -v lines prog
}

# main calls the overloads ns::f(int) and ns::f(long); the second is in a cycle with g.
overloads() {
    lines 'code .text 4096 64' 'symbol 4096 main' 'symbol 4112 _ZN2ns1fEi' 'symbol 4128 _ZN2ns1fEl' 'symbol 4144 g' \
        'symbol 4160 etext global label' >description
    forge elf prog
    forge gnu gmon.out 'histogram 4096 4160 16 100' 'hit 5 10' 'hit 9 20' 'hit 13 25' \
        'arc 4100 4116 2' 'arc 4100 4132 3' 'arc 4134 4148 4' 'arc 4150 4132 1'
    gprof -b --no-demangle prog >report
}

@test "the options for names and order apply to every view, of either input" {
    overloads
    for input in prog report; do
        same "$(gprof-flat --demangle --short-names "$input" | pick self_s calls function cycle)" \
            "$(lines '0.25|4|g|1' '0.20|4|ns::f|1' '0.10|2|ns::f|')"
        same "$(gprof-flat -v calls --demangle --short-names "$input" | pick calls caller callee)" \
            "$(lines '5|main|ns::f' '4|ns::f|g' '1|g|ns::f')"
        same "$(gprof-flat -v graph --demangle --short-names --mod-funcname 's/ns:://' --sort index "$input" | pick function)" \
            "$(lines main '<cycle 1 as a whole>' g f f)"
        same "$(gprof-flat --demangle --sort function "$input" | pick function)" "$(lines g 'ns::f(int)' 'ns::f(long)')"
        same "$(gprof-flat -v calls --sort incl_s -n 2 "$input" | pick incl_s)" "$(lines 0.45 0.10)"
        warns '--mod-filename changes nothing' gprof-flat --mod-filename s/a/b/ "$input"
    done
    contains "$(gprof-flat --demangle --no-demangle prog)" _ZN2ns1fEi
    contains "$(gprof-flat --no-demangle --demangle prog)" 'ns::f(int)'
}

@test "the report demangles, and refuses the other options for names and order" {
    overloads
    same "$(gprof-flat --report --demangle report)" "$(gprof -b prog | sed '/^Index by/,$d')"
    for option in --short-names --mod-{func,file}name=s/a/b/ --sort=calls; do
        fails 2 "${option%=*} cannot be combined with --report" gprof-flat --report "$option" prog
    done
}
