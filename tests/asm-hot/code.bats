#!/usr/bin/env bats
# Native code from objdump, and the loops in it.
load ../helpers
load helpers

# A program of 40 functions that share an inlined one, and a sample in every other.
many_functions() {
    {
        echo 'static inline int twice(int x) { return x * x + 1; }'
        for i in {1..40}; do echo "int f$i(int n) { int s = 0; while (n--) s += twice(n + $i); return s; }"; done
        echo 'int main(void) { return 0; }'
    } >many.c
    cc -O1 -g -no-pie many.c -o many
    { echo $'address\tobject' && nm many | awk '$3 ~ /^f[0-9]*[02468]$/ { print "0x" $1 "\tmany" }'; } >samples
}

instructions() {
    asm-hot --strict --hot-threshold 0 --print-margin 100 --samples samples "$@" | pick address instruction function inlined line
}

@test "many hot symbols take one run of objdump, and read as its listing does" {
    many_functions
    objdump -d -l --inlines many >listing
    instructions listing >wanted
    contains "$(cat wanted)" '|f40|twice|1'
    mkdir bin
    lines '#!/bin/sh' 'echo run >>runs' "exec $(command -v objdump) \"\$@\"" >bin/objdump
    chmod +x bin/objdump
    PATH=$PWD/bin:$PATH instructions many | same_rows wanted -
    same "$(cat runs)" run
    zstd -q many
    instructions many.zst | same_rows wanted -
    objcopy --only-keep-debug many many.debug
    objcopy --strip-debug --add-gnu-debuglink=many.debug many
    instructions many | same_rows wanted -
}

@test "the arrows of --visualize-jumps are no part of an instruction" {
    many_functions
    objdump -d many >listing
    instructions listing >wanted
    for options in --visualize-jumps{,=color,=extended-color} '--visualize-jumps --no-show-raw-insn'; do
        read -ra words <<<"$options"
        script -qec "objdump -d ${words[*]} many" /dev/null >listing
        contains "$(cat listing)" '>'
        instructions listing | same_rows wanted -
        same "$(asm-hot -v loops --hot-threshold 0 --print-margin 100 --samples samples listing | pick function | wc -l)" 20
    done
}

@test "each of thousands of nested loops has its own length" {
    awk 'BEGIN { for (i = 0; i < 6000; i++) printf "  0.01%%  0x%x: %s\n", 4096 + 4 * i,
        i < 3000 ? "nop" : sprintf("jne 0x%x", 4096 + 4 * (5999 - i)) }' >nested
    # The jump of an outer loop leads above an inner one, so it is no part of it.
    same_rows <(asm-hot --quiet -v loops nested | pick length) <(seq 6000 -2 2)
}

@test "samples in a kernel module do not fail the run" {
    many_functions
    cc -c many.c -o module.ko
    for _ in {1..10}; do printf '0xffffffffc0001000\t%s\n' "$PWD/module.ko"; done >>samples
    asm-hot -v functions --samples samples many >rows
    contains "$(pick samples_pct compiler <rows)" '33.3333|module.ko'
}
