#!/usr/bin/env bats
# Reports as people post them: under any margin, in markup, with notes, and among other text.
# shellcheck disable=SC2016,SC2054 # dollars, backquotes and commas are data here
load ../helpers

PRINTED=(massif-cat:snapshots,tree:massif/indexer.report
    gprof-flat:functions,graph,calls:gprof/solver{,-bsd,-lines}.report
    cg-sort:functions,files,lines:cachegrind/{plain,bare,perl,callgrind,chosen,diff,edges,merged}.report
    cg-sort:functions,calls:cachegrind/{tree,inclusive}.report
    dmt-cat:functions,calls,threads:dmtrace/gallery{,-threads}.report
    asm-hot:instructions,functions,loops:perfasm/{orders.report,digest.{stdio,stdio2,counts,group}}
    stack-cat:functions:stacks/server.{report,periods})

# on_every_report FILTER...: it changes no row of any printed fixture, and causes no warning.
on_every_report() {
    local entry tool views file
    SEED=0
    for entry in "${PRINTED[@]}"; do
        IFS=: read -r tool views file <<<"$entry"
        "$tool" -v "$views" <"$FIXTURES/$file" >clean 2>usual
        is_empty "$(grep -v 'lists no source\|taken for inclusive\|cannot be compared' usual)"
        for _ in $(seq "${ROUNDS:-1}"); do
            SEED=$((SEED + 1))
            "$@" <"$FIXTURES/$file" >post
            echo "$file, seed $SEED: $(head -n 1 post)"
            "$tool" -v "$views" <post 2>said | same_rows clean -
            diff usual said
        done
    done
}

# Lehmer's generator, which gives the same in every awk.
RANDOM_AWK='function random(n) { seed = (seed * 16807 + 1) % 2147483647; return int(seed / 128) % n }
    function one_of(list, parts) { return parts[1 + random(split(list, parts, "~"))] }
    BEGIN { random(1); random(1); random(1) }'

# One to three fields, each with a separator. Capitals stand for what changes from line to line.
random_margin() {
    awk -v seed="$SEED" "$RANDOM_AWK"'
        BEGIN {
            for (count = 1 + random(3); count--;)
                shape = shape one_of("@N~@N~L@N~@T~2026-03-01T@T.@MZ~[@T]~[@S]~#7 @S~(@W)~@W~<ann>~job_3~src/a.txt:@N~>~%~//~e3f1a9 (Ann Lee @N)") \
                    one_of(" ~ ~: ~ | ~\t~ │ ~> ~ - ")
        }
        {
            margin = shape
            gsub(/@N/, sprintf(shape ~ /[L:]@N/ ? "%d" : "%4d", NR + 950), margin)
            gsub(/@T/, sprintf("10:%02d:%02d", NR / 180 % 60, NR / 3 % 60), margin)
            gsub(/@M/, sprintf("%03d", random(1000)), margin)
            gsub(/@S/, sprintf("%.3f", 10 + NR / 77), margin)
            gsub(/@W/, one_of("main~pool~work"), margin)
            print margin $0
        }'
}

# On a third of the lines that start with a figure: a note after it, a mark before it, or one below.
random_notes() {
    awk -v seed="$SEED" "$RANDOM_AWK"'
        !/^[ <>|[-]*[0-9][]0-9,.]*%? .*[0-9][.,%][0-9 ]/ && !/->[0-9]|^ *[0-9]+\.[0-9][0-9] / || /\+--|[:#@]$/ || random(3) { print; next }
        { way = random(4) }
        way == 0 { print one_of("=> ~==> ~>>> ~👉 ~HOT -> ") $0 }
        way == 1 { print; print "      " one_of("^^^~^---~<--") " this one" }
        way >= 2 {
            print $0 one_of(" ~  ~\t~      ") one_of("<--~<-~<====~<<<~←~⬅~👈~!!!~(!)~***") one_of("~ hot~ 3x more, why?~ HERE")
        }'
}

noted_in_a_margin() {
    random_notes | random_margin
}

escaped() {
    sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g'
}

highlighted() {
    escaped | sed -E 's|[0-9]+|<span class="n">&</span>|g; 1s/^/<pre><code>/; $s|$|</code></pre>|'
}

# tagged OPENING CLOSING
tagged() {
    escaped | sed "s|.*|$1&$2|"
}

as_one_paragraph() {
    escaped | sed 's/ /\&nbsp;/g; s/$/<br>/' | tr -d '\n'
}

quoted_printable() {
    lines 'Content-Transfer-Encoding: quoted-printable' ''
    awk 'BEGIN { for (i = 1; i < 256; i++) code[sprintf("%c", i)] = i }
        {
            for (i = 1; i <= length; i++) {
                c = substr($0, i, 1)
                if (c == "=" || code[c] > 126 || (c == " " && i == length)) c = sprintf("=%02X", code[c])
                if (length(line c) > 75) { print line "="; line = "" }
                line = line c
            }
            print line
            line = ""
        }'
}

# on_rows OPENING CLOSING: around every third line that starts with a figure.
on_rows() {
    awk -v opening="$1" -v closing="$2" '/^[ <>|[-]*[0-9][]0-9,.]*%? .*[0-9][.,%][0-9 ]|->[0-9]|^ *[0-9]+\.[0-9][0-9] / &&
        !/\+--|[:#@]$/ && !(count++ % 3) { $0 = opening $0 closing } { print }'
}

# in_a_string OPENING CLOSING
in_a_string() {
    printf %s "$1"
    sed 's/[\\"'\'']/\\&/g; s/\t/\\t/g; s/$/\\r\\n/' | tr -d '\n'
    echo "$2"
}

among_counters() {
    lines ' 4,100,200,300  instructions  #  1.37  insn per cycle' '    #  0.42  stalled cycles per insn' '' '```'
    cat
    lines '```' '' 'And then:' '' '  310,400,500  branches  #  2.10 Branch_Ratio  (61.20%)' '  3.20 msec task-clock' \
        '-rw-r--r-- 1 ann ann 12,345 Mar  1 10:15 a.out' '10 runs took: a while'
}

flat() {
    lines '  %   cumulative   self              self     total' \
        ' time   seconds   seconds    calls  ms/call  ms/call  name' "$@"
}

@test "a generated margin changes nothing" {
    ROUNDS=${ROUNDS:-4} on_every_report random_margin
}

@test "generated notes change nothing, also under a margin" {
    ROUNDS=${ROUNDS:-2} on_every_report random_notes
    ROUNDS=${ROUNDS:-2} on_every_report noted_in_a_margin
}

@test "HTML, quoted-printable and a structured log change nothing" {
    on_every_report highlighted
    on_every_report as_one_paragraph
    on_every_report quoted_printable
    on_every_report sed 's/"/\\"/g; s/.*/{"log":"&\\n","stream":"stdout"}/'
}

@test "a margin's names may have more or fewer parts, and its hashes may lack letters" {
    on_every_report awk '{ print "10:15:00.1 INFO " (NR % 3 ? "root" : "ci.steps-2.Run") " - " $0 }'
    on_every_report awk '{ print (NR % 3 ? "a1b2c3d4" : NR % 2 ? "12345678" : "^9f00e12") " (Ann " NR ") " $0 }'
    on_every_report awk '{ print NR "/900 " $0 }'
}

@test "any tag that shows itself, a fence on a row's line, and JSON's escapes" {
    on_every_report tagged '<P class=a><SMALL>' '<o:p></o:p></SMALL></P>'
    on_every_report tagged '<tr><td id="L1"></td><td><pre>' '</pre></td></tr>'
    on_every_report sed '1s/^/```\n/; $s/$/```/'
    on_every_report sed 's/"/\\"/g; s/\t/\\t/g; s/</\\u003c/g; s/.*/{"message": "&"}/'
    same "$(flat '100.00 1.00 1.00 f</pre><p>Thanks' | gprof-flat --quiet | pick function)" f
}

@test "Jira's markup and BBCode change nothing" {
    on_every_report sed '1s/^/See: {noformat}/; $s/$/{noformat}/'
    on_every_report sed '1s/^/[CODE=text]/; $s|$|[/CODE]|'
    on_every_report on_rows '{color:#f00}*' '*{color}'
    on_every_report on_rows '[b][color=red]' '[/color][/b]'
    same "$(lines '||% time||cumulative||self||calls||self ms/call||total ms/call||name||' \
        '|*75.00*|0.30|0.30|6|50.00|60.00|{{sweep}}|' '|25.00|0.40|0.10| | | |*f(char* const)*|' |
        gprof-flat --strict | pick function self_s calls)" "$(lines 'sweep|0.30|6' 'f(char* const)|0.10|')"
}

@test "Markdown's emphasis and escapes change nothing outside a table" {
    on_every_report on_rows '*' '*'
    on_every_report on_rows __ __
    on_every_report sed '/["\\]/!s/[][_*]/\\&/g'
}

@test "a right margin changes nothing" {
    on_every_report cat -A
    on_every_report sed 's/ *$/\\/'
    on_every_report sed 's/.*/║ &   ║/'
    on_every_report sed 's/.*/│ &   │/'
    same "$(flat '60.00 0.60 0.60 A$' '40.00 1.00 0.40 libLLVM-15' | gprof-flat --strict | pick function | xargs)" 'A$ libLLVM-15'
}

@test "a report may be one string of JSON or Python" {
    on_every_report in_a_string '{"title": "it'\''s slow", "body": "' '", "id": 7}'
    on_every_report in_a_string "CompletedProcess(returncode=0, stdout=b'" "')"
    same "$(lines 'Percent' '     puts("a\nb\nc");' ' 40.00   push %rbp' ' 60.00 ← ret' | asm-hot --strict | pick instruction)" \
        "$(lines 'push %rbp' ret)"
}

@test "a padded margin, and other programs' lines in the log, change nothing" {
    on_every_report awk '{ printf "%-5s %s\n", NR % 3 ? "INFO" : "DEBUG", $0 }'
    on_every_report awk '{ print "app-1 | " $0 } NR % 17 == 9 { print "db-1  | checkpoint complete" }'
}

@test "a diff is the old report and the new, and passes no gate" {
    flat '60.00 0.60 0.60 f' '30.00 0.90 0.30 g' '10.00 1.00 0.10 h' >old
    flat '60.00 0.60 0.60 f' '25.00 0.85 0.25 h' '15.00 1.00 0.15 g' >new
    diff -u old new >post || true
    warns 'one side of a diff' gprof-flat post
    same "$(pick function self_s source <stdout | xargs)" 'f|0.60|post g|0.30|post h|0.10|post f|0.60|post#2 h|0.25|post#2 g|0.15|post#2'
    fails 1 'one side of a diff' prof-diff --fail-above 1000% old post
    warns 'one side of a diff' cg-sort --by source,function < <(lines '-9,000 (45.00%) a.c:f' '+3,000 (21.43%) a.c:f')
    same "$(pick event1 source <stdout | xargs)" '9000|- 3000|-#2'
    same "$(diff -u /dev/null new | gprof-flat --strict | pick function | xargs)" 'f h g'
}

@test "a note after a jump is none of its operands" {
    for note in ' [sic]' '   ???' '   +35%' '  /* ! */' '  <' '   :('; do
        same "$(lines " 100.00 :   11f5:   jbe    1214 <fold+0x24>$note" | asm-hot --quiet | pick instruction)" 'jbe 1214 <fold+0x24>'
        same "$(lines Percent " 100.00   ↑ jne    10$note" | asm-hot --quiet | pick instruction)" 'jne 10'
    done
}

@test "perf's viewer in ASCII" {
    lines 'Percent|      push   %rbp' '       |    v je     70' '  1.50 | 60:+->movzbl (%rsi),%ecx' '       |    |  inc    %rax' \
        ' 48.50 |    |  cmp    %rax,%rdi' ' 50.00 |    +--jne    60' '       | 70: < ret' >post
    same "$(asm-hot --strict post | pick event1_pct instruction)" \
        "$(lines '0|push %rbp' '0|je 70' '1.50|movzbl (%rsi),%ecx' '0|inc %rax' '48.50|cmp %rax,%rdi' '50.00|jne 60' '0|ret')"
    same "$(tail -n +3 post | asm-hot --strict -v loops | pick event1_pct length)" '100.00|4'
}

@test "a raw excerpt without its events is refused by that name" {
    fails 1 'before the events: line' cg-sort < <(lines 'I get:' '```' fl=a.c fn=f '1 900' '2 50' '```')
}

@test "whatever follows a name after a wide gap is a note" {
    for note in '  (was 0.02)' '   ???' $'\tslow' '  这里很慢' '   +35%' '<--- here' '  [1] below' ' [sic]' '   [hot]'; do
        same "$(flat "100.00  1.00  1.00  f$note" | gprof-flat --strict | pick function)" f
        same "$(lines '9 PROGRAM TOTALS' "9  a.c:f$note" | cg-sort --quiet | pick function)" f
        same "$(lines " 60.00%   0x100: add %eax,%ebx$note" | asm-hot --quiet | pick instruction)" 'add %eax,%ebx'
    done
}

@test "counters and file lists around a report are no data" {
    on_every_report among_counters
}

@test "a table retyped in Markdown, with or without its outer bars" {
    lines '| % time | cumulative seconds | self seconds | calls | self ms/call | total ms/call | name |' \
        '|--:|--:|--:|--:|--:|--:|:--|' '| **75.00** | 0.30 | 0.30 | 6 | 50.00 | 60.00 | sweep\_row |' \
        '| 25.00 | 0.40 | 0.10 | | | | `main` |' >table
    for edit in '' 's/^| *//; s/ *|$//' 's/^/> /'; do
        same "$(sed "$edit" table | gprof-flat --strict | pick function self_s calls self_s_per_call)" \
            "$(lines 'sweep_row|0.30|6|0.05000' 'main|0.10||')"
    done
    same "$(lines '| Ir | file:function |' '|---|---|' '| 1,000 (100.0%) | PROGRAM TOTALS |' '| 600 (60.00%) | a.c:f |' |
        cg-sort --strict | pick Ir function)" "$(lines '600|f' '400|(other)')"
    same "$(lines '| 3,200 | 40.00% | `a.c:f` |' | cg-sort --quiet | pick event1 function)" '3200|f'
    same "$(lines '| % | cumulative | self | calls | self/call | total/call | name |' '| 100.00 | 0.60 | 0.60 | - | - | - | main |' |
        gprof-flat --strict | pick self_s function)" '0.60|main'
    same "$(lines '| 7 | 1,000 | 1,032 | 1,024 | 8 | 0 |' | massif-cat --quiet | pick snapshot total_bytes)" '7|1032'
}

@test "what only looks like markup or a note stays in a name" {
    names=('f<b>(a<i>, char **, char **)' 'S::operator <<(int)' 'bool operator<=(a, a)' 'g(void (*)(int))'
        'M<float, -1, -1, 0, -1>::run(M<float, -1, -1, 0, -1>)' "\`anonymous namespace'::h"
        'm::{{closure}}' '{{closure}}' '__call__' 'h(char *a, int *b)' 'k(int (&) [b], S::{lambda()#1})')
    for name in "${names[@]}"; do
        same "$(flat "100.00  1.00  1.00  $name" | gprof-flat --strict | pick function)" "$name"
    done
}

@test "remarks after a name, and arrows within a row" {
    same "$(flat '40.00 0.40 0.40 f   # from libm' '30.00 0.70 0.30 g // why' '20.00 0.90 0.20 h    this grew' \
        '10.00 1.00 0.10 ==> k' | gprof-flat --strict | pick function | xargs)" 'f g h k'
    same "$(lines 'n time(i) total(B) useful-heap(B) extra-heap(B) stacks(B)' '0 10 1,032 1,024 8 0 the peak, I think' |
        massif-cat --strict | pick total_bytes)" 1032
    same "$(lines ' 10.00%   0x100: nop' ' 60.00% --> 0x101: ret' | asm-hot --quiet | pick event1_pct | xargs)" '10.00 60.00'
}

@test "a row that is not read is a loss, which no gate passes" {
    flat '60.00 0.60 0.60 f' '35.00 0.95 0.35 g' '5.00 1.00 0.05 h' >whole
    prof-diff --fail-above 1% whole whole
    for edit in 's/^5.00/and also 5.00/' 's/0.05/0.O5/'; do
        sed "$edit" whole >post
        warns 'post:5: warning: a row cannot be read' gprof-flat post
        fails 1 'a row cannot be read' prof-diff --fail-above 1% whole post
    done
    warns 'has no rows' gprof-flat <(flat)
}

@test "a listing that stops early passes no gate" {
    for entry in orders.report:{20,69} digest.stdio:20 digest.counts:20 digest.group:13; do
        name=${entry%:*}
        prof-diff --quiet --each --fail-above 1% "$FIXTURES/perfasm/$name" "$FIXTURES/perfasm/$name"
        head -n "${entry#*:}" "$FIXTURES/perfasm/$name" >short
        contains "$(asm-hot --quiet -v meta short)" incomplete
        fails 1 'not whole' prof-diff --each --fail-above 1000% short short
    done
}

@test "a note below an instruction is none" {
    same "$(lines 'Percent' ' 40.00   push %rbp' '         ^--- this one' ' 60.00 ← ret' | asm-hot --strict | pick instruction)" \
        "$(lines 'push %rbp' ret)"
}

@test "a table that was reflowed is refused by that name" {
    for width in 72 2000; do
        for entry in gprof-flat:gprof/solver.report massif-cat:massif/indexer.report cg-sort:cachegrind/perl.report; do
            head -n 50 "$FIXTURES/${entry#*:}" | xargs -d '\n' | tr -s ' ' | fold -s -w $width >post
            "${entry%:*}" post >stdout 2>stderr || true
            contains "$(cat stderr)" 'reflowed as a paragraph'
        done
    done
}

@test "excerpts from before and after are two reports" {
    same "$(lines 'Old:' '5,000 (25.00%) a.c:g' '9,000 (45.00%) a.c:f' 'New:' '5,000 (35.71%) a.c:g' '3,000 (21.43%) a.c:f' |
        cg-sort --quiet --by source | pick event1 | xargs)" '14000 8000'
    same "$(lines '9,000 a.c:f' '' 'and now' '3,000 a.c:f' | cg-sort --quiet --by source | pick event1 | xargs)" '9000 3000'
    same "$(lines '9,000 a.c:f' '' '3,000 a.c:f' | cg-sort --quiet --by source | pick event1 | xargs)" '9000 3000'
    same "$(lines 'old: 9,000 (45.00%) a.c:f' 'new: 3,000 (21.43%) a.c:f' | cg-sort --quiet --by source | pick event1 | xargs)" '9000 3000'
    same "$(lines '9,000 (45.00%) a.c:f' 'and further down' '5,000 (25.00%) a.c:g' | cg-sort --quiet --by source | pick event1)" 14000
    same "$(flat '20.00 0.90 0.20 4 50.00 50.00 f' 'With the patch:' '10.00 0.70 0.10 4 25.00 25.00 f' |
        gprof-flat --quiet | pick self_s source)" "$(lines '0.20|-' '0.10|-#2')"
    same "$(lines '300 26.09 69.57 [4] a/V.measure (II)V' 'now' '100 9.09 69.57 [4] a/V.measure (II)V' |
        dmt-cat --quiet | pick self_us source)" "$(lines '300|-' '100|-#2')"
    stdio=$FIXTURES/perfasm/digest.stdio
    same "$({ cat "$stdio" && lines '' 'With the patch:' '' && cat "$stdio"; } | asm-hot -v functions | pick function source | xargs)" \
        'digest|- fold|- digest|-#2 fold|-#2'
}

@test "a total below its rows is theirs, and rows may lack their file" {
    same "$(lines '100 (10.00%) ns::g(int, char)' '600 (60.00%) f [/opt/a]' '1,000 (100.0%) PROGRAM TOTALS' |
        cg-sort --quiet | pick event1 function object)" "$(lines '600|f|/opt/a' '300|(other)|' '100|ns::g(int, char)|')"
    same "$(lines '900 (45.00%) operator new(unsigned long)' '100 (5.00%) a.c:f' | cg-sort --quiet | pick function | head -n 1)" \
        'operator new(unsigned long)'
    warns 'whose top is missing' cg-sort < <(lines '1,000 (10.0%) f' '' '< 9,000 (90.0%, 90.0%) a.c:g')
    same "$(total <stdout)" 9000
}

@test "a later listing is not an earlier symbol's" {
    lines ' Percent | Source code & Disassembly of a for cycles (9 samples)' ' : 0000000000402100 <f>:' '60.00 : 402100: nop' \
        '' 'Further down:' '40.00 : 402140: ret' '' 'Elsewhere:' '100.00 : 6f3a10: ret' >post
    same "$(asm-hot --strict post | pick function | xargs)" 'f f 0x6f3a10'
}

@test "sprof's tables" {
    { flat ' 75.00  0.45  0.45   900  500.00        shade' ' 25.00  0.60  0.15  3000   50.00        clamp' &&
        lines '' 'index % time    self  children    called     name' '' '    0.00  0.00  900/900   <UNKNOWN>' \
            '[0]  75.0  0.45  0.00  900   shade [0]' '    0.00  0.00  3000/3000   clamp [1]' '-----------' \
            '    0.00  0.00  3000/3000   shade [0]' '[1]  25.0  0.15  0.00  3000   clamp [1]' '-----------'; } >report
    same "$(gprof-flat --strict report | pick function self_s_per_call incl_s_per_call)" "$(lines 'shade|0.50000|' 'clamp|0.05000|')"
    same "$(gprof-flat --strict -v graph report | pick function incl_s)" "$(lines 'shade|0.45' 'clamp|0.15')"
    same "$(gprof-flat --strict -v calls report | pick calls caller callee)" "$(lines '3000|shade|clamp' '900|<UNKNOWN>|shade')"
}

@test "perf's jump boxes, its first line and its IPC columns" {
    same "$(lines '  1.50 │ 60:┌─→movzbl (%rsi),%ecx' '       │    │  inc    %rax' ' 48.50 │    ├──cmp    %rax,%rdi' \
        ' 50.00 │    └──jne    60' | asm-hot --strict -v loops | pick event1_pct length)" '100.00|4'
    same "$(lines 'Percent│      push   %rbp' '100.00 │      pop    %rbp' | asm-hot --strict | pick event1_pct instruction)" \
        "$(lines '0|push %rbp' '100.00|pop %rbp')"
    lines 'Percent│ IPC Cycle (Average IPC: 1.20, IPC Coverage: 90.0%)' ' 35.00 │1.42    12  10:   sub    $0x18,%rsp' \
        '       │1.42                mov    %edi,%eax' ' 65.00 │0.80    31      ↑ jne    10' >viewer
    sed 's/│/ /' viewer >stdio2
    for copy in viewer stdio2; do
        same "$(asm-hot --strict $copy | pick event1_pct instruction)" "$(lines '35.00|sub $0x18,%rsp' '0|mov %edi,%eax' '65.00|jne 10')"
    done
}

@test "perfasm's shortened addresses, bare counts and modifiers" {
    for prefix in 0x... 0x7f.. 0x… ... ''; do
        lines '....[Hottest Region 1]....' 'c2, a.B::m' '' " 12.50%  ↗  ${prefix}b40: inc %ecx" "         │  ${prefix}b44: nop" \
            "  6.00%  ╰  ${prefix}b48: jl ${prefix}b40" >post
        same "$(asm-hot --quiet -v loops post | pick event1_pct length start_address)" '18.50|3|'
    done
    warns 'the shares are of what is shown' asm-hot < <(lines '....[Hottest Region 1]....' 'c2, a.B::m' '' \
        '  250  0x100: nop' '  750  0x101: ret' ' 1000  <total for region 1>')
    same "$(pick event1_pct <stdout | xargs)" '25.00 75.00'
    contains "$(sed 's/Column 1: cycles/& (cycles:u)/' "$FIXTURES/perfasm/orders.report" | asm-hot -v meta | pick key value)" \
        "cycles total|$(sed -n 's/.*Column 1: cycles (\([0-9]*\).*/\1/p' "$FIXTURES/perfasm/orders.report")"
}

@test "the listing of dmtracedump -o is the trace" {
    trace=$FIXTURES/dmtrace/gallery.trace
    dmt-cat -v functions,calls,threads,stacks <"$trace" >wanted
    "$LINKS/dmtracedump" -o "$trace" >listing
    dmt-cat --strict -v functions,calls,threads,stacks <listing | same_rows wanted -
    damage ci-log <listing | dmt-cat --strict -v functions,calls,threads,stacks | same_rows wanted -
    warns 'the top of the listing is missing' dmt-cat <(tail -n 8 listing)
}

@test "a raw file in a post is read, and as an excerpt if it is cut" {
    for entry in massif-cat:massif/indexer.out cg-sort:cachegrind/{cachegrind.out,jumps.callgrind}; do
        file=$FIXTURES/${entry#*:}
        "${entry%:*}" -v functions <"$file" >clean
        for kind in fenced indented quoted cat-n ci-log; do
            damage $kind <"$file" | "${entry%:*}" --strict -v functions | same_rows clean -
        done
        lines '$ cat profile' | cat - "$file" <(lines '$ exit' '' 1 2) | "${entry%:*}" --strict -v functions | same_rows clean -
    done
    sed -n '/^snapshot=2/,/^snapshot=4/p' "$FIXTURES/massif/indexer.out" | damage fenced >post
    warns 'cut off inside a snapshot' massif-cat post
    same "$(pick snapshot <stdout | xargs)" '2 3'
    lines '```' snapshot=7 time=9 mem_heap_B=900 mem_heap_extra_B=8 mem_stacks_B=0 heap_tree=peak \
        'n3: 900 (heap allocation functions) malloc' ' n1: 600 0x1: f (a.c:1)  <-- here' '  n0: 600 0x2: main (a.c:9)' ... \
        '  n0: 100 0x3: main (a.c:8)' '```' >post
    warns 'lines were left out' massif-cat -v stacks post
    same "$(pick bytes stack <stdout | grep main)" '600|main;f'
    head -n 30 "$FIXTURES/cachegrind/cachegrind.out" | damage fenced >post
    cg-sort post >stdout 2>stderr || true
    contains "$(cat stderr)" 'cut off'
    same "$(total <stdout)" "$(awk '/^[0-9]/ { sum += $2 } END { print sum }' post)"
}

@test "raw excerpts from before and after are not added up" {
    lines '```' 'events: Ir' 'fn=f  <-- mine' '1 900  <-- too high' '2 50' '```' Now: '```' >post
    same "$(lines 'events: Ir' fn=f '1 300' | cat post - | cg-sort --strict --by source,function | pick Ir function source)" \
        "$(lines '950|f|-' '300|f|-#2')"
    warns 'goes on after other text' cg-sort < <(lines fn=f '1 300' | cat post -)
    sed -n '/^snapshot=1$/,/^heap_tree/p' "$FIXTURES/massif/indexer.out" | damage fenced >post
    same "$(cat post post | massif-cat --quiet | pick snapshot source)" "$(lines '1|-' '1|-#2')"
}

@test "a report is found after megabytes of log, and keeps its line numbers" {
    seq -f 'compiling module %g of the build, with nothing to see' 50000 >log
    flat '60.00 0.60 0.60 f' '40.00 1.00 0.4O g' >>log
    warns 'log:50004: warning: a row cannot be read' gprof-flat log
    same "$(pick function <stdout)" f
    fails 1 'use gprof-flat' massif-cat log
    cat "$FIXTURES/cachegrind/plain.report" >>log
    sed 's/^/build\ttest\t2026-03-01T10:15:00.1Z /' log | cg-sort | same_rows <(cg-sort <"$FIXTURES/cachegrind/plain.report") -
}

@test "a report that has ended comes out of a pipe that stays open" {
    mkfifo pipe
    for entry in gprof-flat:gprof/solver.report asm-hot:perfasm/orders.report massif-cat:massif/indexer.report \
        dmt-cat:dmtrace/gallery.report; do
        "${entry%:*}" <"$FIXTURES/${entry#*:}" >wanted
        "${entry%:*}" <pipe >got 3>&- &
        exec 5>pipe
        cat "$FIXTURES/${entry#*:}" >&5
        for _ in $(seq 200); do cmp -s wanted got || sleep 0.05; done
        cp got early
        exec 5>&-
        wait $!
        same_rows wanted early
    done
}
