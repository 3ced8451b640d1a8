#!/usr/bin/env bats
# prof-export's estimates, inversions, diffs, lines and timelines.
load ../helpers

HEAP=$FIXTURES/massif/indexer.out

prepare() {
    lines 'n|stack' '30|main;parse;lex' '10|main;parse' '35|main;emit;lex' | tr '|' '\t' >stacks
    lines '# callgrind format' 'events: Ir' fl=p.c fn=main '2 4' cfn=a 'calls=1 5' '2 75' cfn=shared 'calls=1 9' '3 25' \
        fn=a '5 0' cfn=shared 'calls=3 9' '6 75' fn=shared '9 40' cfn=leaf 'calls=4 14' '12 60' fn=leaf '14 45' fi=p.h '1 15' >graph
}

@test "stacks are estimated only on request, and the title says so" {
    fails 1 '--separate-callers' prof-export --to folded graph
    same "$(prof-export --to folded --estimate graph)" \
        "$(lines 'main 4' 'main;a;shared 30' 'main;a;shared;leaf 45' 'main;shared 10' 'main;shared;leaf 15')"
    contains "$(prof-export --to svg --estimate graph)" '<title>graph (stacks estimated from the call graph)'
    contains "$(prof-export --to svg --estimate stacks)" '<title>stacks</title>'
    fails 2 'needs a format that holds stacks' prof-export --to dot --estimate graph
}

@test "--focus cuts, and then --invert turns" {
    same "$(prof-export --to folded --invert stacks)" "$(lines 'lex;emit;main 35' 'lex;parse;main 30' 'parse;main 10')"
    same "$(prof-export --to folded --invert --focus parse stacks)" "$(lines 'lex;parse 30' 'parse 10')"
    same "$(prof-export --to folded --invert --focus shared --estimate graph)" "$(lines 'leaf;shared 60' 'shared 40')"
    same "$(prof-export --to folded --max-depth 2 stacks)" "$(lines 'main;emit;(other) 35' 'main;parse 10' 'main;parse;(other) 30')"
    same "$(prof-export --to callgrind --focus parse stacks | cg-sort | pick function n)" "$(lines 'lex|30' 'parse|10')"
    fails 1 'stacks' prof-export --to dot --focus a graph
    cg-sort -v functions,calls graph >table
    fails 1 'need stacks; record them' prof-export --to dot --focus a table
}

@test "--diff gives both costs, of stacks that came and went too" {
    lines 'n|stack' '2.5|main;parse' '7|main;gone' | tr '|' '\t' >old
    same "$(prof-export --to folded --diff old stacks)" \
        "$(lines 'main;emit;lex 0.0 35.0' 'main;gone 7.0 0.0' 'main;parse 2.5 10.0' 'main;parse;lex 0.0 30.0')"
    fails 1 'cannot be compared' prof-export --to folded --diff "$HEAP" stacks
    fails 2 'needs --to svg or --to folded' prof-export --to pprof --diff old stacks
}

@test "shares in a picture are of the whole profile" {
    for filter in --match='^a$' --where=function='^a$' --where=callee=shared; do
        contains "$(prof-export --to dot "$filter" graph)" 'a\nself 0 (0.00%)\nincl 75 (72.12%)'
    done
    contains "$(prof-export --to dot -m '^a$' graph)" 'shared\nself 40 (38.46%)'
    contains "$(sed '/^fn=leaf/,$d' graph | prof-export --to dot)" 'leaf\nincl 60 (57.69%)'
    same "$(prof-export --to callgrind -m '^leaf$' graph | cg-sort | total)" 60
}

@test "a backslash survives in a tooltip" {
    printf 'n\tstack\n1\tTwig\\\\Node\n' | prof-export --to dot | dot -Tsvg | grep -F 'xlink:title="Twig\Node"'
}

@test "the Callgrind and pprof exports keep files and lines" {
    same_rows <(prof-export --to callgrind graph | cg-sort -v lines) <(cg-sort -v lines graph)
    massif-cat -v lines -w line=. --exclude build_tree "$HEAP" | pick file line function self_bytes incl_bytes | sort >wanted
    prof-export --to callgrind "$HEAP" | cg-sort -v lines --inclusive -w line=. --exclude build_tree | pick file line function bytes incl_bytes | sort | same_rows - wanted
    prof-export --to pprof "$HEAP" | stack-cat -v lines -w line=. --exclude build_tree | pick file line function bytes incl_bytes | sort | same_rows - wanted
}

@test "a timeline has each call by the wall clock, and names the threads" {
    lines 'thread 7 ui' 'method 4 A main ()V' 'method 8 A draw ()V' 'enter 7 4 0 0' 'enter 7 8 10 100' 'exit 7 8 20 300' 'exit 7 4 30 1000' |
        "$FIXTURES/dmtrace/pack.sh" 3 >trace
    events() {
        prof-export --to chrome "$@" | jq -c '.traceEvents[] | select(.name != "process_name") | [.tid, .name, .ts // .args.name, .dur]'
    }
    same "$(events trace)" "$(lines '[7,"thread_name","ui",null]' '[7,"A.draw",100,200]' '[7,"A.main",0,1000]')"
    same "$(events --time 200us, -m draw trace | tail -n 1)" '[7,"A.draw",200,100]'
    same "$(prof-export --quiet --to chrome -m nothing trace)" '{"traceEvents":[]}'
    fails 1 'a timeline needs' prof-export --to chrome graph
    fails 1 'a timeline needs' prof-export --to chrome stacks
}

@test "a unit that is spelled out, as speedscope's are, stays a time" {
    lines $'seconds\tstack' $'1.5\tmain;a' | prof-export --to speedscope >out
    same "$(jq -c '.profiles[0] | [.unit, .weights]' out)" '["milliseconds",[1500]]'
    same "$(lines $'seconds\tstack' $'1.5\tmain' | prof-export --to pprof | stack-cat | pick ms function)" '1500|main'
}
