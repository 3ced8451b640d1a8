#!/usr/bin/env bats
# The page in Chromium and Firefox, which must agree. They are slow to start, so each test is one
# long visit. A visit also fails on a console message or a request.
# shellcheck disable=SC2016 # the scripts have templates of their own
load ../helpers
load helpers

prepare() {
    ordinary_build_only
}

# figures ROWS COLUMN...: a step that prints those cells of the rows, sorted, as a tool would write
# them. COLUMN counts from 0, or from -1 for the last.
figures() {
    local IFS=,
    printf '%s ' "value [...document.querySelectorAll('$1')].filter((row) => row.querySelector('td'))" \
        ".map((row) => [${*:2}].map((i) => [...row.cells].at(i)).map((cell) => (cell.querySelector('a') ?? cell)" \
        ".textContent.replace(/(?<=\\d),|\\+.*|–/g, '').trim()).join('|')).sort().join('\\n')"
}

# expect: the lines on standard input, sorted, as what a step must print.
expect() {
    sort | sed 's/^/= /' | grep .
}

# peek FILE FUNCTION ROLE COLUMN...
peek() {
    prof-tree -v peek --min-share 0 --focus "^$2\$" "$1" | awk -F'\t' -v role="$3" 'NR == 1 || $3 == role' | pick "${@:4}"
}

@test "each figure is that of the tools' tables" {
    stacks=$FIXTURES/stacks/server.folded
    dmt-html -o trace.html "$GALLERY"
    dmt-html -o calls.html "$CALLGRIND"
    dmt-html -o heap.html "$HEAP"
    dmt-html -o stacks.html "$stacks"
    dmt-html -o gprof.html "$FIXTURES/gprof/solver.report"
    dmt-html -o diff.html -d "$CALLGRIND" "$FIXTURES/cachegrind/branch.callgrind"
    visit trace.html <<END
$(figures '#exclusive tr' 0 3 4 5)
$(dmt-cat "$GALLERY" | pick self_us incl_us calls function | expect)
$(figures '#inclusive tr' 0 2 -1)
$(dmt-cat "$GALLERY" | pick incl_us self_us function | expect)
$(figures '#thread tr' 0 -2 -1)
$(dmt-cat -v threads "$GALLERY" | pick self_us tid thread | expect)
click #thread tr:nth-child(2) a
text #flame h2, #flame .status b
= Flame graph of thread main
= 400 µs, 100.00%
$(figures '#exclusive tr' 0 3 -1)
$(dmt-cat --thread main "$GALLERY" | pick self_us incl_us function | grep -v '^0|' | expect)
open calls.html
$(figures '#exclusive tr' 0 3 -1)
$(cg-sort --inclusive "$CALLGRIND" | pick Ir incl_Ir function | expect)
click #exclusive tbody tr:nth-child(2) a
$(figures 'article > div:nth-of-type(2) tr' 0 2 3)
$(peek "$CALLGRIND" solve caller incl_Ir calls function | expect)
$(figures 'article > div:nth-of-type(3) tr' 0 2 3)
$(peek "$CALLGRIND" solve callee incl_Ir calls function | expect)
$(figures 'article > div:nth-of-type(4) tr' 0 1 2)
$(prof-list --quiet -m '^solve$' "$CALLGRIND" | pick incl_Ir self_Ir file line | sed 's/|\([0-9]*\)$/:\1/' | expect)
open heap.html
click .chart a:nth-of-type(2) .reach
text #exclusive h2
= Exclusive profile at snapshot 3
$(figures '#exclusive tr' 0 3 -1)
$(massif-cat -v functions --snapshot 3 "$HEAP" | pick self_bytes incl_bytes function | expect)
$(figures '#snapshots tr' 0 4 6)
$(massif-cat "$HEAP" | pick total_bytes time snapshot | expect)
open stacks.html
$(figures '#inclusive tr' 0 2 -1)
$(stack-cat "$stacks" | awk -F'\t' 'NR > 1 { print $2 "|" $1 "|" $3 }' | expect)
open gprof.html
$(figures '#exclusive tr' 0 3 -1)
$(gprof-flat "$FIXTURES/gprof/solver.report" | pick self_s incl_s function | expect)
open diff.html
$(figures '#diff tr' 1 2 -1)
$(prof-diff "$CALLGRIND" "$FIXTURES/cachegrind/branch.callgrind" | pick old new function | expect)
END
}

@test "it sorts, searches and opens views, and the address and Back follow" {
    many 1500 | dmt-html >many.html
    dmt-html "$GALLERY" >trace.html
    table 'name|size' 'a|9007199254740992' 'b|' 'c|9007199254740993' 'd|-1.5' | dmt-html >sizes.html
    table 'Ir|function|object' '3|0x10|/lib/part.so' '1|main|/app' | dmt-html >objects.html
    name='</script></noscript><!--<img src=x onerror=console.log(1)>"'\''&amp;'
    { table 'Ir|function' && for n in {40..11}; do table "$n|f$n"; done && table "1|$name\\xff"; } >'<b>.tsv'
    dmt-html '<b>.tsv' >hostile.html
    top='text #exclusive tbody tr:nth-child(-n+2) a'
    ground='value getComputedStyle(document.body).backgroundColor'
    visit many.html <<END
click #exclusive th:last-child button
$top
= C0.m7
= C0.m14
press Enter
press Enter
$top
= C2.m1500
= C1.m1499
click #exclusive .more button
click #exclusive tbody tr:nth-child(100) a
value (window.place = scrollY) > 2000
= true
click .panel div:nth-of-type(3) a
value location.hash
= #m100
back
text .panel h3
= C1.m1401 ()V
press Escape
value [Math.round(scrollY - window.place), document.querySelector(".panel").hidden, location.hash]
= 0,true,
open many.html#m500
text .panel td.name
= C0.m1001 ()V
= C5.m999 ()V
open trace.html
press /
type <INIT
text #exclusive td.name, #class td.name, .frame.match, .summary, #thread .more
= Matching frames hold 5.22% of the total.
= b.<init>
= a.b.<init> ()V
= Nothing here matches.
press Escape
click #thread tr:first-child a
click [data-frame="2"]
click #exclusive th:last-child button
click .status a
value location.hash
= #m2?scope=2&zoom=2&sort-exclusive=5
reload
text .panel h3, #flame h2, [aria-sort]
= Flame graph of thread image loader
= Method
= a.a.a (I)Z
back
back
value [location.hash, document.querySelector(".reset").disabled]
= #scope?scope=2,true
open trace.html#m4?scope=2
text article
= android.view.View.measure||It is not listed in this thread or snapshot. It may be absent, filtered out, or too small for this page.
open trace.html#%?scope=x&sort-exclusive=99&zoom=x&sort-class=.5
text .status b
= 1,150 µs, 100.00%
press t
reload
$ground
= rgb(15, 17, 21)
press t
press j
press j
press k
text [aria-current]
= Flame graph
open sizes.html
click th:last-child button
value [...document.querySelectorAll("td.label")].map((cell) => cell.textContent)
= c,a,d,b
open objects.html#?q=part
text #functions td.name, .summary
= Matching frames hold 75.00% of the total.
= 0x10 part.so
open hostile.html#?q=%26amp;
click #functions td a
text h1, #functions td.name, .panel h3
= <b>.tsv
= $name\\xff
= $name\\xff
END
}

@test "on a phone each row has its name, and a listing opens at its hottest instruction" {
    awk -v OFS='\t' 'BEGIN { print "cycles_pct", "address", "instruction"
        for (i = 0; i < 400; i++) print i == 300 ? 50 : 0, sprintf("0x%x", 4096 + i), i == 301 ? "jne 0x1005" : "nop" }' >code.tsv
    dmt-html "$HEAP" "$GALLERY" "$TABLES"/{graph,diff}.tsv code.tsv >page.html
    in_view='value ((row, box) => row.top >= box.top && row.bottom <= box.bottom)(...[".listing :is(.target, tbody:not(:has(.target)) .hottest)", ".listing"].map((part) => document.querySelector(part).getBoundingClientRect()))'
    visit page.html --size=400x800 <<END
value document.documentElement.scrollWidth <= innerWidth
= true
value [...document.querySelectorAll(".list td")].every((cell) => cell.getBoundingClientRect().right <= innerWidth)
= true
value [...document.querySelectorAll(".chart text")].every((text) => text.getBoundingClientRect().height >= 12)
= true
$in_view
= true
click .listing a
text .target .address
= 0x1005
$in_view
= true
END
}

@test "without scripts every row is there, and a link opens a view" {
    many 400 | dmt-html >page.html
    visit page.html --no-scripts <<END
value document.querySelectorAll("#exclusive tbody tr").length
= 400
text article
click #exclusive noscript tbody tr:first-child a
text article :is(h3, td.name)
= C4.m375 ()V
= C5.m376 ()V
= C3.m374 ()V
END
}
