# shellcheck shell=bash
# Completes flamefold's commands, options and their choices from its help; otherwise, file names.
_flamefold() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help |
            awk '/^$/ { on = 0 } on { print $1 } /^Commands:/ { on = 1 }')"
    elif [[ $previous == --input-format ]]; then
        words=$("$program" --help | awk '/^$/ { on = 0 } on { print $1 } /content:$/ { on = 1 }')
    elif [[ $current == -* ]]; then
        words="--help --help-all $("$program" "$command" --help-all 2>/dev/null |
            sed -En 's/^  (-o, )?(--[a-z-]+).*/\2/p')"
    elif [[ $previous == --* ]]; then
        words=$("$program" "$command" --help-all 2>/dev/null |
            awk -v option="$previous" '$1 == option && gsub(/[A-Z]*\|/, " ", $2) { print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _flamefold flamefold
