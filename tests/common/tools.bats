#!/usr/bin/env bats
# What holds for every tool under cmd/.
load ../helpers

# job TOOL [INPUT]: sets `job` to an ordinary command line for the tool, and `sample` to the input
# that it reads unless another is named.
job() {
    local options=() second=()
    case $1 in
    asm-hot) sample=perfasm/orders.report ;;
    cg-sort) sample=cachegrind/main.callgrind ;;
    dmt-cat | dmt-html) sample=dmtrace/gallery.trace ;;
    gprof-flat) sample=gprof/solver.report ;;
    massif-cat) sample=massif/indexer.out ;;
    prof-diff) sample=cachegrind/main.callgrind second=("$FIXTURES/cachegrind/branch.callgrind") ;;
    prof-list | prof-tree) sample=cachegrind/main.callgrind ;;
    prof-trend) sample=massif/indexer.out options=(-v series) ;;
    prof-export) sample=massif/indexer.out options=(--to svg) ;;
    stack-cat) sample=stacks/server.script ;;
    *) return 1 ;;
    esac
    sample=$FIXTURES/$sample
    job=("$1" --quiet "${options[@]}" "${second[@]}" "${2-$sample}")
}

@test "--help fits the screen and has examples; --version names the tool" {
    for tool in $(tools); do
        "$tool" --help >help
        contains "$(head -n 1 help)" "Usage: $tool"
        is_empty "$(sed '/^Examples:/,$d' help | awk 'length > 80')"
        contains "$(sed -n '/^Examples:/,$p' help)" "$tool "
        contains "$("$tool" --version)" "$tool (profpipe) "
    done
}

@test "bad usage is status 2, with a message and no output" {
    for tool in $(tools); do
        fails 2 "$tool: unknown or ambiguous option --no-such" "$tool" --no-such
        fails 2 'unknown option -%' "$tool" -%
        fails 2 '--output needs a value' "$tool" --output
        fails 2 '--strict takes no value' "$tool" --strict=yes
        fails 2 'expected auto, always or never' "$tool" --color=loud
        fails 2 'expected 1 or more' "$tool" -j0
        [ ! -s stdout ]
    done
}

@test "a full disk is an error" {
    for tool in $(tools); do
        job "$tool"
        message=$("${job[@]}" 2>&1 >/dev/full) && status=0 || status=$?
        same "$tool $status" "$tool 1"
        contains "$message" 'No space left on device'
    done
}

@test "a closed pipe ends a tool silently, also with SIGPIPE ignored" {
    mkfifo pipe
    exec 6<>pipe
    exec 7>pipe 6<&-
    for tool in $(tools); do
        job "$tool"
        for disposition in - ''; do
            # shellcheck disable=SC2064 # the disposition is meant to be expanded now
            message=$(trap "$disposition" PIPE && exec "${job[@]}" 2>&1 >&7) && status=0 || status=$?
            same "$tool $status $message" "$tool 141 "
        done
    done
}

@test "-o writes what standard output would get, or leaves the old file" {
    for tool in $(tools); do
        job "$tool"
        "${job[@]}" -o out
        "${job[@]}" | same_rows - out
        cp out out.before
        (trap '' XFSZ && ulimit -f 0 && "${job[@]}" -o out 2>/dev/null) && status=0 || status=$?
        same "$tool $status" "$tool 1"
        cmp out out.before
    done
    same "$(ls -A)" "$(lines out out.before)"
}

@test "a kill during -o leaves the old file whole, and a catchable one no temporary file" {
    mkfifo input
    exec 7<>input
    for tool in $(tools); do
        for signal in TERM HUP KILL; do
            folder=$tool-$signal
            mkdir "$folder" && echo old >"$folder/out"
            job "$tool" input
            # Under nohup, or in the background, a signal may come ignored.
            env --default-signal "${job[@]}" -o "$folder/out" 3>&- &
            until compgen -G "$folder/.profpipe-*" >/dev/null; do
                kill -0 $!
                sleep 0.01
            done
            kill -$signal $!
            wait $! || true
            same "$(cat "$folder/out")" old
            [ $signal = KILL ] || same "$(ls -A "$folder")" out
        done
    done
}

@test "output is the same in every locale" {
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
    same "$(LOCPATH=$PWD LC_ALL=de_DE.UTF-8 env printf %.1f 1)" 1,0
    for tool in $(tools); do
        job "$tool"
        same_rows <("${job[@]}") <(LOCPATH=$PWD LC_ALL=de_DE.UTF-8 "${job[@]}")
    done
}

@test "a hostile file name stays text in messages and tables" {
    # shellcheck disable=SC2016 # a name that must never be expanded
    name=$'-$(touch x)<b>\033[2J\377'
    for tool in $(tools); do
        job "$tool" "./$name"
        cp -- "$sample" "$name"
        "${job[@]}" >said
        job "$tool" "./${name}gone"
        fails 1 'x1b[2J\xffgone' "${job[@]}"
        cat stderr >>said
        iconv -f UTF-8 -t UTF-8 said >/dev/null
        is_empty "$(tr -cd '\033' <said)"
        [ ! -e x ]
    done
}

@test "a hostile file name stays text in a report on a terminal" {
    export hostile=$'a\033[2J\a'
    for tool in asm-hot cg-sort dmt-cat gprof-flat massif-cat; do
        job "$tool"
        cp "$sample" "$hostile"
        NO_COLOR=1 script -qec "$tool --report \"\$hostile\"" /dev/null </dev/null >screen
        [ "$(wc -l <screen)" -gt 10 ]
        same "$tool $(tr -cd '\033\a' <screen)" "$tool "
    done
}
