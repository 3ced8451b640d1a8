#!/usr/bin/env bats
# What is written on the page. dmt-html-browser.bats tries how it behaves.
load ../helpers
load helpers

@test "a trace's page has dmtracedump's anchors, and every link has its target" {
    dmt-html "$GALLERY" >page
    same "$(anchors <page)" "flame exclusive inclusive thread class method about"
    sed '/^<script>/,$d' page >markup
    grep -o 'href="#[^"]*"' markup | cut -c8- | sort -u >links
    grep -o ' id="[^"]*"' markup | cut -c6- | sort >targets
    is_empty "$(comm -23 links targets)$(uniq -d targets)"
    grep -q '^m8"$' links
}

@test "exclusive rows, and the numbers of the methods, are dmtracedump's" {
    dmt-html "$GALLERY" >page
    same "$(section exclusive <page | sed -n 's/^<tr>.*href="#m\([0-9]*\)".*/\1/p' | head -7 |
        paste -d'|' <(rows exclusive <page | tr -d % | cut -d'|' -f1-3 | head -7) -)" \
        "$(awk '/^Inclusive/ { exit } /\[[0-9]+\]/ { gsub(/[][]/, "", $4); print $1 "|" $2 "|" $3 "|" $4 }' \
            "$FIXTURES/dmtrace/gallery.report" | sed 7q)"
    same "$(headings exclusive <page)" "Self µs|Share|Cumulative|Inclusive µs|Calls|Method"
}

@test "a method folds open to its callers, its own time and its callees" {
    dmt-html "$GALLERY" >page
    same "$(rows inclusive <page | sed -n 5p)" "4|300|26.09%|1+2|300|android.view.View.measure (II)V"
    same "$(inside 'id="m3"' <page)" "$(lines 'Called by' '390|100.00%|1/1|(toplevel)' \
        '75|19.23%||its own code' Calls '300|76.92%|1/1+2|android.view.View.measure (II)V' \
        '10|2.56%|1/1|(unknown)' '5|1.28%|1/1|java.lang.Object.wait ()V')"
    contains "$(inside 'id="m1"' <page)" "500|66.67%|1/1|a.a.a (I)Z"
}

@test "classes and method names add up their members" {
    dmt-html "$GALLERY" >page
    same "$(rows class <page | head -2)" "$(lines '690|60.00%|60.00%|2|2|a.a' '300|26.09%|86.09%|1+2|1|android.view.View')"
    same "$(section class <page | inside '>a\.a<' | tail -n+2)" \
        "$(lines '500|72.46%|72.46%|1|500|a (I)Z' '190|27.54%|100.00%|1|750|a (La/b;)V')"
    same "$(rows method <page | cut -d'|' -f1,6 | paste -sd' ')" \
        "690|a 300|measure 75|onCreate 60|<init> 5|wait 0|startMethodTracing"
}

@test "threads show their filters and waiting, with a dash for an idle one" {
    dmt-html -f "$FIXTURES/dmtrace/gallery.filters" "$GALLERY" >page
    same "$(rows thread <page)" "$(lines '750|65.22%|65.22%|0.00%|0.00%|101|image loader' \
        '400|34.78%|100.00%|1.25%|75.00%|100|main' '0|0.00%|100.00%|-|-|102|Signal Catcher' \
        '755|100.00%|0.66%|100|main' '0|0.00%|99.34%|101|image loader' '0|0.00%|0.00%|102|Signal Catcher')"
    contains "$(plain <page)" "Waiting on Blocked 755 µs, 65.65% of all time"
}

@test "the flame graph has a frame for each thread, and inclusive costs" {
    dmt-html --min-share 10 "$GALLERY" | flame >frames
    contains "$(cat frames)" "$(lines '1150 (all)' '750 (thread image loader)')"
    contains "$(cat frames)" "$(lines '400 (thread main)' '390 (thread main);com.example.Gallery.onCreate')"
    grep -qx '60 (thread image loader);a.a.a;(other)' frames
    same "$(dmt-html --thread loader --hide init "$GALLERY" | flame)" "$(lines '750 (all)' '750 a.a.a' '500 a.a.a;a.a.a')"
}

@test "stacks in any order, with any decimals, make one tree" {
    same "$(table 'cost|stack' '1|a;b;c' '0.25|a;bc' '2|x' '1.5|a;b' '1|a;b;c' '0|y' '3|a' | dmt-html | flame)" \
        "$(lines '8.75 (all)' '6.75 a' '3.50 a;b' '2.00 a;b;c' '0.25 a;bc' '2.00 x')"
}

@test "in generated traces, every section adds up to the total" {
    for seed in 1 2 3 4; do
        "$FIXTURES/dmtrace/generate.sh" $seed | "$FIXTURES/dmtrace/pack.sh" 3 >trace
        dmt-html --quiet trace >page
        wanted=$(dmt-cat --quiet -v threads trace | total)
        for anchor in exclusive thread; do
            same "$(rows $anchor <page | tr -d , | awk -F'|' '{ sum += $1 } END { print sum, $3 }')" "$wanted 100.00%"
        done
        same "$(flame <page | sed -n 1p)" "$wanted (all)"
        same "$(rows class <page | tail -1 | cut -d'|' -f3)" "$(rows method <page | tail -1 | cut -d'|' -f3)"
    done
}

@test "a profile, its tables and their CSV give the same rows" {
    dmt-html <"$GALLERY" >direct
    dmt-cat -v meta,functions,calls,threads,filters,stacks <"$GALLERY" | dmt-html | same_rows - direct
    same "$(dmt-cat --format csv "$GALLERY" | dmt-html | rows exclusive)" "$(rows exclusive <direct)"
    same "$(dmt-cat "$GALLERY" | sort -n | dmt-html | rows class)" "$(rows class <direct)"
    same "$(dmt-html "$FIXTURES/dmtrace/gallery.page" | rows exclusive | head -8)" "$(rows exclusive <direct | head -8)"
}

@test "a filter leaves shares of the whole" {
    same "$(dmt-html -m measure "$GALLERY" | rows exclusive | cut -d'|' -f1,2)" "300|26.09%"
    lines 'events: Ir' 'fl=a.c' 'fn=f' '1 30' 'fn=g' '2 10' >callgrind.out
    same "$(dmt-html -m '^g' callgrind.out | rows functions | cut -d'|' -f1,2)" "10|25.00%"
}

@test "a trace without calls still has its sections" {
    lines 'thread 1 main' | "$FIXTURES/dmtrace/pack.sh" 3 | dmt-html --quiet >page
    same "$(anchors <page)" "exclusive inclusive thread class method about"
    contains "$(section class <page)" "Nothing was recorded"
}

@test "the heap's chart shows its allocators, and the tables its peak" {
    dmt-html "$HEAP" >page
    same "$(anchors <page)" "heap flame functions snapshots about"
    contains "$(cards <page)" "Peak memory|424.7 KiB"
    same "$(grep '^<li ' page | plain | cut -d' ' -f1 | paste -sd' ')" "xmalloc read_document cache_result log_progress the"
    contains "$(section heap <page)" "xmalloc: 232,704 bytes at snapshot 9"
    same "$(grep -c '<title>all memory' page)" 8
    same "$(rows functions <page | sed -n 1p)" "232,704|53.51%|53.51%|232,704|xmalloc indexer.c"
    same "$(dmt-html --hide xmalloc "$HEAP" | grep -c xmalloc)" 0
    same "$(dmt-html --snapshot 3 "$HEAP" | anchors)" "flame functions snapshots about"
}

@test "neither one snapshot nor an xtree's largest metric is called a peak" {
    same "$(dmt-html --snapshot 3 "$HEAP" | cards | sed -n 1p)" "Total|213.3 KiB"
    contains "$(dmt-html --quiet "$FIXTURES/massif/xtree.ms.zst" | cards | sed -n 1p)" "Total|"
}

@test "what a report left out is not its costliest function" {
    contains "$(table 'Ir|function' '6|(other)' '4|f' | dmt-html | cards)" "Costliest|40.00% |f"
    lines 'events: Ir' 'cmd: a' 'fl=a.c' 'fn=f' '1 30' 'summary: 30' | cg-sort --report --no-annotate >report
    same "$(dmt-html --quiet report | anchors)" "functions files about"
}

@test "the chart is to scale, whatever the order of the rows" {
    table 'total_bytes|time|time_unit|snapshot' '1024|1.0|s|2' '0|0|s|0' '4096|0.5|s|1' | dmt-html >page
    contains "$(section heap <page)" 'd="M76.0 286L76.0 286.0L576.0 28.0L1076.0 221.5V286"'
    contains "$(section heap <page | plain | paste -sd' ')" "0 B 1 KiB 2 KiB 3 KiB 4 KiB 0 0.2 0.4 0.6 0.8 1 seconds"
}

@test "rows of several snapshots get no shares" {
    dmt-html "$TABLES/heap.tsv" >page
    same "$(anchors <page)" "heap snapshots functions"
    same "$(headings functions <page | sort -u)" "Self bytes|Inclusive bytes|Function|File|Snapshot"
    same "$(massif-cat -v tree "$HEAP" | dmt-html | rows tree | sed -n 1p | cut -d'|' -f1-3)" "186,200|0|(all)"
}

@test "a call graph tells functions of one name apart, and knows what it does not know" {
    dmt-html "$TABLES/graph.tsv" >page
    same "$(rows inclusive <page)" "$(lines '0|1,000|100.00%|0|40|main main.c' '1|600|60.00%|12|600|scan lex.c' \
        '2|-|-|3|250|odd parse.c' '3|-|-|3|100|even parse.c' '4|10|1.00%|1|10|scan main.c' '5|-|-|-|-|_start')"
    same "$(inside 'id="m4"' <page | sed -n 2p)" "10|100.00%|1/1|main main.c"
    same "$(rows exclusive <page | sed -n 1p)" "600|60.00%|60.00%|600|12|scan lex.c|liblex.so"
}

@test "a Callgrind profile gets its files, its lines, and any stacks" {
    lines 'version: 1' 'creator: callgrind-3.19.0' 'events: Ir' 'fl=a.c' 'fn=main' '1 10' "cfn=f'main" 'calls=2 5' '2 30' "fn=f'main" '5 30' \
        'totals: 40' >stacks.out
    dmt-html --strict stacks.out >page
    same "$(anchors <page)" "flame exclusive inclusive files lines about"
    same "$(flame <page)" "$(lines '40 (all)' '40 main' '30 main;f')"
    same "$(rows lines <page | sed -n 1p)" "30|75.00%|30|a.c|5|f"
    same "$(dmt-html --hide '^f$' stacks.out | flame)" "$(lines '40 (all)' '40 main')"
    sed "s/'main//" stacks.out >flat.out
    same "$(dmt-html --strict flat.out 2>&1 | anchors)" "exclusive inclusive files lines about"
    same "$(dmt-html -v lines flat.out | anchors)" lines
}

@test "a gprof report gets its callers and callees" {
    dmt-html "$FIXTURES/gprof/solver.report" >page
    same "$(anchors <page)" "exclusive inclusive about"
    same "$(rows exclusive <page | cut -d'|' -f1)" "$(gprof-flat -H "$FIXTURES/gprof/solver.report" | cut -f1)"
    contains "$(inside 'name">main<' <page)" Calls
}

@test "behind many events, the function comes forward" {
    same "$(table 'a|b|c|d|e|f|function' '1|2|3|4|5|6|g' | dmt-html | rows functions)" "1|100.00%|100.00%|g|2|3|4|5|6"
}

@test "a listing is coloured by heat, and links the jumps that stay in the region" {
    dmt-html "$TABLES/listing.tsv" >page
    same "$(grep -o 'heat:[0-9]*' page | cut -c6- | paste -sd' ')" "31 100 9 54"
    same "$(section listing <page | grep -o 'class="[a-z]*" href="[^"]*"')" \
        "$(lines 'class="back" href="#r1-0x1004"' 'class="ahead" href="#r2-0x2008"')"
    same "$(grep '^<h3' page | plain)" \
        "$(lines 'Sum::run 51.75% cycles, hottest at 0x1008' 'copy 20.50% cycles, hottest at 0x2000')"
    same "$(rows listing <page | sed -n 2p)" "10.25|0x1004|add (%rsi),%eax|List::get|40"
    grep -q '<title>SumBench.run</title>' page
}

@test "prof-diff's table becomes a comparison" {
    dmt-html "$TABLES/diff.tsv" >page
    same "$(rows diff <page)" "$(lines '+400|100|500|+400.00%|parse' '-200|200|0|gone|cache' \
        '+50|0|50|new|log' '-10|1,000|990|-1.00%|scan')"
    same "$(cards <page)" "$(lines 'Sum of these rows|+240' 'Grew|+450 in 2 rows' 'Shrank|-210 in 2 rows')"
    contains "$(prof-diff "$GALLERY" "$GALLERY" | dmt-html)" "Nothing changed"
}

@test "--diff adds the totals, and for traces inclusive times and calls" {
    lines '0 1 A' '2 1  B' '6 1  B' '10 1 A' >old
    lines '0 1 A' '2 1  B' '6 1  B' '7 1  B' '12 1  B' '15 1 A' >new
    dmt-html -d old new >page
    same "$(cards <page | head -3)" "$(lines 'Old total|10 µs' 'New total|15 µs' 'Net change|+5 µs +50.00%')"
    same "$(rows diff <page)" "+5|4|9|+125.00%|B.m"
    contains "$(rows diff-2 <page)" "+5|10|15|+50.00%|A.m|()"
    same "$(rows diff-3 <page)" "+1|1|2|+100.00%|B.m|()"
    same "$(dmt-html -d old <new | anchors)" "diff diff-2 diff-3"
    same "$(dmt-html --cost calls -d old new | rows diff)" "+1|1|2|+100.00%|B.m"
    is_empty "$(dmt-html --cost incl_us -d old new | cards)"
}

@test "--diff takes over prof-diff's failures" {
    fails 1 "missing" dmt-html -d missing "$GALLERY"
    [ ! -s stdout ]
    fails 2 "one other profile" dmt-html -d a b c
    fails 2 "--cost needs --diff" dmt-html --cost calls "$GALLERY"
    fails 2 "standard input" dmt-html -d - </dev/null
}

@test "each profile gets a chapter, unless the table is there to compare them" {
    mkdir runs && cp "$HEAP" runs/a && cp "$HEAP" runs/b
    dmt-html runs "$GALLERY" >page
    same "$(grep '^<h1' page | plain | paste -sd' ')" "a b gallery.trace"
    same "$(rows p2-functions <page)" "$(rows functions <page)"
    grep -q '^<details id="p3-m0">' page
    same "$(massif-cat --snapshot max runs | dmt-html | rows snapshots | sed 's/.*|//')" "$(lines runs/a runs/b)"
}

@test "any other table is shown as it is" {
    table 'team|score|note|unused' 'red|1200|ok|' 'blue|||' | dmt-html --title 'Q&A' >page
    same "$(headings table <page)" "team|score|note"
    same "$(rows table <page)" "$(lines 'red|1,200|ok' 'blue|-|')"
    grep -q '<h1>Q&amp;A</h1>' page
    same "$(table 'Ir|stack' '-5|a;b' | dmt-html | rows stacks)" "-5|a › b"
    same "$(table '3|f' | dmt-html --columns Ir,function | rows functions)" "3|100.00%|100.00%|f"
}

@test "--top shortens every table, and leaves no link without a target" {
    many 40 | dmt-html -n 3 >page
    same "$(rows exclusive <page | cut -d'|' -f1,2 | paste -sd' ')" "40|4.88% 39|4.76% 38|4.63%"
    contains "$(section exclusive <page)" "Left out of this page: 37 more"
    same "$(grep -o 'href="#m[0-9]*"' page | sort -u | tr -dc 0-9)" 012
}

@test "counts are exact to 64 bits, and a sum beyond is refused" {
    table 'Ir|stack' '9007199254740993|f' | dmt-html >page
    same "$(flame <page | sed -n 1p)" "9007199254740993 (all)"
    table 'Ir|function' '9223372036854775807|f' '1|g' '' 'Ir|stack' '9223372036854775807|f' '1|g' >huge.tsv
    fails 1 "limit of signed 64 bits" dmt-html huge.tsv
    same "$(rows functions <stdout)" "$(lines '9,223,372,036,854,775,807|f' '1|g')"
}

@test "a stack of 100,000 frames and a name of 1 MB pass" {
    awk 'BEGIN { printf "Ir\tstack\n7\tf"; for (n = 1; n < 100000; n++) printf ";f"; print "" }' | dmt-html >page
    grep -q ',100000,1,7\]' page
    { printf 'Ir\tfunction\n1\t' && head -c 1000000 /dev/zero | tr '\0' x; } | dmt-html | rows functions >row
    same "$(tr -dc x <row | wc -c)" 1000000
}

@test "damaged input gives a page of what was whole, and says so" {
    table 'Ir|function' '5|f' '7' '3|g' >bad.tsv
    fails 1 "bad.tsv:3" dmt-html bad.tsv
    same "$(rows functions <stdout | wc -l)" 2
    grep -q 'this page may be incomplete' stdout
    echo 'Dear all,  it is slow.' >mail
    fails 1 "not a profile, a report or a table" dmt-html mail
    [ ! -s stdout ]
}

@test "a sibling that is missing is named" {
    cp "$BUILD/bin/dmt-html" .
    fails 1 "dmt-cat is needed for this" ./dmt-html "$GALLERY"
    fails 1 "dmt-cat is needed for this" ./dmt-html -d "$GALLERY" "$GALLERY"
}
