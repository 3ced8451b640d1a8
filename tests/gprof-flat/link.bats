#!/usr/bin/env bats
# The flags of the gprof link, each held against GNU gprof.
load ../helpers
load helpers

@test "symspecs by name, file and line, after each flag" {
    for symspec in work is_even main solver.c solver.c:fibonacci :is_odd solver.c:11 18; do
        for flag in -p -P -q -Q -e -E -f -F -n -N; do
            echo "$flag$symspec"
            equals_gprof "$flag$symspec" "${SOLVER[@]}"
        done
    done
    equals_gprof --flat-profile=work --flat-profile=main --no-graph=work "${SOLVER[@]}"
    equals_gprof -F is_odd -E is_odd -e work "${SOLVER[@]}"
    equals_gprof -P -p "${SOLVER[@]}"
    equals_gprof -p -P "${SOLVER[@]}"
    same "$("$LINKS/gprof" -pwork "${SOLVER[@]}" | awk 'NR > 5 { print $4, $NF }')" '5100 work'
}

@test "arcs are deleted or kept by their two ends" {
    for flags in '-k is_even/work' '-k is_odd/is_even -k main/' '-k /work' -qis_even/work -Qsolver.c/work; do
        read -ra words <<<"$flags"
        equals_gprof "${words[@]}" "${SOLVER[@]}"
    done
    same "$("$LINKS/gprof" -k is_even/work -k is_even/is_odd "${SOLVER[@]}" | gprof-flat -v calls | pick caller | sort -u)" \
        "$(lines fibonacci is_odd main)"
    fails 2 'expected CALLER/CALLEE' "$LINKS/gprof" -k work "${SOLVER[@]}"
}

@test "generated profiles under mixed flags" {
    for seed in {61..75}; do
        generate "$seed"
        mapfile -t names < <(awk '$1 == "symbol" && $4 == "global" { print $3 }' description)
        for flags in "-a -w $((seed * 3)) -m 5" "-E ${names[1]} -f ${names[0]}" "-F ${names[1]} -z" \
            "-P${names[0]} -Q${names[1]} -k ${names[0]}/"; do
            echo "seed $seed: $flags"
            read -ra words <<<"${flags//etext/${names[0]}}"
            equals_gprof "${words[@]}" prog
        done
    done
}

@test "a symspec that cannot apply says so" {
    warns "the symspec 'wrok' matches no function" "$LINKS/gprof" -pwrok "${SOLVER[@]}"
    same_rows stdout <(gprof -b -pwrok "${SOLVER[@]}")
    fails 1 'need a gmon.out file' "$LINKS/gprof" -pwork "$GPROF/solver" "$GPROF/solver.report"
}

@test "-s writes gprof's gmon.sum, and adds to it" {
    for seed in 1 2 3 4; do
        generate "$seed"
        gprof -s prog gmon.out gmon.out
        mv gmon.sum wanted
        is_empty "$("$LINKS/gprof" -s prog gmon.out gmon.out)"
        # gprof leaves the spare bytes of its header unset.
        cmp -i 20 wanted gmon.sum
        "$LINKS/gprof" -s prog gmon.sum gmon.out
        mv gmon.sum got
        gprof -s prog wanted gmon.out
        cmp -i 20 gmon.sum got
    done
}

@test "-s keeps counts that overflow a field, and the old sum if a file is bad" {
    lines 'code .text 4096 128' 'symbol 4096 main' 'symbol 4160 leaf' 'symbol 4224 etext global label' >description
    forge elf prog
    forge gnu gmon.out 'histogram 4096 4224 32 100' 'hit 20 60000' 'arc 4100 4164 4000000000'
    "$LINKS/gprof" -s prog gmon.out gmon.out gmon.out
    same "$(gprof-flat prog gmon.sum | pick function self_s calls)" 'leaf|1800.00|12000000000'
    contains "$(gprof -b -p prog gmon.sum)" '1800.00 12000000000'
    cp gmon.sum before
    head -c -3 gmon.out >cut.out
    fails 1 'gmon.sum is not written' "$LINKS/gprof" -s prog gmon.sum cut.out
    cmp before gmon.sum
}

@test "--demangle takes gprof's styles" {
    long=_Z1fN3abc4LongI$(printf 'N2ns8Type%04dE' {1..80})EE
    lines 'code .text 4096 96' 'symbol 4096 _ZN4demo4main17h0123456789abcdefE' 'symbol 4112 _ZN2ns1fEi' \
        'symbol 4128 _D4demo3runFZv' 'symbol 4144 pack__proc' "symbol 4160 $long" >description
    forge elf prog
    forge gnu gmon.out 'arc 4100 4116 1' 'arc 4100 4132 1' 'arc 4100 4148 1' 'arc 4100 4164 1'
    for style in '' ={auto,gnu-v3,rust,java,dlang,gnat,none}; do
        echo "style $style"
        equals_gprof "--demangle$style" prog
    done
    equals_gprof --no-demangle --demangle prog
    fails 2 "not 'cobol'" "$LINKS/gprof" --demangle=cobol prog
    contains "$(gprof-flat prog)" 'f(abc::Long<ns::Type0001, '
}
