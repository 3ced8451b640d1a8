#!/usr/bin/env bats
# prof-tree. ../common/properties.bats holds it against a reference on random profiles.
load ../helpers

CG=$FIXTURES/cachegrind

prepare() {
    lines 'bytes|stack' '30|main;parse;lex' '20|main;parse;parse;lex' '10|main;parse' '35|main;emit;lex' '5|main' | tr '|' '\t' >stacks
    # a and b both call shared, which spends 40 itself and 60 in leaf.
    # shellcheck disable=SC2094 # the function and the file only share their name
    graph 'main 4 a=85 b=31' 'a 10 shared=75' 'b 6 shared=25' 'shared 40 leaf=60' 'leaf 60' >graph
}

# graph FUNCTION...: a Callgrind profile. Each is "NAME SELF CALLEE=COST...".
graph() {
    lines "$@" | awk 'BEGIN { print "# callgrind format\nevents: Ir" }
        { print "fn=" $1 "\n1 " $2; for (i = 3; i <= NF; i++) { split($i, call, "="); print "cfn=" call[1] "\ncalls=2 1\n1 " call[2] } }'
}

# outline ARGUMENT...: the rows in one line, with a dot for each level and ~ for an estimate.
outline() {
    prof-tree "$@" | awk -F'\t' 'NR > 1 { for (i = 0; i < $(NF - 2); i++) printf "."; printf "%s%s%s ", $(NF - 1), $NF == "measured" ? "=" : "~", $1 }' | sed 's/ $//'
}

@test "stacks give exact trees" {
    same "$(prof-tree stacks | sed -n '1p;3p' | tr '\t' '|')" "$(lines 'incl_bytes|self_bytes|depth|function|basis' '100|5|1|main|measured')"
    same "$(outline stacks)" '(all)=100 .main=100 ..parse=60 ...lex=30 ...parse=20 ....lex=20 ..emit=35 ...lex=35'
    same "$(outline -v callers --max-depth 2 stacks)" '(all)=100 .lex=85 ..parse=50 ...(other)=50 ..emit=35 ...(other)=35 .parse=10 ..main=10 .main=5'
    same "$(outline --min-share 25 stacks)" '(all)=100 .main=100 ..parse=60 ...lex=30 ...(other)=20 ..emit=35 ...lex=35'
    same "$(outline -m emit stacks)" '(all)=35 .main=35 ..emit=35 ...lex=35'
    same "$(outline -n 2 --exclude lex stacks)" '(all)=15 .main=15'
}

@test "--focus starts at the outermost match, and shares stay those of the whole" {
    same "$(outline --focus parse stacks)" '(all)=60 .parse=60 ..lex=30 ..parse=20 ...lex=20'
    same "$(outline -v callers --focus parse stacks)" '(all)=60 .parse=60 ..main=60'
    contains "$(prof-tree --format table --focus emit stacks | grep emit)" 35.0%
    warns "--focus 'nothing' matches nothing" prof-tree --strict --focus nothing stacks
}

@test "a call graph gives an estimate that says where it is one" {
    same "$(outline graph)" '(all)=120 .main=120 ..a=85 ...shared=75 ....leaf~45 ..b=31 ...shared=25 ....leaf~15'
    same "$(outline -v callers --max-depth 2 --min-share 10 graph)" '(all)=120 .leaf=60 ..shared=60 ...(other)~60 .shared=40 ..a~30 ...(other)~30 ..(other)~10 .(other)=20'
    same "$(outline --focus '^(a|leaf)$' graph)" '(all)~100 .a=85 ..shared=75 ...leaf~45 .leaf~15'
    same "$(outline -v callers --focus shared graph)" '(all)=100 .shared=100 ..a=75 ...main=75 ..b=25 ...main=25'
    same "$(outline --hide '^[ab]$' graph)" '(all)=120 .main=120 ..shared=100 ...leaf=60'
    same_rows <(prof-tree graph) <(cg-sort -v functions,calls graph | prof-tree)
}

@test "a cycle is one node, and the caller of its members" {
    graph 'main 10 even=97' 'even 50 odd=300' 'odd 40 even=250 leaf=7' 'leaf 7' >cycle
    same "$(outline cycle)" '(all)=107 .main=107 ..<cycle: even, odd>=97 ...leaf=7'
    contains "$(outline -v callers cycle)" '.odd=40 ..<cycle: even, odd>=40 ...main=40'
}

@test "calls that disagree with their callee, or lead to no block, keep the total" {
    graph 'main 10 f=60 outside=30' 'g 1 f=60' 'f 100' >odd
    same "$(outline odd)" '(all)=141 .main~90 ..f~50 ..outside~30 .g~51 ..f~50'
}

@test "the time does not depend on the number of paths" {
    for ((level = 0; level < 60; level++)); do
        for side in a b; do echo "$side$level 0 a$((level + 1))=500000000000 b$((level + 1))=500000000000"; done
    done >levels
    graph "$(cat levels)" 'a60 1000000000000' 'b60 1000000000000' >ladder
    prof-tree --min-share 0 ladder >rows
    same "$(total self_Ir <rows)" 2000000000000
    same "$(pick depth <rows | sort -n | tail -n 1)" 17
}

@test "Callgrind's stacks are used if they are whole" {
    prof-tree --strict --min-share 0 "$CG/callers.callgrind" >rows
    same "$(pick basis <rows | sort -u)" measured
    same "$(total self_Ir <rows)" "$(sed -n 's/^totals: //p' "$CG/callers.callgrind")"
    lines 'creator: callgrind-3.19.0' 'events: Ir' fn=main "cfn=a'main" 'calls=1 1' '1 9' "fn=a'main" "cfn=b'a" 'calls=1 1' '1 9' \
        "fn=b'a" '1 9' 'totals: 9' >short
    warns 'stacks were cut short' outline short
    same "$(cat stdout)" '(all)=9 .main=9 ..a=9 ...b=9'
}

@test "gprof's call times are estimates from the start" {
    prof-tree "$FIXTURES/gprof/solver.report" >rows
    same "$(awk -F'\t' 'NR > 1 && $3 > 1 { print $5 }' rows | sort -u)" estimated
    same "$(total self_s <rows)" "$(gprof-flat "$FIXTURES/gprof/solver.report" | total)"
}

@test "peek lists the callers, the function and its callees" {
    same "$(prof-tree -v peek --focus '^(shared|b)$' graph | tr '\t' '|')" "$(lines 'incl_Ir|calls|role|function|focus|basis' \
        '75|2|caller|a|shared|measured' '25|2|caller|b|shared|measured' '40|4|self|shared|shared|measured' '60|2|callee|leaf|shared|measured' \
        '31|2|caller|main|b|measured' '6|2|self|b|b|measured' '25|2|callee|shared|b|measured')"
    same "$(prof-tree -v peek --focus parse stacks | pick role function incl_bytes calls)" \
        "$(lines 'caller|main|60|' 'caller|parse|20|' 'self|parse|10|' 'callee|lex|50|' 'callee|parse|20|')"
    same "$(prof-tree -v peek --focus shared --min-share 30 graph | pick function incl_Ir | sed -n 2p)" '(other)|25'
}

@test "peek applies a filter or refuses it" {
    fails 1 '--focus picks its functions' prof-tree -v peek --focus shared --exclude leaf graph
    same "$(prof-tree -v peek --focus parse --exclude lex stacks | pick role function incl_bytes)" \
        "$(lines 'caller|main|10' 'self|parse|10')"
    same "$(prof-tree -v peek --focus main --exclude 'parse|emit' stacks | pick role incl_bytes)" 'self|5'
    prof-tree -v peek --focus parse --hide lex stacks >stdout 2>stderr
    same "$(pick role incl_bytes <stdout | grep self)$(<stderr)" 'self|60'
}

@test "calls without costs share a function by their counts" {
    lines 'n|function' '0|a' '0|b' '100|shared' '' 'calls|caller|callee' '1|a|shared' '9|b|shared' | tr '|' '\t' >counted
    same "$(outline counted)" '(all)=100 .b~90 ..shared~90 .a~10 ..shared~10'
}

@test "a question that cannot be answered says why" {
    fails 1 'record them with valgrind --tool=callgrind' prof-tree "$CG/cachegrind.out"
    fails 1 'record them with' prof-tree -v peek --focus . "$CG/cachegrind.out"
    fails 1 'try --focus or --hide' prof-tree -m a graph
    { cat stacks && echo && cg-sort stacks -v functions; } >both
    fails 1 'the stacks lack; try --match' prof-tree -w function=lex both
    fails 2 'needs --focus' prof-tree -v peek graph
    fails 2 'one view' prof-tree -v tree,callers graph
    fails 2 '--own needs' prof-tree --own x graph
    graph 'main -1 f=2' 'f 2' >negative
    fails 1 'negative costs' prof-tree negative
}

@test "a reader's options are handed on" {
    same "$(prof-tree --cost us --clock wall --time 0,100us "$FIXTURES/dmtrace/gallery.trace" | total self_us)" \
        "$(dmt-cat --clock wall --time 0,100us "$FIXTURES/dmtrace/gallery.trace" | total)"
    same "$(prof-tree --cost self_bytes --own nothing --quiet "$FIXTURES/massif/indexer.out" | pick function)" "$(lines '(all)' '(other)' '(heap overhead)')"
}
