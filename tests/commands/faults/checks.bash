# shellcheck shell=bash
# For tests of faults. They run in a folder with an awkward name, and have their own TMPDIR.
mkdir -p "hére it is" temporary
export TMPDIR=$PWD/temporary
cd "hére it is" || exit

fail() {
    echo "$*" >&2
    cat errors >&2
    exit 1
}

# expect STATUS PATTERN COMMAND...: the command ends so, says so, and leaves nothing behind.
expect() {
    local status=0
    "${@:3}" >"${OUTPUT:-output}" 2>errors </dev/null || status=$?
    [[ $status =~ ^($1)$ ]] || fail "${*:3}: the status is $status, not $1"
    grep -aEq -- "$2" errors || fail "${*:3}: it does not say '$2'"
    nothing_is_left "${*:3}"
}

await() {
    for ((tries = 0; tries < 600; tries++)); do
        ! "$@" || return 0
        sleep 0.05
    done
    return 1
}

no_process_is_here() {
    local process
    for process in /proc/[0-9]*; do
        [ "$process" = "/proc/$$" ] || [ ! "$process/cwd" -ef . ] || return 1
    done
}

nothing_is_left() {
    no_process_is_here || fail "$1: a process is left"
    [ -z "$(ls -A "$TMPDIR")" ] || fail "$1: a temporary file is left"
}

# limited OPTION VALUE COMMAND...: runs the command under that ulimit.
limited() {
    (ulimit "$1" "$2" && exec "${@:3}")
}

# AddressSanitizer cannot start under `ulimit -v`.
can_limit_memory() {
    limited -v 1000000 mpisim --version >/dev/null 2>&1
}
