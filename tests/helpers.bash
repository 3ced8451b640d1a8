# Loaded by every test file. Each test runs in an empty folder, with the built tools on the PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
export ROOT BUILD FIXTURES=$ROOT/tests/fixtures LINKS=$BUILD/libexec/profpipe
export PATH=$BUILD/bin:$PATH LC_ALL=C
unset COLUMNS NO_COLOR
# A sanitizer's finding must not pass for the status of bad input.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99

# tools: the name of every tool, one a line.
tools() {
    ls "$ROOT/cmd"
}

# readers: those of them that know a format.
readers() {
    (cd "$ROOT/cmd" && dirname -- */detect.c)
}

# The shell drops the status of a command inside $(...) or <(...). So each tool is a function, whose
# failure outside a condition is noted wherever it happens, and fails the test at its end.
note_lost_failure() {
    ((BASH_SUBSHELL <= TEST_SUBSHELL || $1 == 141)) || [[ $BASH_COMMAND != 'command '* ]] ||
        echo "${FUNCNAME[1]} ended with status $1 in line ${BASH_LINENO[1]}" >>"$BATS_TEST_TMPDIR.lost"
    return "$1"
}

# A file may define `prepare` and `clean_up`, which run before and after each of its tests.
setup() {
    local tool
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    for tool in $(tools); do eval "$tool() { command $tool \"\$@\"; }"; done
    TEST_SUBSHELL=$BASH_SUBSHELL
    trap 'note_lost_failure $? || bats_error_trap' ERR
    if declare -F prepare >/dev/null; then prepare; fi
}

teardown() {
    if declare -F clean_up >/dev/null; then clean_up; fi
    # tests/stub-check looks for the tests that pass although the tools that they ran do nothing.
    if [ -e "$BATS_TEST_TMPDIR.stubbed" ] && [ -n "$BATS_TEST_COMPLETED" ] && [ -z "${BATS_TEST_SKIPPED-}" ]; then
        echo "${BATS_TEST_FILENAME#"$ROOT"/}: $BATS_TEST_DESCRIPTION" >>"$BUILD/survivors"
    fi
    ! cat "$BATS_TEST_TMPDIR.lost" 2>/dev/null
}

# ordinary_build_only: for a test that learns nothing from another way of compiling.
ordinary_build_only() {
    [ -z "${SANITIZED-}" ] || skip 'this does not depend on how the tools were compiled'
}

# limited COMMAND...: runs it within 1 GiB of address space, unless a sanitizer needs more.
limited() {
    (
        [ -n "${SANITIZED-}" ] || ulimit -v $((1024 * 1024))
        "$@"
    )
}

# same GOT WANTED: the two are equal, and not just because both are nothing.
same() {
    [ -n "$1$2" ] || { echo 'nothing was compared with nothing; is_empty says that' && return 1; }
    [ "$1" = "$2" ] || diff -u --label wanted --label got <(printf '%s\n' "$2") <(printf '%s\n' "$1")
}

# is_empty TEXT
is_empty() {
    same "<$1>" '<>'
}

# same_rows FILE FILE: the two are equal, and not empty. "-" is standard input.
same_rows() {
    local folder
    folder=$(mktemp -d "$BATS_TEST_TMPDIR.XXXXXX")
    cat -- "$1" >"$folder/first" && cat -- "$2" >"$folder/second" || return
    [ -s "$folder/first" ] || { echo 'nothing was compared' && return 1; }
    diff -u "$folder/first" "$folder/second"
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'no "%s" in:\n%s\n' "$2" "$1"
        return 1
    }
}

# fails STATUS MESSAGE COMMAND...: the command ends with that status and says that on standard
# error. Its standard output is left in the file "stdout".
fails() {
    local wanted=$1 message=$2 got=0
    shift 2
    "$@" >stdout 2>stderr || got=$?
    contains "$(cat stderr)" "$message" && same "status $got" "status $wanted"
}

# warns MESSAGE COMMAND...: the same for a command that succeeds.
warns() {
    fails 0 "$@"
}

# pick COLUMN...: those columns of the rows of the TSV on standard input, separated by "|".
pick() {
    awk -F'\t' -v names="$*" '
        NR == 1 {
            for (i = 1; i <= NF; i++) place[$i] = i
            count = split(names, wanted, " ")
            for (i = 1; i <= count; i++)
                if (!place[wanted[i]]) { print "no column " wanted[i]; exit 1 }
            next
        }
        { for (i = 1; i <= count; i++) printf "%s%s", $place[wanted[i]], i < count ? "|" : "\n" }'
}

# total [COLUMN]: the sum of a column, the first by default, of the TSV on standard input.
total() {
    awk -F'\t' -v name="${1-}" '
        NR == 1 { column = 1; for (i = 1; i <= NF; i++) if ($i == name) column = i; next }
        { sum += $column }
        END { printf "%.15g\n", sum }'
}

# flame_paths [down|up] [present|vanished]: each frame of a flame graph as COST PATH, from the JSON
# [GRAPH, NAMES] on standard input.
flame_paths() {
    jq -r --arg direction "${1:-down}" --arg part "${2:-present}" '
        . as [$graph, {$functions}] | $graph[$direction][$part] as $fields |
        (if $graph.isComparison and $part == "present" then 5 else 3 end) as $step |
        def amount: tostring | if $graph.scale == 0 then . else
            (("0" * ($graph.scale + 1 - length)) // "") + . | "\(.[:-$graph.scale]).\(.[-$graph.scale:])" end;
        foreach range(0; $fields | length; $step) as $at ([]; .[:$fields[$at]] + [$functions[$fields[$at + 1]][0]];
            "\($fields[$at + 2] | amount) \(if length == 1 then .[0] else .[1:] | join(";") end)")'
}

# lines LINE...: each argument on a line of its own.
lines() {
    printf '%s\n' "$@"
}

# The kinds of damage that `damage` knows. Every reader of printed reports is tested with each.
export DAMAGES="crlf-bom utf-16 quoted quoted-twice fenced cat-n own-line-numbers dotted-numbers
    diff indented ci-log tagged colours entities no-break-spaces collapsed trimmed"

# damage KIND: the report on standard input, as it looks after that kind of pasting.
damage() {
    case $1 in
    crlf-bom) printf '\357\273\277' && sed 's/$/\r/' ;;
    utf-16) sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16 ;;
    quoted) echo 'On Monday you wrote:' && sed 's/^/> /; s/ *$//' ;;
    quoted-twice) sed 's/^/>> /' ;;
    fenced) lines 'It is slow, see:' '' '```text' && cat && lines '```' 'Thanks!' ;;
    cat-n) cat -n ;;
    own-line-numbers) awk 'NF { print NR; print }' ;;
    dotted-numbers) awk '{ printf "%4d. %s\n", NR, $0 }' ;;
    diff) lines '--- /dev/null' '+++ b/report.txt' '@@ -0,0 +1,99 @@' && sed 's/^/+/' ;;
    indented) sed 's/^/    /' ;;
    ci-log) awk '{ printf "2026-03-01T10:15:%02d.1234567Z %s\n", NR % 60, $0 }' ;;
    tagged) sed 's/^/[info] /' ;;
    colours) sed $'s/^/\033[1;32m/; s/$/\033[0m/' ;;
    entities) sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' ;;
    no-break-spaces) sed $'s/ /\302\240/g' ;;
    collapsed) awk '{ $1 = $1; print }' ;;
    trimmed) sed 's/ *$//' ;;
    *) return 1 ;;
    esac
}

# views_in_help TOOL: a line "VIEW: COLUMN..." for each of its views.
views_in_help() {
    "$1" --help | awk '
        /^(Views and their|The table and its) columns/ { inside = 1; next }
        !NF { inside = 0 }
        inside && /^  [a-z]/ { printf "%s%s:", count++ ? "\n" : "", $1 }
        inside && /^                  [^ ]/ { $1 = $1; printf " %s", $0 }
        END { if (count) print "" }'
}

# options_in_help TOOL: its options, sorted; each is a line such as "-v --view" or "--format".
options_in_help() {
    "$1" --help | sed -n -E 's/^  (-[a-zA-Z]), (--[a-z-]+).*/\1 \2/p; s/^      (--[a-z-]+).*/\1/p; s/^  (-[a-zA-Z])( .*|$)/\1/p' | sort -u
}

# visit PAGE [OPTION]... < STEPS, in which a line "= TEXT" is what the steps before it must print.
visit() {
    cat >steps
    grep -v '^=' steps | "$ROOT/tests/browser.mjs" "$@" --browser=chromium,firefox >seen
    same "$(cat seen)" "$(sed -n 's/^= \{0,1\}//p' steps)"
}
