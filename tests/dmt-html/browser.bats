#!/usr/bin/env bats
# The page in headless Chromium. Every visit also fails on a console message or a request.
load ../helpers
load helpers

prepare() {
    ordinary_build_only
}

# visit ADDRESS [OPTION]... < STEPS
visit() {
    "$ROOT/tests/browser.mjs" "$@"
}

@test "a heading sorts all rows, then reverses, then restores" {
    many 120 | dmt-html >page.html
    top='text #exclusive tbody tr:nth-child(-n+2) .name'
    same "$(visit page.html <<END
click #exclusive th:last-child button
$top
click #exclusive th:first-child button
click #exclusive th:first-child button
$top
value document.querySelector("[aria-sort]").ariaSort
press Enter
$top
click #exclusive .more button
value document.querySelectorAll("#exclusive tbody tr").length
END
    )" "$(lines 'C0.m7 ()V' 'C0.m14 ()V' 'C1.m1 ()V' 'C2.m2 ()V' ascending 'C1.m120 ()V' 'C0.m119 ()V' 120)"
}

@test "sorting is exact to 64 bits, and puts the unknown last" {
    table 'name|size' 'a|9007199254740992' 'b|' 'c|9007199254740993' 'd|-1.5' | dmt-html >page.html
    same "$(lines 'click th:last-child button' 'text td.label' 'press Enter' 'text td.label' |
        visit page.html | paste -sd' ')" "c a d b d a c b"
}

@test "search filters every table and marks the flame graph" {
    dmt-html "$GALLERY" >page.html
    same "$(visit page.html <<END
press /
type <INIT
text #exclusive .name, #inclusive .name, #class .name, .frame.match, .tools span, #thread .more
value document.querySelector('nav [href="#class"]').dataset.count
press Escape
value document.querySelectorAll("#exclusive tbody tr").length
END
    )" "$(lines 'Matching frames hold 5.22% of the total.' 'a.b.<init>' 'a.b.<init> ()V' 'a.b.<init> ()V' \
        'Nothing here matches.' a.b 1 9)"
}

@test "classes fold open, also long ones, and link to their methods" {
    many 700 | dmt-html >page.html
    first='#class details:first-child tr:nth-child(2)'
    same "$(lines "text $first" 'click #class summary .name' "text $first" "click $first a" \
        'value location.hash' 'text #inclusive details[open] summary .name' | visit page.html)" \
        "$(lines '700|1.98%|1.98%|1|245,350|m700 ()V' '#m0' 'C0.m700 ()V')"
}

@test "a link reaches a method far down among 20,000, whose neighbours have names" {
    many 20000 | dmt-html >page.html
    same "$(visit 'page.html#m19000' <<END
text #m19000 td:last-child
click #m19000 tr:last-child a
text .target summary .name
value (({ top }) => top >= 0 && top < innerHeight)(document.querySelector("#m19001").getBoundingClientRect())
back
text .target summary .name
value document.querySelectorAll("*").length < 5000
END
    )" "$(lines 'C0.m1001 ()V' 'its own code' 'C5.m999 ()V' 'C5.m999 ()V' true 'C6.m1000 ()V' true)"
}

@test "the flame graph zooms, by mouse and by keyboard" {
    table 'Ir|stack' '60|main;parse' '10|main;emit;write' '10|main;emit' '20|idle' | dmt-html >page.html
    widths='value [...document.querySelectorAll(".frame")].map((box) => box.textContent + Math.round(100 * box.offsetWidth / box.parentElement.offsetWidth)).sort()'
    same "$(visit page.html <<END
$widths
click [data-frame="3"]
$widths
text .status
press Escape
press ArrowDown
press ArrowRight
press Enter
$widths
click .tools button
value location.hash
END
    )" "$(lines '(all)100,emit20,idle20,main80,parse60,write10' '(all)100,emit100,main100,write50' \
        '20 Ir, 20.00%|emit' '(all)100,idle100' '')"
}

@test "the address brings back the search, the sorting and the zoom" {
    dmt-html "$GALLERY" >page.html
    look='text #exclusive .name, .frame'
    lines 'click [data-frame="2"]' 'press /' 'type a.a' 'click #exclusive th:last-child button' 'press Enter' \
        'click nav [href="#exclusive"]' 'value location.hash' "$look" | visit page.html >first
    same "$(head -1 first)" '#exclusive?q=a.a&sort0=-6&zoom0=2'
    same "$(lines "$look" | visit "page.html$(head -1 first)")" "$(tail -n+2 first)"
    same "$(lines 'text .frame:first-child' | visit 'page.html#%?sort0=99&zoom0=x&sort1=.5')" "(all)"
}

@test "keys step through the sections and switch the colours" {
    dmt-html "$GALLERY" >page.html
    ground='value getComputedStyle(document.body).backgroundColor'
    same "$(lines "$ground" 'press t' "$ground" 'press j' 'press j' 'press k' 'text [aria-current]' |
        visit page.html --dark)" "$(lines 'rgb(15, 17, 21)' 'rgb(245, 246, 248)' 'Flame graph')"
}

@test "without scripts every row is there, and folds" {
    many 400 | dmt-html >page.html
    lines 'text #exclusive tbody .name' 'click #class summary .name' 'text #class td:last-child' |
        visit page.html --no-scripts >seen
    same "$(wc -l <seen) $(sed -n 400,401p seen | paste -sd' ')" "458 C1.m1 ()V m400 ()V"
}

@test "names stay text, in tables, in the flame graph and once shown by the script" {
    name='</script></noscript><!--<img src=x onerror=console.log(1)>"'\''&amp;'
    {
        table 'Ir|function' && for n in {40..11}; do table "$n|f$n"; done && table "1|$name\\x1b\\xff"
        table '' 'Ir|stack' "1|${name//;/\\x3b}"
    } >'<b>.tsv'
    dmt-html '<b>.tsv' >page.html
    same "$(lines 'press /' 'type &amp;' 'text h1, .frame.match, #functions .name' | visit page.html)" \
        "$(lines '<b>.tsv' "$name" "$name\\x1b\\xff")"
}

@test "the other kinds of page open cleanly, also on a phone" {
    dmt-html "$HEAP" "$TABLES"/{graph,listing,diff}.tsv >page.html
    same "$(lines 'click a.back' 'text .target .address' 'value document.documentElement.scrollWidth <= innerWidth' |
        visit page.html --size=400x800)" "$(lines 0x1004 true)"
}
