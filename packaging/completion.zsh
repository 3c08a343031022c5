#compdef flamefold
# Completes flamefold's commands, options and their choices from its help; otherwise, file names.

local program=$words[1] line action
local -a specs match mbegin mend

if (( CURRENT == 2 )); then
    specs=(${(f)"$($program --help |
        awk '/^$/ { on = 0 } on { $1 = $1 ":"; sub(/: /, ":"); print } /^Commands:/ { on = 1 }')"})
    _describe command specs
    return
fi

for line in ${(f)"$($program $words[2] --help-all 2>/dev/null)"}; do
    [[ $line =~ '^  (-o, )?(--[a-z-]+)( ([^ ]+))?  +(.*)$' ]] || continue
    case $match[4] in
    '') action= ;;
    *\|*) action=":choice:(${${match[4]#N\|}//\|/ })" ;;
    FILE* | PATH) action=':file:_files' ;;
    DIR) action=':directory:_files -/' ;;
    *) action=":$match[4]: " ;;
    esac
    specs+=("*${match[2]}[${match[5]//[\[\]]/}]$action")
done
shift words
(( CURRENT-- ))
_arguments -S $specs '--help[show the main options]' '--help-all[show every option]' \
    '-o[where to write]:file:_files' '*:input:_files'
