#!/usr/bin/env bats
# dmt-cat on traces. The times expected of gallery.trace follow from gallery.script.
load ../helpers
load helpers

@test "functions has each method's time and calls, and counts recursion once" {
    same "$(costs "$GALLERY")" "$(lines 'a.a.a|500|500|1|0' 'android.view.View.measure|300|300|1|2' \
        'a.a.a|190|750|1|0' 'com.example.Gallery.onCreate|75|390|1|0' 'a.b.<init>|60|60|1|0' \
        '(toplevel)|10|1150|0|0' '(unknown)|10|10|1|0' 'java.lang.Object.wait|5|5|1|0' \
'android.os.Debug.startMethodTracing|0|0|1|0')"
}

@test "names have dots, in Dalvik's spelling too, and a bare name is a function" {
    trace 2 'method 3067084828 com/x/Y run (Lcom/x/Z;)V Y.java 12' 'method 16 GC' \
        'enter 1 3067084828 0' 'enter 1 16 5' 'exit 1 16 6' >t
    same "$(dmt-cat --exclude toplevel t | pick function signature class method file)" \
        "$(lines 'com.x.Y.run|(Lcom/x/Z;)V|com.x.Y|run|Y.java' 'GC||||')"
}

@test "calls keeps recursive calls apart" {
    same "$(dmt-cat -v calls -m measure "$GALLERY" | pick caller calls incl_us recursive_calls callee_signature)" \
        "$(lines 'com.example.Gallery.onCreate|1|300|0|(II)V' 'android.view.View.measure|0|0|2|(II)V')"
}

@test "threads lists idle ones, and those that the key leaves out" {
    same "$(dmt-cat -v threads "$GALLERY" | pick tid thread self_us)" \
        "$(lines '101|image loader|750' '100|main|400' '102|Signal Catcher|0')"
    trace 2 'enter 7 4 3' 'exit 7 4 9' >t
    same "$(dmt-cat -v threads --thread '^7$' t | pick tid thread self_us)" '7||6'
    same "$(dmt-cat -v stacks t | pick thread stack)" '7|A.a'
}

@test "stacks are by thread, and --hide and --min-share keep the total" {
    same "$(dmt-cat -v stacks -m measure "$GALLERY" | pick self_us | xargs)" '70 30 200'
    same "$(dmt-cat -v stacks --hide 'measure|^a\.a' "$GALLERY" | pick thread stack self_us | sort)" \
        "$(lines 'image loader|(toplevel)|690' 'image loader|a.b.<init>|60' 'main|(toplevel)|10' \
            'main|com.example.Gallery.onCreate;(unknown)|10' 'main|com.example.Gallery.onCreate;java.lang.Object.wait|5' \
            'main|com.example.Gallery.onCreate|375')"
    same "$(dmt-cat -v stacks --min-share 40 "$GALLERY" | pick thread stack self_us)" \
        "$(lines 'main|(other)|400' 'image loader|a.a.a|190' 'image loader|a.a.a;a.a.a|500' 'image loader|a.a.a;(other)|60')"
}

@test "--hide gives a method's time and calls to its caller" {
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'enter 1 8 2' 'enter 1 12 3' 'exit 1 12 7' 'exit 1 8 8' 'exit 1 8 9' 'exit 1 4 10' >t
    same "$(costs --hide B t)" "$(lines 'A.a|6|10|1|0' 'C.c|4|4|1|0' '(toplevel)|0|10|0|0')"
    same "$(dmt-cat -v calls --hide B t | pick caller callee incl_us)" "$(lines '(toplevel)|A.a|10' 'A.a|C.c|4')"
    same "$(costs --hide . t)" '(toplevel)|10|10|0|0'
    warns '--hide is ignored' dmt-cat --hide B "$DMT/gallery.report"
}

@test "a caller with many callees has one stack for each" {
    for round in 0 100; do
        for i in {1..30}; do lines "$((round + i * 2)) 1 M$i" "$((round + i * 2 + 1)) 1 M$i"; done
    done >t
    same "$(dmt-cat -v stacks -m M t | pick stack self_us)" "$(printf 'M%d.m|2\n' {1..30})"
}

@test "events are the records" {
    same "$(dmt-cat -v events --thread loader "$GALLERY" | pick time_us depth action signature tid)" \
        "$(lines '0|1|enter|(La/b;)V|101' '100|2|enter|()V|101' '160|2|exit|()V|101' '200|2|enter|(I)Z|101' \
            '700|2|unwind|(I)Z|101' '750|1|exit|(La/b;)V|101')"
}

@test "meta has the total and the key's settings" {
    same "$(dmt-cat -v meta "$GALLERY" | pick key value)" "$(lines 'format|trace' 'version|3' 'total_us|1150' \
        'clock_used|cpu' 'start_us|1700000000000000' 'records|18' 'vm|art' 'clock|dual' 'num-method-calls|18')"
}

@test "every form of a trace gives the same tables" {
    for form in 1 2 s2 s3; do
        "$DMT/pack.sh" $form <"$DMT/gallery.script" >t
        same "$(tables functions,calls,threads,stacks,events --strict t)" "$(tables functions,calls,threads,stacks,events "$GALLERY")"
    done
}

@test "a streaming trace without its closing key, or cut in a declaration, only warns" {
    trace s3 'enter 1 4 0' 'exit 1 4 7' 'method 16 D d ()V' >t
    key=$(grep -abo '[*]version' t | cut -d: -f1)
    for size in $((key - 7)) $((key - 3)) $((key - 12)); do
        head -c $size t >part
        warns 'closing key is missing' dmt-cat part
        same "$(total <stdout)" 7
    done
    { head -c "$key" t && lines '*version' 3 '*methods' $'0x40\tE' '*end'; } >part
    warns 'only the closing key declares' dmt-cat part
    head -c $((key + 20)) t >part
    fails 1 'cut off before its *end' dmt-cat part
    same "$(total <stdout)" 7
}

@test "--clock picks either time, and refuses one that is not there" {
    same "$(costs --clock wall -m wait "$GALLERY")" 'java.lang.Object.wait|770|770|1|0'
    same "$(dmt-cat --clock wall "$DMT/gallery-streaming.trace" | total)" $((1165 + 750))
    for form in 2 s2; do
        for clock in wall global; do
            trace $form "set clock=$clock" 'enter 1 4 0' 'exit 1 4 7' >t
            same "$(dmt-cat --clock wall t | total) $(dmt-cat t | total)" '7 7'
            fails 1 'wall clock only' dmt-cat -H --clock cpu t
            [ ! -s stdout ]
        done
    done
    fails 1 'cpu clock only' dmt-cat --clock wall "$DMT/handover.txt"
    trace 2 'set clock=new' >t
    warns 'does not name its one clock' dmt-cat --clock cpu t
}

@test "--thread leaves other threads out of every view and of the total" {
    for view in functions threads stacks; do
        same "$(dmt-cat -v $view --thread '^main$' "$GALLERY" | total)" 400
    done
    same "$(dmt-cat -v calls --thread loader "$GALLERY" | total)" 3
    same "$(costs --thread main -m toplevel "$GALLERY")" '(toplevel)|10|400|0|0'
    warns 'no thread matches' dmt-cat --thread nobody "$GALLERY"
    trace s3 'enter 9 4 0' 'exit 9 4 5' 'thread 9 late' >t
    warns 'too late for --thread' dmt-cat --thread late t
}

@test "exits on an empty stack are calls from the thread's first record" {
    trace 2 'exit 1 4 10' 'exit 1 8 15' 'enter 1 12 16' 'exit 1 12 18' >t
    same "$(costs --strict t)" "$(lines 'B.b|5|5|1|0' 'C.c|2|2|1|0' '(toplevel)|1|8|0|0' 'A.a|0|0|1|0')"
}

@test "a mismatched exit ends the calls above it, or is skipped" {
    trace 2 'enter 1 4 0' 'enter 1 8 1' 'enter 1 12 3' 'exit 1 4 7' 'enter 1 8 10' 'exit 1 8 11' >t
    warns 'mismatched exit on thread 1 at 7 us: A.a ends' dmt-cat t
    same "$(pick function self_us incl_us recursive_calls <stdout)" \
        "$(lines 'C.c|4|4|0' '(toplevel)|3|11|0' 'B.b|3|7|0' 'A.a|1|7|0')"
    lines '*F' 'B' >filters
    same "$(dmt-cat --quiet -v filters -f filters --thread main t | pick exec_us)" 7
    trace 2 'enter 1 4 0' 'exit 1 8 2' 'exit 1 4 7' >t
    warns 'B.b is not on the stack' dmt-cat t
    same "$(pick function self_us <stdout)" "$(lines 'A.a|7' '(toplevel)|0')"
}

@test "large thread ids count, and match the key by their low 16 bits" {
    trace 3 'thread 40000 high' 'thread 65541 kernel' 'enter 40000 4 0' 'exit 40000 4 9' 'enter 5 4 0' 'exit 5 4 4' >t
    same "$(dmt-cat --strict -v threads -n 2 t | pick tid thread self_us)" "$(lines '40000|high|9' '65541|kernel|4')"
    trace 3 'thread 65537 twin' >t
    warns 'cannot tell thread 65537 from 1' dmt-cat -v threads t
    same "$(pick tid <stdout | xargs)" '1 2 65537'
}

@test "a method is recursive on its own thread only, however many there are" {
    for thread in {1..200}; do lines "enter $thread 4 0" "enter $thread 8 1"; done >script
    for thread in {1..200}; do lines "enter $thread 4 2" "exit $thread 4 3" "exit $thread 8 4" "enter $thread 8 5"; done >>script
    mapfile -t script <script
    same "$(trace 2 "${script[@]}" | costs --exclude toplevel)" "$(lines 'A.a|600|1000|200|200' 'B.b|400|600|400|0')"
}

@test "a clock that wraps goes on, and one that steps back is held" {
    trace 2 'enter 1 4 4294967290' 'exit 1 4 4' 'enter 1 8 4000000000' 'exit 1 8 5' >t
    same "$(costs --strict -m '[AB]' t)" "$(lines "B.b|$((2 ** 32 - 4000000000 + 5))|294967301|1|0" 'A.a|10|10|1|0')"
    same "$(dmt-cat -v events t | pick time_us | tail -n 1)" $((2 ** 33 + 5))
    trace 2 'enter 1 4 100' 'exit 1 4 90' 'enter 1 8 110' 'exit 1 8 120' >t
    warns 'steps back' dmt-cat t
    same "$(total <stdout)" 20
}

@test "an overflowed buffer warns, and a trace without records or methods is empty" {
    trace 3 'set data-file-overflow=true' >t
    warns 'buffer overflowed' dmt-cat t
    is_empty "$("$DMT/pack.sh" 3 </dev/null | dmt-cat --strict -H)"
}

@test "a partial last record is ordinary, but missing records are not" {
    head -c -5 "$GALLERY" | dmt-cat --strict >out
    same "$(total <out)" 1140
    head -c -28 "$GALLERY" >part
    fails 1 'cut off after 16 of its 18 records' dmt-cat part
    same "$(total <stdout)" 1105
}

@test "damage is named, and keeps what came before it" {
    trace 2 'enter 1 4 0' 'exit 1 4 7' 'invalid 1 4 9' >t
    fails 1 "byte $(($(wc -c <t) - 10)): a record is neither" dmt-cat t
    same "$(total <stdout)" 7
    lines '*version' 3 '*threads' >t
    fails 1 't:3: the key is cut off' dmt-cat t
    lines '*version' 3 'junk' '*threads' 'junk' '*future' '*methods' 'junk' '*end' 'more text here' >t
    fails 1 'not followed by the header' dmt-cat t
    contains "$(cat stderr)" 'a line of *methods is not'
    sed '/^[*]end/q' "$GALLERY" >key
    fails 1 'cut off before its records' dmt-cat key
    tail -c +$(($(wc -c <key) + 1)) "$GALLERY" >t
    fails 1 'without its key' dmt-cat t
    { cat key && printf 'SLOW\3\0\40\0%024d' 0 | tr 0 '\0'; } >t
    fails 1 'record size is too small' dmt-cat t
    { cat key && printf 'SLOW\3\0\4\0%024d' 0; } >t
    fails 1 'records start inside it' dmt-cat t
    { head -c 32 "$DMT/gallery-streaming.trace" && printf '\0\0\11'; } >t
    fails 1 'byte 32: a declaration of an unknown kind' dmt-cat t
}

@test "newer formats are refused by name, and text is no trace" {
    printf 'SLOW\4\0%026d' 0 >t
    fails 1 'version 4 is not supported' dmt-cat t
    printf 'SLOW\365\0%026d' 0 >t
    fails 1 'version 5 is not supported' dmt-cat t
    printf 'SIMPLEPERF\1\0' >t
    fails 1 'Simpleperf' dmt-cat t
    printf '\n\4\62\2\10\1\n\2\120\1\n\2\120\1' >t
    fails 1 'Perfetto' dmt-cat t
    for text in 'SLOW QUERY LOG' '*versions differ' 'Total cycles: 12' $'1 2 apples\n3 4 pears' $'yes\nyes'; do
        lines "$text" >t
        fails 1 'not a profile' dmt-cat t
    done
    fails 1 'use dmt-cat' massif-cat "$GALLERY"
}

@test "traces that were joined are read one by one" {
    cat "$GALLERY" "$DMT/gallery-streaming.trace" <(trace 2 'enter 1 4 0' 'exit 1 4 7') >t
    same "$(dmt-cat --strict -m toplevel t | pick incl_us source)" "$(lines '1150|t' '1150|t#2' '7|t#3')"
    same "$(dmt-cat 't#3' | total)" 7
}

@test "textual traces nest by their indent" {
    same "$(dmt-cat "$DMT/handover.txt" | pick function signature self_us incl_us)" \
        "$(lines 'Z.m|()|4|4' 'C.m|()|3|3' 'Work.step|(I)V|3|6' 'A.m|()|2|2' 'B.m|()|2|2' '(toplevel)||1|15')"
    same "$(lines A ' B.f' ' B.f' A | costs --exclude toplevel)" "$(lines 'A.m|4|6|1|0' 'B.f|2|2|1|0')"
    same "$(lines '2 1  B' '4 1  B' '7 1 A' | costs -m A)" 'A.m|3|5|1|0'
    for fault in '3 1   B:neither enters' '3 1 B:other than the open one' '3 x:expected a time' '4294967296 1 A:too large'; do
        lines '0 1 A' '1 1 A' '2 1 A' "${fault%:*}" >t
        fails 1 't:4: ' dmt-cat t
        contains "$(cat stderr)" "${fault#*:}"
    done
}

waits() {
    dmt-cat -v filters -f filters "$@" | pick filter thread wait_us exec_us during_us | grep -v '|0|0|0$'
}

@test "a thread waits for the work of all threads" {
    cp "$DMT/gallery.filters" filters
    same "$(waits "$GALLERY")" "$(lines 'Blocked|main|755|5|5' 'Blocked|image loader|0|0|750' 'Layout|main|0|300|0')"
    same "$(waits --thread main "$GALLERY" | head -n 1)" 'Blocked|main|755|5|5'
    same "$(dmt-cat -H -v filters -f filters "$GALLERY" | wc -l)" 6
    lines '*F' '+A.m(),B.m()' >filters
    same "$(waits "$DMT/handover.txt")" "$(lines 'F|main|11|5|5' 'F|foo|0|0|6')"
}

@test "windows of one key are counted on each thread apart, and may stay open" {
    lines '*F' '+A.m(),B.m()' >filters
    same "$(lines A A A A B B B B Z Z | sed '=' | paste -d' ' - - | sed 's/ / 1 /' | waits)" 'F|main|7|7|7'
    same "$(lines '0 1 A' '1 1 A' '0 2 B' '2 2 B' '1 1 Z' '5 1 Z' | waits)" "$(lines 'F|main|7|5|5' 'F|foo|0|0|2')"
    same "$(lines '0 1 A' '1 1 A' '0 2 A' '2 2 A' '1 1 B' '5 1 B' '2 2 B' '10 2 B' | waits)" \
        "$(lines 'F|foo|14|10|10' 'F|main|7|5|5')"
}

@test "slashes and dots are alike in filters, and an unwind closes a window" {
    trace 2 'method 16 x/y/Z f ()V' 'enter 1 16 0' 'unwind 1 16 4' 'enter 1 4 9' >t
    printf '\357\273\277*Dots\r\n\r\n x.y.Z.f() \r\n*Slashes\r\nx/y/Z\r\n*None\r\nx.y' >filters
    same "$(waits t)" "$(lines 'Dots|main|0|4|0' 'Slashes|main|0|4|0')"
}

@test "filters name methods as they were before renaming" {
    trace 2 'method 16 x/y/Z f ()V' 'enter 1 16 0' 'exit 1 16 4' 'enter 1 4 9' >t
    lines '*Class' x.y.Z '*Method' 'x.y.Z.f()' >filters
    same "$(dmt-cat -v filters -f filters --mod-funcname 's/^x.y.//' -w thread=main t | pick filter exec_us)" \
        "$(lines 'Class|4' 'Method|4')"
}

@test "a bad filter file stops the run" {
    fails 1 'needs --filters' dmt-cat -v filters "$GALLERY"
    same "$(dmt-cat -H -v filters,threads "$GALLERY" | grep -c .)" 3
    fails 1 'No such file' dmt-cat -f missing "$GALLERY"
    for fault in ':holds no filter' 'A.m():1: expected a filter' $'*F\nA.m(I)V:2: expected [+]' $'*F\nA,B,C:2: expected [+]'; do
        lines "${fault%%:*}" >filters
        fails 1 "${fault#*:}" dmt-cat -f filters "$GALLERY"
        [ ! -s stdout ]
    done
}

@test "--mapping restores overloads, signatures and files, and leaves inlined code with its host" {
    for input in "$GALLERY" "$DMT/gallery.report"; do
        same "$(dmt-cat --strict --mapping "$DMT/gallery.mapping" -m 'Loader|Picture' "$input" | pick self_us function signature file)" \
            "$(lines '500|com.example.Loader.decode|(I)Z|Loader.kt' \
                '190|com.example.Loader.load|(Lcom/example/Picture;)V|Loader.kt' '60|com.example.Picture.<init>|()V|SourceFile')"
    done
}

@test "--mapping follows moved methods and changed signatures, and does not guess" {
    lines 'x.Real -> p.A:' '    void x.Home.moved(int[][],long) -> a' '    void first(int) -> b' \
        '      # {"id":"com.android.tools.r8.residualsignature","signature":"(Z)V"}' '    void second() -> b' \
        '    1:2:void one():5:6 -> c' '    3:4:void two():9:10 -> c' '    void only(int) -> d' >map
    trace 2 'method 16 p/A a ([[IJ)V' 'method 20 p/A b (Z)V' 'method 24 p/A c ()V' 'method 28 p/A d ()V' \
        'enter 1 16 0' 'enter 1 20 4' 'enter 1 24 7' 'enter 1 28 9' 'exit 1 28 10' >t
    warns 'several names for x.Real.c' dmt-cat --mapping map --exclude toplevel t
    same "$(pick function <stdout | xargs)" 'x.Home.moved x.Real.first x.Real.c x.Real.only'
    for fault in '# nothing:holds no class' 'prose:map:1: expected' $'a -> b:\n 1:void f() -> a:map:2: expected'; do
        lines "$fault" | sed '$s/:\(holds\|map\).*//' >map
        fails 1 "${fault##*:}" dmt-cat --mapping map t
    done
}

@test "self times add up to the total, and calls to each method's" {
    for seed in {1..10}; do
        "$DMT/generate.sh" "$seed" >script
        wanted=$(awk '$1 ~ /^(enter|exit|unwind)$/ { if ($2 in last) sum += $4 - last[$2]; last[$2] = $4 } END { print sum }' script)
        "$DMT/pack.sh" s3 <script >t
        for view in functions threads stacks; do
            same "$(dmt-cat --strict -v $view --min-share $((seed % 3)) t | total)" "$wanted"
        done
        same "$(dmt-cat -v calls t | total)" "$(dmt-cat t | total calls)"
    done
}

deep() {
    awk -v depth="$1" 'BEGIN { print "method 4 A a ()V"; for (i = 0; i < depth; i++) print "enter 1 4", (i + 1 == depth) }' |
        "$DMT/pack.sh" 2
}

@test "a stack may have 100,000 frames, and no more" {
    deep 100000 >t
    same "$(limited dmt-cat -m A t | pick recursive_calls)" 99999
    same "$(limited dmt-cat -H -v stacks t | tr -cd ';' | wc -c)" 99998
    deep 100001 >t
    fails 1 'limit of 100,000 frames' dmt-cat t
}

@test "--max-depth keeps the total, and lets a page be made of a stack overflow" {
    awk 'BEGIN { for (i = 0; i <= 100000; i++) print (i < 100000 ? "enter" : "exit"), 1, 4, i }' |
        "$DMT/pack.sh" 2 >t
    same "$(dmt-cat -v stacks --max-depth 2 t | pick self_us stack)" \
        "$(lines '1|(unknown)' '1|(unknown);(unknown)' '99998|(unknown);(unknown);(other)')"
    contains "$(limited dmt-html t)" '<dd>100 ms'
}

@test "inclusive time that overflows, as dmtracedump counts it, is refused" {
    awk 'BEGIN { for (i = 0; i < 100000; i++) printf "exit 1 4 %.0f\n", i * (2 ^ 31 - 1) % 2 ^ 32 }' | "$DMT/pack.sh" 2 >t
    fails 1 'signed 64 bits' dmt-cat --report t
    [ ! -s stdout ]
    same "$(dmt-cat --exclude toplevel t | pick incl_us)" $((99999 * (2 ** 31 - 1)))
}

@test "a name of 1 MB is kept, and control bytes in names stay text" {
    { printf '0 1 ' && head -c 1000000 /dev/zero | tr '\0' x && printf '\n'; } >long
    same "$(lines '0 1 A' '0 1 A' | cat - long long | dmt-cat -m xx | pick class | wc -c)" 1000001
    trace 2 $'thread 3 t\033[2J' $'method 16 X\033[2J f\a ()V' 'enter 3 16 0' 'exit 3 16 1' >t
    dmt-cat --report -f "$DMT/gallery.filters" t >out
    "$LINKS/dmtracedump" -o t >>out
    contains "$(cat out)" 'X\x1b[2J.f\x07'
    is_empty "$(tr -cd '\033\a' <out)"
}
