#!/usr/bin/env bats
# cg_annotate's report, written and read. The expected reports are the real programs' (record.sh).
load ../helpers
load helpers

@test "the link and --report print what cg_annotate does" {
    "$CG/sources.sh"
    while read -r name arguments; do
        read -ra words <<<"$arguments"
        (exec -a cg_annotate "$LINKS/cg_annotate" "${words[@]}") | same_rows - "$CG/$name.report"
        cg-sort --report --strict "${words[@]}" | sed '4s/cg-sort/cg_annotate/' | same_rows - "$CG/$name.report"
    done <"$CG/reports.txt"
}

@test "the link takes cg_annotate's options alone" {
    fails 2 'unknown or ambiguous option --by' "$LINKS/cg_annotate" --by file "$CG/cachegrind.out"
    fails 2 'from 0 to 20' "$LINKS/cg_annotate" --threshold=21 "$CG/cachegrind.out"
    fails 2 'expected yes or no' "$LINKS/cg_annotate" --auto=maybe "$CG/cachegrind.out"
    fails 2 'name a profile' "$LINKS/cg_annotate"
    fails 1 "--show: no event 'Xr'; there are Ir I1mr" "$LINKS/cg_annotate" --show=Xr "$CG/cachegrind.out"
    fails 1 'the events differ' "$LINKS/cg_annotate" "$CG/cachegrind.out" "$CG/edges-new.out"
    [ ! -s stdout ]
    contains "$("$LINKS/cg_annotate" -h)" 'Usage: cg_annotate'
    fails 2 'cannot be combined with --report' cg-sort --report --by file "$CG/cachegrind.out"
    fails 1 'this is a table' cg-sort --report < <(table 'Ir|function' '1|f')
}

@test "-I finds sources that have moved, by the longest end of their path" {
    mkdir -p new/lib other
    echo right >new/lib/a.c
    echo wrong | tee new/a.c >other/a.c
    profile 'fl=/old/home/lib/a.c' 'fn=f' '1 5' >prof
    contains "$(cg-sort --report prof)" unreadable:
    contains "$(cg-sort --report -I other -I new prof)" '5 (100.0%)  right'
}

@test "no pipe or device is opened as a source" {
    mkfifo pipe
    same "$(profile 'fl=pipe' '1 5' 'fl=/dev/zero' '1 5' 'fl=.' '1 5' | cg-sort --report | grep -c unreadable:)" 3
}

@test "the report works on Callgrind files, and with filters" {
    cg-sort --report --threshold 0 -I "$CG" "$CG/combined.callgrind" >report
    same "$(grep -c '^Command' report)" 1
    same "$(cg-sort --by function report)" "$(cg-sort --by function "$CG/combined.callgrind")"
    same "$(cg-sort --report -m fib "$CG/main.callgrind" | cg-sort -H --by function | bars)" \
        "$(lines "$(($(declared "$CG/main.callgrind") - 2827))|(other)" '2827|fibonacci')"
}

@test "files of joined profiles are all annotated" {
    for name in a b c; do
        echo "line of $name" >$name.c
        lines 'cmd: x' 'events: Ir' "fl=$name.c" fn=f '1 5' 'summary: 5'
    done >joined
    same "$(cg-sort --report joined | grep -o '^5 .*line of .' | tr -s ' ')" \
        "$(printf '5 (33.3%%) line of %s\n' a b c)"
}

@test "a terminal gets no control bytes" {
    printf 'a\tb\033[2J\n' >a.c
    profile 'fl=a.c' $'fn=f\033]0;x\a' '1 5' >prof
    script -qec 'cg-sort --report prof' /dev/null >screen
    contains "$(cat screen)" $'a\tb\\x1b[2J'
    run ! grep -q $'[\033\a]' screen
}

@test "raw, report and read back keep all that the report holds" {
    for seed in $(seq 12); do
        "$CG/generate.sh" "$seed" >prof
        for percs in yes no; do
            cg-sort --report --threshold=0 --show-percs=$percs prof >report
            for by in function file function,file; do
                same "$(cg-sort --strict --by $by report | grep -v '<unspecified>')" "$(cg-sort --by $by prof)"
            done
            cg-sort --report --threshold=3 --show-percs=$percs prof >report
            for view in functions files; do
                same "$(cg-sort --quiet -v $view report | total Bb)" "$(cg-sort prof | total Bb)"
            done
            # A function that is listed at all has its whole cost.
            is_empty "$(cg-sort --quiet --by function --exclude other report | grep -vxFf <(cg-sort --by function prof))"
        done
    done
}

@test "each program's report gives the raw file's numbers" {
    same "$(cg-sort --strict "$CG/callgrind.report")" "$(cg-sort "$CG/main.callgrind")"
    same "$(cg-sort --strict -v functions,calls "$CG/tree.report" | cut -f 1-4)" "$(cg-sort -v functions,calls "$CG/main.callgrind" | cut -f 1-4)"
    same "$(cg-sort --strict -m 'token|fib|solve' "$CG/perl.report")" "$(cg-sort --show Ir,Dr,Dw -m 'token|fib|solve' "$CG/cachegrind.out")"
    same "$(cg-sort "$CG/perl.report" | total Dw)" "$(cg-sort "$CG/cachegrind.out" | total Dw)"
    same "$(cg-sort "$CG/diff.report" | pick Ir Dr function | head -n 1)" "$((3000 + 250 + 400 - 700 - 4000 + 250 - 9007199254740993 + 9007199254740000))|$((41 + 3 - 1 - 40 - 3 - 80))|runN"
    contains "$(cg-sort --keep-contexts "$CG/callgrind.report")" "fibonacci'2"
    same "$(cg-sort -v meta "$CG/perl.report" | pick key value | grep -E '^(cmd|events|format)')" "$(lines 'cmd|./solver' 'events|Ir Dr Dw' 'format|report')"
    contains "$(cg-sort --report "$CG/callgrind.report")" '10,864 (100.0%)  PROGRAM TOTALS'
}

@test "source listings give the lines view" {
    by_line() { cg-sort --by file,line -w 'line=.' --show Ir "$@"; }
    for report in plain perl callgrind; do
        same "$(by_line "$CG/$report.report")" "$(by_line "$CG/main.callgrind")"
    done
    same "$(cg-sort -v lines -w file=short "$CG/edges.report" | pick Ir line)" "$(lines '900|2' '300|40' '1|41')"
    same "$(cg-sort -v lines "$CG/chosen.report" | total Ir)" "$(declared "$CG/cachegrind.out")"
    fails 1 'lists no source lines' cg-sort -v lines "$CG/bare.report"
}

@test "a report of inclusive costs is not taken for one of own costs" {
    warns 'taken for inclusive costs' cg-sort -m '^start' "$CG/inclusive.report"
    same "$(cut -f 1,2 stdout | bars)" "$(lines 'incl_Ir|function' "$(declared "$CG/main.callgrind")|start")"
    fails 1 'cannot be printed' cg-sort --report "$CG/inclusive.report"
    warns '(other) is negative' cg-sort < <(lines 'Events shown: Ir' '100 PROGRAM TOTALS' '102 a.c:f')
}

@test "pasting changes nothing" {
    for report in chosen idle edges perl callgrind tree; do
        views=functions,files,$([ $report = tree ] || [ $report = idle ] && echo calls || echo lines)
        wanted=$(cg-sort -v "$views" <"$CG/$report.report")
        for kind in $DAMAGES; do
            same "$report $kind $(damage "$kind" <"$CG/$report.report" | cg-sort --strict -v "$views")" "$report $kind $wanted"
        done
        same "$(damage cat-n <"$CG/$report.report" | damage quoted | damage no-break-spaces | damage fenced | cg-sort -v "$views")" "$wanted"
    done
}

@test "wrapped rows are joined" {
    for width in 50 72 80; do
        for report in plain perl bare; do
            same "$(fold -s -w $width "$CG/$report.report" | cg-sort --quiet)" "$(cg-sort <"$CG/$report.report")"
        done
    done
    long='/a/rather/long/path/to/some/source/file.cc:ns::function(int, char const*) const [/lib/x.so]'
    for wrap in 'fold -s -w 72' 'fold -w 58'; do
        warns 'a wrapped line is joined' cg-sort < <(lines 'Ir file:function' "1,234 (50.0%) $long" '1,000 (40.0%) b.c:g' 'Thanks!' | $wrap)
        same "$(pick Ir function object <stdout)" "$(lines '1234|ns::function(int, char const*) const|/lib/x.so' '1000|g|')"
    done
}

@test "an excerpt gives what it holds, and says what it lacks" {
    warns 'no PROGRAM TOTALS' cg-sort --show Ir < <(sed -n '/-- Function:file/,/-- Annotated/p' "$CG/plain.report")
    same "$(cat stdout)" "$(cg-sort --show Ir --exclude other "$CG/plain.report")"
    warns 'no function:file table' cg-sort < <(sed '/-- Function:file/,$d' "$CG/plain.report")
    same "$(total <stdout)" "$(declared "$CG/cachegrind.out")"
    warns 'all cost is (other)' cg-sort < <(sed -n '/-- Summary/,/TOTALS/p' "$CG/chosen.report")
    same "$(head -n 1 stdout | bars)" 'Dw|Ir|function|file|object'
    warns 'called event1' cg-sort < <(lines 'I see' '> 5,000 12 a.c:main' '> 1,200 . lib/b.c:ns::f(int)' 'Why?')
    same "$(pick event1 event2 function file <stdout)" "$(lines '5000|12|main|a.c' '1200|0|ns::f(int)|lib/b.c')"
    warns 'lines were left out' cg-sort < <(lines 'Ir___ file:function' '< 9 (90.0%, 90.0%) a.c:' '5 (50.0%) f' '...' '1 (10.0%) g')
    same "$(pick Ir function <stdout)" "$(lines '5|f' '4|(other)')"
    warns "cannot place the row '1,23 (1.0%) b.c:g'" cg-sort < <(lines 'Events shown: Ir' '9 PROGRAM TOTALS' '5 a.c:f' '' '1,23 (1.0%) b.c:g')
    fails 1 'no costs that can be read' cg-sort < <(head -n 11 "$CG/plain.report")
}

@test "names are split at the right colon" {
    lines 'Ir file:function' '4 C:\src\a.cc:ns::f(a::b)' '3 php:internal:php::md5' '2 a.cc:::g' '1 m.py:h m.py:12' >flat
    same "$(cg-sort --quiet flat | pick file function)" "$(lines 'C:\\src\\a.cc|ns::f(a::b)' 'php:internal|php::md5' 'a.cc|::g' 'm.py|h m.py:12')"
    lines 'Ir function:file' '> 4 ns::f(a::b):C:\src\a.cc' '> 3 php::md5:php:internal' '> 1 h m.py:12:m.py' >groups
    same "$(cg-sort --quiet groups | pick file function)" "$(lines 'C:\\src\\a.cc|ns::f(a::b)' 'php:internal|php::md5' 'm.py|h m.py:12')"
}

@test "several reports in one mail are several sources" {
    { echo Before: && cat "$CG/perl.report" && echo After: && cat "$CG/bare.report" "$CG/callgrind.report"; } >mail
    whole=$(declared "$CG/cachegrind.out")
    same "$(cg-sort --by source --sort source mail | pick source Ir)" "$(lines "mail|$whole" "mail#2|$((2 * whole))" "mail#3|$(declared "$CG/main.callgrind")")"
    same "$(cg-sort 'mail#2')" "$(cg-sort "$CG/bare.report")"
    same "$(cg-sort --diff 'mail#1' 'mail#2' | total Ir)" "$whole"
}

@test "prose and other files are not taken for profiles" {
    fails 1 'not a profile' cg-sort <<<'Look at PROGRAM TOTALS and at line 12 of a.c:main please.'
    fails 1 'not a profile' cg-sort < <(lines 'name: party' 'events:' '  - dinner')
    fails 1 'use massif-cat' cg-sort "$FIXTURES/massif/indexer.out"
}
