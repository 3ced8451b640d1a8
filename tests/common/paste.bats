#!/usr/bin/env bats
# For every reader of printed reports: any mix of paste damage changes nothing, or gets a message.
load ../helpers
load ../gprof-flat/helpers

# survives_mixes SEED COMMAND...: on the file "report", damaged in two or three ways at a time.
survives_mixes() {
    local kinds mix
    read -ra kinds <<<"${DAMAGES//$'\n'/ }"
    RANDOM=$1
    shift
    "$@" <report >clean 2>usual
    [ "$(wc -l <clean)" -gt 1 ]
    for _ in $(seq 15); do
        # The first two kinds are ways to save a file, so they can only come last.
        mix=("${kinds[2 + RANDOM % (${#kinds[@]} - 2)]}" "${kinds[RANDOM % ${#kinds[@]}]}")
        ((RANDOM % 2)) || mix=("${kinds[2 + RANDOM % (${#kinds[@]} - 2)]}" "${mix[@]}")
        cp report pasted
        for kind in "${mix[@]}"; do damage "$kind" <pasted >next && mv next pasted; done
        "$@" <pasted >got 2>said || same $? 1
        cmp -s clean got || ! cmp -s usual said || same "${mix[*]}" 'a message'
    done
}

@test "ms_print's reports" {
    for seed in 1 2 3 4 5; do
        "$FIXTURES/massif/generate.sh" $seed | massif-cat --report >report
        survives_mixes $seed massif-cat -v snapshots,functions,stacks,tree --snapshot all
    done
}

@test "cg_annotate's and callgrind_annotate's reports" {
    for seed in 1 2 3 4 5; do
        "$FIXTURES/cachegrind/generate.sh" $seed | cg-sort --report --threshold=0 >report
        survives_mixes $seed cg-sort -v functions,files
    done
    for name in perl tree; do
        cp "$FIXTURES/cachegrind/$name.report" report
        survives_mixes 6 cg-sort -v functions,files
    done
}

@test "gprof's reports" {
    for seed in 1 2 3 4 5; do
        generate $seed
        gprof-flat --quiet --report prog >report
        survives_mixes $seed gprof-flat -v functions,graph,calls
    done
}

@test "dmtracedump's reports" {
    for seed in 1 2 3 4 5; do
        "$FIXTURES/dmtrace/generate.sh" $seed | "$FIXTURES/dmtrace/pack.sh" 3 | dmt-cat --quiet --report >report
        survives_mixes $seed dmt-cat -v functions,calls
    done
}

@test "perfasm's and perf annotate's reports" {
    seed=0
    for name in orders.report digest.stdio digest.stdio2; do
        cp "$FIXTURES/perfasm/$name" report
        survives_mixes $((++seed)) asm-hot -v instructions,regions,functions,loops,stacks
    done
}

@test "perf annotate's title and bare instructions survive a second margin" {
    report=$FIXTURES/perfasm/digest.stdio2
    asm-hot -v instructions,functions <"$report" >clean
    damage collapsed <"$report" | damage indented | asm-hot --quiet -v instructions,functions | same_rows clean -
    damage own-line-numbers <"$report" | damage cat-n | asm-hot -v instructions,functions | same_rows clean -
}
