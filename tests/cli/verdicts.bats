#!/usr/bin/env bats
# The judgement of a card: real healthy runs must pass, and every planted fault must not.
# tests/profiles/healthy-runs.tar.xz holds real runs, named MODEL-cardN-runM, less their traces and
# pictures. Card 5 is also without grid_shapes, whose sweep was another then. On cards 8 and 9
# short points ran with warm instruction caches, which takes about 1 µs off.
load common

setup_file() {
    export HEALTHY=$BATS_FILE_TMPDIR/healthy
    mkdir -p "$HEALTHY" "$BATS_FILE_TMPDIR/bin"
    tar -xf tests/profiles/healthy-runs.tar.xz -C "$HEALTHY"
    cp -R profiles/reference/h100 "$HEALTHY/h100-reference"
    # Charts are tested elsewhere, and would take most of the time here.
    ln -s /bin/false "$BATS_FILE_TMPDIR/bin/gnuplot"
    ./run_all.sh --help >/dev/null
}

setup() {
    export WARPSCOPE_ROOT=$PWD PATH=$BATS_FILE_TMPDIR/bin:$PATH
    PROGRAM=$(realpath "$WARPSCOPE_BUILD/tools/warpscope")
    cd "$BATS_TEST_TMPDIR" || return
}

# copy RUN FOLDER: by links, which set_cells and sed -i replace and never write through.
copy() { mkdir -p "$(dirname "$2")" && rm -rf "$2" && cp -al "$HEALTHY/$1" "$2"; }

compare() { "$PROGRAM" --compare "$@" --out c; }
verdict() { cell c/verdicts.tsv verdict "run=$1"; }

set_fact() { set_cells "$1/run.tsv" value "\"$3\"" "/^$2\t/"; }
scale_figure() { set_cells "$1/summary.tsv" value "v * $3" "/^($2)\t/"; }

# slow_down PROFILE LESSON FACTOR [AWK_CONDITION]
slow_down() {
    local column
    set_cells "$1/$2.tsv" time_us "v * $3" "${4:-1}"
    for column in $(head -n 1 "$1/$2.tsv" | grep -ow 'gb_per_s\|tflops'); do
        set_cells "$1/$2.tsv" "$column" "v == \"NaN\" ? v : v / $3" "${4:-1}"
    done
}

# Card 1's second run is the patient, so that its first run shows what its host can do.
make_fleet() {
    local name
    rm -rf fleet
    for name in card1-run1 card2-run1 card2-run2 card3-run1; do copy "h100-$name" "fleet/$name"; done
}

# gets VERDICT REASON FAULT...: with the fault planted in "sick", that card and no other gets the
# verdict, in a pair with its own card, with a folder given first and in a fleet.
gets() {
    local wanted=$1 reason=$2 way
    shift 2
    make_fleet
    copy h100-card1-run2 sick
    "$@"
    for way in "fleet/card1-run1 sick" "${OTHER_CARD-fleet/card2-run1 sick}" "fleet sick" fleet; do
        [[ -n $way ]] || continue
        [[ $way != fleet ]] || mv sick fleet
        # shellcheck disable=SC2086
        run "-$([[ $wanted == fail ]] && echo 1 || echo 3)" compare $way
        is "$(verdict sick)" "$wanted"
        is "$(cell c/verdicts.tsv verdict | grep -vc pass)" 1
        output=$(cell c/verdicts.tsv reasons run=sick)
        says "$reason"
    done
}

as_unknown_model() {
    local profile
    for profile in "$@"; do set_fact "$profile" gpu "Tesla T4"; done
}

@test "every ordered pair of healthy runs passes, and so does each model's fleet" {
    for model in h100 h200; do
        for first in "$HEALTHY/$model"-*; do
            for second in "$HEALTHY/$model"-*; do
                [[ $first == "$second" ]] || compare "$first" "$second" >log 2>&1 || { cat c/verdicts.tsv && false; }
            done
            copy "${first##*/}" "$model/${first##*/}"
        done
        run -0 compare $model
        as_unknown_model $model/*
        run -0 compare $model
    done
}

@test "the verdicts are printed last, and verdicts.tsv has a row for each card" {
    make_fleet
    run -0 compare fleet
    is "${lines[-1]}" "Verdicts: 4 pass, 0 fail, 0 inconclusive."
    is "$(cell c/verdicts.tsv run | xargs)" "card1-run1 card2-run1 card2-run2 card3-run1"
}

@test "one point that drifts by 6% is no regression, whichever it is" {
    copy h100-card1-run1 before
    for point in "coalescing shuffled" "coalescing strided.8" "transpose naive" "gemm_tensor wgmma.8192" "dram_bandwidth read"; do
        copy h100-card1-run2 after
        slow_down after "${point% *}" 1.06 "/^${point#* }\t/ && !done++"
        run -1 cmp -s {"$HEALTHY/h100-card1-run2",after}/"${point% *}.tsv"
        run -0 compare before after
    done
}

@test "a kernel 10% slower fails" {
    gets fail "coalescing: strided takes" slow_down sick coalescing 1.1 '/^strided/'
    gets fail "coalescing: shuffled takes" slow_down sick coalescing 1.1 '/^shuffled/'
    gets fail "gemm_tensor: wgmma takes" slow_down sick gemm_tensor 1.1 '/^wgmma\t/'
    gets fail "reduction: " slow_down sick reduction 1.1
}

@test "one point that is far slower fails, as one slow pair of GPUs would be" {
    gets fail "strided stride=8 takes" slow_down sick coalescing 1.5 '/^strided\t8\t/'
}

@test "slower DRAM, a lower clock and a smaller L2 fail" {
    gets fail "dram_read is" scale_figure sick dram_read 0.92
    gets fail "sm_clock is" scale_figure sick sm_clock 0.8
    gets fail "sustained_clock is" scale_figure sick sustained_clock 0.8
    gets fail "l2_size is" scale_figure sick l2_size 0.8
    gets fail "nominal l2_size as 40 MiB" set_cells sick/device_query.tsv value 40 '/^nominal_l2_size/'
}

@test "on the same card, a link at half its rate or a host-timed lesson three times as slow fails" {
    OTHER_CARD='' gets fail "link_to_device is" scale_figure sick link_to_device 0.5
    OTHER_CARD='' gets fail "launch_overhead: " slow_down sick launch_overhead 3
    OTHER_CARD='' gets fail "unified_memory: " slow_down sick unified_memory 3
}

@test "a slower host is named with its cause, and does not fail another card" {
    copy h100-card1-run1 good && copy h100-card2-run1 far
    slow_down far launch_overhead 3
    set_fact far link_width 8
    printf 'numa_node\t1\nnear_cpus_pct\t0\n' | cat far/run.tsv - >run.tsv && mv run.tsv far
    run -0 compare good far
    output=$(cell c/verdicts.tsv remarks run=far)
    says "the host, not the card, is slower"
    says "a narrower link: 8 lanes, against 16"
    says "only 0% of the run's CPUs on the GPU's NUMA node"
}

@test "a claim that was confirmed and is now contradicted fails" {
    gets fail "is contradicted at" set_cells sick/coalescing.claims.tsv verdict '"contradicted"' 'NR == 2'
    gets fail "is contradicted at" set_cells sick/bank_conflicts.claims.tsv measured 'v * 9' 'NR == 2'
}

skip_lesson() {
    rm "sick/$1".* && sed -i "/\t$1\$/d" sick/summary.tsv
    set_cells sick/status.tsv status '"skipped"' "/^$1\t/"
}

remove_lesson() {
    rm "sick/$1".* && sed -i "/^$1\t/d" sick/status.tsv
}

@test "missing evidence is inconclusive" {
    gets inconclusive "was skipped here" skip_lesson roofline
    gets inconclusive "occupancy: it ran in" remove_lesson occupancy
    gets inconclusive "l1_latency was measured in" sed -i '/^l1_latency\t/d' sick/summary.tsv
    gets inconclusive "ridge_point was measured in" set_cells sick/summary.tsv value '"NaN"' '/^ridge_point/'
    gets inconclusive "random was measured in" sed -i '/^random/d' sick/coalescing.tsv
    gets inconclusive "coalescing.tsv is missing" rm sick/coalescing.tsv
    gets inconclusive "coalescing.claims.tsv is missing" rm sick/coalescing.claims.tsv
    gets inconclusive "status.tsv is missing" rm sick/status.tsv
    gets inconclusive "has no run.tsv" rm sick/run.tsv
    gets inconclusive "did not finish" set_fact sick finished no
}

@test "a card that left an empty folder is inconclusive, and a cluster's logs are no card" {
    make_fleet
    mkdir fleet/{lost,logs}
    run -3 compare fleet
    is "$(cell c/verdicts.tsv run verdict=inconclusive)" lost
}

@test "a lesson that failed, and a dead node, fail" {
    gets fail "coalescing: " set_cells sick/status.tsv status '"failed"' '/^coalescing/'
    rm -r fleet/sick && mkdir fleet/a
    printf 'key\tvalue\nformat\t1\nfailure\tno driver\n' >fleet/a/run.tsv
    run -1 compare fleet
    is "$(cell c/verdicts.tsv verdict | xargs)" "fail pass pass pass pass"
    run -1 compare fleet/a fleet/card1-run1
    is "$(verdict card1-run1)" inconclusive
}

add_note() { printf '%s\t%s\t%s\n' "$@" | cat sick/notes.tsv - >notes.tsv && mv notes.tsv sick; }

share_and_slow() {
    add_note coalescing shared "another process was using the GPU"
    slow_down sick coalescing 2
}

@test "a run on a shared GPU is inconclusive, however slow" {
    gets inconclusive "another process" share_and_slow
}

@test "runs with nothing in common are inconclusive" {
    part_of_reference a coalescing && part_of_reference b occupancy
    set_fact a options coalescing && set_fact b options occupancy
    run -3 compare a b
    says "it has no result in common"
    run -3 compare "$HEALTHY"/h{100-reference,200-card2-run1}
    says "it is another model"
}

slow_and_noisy() {
    slow_down sick coalescing 1.3
    set_cells sick/coalescing.tsv spread_pct 90
}

@test "a huge spread does not excuse a slow result" {
    gets inconclusive "spread too widely" slow_and_noisy
}

# Two real runs of one H200, back to back, on a host whose own timings spread widely.
@test "a claim that a noisy host contradicts is inconclusive, and fails if its samples agree" {
    tar -xf "$WARPSCOPE_ROOT/tests/profiles/noisy-host.tar.xz"
    run -3 compare first second
    run -3 compare second first
    output=$(cell c/verdicts.tsv reasons run=first)
    says "and confirmed in second, on the same card, but its samples spread too widely"
    set_cells first/vector_add.tsv spread_pct 1
    run -1 compare second first
}

@test "a figure beyond the hardware's limit is inconclusive, and makes no other card look slow" {
    gets inconclusive "beyond the hardware's limit" scale_figure sick dram_read 1.2
    gets inconclusive "more than this hardware can give" scale_figure sick fp32_peak 1.2
    gets inconclusive "more than this hardware can give" scale_figure sick tensor_bf16_peak 2
    gets inconclusive "more than this hardware can give" scale_figure sick link_to_host 3
}

@test "a slowdown that the driver reports fails" {
    gets fail "hw_thermal" set_fact sick throttle_reasons "power_cap hw_thermal"
    gets fail "hw_slowdown" add_note roofline throttled "the driver was holding the clocks down: hw_slowdown"
}

@test "in a fleet, a card that is set up unlike the rest does not pass" {
    odd() {
        make_fleet
        set_fact fleet/card3-run1 "$2" "$3"
        run "-$1" compare fleet
        says "$4"
    }
    odd 1 link_width 8 "a narrower link: 8 lanes, against 16"
    odd 1 link_generation_max 4 "an older generation of link"
    odd 1 power_limit_w 500 "a lower power limit: 500 W, against 700"
    odd 1 ecc off "ECC off"
    odd 3 gpu "NVIDIA H100 PCIe" "it is another model"
    is "$(cell c/verdicts.tsv run verdict=pass | xargs)" "card1-run1 card2-run1 card2-run2"
}

@test "one UUID that stands for two cards is inconclusive" {
    make_fleet
    cp -al fleet/card3-run1 fleet/twin
    run -3 compare fleet
    is "$(cell c/verdicts.tsv run verdict=inconclusive | xargs)" "card3-run1 twin"
    make_fleet
    set_fact fleet/card2-run1 label "node1 gpu0" && set_fact fleet/card2-run2 label "node1 gpu1"
    run -3 compare fleet
    says "it has the same UUID as node1 gpu0"
}

@test "a fault that most of a fleet shares is seen, with a reference and without" {
    make_fleet
    for card in fleet/card[12]*; do scale_figure "$card" 'dram_read' 0.9; done
    run -1 compare fleet
    is "$(cell c/verdicts.tsv verdict | xargs)" "fail fail fail pass"
    as_unknown_model fleet/*
    run -3 compare fleet
    is "$(cell c/verdicts.tsv verdict | xargs)" "inconclusive inconclusive inconclusive pass"
    for card in fleet/*; do scale_figure "$card" 'dram_read' 0.6; done
    run -1 compare fleet
    says "% of nominal; a healthy card reaches 60%"
    make_fleet
    for card in fleet/card[12]*; do set_fact "$card" power_limit_w 400; done
    run -1 compare fleet
    is "$(cell c/verdicts.tsv verdict | xargs)" "fail fail fail pass"
}

@test "a T4 at its power cap passes, also when a warmer room lowers its clock" {
    for name in cool warm; do
        copy "h100-card1-run$([[ $name == cool ]] && echo 1 || echo 2)" $name
        as_unknown_model $name
        set_fact $name throttle_reasons power_cap
        scale_figure $name 'sustained_clock|sm_clock|fp32_peak|fp64_peak' 0.6
    done
    slow_down warm gemm_double_buffer 1.08
    set_cells warm/gemm_double_buffer.tsv sm_mhz 'v / 1.08'
    scale_figure warm sgemm 0.926
    run -0 compare cool warm
    slow_down warm gemm_double_buffer 1.1
    run -1 compare cool warm
}

@test "results of different revisions are not judged against each other" {
    copy h100-card1-run1 before && copy h100-card1-run2 after
    slow_down after occupancy 2
    sed -i '1s/$/\trevision/; 2,$s/$/\t1/; /^occupancy/s/1$/99/' after/status.tsv
    run -0 compare before after
    says "not judged against before, which ran another revision: occupancy"
}

@test "a card with no counters passes on its timings" {
    copy h100-card1-run1 before && copy h100-card1-run2 after
    set_fact after counters denied
    set_cells after/summary.tsv value '"NaN"' '/^dram_fetch_size/'
    set_cells after/coalescing.claims.tsv verdict '"unmeasured"' '/\tcounter\t/'
    run -0 compare before after
    copy h100-reference before && copy h100-card10-run1 after
    set_fact after counters denied
    set_cells after/register_spill.claims.tsv verdict '"unmeasured"' '/^Spills.*\tcapped /'
    run -3 compare before after
    set_cells after/register_spill.claims.tsv expected '"NaN"' '/^Spills.*\tcapped /'
    run -0 compare before after
}

@test "a kernel that was really slowed by a tenth fails" {
    mkdir slowed && tar -xf "$WARPSCOPE_ROOT/tests/profiles/slowed-kernel.tar.xz" -C slowed
    run -1 compare "$HEALTHY/h100-reference" slowed
    output=$(cell c/verdicts.tsv reasons run=slowed)
    says "warp_divergence: by_lane takes"
}

@test "a revision that only adds results is judged on the rest, and must have its own" {
    copy h100-reference new && copy h100-card1-run1 old
    slow_down old gemm_tensor 1.1 '/^wgmma\t/'
    run -1 compare new old
    is "$(cell c/verdicts.tsv reasons run=old)" "$(cell c/verdicts.tsv reasons run=old | grep -v missing)"
    copy h100-card10-run1 second && sed -i '/^wmma\t/d' second/gemm_tensor.tsv
    run -3 compare new second
}

@test "with another toolkit, only the hardware's ceilings must match the reference" {
    for name in 1 2; do
        copy h100-card1-run$name $name && set_fact $name toolkit 12.4
        slow_down $name coalescing 1.2
    done
    run -0 compare 1 2
    for name in 1 2; do scale_figure $name dram_read 0.9; done
    run -1 compare 1 2
}

@test "the report opens with the same verdict" {
    copy h100-card1-run1 sick
    scale_figure sick dram_read 0.9
    run "$PROGRAM" --report sick
    output=$(sed '/Measured data sheet/q' sick/report/index.html)
    says 'The card: <span class="tag" data-is="fail">fail'
    says "dram_read is"
}
