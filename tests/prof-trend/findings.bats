#!/usr/bin/env bats
# Steps and growth.
load ../helpers
load ../runs

# steps_of FUNCTION: its steps in the folder "nights".
steps_of() {
    prof-trend -m "^$1\$" nights | pick before after source | sed 's|nights/||; s|\.out||' | xargs
}

@test "in exact counts each step is found on its very run, and one or two bad nights are none" {
    runs nights steps 1000 1000 1000 1000 1200 1200 1200 900 900 900 900 900 900 900
    runs nights spikes 9000 500 500 500 500 5000 5000 500 500 0 500 500 500 500
    runs nights comes 0 0 0 0 0 0 0 0 0 0 0 70 70 70
    runs nights jitters 80000 80000 80000 80000 80000 80000 80000 80000 80000 80000 80000 80503 80499 80500
    same "$(steps_of steps)" '1200|900|8 1000|1200|5'
    is_empty "$(steps_of spikes)"
    is_empty "$(steps_of comes)"
    same "$(prof-trend -m comes --min-share 0.05 nights | pick delta change_pct source)" '70||nights/12.out'
    same "$(steps_of jitters)" '80000|80500|12'
    same "$(prof-trend --exclude all nights | pick delta | xargs)" '500 -300 200'
}

@test "a change in the last runs gets a warning" {
    runs nights f 100 100 100 100 100 100 130 130
    warns 'nights/7.out: warning: f changed by +30 (+30.00%), which is too new' prof-trend nights
    same "$(wc -l <stdout)" 1
    warns 'nights/7.out: warning: f changed' prof-trend nights/[1-7].out
    warns 'takes 5 runs to show, and there are 3' prof-trend nights/[1-3].out
    prof-trend --strict nights/[1-6].out
}

@test "creep is growth and no step, but a step on top of it is one" {
    runs nights creeps $(seq 10000 50 11950)
    runs nights both $(seq 10000 50 10950) $(seq 13000 50 13950)
    is_empty "$(steps_of creeps)"
    same "$(prof-trend -m both nights | pick source)" nights/21.out
    same "$(prof-trend -v growth -m creeps nights | pick delta first last change_pct rising_pct)" '1950|10000|11950|19.50|100.00'
}

@test "a function of few samples has no step when three runs happen to agree" {
    runs nights main 900 1010 950 1080 990 930 1040 970 1060 910 1000 940 1030 980 1050 920
    runs nights rare 0 0 0 0 0 0 10 10 10 0 0 0 0 0 0 0
    same "$(prof-trend --strict nights | wc -l)" 1
}

@test "a function that starts to be noisy when it steps is found" {
    runs nights f 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1040 960 1010 930 1070 990 950 1030 1000 1060
    same "$(steps_of f)" '0|1005|21'
}

@test "at 5% noise, 95 of 100 steps of 25% are found within one run, and 95 of 100 flat series give no row" {
    ordinary_build_only
    found=0 false=0
    for seed in $(seq 100); do
        first=$((5 + seed % 52))
        noisy_runs "$seed" 60 $first | prof-trend --quiet >steps
        if pick function source <steps | grep -qxE "f7\|($((first - 1))|$first|$((first + 1)))"; then found=$((found + 1)); fi
        noisy_runs $((1000 + seed)) 60 | prof-trend --quiet -H >steps
        if [ -s steps ]; then false=$((false + 1)); fi
    done
    echo "$found found, $false false"
    ((found >= 95 && false <= 5))
}

@test "a leak stands above a table that is built late, and above garbage" {
    runs heap table 0 90000 90000 90000 90000 90000 90000 90000 90000
    runs heap garbage 100 30000 2000 25000 900 40000 3000 800 35000
    runs heap leak 1000 2000 3000 3000 5000 6000 7000 8000 9000
    same "$(prof-trend -v growth heap | pick delta rising_pct function | xargs)" \
        '8000|100.00|leak 132900|50.00|(all) 90000|100.00|table 34900|50.00|garbage'
    contains "$(prof-trend -v growth --format markdown heap)" '| **!** 8000 |'
    contains "$(LC_ALL=C.UTF-8 prof-trend -v growth --format table heap)" '▁████████'
}

@test "--own names the leaking function of a real C++ program" {
    prof-trend -v growth --own src/ "$FIXTURES/trend/server.massif.zst" >found
    same "$(pick function rising_pct <found | head -n 1)" 'open_session(int)|100.00'
    same "$(pick delta <found | head -n 1)" \
        "$(prof-diff --quiet --snapshot first,last --own src/ -m open_session "$FIXTURES/trend/server.massif.zst" | pick delta)"
}
