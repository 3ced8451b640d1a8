#!/usr/bin/env bats
# Random profiles and options, held against a plain reference. SEEDS names other seeds.
# shellcheck disable=SC2154 # choose sets the variable that it is given
load ../helpers
load ../dmt-html/helpers

SEEDS=${SEEDS:-$(seq 12)}

# random_run SEED: the same run as "truth", in the folder "callgrind", and as "folded" and "trace".
random_run() {
    local generate=(awk -v seed="$1" -f "$FIXTURES/random/profile.awk")
    echo "seed $1"
    RANDOM=$1
    rm -rf callgrind && mkdir callgrind && : >callgrind/run
    (cd callgrind && "${generate[@]}" -v form=callgrind)
    "${generate[@]}" -v form=truth >truth
    "${generate[@]}" -v form=folded >folded
    "${generate[@]}" -v form=trace | "$FIXTURES/dmtrace/pack.sh" 2 >trace
    whole=$(awk '{ sum += $1 } END { print sum }' truth)
}

# choose NAME CHOICE...: sets the variable to one of them.
choose() {
    printf -v "$1" %s "${@:2 + RANDOM % ($# - 1):1}"
}

# Sets `options`, and `settings` to the same for the reference.
choose_frames() {
    local short hide focus
    choose short '' 1 && choose hide '' '' '^f[34]$' '^(main|init)$' '^g' && choose focus '' '' '^g' '^(init|f3)$'
    options=(--quiet ${short:+--short-names} ${hide:+--hide "$hide"} ${focus:+--focus "$focus"})
    settings=(-v short="$short" -v hide="$hide" -v focus="$focus")
}

reference() {
    awk -v view="$1" "${@:2}" -f "$FIXTURES/random/reference.awk" truth | sort
}

# paths [BASIS]: prof-tree's rows as the reference writes them.
paths() {
    awk -F'\t' -v basis="${1-.}" '
        NR > 2 { path[$(NF - 2)] = path[$(NF - 2) - 1] ";" $(NF - 1) }
        NR > 2 && $NF ~ basis { sum[path[$(NF - 2)]] += $1 }
        END { for (key in sum) print sum[key], key }' | sort
}

# Each node of prof-tree's tree is its own cost and its children.
adds_up() {
    awk -F'\t' 'NR > 1 { row[$3] = NR; rest[NR] = $1 - $2; if ($3) rest[row[$3 - 1]] -= $1; bad += $2 < 0 }
        END { for (i in rest) bad += rest[i] != 0; exit bad || NR < 2 }' "$1"
}

@test "all tools agree on the total" {
    for seed in $SEEDS; do
        random_run "$seed"
        choose names --quiet --short-names && choose share 0 1 20 && choose depth 0 2 && choose hide '^$' '^g' main
        choose by function file source,object thread && choose view tree callers
        shaping=(--quiet "$names" --min-share "$share" --max-depth "$depth" --hide "$hide")
        same "$(cg-sort "$names" --by "$by" callgrind | total)" "$whole"
        same "$(prof-export "$names" --to callgrind --min-share "$share" callgrind | cg-sort | total)" "$whole"
        same "$(prof-list --quiet "$names" -m . callgrind | total)" "$whole"
        same "$(dmt-cat "${shaping[@]}" -v stacks trace | cg-sort -v functions | total)" "$whole"
        same "$(stack-cat "${shaping[@]}" -v stacks folded | total)" "$whole"
        for input in callgrind folded trace; do
            same "$(prof-tree "${shaping[@]}" -v "$view" "$input" | awk -F'\t' '$(NF - 2) == 1 { sum += $1 } END { print sum }')" "$whole"
            same "$(prof-export "${shaping[@]}" --estimate --to folded "$input" | awk '{ sum += $NF } END { print sum }')" "$whole"
        done
    done
}

@test "an inclusive cost is the right one, or empty where the file cannot show it" {
    for seed in $SEEDS; do
        random_run "$seed"
        cg-sort --inclusive callgrind | pick incl_Ir function file | sed 's/|/ /; s/|/@/' | sort >functions
        dmt-cat trace | pick incl_us method signature | sed -n 's/|\(.*\)|(\(.*\))V/ \1@\2/p' | sort | same_rows - <(reference functions)
        # Without a recursion in a thread, nothing shows that its file has levels.
        if grep -q "'2" callgrind/run-01 && grep -q "'2" callgrind/run-02; then same_rows functions <(reference functions); fi
        is_empty "$(grep -v '^ ' functions | comm -23 - <(reference functions))"
        for short in '' 1; do
            cg-sort ${short:+--short-names} -v calls callgrind | pick incl_Ir caller caller_file callee callee_file |
                sed -E 's/^(.*)\|(.*)\|(.*)\|(.*)\|/\1 \2@\3>\4@/' | grep -v '^ ' | sort >arcs
            is_empty "$(comm -23 arcs <(reference calls -v short="$short"))"
        done
        same "$(stack-cat -v stacks folded | cg-sort --inclusive -m '^init$' | pick incl_samples)" \
            "$(awk '/init/ { sum += $1 } END { print sum }' truth)"
        [ "$(grep -c ' init@' functions)" != 2 ] || is_empty "$(cg-sort --inclusive --by function -m '^init$' callgrind | pick incl_Ir)"
    done
}

@test "trees are exact from stacks, and what an estimate calls measured is right" {
    for seed in $SEEDS; do
        random_run "$seed"
        for view in tree callers tree callers; do
            choose_frames
            echo "$view ${options[*]}"
            reference "$view" "${settings[@]}" >wanted
            prof-tree "${options[@]}" --min-share 0 -v "$view" folded >exact
            same "<$(paths <exact)>" "<$(cat wanted)>"
            prof-tree "${options[@]}" --min-share 0 -v "$view" callgrind >estimate
            [ "$view" = callers ] || { adds_up exact && adds_up estimate; }
            if ((seed % 3 == 0)) && [[ ${options[*]} != *short* ]]; then
                is_empty "$(paths measured <estimate | comm -23 - wanted)"
            fi
        done
    done
}

@test "no share is above the whole, whichever rows are shown" {
    for seed in $SEEDS; do
        random_run "$seed"
        choose filter --match=main --match='^g' --exclude=init --where=file=m1 --short-names
        for input in callgrind trace; do
            [[ $input$filter != trace--where* ]] || continue
            prof-export --quiet --to dot "$filter" "$input" >shown
            contains "$(cat shown)" "total $(printf %d "$whole" | sed -E 's/([0-9])([0-9]{3})$/\1,\2/') "
            is_empty "$(grep -oE '[(>][0-9,.]+%' shown | tr -d '(>,' | awk '$1 + 0 > 100')"
        done
    done
}

@test "the page has the true inclusive costs and callers, and no share above the whole" {
    for seed in $SEEDS; do
        random_run "$seed"
        choose filter --quiet --match=main --exclude=init --short-names --hide='^g' --min-share=20
        for input in callgrind trace folded; do
            dmt-html --quiet "$filter" "$input" >page
            same "$input $filter $(grep -o -m 1 '"whole":[0-9]*' page)" "$input $filter \"whole\":$whole"
            is_empty "$(grep -oE '[>≤][0-9,]+\.[0-9]+%' page | tr -dc '0-9.\n' | awk '$1 > 100')"
        done
        dmt-html trace >page
        rows inclusive <page | tr -d , | sed -n 's/^\([0-9]*\)|.*|[^.]*\.\(.*\) (\(.*\))V$/\1 \2@\3/p' | sort | same_rows - <(reference functions)
        dmt-html callgrind >page
        rows inclusive <page | tr -d , | sed -n 's/^\([0-9]*\)|.*|\([^ ]*\) \([^ ]*\).*/\1 \2@\3/p' | sort >functions
        view 'm[0-9]*' <page | tr -d , | awk -F'|' '
            /^[^ |]+ m[0-9].c$/ { callee = $0 } $2 ~ /Share|Self/ { is_caller = $4 == "Callers" }
            is_caller && $1 ~ /^[0-9]/ { call = $4 ">" callee; gsub(/ /, "@", call); print $1, call }' | sort >arcs
        [ -s functions ] && [ -s arcs ]
        is_empty "$(comm -23 functions <(reference functions))$(comm -23 arcs <(reference calls))"
    done
}

@test "a profile never differs from itself or from its saved table" {
    for seed in $SEEDS; do
        random_run "$seed"
        choose by function file function,file && choose filter --quiet --match='^[gm]' --where=file=m0 --short-names
        gate=(--quiet -H --each --fail-above 0 "$filter")
        cg-sort -o saved callgrind
        for sides in 'callgrind callgrind' 'saved callgrind' 'callgrind saved'; do
            # shellcheck disable=SC2086 # two operands
            is_empty "$(prof-diff "${gate[@]}" --by "$by" $sides)"
        done
        is_empty "$(prof-diff "${gate[@]}" --cost incl_Ir callgrind callgrind | grep -v $'^\t')"
        is_empty "$(prof-diff --quiet -H --each --fail-above 0 --cost incl_us trace trace | grep -v $'^\t')"
        is_empty "$(dmt-cat trace | prof-diff -H --each --fail-above 0 - trace)"
        fails 3 grew prof-diff --fail-above 0 --each --by "$by" <(awk -F'\t' -v OFS='\t' 'NR == 2 { $1-- } 1' saved) callgrind
    done
}

@test "no cut or lost part of the new side lets a failing gate pass" {
    for seed in $SEEDS; do
        random_run "$seed"
        rm -rf new && mkdir new
        (cd new && awk -v seed="$seed" -v growth=2 -v form=callgrind -f "$FIXTURES/random/profile.awk")
        choose each --quiet --each
        fails 3 grew prof-diff "$each" --fail-above 99% callgrind new
        for _ in 1 2 3 4; do
            choose part run-01 run-02
            rm -rf cut && cp -r new cut
            choose size 0 $((RANDOM % 200)) $((RANDOM % ($(wc -c <"new/$part") - 3)))
            echo "$part cut to $size bytes"
            truncate -s "$size" "cut/$part"
            fails 1 '' prof-diff "$each" --fail-above 99% callgrind cut
        done
    done
}
