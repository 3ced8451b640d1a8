# The benchmark's method. A command is one string, whose words hold no blanks and no patterns.
# `pattern` picks the jobs, and `status` becomes 1 when one fails.

# shellcheck disable=SC2034 # the script that loads this ends with `status`
ROUNDS=5
pattern=${1:-.}
status=0

# measure_once COMMAND: its seconds and MiB.
measure_once() {
    # shellcheck disable=SC2086 # split into its words
    measure $1
}

# agree GOT WANTED: what a tool says equals what its peer or the input says.
agree() {
    [[ $1 && $1 == "$2" ]] || {
        echo "the tool says '$1', but it should be '$2'"
        status=1
    }
}

# spread: the median, least and greatest of the numbers on standard input.
spread() {
    sort -g | awk '{ n[NR] = $1 } END { print (n[int((NR + 1) / 2)] + n[int(NR / 2) + 1]) / 2, n[1], n[NR] }'
}

# column_of ROUNDS N: the Nth figure of each round.
column_of() {
    cut -d' ' -f"$2" <<<"$1"
}

# compare INPUT CHECK PEER [COMMAND LEAST_RATIO MOST_MIB]...: runs the function CHECK, then takes
# `wc -l`, the peer and the commands in turn, so that a machine whose speed wanders treats all alike.
compare() {
    local input=$1 check=$2 peer=$3 commands=() floors=() rounds i
    for ((i = 4; i <= $#; i += 3)); do
        [[ ${!i} =~ $pattern ]] && commands+=("${!i}") floors+=("${*:i+1:2}")
    done
    ((${#commands[@]})) || return 0
    "$check"
    rounds=$(for _ in $(seq "$ROUNDS"); do
        for command in "wc -l $input" "$peer" "${commands[@]}"; do measure_once "$command" || exit; done | paste -sd' '
    done)
    echo
    for i in 1 3; do
        printf '%-58.58s %8.3f %27.0f\n' "$( ((i == 1)) && echo "wc -l $input ($(($(wc -c <"$input") / 1000000)) MB)" || echo "$peer")" \
            "$(column_of "$rounds" $i | spread | cut -d' ' -f1)" "$(column_of "$rounds" $((i + 1)) | spread | cut -d' ' -f3)"
    done
    for i in "${!commands[@]}"; do
        echo "${floors[i]}" "$(column_of "$rounds" $((5 + 2 * i)) | spread)" \
            "$(awk -v i=$((5 + 2 * i)) '{ print $3 / $i }' <<<"$rounds" | spread)" \
            "$(column_of "$rounds" $((6 + 2 * i)) | spread)" |
            awk -v job="${commands[i]}" '{
                holds = $6 >= $1 && $11 <= $2
                printf "  %-56s %8.3f %7.3gx %-14s %4.0f%s\n", job, $3, $6, sprintf("(%.3g to %.3g)", $7, $8), $11,
                    holds ? "" : "  MISSED " $1 "x in " $2 " MiB"
                exit !holds
            }' || status=1
    done
}

# tenfold COMMAND SMALL LARGE: how time and memory grow. Each @ in the command stands for the input.
tenfold() {
    local rounds
    [[ "$1 tenfold" =~ $pattern ]] || return 0
    rounds=$(for _ in 1 2 3; do echo "$(measure_once "${1//@/$2}") $(measure_once "${1//@/$3}")"; done)
    echo "$(awk '{ print $3 / $1 }' <<<"$rounds" | spread)" "${rounds##*$'\n'}" | awk -v job="${1//@/$2}" '{
        holds = NF == 7 && $1 < 20
        printf "  %-56s time x%.1f, %.0f to %.0f MiB%s\n", job, $1, $5, $7, holds ? "" : "  MISSED"
        exit !holds
    }' || status=1
}
