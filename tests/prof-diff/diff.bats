#!/usr/bin/env bats
# prof-diff: the table, and the gate.
load ../helpers

HEAP=$FIXTURES/massif/indexer.out

# table FILE ROW...: TSV, with "|" for the tabs.
table() {
    lines "${@:2}" | tr '|' '\t' >"$1"
}

# The totals are 1,000 and 1,020.
two_builds() {
    table old 'Ir|Dr|function|file' '500|0|same|/a/x.c' '300|0|shrinks|/a/x.c' '100|0|grows|/a/x.c' \
        '60|0|grows|/a/y.c' '40|0|goes|/a/y.c'
    table new 'Dr|Ir|function|file' '0|500|same|/b/x.c' '0|270|shrinks|/b/x.c' '0|240|grows|/b/x.c' '0|10|comes|/b/y.c'
}

rows() {
    prof-diff -H "$@" | tr '\t' '|'
}

@test "rows pair up by function, the greatest change first" {
    two_builds
    same "$(prof-diff old new | tr '\t' '|')" "$(lines 'delta|old|new|change_pct|function' \
        '80|160|240|50.00|grows' '-40|40|0|-100.00|goes' '-30|300|270|-10.00|shrinks' '10|0|10||comes')"
    same "$(rows -n 1 old - <new)" '80|160|240|50.00|grows'
    same "$(prof-diff old old | tr '\t' '|')" 'delta|old|new|change_pct|function'
}

@test "--by chooses the labels, and files can be rewritten to pair up" {
    two_builds
    same "$(rows --by file --mod-filename 's/.[ab].//' old new)" "$(lines '110|900|1010|12.22|x.c' '-90|100|10|-90.00|y.c')"
    same "$(rows --by '' old new)" '20|1000|1020|2.00'
    fails 1 'no label line' prof-diff --by line old new
    fails 2 'is the cost' prof-diff --by Ir old new
}

@test "stacks, calls and other tables have their own default labels" {
    table old 'n|stack|thread' '1|a;b|x' '2|a;b|y' && table new 'n|stack|thread' '4|a;b|z'
    same "$(rows old new)" '1|3|4|33.33|a;b'
    table old 'calls|caller|callee|caller_file' '1|a|b|x' && table new 'calls|caller|callee|caller_file' '3|a|b|y'
    same "$(rows old new)" '2|1|3|200.00|a|b'
    table old 'self_us|tid|thread|source' '1|7|ui|x' && table new 'self_us|tid|thread|source' '3|8|ui|y'
    same "$(rows old new)" '2|1|3|200.00|ui'
}

@test "functions named by address are pooled, in stacks too" {
    table old 'n|function' '5|0x4005d0' '2|???' '1|0xcafe_au_lait' && table new 'n|function' '8|0x0000000000401234' '1|0xcafe_au_lait'
    same "$(rows old new)" '1|7|8|14.29|???'
    table old 'n|stack' '5|0x10;f' && table new 'n|stack' '6|0x20;f'
    same "$(rows old new)" '1|5|6|20.00|???;f'
}

@test "--short-names pairs across hashes, lambda numbers and clone suffixes" {
    table old 'n|function' '1|app::run::h0123456789abcdef' '2|main::{lambda()#1}::operator()() const' '3|f.isra.0'
    table new 'n|function' '1|app::run::hfedcba9876543210' '2|main::{lambda()#2}::operator()() const' '4|f.part.1'
    same "$(rows old new | wc -l)" 6
    same "$(rows --short-names old new)" '1|3|4|33.33|f'
    # shellcheck disable=SC2016 # these dollars are the compilers'
    for name in 'f::{closure#N}' 'f()::$_N::operator()' "f()::'lambdaN'(int)" 'a.B.lambda$run$N' 'a.B$$ExternalSyntheticLambdaN.run'; do
        table old 'n|function' "1|${name/N/3}" '1|f1' && table new 'n|function' "1|${name/N/12}" '1|f2'
        same "$(prof-diff --short-names old new | pick function)" "$(lines f1 f2)"
    done
}

@test "numbers stay exact" {
    table old 'self_s|function' '0.1|f' '-2|g' && table new 'self_s|function' '0.30|f' '-1|g'
    same "$(rows old new)" "$(lines '1|-2|-1|50.00|g' '0.20|0.10|0.30|200.00|f')"
    table old 'n|function' '9223372036854775806|f' && table new 'n|function' '9223372036854775807|f'
    same "$(prof-diff old new | pick delta)" 1
    fails 3 'grew' prof-diff --fail-above 0% old new
    table old 'n|function' '-5|f'
    fails 1 'signed 64 bits' prof-diff old new
    table old 'n|function' '9223372036854775807|f' '1|g'
    fails 1 'signed 64 bits' prof-diff old new
}

@test "an unknown cost is no zero" {
    table old 'n|incl_n|function' '1|5|f' '1||cyclic' '1||turns' && table new 'n|incl_n|function' '1|6|f' '1||cyclic' '1|9|turns'
    same "$(rows --cost incl_n old new)" "$(lines '1|5|6|20.00|f' '||9||turns')"
    fails 1 'cannot test 2 rows whose incl_n is unknown, such as cyclic; leave such rows out with --exclude' \
        prof-diff --cost incl_n --each --fail-above 1 old new
    prof-diff --cost incl_n --each --fail-above 1 --exclude 'cyclic|turns' old new
    fails 3 'incl_n of f grew' prof-diff --cost incl_n --each --fail-above 0 old new
    fails 1 'no total for the gate' prof-diff --cost incl_n --fail-above 1 old new
    table blank 'function|n' 'f|1' 'cyclic|' 'turns|1'
    warns 'passed over 1 row whose n is unknown' prof-diff --fail-above 1 blank old
    fails 1 'no total to normalize' prof-diff --cost incl_n --normalize old new
    table old 'n|incl_n|function' '1|5|f' '1||turns' && table new 'n|incl_n|function' '1||f' '1|9|turns'
    fails 1 'cannot test 2 rows' prof-diff --cost incl_n --each --fail-above 1 old new
}

@test "--normalize scales the old side to the new total" {
    table old 'n|function' '10|f' '10|g' '5|same' && table new 'n|function' '50|f' '30|g' '20|same'
    same "$(rows --normalize old new)" "$(lines '10|40|50|25.00|f' '-10|40|30|-25.00|g')"
    fails 3 'n of f grew from 40 to 50' prof-diff --normalize --each --fail-above 24% old new
    fails 2 'its gate needs --each' prof-diff --normalize --fail-above 1 old new
    table old 'n|function' '1|f' '2|g' && table new 'n|function' '0.50|f' '0.50|g'
    same "$(prof-diff --normalize old new | pick function old | sort)" "$(lines 'f|0.33' 'g|0.67')"
    table old 'n|function'
    fails 1 'nothing was measured' prof-diff --normalize old new
}

@test "the gate fails above the limit, and says why in one line" {
    two_builds
    fails 3 grew prof-diff --fail-above 1.99% -n 1 old new
    same "$(cat stderr)" 'prof-diff: total Ir grew from 1,000 to 1,020, +20 (+2.00%), above the limit of 1.99%'
    same "$(pick function <stdout)" grows
    fails 3 'above the limit of 19' prof-diff --quiet --fail-above 19 -o kept old new
    same "$(wc -l <kept)" 5
    prof-diff --fail-above 2% old new
    prof-diff --fail-above 20 old new
    prof-diff --fail-above 0 --cost Ir new old
    prof-diff --fail-above 0 --min-delta 21 old new
    fails 3 grew prof-diff --fail-above 0 --min-delta 20 old new
    fails 3 'from 160 to 240' prof-diff --fail-above 49% -m grows old new
}

@test "--each tests every row, and a new row has grown from 0" {
    two_builds
    fails 3 'Ir of grows grew from 160 to 240, +80 (+50.00%), above the limit of 10%; so did 1 more' \
        prof-diff --each --fail-above 10% old new
    fails 3 'Ir of comes grew from 0 to 10, +10 (new)' prof-diff --each --fail-above 1000% old new
    prof-diff --each --fail-above 50% --min-delta 11 old new
    prof-diff --each --fail-above 80 old new
}

@test "a gate that measured nothing never passes" {
    two_builds
    table header 'Ir|function' && table other 'bytes|function' '5|f' && : >empty
    for each in '' --each; do
        gate() { fails 1 "$1" prof-diff --fail-above 1000% $each "${@:2}" && is_empty "$(cat stdout)"; }
        gate 'header: nothing was measured: it has no rows' old header
        gate 'header: nothing was measured' header new
        gate 'empty input' old empty
        gate 'no cost Ir to compare; it has bytes' old other
        gate 'nothing was measured' -m absent old new
        gate 'its Dr is 0; --cost can be Dr, Ir' new old
        gate 'massif-cat: ' "$HEAP" <(head -n -3 "$HEAP")
        gate 'cut off' "$HEAP" <(head -c -9 "$HEAP.zst")
        gate 'massif-cat: ' "$HEAP" <(head -n 100 "$FIXTURES/massif/indexer.report")
        gate 'no table of costs' -v meta "$HEAP" "$HEAP"
    done
}

@test "a first column of zeros points at --cost" {
    two_builds
    warns '--cost can be Dr, Ir' prof-diff new old
}

@test "raw, printed, compressed and tabulated profiles agree" {
    massif-cat -v functions --format csv "$HEAP" >heap.csv
    for other in "$HEAP.zst" heap.csv; do
        same "$(prof-diff --fail-above 0 "$HEAP" "$other")" $'delta\told\tnew\tchange_pct\tfunction'
    done
    massif-cat --report --threshold 0 "$HEAP" | damage quoted >mail
    same "$(prof-diff --fail-above 0 heap.csv mail)" $'delta\told\tnew\tchange_pct\tfunction'
}

@test "two snapshots of one file, of a pipe, or of a table" {
    massif-cat -v functions --snapshot all --quiet "$HEAP" >all.tsv
    rows --snapshot 2,peak "$HEAP" >wanted
    contains "$(cat wanted)" '45000|15000|60000|300.00|cache_result'
    same "$(prof-diff --snapshot 2,9 "$HEAP" | total)" $((434880 - 190608))
    same "$(gzip <"$HEAP" | rows --snapshot 2,9)" "$(cat wanted)"
    same "$(gzip <all.tsv | rows --snapshot 2,9)" "$(cat wanted)"
    same "$(rows --snapshot 2,9 all.tsv "$HEAP")" "$(cat wanted)"
    same "$(prof-diff --snapshot 2,9 --by stack -m cache "$HEAP" | pick stack)" 'main;index_document;cache_result'
    fails 1 '(snapshot 77): there are no such rows' prof-diff --snapshot 2,77 all.tsv
    fails 1 'massif-cat: ' prof-diff --snapshot 2,77 "$HEAP"
    fails 2 'needs two numbers' prof-diff --snapshot 2,peak all.tsv
    fails 1 'keep the column snapshot' prof-diff all.tsv "$HEAP"
    fails 1 'no total for the gate' prof-diff --by snapshot --fail-above 1 all.tsv all.tsv
}

@test "reports in one file are picked by number, or summed with a warning" {
    { cat "$HEAP" && sed 's/cache_result/remember/' "$HEAP"; } >both
    same "$(prof-diff 'both#1' 'both#2' | pick delta function)" "$(lines '-60000|cache_result' '60000|remember')"
    same "$(prof-diff -- '-#2' '-#1' <both | pick delta function)" "$(lines '60000|cache_result' '-60000|remember')"
    warns 'both: warning: holds 2 reports' prof-diff "$HEAP" both
    same "$(total <stdout)" 434880
    fails 1 'holds 2 reports' prof-diff --strict --fail-above 200% "$HEAP" both
}

@test "only the first view in a table is compared" {
    massif-cat -v functions,stacks,meta "$HEAP" >views.tsv
    warns 'left out a second view' prof-diff --fail-above 0 "$HEAP" views.tsv
}

@test "people see the two totals first" {
    two_builds
    same "$(prof-diff --format table old new | head -n 4)" "$(lines 'old  1,000 Ir  old' 'new  1,020 Ir  new' '     +20 (+2.00%)')"
    contains "$(prof-diff --format table --color always old new)" $'\033[31m     +20'
    contains "$(prof-diff --format table --color always --cost Ir new old)" $'\033[32m     -20'
    mv new $'*new*\033'
    same "$(prof-diff --format markdown -n 1 old ./*new*)" "$(lines \
        '**Ir: +20 (+2.00%)**, from 1,000 in old to 1,020 in ./\*new\*\x1b' '' \
        '| delta | old | new | change_pct | function |' '| ---: | ---: | ---: | ---: | --- |' '| 80 | 160 | 240 | 50.00 | grows |')"
    contains "$(prof-diff --format table old ./*new*)" './*new*\x1b'
}

@test "bad usage" {
    two_builds
    fails 2 'expected OLD and NEW' prof-diff old
    fails 2 'expected OLD and NEW' prof-diff old new new
    fails 2 'only one of OLD and NEW' prof-diff - - <old
    fails 2 'needs --fail-above' prof-diff --each old new
    fails 2 'one view' prof-diff -v functions,stacks "$HEAP" "$HEAP"
    fails 2 'A,B' prof-diff --snapshot 1, "$HEAP"
    fails 2 '--min-share needs a profile' prof-diff --min-share 1 old new
    for limit in '' -1 2,5% 5k nan; do
        fails 2 '--fail-above: expected' prof-diff --fail-above "$limit" old new
    done
    fails 2 '--min-delta: expected' prof-diff --fail-above 1 --min-delta 1% old new
}

# callgrind COST: a profile in which main calls a function that costs so much.
callgrind() {
    lines 'version: 1' 'events: Ir' 'fl=a.c' 'fn=main' '1 5' 'cfn=work' "calls=$(($1 / 10)) 1" "2 $1" 'fn=work' "7 $1" "totals: $(($1 + 5))"
}

@test "Callgrind profiles are compared by any cost and label that cg-sort has" {
    callgrind 30 >old && callgrind 50 >new
    same "$(rows old new)" '20|30|50|66.67|work'
    same "$(rows --cost incl_Ir old new)" "$(lines '20|35|55|57.14|main' '20|30|50|66.67|work')"
    same "$(rows --cost calls old new)" '2|3|5|66.67|work'
    same "$(rows --by file,line old new)" '20|30|50|66.67|a.c|7'
    same "$(rows --by caller,callee --cost incl_Ir old new)" '20|30|50|66.67|main|work'
    mkdir runs && cp old new runs
    warns 'runs: warning: holds 2 reports' prof-diff old runs
    fails 1 'a different kind of profile' prof-diff "$HEAP" new
    fails 2 '--snapshot needs a Massif profile' prof-diff --snapshot 1,2 new
}

@test "traces must be by one clock, and whole to pass a gate" {
    trace() {
        lines 'thread 1 main' 'method 4 A f ()V' "${@:2}" 'enter 1 4 0' "exit 1 4 $1" | sh "$FIXTURES/dmtrace/pack.sh" 2
    }
    trace 10 >old && trace 15 >new && trace 15 'set clock=wall' >wall && trace 5 'set data-file-overflow=true' >full
    same "$(rows old new)" '5|10|15|50.00|A.f'
    fails 1 'old is by the cpu clock, and wall by the wall clock' prof-diff old wall
    warns 'overflowed' prof-diff old full
    fails 1 "not whole: the trace's buffer overflowed" prof-diff --fail-above 1% old full
}

@test "shares of several benchmarks are kept apart" {
    table old 'cycles_pct|function|benchmark' '60|f|a' '70|f|b' && table new 'cycles_pct|function|benchmark' '65|f|a' '70|f|b'
    fails 1 'try --by function,benchmark' prof-diff old new
    same "$(rows --by function,benchmark old new)" '5|60|65|8.33|f|a'
}
