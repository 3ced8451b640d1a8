#!/usr/bin/env bats
# What the tools offer, and what the three real shells make of it.
load ../helpers

# shellcheck disable=SC2016 # a name that must never be expanded
NAME='ns::pair<int, char>::swap(it*) $(touch x) "q'"'"

prepare() {
    "$FIXTURES/massif/stage.sh"
    awk -v name="$NAME" '{ sub(/read_document/, name) } 1' massif.out | gzip >'c++ run.gz'
}

clean_up() {
    tmux -S "$BATS_TEST_TMPDIR/socket" kill-server 2>/dev/null || true
}

# offers TOOL WORD...: what is offered for the last word.
offers() {
    "$1" --complete $(($# - 2)) "${@:2}" | cut -f1 | paste -sd' '
}

# trees: the snapshots of massif.out that have one.
trees() {
    awk -F= '/^snapshot=/ { number = $2 } /^heap_tree=(detailed|peak)/ { print number }' massif.out | paste -sd' '
}

screen() {
    tmux -S socket capture-pane -pJ
}

# await TEXT: until it is on the screen.
await() {
    for _ in {1..300}; do
        [[ $(screen) != *"$1"* ]] || return 0
        sleep 0.1
    done
    contains "$(screen)" "$1"
}

# start SHELL: an interactive one, with the completions as `make install` lays them out.
start() {
    local command
    mkdir -p zsh fish/completions
    case $1 in
    bash)
        lines "PS1='ready> '" ". '$ROOT/completions/profpipe.bash'" >bashrc
        command='bash --noprofile --rcfile bashrc'
        ;;
    zsh)
        cp "$ROOT/completions/profpipe.zsh" zsh/_profpipe
        lines "PS1='ready> '" "fpath=('$PWD/zsh' \$fpath)" 'autoload compinit' 'compinit -u' >.zshrc
        command='zsh -d'
        ;;
    fish)
        cp "$ROOT/completions/profpipe.fish" fish/completions/massif-cat.fish
        lines "function fish_prompt; echo 'ready> '; end" 'set fish_autosuggestion_enabled 0' >fish/config.fish
        mkdir -p .local/share/fish/generated_completions
        command=fish
        ;;
    esac
    tmux -f /dev/null -S socket new-session -d -x 160 -y 60 \
        env HOME="$PWD" ZDOTDIR="$PWD" XDG_CONFIG_HOME="$PWD" LC_ALL=C.UTF-8 PATH="$PATH" sh -c "exec $command"
    await 'ready>'
}

# enter TEXT...: types the pieces with a Tab between them, and runs the line into the file "ran".
enter() {
    rm -f ran
    while (($# > 1)); do
        tmux -S socket send-keys -l -- "$1"
        tmux -S socket send-keys Tab
        shift
    done
    tmux -S socket send-keys -l -- "$1 >ran; echo \"done\"-$((++count))"
    tmux -S socket send-keys Enter
    await "done-$count"
    screen
}

drive() {
    start "$1"
    enter 'massif-cat --no-h' ' --vi' ' func' ' --format=cs' ' -n1 massif.out.z' ''
    same "$(cut -d, -f1,3,7 ran)" 232704,xmalloc,massif.out.zst
    enter 'massif-cat c++' ' -Hv meta,fu' ' -m ns::p' ''
    contains "$(screen)" swap
    same "$(tail -n 1 ran | cut -f1,3)" "120000	$NAME"
    # shellcheck disable=SC2016 # for the shell under test
    enter 'massif-cat -Hv functions $HOME/massif.out -m _wor' ''
    contains "$(screen)" '-m _words '
    # zsh spends one Tab on expanding the variable.
    # shellcheck disable=SC2016
    if [ "$1" != zsh ]; then
        enter 'massif-cat -Hn1 "$HOME/massif.out.z' ''
        same "$(cut -f9 ran)" "$PWD/massif.out.zst"
    fi
    enter "massif-cat 'c++ run.gz' -Hv functions -m 'ns::pair<i" ''
    same "$(cut -f1 ran)" 120000
    [ ! -e x ]
    tmux -S socket send-keys -l 'massif-cat --m'
    tmux -S socket send-keys Tab Tab
    await 'fold stacks with under'
}

@test "bash completes options, views, files and quoted names" {
    drive bash
}

@test "zsh completes options, views, files and quoted names" {
    drive zsh
}

@test "fish completes options, views, files and quoted names" {
    drive fish
}

@test "every tool is known to every shell, and offers its options with descriptions" {
    for tool in $(tools); do
        for script in "$ROOT"/completions/*; do
            contains "$(cat "$script")" " $tool"
        done
        contains "$("$tool" --complete 0 --out)" $'--output\treplace FILE'
    done
}

@test "every consumer completes the functions and costs of a profile" {
    for tool in $(tools); do
        [ ! -e "$ROOT/cmd/$tool/detect.c" ] || continue
        same "$tool $(offers "$tool" massif.out --exclude _wor)" "$tool _words"
        contains "$(offers "$tool" massif.out --cost '')" bytes
    done
}

@test "values follow from the tables" {
    same "$(offers massif-cat --format '')" 'tsv table csv jsonl markdown'
    same "$(offers massif-cat --view=tree,s)" '--view=tree,snapshots --view=tree,stacks'
    same "$(offers massif-cat -Hvt)" -Hvtree
    same "$(offers massif-cat -v stacks -w s)" 'stack= snapshot= source='
    same "$(offers massif-cat --output=)" ':files 9'
    same "$(offers massif-cat -- -)" ':files 0'
    is_empty "$(offers massif-cat -n '')"
}

@test "values follow from the profile, before or after the cursor" {
    same "$(offers massif-cat massif.out.zst --snapshot '')" "$(trees) max peak first last all"
    same "$(offers prof-diff massif.out --snapshot 2,p)" 2,peak
    same "$(offers massif-cat massif.out -w kind=p)" 'kind=plain kind=peak'
    same "$(offers massif-cat runs.tar.zst --member runs/2026-01-05)" runs/2026-01-05.out
    same "$(offers massif-cat runs --member '')" '2026-01-05.out 2026-01-06.out.zst'
    same "$(massif-cat --complete 1 -m '^' massif.out | head -n 2)" \
        "$(lines $'^xmalloc\t227.2 KiB' $'^read_document\t117.2 KiB')"
    same "$(offers massif-cat massif.out --own ind)" indexer.c
}

@test "a function is found by any part, and its offer is short and matches it" {
    lines 'Ir	function' '8	void shop::Store<int, std::vector<int> >::store<char>(int const&) [clone .isra.0]' \
        '4	com.example.Main.onCreate' '2	custom_sort' '1	Grid<long>::operator[](long)' >table
    same "$(offers cg-sort table -m sto)" store
    same "$(offers cg-sort table -m onCre) $(offers cg-sort table -m 'x|Mai')" 'onCreate x|Main.onCreate'
    same "$(offers cg-sort table -m usto)" ustom_sort
    same "$(offers cg-sort table -m 'Store<i')" 'Store<int'
    same "$(offers cg-sort table -m '')" \
        'shop::Store.+::store com.example.Main.onCreate custom_sort Grid.+::operator\[]'
    for start in '' ^; do
        same "$(cg-sort --complete 2 table -m "$start" | cut -f1 | while read -r offer; do
            cg-sort -m "$offer" table | total
        done | paste -sd' ')" '8 4 2 1'
    done
}

@test "inclusive costs and calls are offered where they are valid" {
    "$FIXTURES/cachegrind/stage.sh"
    cp "$FIXTURES/cachegrind/cachegrind.out" .
    same "$(offers cg-sort main.callgrind --sort '')" 'Ir function file object'
    same "$(offers cg-sort --inclusive main.callgrind --sort Ir,i)" Ir,incl_Ir
    same "$(offers prof-diff main.callgrind --cost '')" 'Ir incl_Ir calls'
    same "$(offers prof-diff cachegrind.out --cost I)" 'Ir I1mr ILmr'
    is_empty "$(offers prof-diff cachegrind.out --cost incl)"
    same "$(offers prof-export massif.out --cost '')" bytes
    same "$(offers prof-diff main.callgrind --by file --sort '')" 'delta old new change_pct file'
}

@test "events, columns and threads come from any tool's profile, for consumers too" {
    cp "$FIXTURES/cachegrind/cachegrind.out" "$FIXTURES/dmtrace/gallery.trace" .
    gzip cachegrind.out
    same "$(offers cg-sort cachegrind.out.gz --sort Ir,D1)" 'Ir,D1mr Ir,D1mw'
    same "$(offers prof-diff cachegrind.out.gz --cost D1)" 'D1mr D1mw'
    same "$(offers cg-sort cachegrind.out.gz --by file,s)" file,source
    same "$(offers dmt-html gallery.trace --thread m)" main
    same "$(offers prof-export massif.out -v t)" tree
    printf 'misses\tteam\n3\tcore\n' >table
    same "$(offers prof-diff table --cost '') $(offers prof-diff table -w team=)" 'misses team=core'
}

@test "the hottest functions are offered from the head of a profile with large trees" {
    awk 'BEGIN {
        print "time_unit: i"
        for (n = 0; n < 9; n++) {
            print "snapshot=" n "\ntime=0\nmem_heap_B=30000\nmem_heap_extra_B=0\nmem_stacks_B=0"
            print "heap_tree=detailed\nn30000: 30000 (heap allocation functions)"
            for (i = 0; i < 30000; i++) print " n0: 1 0x1: allocate (unit.c:" i ")"
        }
    }' >large
    same "$(offers massif-cat large -m '')" allocate
}

@test "completion reads only the head, and never a pipe" {
    mkfifo pipe
    exec 7<>pipe
    is_empty "$(offers massif-cat pipe - -m '' <&7)"
    "$FIXTURES/massif/generate.sh" 1 40 | zstd >frame
    # Gigabytes when unpacked, and the last profile alone has this name.
    yes "$(cat massif.out)" | head -n 200000 | sed '$d' | zstd >part || true
    for _ in {1..300}; do cat part; done >large
    cat frame >>large
    contains "$(offers massif-cat large -m '')" xmalloc
    is_empty "$(offers massif-cat large -m ns::)"
}
