#!/usr/bin/env bats
# What is written on the page. browser.bats tries how it behaves.
load ../helpers
load helpers

@test "a trace's page has dmtracedump's anchors, and every link has its target" {
    dmt-html "$GALLERY" >page
    same "$(anchors <page)" "flame exclusive inclusive class method thread about"
    grep -q 'href="#m8"' page
    is_empty "$(dangling_links <page)"
    for input in "$HEAP" "$CALLGRIND" "$FIXTURES"/{gprof/solver.report,perfasm/orders.report}; do
        for top in 3 1000; do
            is_empty "$(dmt-html --quiet -n $top "$input" | dangling_links)"
        done
    done
}

@test "exclusive rows, and the numbers of the methods, are dmtracedump's" {
    dmt-html "$GALLERY" >page
    same "$(section exclusive <page | sed -n 's/^<tr>.*href="#m\([0-9]*\)".*/\1/p' | head -7 |
        paste -d'|' <(rows exclusive <page | tr -d % | cut -d'|' -f1-3 | head -7) -)" \
        "$(awk '/^Inclusive/ { exit } /\[[0-9]+\]/ { gsub(/[][]/, "", $4); print $1 "|" $2 "|" $3 "|" $4 }' \
            "$FIXTURES/dmtrace/gallery.report" | sed 7q)"
    same "$(headings exclusive <page)" "Self µs|Share|Cumulative|Inclusive µs|Calls|Method"
}

@test "a method's view has its costs, its callers and its callees" {
    dmt-html "$GALLERY" >page
    same "$(rows inclusive <page | sed -n 5p)" "300|26.09%|300|1+2|android.view.View.measure (II)V"
    same "$(view m3 <page)" "$(lines 'com.example.Gallery.onCreate (Landroid/os/Bundle;)V' Gallery.java \
        'µs|Share|Calls|' '390|33.91%|1|with all that it calls' '75|6.52%||its own code' \
        'µs|Share|Calls|Callers' '390|33.91%|1|(toplevel)' \
        'µs|Share|Calls|Callees' '300|26.09%|1|android.view.View.measure (II)V' '10|0.87%|1|(unknown)' \
        '5|0.43%|1|java.lang.Object.wait ()V')"
}

@test "a frame links to its own overload, and a bare name to none" {
    dmt-html "$GALLERY" >page
    same "$(view "$(anchor_of a.a.a '(I)Z' <page)" <page | sed -n 1p)" 'a.a.a (I)Z'
    same "$(view "$(anchor_of a.a.a '(La/b;)V' <page)" <page | sed -n 1p)" 'a.a.a (La/b;)V'
    dmt-cat -v functions,calls,stacks --thread loader "$GALLERY" | dmt-html >page
    same "<$(anchor_of a.a.a <page)> $(view "$(anchor_of 'a.b.<init>' '()V' <page)" <page | sed -n 1p)" '<> a.b.<init> ()V'
}

@test "two methods that calls cannot tell apart share a view, and say so" {
    lines 'thread 1 main' 'method 4 A f ()V' 'method 8 A f ()V' 'method 12 A x ()V' 'method 16 A y ()V' \
        'enter 1 12 0' 'enter 1 4 1' 'exit 1 4 4' 'exit 1 12 5' 'enter 1 16 5' 'enter 1 8 6' 'exit 1 8 19' 'exit 1 16 20' |
        "$FIXTURES/dmtrace/pack.sh" 2 | dmt-html >page
    same "$(rows exclusive <page | grep A.f | cut -d'|' -f1 | paste -sd' ')" '13 3'
    same "$(view A.f <page | sed -n '2p; 4p; 7,8p')" "$(lines \
        '2 functions have this name. Their calls cannot be told apart, so they are added up here.' \
        '16|80.00%|2|with all that it calls' '13|65.00%|1|A.y ()V' '3|15.00%|1|A.x ()V')"
}

@test "namesakes in sampled stacks keep their own callers, and an unnamed one gets its object" {
    lines 'app 1 1.000000: 3 cycles:' '	10 init (/lib/a.so)' '	20 left (/app)' '' \
        'app 1 2.000000: 5 cycles:' '	30 init (/lib/b.so)' '	40 right (/app)' '' \
        'app 1 3.000000: 2 cycles:' '	50 [unknown] (/lib/c.so)' '' | dmt-html >page
    same "$(view init <page | grep -E '^init|left|right')" "$(lines 'init b.so' '5|50.00%|right app' 'init a.so' '3|30.00%|left app')"
    same "$(rows exclusive <page | sed -n 3p)" '2|20.00%|100.00%|2|[unknown] c.so'
}

@test "classes and method names add up their members" {
    dmt-html "$GALLERY" >page
    same "$(rows class <page | head -2)" "$(lines '690|60.00%|60.00%|2|2|a.a' '300|26.09%|86.09%|1+2|1|android.view.View')"
    same "$(view class0 <page | tail -n+3)" \
        "$(lines '500|43.48%|1|a.a.a (I)Z' '190|16.52%|1|a.a.a (La/b;)V')"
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

@test "the flame graph is prof-tree's tree, top down and bottom up" {
    dmt-html --min-share 10 "$GALLERY" | flame >frames
    same "$(sed -n 1,3p frames)" "$(lines '1150 (all)' '750 a.a.a' '500 a.a.a;a.a.a')"
    grep -qx '60 a.a.a;(other)' frames
    same "$(dmt-html --thread loader --hide init "$GALLERY" | flame)" "$(lines '750 (all)' '750 a.a.a' '500 a.a.a;a.a.a')"
    lines 'a;b 3' 'c;b 2' 'a 1' >folded
    same "$(dmt-html folded | flame up)" "$(lines '6 (all)' '5 b' '3 b;a' '2 b;c' '1 a')"
    same "$(dmt-html -m '^c' folded | flame)" "$(lines '2 (all)' '2 c' '2 c;b')"
}

@test "a call graph's flame graph is an estimate, and a profile without calls gets a flat one" {
    dmt-html "$TABLES/graph.tsv" >page
    contains "$(section flame <page)" '"down":{"isEstimate":true'
    same "$(flame <page | sed -n 4,6p)" "$(lines '950 _start;main;<cycle: odd, even>' \
        '600 _start;main;<cycle: odd, even>;scan' '10 _start;main;scan')"
    same "$(anchor_of '<cycle: odd, even>' <page) $(anchor_of scan <page | paste -sd' ')" 'cycle0 m4 m5'
    table 'Ir|function' '3|f' '5|g' | dmt-html >page
    same "$(flame <page)" "$(lines '8 (all)' '5 g' '3 f')"
    contains "$(section flame <page)" '"down":{"isEstimate":false'
}

@test "a thread has its own flame graph and tables, and the page states its filters" {
    dmt-html "$GALLERY" >page
    same "$(grep -o 'data-label="[^"]*' page | cut -c13-)" "$(lines 'All threads: 1.15 ms' 'image loader: 750 µs' 'main: 400 µs')"
    same "$(scope main <page | rows exclusive | cut -d'|' -f1,4)" "$(dmt-cat --thread main "$GALLERY" | pick self_us incl_us | grep -v '^0|')"
    same "$(scope image <page | rows class)" "$(lines '690|92.00%|92.00%|2|a.a' '60|8.00%|100.00%|1|a.b')"
    dmt-html --thread main -m 'a<b' "$GALLERY" >page
    same "$(grep 'class="filters"' page | plain)" 'Made with --thread main --match a<b'
    is_empty "$(grep -i 'all threads' page)"
}

@test "a thread says so when a reader has folded its stacks" {
    awk 'BEGIN {
        print "thread 1 a\nthread 2 b\nenter 1 4 0\nexit 1 4 400000"
        for (i = 0; i < 400; i++) print "method", 4 * i, "C", "m" i, "()V"
        for (i = 0; i < 400; i++) {
            print "enter 2", 4 * i, t++
            for (j = 0; j < 300; j++) print "enter 2", 4 * j, t "\nexit 2", 4 * j, ++t
            print "exit 2", 4 * i, t
        } }' | "$FIXTURES/dmtrace/pack.sh" 2 >trace
    dmt-html trace >page
    contains "$(scope b <page)" '99.67% of this thread is in small ones that were folded'
    same "$(rows exclusive <page | sed -n 2p | cut -d'|' -f1)" 401
    is_empty "$(scope a <page | grep alert)$(dmt-html --min-share 0 trace | grep 'class="alert"')"
}

@test "a trace that looks sampled does not call its entries calls" {
    awk 'BEGIN { for (i = 0; i < 30; i++) print "method", 4 * i, "C", "m" i, "()V\nenter 1", 4 * i, 0
        while (i--) print "exit 1", 4 * i, 1000 }' | "$FIXTURES/dmtrace/pack.sh" 2 | dmt-html --quiet >page
    contains "$(headings exclusive <page)" '|Times seen|'
    contains "$(cat page)" 'This trace looks sampled'
    contains "$(many 30 | dmt-html | headings exclusive)" '|Calls|'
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
    dmt-cat -v meta,functions,calls,threads,stacks <"$GALLERY" | dmt-html >saved
    same "$(rows inclusive <saved)$(view 'm[0-9]' <saved)" "$(rows inclusive <direct)$(view 'm[0-9]' <direct)"
    same "$(dmt-cat --format csv "$GALLERY" | dmt-html | rows exclusive)" "$(rows exclusive <direct)"
    same "$(dmt-cat "$GALLERY" | sort -n | dmt-html | rows class)" "$(rows class <direct)"
    same "$(dmt-html "$FIXTURES/dmtrace/gallery.page" | rows exclusive | head -8)" "$(rows exclusive <direct | head -8)"
}

@test "a filter leaves shares of the whole" {
    same "$(dmt-html -m measure "$GALLERY" | rows exclusive | cut -d'|' -f1,2)" "300|26.09%"
    lines 'events: Ir' 'fl=a.c' 'fn=f' '1 30' 'fn=g' '2 10' >callgrind.out
    same "$(dmt-html -m '^g' callgrind.out | rows functions | cut -d'|' -f1,2)" "10|25.00%"
    mkdir runs && cp "$CALLGRIND" runs/a && cp "$CALLGRIND" runs/b
    same "$(dmt-html -m '^solve$' runs | rows inclusive | cut -d'|' -f2)" \
        "$(dmt-html "$CALLGRIND" | rows inclusive | grep '|solve ' | cut -d'|' -f2)"
}

@test "a trace without calls still has its sections" {
    lines 'thread 1 main' | "$FIXTURES/dmtrace/pack.sh" 3 | dmt-html --quiet >page
    same "$(anchors <page)" "exclusive inclusive class method thread about"
    contains "$(section class <page)" "Nothing was recorded"
}

@test "the heap's chart shows its allocators, and links to each detailed snapshot" {
    dmt-html "$HEAP" >page
    same "$(anchors <page)" "heap flame exclusive inclusive lines snapshots about"
    contains "$(cards <page)" "Peak memory|424.7 KiB at snapshot 9, after 9,879,744 bytes allocated and freed"
    same "$(grep '^<li ' page | plain | cut -d' ' -f1 | paste -sd' ')" "xmalloc read_document cache_result log_progress the"
    contains "$(section heap <page)" "xmalloc: 232,704 bytes at snapshot 9"
    same "$(section heap <page | grep -c 'href="#heap?scope=')" 8
    same "$(opening <page | rows exclusive | sed -n 1p)" "232,704|53.51%|53.51%|232,704|xmalloc indexer.c"
    same "$(scope 'Snapshot 3:' <page | rows exclusive | tr -d , | cut -d'|' -f1,4)" \
        "$(massif-cat -v functions --snapshot 3 "$HEAP" | pick self_bytes incl_bytes)"
    same "$(dmt-html --hide xmalloc "$HEAP" | grep -c 'xmalloc[^<]*\(:\|</a>\)')" 0
    same "$(dmt-html --snapshot 3 "$HEAP" | anchors)" "flame exclusive inclusive lines snapshots about"
}

@test "the page says when the holders are not those of the peak" {
    { cat "$HEAP" && lines '#-----------' snapshot=10 '#-----------' time=9900000 mem_heap_B=1048576 \
        mem_heap_extra_B=0 mem_stacks_B=0 heap_tree=empty; } | dmt-html | opening >page
    contains "$(grep 'class="alert"' page | plain)" 'holders at snapshot 9, after 9,879,744 bytes allocated and freed. The peak was 1 MiB at snapshot 10, after 9,900,000'
}

@test "of many snapshots some can be chosen, the largest among them" {
    awk -v OFS='\t' 'BEGIN { print "bytes", "stack", "snapshot"; for (n = 0; n < 500; n++) print n == 250 ? 999 : n, "f", n }' | dmt-html >page
    contains "$(cat page)" 'room for 121 of the 500 detailed snapshots'
    same "$(flame <page | sed -n 1p)" '999 (all)'
}

@test "neither one snapshot nor an xtree's largest metric is called a peak" {
    same "$(dmt-html --snapshot 3 "$HEAP" | cards | sed -n 1p)" "Total|213.3 KiB"
    contains "$(dmt-html --quiet "$FIXTURES/massif/xtree.ms.zst" | cards | sed -n 1p)" "Total|"
}

@test "what a report left out is not its costliest function" {
    contains "$(table 'Ir|function' '6|(other)' '4|f' | dmt-html | cards)" "Costliest|40.00% |f"
    lines 'events: Ir' 'cmd: a' 'fl=a.c' 'fn=f' '1 30' 'summary: 30' | cg-sort --report --no-annotate >report
    same "$(dmt-html --quiet report | anchors)" "flame functions files about"
}

@test "the chart is to scale, whatever the order of the rows" {
    table 'total_bytes|time|time_unit|snapshot' '1024|1.0|s|2' '0|0|s|0' '4096|0.5|s|1' | dmt-html >page
    contains "$(section heap <page)" 'd="M0.00 100.00L0.00 100.00L50.00 0.00L100.00 75.00V100"'
    contains "$(section heap <page | plain | paste -sd' ')" "0 B 1 KiB 2 KiB 3 KiB 4 KiB 0 0.2 0.4 0.6 0.8 1  4 KiBseconds"
}

@test "rows of several snapshots are never added" {
    dmt-html "$TABLES/heap.tsv" | opening >page
    same "$(rows exclusive <page | sed -n 1p)" "232,704|53.51%|53.51%|232,704|xmalloc indexer.c"
    same "$(massif-cat -v tree "$HEAP" | dmt-html | rows tree | sed -n 1p | cut -d'|' -f1-3)" "186,200|0|(all)"
}

@test "a call graph tells functions of one name apart, and bounds what it does not know" {
    dmt-html "$TABLES/graph.tsv" >page
    same "$(rows inclusive <page)" "$(lines '1,000|100.00%|-|-|_start' '1,000|100.00%|40|0|main main.c' \
        '≤950|≤95.00%|100|3|even parse.c in a cycle' '≤950|≤95.00%|250|3|odd parse.c in a cycle' \
        '600|60.00%|600|12|scan lex.c' '10|1.00%|10|1|scan main.c')"
    same "$(view m5 <page | tail -1)" "10|1.00%|1|main main.c"
    same "$(view m4 <page | sed -n 2p)" "lex.c|/usr/lib/liblex.so"
}

@test "a cycle is shown with its cost, its members and who enters it" {
    dmt-html "$TABLES/graph.tsv" >page
    same "$(rows cycles <page)" '950|95.00%|350|odd, even|main'
    same "$(view cycle0 <page | tail -n+2)" "$(lines 'A cycle of 2 functions, which as a whole costs 950 Ir, or 95.00%.' \
        'Ir|Share|Calls|Entered by' '950|95.00%|1|main main.c' \
        'Ir|Share|Calls|Members, by their own cost' '250|25.00%|3|odd parse.c' '100|10.00%|3|even parse.c' \
        'Ir|Share|Calls|Callees outside it' '600|60.00%|12|scan lex.c')"
}

@test "a function's view has its hot lines, and their source only when asked" {
    mkdir moved && seq -f 'if (x < %g)' 9 >moved/p.c
    lines 'events: Ir' fl=/build/p.c fn=main '2 4' cfn=work 'calls=1 7' '3 60' fn=work '7 60' >callgrind.out
    same "$(dmt-html callgrind.out | view main | tail -3)" "$(lines 'Inclusive|Self|Lines' '4|4|p.c:2' '60|0|p.c:3')"
    same "$(dmt-html --source -I moved callgrind.out | view main | tail -1)" '60|0|p.c:3|if (x < 3)'
    warns 'the source cannot be read' dmt-html --source callgrind.out
    sed "s|/build|$PWD/moved|" callgrind.out | dmt-html >page
    is_empty "$(grep 'if (x' page)"
    fails 2 'needs --source' dmt-html -I moved callgrind.out
}

@test "long names are short in rows, and whole in their view" {
    name='std::vector<shop::Item, std::allocator<shop::Item> >::_M_realloc_insert<shop::Item const&>(shop::Item const&)'
    table 'Ir|function' "1|$name" | dmt-html >page
    same "$(rows functions <page)" '1|100.00%|100.00%|std::vector<…>::_M_realloc_insert<…>(shop::Item const&)'
    same "$(view m0 <page | sed -n 2p)" "$name"
}

@test "a Callgrind profile gets its files, its lines, and any stacks" {
    lines 'version: 1' 'creator: callgrind-3.19.0' 'events: Ir' 'fl=a.c' 'fn=main' '1 10' "cfn=f'main" 'calls=2 5' '2 30' "fn=f'main" '5 30' \
        'totals: 40' >stacks.out
    dmt-html --strict stacks.out >page
    same "$(anchors <page)" "flame exclusive inclusive lines files about"
    same "$(flame <page)" "$(lines '40 (all)' '40 main' '30 main;f')"
    same "$(rows lines <page | sed -n 1p)" "30|75.00%|30|a.c|5|f"
    same "$(dmt-html --hide '^f$' stacks.out | flame)" "$(lines '40 (all)' '40 main')"
    sed "s/'main//" stacks.out >flat.out
    same "$(dmt-html --strict flat.out 2>&1 | anchors)" "flame exclusive inclusive lines files about"
    same "$(dmt-html -v lines flat.out | anchors)" lines
}

@test "a gprof report gets its callers and callees" {
    dmt-html "$FIXTURES/gprof/solver.report" >page
    same "$(anchors <page)" "flame exclusive inclusive cycles about"
    same "$(rows exclusive <page | cut -d'|' -f1)" "$(gprof-flat -H "$FIXTURES/gprof/solver.report" | cut -f1)"
    contains "$(view main <page)" 'Callees (costs estimated)'
    same "$(rows cycles <page | cut -d'|' -f1)" "$(gprof-flat -v graph -m 'as a whole' "$FIXTURES/gprof/solver.report" | pick incl_s)"
}

@test "behind many events, the function comes forward" {
    same "$(table 'a|b|c|d|e|f|function' '1|2|3|4|5|6|g' | dmt-html | rows functions)" "1|100.00%|100.00%|g|2|3|4|5|6"
}

@test "a listing is coloured by heat, and has arrows and links for its jumps" {
    dmt-html "$TABLES/listing.tsv" >page
    same "$(grep -o 'heat:[0-9]*' page | cut -c6- | paste -sd' ')" "31 100 9 54"
    same "$(grep '^<h3' page | plain)" \
        "$(lines 'Sum::run 51.75% cycles, hottest at 0x1008' 'copy 20.50% cycles, hottest at 0x2000')"
    same "$(rows listing <page | sed -n 2p)" "10.25|0x1004|↗|add (%rsi),%eax|List::get|40"
    same "$(jumps <page)" "$(lines 'jl 0x00001004>0x1004' 'je 2008 <copy+0x8>>0x2008')"
    same "$(sed 's/jmp 0x9000/jmp 2008h/' "$TABLES/listing.tsv" | dmt-html | jumps | sed -n 2p)" 'jmp 2008h>0x2008'
    grep -q '<title>SumBench.run</title>' page
}

@test "jumps link in a listing of offsets, and loops to their bounds" {
    dmt-html --quiet "$FIXTURES/perfasm/digest.stdio2" >page
    same "$(jumps <page | wc -l)" "$(grep -cE '[↑↓] j' "$FIXTURES/perfasm/digest.stdio2")"
    dmt-html --quiet "$FIXTURES/perfasm/digest.stdio" >page
    read -r start end < <(asm-hot --quiet -v loops -n 1 "$FIXTURES/perfasm/digest.stdio" | pick start_address end_address | tr '|' ' ')
    contains "$(rows listing <page | grep "|$start|")" 'start of a loop with'
    contains "$(rows listing <page | grep "|$end|")" 'end of the loop with'
    contains "$(grep "<tr id=\"$(section loops <page | sed -n "s/.*href=\"#\([^\"]*\)\">$start<.*/\1/p" | sed 1q)\"" page)" ">$start<"
}

@test "prof-diff's table becomes a comparison" {
    dmt-html "$TABLES/diff.tsv" >page
    same "$(rows diff <page)" "$(lines '+400|100|500|+400.00%|parse' '-200|200|0|-100.00%|cache' \
        '+50|0|50|-|log' '-10|1,000|990|-1.00%|scan')"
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

@test "--diff has a differential flame graph, and calls only absent functions new or gone" {
    lines 'a;b 4' 'a;c 2' 'a 1' >old && lines 'a;b;d 9' >new
    dmt-html -d old new >page
    same "$(rows diff <page | cut -d'|' -f4,5 | paste -sd' ')" 'new|d -100.00%|b gone|c -100.00%|a'
    contains "$(section flame <page)" '"isComparison":true'
    same "$(flame <page | tail -1) $(flame down vanished <page | tail -1 | sed 's/ .*;/ /')" '9 a;b;d 2 c'
    same "$(view d <page | tail -1)" '9|100.00%|b'
    dmt-html --snapshot 3,9 -d "$HEAP" "$HEAP" >page
    same "$(flame <page | sed -n 1p) $(cards <page | sed -n 1p)" '434880 (all) Old total|213.3 KiB'
}

@test "--diff takes over prof-diff's failures" {
    fails 1 "missing" dmt-html -d missing "$GALLERY"
    [ ! -s stdout ]
    fails 2 "one other profile" dmt-html -d a b c
    fails 2 "--by needs --diff" dmt-html --by class "$GALLERY"
    fails 2 "standard input" dmt-html -d - </dev/null
}

@test "each profile gets a chapter, unless the table is there to compare them" {
    mkdir runs && cp "$HEAP" runs/a && cp "$HEAP" runs/b
    dmt-html runs "$GALLERY" >page
    same "$(grep '^<h1' page | plain | paste -sd' ')" "a b gallery.trace"
    same "$(opening <page | rows p2-exclusive)" "$(opening <page | rows exclusive)"
    grep -q '^<article id="p3-m0">' page
    same "$(massif-cat --snapshot max runs | dmt-html | rows snapshots | sed 's/.*|//')" "$(lines runs/a runs/b)"
}

@test "any other table is shown as it is" {
    table 'team|score|note|unused' 'red|1200|ok|' 'blue|||' | dmt-html --title 'Q&A' >page
    same "$(headings table <page)" "team|score|note"
    same "$(rows table <page)" "$(lines 'red|1,200|ok' 'blue|-|')"
    grep -q '<h1>Q&amp;A</h1>' page
    same "$(table 'Ir|stack' '-5|a;b' | dmt-html | rows flame)" "-5|a › b"
    same "$(table '3|f' | dmt-html --columns Ir,function | rows functions)" "3|100.00%|100.00%|f"
}

@test "--top shortens every table" {
    many 40 | dmt-html -n 3 >page
    same "$(rows exclusive <page | cut -d'|' -f1,2 | paste -sd' ')" "40|4.88% 39|4.76% 38|4.63%"
    contains "$(section exclusive <page)" "Left out of this page: 37 more"
}

@test "a page stays under 5 MB and says what it left out, unless --top asks for more" {
    many 20000 >many.tsv
    dmt-html many.tsv >page
    shown=$(rows exclusive <page | wc -l)
    (($(wc -c <page) < 5000000 && shown > 2000))
    contains "$(section exclusive <page | tr -d ,)" "Left out of this page: $((20000 - shown)) more rows"
    is_empty "$(dangling_links <page)"
    same "$(dmt-html -n 20000 many.tsv | rows exclusive | wc -l)" 20000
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
    same "$(view f <page | tail -1)" '7|100.00%|f'
    { printf 'Ir\tfunction\n1\t' && head -c 1000000 /dev/zero | tr '\0' x; } | dmt-html | view m0 | sed -n 2p >row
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

@test "the page says that its input was cut off, also where that is only a warning" {
    lines 'set data-file-overflow=true' 'thread 1 main' 'enter 1 4 0' 'exit 1 4 5' | "$FIXTURES/dmtrace/pack.sh" 2 >trace
    dmt-html --quiet trace >page
    contains "$(grep 'class="alert"' page)" "The input is not whole, so costs may be missing. trace: "
    contains "$(dmt-html --quiet -d "$GALLERY" <trace)" "The input is not whole"
    is_empty "$(dmt-html "$GALLERY" | grep 'class="alert"')"
}

@test "a sibling that is missing is named" {
    cp "$BUILD/bin/dmt-html" .
    fails 1 "dmt-cat is needed for this" ./dmt-html "$GALLERY"
    fails 1 "dmt-cat is needed for this" ./dmt-html -d "$GALLERY" "$GALLERY"
}

@test "an archive of runs gets a chart, and prof-trend's steps" {
    "$FIXTURES/trend/stage.sh"
    dmt-html --strict nights.tar.zst >page
    same "$(anchors <page | cut -d' ' -f1-3)" 'runs steps flame'
    same "$(rows steps <page | tr -d ,+% | sed 's/ *|/|/g')" "$(prof-trend nights.tar.zst | pick delta before after change_pct function source)"
    # The ninth of twelve runs.
    same "$(grep -o 'class="step" x1="[^"]*' page | sort -u)" 'class="step" x1="72.73%'
    contains "$(section runs <page)" 'is the sum of all runs'
    mkdir heaps && for run in 1 2 3; do cp "$HEAP" heaps/$run; done && : >heaps/4
    same "$(dmt-html --quiet heaps | anchors | cut -d' ' -f1-3)" 'all-runs all-steps heap'
    tar -cf heaps.tar heaps/[123]
    same "$(dmt-html heaps.tar | grep -c '^<template') $(dmt-html heaps.tar:heaps/2 | grep -c '^<template')" '0 7'
}

@test "prof-trend's tables get that chart, and no shares" {
    "$FIXTURES/trend/stage.sh"
    prof-trend -v series nights | dmt-html >page
    same "$(rows steps <page | tr -d ,+ | cut -d'|' -f1)" "$(prof-trend -m '^\(all\)$' nights | pick delta)"
    same "$(headings functions <page)" 'Ir|Function|Source'
    contains "$(section runs <page)" 'class="step" x1="72.73%'
    prof-trend nights | dmt-html >page
    same "$(anchors <page) $(section runs <page | grep -c '^<li ')" "runs steps $(prof-trend -H nights | wc -l)"
    same "$(prof-trend -v series server.massif | dmt-html | anchors)" 'runs steps functions'
    same "$(prof-trend -v growth nights | dmt-html | anchors)" growth
    same "$(prof-diff --runs main branch | dmt-html | cards | cut -d' ' -f1-2 | sed -n 1p | tr -d ,)" \
        "Old total|$(cg-sort main/1.out | total)"
}

@test "--cost chooses the event of the flame graph, the tables and the views" {
    lines 'events: Ir Dr' fl=a.c fn=main '1 10 1' cfn=f 'calls=1 5' '2 30 8' fn=f '5 30 8' >callgrind.out
    dmt-html --cost Dr callgrind.out >page
    same "$(flame <page)" "$(lines '9 (all)' '9 main' '8 main;f')"
    same "$(rows inclusive <page | cut -d'|' -f1-3)" "$(lines '9|100.00%|1' '8|88.89%|8')"
    same "$(view main <page | tail -1)" '8|0|a.c:2'
    same "$(dmt-html --cost Dr -d <(cat callgrind.out) callgrind.out | anchors)" diff
    fails 2 'no cost calls' dmt-html --cost calls callgrind.out
}

@test "calls that cost more than the whole get no figure for their share" {
    lines 'events: Ir' fl=a.c fn=main '1 10' cfn=f 'calls=1 5' '2 900' fn=f '5 30' | dmt-html --quiet >page
    same "$(rows inclusive <page | sed -n 1p | cut -d'|' -f1,2)" '910|>100%'
    contains "$(section inclusive <page)" 'some calls cost more'
}

@test "a call goes to the namesake in its own object" {
    lines 'events: Ir' ob=ld.so fl=??? fn=malloc '0 5' ob=libc.so fn=malloc '0 20' \
        ob=app fn=load cob=ld.so cfn=malloc 'calls=1 0' '0 5' fn=work cob=libc.so cfn=malloc 'calls=1 0' '0 20' | dmt-html >page
    same "$(view malloc <page | grep -E '^malloc| app$')" "$(lines 'malloc libc.so' '20|80.00%|1|work app' 'malloc ld.so' '5|20.00%|1|load app')"
}

@test "a snapshot whose costs cannot be added is still listed whole" {
    { table 'self_bytes|function|snapshot' '9223372036854775807|f|1' && for n in {1..9}; do table "9000000000000000000|g$n|2"; done &&
        table '' 'total_bytes|time|snapshot' '1|0|1' '1|0|2'; } >huge.tsv
    fails 1 'limit of signed 64 bits' dmt-html huge.tsv
    same "$(scope 'Snapshot 2' <stdout | rows functions | wc -l)" 9
}
