#compdef asm-hot cg-sort dmt-cat dmt-html gprof-flat massif-cat prof-diff prof-export prof-list prof-tree prof-trend stack-cat
# Each tool works out its own offers; this file only hands them to zsh.

local line word
local -a match mbegin mend arguments offers unfinished

arguments=("${(@Q)words}")
arguments=("${(@)arguments/#\~\//$HOME/}")
# A profile's path may have $NAME or ${NAME} in it; nothing is ever run.
arguments=("${(@)arguments//(#b)\$(\{|)([A-Za-z_][A-Za-z0-9_]#)(\}|)/${(P)match[2]}}")
# Inside quotes, the word at the cursor is literal already.
[[ -n $compstate[quote] && $compstate[quote] != \\ ]] && word=$PREFIX || word=${(Q)PREFIX}
arguments[CURRENT]=$IPREFIX$word

for line in ${(f)"$($arguments[1] --complete $((CURRENT - 2)) "${(@)arguments[2,-1]}" 2>/dev/null </dev/null)"}; do
    case $line in
    (':files '*)
        compset -p ${line#* }
        _files
        return
        ;;
    (':folders '*)
        compset -p ${line#* }
        _files -/
        return
        ;;
    esac
    word=${${${line%%$'\t'*}//\\/\\\\}//:/\\:}
    [[ -z ${line#*$'\t'} ]] || word+=:${line#*$'\t'}
    [[ ${line%%$'\t'*} == *= ]] && unfinished+=($word) || offers+=($word)
done

_describe -V offer offers -- unfinished -S ''
