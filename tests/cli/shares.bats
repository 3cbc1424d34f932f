#!/usr/bin/env bats
# Today's models and claims, on what green contexts of an H100 measured; see tests/fake/replay.c.
load common

setup() {
    [[ -d ${BUILD:-build}/fake/device ]] || skip "the stand-in GPU needs CUDA 11.4"
}

holds_on() {
    local stored=$BATS_TEST_TMPDIR/sm$1 out=$BATS_TEST_TMPDIR/out lesson
    tar -xf tests/profiles/shares.tar.xz -C "$BATS_TEST_TMPDIR" "sm$1"
    # energy reads the card's counter for itself, so there is nothing of it to replay.
    for lesson in $(cell "$stored/status.tsv" lesson | grep -vx energy); do
        FAKE_SERIAL=1 FAKE_SMS=$1 tests/fake/replay.sh h100 "$stored" "$lesson" --no-counters --out "$out" >/dev/null
    done
    cat "$out"/*.claims.tsv >"$out/all"
    is "$(cell "$out/all" claim verdict=contradicted)" ""
    is "$(cell "$out/all" claim control_verdict=confirmed)" ""
    (($(cell "$out/all" claim verdict=confirmed evidence=time | wc -l) > 400))
}

@test "nothing is contradicted on 16 SMs" { holds_on 16; }
@test "nothing is contradicted on 40 SMs" { holds_on 40; }
@test "nothing is contradicted on 72 SMs" { holds_on 72; }
