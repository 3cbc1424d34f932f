#!/usr/bin/env bats
# One lesson on its own, with the real harness on a pretend GPU.
load common
load ../fake/suite

setup() {
    use_pretend_gpu
    make -s build/bin/{sound,mistaken,wrong,forgetful,lenient,skipping,greedy}
}

@test "time is the kernel's own, with the cache as the point asks" {
    run -0 build/bin/sound --out p
    is "$(cell p/sound.tsv time_us variant=slow size=2)" 201
    is "$(cell p/sound.tsv time_us variant=fast size=2)" 50
    is "$(cell p/sound.tsv gb_per_s variant=fast size=2)" 40
    is "$(cell p/sound.tsv samples variant=fast size=2)" 5
    is "$(cell p/sound.tsv sm_mhz variant=fast size=2)" 1000
    is "$(cell p/summary.tsv value figure=sound_rate)" 40
    is "$(cell p/costs.tsv factor lesson=sound)" 4.01
}

@test "a claim is put to its control too" {
    run -0 build/bin/sound --out p
    says "confirmed     fast size=4: speedup 4.01, expected 4 within 2% (control slow size=4: 1)"
    is "$(cell p/sound.claims.tsv control_verdict evidence=time)" contradicted
}

@test "a contradicted claim is a finding, not an error" {
    run -0 build/bin/mistaken --out p
    is "$(cell p/mistaken.claims.tsv verdict evidence=time)" contradicted
}

@test "a wrong result fails the lesson and leaves its point out" {
    run -1 build/bin/wrong --out p
    says "slow size=2: output 0 is 3, not 2"
    is "$(cell p/wrong.tsv size variant=slow | xargs)" "1 4"
}

@test "an output that is never written is caught by its poison" {
    run -1 build/bin/forgetful
    says "fast size=2: output 0 is -1, not 2"
}

@test "a check that cannot fail is refused" {
    run -1 build/bin/lenient
    says "its check finds nothing wrong even before the launch"
}

@test "a lesson skips with its reason, and when memory is short" {
    run -77 build/bin/skipping
    says "needs a second GPU"
    run -77 build/bin/greedy --max-memory 100M
    says "needs at least 2049 MiB of GPU memory, and may use 100 MiB"
}

@test "each obstacle to the counters has its remedy, and leaves NaN" {
    for obstacle in "35 denied NVreg_RestrictProfilingToAdminUsers" "26 busy dcgmi" "39 taken nsys" \
        "43 unsupported MIG" "999 failed toolkit" "-1 crashed Jetson"; do
        read -r code state remedy <<<"$obstacle"
        FAKE_CUPTI=$code run -0 build/bin/sound --out "$state"
        is "$(grep -c "$remedy" <<<"$output")" 1
        is "$(cell "$state/run.tsv" value key=counters)" "$state"
        is "$(cell "$state/sound.tsv" load_sectors | sort -u)" NaN
        is "$(cell "$state/sound.claims.tsv" verdict | xargs)" "confirmed unmeasured"
    done
}

@test "a CUPTI that overflows the stack costs only the counters" {
    FAKE_CUPTI=-2 run -0 build/bin/sound --out p
    is "$(cell p/run.tsv value key=counters)" crashed
}

@test "a CUPTI that is damaged or too old counts as absent" {
    soname=$(basename "$FAKES"/libcupti.so.*)
    mkdir damaged old
    echo >"damaged/$soname"
    cp "$FAKES/libcuda.so.1" "old/$soname"
    for folder in damaged old; do
        LD_LIBRARY_PATH=$PWD/$folder run -0 build/bin/sound --out "$folder/p"
        says LD_LIBRARY_PATH
        is "$(cell "$folder/p/run.tsv" value key=counters)" absent
    done
}

@test "--set and --quick replace the sweep" {
    run -0 build/bin/sound --set size=7,3 --out set
    is "$(cell set/sound.tsv size variant=fast | xargs)" "3 7"
    run -0 build/bin/sound --quick --out quick
    is "$(cell quick/sound.tsv size variant=fast)" 1
    is "$(cell quick/run.tsv value key=counters)" off
}

@test "--once leaves CUPTI alone and measures nothing" {
    FAKE_CUPTI=-1 run -0 build/bin/sound --once
    says "verified  fast size=4"
    never_says CUPTI
    never_says finding
}

@test "a slow clock is recorded as throttling" {
    FAKE_MHZ=700 run -0 build/bin/sound
    says "throttled: the SM clock was 700 of a nominal 1000 MHz"
}

@test "a folder takes several lessons from one GPU, each once" {
    run -0 build/bin/sound --out p
    run -0 build/bin/mistaken --out p
    is "$(cell p/summary.tsv lesson | xargs)" "sound mistaken"
    run -2 build/bin/sound --out p
    says "already holds sound.tsv"
    FAKE_SERIAL=1 run -2 build/bin/wrong --out p
    says "another GPU"
}

@test "bad usage ends with 2 and names the cause" {
    run -2 build/bin/sound --set sise=1
    says "did you mean size?"
    run -2 build/bin/sound --set size=9
    says "size takes whole numbers from 1 to 8, not '9'"
    run -2 build/bin/sound --device 3
    says "there is no GPU 3"
    run -2 build/bin/sound --quick --metrics ipc
    run -2 build/bin/sound extra
}

@test "a lesson writes its own row of status.tsv, however it ends" {
    FAKE_REVISION=3 run -0 build/bin/sound --out p
    run -77 build/bin/skipping --out p
    run -1 build/bin/wrong --out p
    run -1 build/bin/lenient --out p
    run -2 build/bin/sound --out p
    is "$(head -n 1 p/status.tsv | xargs)" "lesson status seconds reason revision"
    is "$(cell p/status.tsv status | xargs)" "ok skipped failed failed"
    is "$(cell p/status.tsv revision | xargs)" "3 1 1 1"
    is "$(cell p/status.tsv reason lesson=skipping)" "needs a second GPU"
    is "$(cell p/status.tsv reason lesson=wrong)" "slow size=2: output 0 is 3, not 2"
    output=$(cell p/status.tsv reason lesson=lenient) says "finds nothing wrong"
}

@test "run_all.sh keeps the revision that a lesson wrote" {
    FAKE_REVISION=3 run ./run_all.sh sound skipping crashing --out p
    is "$(cell p/status.tsv revision lesson=sound)" 3
    is "$(cell p/status.tsv revision lesson=skipping)" 3
    is "$(cell p/status.tsv revision lesson=crashing)" NaN
}

@test "a shared GPU is noted, and a claim on time is then unmeasured" {
    for sharing in FAKE_OTHERS=1 FAKE_LATECOMERS=1 FAKE_MPS=1 FAKE_GRAPHICS=60; do
        run -0 env "$sharing" build/bin/mistaken --out "$sharing"
        says "shared: another process was using the GPU"
        is "$(cell "./$sharing/notes.tsv" lesson kind=shared)" mistaken
        is "$(cell "./$sharing/mistaken.claims.tsv" verdict evidence=time)" unmeasured
        is "$(cell "./$sharing/mistaken.tsv" time_us variant=fast size=2)" 50
    done
    FAKE_UNLISTED=1 FAKE_GRAPHICS=60 run -0 build/bin/sound
    says "shared: another process"
    FAKE_OTHERS=1 run -77 build/bin/greedy --out p
    is "$(cell p/notes.tsv lesson kind=shared)" greedy
}

@test "an idle desktop, the lesson before and our own MPS server are not sharing" {
    FAKE_GRAPHICS=2 FAKE_LAG=10 FAKE_LEAVING=10 run -0 build/bin/mistaken
    never_says shared
    says contradicted
    FAKE_UNLISTED=1 FAKE_LAG=10 run -0 build/bin/mistaken
    never_says shared
    FAKE_MPS=0 run -0 build/bin/mistaken
    never_says shared
}

@test "a point that overfills the launch queue is timed on the host, and says so" {
    make -s build/bin/flooding
    run -0 build/bin/flooding --out p
    is "$(cell p/flooding.tsv timer variant=fast | xargs)" "device device host"
    is "$(cell p/flooding.tsv time_us variant=fast size=2)" 4050
    says "timer: fast size=4: timed on the host"
    is "$(cell p/notes.tsv lesson kind=timer | wc -l)" 2
}

@test "a launch that waits for the GPU, or a tool that serialises, never gives device time" {
    make -s build/bin/waiting
    run -0 build/bin/waiting --out p
    is "$(cell p/waiting.tsv timer variant=slow | xargs)" "device host device"
    FAKE_SERIALISED=1 run -0 build/bin/sound --out p
    is "$(cell p/sound.tsv timer | sort -u)" host
    is "$(grep -c "runs launches one at a time" <<<"$output")" 1
}

@test "work on a non-blocking stream is timed, unless the lesson leaves it out" {
    make -s build/bin/{escaping,partly_escaping,crowded}
    for name in escaping partly_escaping crowded; do run -0 build/bin/$name --out p; done
    is "$(cell p/escaping.tsv time_us variant=fast size=2)" 50
    is "$(cell p/partly_escaping.tsv time_us variant=fast size=2)" 100
    is "$(cell p/crowded.tsv time_us variant=fast size=2)" 50
}

@test "work on a stream that the harness cannot know fails with the remedy" {
    make -s build/bin/hiding
    run -1 build/bin/hiding --out p
    says "still working after the timer had stopped"
    says "Use bench_stream()"
    is "$(cell p/hiding.tsv variant)" ""
}

@test "a lesson with one stream asks for one work queue, and may not make another stream" {
    make -s build/bin/escaping
    FAKE_ONE_STREAM=1 CUDA_DEVICE_MAX_CONNECTIONS=32 run -0 build/bin/sound
    says "work queues: 1"
    FAKE_ONE_STREAM=1 CUDA_DEVICE_MAX_CONNECTIONS=32 run -0 build/bin/sound --once
    says "work queues: 32"
    FAKE_ONE_STREAM=1 run -1 build/bin/escaping
    says "its plan must not have .one_stream"
}

@test "a point with no time says why" {
    make -s build/bin/idle
    run -0 build/bin/idle --out p
    is "$(cell p/idle.tsv time_us | sort -u)" NaN
    is "$(grep -c "no longer than an empty kernel" p/notes.tsv)" 6
}

@test "a kernel that goes wrong after its first launches fails, and has no row" {
    make -s build/bin/{tiring,erratic,lazy,relapsing}
    for name in tiring erratic; do
        run -1 build/bin/$name --out p
        says "slow size=2: output 0 is 3, not 2, after the timing"
        is "$(cell p/$name.tsv size variant=slow | xargs)" "1 4"
    done
    # Its rival has left the right answer in the buffer that they share.
    run -1 build/bin/lazy --set size=2 --out p
    says "slow size=2: output 0 is -1, not 2, after the timing"
    is "$(cell p/lazy.claims.tsv verdict evidence=time)" unmeasured
    # Only its five timed launches are wrong.
    run -1 build/bin/relapsing --set size=2
    says "after the timing"
}

@test "what verify() records is recorded once" {
    make -s build/bin/recording
    run -0 build/bin/recording --out p
    is "$(cell p/recording.tsv check | xargs)" "2 3 4 5 6 7"
    is "$(cell p/recording.trace.tsv point | wc -l)" 6
}

@test "variables that would change a measurement are set aside, by name" {
    export CUDA_VISIBLE_DEVICES=0 CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=50 CUBLAS_VERSION=13
    CUDA_LAUNCH_BLOCKING=1 run -0 build/bin/sound --out p
    says "set aside: CUDA_LAUNCH_BLOCKING, which"
    is "$(cell p/sound.tsv timer | sort -u)" device
    CUDA_LAUNCH_BLOCKING=1 NVIDIA_TF32_OVERRIDE=1 CUBLASLT_LOG_FILE=/home/me/log FAKE_CUPTI=-1 \
        run -0 build/bin/mistaken --out p
    is "$(cell p/run.tsv value key=set_aside | xargs -n 1 | LC_ALL=C sort | xargs)" \
        "CUBLASLT_LOG_FILE CUDA_LAUNCH_BLOCKING NVIDIA_TF32_OVERRIDE"
    run -1 grep -r /home/me p
    run -0 build/bin/sound
    never_says "set aside"
}

@test "--once keeps the variables for debugging, but not those that change results" {
    CUDA_LAUNCH_BLOCKING=1 NVIDIA_TF32_OVERRIDE=1 run -0 build/bin/sound --once
    says "set aside: NVIDIA_TF32_OVERRIDE, which"
}

@test "no part of the harness calls back into one that calls it" {
    cd "$BATS_TEST_DIRNAME/../.."
    for source in common/{harness,cupti}/*.c; do
        object=$FAKES/../obj/${source%.c}.o
        [[ ! -e $object ]] || nm --extern-only --portability "$object" | sed "s|^|$source |"
    done | awk '$3 == "U" { calls[$1, $2] = 1; next } { home[$2] = $1 }
        END { for (call in calls) { split(call, c, SUBSEP); if (c[2] in home) print c[1], home[c[2]] } }' >"$BATS_TEST_TMPDIR/calls"
    grep -q "bench.c common/harness/timing.c" "$BATS_TEST_TMPDIR/calls"
    run -0 tsort "$BATS_TEST_TMPDIR/calls"
}
