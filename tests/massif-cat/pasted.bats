#!/usr/bin/env bats
# massif-cat on ms_print's reports, and through it the paste layer.
load ../helpers

MASSIF=$FIXTURES/massif
REPORT=$MASSIF/indexer.report

everything() {
    massif-cat -v snapshots,tree,functions,stacks "$@"
}

@test "a report at threshold 0 holds all that the profile does" {
    for seed in {1..8}; do
        "$MASSIF/generate.sh" "$seed" >profile
        ms_print --threshold=0 profile >report
        same "$(everything --quiet <report)" "$(everything --quiet <profile)"
    done
}

@test "a report is printed again as it was" {
    for seed in {1..8}; do
        "$MASSIF/generate.sh" "$seed" >profile
        ms_print profile >report
        ms_print --threshold=7 profile >coarse
        mv report profile
        same_rows profile <(massif-cat --report profile)
        same_rows coarse <(massif-cat --report --threshold=7 profile | sed '/ms_print/s/(01.00%)/(07.00%)/')
    done
}

@test "each kind of damage changes nothing, and needs no warning" {
    everything --quiet <"$REPORT" >clean
    for kind in $DAMAGES; do
        echo "$kind"
        damage "$kind" <"$REPORT" | everything --strict | same_rows clean -
    done
}

@test "depth survives squeezing: by spacers, by gaps in line numbers, or by sizes" {
    everything <"$REPORT" >clean
    tr -s ' ' <"$REPORT" | everything --strict | same_rows clean -
    sed 's/^ *//' "$REPORT" | everything --strict | same_rows clean -
    damage collapsed <"$REPORT" | awk '/[^| ]/ { print NR; print }' | everything --strict | same_rows clean -
    damage collapsed <"$REPORT" | grep '[^| ]' >bare
    warns 'depth is inferred from sizes' everything <bare
    same_rows clean stdout
}

@test "wrapped lines are joined" {
    everything <"$REPORT" >clean
    for width in 72 50; do
        fold -s -w $width "$REPORT" | damage quoted >mail
        warns 'wrapped line' everything <mail
        same_rows clean stdout
    done
    same "$(massif-cat -v meta --quiet -w key=cmd mail | pick value)" ./indexer
}

@test "lost rows are named in one warning" {
    grep -v '^  [04] ' "$REPORT" >report
    warns 'the row of snapshot 0 is missing (and 1 more like it)' massif-cat report
    same "$(wc -l <stderr) $(pick snapshot <stdout | xargs)" '1 1 2 3 5 6 7 8 9'
    fails 1 'snapshot 0 is missing' massif-cat --strict report
    is_empty "$(massif-cat --quiet report 2>&1 >/dev/null)"
    sed '/^  7 /,$d' "$REPORT" >report
    warns 'the rows of snapshots 7 to 9 are missing' massif-cat report
}

@test "a lost node shows in the line numbers or the indentation" {
    line=$(grep -n 'index_document' "$REPORT" | tail -n 1 | cut -d: -f1)
    sed "${line}d" "$REPORT" >report
    warns 'lines of a tree are missing' massif-cat -v stacks -m cache_result report
    same "$(pick stack bytes <stdout)" 'main;(other);cache_result|60000'
    damage collapsed <"$REPORT" | cat -n | sed "${line}d" >report
    warns 'lines of a tree are missing' massif-cat -v tree report
}

@test "an excerpt gives what it holds" {
    lines 'It leaks here:' '->60.00% (600B) 0x1: f (a.c:1)' '| ->60.00% (600B) 0x2: main (a.c:9)' '|   ' \
        '->30.00% (300B) 0x3: g (a.c:2)' '| ->30.00% (300B) 0x4: main (a.c:8)' '...' >excerpt
    warns "this tree's row is missing" massif-cat -v functions excerpt
    same "$(pick function self_bytes incl_bytes snapshot <stdout)" "$(lines 'f|600|600|' 'g|300|300|' 'main|0|900|')"
    contains "$(cat stderr)" 'a tree is cut off'
    fails 1 'needs at least one row' massif-cat --report excerpt
    head -n "$(grep -n '^->.*read_document' "$REPORT" | tail -n 1 | cut -d: -f1)" "$REPORT" >short
    warns 'a tree is cut off' massif-cat -v functions short
    sed '/Detailed/q' "$REPORT" >top
    warns 'the rows of snapshots 0 to 9 are missing' massif-cat top
    echo 'What does useful-heap(B) mean?' >prose
    fails 1 'no snapshot and no tree' massif-cat prose
    lines ' 7  1,000  1,032  1,024  8  0' ' 8  2,000  1,033  1,024  8  0' >rows
    warns 'do not add up' massif-cat rows
    same "$(pick snapshot total_bytes time_unit <stdout)" '7|1032|'
}

@test "a tree that cannot add up is an error" {
    sed 's/(120,000B) \(.*read_document\)/(920,000B) \1/' "$REPORT" >report
    fails 1 'callers hold more bytes' massif-cat -v functions report
}

@test "two reports in a mail may have different margins" {
    { damage quoted <"$REPORT" && echo 'After the fix:' && cat -n "$REPORT" && cat "$REPORT"; } >mail
    same "$(massif-cat --strict --snapshot peak mail | pick heap_bytes source)" \
        "$(lines '413664|mail' '413664|mail#2' '413664|mail#3')"
}

@test "logs' and viewers' other margins are known" {
    everything <"$REPORT" >clean
    for margin in '[10:15:00] ' 'web_1  | ' '==123== ' '# ' 'INFO: ' 'Mar  1 10:15:00 host job[7]: ' \
        '2026-03-01 10:15:00,123 [main] DEBUG ' '> > +'; do
        echo "$margin"
        awk -v margin="$margin" '{ print margin $0 }' "$REPORT" | everything --strict | same_rows clean -
    done
    grep -n '' "$REPORT" | everything --strict | same_rows clean -
    unexpand -a "$REPORT" | everything --strict | same_rows clean -
    sed 's/>/\&amp;#x3e;/g; s/ /\&#160;/g' "$REPORT" | everything --strict | same_rows clean -
}
