export STACKS=$FIXTURES/stacks

# stacks [OPTION]... [FILE]: "COST|STACK" for each stack, sorted.
stacks() {
    stack-cat -v stacks "$@" | awk -F'\t' 'NR > 1 { print $1 "|" $(NF - 2) }' | sort
}

# header [OPTION]... [FILE]
header() {
    stack-cat "$@" | sed -n '1s/\t/ /gp'
}

# is_incomplete FILE: the meta view says so, whatever the status.
is_incomplete() {
    run stack-cat -v meta "$@"
    # shellcheck disable=SC2154 # run sets it
    contains "$output" $'\nincomplete\t'
}
