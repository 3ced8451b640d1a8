#!/usr/bin/env bats
# Reading TSV and CSV, and the rules for summing any table; tried through cg-sort.
load ../helpers
load ../cg-sort/helpers

sample() {
    table 'self_us|calls|function|file|source' '30|1|main|a.c|run1' '1200|40|f(int, char)|b.cc|run1' \
        '7|2|g||run1' '800|10|f(int, char)|b.cc|run2'
}
SUMS=$(table 'self_us|calls|function|file' '2000|50|f(int, char)|b.cc' '30|1|main|a.c' '7|2|g|')

@test "a table is summed by all its labels but source" {
    same "$(sample | cg-sort)" "$SUMS"
    same "$(sample | cg-sort --by source --sort source | bars)" "$(lines 'self_us|calls|source' '1237|43|run1' '800|10|run2')"
    sample | cut -f 1,3 | tee one >two
    same "$(cg-sort --by source one two | pick source self_us)" "$(lines 'one|2037' 'two|2037')"
    same "$(sample | head -n 1 | cg-sort --strict | bars)" 'self_us|calls|function|file'
    same "$(sample | cg-sort -v meta | pick value)" "$(lines table 'self_us calls function file source')"
}

@test "what pipelines and spreadsheets do changes nothing" {
    while read -r change; do
        same "$change $(sample | eval "$change" | cg-sort --strict)" "$change $SUMS"
    done <<'END'
sort -rn
sort -t $'\t' -k 3
sed 's/$/\r/; 1s/^/\xef\xbb\xbf/'
iconv -f UTF-8 -t UTF-16
sed G
sed 's/$/\t/; 3s/.*/&\n\t\t\t\t/'
sed '1h; 3G'
sed '1s/.*/\U&/'
sed 's/[^\t]*/"&"/g'
sed 's/[^\t]*/"&"/g; s/\t/,/g'
sed 's/\t/;/g'
sed 's/\t/; /g; 1s/^/sep=;\n/'
sed '1s/self_us/Self Us/'
sed '1s/^/```tsv\n/; $s/$/\n```/'
head -c -1
END
}

@test "a table without a header needs --columns" {
    fails 1 '--columns A,B' cg-sort < <(sample | tail -n +2)
    same "$(sample | tail -n +2 | cg-sort --columns self_us,calls,function,file,source)" "$SUMS"
    fails 1 'two columns are named calls' cg-sort < <(table 'calls|calls|function' '1|2|f')
}

@test "a bad row is named, and the others are summed" {
    while IFS='#' read -r row message; do
        fails 1 "-:6: $message" cg-sort < <(sample && table "$row")
        same "$(cat stdout)" "$SUMS"
    done <<'END'
1|2|h#3 fields under a header of 5
1,5|2|h||run1#column self_us: '1,5' has a decimal or thousands comma
1e+06|2|h||run1#column self_us: '1e+06' has lost digits
1|2.500|h||run1#column calls: '2.500' seems to have a thousands point
12 ms|2|h||run1#column self_us: '12 ms' is not a number
9223372036854775808|2|h||run1#column self_us: '9223372036854775808' overflows
END
    warns '-:1: warning: passed over a title' cg-sort < <(lines 'Our profile' '' && sample)
    same "$(cat stdout)" "$SUMS"
    fails 1 'a title or a note is no row' cg-sort < <(sample && echo 'That is all.')
    fails 1 'further bad rows' cg-sort < <(sample && yes x | head -n 30)
    fails 1 'a quoted field does not end' cg-sort < <(lines 'calls,function' '1,"f')
}

@test "points that may part thousands get a warning, or an error if the order is in doubt" {
    warns 'may have thousands points' cg-sort < <(table 'Ir|function' '4.623|f' '2.000|g' '0|h')
    same "$(total <stdout)" 6.623
    for name in Ir self_us cost; do
        fails 1 "column $name may have thousands points" cg-sort < <(table "$name|function" '4.623|f' '20|g')
    done
    table 'Ir|function' '4.623|f' '0.108|g' | cg-sort --strict
    table 'cost|function' '4.623|f' '2.000|g' | cg-sort --strict
}

@test "our longest column name may be spelled in words" {
    same "$(table 'Self S Per Call|Function' '0.5|f' | cg-sort | pick self_s_per_call function)" '0.5|f'
}

@test "a user's column is a cost if it holds only numbers, unless it is grouped by" {
    table 'cost|year|team|function' '1.5|2024|red|f' '2.25|2025|7|f' '1|2024|red|f' >own
    same "$(cg-sort own | bars)" "$(lines 'cost|year|team|function' '2.5|4048|red|f' '2.25|2025|7|f')"
    same "$(cg-sort --by year -w function=f own | bars)" "$(lines 'cost|year' '2.5|2024' '2.25|2025')"
    fails 1 'year holds text here' cg-sort own <(table 'cost|year|team|function' '1|next|red|f')
    fails 1 'no label calls' cg-sort --by calls < <(sample)
    fails 1 'no function names' cg-sort -m f < <(table 'calls|file' '1|f')
}

@test "escapes go round through TSV and CSV, and JSON agrees" {
    for byte in $(seq 1 255); do
        [ "$byte" = 10 ] || [ "$byte" = 13 ] || printf 'fn=_%bx%b\n1 %d\n' "\\0$(printf %o "$byte")"{,} "$byte"
    done | cat <(profile 'fl=C:\new\table;"a",\x41') - >prof
    { cg-sort prof && table '0|a\nb\rc\x00d|é|' '0|-1|=1+1|'; } | cg-sort >first
    same "$(wc -l <first)" 256
    cg-sort first | same_rows - first
    cg-sort --format csv first | cg-sort | same_rows - first
    same "$(cg-sort --format jsonl -m '^_\tx' first | jq -r '.function + .file[:17]')" $'_\txC:\\new\\table;"a",'
    table 'bytes|stack' '1|a\x3bb;c",d;\\e' >stacks
    cg-sort --format csv stacks | cg-sort | same_rows - stacks
    same "$(cg-sort -m '^a;b$' stacks | total)" 1
    same "$(cg-sort --demangle "$CG/sheet.csv" | pick function file)" \
        "$(lines 'std::map<int, "x">::find(int) const|map.h' 'core::fmt::write|two\nlines.rs' '=cmd|a\\b.c')"
}

@test "inclusive costs add over one function, and ratios never" {
    table 'self_s|incl_s|self_s_per_call|function|signature|file|source' '1.0|5.0|0.5|f|(I)|a.c|x' '2.0|6.5|0.1|f|(I)|a.c|y' \
        '1.0|2.0|1|g|(I)|a.c|x' '1.0|2.0|1|g|(J)|a.c|x' '1.0|1.0|1|h||b.c|x' '0.5||1|h||b.c|y' '0.25|3.0|2|k||c.c|x' >rows
    same "$(cg-sort -H --by function rows | bars)" "$(lines '3.0|11.5||f' '2.0|||g' '1.5|||h' '0.25|3.0|2|k')"
    same "$(cg-sort --by file rows | pick incl_s | xargs)" 3.0
    is_empty "$(cg-sort --by file rows | tee sums | cg-sort - sums | pick incl_s | xargs)"
    same "$(cg-sort --by function --mod-funcname 's/k/f/' -m f rows | pick self_s incl_s)" '3.25|'
    table 'calls|incl_us|caller|callee' '1|5|a|b' '2|6|a|b' '1|1|c|b' >calls
    same "$(cg-sort calls | pick incl_us | xargs) $(cg-sort --by callee calls | pick calls incl_us)" '11 1 4|'
}

@test "snapshots and depths of one profile are not added up" {
    massif=$FIXTURES/massif/indexer.out
    massif-cat -v functions --snapshot all "$massif" >every
    fails 1 'keep the column snapshot' cg-sort --by function every
    [ ! -s stdout ]
    fails 1 'keep the column depth' cg-sort --by snapshot < <(massif-cat -v tree "$massif")
    same "$(cg-sort --by snapshot every | total)" "$(total <every)"
    table 'bytes|function|snapshot|source' '1|f|3|x' '2|f|9|y' '4|g|5|x' >rows
    same "$(cg-sort --by function rows | pick bytes | xargs)" '4 3'
    fails 1 'keep the column snapshot' cg-sort --by function < <(cat rows && table '8|f|5|x')
    table 'bytes|function|snapshot|source' '5|f|4|x' >later
    fails 1 'keep the column snapshot' cg-sort --by function rows later
    same "$(cg-sort --by function --diff rows later | pick bytes | xargs)" '-4 2'
}

@test "shares of different reports are not added up" {
    table 'cycles_pct|function|source' '1.25|f|x' '2.5|f|x' '3|g|y' >rows
    same "$(cg-sort rows | pick cycles_pct | xargs)" '3.75 3'
    fails 1 'keep the column source' cg-sort < <(cat rows && table '1|f|y')
    cut -f 1,2 rows | tee one >two
    fails 1 'keep the column source' cg-sort one two
    fails 1 'keep source and benchmark' cg-sort --by function < <(table 'cycles_pct|function|benchmark' '1|f|a' '1|f|b')
}

@test "two views of one profile are not added up, and -v picks one" {
    cg-sort -v functions,lines,calls "$CG/main.callgrind" >views
    fails 1 'pick one with -v' cg-sort --by function views
    same "$(total <stdout)" "$(declared "$CG/main.callgrind")"
    for view in functions lines calls; do
        same "$(cg-sort -v $view views)" "$(cg-sort -v $view "$CG/main.callgrind")"
    done
    fails 1 'no table has the labels of the stacks view' cg-sort -v stacks views
    fails 1 'choose labels with --by' cg-sort <(cg-sort -v files "$CG/main.callgrind") <(sample)
    fails 1 'sorted together' cg-sort < <(sort -rn views)
    same "$(cg-sort -v functions views "$CG/main.callgrind" | total)" $((2 * $(declared "$CG/main.callgrind")))
}

@test "stacks are renamed, hidden and folded over all inputs" {
    table 'self_us|other|stack|thread' '90.5||main;f<int>(int)|a' '4||main;wrap;f<long>(long)|a' '3|1|main;tiny|a' '2.5||main;small|b' >rows
    same "$(cg-sort -H --short-names --hide wrap --min-share 4 rows | bars)" "$(lines '94.5||main;f|a' '3.0|1|main;(other)|a' '2.5||(other)|b')"
}

@test "sums are exact, or an error" {
    same "$(table 'calls|function' '9007199254740993|f' '2|f' | cg-sort | pick calls)" 9007199254740995
    fails 1 '-:3: a count or sum overflows' cg-sort < <(table 'calls|function' '9223372036854775807|f' '1|f')
    fails 1 'overflows' cg-sort < <(table 'calls|function' '9223372036854775807|f' '0.5|f')
}

@test "prose with a comma is no table" {
    for prose in 'Hello, world' 'stub [0xa,0xb] (8 bytes)'; do
        fails 1 'not a profile or report' cg-sort <<<"$prose"
    done
}
