#!/usr/bin/env bats
# prof-list.
load ../helpers

prepare() {
    mkdir moved
    seq -f 'line %g' 40 >moved/p.c
    seq -f 'header %g' 5 >moved/p.h
    lines '# callgrind format' 'events: Ir Dr' fl=/build/p.c fn=main '2 4 9' cfn=work 'calls=1 10' '3 100' \
        fn=work '10 60' '12 20' '20 5' fi=/build/p.h '1 14' fe=/build/p.c '0 1' fl=??? fn=library '0 1000' >prof
}

rows() {
    prof-list -H -I moved "$@" | cut -f 1-4 | tr '\t' '|'
}

@test "each function's lines come in order, with the cost of their calls" {
    same "$(prof-list -I moved prof | sed -n 1p | tr '\t' '|')" 'self_Ir|incl_Ir|line|text|function|file'
    same "$(rows --context 0 prof)" "$(lines '60|60|10|line 10' '20|20|12|line 12' '5|5|20|line 20' '1|1||' '14|14|1|header 1' \
        '4|4|2|line 2' '0|100|3|line 3')"
    same "$(rows --context 0 --cost Dr prof | sed -n 1p)" '9|9|2|line 2'
    same "$(rows -n 2 prof)" "$(lines '60|60|10|line 10' '20|20|12|line 12')"
}

@test "a function's own file comes before a header that costs more" {
    sed -i 's/^1 14$/1 1400/' prof
    same "$(prof-list -I moved -m work prof | pick file | uniq | xargs)" '/build/p.c /build/p.h'
}

@test "context lines have no costs, are not repeated, and end with the file" {
    same "$(prof-list -I moved -m work prof | pick line | xargs)" '7 8 9 10 11 12 13 14 15 17 18 19 20 21 22 23 1 2 3 4'
    same "$(rows -m main --context 1 prof)" "$(lines '||1|line 1' '4|4|2|line 2' '0|100|3|line 3' '||4|line 4')"
    same "$(prof-list -I moved -m main --context 9999999999999 prof | pick line | xargs)" "$(seq 40 | xargs)"
}

@test "without -m, the five costliest functions are listed" {
    { echo 'events: Ir' && for n in $(seq 7); do lines fl=moved/p.c "fn=f$n" "$n $n"; done; } >seven
    same "$(prof-list --context 0 seven | pick function | xargs)" 'f7 f6 f5 f4 f3'
    same "$(prof-list --context 0 -m f seven | pick function | wc -l)" 7
}

@test "a source that is missing, newer or no regular file gets one warning" {
    warns 'cannot be read, like 1 more; -I DIR' prof-list prof
    same "$(wc -l <stderr) $(pick self_Ir text <stdout | sed -n 1p)" '1 60|'
    touch -d '1 hour ago' prof
    warns 'newer than the profile' prof-list -I moved -m main prof
    rm moved/p.c && mkfifo moved/p.c
    warns 'cannot be read' prof-list -I moved -m main prof
}

@test "sources from Windows, and lines past the end, are listed" {
    printf '\357\273\277one\r\n\ttwo' >moved/p.c
    same "$(rows --quiet -m main prof)" "$(lines '||1|one' '4|4|2|\ttwo' '0|100|3|')"
}

@test "any table of lines will do" {
    printf 'n\tfile\tline\n3\tp.c\t7\n4\tp.c\t7\n' >table
    same "$(rows --context 0 table)" '7||7|line 7'
    same "$(prof-list --quiet -m . "$FIXTURES/massif/indexer.out" | total)" \
        "$(massif-cat -v functions -w file=. "$FIXTURES/massif/indexer.out" | total)"
    prof-list --strict -m fibonacci -I "$FIXTURES/cachegrind" <"$FIXTURES/cachegrind/cachegrind.out" >listing
    contains "$(pick text <listing)" 'fibonacci(n - 1)'
    is_empty "$(pick incl_Ir <listing)"
}

@test "a question that cannot be answered says why" {
    fails 1 'has no source lines; compile with -g' prof-list "$FIXTURES/dmtrace/gallery.trace"
    fails 1 'lines of these functions are unknown' prof-list -m library prof
    fails 1 'write one with -v lines' prof-list <(cg-sort prof)
    warns "--match 'nothing' matches nothing" prof-list -m nothing prof
    massif-cat -v lines --snapshot all "$FIXTURES/massif/indexer.out" >snapshots
    fails 1 'pick one with --where snapshot=RE' prof-list snapshots
    snapshot=$(pick snapshot <snapshots | tail -1)
    same "$(prof-list --quiet -m . -w "snapshot=^$snapshot$" snapshots | total)" \
        "$(cg-sort -w "snapshot=^$snapshot$" -w line=. snapshots | total)"
}
