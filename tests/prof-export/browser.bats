#!/usr/bin/env bats
# The flame graph in Chromium and Firefox, which must agree. They are slow to start, so each test
# is one long visit.
# shellcheck disable=SC2016 # the scripts have templates of their own
load ../helpers
load helpers

prepare() {
    ordinary_build_only
}

FRAMES='value [...document.querySelectorAll(".frame")].map((box) => `${box.textContent}${box.matches(".match") ? "*" : ""}@${[box.offsetLeft, box.offsetWidth].map((x) => Math.round(100 * x / box.parentElement.offsetWidth)).join("+")}`).join(" ")'

# The least contrast of any label with its frame, by WCAG's formula, if it is under 4.5.
CONTRAST='value Math.min(4.5, ...[...document.querySelectorAll(".frame, .key")].map((box) => { const style = getComputedStyle(box); const [a, b] = [style.color, style.backgroundColor].map((colour) => colour.match(/[\d.]+/g).map((x) => ((x / 255 + 0.055) / 1.055) ** 2.4).reduce((sum, x, i) => sum + x * [0.2126, 0.7152, 0.0722][i], 0.05)); return Math.max(a / b, b / a) }))'

@test "it zooms by mouse and keys, searches, and keeps both in the address" {
    table 'us|stack' '10|main' '20|main;parse' '30|main;parse;lex' '15|main;walk;walk' '25|main;walk;walk;walk' >in.tsv
    prof-export -o flame.svg in.tsv
    prof-export --invert -o up.svg in.tsv
    hostile_names >'<b>&.tsv'
    prof-export -o hostile.svg '<b>&.tsv'
    whole='(all)@0+100 main@0+100 parse@0+50 walk@50+40 lex@0+30 walk@50+40 walk@50+25'
    visit flame.svg <<END
$FRAMES
= $whole
press ArrowDown
press ArrowDown
press ArrowRight
text .tooltip
= walk|40 µs, 40.00%; self 0 µs
press Enter
$FRAMES
= (all)@0+100 main@0+100 walk@0+100 walk@0+100 walk@0+62
back
click [data-frame="2"]
press /
type WALK|^l
text .summary, .status
= Matching frames hold 70.00% of the total.
= 50 µs, 50.00%; self 20 µs|parse
reload
$FRAMES
= (all)@0+100 main@0+100 parse@0+100 lex*@0+60
press Escape
$FRAMES
= $whole
size 400x300
hover [data-frame="4"]
value (({ right, bottom }) => right <= 400 && bottom <= 300)(document.querySelector(".tooltip").getBoundingClientRect())
= true
size 1366x900
open up.svg#q=parse
$FRAMES
= (all)@0+100 walk@0+40 lex@40+30 parse*@70+20 main@90+10 walk@0+40 parse*@40+30 main@70+20 walk@0+25 main@25+15 main@40+30 main@0+25
text .summary
= Matching frames hold 50.00% of the total.
click .down
reload
text [aria-pressed=true]
= Top down
scheme dark
open hostile.svg#zoom=x&q=%3C/title
value getComputedStyle(document.querySelector(".frame")).color
= rgb(255, 255, 255)
hover .match
text header b, .tooltip .name
= <b>&.tsv
= </title><script>document.documentElement.remove()</script>
value document.querySelectorAll("script").length
= 1
END
}

@test "a search counts what is folded, a comparison shows what vanished, and all can be read" {
    table 'n|stack' '900|main' '20|main;a;copy' '20|main;b;copy' '10|main;b' '50|main;copy;copy' >in.tsv
    prof-export --min-share 4 -o folded.svg in.tsv
    table 'n|stack' '30|gone;inner' '10|main;grew' '40|main;shrank' '10|main;same' >old.tsv
    table 'n|stack' '25|main;grew' '30|main;shrank' '10|main;same' '5|main;new' >new.tsv
    prof-export --diff old.tsv -o diff.svg new.tsv
    awk 'BEGIN { print "n\tstack"; for (i = 0; i < 400; i++) print 100 "\tf" i }' >hues.tsv
    awk 'BEGIN { print "n\tstack"; for (i = 0; i < 400; i++) print 30 + i "\tf" i }' >shades.tsv
    prof-export -o hues.svg hues.tsv
    { echo 'large 2000' && seq -f 'small%g 1' 2000; } | prof-export -o crowd.svg
    prof-export --diff shades.tsv -o shades.svg hues.tsv
    prof-export --estimate -o estimate.svg "$FIXTURES/export/graph.tsv"
    awk 'BEGIN { printf "n\tstack\n1\tf"; while (++i < 50000) printf ";f"; print "" }' | prof-export -o deep.svg
    visit folded.svg#q=copy <<END
text .summary, .folded
= Matching frames hold 9.00% of the total.
= Folded into (other): 4 frames with 5.00%, the largest 3%.
open folded.svg#q=^(a|b)$
text .summary
= Matching frames hold between 3.00% and 5.00% of the total.
open diff.svg
$FRAMES
= (all)@0+64 (vanished)@64+36 main@0+64 gone@64+27 main@91+9 shrank@0+27 grew@27+23 same@50+9 new@59+4 inner@64+27 shrank@91+9
text .frame.grew
= main
= grew
= new
hover [data-frame="2"]
text .tooltip
= shrank|30 n, 42.86%; was 40 n: −10 n, −25.00%
open estimate.svg
text .estimate
= Estimate
open crowd.svg#q=small7
value [...document.querySelectorAll(".crowd.match")].map((box) => Math.round(100 * box.offsetWidth / box.parentElement.offsetWidth))
= 50
open deep.svg#zoom=50000
value document.querySelectorAll(".frame").length < 100 && document.querySelector(".cursor").dataset.frame
= 50000
$(for file in hues.svg shades.svg hues.svg#q=f1; do
        lines "open $file" 'scheme dark' "$CONTRAST" '= 4.5' 'scheme light' "$CONTRAST" '= 4.5'
    done)
END
}
