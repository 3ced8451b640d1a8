#!/usr/bin/env bats
# dmt-cat's report, the dmtracedump link, and reports read back. Plain dmtracedump is the real one.
load ../helpers
load helpers

@test "the report and the list of records are dmtracedump's" {
    dmt-cat --report "$DMT/gallery-streaming.trace" | same_rows - "$DMT/gallery.report"
    for seed in {1..12}; do
        generated "$seed" >t
        same_rows <("$LINKS/dmtracedump" t) <(dmtracedump t)
        same_rows <("$LINKS/dmtracedump" -o t) <(dmtracedump -o t)
    done
    fails 2 'cannot be combined' dmt-cat --report -n 1 t
}

@test "a report read back, as text or as a page, has the trace's methods and calls" {
    for seed in {1..12}; do
        # dmtracedump dates a call that began before the trace from 0, so here none did.
        "$DMT/generate.sh" "$seed" 2000 |
            awk '/^enter/ { depth[$2]++ } /^(exit|unwind)/ { if (!depth[$2]) next; depth[$2]-- } 1' | "$DMT/pack.sh" 3 >t
        for flag in '' -h; do
            dmtracedump $flag t >report
            same_rows <(dmt-cat --strict report | cut -f1-8) <(dmt-cat t | cut -f1-8)
            same_rows <(tables calls report | awk '$2') <(tables calls t | awk '$2')
            same_rows <(dmt-cat --report report | sed '/for each class/q') <(dmtracedump t | sed '/for each class/q')
        done
    done
}

@test "calls of a method that took no time are read from its callers" {
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'exit 1 8 1' 'enter 1 12 1' 'enter 1 12 1' 'exit 1 12 1' 'exit 1 12 1' 'exit 1 4 2' >t
    dmtracedump t >report
    same "$(costs --strict -m '[BC]' report)" "$(lines 'B.b|0|0|1|0' 'C.c|0|0|2|')"
    same "$(dmt-cat -v calls -m '[BC]' report | pick callee calls incl_us recursive_calls)" "$(lines 'B.b|1|0|0' 'C.c|1|0|')"
}

@test "threads and filters come back from a report" {
    dmt-cat --report -f "$DMT/gallery.filters" "$GALLERY" >report
    contains "$(cat report)" 'Total waiting cycles: 755 ( 65.65% of total)'
    [[ $(cat report) != *nan* ]]
    same "$(tables threads,filters --strict report)" "$(tables threads,filters -f "$DMT/gallery.filters" "$GALLERY")"
    dmt-cat --report report | same_rows - report
    lines '*F' '+app.Part1' '*G' 'app.Part2' >filters
    generated 3 >t
    same "$(dmt-cat --report -f filters t | tables filters --strict)" "$(tables filters -f filters t)"
}

old_page() {
    lines 'Total cycles: 40000' '<pre>' '    Usecs  self %  sum %  Method' \
        '    40000  100.00 100.00  <a href="#m1">[1]</a> A.&lt;init&gt; ()' '</pre>' \
        '    Usecs   self %  sum %  Slow IO %  tid   ThreadName' '    40000  100.00 100.00  25.00      1 main' \
        '        0    0.00 100.00   -nan      2 pool 1' '</pre><br />' 'Filter: Slow IO' \
        'Total waiting cycles: 10000 ( 25.00% of total)' 'Details: ' '' '     10000   100.00   100.00   main' \
        '         0     0.00     0.00   pool 1'
}

@test "the page of 2010 is read, also from a diff that lost its line breaks" {
    old_page >page
    { printf 'diff --git a/p b/p @@ -0,0 +1,15 @@' && sed 's/^/ +/' page | tr -d '\n' | tr -s ' '; } >flat
    for input in page flat; do
        warns 'rounded percentages' dmt-cat -v filters $input
        same "$(pick filter tid thread wait_us exec_us during_us <stdout)" \
            "$(lines 'Slow IO|1|main|10000|10000|10000' 'Slow IO|2|pool 1|0|0|0')"
        same "$(costs --quiet $input)" 'A.<init>|40000|||'
    done
    sed -n '/^Filter/,$p' page >waits
    same "$(dmt-cat --quiet -v filters waits | pick thread tid wait_us exec_us)" "$(lines 'main||10000|' 'pool 1||0|')"
    head -n 13 page >part
    warns 'waits for Slow IO are missing' dmt-cat -v filters part
}

@test "paste damage changes nothing" {
    for report in gallery-threads.report gallery.page; do
        wanted=$(tables functions,calls,threads,filters "$DMT/$report")
        for kind in $DAMAGES; do
            echo "$report: $kind"
            damage "$kind" <"$DMT/$report" >pasted
            same "$(tables functions,calls,threads,filters --strict pasted)" "$wanted"
        done
    done
}

@test "wrapped rows, lost rules and a page copied from a browser change nothing" {
    wanted=$(tables functions,calls,threads,filters "$DMT/gallery-threads.report")
    for width in 72 80 100; do
        expand "$DMT/gallery-threads.report" | fold -s -w $width >wrapped
        same "$(tables functions,calls,threads,filters --quiet wrapped)" "$wanted"
    done
    wanted=$(tables functions,calls "$DMT/gallery.report")
    same_rows <(grep -v startMethodTracing <<<"$wanted") <(tables functions,calls "$GALLERY" | grep -v startMethodTracing)
    same "$(grep -v -e '^---' -e '+++' "$DMT/gallery.report" | tables functions,calls --strict)" "$wanted"
    same "$(sed 's/<[^>]*>//g' "$DMT/gallery.page" | tables functions,calls --strict)" "$wanted"
    for width in 70 75 80; do
        same "$(expand "$DMT/gallery.report" | fold -w $width | tables functions,calls --quiet | cut -f1-8)" "$(cut -f1-8 <<<"$wanted")"
    done
}

@test "an excerpt gives what it holds, and the rest is (other)" {
    head -n 10 "$DMT/gallery.report" >excerpt
    warns 'the rows for 350 of 1150 us are missing' dmt-cat excerpt
    same "$(pick function self_us incl_us <stdout)" "$(lines 'a.a.a|500|' '(other)|350|' 'android.view.View.measure|300|')"
    contains "$(dmt-cat --quiet --report excerpt)" '      300         -   100.0   100.0      -+-      [4] measure'
    sed -n 10p "$DMT/gallery.report" >excerpt
    warns 'lacks the total' dmt-cat excerpt
    same "$(pick self_us signature file <stdout)" '300|(II)V|View.java'
    grep -B1 -A4 '^\[3\]' "$DMT/gallery.report" >excerpt
    warns 'calls may be missing' dmt-cat -m onCreate excerpt
    same "$(pick self_us incl_us calls <stdout)" '75|390|1'
    sed -n '/for each class/,/for each method/p' "$DMT/gallery.report" >excerpt
    same "$(costs --quiet -m measure excerpt)" 'android.view.View.measure|300|300|1|2'
}

@test "a call's figures are empty where the excerpt may have lost one of its two rows" {
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'enter 1 4 2' 'enter 1 8 3' 'exit 1 8 4' 'exit 1 4 5' 'exit 1 8 6' 'exit 1 4 7' >t
    dmtracedump t >report
    grep -B1 '^\[2\]' report >excerpt
    same "$(dmt-cat --quiet -v calls excerpt | pick caller callee calls incl_us recursive_calls)" 'A.a|B.b|||1'
    grep -A2 '^\[1\]' report >excerpt
    same "$(dmt-cat --quiet -v calls excerpt | pick caller callee calls incl_us recursive_calls)" 'A.a|B.b|||'
}

@test "no lost line changes a table without a warning" {
    wanted=$(tables functions,calls,threads,filters "$DMT/gallery-threads.report")
    mapfile -t numbers < <(awk '/[0-9]/ && !/Signal Catcher/ { print NR }' "$DMT/gallery-threads.report")
    for line in "${numbers[@]}"; do
        sed "${line}d" "$DMT/gallery-threads.report" >report
        got=$(tables functions,calls,threads,filters report 2>stderr)
        [ -s stderr ] || same "$got" "$wanted"
    done
}

@test "lines that are left out, foreign or impossible are named" {
    sed '/^\[3\]/s/.*/.../' "$DMT/gallery.report" >report
    warns 'belong to no clear method' dmt-cat report
    sed '10s/.*/what is this?/' "$DMT/gallery.report" >report
    warns 'report:10: warning: a line among the rows cannot be read' dmt-cat report
    sed 's/cycles: 1150/cycles: 1000/' "$DMT/gallery.report" >report
    fails 1 'more than the report' dmt-cat report
    sed '9s/500/18446744073709551615/' "$DMT/gallery.report" >report
    fails 1 'report:9: a count or sum overflows' dmt-cat report
    lines '9223372036854775807 1.00 1.00 [1] A.a ()V' '1 1.00 1.00 [2] B.b ()V' >report
    fails 1 'signed 64 bits' dmt-cat report
    lines 'Usecs self % sum % Method' >report
    fails 1 'holds no rows' dmt-cat report
}

@test "each report in a text is a source of its own" {
    { cat "$DMT/gallery.report" && echo 'And after the fix:' && dmt-cat --report "$DMT/handover.txt"; } >mail
    same "$(dmt-cat --strict -m toplevel mail | pick incl_us source)" "$(lines '1150|mail' '15|mail#2')"
    same "$(dmt-cat 'mail#2' | total)" 15
    lines '5 50.00 50.00 [1] A.a ()V' 'but now' '7 50.00 50.00 [1] B.b ()V' >mail
    same "$(dmt-cat --quiet mail | pick function source)" "$(lines 'A.a|mail' 'B.b|mail#2')"
}

@test "a report says what it cannot give" {
    fails 1 'no stacks' dmt-cat -v stacks "$DMT/gallery.report"
    fails 1 'no table of threads' dmt-cat -v threads "$DMT/gallery.report"
    fails 1 'no filters' dmt-cat -v filters "$DMT/gallery.report"
    same "$(dmt-cat -v threads,filters,stacks "$DMT/gallery.report" | grep -c .)" 3
    fails 1 '--thread cannot apply' dmt-cat --thread main "$DMT/gallery.report"
    fails 1 '--thread cannot apply' dmt-cat --report --thread main "$DMT/gallery.report"
    warns '--filters is ignored' dmt-cat -f "$DMT/gallery.filters" "$DMT/gallery.report"
    fails 1 'no records to list' "$LINKS/dmtracedump" -o "$DMT/gallery.report"
}

@test "the link takes one trace, and -f" {
    fails 2 'expected one trace' "$LINKS/dmtracedump"
    fails 2 'unknown' "$LINKS/dmtracedump" --report "$GALLERY"
    contains "$("$LINKS/dmtracedump" -f "$DMT/gallery.filters" "$GALLERY")" 'Filter: Blocked'
}

@test "the link's -h is dmt-html's page" {
    cp "$GALLERY" ./-t
    "$LINKS/dmtracedump" -h -s unused/ -f "$DMT/gallery.filters" -- -t >page
    dmt-html -f "$DMT/gallery.filters" -- -t | same_rows - page
    "$LINKS/dmtracedump" -h -d "$DMT/handover.txt" "$GALLERY" >page
    contains "$(cat page)" Work.step
    "$LINKS/dmtracedump" -h -g graph.png "$GALLERY" >page
    [ -s graph.png ]
    dmt-html "$GALLERY" | same_rows - page
    fails 1 'No such file' "$LINKS/dmtracedump" -h missing
}

@test "the link's -d compares exclusive, then inclusive times" {
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'exit 1 8 3' 'exit 1 4 4' >old
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'exit 1 8 9' 'exit 1 4 10' >new
    same "$("$LINKS/dmtracedump" -d old new | cut -f1-3,5 | tr '\t' '|')" "$(lines 'delta|old|new|function' '6|2|8|B.b' '' \
        'delta|old|new|function' '6|4|10|(toplevel)' '6|4|10|A.a' '6|2|8|B.b')"
}

@test "the link's -g draws the calls that dmtracedump draws" {
    generated 5 60 >t
    for threshold in 0 5 50 200; do
        dmtracedump -g theirs.png -k -t $threshold t >their-report
        "$LINKS/dmtracedump" -g ours.png -k -t $threshold t | same_rows - their-report
        same "$(grep -c -e '->' ours.png.dot)" "$(grep -c -e '->' theirs.png.dot)"
    done
    "$LINKS/dmtracedump" -g alone.png t >/dev/null
    same "$(head -c 4 alone.png | tail -c 3) $(echo alone*)" 'PNG alone.png'
    fails 1 'no/such.png' "$LINKS/dmtracedump" -g no/such.png t
    fails 1 'dot is needed' env PATH=/nonexistent "$LINKS/dmtracedump" -g none.png t
    fails 2 'a whole percentage' "$LINKS/dmtracedump" -t many t
}
