# Series of runs, for the tests of prof-trend and prof-diff --runs.

# runs FOLDER FUNCTION COST...: adds the function to the profiles 1.out, 2.out and so on.
runs() {
    local folder=$1 name=$2 cost number=0
    mkdir -p "$folder"
    for cost in "${@:3}"; do
        [ -e "$folder/$((++number)).out" ] || lines '# callgrind format' 'events: Ir' >"$folder/$number.out"
        lines "fn=$name" "1 $cost" >>"$folder/$number.out"
    done
}

# noisy_runs SEED RUNS [FIRST]: a table of 20 functions with 5% of normal noise. From run FIRST on,
# f7 is 25% slower. The generator is Park and Miller's, so that every awk gives the same.
noisy_runs() {
    awk -v state="$1" -v runs="$2" -v first="${3-0}" '
        function uniform() { return (state = state * 48271 % 2147483647) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }
        BEGIN {
            for (i = 0; i < 5; i++) uniform()
            for (f = 1; f <= 20; f++) cost[f] = 20000 + 4000 * f
            print "Ir\tfunction\tsource"
            for (run = 1; run <= runs; run++)
                for (f = 1; f <= 20; f++)
                    printf "%d\tf%d\t%d\n", cost[f] * (f == 7 && first && run >= first ? 1.25 : 1) * (1 + 0.05 * normal()), f, run
        }'
}
