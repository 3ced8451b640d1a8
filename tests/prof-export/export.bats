#!/usr/bin/env bats
# prof-export, with each format read back by a program that is not ours.
# shellcheck disable=SC1003 # some names end in a backslash
load ../helpers
load helpers

STACKS=$FIXTURES/export/stacks.tsv
GRAPH=$FIXTURES/export/graph.tsv
HEAP=$FIXTURES/massif/indexer.out
HEAP_TOTAL=434880

# The labels of a DOT graph as Graphviz understood them: "node LINE/LINE" and "edge FROM TO LINE".
drawn() {
    dot -Tjson | jq -r '
        def label_of: [._ldraw_[]? | select(.op == "T").text | ltrimstr(" ")];
        .objects as $nodes | ($nodes[] | "node " + (label_of | join("/"))),
        (.edges[]? | "edge \($nodes[.tail] | label_of[0]) \($nodes[.head] | label_of[0]) " + (label_of | join("/")))' |
        sort
}

# annotated FILE [OPTION]...: callgrind_annotate's rows, as "COST NAME".
annotated() {
    callgrind_annotate --auto=no --threshold=100 --show-percs=no "$@" | awk '/^ *[0-9]/ { gsub(",", "", $1); $1 = $1; print }' | sort -k2
}

@test "folded stacks are summed over threads and files, and sorted" {
    same "$(prof-export --to folded "$STACKS" "$STACKS")" \
        "$(lines 'main 20' 'main;parse 40' 'main;parse;lex 60' 'main;walk;walk 30' 'main;walk;walk;walk 50')"
    same "$(table 'n|stack' '1|b' '0.25|a;x' '2|' '0|c' '|d' '-1.5|a' | prof-export --to folded)" \
        "$(lines '(other) 2.00' 'a -1.50' 'a;x 0.25' 'b 1.00')"
}

@test "every format keeps a profile's total, however much is folded" {
    for share in 0 20 100; do
        export_heap() { prof-export --min-share "$share" --to "$1" "$HEAP"; }
        same "$(export_heap folded | awk '{ sum += $NF } END { print sum }')" $HEAP_TOTAL
        same "$(export_heap speedscope | jq '.profiles[0].weights | add')" $HEAP_TOTAL
        same "$(export_heap pprof | gzip -d | protoc --decode_raw |
            awk '/^[0-9]/ { field = $1 } field == 2 && $1 == "2:" { sum += $2 } END { print sum }')" $HEAP_TOTAL
        same "$(export_heap svg | svg_paths | awk 'NR > 1 && !/;/ { sum += $1 } END { print sum }')" $HEAP_TOTAL
        same "$(export_heap dot | drawn | tr -d , | awk -F'/self ' '{ sum += $2 } END { print sum }')" $HEAP_TOTAL
        export_heap callgrind >out
        same "$(annotated out | awk '{ sum += $1 } END { print sum }')" $((2 * HEAP_TOTAL))
    done
}

@test "--min-share folds into (other), by default only in dot" {
    same "$(prof-export --to folded --min-share 35 "$STACKS")" \
        "$(lines 'main 10' 'main;parse 20' 'main;parse;(other) 30' 'main;walk;walk 15' 'main;walk;walk;(other) 25')"
    table 'n|stack' '99999|large' '1|tiny' >in.tsv
    contains "$(prof-export --to folded in.tsv)" 'tiny 1'
    contains "$(prof-export --to svg in.tsv | svg_paths)" '1 tiny'
    same "$(prof-export --to dot in.tsv | grep -c tiny)" 0
    same "$(prof-export --to dot --min-share 0 in.tsv | grep -c tiny)" 1
    }

@test "speedscope gets each stack with its weight and unit" {
    same "$(prof-export --to speedscope "$STACKS" | jq -r '.shared.frames as $frames | .profiles[0] |
        "\(.type) \(.unit) \(.endValue)",
        ([.samples, .weights] | transpose[] | "\(.[0] | map($frames[.].name) | join(";")) \(.[1])")')" \
        "$(lines 'sampled microseconds 100' 'main 10' 'main;parse 20' 'main;parse;lex 30' \
            'main;walk;walk 15' 'main;walk;walk;walk 25')"
}

@test "pprof gets its stacks leaf first, and its unit" {
    table 'bytes|stack' '300|top;bottom' | prof-export --to pprof >out
    same "$(gzip -d <out | protoc --decode_raw | tr -s ' \n' ' ')" "$(printf '%s ' \
        '6: "" 6: "bytes" 6: "bytes" 6: "standard input" 1 { 1: 1 2: 2 } 3 { 1: 1 5: 3 7: 1 }' \
        '6: "top" 5 { 1: 1 2: 4 } 4 { 1: 1 2: 1 4 { 1: 1 } }' \
        '6: "bottom" 5 { 1: 2 2: 5 } 4 { 1: 2 2: 1 4 { 1: 2 } }' '2 { 1: "\002\001" 2: 300 }')"
}

@test "decimals become whole numbers of a smaller unit" {
    unit_of() {
        table "$1|stack" "$2|f" | prof-export --to speedscope | jq -r '.profiles[0] | "\(.weights[0]) \(.unit) \(.name)"'
    }
    same "$(unit_of self_s 0.25)" '250 milliseconds ms in standard input'
    same "$(unit_of self_s 0.0001)" '100 microseconds us in standard input'
    same "$(unit_of wait_us 1.5)" '1500 nanoseconds wait_ns in standard input'
    same "$(unit_of cycles_pct 12.34)" '1234 none cycles_pct_x100 in standard input'
    same "$(unit_of Ir 7)" '7 none Ir in standard input'
}

@test "counts stay exact up to the limit, and are refused beyond it" {
    table 'n|stack' '9223372036854775806|a' '1|b' >in.tsv
    contains "$(prof-export --to callgrind in.tsv)" 'totals: 9223372036854775807'
    for format in folded svg pprof callgrind speedscope dot; do
        fails 1 'signed 64 bits' prof-export --to $format in.tsv in.tsv
    done
    fails 1 'signed 64 bits' prof-export --to folded in.tsv <(table 'n|stack' '0.5|c')
    fails 1 'signed 64 bits' prof-export --to pprof <(table 'self_s|stack' '92233720368547758.0|c')
}

@test "a call graph from stacks counts recursion once" {
    same "$(prof-export --to dot "$STACKS" | drawn)" "$(lines 'edge main parse 50' 'edge main walk 40' \
        'edge parse lex 30' 'edge walk walk 40' 'node lex/self 30 (30.00%)' \
        'node main/self 10 (10.00%)/incl 100 (100.00%)' 'node parse/self 20 (20.00%)/incl 50 (50.00%)' \
        'node walk/self 40 (40.00%)')"
    prof-export --to callgrind "$STACKS" >out
    same "$(annotated out)" "$(lines '30 ???:lex' '10 ???:main' '20 ???:parse' '40 ???:walk' '100 PROGRAM TOTALS')"
    contains "$(annotated --inclusive=yes out)" '50 ???:parse'
}

@test "a call graph from functions and calls keeps counts, cycles and equal names" {
    same "$(prof-export --to dot "$GRAPH" | drawn)" "$(lines 'edge even odd 9 calls' 'edge main even 0.74/1 call' \
        'edge main leaf 0.01' 'edge odd even 8 calls' 'edge odd leaf 0.50/1,200 calls' \
        'node even/self 0.20 (20.00%)/9 calls' 'node leaf/self 0.01 (1.00%)' 'node leaf/self 0.50 (50.00%)/1,200 calls' \
        'node main/self 0.25 (25.00%)/incl 1.00 (100.00%)' 'node odd/self 0.04 (4.00%)/9 calls')"
    prof-export --to callgrind "$GRAPH" >out
    same "$(annotated out)" "$(lines '1000 PROGRAM TOTALS' '200 a.c:even' '250 a.c:main' '40 a.c:odd' '500 b.c:leaf' '10 c.c:leaf')"
    same "$(grep -c '^calls=1 ' out) $(grep -c '^calls=1200 ' out)" '2 1'
}

@test "a cycle is pruned as a whole" {
    same "$(prof-export --to dot --min-share 60 "$GRAPH" | drawn | cut -d/ -f1,2 | grep ^node)" \
        "$(lines 'node (other)/self 0.51 (51.00%)' 'node even/self 0.20 (20.00%)' 'node main/self 0.25 (25.00%)' \
            'node odd/self 0.04 (4.00%)')"
}

@test "a small call is drawn only where it is the way into a function" {
    table 'n|stack' '50|a;shared' '1|b;shared' '49|b' | prof-export --to dot --min-share 10 | drawn >out
    same "$(grep ^edge out)" 'edge a shared 50'
}

@test "functions and calls may come in either order, and from two files" {
    sed '/^$/,$d' "$GRAPH" >functions.tsv
    sed '1,/^$/d' "$GRAPH" >calls.tsv
    same "$(prof-export --to dot calls.tsv functions.tsv | drawn)" "$(prof-export --to dot "$GRAPH" | drawn)"
    fails 1 '-v functions,calls' prof-export --to dot calls.tsv
    fails 1 'give them apart' prof-export --to dot functions.tsv "$STACKS"
}

@test "two views of one profile count once" {
    massif-cat -v snapshots,functions,stacks,tree,meta --snapshot max "$HEAP" >all.tsv
    contains "$(prof-export --to callgrind all.tsv)" "totals: $HEAP_TOTAL"
    table 'n|function' '5|f' '' 'n|line|function' '2|1|f' '3|2|f' >in.tsv
    warns 'left out a second view' prof-export --to callgrind in.tsv
    contains "$(cat stdout)" 'totals: 5'
}

@test "what does not add up is refused" {
    fails 1 'different snapshots' prof-export --to folded --snapshot all --quiet "$HEAP"
    is_empty "$(cat stdout)"
    fails 1 'shares of different reports' prof-export --to folded <(table 'a_pct|stack|source' '60|f|x' '70|f|y')
    fails 1 'shares of different reports' prof-export --to folded <(table 'a_pct|stack|benchmark' '60|f|x' '70|f|y')
    fails 1 'no cost incl_s that adds up; --cost can be self_s' prof-export --to dot --cost incl_s "$GRAPH"
    fails 1 'no cost self_us' prof-export --to folded "$STACKS" "$HEAP"
    fails 1 'no table of functions, calls or stacks' prof-export --to dot -v tree "$HEAP"
}

@test "--cost picks the column" {
    same "$(table 'Ir|D1_mr|stack' '5|2|f' | prof-export --to folded --cost D1-mr)" 'f 2'
    same "$(table 'stack|Ir|Dr' 'f|5|2' | prof-export --to folded)" 'f 5'
}

@test "stacks are not guessed from a call graph" {
    for format in folded svg pprof speedscope; do
        fails 1 '--separate-callers' prof-export --to $format "$GRAPH"
        same "$(wc -c <stdout)" 0
    done
}

@test "a flame graph refuses negative costs" {
    table 'delta|stack' '5|f' '-2|f;g' >in.tsv
    fails 1 'negative costs' prof-export --to svg in.tsv
    fails 1 'negative costs' prof-export --to speedscope in.tsv
    contains "$(prof-export --to dot in.tsv | drawn)" 'edge f g -2'
}

@test "renaming merges frames" {
    same "$(table 'n|stack' '1|main;f<int>(int)' '2|main;f<char>(char)' | prof-export --to folded --short-names)" 'main;f 3'
}

@test "a profile without costs is an empty export" {
    table 'n|stack' >in.tsv
    is_empty "$(prof-export --to folded in.tsv)"
    same "$(prof-export --to speedscope in.tsv | jq -c '.profiles[0].samples')" '[]'
    contains "$(prof-export --to svg in.tsv)" 'total 0 n'
    contains "$(prof-export --to dot in.tsv | dot -Tsvg)" 'total 0 n'
    contains "$(prof-export --to callgrind in.tsv)" 'totals: 0'
}

@test "the name after -o may choose the format" {
    for pair in folded:folded svg:svg pprof:pb.gz callgrind:callgrind speedscope:json dot:gv; do
        prof-export -o "out.${pair#*:}" "$STACKS"
        prof-export --to "${pair%:*}" "$STACKS" | same_rows - "out.${pair#*:}"
    done
    fails 2 'choose a format' prof-export -o out.txt "$STACKS"
    fails 2 'choose a format' prof-export "$STACKS"
    [ ! -e out.txt ]
}

@test "pprof's bytes are kept from a terminal" {
    run -2 script -qec "prof-export --to pprof '$STACKS'" /dev/null
    contains "$output" 'name a file with -o'
}

@test "names stay text in DOT, JSON, Callgrind and folded stacks" {
    hostile_names >'"\.tsv'
    printable=$(lines '(1) fn=x' '</title><script>document.documentElement.remove()</script>' 'a]]>&lt;"b\N\' \
        'two\nlines;\x1b[31m\xff')
    same "$(prof-export --to dot '"\.tsv' | drawn | sed 's/^node //; s|/self.*||')" "$printable"
    prof-export --to callgrind '"\.tsv' >out
    same "$(annotated out | sed -n 's/^[0-9] ???://p')" "$printable"
    same "$(prof-export --to folded '"\.tsv' | sed 's/ [0-9]$//')" "${printable//;/\\x3b}"
    same "$(prof-export --to speedscope '"\.tsv' | jq -c '[.name, .shared.frames[2,3].name]')" \
        '["\"\\.tsv","a]]>&lt;\"b\\N\\","two\nlines;\u001b[31m\\xff"]'
}

@test "a name of 1 MB is cut for Graphviz, between characters" {
    awk 'BEGIN { printf "n\tstack\n1\tx"; while (i++ < 500000) printf "\303\251"; print "y" }' >in.tsv
    prof-export --to dot in.tsv | iconv -f UTF-8 -t UTF-8 >out
    contains "$(drawn <out)" 'é...é'
    same "$(prof-export --to folded in.tsv | wc -c)" 1000005
}

@test "100,000 frames are exported, and one more is refused" {
    deep() { awk -v n="$1" 'BEGIN { printf "n\tstack\n1\tf"; while (++i < n) printf ";f%d", i; print "" }'; }
    deep 100000 >in.tsv
    same "$(limited prof-export --to folded in.tsv | tr -cd ';' | wc -c)" 99999
    same "$(limited prof-export --to svg --min-share 0 in.tsv | svg_data | jq '.[0].down.present | length / 3')" 100001
    same "$(limited prof-export --to dot in.tsv | grep -c -e '->')" 99999
    fails 1 'limit of 100,000 frames' prof-export --to folded <(deep 100001)
}

@test "a chain of 300,000 calls is exported" {
    awk 'BEGIN { print "n\tfunction"; for (i = 0; i < 300000; i++) print "1\tf" i
        print "\ncalls\tincl_n\tcaller\tcallee"; for (i = 1; i < 300000; i++) print "1\t" 300000 - i "\tf" i - 1 "\tf" i }' >in.tsv
    same "$(limited prof-export --to callgrind in.tsv | grep -c ^calls=)" 299999
}

@test "generated stacks, in any order, fold to the sums that awk finds" {
    awk 'BEGIN { srand(7); print "n\tstack"; split("a aa a:b \303\273 long_name_of_a_frame", names, " ")
        for (i = 0; i < 3000; i++) {
            printf "%d\t", 1 + rand() * 9
            for (depth = int(rand() * 6); depth >= 0; depth--) printf "%s%s", names[1 + int(rand() * 5)], depth ? ";" : "\n"
        } }' >in.tsv
    wanted=$(awk 'NR > 1 { sum[$2] += $1 } END { for (stack in sum) print stack, sum[stack] }' in.tsv | sort)
    same "$(prof-export --to folded in.tsv | sort)" "$wanted"
    same "$(sort -k2 in.tsv | prof-export --to folded | sort)" "$wanted"
}

@test "a method trace keeps its overloads and its counts of calls" {
    trace=$FIXTURES/dmtrace/gallery.trace
    prof-export --quiet --to callgrind "$trace" >out
    contains "$(annotated out)" "$(lines '500 SourceFile:a.a.a (I)Z' '190 SourceFile:a.a.a (La/b;)V')"
    contains "$(prof-export --quiet --to dot "$trace" | drawn)" 'node android.view.View.measure/self 300 (26.09%)/3 calls'
    same "$(prof-export --quiet --to folded --clock wall --thread main -m wait "$trace")" \
        "com.example.Gallery.onCreate;java.lang.Object.wait $((1130 - 360))"
    contains "$(prof-export --quiet --to dot --hide 'Object|View' "$trace" | drawn)" \
        "node com.example.Gallery.onCreate/self $((75 + 300 + 5)) "
}

@test "a Callgrind profile survives the round trip, but has no stacks" {
    lines 'version: 1' 'events: Ir' 'ob=app' 'fl=a.c' 'fn=main' '1 5' 'cob=libc' 'cfi=s.c' 'cfn=puts' 'calls=3 1' '2 30' \
        'ob=libc' 'fl=s.c' 'fn=puts' '1 30' >profile
    same "$(prof-export --to callgrind profile | cg-sort --inclusive | pick function Ir incl_Ir file object)" \
        "$(lines 'puts|30|30|s.c|libc' 'main|5|35|a.c|app')"
    same "$(prof-export --to dot profile | drawn | grep ^edge)" 'edge main puts 30/3 calls'
    fails 1 '--separate-callers' prof-export --to svg profile
}

@test "a call goes to the namesake in its own object" {
    lines 'version: 1' 'events: Ir' 'ob=ld.so' 'fl=???' 'fn=start' '0 5' 'cfn=malloc' 'calls=1 0' '0 7' 'fn=malloc' '0 7' \
        'ob=libc.so' 'fn=work' '0 1' 'cfn=malloc' 'calls=2 0' '0 90' 'fn=malloc' '0 90' >profile
    same "$(prof-export --to callgrind profile | cg-sort --inclusive -m malloc | pick object calls)" \
        "$(lines 'libc.so|2' 'ld.so|1')"
}

@test "gprof's seconds become milliseconds, and a whole cycle is not counted twice" {
    lines 'Flat profile:' '' 'Each sample counts as 0.01 seconds.' '  %   cumulative   self              self     total' \
        ' time   seconds   seconds    calls  ms/call  ms/call  name' ' 100.00      0.25     0.25        1   250.00   250.00  work' >report
    contains "$(prof-export --quiet --to callgrind report)" "$(lines 'events: ms' 'summary: 250')"
    fails 1 'a gprof profile records no stacks' prof-export --to svg report
    contains "$(table 'n|function' '3|<cycle 1 as a whole>' '1|a' '2|b' | prof-export --to callgrind)" 'totals: 3'
}
