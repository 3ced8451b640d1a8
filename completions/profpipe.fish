# fish completion for the profpipe tools. Each tool works out its own offers.

# A profile's path may start with ~ or have $NAME in it; nothing is ever run.
function __profpipe_expand
    for word in $argv
        for name in (string match --all --regex -- '(?<=\$)[A-Za-z_]\w*' $word)
            set word (string replace -- "\$$name" "$$name" $word)
        end
        string replace --regex -- '^~/' "$HOME/" $word
    end
end

function __profpipe_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l all (commandline --current-process --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l after $all[(math (count $before) + 1)..]
    set -l token (commandline --current-token)
    test -n "$token"; and set -e after[1]
    set -l word (string unescape -- "$typed")
    set -l words (__profpipe_expand $before[2..]) "$word" (__profpipe_expand $after)

    for line in ($before[1] --complete (math (count $before) - 1) $words 2>/dev/null </dev/null)
        if string match --quiet --regex -- '^:(?<kind>files|folders) (?<kept>\d+)$' $line
            set -l lead (string sub --length $kept -- "$word")
            set -l path (string sub --start (math $kept + 1) -- "$typed")
            if test $kept = 0; and string match --quiet -- '*$*' "$typed"
                # fish alone can leave a variable in a path as it was typed.
                complete --do-complete "__profpipe_expand $typed" | string replace --regex '^["\']' ''
            else if test $kind = files
                printf '%s\n' "$lead"(__fish_complete_path "$path")
            else
                printf '%s\n' "$lead"(__fish_complete_directories "$path")
            end
        else
            printf '%s\n' $line
        end
    end
end

for tool in asm-hot cg-sort dmt-cat dmt-html gprof-flat massif-cat prof-diff prof-export prof-list prof-tree prof-trend stack-cat
    complete --command $tool --erase
    complete --command $tool --no-files --keep-order --arguments '(__profpipe_complete)'
end
