#!/usr/bin/env bats
# asm-hot on perfasm reports. In orders.report each event has 1,000 samples.
# shellcheck disable=SC2016 # a $ in an instruction is meant as it is
load ../helpers
load helpers

loops_of() {
    listing "$@" | asm-hot --quiet -v loops | pick length start_address end_address
}

@test "instructions have their shares, text, scope and region" {
    asm-hot --strict "$REPORT" >out
    same "$(head -n 1 out | tr '\t' ' ')" \
        'cycles_pct instructions_pct unplaced_pct address instruction function inlined line region benchmark source'
    same "$(($(wc -l <out) - 1))" "$(grep -c '0x[0-9a-f]*: ' "$REPORT")"
    same "$(grep -E 'cycles|xor|imul|shl' out | pick cycles_pct instructions_pct address instruction inlined line region)" \
        "$(lines '0|1.00|0x7f1000001025|xor %eax,%eax|shop.Orders::total|15|1' \
            '15.00|20.00|0x7f1000001039|imul 0x14(%r8),%r9d|shop.Item::cost|21|1' \
            '3.00|0|0x7f1000002003|shl $0x2,%eax|shop.Tax::rate||2')"
    same "$(pick benchmark <out | sort -u)" 'shop.OrdersBench.total (items = 100)'
}

@test "an instruction without a scope takes the next one below" {
    same "$(asm-hot -v inlined "$REPORT" | pick cycles_pct function)" \
        "$(lines '30.00|shop.Price::cents' '20.00|shop.Orders::total' '15.00|shop.Item::cost' \
            '15.00|shop.Tax::rate' '5.00|shop.Money::<init>')"
}

@test "regions and functions come from the tables, and add up with stacks to the total" {
    same "$(asm-hot -v regions "$REPORT" | pick cycles_pct function compiler start_address end_address region)" \
        "$(lines '70.00|shop.Orders::total|C2, level 4|0x7f1000001020|0x7f1000001055|1' \
            '15.00|shop.Tax::rate|C1, level 3|0x7f1000002000|0x7f1000002003|2' \
            '6.00|do_syscall_64|[kernel.kallsyms]|||3' '5.00|(other)||||' '4.00|shop.Orders::total|C2, level 4|||4')"
    contains "$(asm-hot -v functions "$REPORT" | pick cycles_pct function compiler)" \
        '3.00|StubRoutines::jint_arraycopy|runtime stub'
    for view in regions functions stacks; do
        same "$(asm-hot -v $view "$REPORT" | total)" 100
        same "$(asm-hot -v $view "$REPORT" | total instructions_pct)" 100
    done
}

@test "without tables they come from the listings" {
    sed '/Hottest Regions/,$d' "$REPORT" >listings
    same "$(asm-hot -v functions listings | pick cycles_pct function)" \
        "$(lines '70.00|shop.Orders::total' '15.00|shop.Tax::rate')"
    same "$(asm-hot -v regions listings | total)" 85
}

@test "stacks take --hide and --min-share, and rows the filters" {
    same "$(asm-hot -v stacks --hide 'Price|Money' --min-share 20 "$REPORT" | pick cycles_pct stack)" \
        "$(lines '25.00|shop.Orders::total' '45.00|shop.Orders::total;shop.Item::cost' '30.00|(other)')"
    same "$(asm-hot -m Tax "$REPORT" | total)" 15
    same "$(asm-hot -w inlined=Price "$REPORT" | total)" 30
    same "$(asm-hot -n 1 "$REPORT" | pick address)" 0x7f1000001035
}

@test "meta has the head" {
    same "$(asm-hot -v meta "$REPORT" | pick key value | grep -E 'cycles|_')" \
        "$(lines 'event|cycles' 'cycles total|1000' 'skipped_s|1.500' 'threshold_pct|10.00' 'listed_regions|2')"
}

@test "a jump to a stub, or back from a slow path, makes no loop" {
    same "$(asm-hot -v loops "$REPORT" | pick cycles_pct length start_address end_address)" \
        '62.00|9|0x7f1000001030|0x7f100000104e'
    is_empty "$(loops_of 'jae 0x10c' 'nop' 'ret' 'nop' 'jmp 0x104')"
}

@test "loops nest, share a top, and hold their slow paths but not their exits" {
    same "$(loops_of nop nop 'jne 0x104' 'jl 0x100')" "$(lines '4|0x100|0x10c' '2|0x104|0x108')"
    same "$(loops_of nop 'je 0x100' nop 'jne 0x100')" '4|0x100|0x10c'
    same "$(loops_of 'jae 0x110' nop 'jl 0x100' ret nop 'jmp 0x104')" '5|0x100|0x114'
    same "$(loops_of 'jne 0x108' ret 'jl 0x100')" '2|0x100|0x108'
    same "$(loops_of 'jmp 0x100')" '1|0x100|0x100'
    is_empty "$(loops_of nop 'call 0x900 ; {runtime_call UncommonTrapBlob}' 'jmp 0x100')"
}

@test "jumps are read in every syntax" {
    for jump in 'jne 0x00000100' 'je 100h' 'jg Stub::copy+0 0x100' 'b.ne 0x100 // b.any' 'cbz w10, 0x100' \
        'tbnz w1, #3, 0x100' '75 fa jne -6 ; 0x100' 'bnd jmp 100 <f+0x10>' 'b 0x100'; do
        same "$jump: $(loops_of nop "$jump")" "$jump: 2|0x100|0x104"
    done
    for other in 'call 0x100' 'jmp *0x100' 'mov $0x100,%eax' 'bl 0x100'; do
        same "$other: $(loops_of nop "$other")" "$other: "
    done
}

@test "opcode bytes and comments are not the instruction" {
    listing '4c 01 ca   addq   %r9, %rdx  ; x' 'c3 ret' 'dc zva, x0' 'fadd %st(1)' 'd503201f nop' \
        'add x1, x1, #0x1 // #1' 'lea 0x8(%rip),%rax # 0x200' 'call 0x9 <f<[u8; 4]>>' >fragment
    same "$(asm-hot --quiet fragment | pick instruction)" \
        "$(lines 'addq %r9, %rdx' ret 'dc zva, x0' 'fadd %st(1)' nop 'add x1, x1, #0x1' \
            'lea 0x8(%rip),%rax' 'call 0x9 <f<[u8; 4]>>')"
}

@test "the oldest layout has ranges, and objects in parentheses" {
    lines '# Benchmark: a.B.m' 'Secondary result "·asm":' ' Column 1: cycles (200 events)' \
        '....[Hottest Region 1]....' ' [0x100:0x104] in a.B::m' '' ' 90.00%  0x100: nop' \
        ' 90.00%  <total for region 1>' '....[Hottest Regions]....' ' 90.00%  [0x100:0x104] in a.B::m' \
        ' 10.00%  [0xf00:0xf08] in free (libc.so.6)' '100.00%  <totals>' \
        '....[Hottest Methods (after inlining)]....' ' 90.00%  a.B::m' ' 10.00%  a; b (libc.so.6)' \
        '100.00%  <totals>' >old
    same "$(asm-hot --strict -v regions old | pick function compiler start_address end_address benchmark)" \
        "$(lines 'a.B::m||0x100|0x104|a.B.m' 'free|libc.so.6|0xf00|0xf08|a.B.m')"
    same "$(asm-hot -v functions old | pick function compiler)" "$(lines 'a.B::m|' 'a; b|libc.so.6')"
    same_rows <(everything <old) <(asm-hot --report old | everything)
}

@test "the newest layout, decimal commas and garbled arrows change nothing" {
    everything <"$REPORT" >clean
    sed -E 's/, version [0-9]+( \([0-9]+ bytes\))?/, version 2, compile id 582 /' "$REPORT" | everything | same_rows clean -
    sed -E 's/([0-9])\.([0-9]{2}%|500 s)/\1,\2/g' "$REPORT" | everything | same_rows clean -
    sed 's/│/?/; s/↗/?/; s/╰/?/' "$REPORT" | everything | same_rows clean -
    iconv -f LATIN1 -t UTF-8 "$REPORT" | everything | same_rows clean -
    same "$(echo '  .83%  0x100: nop' | asm-hot --quiet | pick event1_pct)" 0.83
}

@test "any number of events is placed by column" {
    lines '  1.00%    2.00%    3.00%  0x100: nop' '           4.00%           0x104: nop' \
        '  5.00%             6.00%  0x108: nop' >three
    warns 'they are numbered' asm-hot three
    same "$(pick event1_pct event2_pct event3_pct <stdout)" "$(lines '1.00|2.00|3.00' '0|4.00|0' '5.00|0|6.00')"
}

@test "bare counts become shares" {
    counts() {
        lines ' Column 1: cycles (400 events)' "$1" '....[Hottest Region 1]....' 'c2, a.B::m' '' \
            "  $2  0x100: nop" "  $2  <total for region 1>"
    }
    same "$(counts ' Unaltered event counts are printed.' 100 | asm-hot | pick cycles_pct)" 25.00
    counts ' Event counts are normalized per @Benchmark call.' 1.50 >normalized
    warns 'the shares are of what is shown' asm-hot normalized
    same "$(pick cycles_pct <stdout)" 100.00
    lines '....[Hottest Regions]....' '  1.50  c2  a.B::m' '  6.00  <totals>' >>normalized
    same "$(asm-hot normalized | pick cycles_pct)" 25.00
}

@test "a log holds many reports, and other events start another table" {
    { cat "$REPORT" && sed 's/items = 100/items = 5/' "$REPORT" && sed -n '/^PrintAssembly/,$p' "$REPORT"; } >log
    same "$(asm-hot -v loops log | pick benchmark source | sed 's/.*= //')" "$(lines '100)|log' '5)|log#2' '5)|log#3')"
    same "$(asm-hot -v loops 'log#2' | pick source)" 'log#2'
    sed 's/Column 1: cycles/Column 1: cpu-clock/' "$REPORT" >other
    same "$(asm-hot -v loops "$REPORT" other | cut -f1)" "$(lines cycles_pct 62.00 '' cpu_clock_pct 62.00)"
}

@test "an address in two margins is a row in each, but counts once" {
    for region in 1 2; do
        lines "....[Hottest Region $region]...." 'c2, a.B::m' '' ' 30.00%  0x100: nop' ' 20.00%  0x140: jne 0x100' \
            " $((40 - 10 * region)).00%  <total for region $region>"
    done >margins
    same "$(asm-hot --quiet margins | total)" 100
    same "$(asm-hot --quiet -v inlined margins | total)" 50
    same "$(asm-hot --quiet -v loops margins | pick event1_pct)" 50.00
}

@test "each kind of damage changes nothing, and needs no warning" {
    everything --strict <"$REPORT" >clean
    for kind in ${DAMAGES/collapsed/}; do
        echo "$kind"
        damage "$kind" <"$REPORT" | everything --strict | same_rows clean -
    done
}

@test "collapsed blanks lose a lone value's column, which is not guessed" {
    damage collapsed <"$REPORT" >squeezed
    warns 'lost its column, and is given as unplaced_pct (and 4 more' asm-hot squeezed
    same "$(pick cycles_pct instructions_pct unplaced_pct <stdout | grep '^|' | sort)" \
        "$(lines '||1.00' '||1.00' '||2.00' '||3.00' '||5.00')"
    same "$(asm-hot --quiet -v loops squeezed | pick cycles_pct instructions_pct unplaced_pct)" '57.00|59.00|7.00'
    # A table is sorted by the first event, which places those above a full row.
    same_rows <(asm-hot -v functions <"$REPORT") <(asm-hot --quiet -v functions <squeezed)
    sed 's/^ *//' "$REPORT" | asm-hot --quiet | total unplaced_pct | same_rows - <(echo 12)
}

@test "wrapped lines are joined" {
    everything <"$REPORT" >clean
    for width in 66 72 78; do
        fmt -s -w $width "$REPORT" | everything --quiet | same_rows clean -
        fold -s -w $width "$REPORT" | everything --quiet | same_rows clean -
    done
    lines "  9.00%  $(printf '│%.0s' {1..20})" '0x100: jne -4' '; 0x100' >gutter
    same "$(echo '  1.00%  0x0fc: nop' | cat - gutter | asm-hot --quiet | pick event1_pct)" "$(lines 1.00 9.00)"
}

@test "fragments in prose are regions, named by their scopes or their address" {
    { echo 'Before:' && listing nop 'jne 0x100' && lines '' 'It takes 50.00% less after:' '' &&
        listing 'nop ;*iadd' && lines '; - a.B::m@1 (line 2)' '; - a.C::run@1' '  2.00%  0x104: ret' 'Thanks'; } >post
    warns 'is an excerpt' asm-hot -v regions,stacks post
    same "$(asm-hot --quiet -v stacks post | pick event1_pct stack)" \
        "$(lines '2.00|0x100' '2.00|a.C::run' '1.00|a.C::run;a.B::m')"
}

@test "a stack that the listing's end cuts off keeps its compiled method" {
    sed '/cost@4/,$d' "$REPORT" >short
    contains "$(asm-hot --quiet -v stacks short)" 'shop.Orders::total;(other);shop.Price::cents'
}

@test "what is missing is named" {
    warns 'region 1 has 70.00%, but its listing only 55.00%' asm-hot <(grep -v ': imul' "$REPORT")
    warns 'lines of a listing were left out' asm-hot <(sed 's/.*: imul.*/.../' "$REPORT")
    warns 'a share but no address' asm-hot <(sed 's/0x00007f1000001039://' "$REPORT")
    warns 'rows of a table were left out' asm-hot <(sed 's/.*do_syscall.*/[snip]/' "$REPORT")
    warns 'the end of a table is missing' asm-hot -v functions <(sed '/StubRoutines/,$d' "$REPORT")
    warns 'the top of a table is missing' asm-hot -v functions <(sed '1,/Hottest Methods/d' "$REPORT")
    same "$(total <stdout)" 100
    warns 'the top of a table is missing' asm-hot -v regions <(grep -F 'level 4  ' "$REPORT" | head -n 2)
    same "$(total <stdout)" 74
    fails 1 'no listing and no table' asm-hot <(head -n 12 "$REPORT")
}

@test "a region without a listing keeps its total" {
    lines ' Column 1: cycles (9 events)' '....[Hottest Region 1]....' 'c2, a.B::m' '' \
        ' <region is too big to display, has 1017 lines, but threshold is 1000>' ' 60.00%  <total for region 1>' \
        '....[Hottest Region 2]....' 'libc.so.6, free' '' ' <no assembly is recorded, native region>' \
        ' 30.00%  <total for region 2>' >unlisted
    warns 'region 1 was too big for JMH to list' asm-hot unlisted
    warns 'ends before its tables' asm-hot -v functions unlisted
    same "$(pick cycles_pct function <stdout)"  "$(lines '60.00|a.B::m' '30.00|free')"
}

@test "code that was not disassembled counts once" {
    lines '  5.00%  0x100: ;*iadd' '         ; - a.B::m@1' '  5.00%  0x100: 448b 5608 | 49bb 0000' >bytes
    warns 'lacked hsdis' asm-hot bytes
    same "$(pick event1_pct instruction <stdout)" '5.00|448b 5608 | 49bb 0000'
}

@test "the report reads back as the same rows, in either locale" {
    damage collapsed <"$REPORT" | damage dotted-numbers >pasted
    sed '/cost@4/,$d' "$REPORT" >short
    cat "$REPORT" <(listing nop) >two
    for input in "$REPORT" pasted short two; do
        for locale in C C.UTF-8; do
            LC_ALL=$locale asm-hot --quiet --report "$input" | everything --quiet |
                same_rows <(everything --quiet <"$input") -
        done
    done
}

@test "arrows are drawn from the operands, in ASCII outside UTF-8" {
    listing 'je 0x108' 'jmp 0x900' nop nop 'jne 0x10c' >fragment
    same "$(asm-hot --quiet --report fragment | grep 0x0 | cut -c11)" "$(lines / '|' v ^ \\)"
    same "$(LC_ALL=C.UTF-8 asm-hot --quiet --report fragment | grep 0x0 | awk '{ printf "%s", $2 }')" '╭│↘↗╰'
}

@test "heat is coloured on request, and the input's escapes never pass" {
    contains "$(asm-hot --report --color always "$REPORT")" $'\033[1;31m  20.00%'
    contains "$(asm-hot --report --color always "$REPORT")" $'\033[33m   2.00%'
    sed $'s/rate/r\a\xffte/' "$REPORT" | asm-hot --report >out
    contains "$(cat out)" 'shop.Tax::r\x07\xffte'
    run ! grep -q $'[\033\a]' out
}

@test "options that do not apply are refused" {
    fails 2 'cannot be combined with --report' asm-hot --report -n 1 "$REPORT"
    fails 2 'needs --samples' asm-hot --delay 5 "$REPORT"
}

@test "limits: 100,000 frames and 256 events" {
    deep() {
        listing nop && awk -v n="$1" 'BEGIN { while (n--) print "; - f" n "@1" }' && echo '  0x104: ret'
    }
    same "$(deep 100000 | asm-hot --quiet -v stacks | tr -cd ';' | wc -c)" 99999
    fails 1 'limit of 100,000 frames' asm-hot <(deep 100001)
    wide() {
        seq "$1" | sed 's/.*/ Column &: e& (9 events)/' && echo '....[Hottest Region 1]....'
        printf '1.00%% %.0s' $(seq "$1") && echo '0x100: nop'
    }
    same "$(wide 256 | asm-hot --quiet | pick e256_pct)" 1.00
    fails 1 'limit of 256' asm-hot <(wide 257)
}

@test "an operand of ret is no note, and a comment keeps its backticks" {
    listing 'mov    %rdi,%rax   ; get field `size`' 'retq   $0x20' >post
    same "$(asm-hot --quiet -v instructions post | pick instruction)" "$(lines 'mov %rdi,%rax' 'retq $0x20')"
    contains "$(asm-hot --quiet --report post)" '; get field `size`'
}
