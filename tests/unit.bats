#!/usr/bin/env bats
# The C programs of tests/unit, which `make check` builds.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

@test "the binned search finds every periodic image" {
    "$BIN/../tests/unit/search"
}

@test "the checksum is Fletcher-32" {
    "$BIN/../tests/unit/fletcher"
}

@test "the readers survive damaged files" {
    "$BIN/../tests/unit/fuzz" 2000 "$ROOT"/testdata/{dialects,faulty}/*
}

@test "the Ewald potential gives Madelung's constant, and a direct sum's values" {
    "$BIN/../tests/unit/ewald"
}

@test "the random numbers are Philox4x32-10" {
    "$BIN/../tests/unit/philox"
}

@test "pairs among guests follow the mixing rule, and their own rules" {
    "$BIN/../tests/unit/guest_pairs" "$TESTDATA/mixture.ff"
}

@test "forces in a wide, skew box are those of a sum over all pairs" {
    "$BIN/../tests/unit/wide_box"
}

@test "auto passes over a busy GPU and says so, and batches follow the free memory" {
    run -1 --separate-stderr "$BIN/../tests/unit/cards"
    [[ $output == 'cpu ('*$'\ngpu (card 1)\ngpu (card 2)' ]]
    [[ $stderr == *'GPU 0 is not used: it is busy'$'\n'*'out of memory on the GPU: 3 MB'*'MOF-5 and the 2'* ]]
}
