#!/usr/bin/env bash
# Measures how often `benchbook versus` is right. docs/regressions.md describes the trial.
set -euo pipefail

usage="usage: run.sh BENCHBOOK RUNS harmless|slower idle|busy [FOLDER]
FOLDER is for a scratch repository, and keeps its builds from one trial to the next."
if [[ $# -lt 4 || ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(harmless|slower)$ || ! $4 =~ ^(idle|busy)$ ]]; then
    echo "$usage" >&2
    exit 2
fi
benchbook=$(realpath "$(command -v "$1")")
declare -ri runs=$2
readonly edit=$3 load=$4 folder=${5:-${TMPDIR:-/tmp}}/versus-trial
readonly ids=(sort tally tree hash format parse text/search text/replace)
crate=$(dirname "$(realpath "$0")")

mkdir -p "$folder"
cp -R "$crate/Cargo.toml" "$crate/src" "$crate/benches" "$folder"
cd "$folder"
git init -q
printf '%s\n' /target /Cargo.lock >.gitignore
git add -A
git -c user.name=trial -c user.email=trial@example.com commit -q --allow-empty -m "The old side"

# Each run has another edit: more code that is never timed, and perhaps a slower benchmark.
edit_for_run() {
    local -ri run=$1
    local -r slowed=$2
    local code=
    local -i step
    for ((step = 0; step < run; step++)); do code+="numbers.reserve(black_box($step));"; done
    local script="s|// A harmless edit goes here.|$code|"
    if [[ $slowed ]]; then script+=";/^pub fn ${slowed#*/}(/,/^}/s/repeat(25/repeat(28/"; fi
    git show HEAD:src/lib.rs | sed "$script" >src/lib.rs
}

# A filter that matches nothing builds both sides, and ends there with exit 1.
build() {
    local log
    log=$("$benchbook" versus HEAD no-such-benchmark 2>&1) || [[ $? -eq 1 ]] || {
        echo "$log" >&2
        exit 2
    }
}

build
if [[ $load == busy ]]; then
    while :; do :; done &
    readonly busy_loop=$!
    trap 'kill "$busy_loop"' EXIT
fi

declare -i right=0 total=0 longest=0 run took status expected
for ((run = 1; run <= runs; run++)); do
    slowed='' expected=0
    if [[ $edit == slower ]]; then slowed=${ids[run % ${#ids[@]}]} expected=1; fi
    edit_for_run "$run" "$slowed"
    build
    SECONDS=0 status=0
    "$benchbook" versus HEAD --fail-slower 5 --format csv >"target/$run.csv" 2>"target/$run.log" || status=$?
    took=SECONDS
    named=$(awk -F, 'NR > 1 && $7 != "same" { printf "%s%s %s", gap, $1, $7; gap = ", " }' "target/$run.csv")
    if [[ $status -eq $expected && $named == "${slowed:+$slowed slower}" ]]; then right+=1; fi
    total+=took
    longest=$((took > longest ? took : longest))
    echo "run $run: slowed ${slowed:-nothing}; exit $status in $took s; named ${named:-nothing}"
done
echo "$edit, $load: right in $right of $runs runs; $((total / runs)) s on average, $longest s at most"
