# The comparison behind compare-with-perf.

# With --inline perf names a function by its debug information, which has no .part.0 or the like.
function plain(name) {
    if (name !~ /@plt$/) sub(/@.*/, "", name)
    if (inline == "--inline") sub(/\.(part|isra|constprop|cold).*/, "", name)
    return name
}

function canonical(name) {
    # perf lets _init, which has no size, reach over the PLT.
    if (name ~ /^\[/ || name == "@plt" || name ~ /^\*ABS\*/ || name == "_init") return "?"
    # The loader's _start ends in a call, and perf names the label that it returns to.
    if (name == "_dl_start_user") name = "_start"
    name = plain(name)
    while (name in alias_of) name = alias_of[name]
    return name
}

function end_perf_sample() {
    if (comm != "") theirs[comm stack]++
    if (comm != "" && in_kernel) kernel_only[comm stack] = 1
    comm = stack = ""
}

# Ours is better if it has each of perf's frames, and either names some that perf could not or goes
# on to the thread's entry point where perf stopped. Where no stack could be copied, as during an
# exec, perf prints no user frame at all, though the registers still tell the first.
function is_better(our_stack, their_stack,    ours_, theirs_, n, m, goes_on) {
    n = split(our_stack, ours_, ";")
    m = split(their_stack, theirs_, ";")
    goes_on = (ours_[2] in entry_point) || (n == m + 1 && (their_stack in kernel_only))
    if (ours_[1] != theirs_[1] || n < m || (n > m && !goes_on)) return 0
    for (; m > 1; m--) {
        if (theirs_[m] != "?" && theirs_[m] != ours_[n]) return 0
        n--
    }
    return 1
}

function match_with_better(line,    other, count) {
    for (other in ours) {
        count = ours[other] < theirs[line] ? ours[other] : theirs[line]
        if (count && is_better(other, line)) {
            better += count
            ours[other] -= count
            theirs[line] -= count
        }
    }
}

part == "symbols" && NF >= 3 && $2 ~ /^[tTwWi]$/ && $1 !~ /^0+$/ {
    name = canonical($3)
    if (!($1 in name_at)) name_at[$1] = name
    else if (canonical(name_at[$1]) != name) alias_of[name] = canonical(name_at[$1])
}

part == "perf" && /^[^\t]/ {
    end_perf_sample()
    comm = $0
    gsub(/^ +| +$/, "", comm)
    sub(/^:/, "tid ", comm)
}

# perf ends a stack that it could not unwind with an address of all ones.
part == "perf" && /^\t/ && $1 != "ffffffffffffffff" {
    in_kernel = $NF == "([kernel.kallsyms])"
    sub(/^[\t ]*[0-9a-f]+ /, "")
    sub(/ \([^(]*\)$/, "")
    gsub(/;/, ":")
    stack = ";" canonical($0) stack
}

part == "ours" {
    count = $NF
    sub(/ [0-9]+$/, "")
    depth = split($0, frames, ";")
    line = frames[1]
    for (i = 2; i <= depth; i++) line = line ";" canonical(frames[i])
    ours[line] += count
    our_total += count
}

END {
    end_perf_sample()
    split("_start clone3 __clone3 clone __clone", names, " ")
    for (i in names) entry_point[canonical(names[i])] = 1
    for (line in theirs) {
        their_total += theirs[line]
        count = (line in ours) ? (ours[line] < theirs[line] ? ours[line] : theirs[line]) : 0
        same += count
        if (count && !(ours[line] -= count)) delete ours[line]
        theirs[line] -= count
        depth_of[line] = 2 * split(line, frames, ";") - (line ~ /\?/)
        if (depth_of[line] > deepest) deepest = depth_of[line]
    }
    # Longest and best named first, or a stack that says little would use up another's only match.
    for (depth = deepest; depth > 0; depth--)
        for (line in theirs)
            if (theirs[line] && depth_of[line] == depth) match_with_better(line)
    for (line in theirs) if (theirs[line]) print "only perf:", theirs[line], line
    for (line in ours) if (ours[line]) print "only ours:", ours[line], line
    printf "perf has %d samples and flamefold %d: %d the same, %d better\n", their_total, our_total, same, better
    exit !(their_total > 0 && our_total == their_total && same + better >= 0.99 * their_total)
}
