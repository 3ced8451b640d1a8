# shellcheck shell=bash
# bash completion for the profpipe tools. Each tool works out its own offers; this file only
# undoes and redoes the shell's quoting.

# Sets `plain` to the word without its quoting, and `quote` to the quote that is still open.
# With a second argument, $NAME and ${NAME} get their values; nothing is ever run.
_profpipe_unquote() {
    # shellcheck disable=SC2016 # a pattern
    local i char variable='^\$(([A-Za-z_][A-Za-z0-9_]*)|\{([A-Za-z_][A-Za-z0-9_]*)\})'
    plain='' quote=''
    for ((i = 0; i < ${#1}; i++)); do
        char=${1:i:1}
        if [[ $char == "$quote" ]]; then
            quote=
        elif [[ -z $quote && $char == [\"\'] ]]; then
            quote=$char
        elif [[ $char == \\ && (-z $quote || ($quote == \" && ${1:i+1:1} == [\$\`\"\\])) ]]; then
            ((++i))
            plain+=${1:i:1}
        elif [[ ${2-} && $quote != \' && ${1:i} =~ $variable ]]; then
            char=${BASH_REMATCH[2]}${BASH_REMATCH[3]}
            plain+=${!char-}
            ((i += ${#BASH_REMATCH[0]} - 1))
        else
            plain+=$char
        fi
    done
    [[ $1 != \~/* ]] || plain=$HOME${plain#\~}
}

# Sets `words` and `index`. Readline splits words at = and :, so those are joined again.
_profpipe_split() {
    local i rest=$COMP_LINE blanks
    words=()
    for i in "${!COMP_WORDS[@]}"; do
        blanks=${rest%%[![:blank:]]*}
        rest=${rest:${#blanks}}
        if ((i == 0)) || [[ $blanks ]]; then
            words+=('')
        fi
        if ((i == COMP_CWORD)); then
            index=$((${#words[@]} - 1))
            typed=${words[index]}${rest:0:$((COMP_POINT > ${#COMP_LINE} - ${#rest} ? COMP_POINT - ${#COMP_LINE} + ${#rest} : 0))}
            [[ ${COMP_WORDS[i]} || -z $rest ]] || rest=" $rest"
        fi
        words[-1]+=${COMP_WORDS[i]}
        rest=${rest:${#COMP_WORDS[i]}}
    done
    words[index]=$typed
}

# Adds an offer, quoted to go on from where the quote `quote` is open.
_profpipe_add() {
    local word=$1 special
    case $quote in
    \') word=${word//\'/\'\\\'\'} ;;
    \")
        for special in \\ \$ \` \"; do word=${word//"$special"/\\"$special"}; done
        word=${word//!/\"\\!\"}
        ;;
    *)
        printf -v word %q "$word"
        word=${word//\\,/,}
        ;;
    esac
    # Readline would take such a last character for the closing quote.
    [[ -z $quote || $word != *"$quote" ]] || word+=$quote
    COMPREPLY+=("$word")
}

_profpipe() {
    local words index typed plain quote i tail=${2-${COMP_WORDS[COMP_CWORD]}}
    local offer description descriptions=() kept width=0

    _profpipe_split
    for i in "${!words[@]}"; do
        if ((i == index)); then _profpipe_unquote "$typed"; else _profpipe_unquote "${words[i]}" expand; fi
        words[i]=$plain
    done
    # Readline replaces only the tail of the word.
    _profpipe_unquote "${typed%"$tail"}"
    kept=${#plain}

    COMPREPLY=()
    while IFS=$'\t' read -r offer description; do
        case $offer in
        ':files '* | ':folders '*)
            # Readline alone can leave a variable in a path as it was typed.
            if [[ $typed == *\$* ]]; then
                compopt -o default -o bashdefault 2>/dev/null
                return
            fi
            compopt -o filenames 2>/dev/null
            [[ $offer == :files* ]] && description=-f || description=-d
            plain=${words[index]:${offer#* }}
            while IFS= read -r i; do
                i=${words[index]:0:${offer#* }}$i
                COMPREPLY+=("${i:kept}")
            done < <(compgen "$description" -- "$plain")
            return
            ;;
        *=) compopt -o nospace 2>/dev/null ;;
        esac
        _profpipe_add "${offer:kept}"
        descriptions+=("$description")
        ((${#COMPREPLY[-1]} < width)) || width=${#COMPREPLY[-1]}
    done < <("${words[0]}" --complete $((index - 1)) "${words[@]:1}" 2>/dev/null </dev/null)

    # Descriptions go only into a list that is shown (the second Tab), and so is not inserted.
    if ((${COMP_TYPE-0} == 63 && ${#COMPREPLY[@]} > 1)); then
        for i in "${!COMPREPLY[@]}"; do
            [[ -z ${descriptions[i]} ]] ||
                printf -v "COMPREPLY[$i]" '%-*s  %.*s' $((width < 30 ? width : 30)) "${COMPREPLY[i]}" \
                    $((${COLUMNS:-80} - 22)) "${descriptions[i]}"
        done
    fi
}

complete -F _profpipe asm-hot cg-sort dmt-cat dmt-html gprof-flat massif-cat prof-diff \
    prof-export prof-list prof-tree prof-trend stack-cat
