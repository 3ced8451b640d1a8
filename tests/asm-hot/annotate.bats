#!/usr/bin/env bats
# asm-hot on perf annotate. The digest.* fixtures are views of one recording, but for digest.group.
load ../helpers
load helpers

# samples_in SYMBOL: how many perf script shows.
samples_in() {
    grep -c " $1+0x" "$ASM/digest.script"
}

@test "--stdio keeps each symbol's percentages as printed" {
    asm-hot --strict "$ASM/digest.stdio" >out
    same_rows <(sampled <out) <(awk '$2 == ":" && $1 > 0 { print "0x" $3 $1 }' "$ASM/digest.stdio" | tr : '|' | sort)
    same "$(pick function region <out | uniq)" "$(lines 'digest|1' 'fold|2')"
    same "$(head -n 1 out | cut -f1)" cpu_clock_pct
}

@test "views that compare symbols weigh them by their samples" {
    wanted=$(awk -v a="$(samples_in digest)" -v b="$(samples_in fold)" 'BEGIN { printf "%.1f", 100 * a / (a + b) }')
    for view in functions regions inlined loops stacks; do
        for input in stdio counts; do
            printf '%.1f\n' "$(asm-hot --strict -v $view -m '^digest$' "$ASM/digest.$input" | total)" |
                same_rows - <(echo "$wanted")
        done
    done
    same "$(asm-hot -v functions "$ASM/digest.stdio" | pick compiler | uniq)" digest
}

@test "or say that they cannot" {
    warns 'symbols cannot be compared' asm-hot -v functions "$ASM/digest.stdio2"
    warns 'symbols cannot be compared' asm-hot -v loops <(sed 's/ ([0-9]* samples.*//' "$ASM/digest.stdio")
    asm-hot --strict "$ASM/digest.stdio2"
}

@test "global percentages are not weighed again" {
    sed 's/percent: local/percent: global/' "$ASM/digest.stdio" | asm-hot -v functions >out
    same "$(printf '%.0f' "$(total <out)")" 200
}

@test "counts and opcode bytes give the same instructions" {
    same_rows <(asm-hot <"$ASM/digest.stdio") <(asm-hot --strict <"$ASM/digest.counts")
}

@test "--stdio2 has the same shares and loops, without addresses or source lines" {
    columns() {
        asm-hot --quiet "$@" | awk -F'\t' '{ sub(/ .*/, "", $4); sub(/^nopl/, "nop", $4); print $1, $4, $5 }'
    }
    same_rows <(columns "$ASM/digest.stdio") <(columns "$ASM/digest.stdio2")
    is_empty "$(asm-hot "$ASM/digest.stdio2" | pick address | sort -u)"
    same_rows <(asm-hot -v loops "$ASM/digest.stdio" | pick function length | sort) \
        <(asm-hot --quiet -v loops "$ASM/digest.stdio2" | pick function length | sort)
}

@test "a copy from the terminal interface" {
    lines "Samples: 1K of event 'cycles:pp', 1000 Hz, Event count (approx.): 9" 'f  /opt/demo/a [Percent: local period]' \
        'Percent│' '       │      for (;;) x++;                 ▒' ' 40.00 │10:┌─→inc  %eax                    ◆' \
        '       │   │  nop                          ▒' ' 60.00 │   └──jne  10' '...' >copy
    warns 'left out' asm-hot -v loops copy
    same "$(pick cycles_pct length function <stdout)" '100.00|3|f'
}

@test "a group has a column for each event, and other events are another report" {
    asm-hot "$ASM/digest.group" >out
    same "$(printf '%.0f' "$(total task_clock_pct <out)")" 100
    cat "$ASM/digest.group" "$ASM/digest.stdio" >both
    same "$(asm-hot -v functions 'both#2' | pick function)" "$(lines digest fold)"
    warns 'first event' asm-hot -v functions <(cat "$ASM/digest.group" "$ASM/digest.group")
    warns 'values do not match the events' asm-hot <(sed '/imul/s/^ *[0-9.]*//' "$ASM/digest.group")
}

@test "recent and old spellings" {
    lines '   27.82 /src/a.c:12' ' Percent |      Source code & Disassembly of /opt/a for cpu_core/cycles/Pu (8 samples)' \
        '         : 0    0x6390 <a::f>:' '  100.00 :   6390:        jbe     0x6390 <a::f> // a.c:12' >recent
    same "$(asm-hot --strict recent | pick cycles_pct instruction function)" '100.00|jbe 0x6390 <a::f>|a::f'
    lines ' Percent |	Source code & Disassembly of a' '         :	0000000000400500 <f>:' \
        '  100,00 :	  400500:	55  push   %rbp' >old
    same "$(asm-hot --strict old | pick event1_pct instruction function)" '100.00|push %rbp|f'
}

@test "each kind of damage changes nothing" {
    for input in stdio counts stdio2; do
        everything --quiet <"$ASM/digest.$input" >clean
        for kind in $DAMAGES; do
            echo "$input, $kind"
            damage "$kind" <"$ASM/digest.$input" | everything --quiet | same_rows clean -
        done
        fold -s -w 72 "$ASM/digest.$input" | everything --quiet | same_rows clean -
    done
}

@test "an excerpt says what it lacks" {
    warns 'add up to only' asm-hot <(grep -v ' cmp ' "$ASM/digest.stdio")
    warns 'a share but no address' asm-hot <(sed 's/11cc://' "$ASM/digest.stdio")
    fails 1 'holds no instruction' asm-hot <(head -n 2 "$ASM/digest.stdio")
}

@test "the report reads back as the same rows" {
    for input in stdio stdio2 group; do
        asm-hot --report "$ASM/digest.$input" | everything --quiet | same_rows <(everything --quiet <"$ASM/digest.$input") -
    done
}
