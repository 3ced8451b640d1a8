#!/usr/bin/env bats
# The shared options for names and order, in each of asm-hot's views.
load ../helpers
load helpers

@test "names are demangled, shortened and rewritten in every view" {
    sed 's/ digest+/ _ZN2ns6digestEi+/' "$ASM/digest.script" >script
    sed 's/<digest\b/<_ZN2ns6digestEi/' "$ASM/digest.objdump" >listing
    for view in instructions regions functions inlined loops stacks; do
        echo "$view"
        contains "$(asm-hot -v "$view" --demangle --samples script listing)" 'ns::digest(int)'
        asm-hot -v "$view" --demangle --short-names --mod-funcname 's/^ns::(\w+)$/my_\1/' --samples script listing >table
        contains "$(cat table)" $'\tmy_digest'
        is_empty "$(grep -F -e '_ZN2ns' -e 'ns::' <(sed 's/<[^>]*>//' table))"
    done
}

@test "rows that a renaming makes equal are added up" {
    for view in inlined stacks; do
        same "$(asm-hot -v "$view" --mod-funcname 's/.+/x/' "$REPORT" | total)" "$(asm-hot -v "$view" "$REPORT" | total)"
    done
    same "$(asm-hot -v inlined --mod-funcname 's/.+/x/' "$REPORT" | pick function)" x
}

@test "every view can be sorted" {
    for view in instructions regions functions inlined stacks; do
        same_rows <(asm-hot -v "$view" --sort instructions_pct "$REPORT" | pick instructions_pct) \
            <(asm-hot -v "$view" "$REPORT" | pick instructions_pct | sort -gr)
    done
    same "$(listing nop 'jne 0x100' nop nop 'jne 0x108' | asm-hot --quiet -v loops --sort length | pick length)" "$(lines 2 3)"
}

@test "the report refuses them" {
    for option in --demangle --short-names --mod-{func,file}name=s/a/b/ --sort=function; do
        fails 2 "${option%=*} cannot be combined with --report" asm-hot --report "$option" "$REPORT"
    done
}
