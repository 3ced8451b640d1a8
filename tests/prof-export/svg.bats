#!/usr/bin/env bats
# What the flame graph's file holds. browser.bats has what it then does.
load ../helpers
load helpers

# labels < SVG: "SCOPE|METHOD" for each name.
labels() {
    svg_data | jq -r '.[1].functions[1:][] | "\(.[1])|\(if .[2] == "" then .[0] else .[2] end)"'
}

# places < SVG: "NAME|FILE|OBJECT" for each name.
places() {
    svg_data | jq -r '.[1] | .places as $places | .functions[] | "\(.[0])|\($places[.[4]])|\($places[.[5]])"'
}

# hidden < SVG: "NAME SELF INCLUSIVE HIDDEN" for each function that is not wholly drawn.
hidden() {
    svg_data | jq -r '.[1].functions as $functions | .[0].hidden[] | [$functions[.[0]][0]] + .[1:] | join(" ")'
}

@test "a label is the class and the method" {
    table 'n|stack' '8|App\\Http\\Router->route' '7|Plugin.call /src/plugin.py:99' '6|com.example.ui.Gallery.onCreate' '5|com.example.a.b.<init>' \
        '4|void std::vector<int, std::allocator<int> >::_M_realloc_insert<int const&>(int const&)' \
        '3|(anonymous namespace)::scan(char const*)' '2|inflate.constprop.0' '1|(heap overhead)' >in.tsv
    same "$(prof-export --to svg in.tsv | labels)" "$(lines 'Router->|route' 'Plugin.|call' 'Gallery.|onCreate' 'a.|b.<init>' \
        'vector::|_M_realloc_insert' '(anonymous namespace)::|scan' '|inflate' '|(heap overhead)')"
}

@test "frames get their files and objects, and an address is labelled with its object" {
    lines 'desc: x' 'cmd: x' 'time_unit: i' snapshot=0 time=0 mem_heap_B=8 mem_heap_extra_B=0 mem_stacks_B=0 heap_tree=peak \
        'n1: 8 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.' ' n1: 8 0x4000: ??? (in /lib/libpart.so)' \
        '  n0: 8 0x5000: main (app.c:3)' >massif.out
    for options in --to=svg '--to=svg --diff=massif.out'; do
        # shellcheck disable=SC2086 # two options
        prof-export $options massif.out >out.svg
        same "$(places <out.svg)" "$(lines '(all)||' 'main|app.c|' '0x4000||/lib/libpart.so')"
        same "$(labels <out.svg)" "$(lines '|main' '0x4000 in |libpart.so')"
    done
    lines '# callgrind format' 'events: Ir' ob=/bin/app fl=a.c fn=main '1 4' cfn=f 'calls=1 5' '2 6' fn=f '5 6' >calls.out
    contains "$(prof-export --to svg --estimate calls.out | places)" 'f|a.c|/bin/app'
    fails 1 '--estimate' prof-export --to svg calls.out
    same "$(wc -l <stderr)" 1
    sed "1a creator: callgrind-3.19.0
        s/fn=f/fn=f'main/; \$a totals: 10" calls.out >stacks.out
    contains "$(prof-export --to svg stacks.out | places)" 'f|a.c|/bin/app'
}

@test "a large graph is folded to fit, says so, and keeps each function's true cost" {
    awk 'BEGIN { for (i = 0; i < 200000; i++) printf "main;a%d;b%d;copy;copy %d\n", i % 500, i / 500, 1 + i % 97 }' >in.folded
    total=$(awk '{ sum += $2 } END { print sum }' in.folded)
    prof-export -o out.svg in.folded
    (($(wc -c <out.svg) < 5000000))
    contains "$(svg_data <out.svg | jq -r '.[0].down.note')" 'Folded into (other): '
    same "$(hidden <out.svg | awk '$1 == "copy" { print $2, $3 }')" "$total $total"
}

@test "long names and paths count towards the size, and the functions left out are counted" {
    awk 'BEGIN { long = sprintf("%0150d", 0); print "n\tstack"; for (i = 1; i <= 30000; i++) print i "\tf" long i
        print "\nn\tfunction\tfile"; for (i = 1; i <= 30000; i++) print i "\tf" long i "\t/" long i }' >in.tsv
    prof-export -o out.svg in.tsv
    (($(wc -c <out.svg) < 5000000))
    same "$(svg_data <out.svg | jq '[.[0].unlisted > 0, .[0].unlisted + (.[1].functions | length) - 2] | join(" ")')" '"true 30000"'
}

@test "--min-share and --max-depth fold frames, but not what a search needs" {
    table 'n|stack' '90|main' '4|main;a;copy' '6|main;copy' >in.tsv
    for limit in --min-share=5 --max-depth=2; do
        contains "$(prof-export --to svg $limit in.tsv | hidden)" 'copy 10 10 4'
    done
    same "$(prof-export --to svg --min-share 5 in.tsv | svg_paths)" \
        "$(lines '100 (all)' '100 main' '6 main;copy' '4 main;(other)')"
}

@test "an estimate keeps the cost of a function that is too small for it" {
    lines '# callgrind format' 'events: Ir' fn=main '1 9999997' cfn=tiny 'calls=1 5' '2 3' fn=tiny '5 3' >calls.out
    prof-export --estimate -o out.svg calls.out
    same "$(hidden <out.svg)" 'tiny 3 3 3'
    same "$(svg_data <out.svg | jq -c '.[0].down | [.isEstimate, .note]')" \
        '[true,"Frames too small to estimate are in (other)."]'
}

@test "a comparison has what vanished in both directions, and a legend without scripts" {
    table 'n|stack' '30|gone;copy' '40|main;copy' '10|main' >old.tsv
    table 'n|stack' '25|main;copy' '20|main' >new.tsv
    prof-export --invert --diff old.tsv -o out.svg new.tsv
    same "$(svg_paths down vanished <out.svg)" "$(lines '45 (vanished)' '30 gone' '30 gone;copy' '15 main' '15 main;copy')"
    same "$(svg_paths up vanished <out.svg)" "$(lines '45 (vanished)' '45 copy' '30 copy;gone' '15 copy;main')"
    same "$(svg_paths up <out.svg)" "$(lines '45 (all)' '25 copy' '25 copy;main' '20 main')"
    contains "$(cat out.svg)" "$(lines '<title>copy' '25 (55.56%), was 70</title>')"
    contains "$(cat out.svg)" '>+50% or new</text>'
    same "$(prof-export --to folded --invert --diff old.tsv new.tsv)" "$(lines 'copy;gone 30 0' 'copy;main 40 25' 'main 10 20')"
}

@test "control bytes are escaped in the still picture" {
    contains "$(hostile_names | prof-export --to svg)" '>two\x0alines;\x1b[31m\xff</text>'
}
