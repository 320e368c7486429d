# shellcheck shell=bash
# Completion for bash. It asks mpisim for its commands, options and rules, so it is never stale.

_mpisim_words() {
    local mpisim=${COMP_WORDS[0]} command=${COMP_WORDS[1]} word=$1
    if [ "$COMP_CWORD" = 1 ]; then
        "$mpisim" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p'
    elif [[ $word == -* ]]; then
        "$mpisim" "$command" --help | sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p'
    elif [ "$command" = explain ] || [ "$2" = --suppress ]; then
        "$mpisim" explain | sed -En 's/^  [a-z]+ +//p'
    fi
}

_mpisim() {
    mapfile -t COMPREPLY < <(compgen -W "$(_mpisim_words "$2" "$3" 2>/dev/null)" -- "$2")
}

complete -o default -F _mpisim mpisim
