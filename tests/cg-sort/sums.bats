#!/usr/bin/env bats
# Sums that could go wrong: recursion, namesakes, cycles, depths, and what is derived from stacks.
load ../helpers
load helpers

# fib is called once, and calls itself 2 times and then 97 times more.
recursive() {
    profile fl=a.c fn=main '1 10' cfn=fib 'calls=1 1' '2 1000' fn=fib '5 4' '6 6' "cfn=fib'2" 'calls=2 1' '6 990' \
        "fn=fib'2" '5 400' '6 590' "cfn=fib'2" 'calls=97 1' '6 8010'
}

@test "only the outermost of recursive calls count" {
    same "$(recursive | cg-sort -v calls | pick calls incl_Ir caller)" "$(lines '99|990|fib' '1|1000|main')"
    same "$(recursive | sed "s/'2//" | cg-sort -v calls | pick calls incl_Ir)" "$(lines '99|' '1|1000')"
    same "$(recursive | cg-sort -v calls --keep-contexts | pick incl_Ir caller)" "$(lines "|fib'2" '990|fib' '1000|main')"
}

@test "a line's inclusive cost takes in its calls" {
    same "$(recursive | cg-sort -v lines --inclusive --sort line | bars)" \
        "$(lines 'Ir|incl_Ir|file|line|function' '10|10|a.c|1|main' '0|1000|a.c|2|main' '404|404|a.c|5|fib' '596|996|a.c|6|fib')"
    same "$(recursive | sed "s/'2//" | cg-sort -v lines --inclusive -w 'line=6' | pick Ir incl_Ir)" '596|'
    is_empty "$(recursive | cg-sort -v lines --inclusive | cg-sort --by function | pick incl_Ir)"
    contains "$(recursive | cg-sort -v functions,lines --inclusive | bars)" 'Ir|file|line|function'
}

@test "inclusive costs add over runs, and never over namesakes" {
    table 'self_s|incl_s|function|source' '1|5|init|a' '2|4|init|a' '1|3|f|a' '1|4|f|b' >rows
    same "$(cg-sort rows | pick function self_s incl_s)" "$(lines 'init|3|' 'f|2|7')"
    table 'n|incl_n|function' '1|5|f' >run
    same "$(cat run run | cg-sort | pick incl_n)" 10
}

@test "an inclusive report is never summed across its rows" {
    whole=$(declared "$CG/main.callgrind")
    for options in --by=function --by=object --by=source --by=file --mod-funcname=s/.*/one/; do
        cg-sort --quiet "$options" "$CG/inclusive.report" >rows
        is_empty "$(pick incl_Ir <rows | awk -v whole="$whole" '$1 > whole')"
    done
    same "$(cg-sort --quiet -m fibonacci "$CG/inclusive.report" | pick incl_Ir | sort -u)" 2827
}

@test "a cycle as a whole is not added to its members" {
    table 'self_s|function|cycle|index|source' '1.77|<cycle 1 as a whole>|1|3|g' '1.02|b|1|4|g' '0.75|a|1|5|g' '0.16|main||2|g' >graph
    same "$(cg-sort --by source graph | pick self_s)" 1.93
    same "$(cg-sort --by cycle graph | pick self_s)" "$(lines 1.77 0.16)"
    same "$(cg-sort --threshold 50 graph | pick self_s)" "$(lines 1.77 1.02)"
}

@test "a tree's own costs add over its depths, and its inclusive ones do not" {
    table 'incl_n|self_n|depth|function' '10|2|1|f' '8|3|2|g' '5|5|3|f' >rows
    same "$(cg-sort --by function rows | pick function self_n incl_n | sort)" "$(lines 'f|7|' 'g|3|8')"
    cut -f 1,3,4 rows >inclusive
    fails 1 'different depths' cg-sort --by function inclusive
    table 'n|depth|stack' '10|1|f' '8|2|f;g' >stacks
    fails 1 'different depths' prof-export --to folded stacks
}

@test "functions and calls are derived from stacks" {
    table 'self_us|stack|thread' '30|main;parse;lex|a' '20|main;parse;parse;lex|b' '10|main;parse|a' '5|main|a' >stacks
    same "$(cg-sort -v functions stacks | bars)" "$(lines 'self_us|function' '50|lex' '10|parse' '5|main')"
    same "$(cg-sort --inclusive stacks | pick function incl_us)" "$(lines 'lex|50' 'parse|60' 'main|65')"
    same "$(cg-sort -v calls stacks | bars)" "$(lines 'incl_us|caller|callee' '60|main|parse' '50|parse|lex' '20|parse|parse')"
    same "$(cg-sort --by thread,function --inclusive -m parse stacks | pick thread incl_us)" "$(lines 'a|40' 'b|20')"
    same "$(cg-sort -v functions --hide lex --focus parse stacks | pick function self_us)" 'parse|60'
    same "$({ cat stacks && echo && table 'self_us|function' '7|own'; } | cg-sort -v functions | pick function)" own
    table 'n|stack|snapshot' '1|f|1' '2|f|2' >snapshots
    fails 1 'different snapshots' cg-sort -v functions snapshots
}

@test "what a report leaves out has a name among the files" {
    profile fl=a.c fn=f '1 900' fl=b.c fn=g '1 100' | cg-sort --report --no-annotate --threshold 20 >report
    same "$(cg-sort -H -v files report | bars)" "$(lines '900|a.c' '100|(other)')"
}

@test "--where may name a column that only one of the views has" {
    recursive >prof
    same "$(cg-sort -H -v functions,calls -w 'file=a\.c' -w caller=main prof | cut -f 1,2 | bars)" "$(lines '1000|fib' '10|main' '' '1|1000')"
    fails 1 'no column file' cg-sort -v calls -w file=a.c prof
}

@test "the output is no input, and --strict keeps the old one" {
    mkdir runs && cp "$CG/main.callgrind" runs
    cg-sort -o runs/sum.tsv runs && cg-sort -o runs/sum.tsv runs
    head -n 100 "$CG/main.callgrind" >short
    fails 1 'cut off' cg-sort --strict -o runs/sum.tsv short
    same "$(total <runs/sum.tsv)" "$(declared "$CG/main.callgrind")"
}

@test "the format's grammar allows blanks, hex numbers and few headers" {
    lines '# callgrind format' 'cmd: p' 'events: Ir' 'fl= (1)a.c' 'fn=  (0x2)  main' '0x10 0x20' 'cfn=(3)f' 'calls= 0x11 0' '+4 7' \
        '+1 3' 'fn= (3) ' '50 7' 'fn=(2)' '1 1' >prof
    same "$(cg-sort --strict -H --inclusive prof | bars)" "$(lines '36|43|0|main|a.c|' '7|7|17|f|a.c|')"
    same "$(cg-sort -v lines -m main prof | pick line)" "$(lines 16 21 1)"
    same "$(sed 1d prof | cg-sort --strict | total)" 43
}

@test "sums stay exact as they grow from small to large, and in a difference" {
    table 'n|function' '67108863|edge' '1|edge' '-67108863|low' '-1|low' '9007199254740993|large' '-0.5|large' \
        '1.25|mixed' '67108862|mixed' '|none' '-3|small' '1|small' >new
    same "$(cg-sort --sort function new | bars)" "$(lines 'n|function' '67108864|edge' '9007199254740992.5|large' \
        '-67108864|low' '67108863.25|mixed' '|none' '-2|small')"
    same "$(cg-sort -H --sort function --diff new <(table 'n|function' '1|small') | cut -f 1)" \
        "$(lines -67108864 -9007199254740992.5 67108864 -67108863.25 '' 3)"
}

@test "lines that come again and out of order are summed, and -n takes the top of many" {
    awk 'BEGIN { print "events: A B\nfl=a.c\nfn=f"; for (i = 0; i < 30000; i++) print i * 7919 % 9001 + 1, i % 1013, -i }' >prof
    awk 'NR > 3 { a[$1] += $2; b[$1] += $3 } END { for (l in a) print a[l] "\t" b[l] "\ta.c\t" l "\tf" }' prof |
        sort -k1,1nr -k4,4n >wanted
    cg-sort -H -v lines prof | same_rows - wanted
    cg-sort -H -v lines -n 7 prof | same_rows - <(head -n 7 wanted)
    cg-sort -H -v lines -n 7 --sort line prof | same_rows - <(sort -k4,4n wanted | head -n 7)
}
