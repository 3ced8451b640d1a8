# Shared by asm-hot's tests.

export ASM=$FIXTURES/perfasm
export REPORT=$ASM/orders.report LOG=$ASM/orders.log SCRIPT=$ASM/orders.script

# everything [ARGUMENT]...: all views but meta.
everything() {
    asm-hot -v instructions,regions,functions,inlined,loops,stacks "$@"
}

# sampled: "ADDRESS|SHARE" for each sampled instruction of the TSV on standard input, sorted.
sampled() {
    awk -F'\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "address") column = i; next }
                $1 > 0 { print $column "|" $1 }' | sort
}

# listing INSTRUCTION...: a fragment with one percent on each, at addresses 0x100, 0x104 and so on.
listing() {
    local address=256 instruction
    for instruction; do
        printf '  1.00%%  0x%x: %s\n' "$address" "$instruction"
        address=$((address + 4))
    done
}
