# shellcheck shell=bash
# What the scripts that hold the model against a GPU share. It needs a built grader and jq, but no GPU.
export LC_ALL=C
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export root work

# in_parallel FUNCTION: calls it on all cores, once for each line of the standard input.
in_parallel() {
  export -f "${1?}"
  # shellcheck disable=SC2016
  WARPLAB_JOBS=1 xargs -d '\n' -n 1 -P "$(nproc)" bash -o pipefail -ec '"$0" "$1"' "$1"
}

# model_program FILE.cu: runs a program of corpus/ or advice/ for the card in $card. It leaves its
# launches in $work/NAME.json, and their names, as NAME/CASE, in $work/NAME.names.
model_program() {
  local name
  name=$(basename "$1" .cu)
  [[ -z ${keeps_workloads:-} ]] || export WARPLAB_SIM_WORKLOADS=$work/$name.workloads
  "$root/build/bin/grader" sim -q --checks some --card "${card:-h100}" --json "$work/$name.json" "$1" \
    2>"$work/$name.log" | sed "s|^|$name/|" >"$work/$name.names" || { cat "$work/$name.log" >&2 && return 1; }
}

# What the first launch of a call takes beyond the further ones. A GPU's timer sees each launch so.
first_launch_us() {
  awk '$1 == "first_launch_ns:" && !first { first = $2 } $1 == "further_launch_ns:" && !further { further = $2 }
    END { print (first - further) / 1e3 }' "$root/cards/${card:-h100}.yaml" "$root/cards/h100.yaml"
}
