# shellcheck shell=bash
# shellcheck disable=SC2154 # bats sets status, output and stderr
bats_require_minimum_version 1.5.0

export ROOT="$BATS_TEST_DIRNAME/.."
export IRMOF1="$ROOT/testdata/IRMOF-1.cssr"
export BIN="${POREPIPE_BIN:-$ROOT/build/bin}"
export PATH="$BIN:$PATH"

setup() {
    cd "$BATS_TEST_TMPDIR" || exit
    mkdir spool
    export TMPDIR="$PWD/spool"
}

# fails STATUS TEXT PIPE: the pipe exits so, with one line on standard error that holds the text.
fails() {
    run --separate-stderr bash -o pipefail -c "$3" </dev/null
    echo "status $status: $stderr"
    [[ $status == "$1" && $stderr == *"$2"* && $stderr != *$'\n'* ]]
}

# Runs a pipe with a terminal for all three standard streams.
on_terminal() {
    script -qec "$1" /dev/null </dev/null
}

nothing_left_behind() {
    [[ -z $(find . -name '*porepipe-*') ]]
}
