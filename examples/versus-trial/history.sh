#!/usr/bin/env bash
# Measures how often `benchbook history` is right. docs/history.md describes the trial.
set -euo pipefail

usage="usage: history.sh BENCHBOOK RUNS steps|flat [FOLDER]
FOLDER is for a scratch repository, and keeps its builds from one trial to the next. 0 runs only builds it."
if [[ $# -lt 3 || ! $2 =~ ^(0|[1-9][0-9]*)$ || ! $3 =~ ^(steps|flat)$ ]]; then
    echo "$usage" >&2
    exit 2
fi
benchbook=$(realpath "$(command -v "$1")")
declare -ri runs=$2
readonly trial=$3 folder=${4:-${TMPDIR:-/tmp}}/history-trial
crate=$(dirname "$(realpath "$0")")

# Each of the 16 commits has more code that is never timed. `hash` gets 30% more work in the 6th, and
# `parse` 20% less in the 13th. The 9th doesn't build.
commit() {
    local -ri number=$1
    local code='' subject="Edit $number"
    local -i step
    for ((step = 0; step < number; step++)); do code+="numbers.reserve(black_box($step));"; done
    case $number in
    6) subject="Slow hash down" ;;
    9) subject="Break the build" code="oops" ;;
    13) subject="Speed parse up" ;;
    esac
    sed -e "s|// A harmless edit goes here.|$code|" \
        -e "/^pub fn hash(/,/^}/s/repeat(25/repeat($((number < 6 ? 20 : 26))/" \
        -e "/^pub fn parse(/,/^}/s/repeat(25/repeat($((number < 13 ? 25 : 20))/" "$crate/src/lib.rs" >src/lib.rs
    git add -A
    git -c user.name=trial -c user.email=trial@example.com -c commit.gpgsign=false commit -q -m "$subject"
}

mkdir -p "$folder"
cd "$folder"
if [[ ! -d .git ]]; then
    cp -R "$crate/Cargo.toml" "$crate/src" "$crate/benches" .
    cargo generate-lockfile --quiet
    git init -q
    printf '%s\n' /target /results >.gitignore
    for number in {1..16}; do commit "$number"; done
fi

# A filter that matches nothing builds every revision, and ends there.
log=$("$benchbook" history HEAD no-such-benchmark 2>&1) || [[ $log == *no-such-benchmark* ]] || {
    echo "$log" >&2
    exit 2
}
((runs > 0)) || exit 0

range=HEAD expected="hash at Slow hash down, parse at Speed parse up"
if [[ $trial == flat ]]; then range=HEAD~10..HEAD~4 expected=''; fi
declare -i right=0 total=0 longest=0 run took
for ((run = 1; run <= runs; run++)); do
    SECONDS=0
    "$benchbook" history "$range" --format csv >"target/$run.csv" 2>"target/$run.log"
    took=SECONDS
    named=$(awk -F, 'NR > 1 { printf "%s%s at %s", gap, $1, $3; gap = ", " }' "target/$run.csv")
    if [[ $named == "$expected" ]]; then right+=1; fi
    total+=took
    longest=$((took > longest ? took : longest))
    echo "run $run: $took s; named ${named:-nothing}"
done
echo "$trial: right in $right of $runs runs; $((total / runs)) s on average, $longest s at most"
