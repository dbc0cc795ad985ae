# shellcheck shell=bash
# Configures and builds into build/. The caller sets $root.
: "${root:?}"
# shellcheck source=scripts/install.sh
source "$root/scripts/install.sh"

# Shows a command's output only if it fails, and meanwhile its progress on a terminal.
quietly() {
  local log="$root/build/last-step.log" status=0
  if [[ -t 2 ]]; then
    "$@" 2>&1 | tee "$log" | while read -r first second _; do
      [[ $first != \[* ]] || printf '\r\033[Kbuilding %s' "${first%%]*}${second//[^0-9%]/}]" >&2
    done || status=$?
    printf '\r\033[K' >&2
  else
    "$@" >"$log" 2>&1 || status=$?
  fi
  if ((status != 0)); then
    tail -n 40 "$log" >&2
    give_up "The build failed; the whole log is $log. If the tools or this folder have moved," \
      "delete build/ and try again."
  fi
}

configure() {
  install_what_is_missing
  local options=("-DCMAKE_CXX_COMPILER=$cxx" "-DCMAKE_CUDA_COMPILER=$nvcc")
  [[ $cxx != "$environment"/* ]] || options+=("-DCMAKE_PREFIX_PATH=$environment")
  if [[ ! -e $root/build/CMakeCache.txt ]]; then
    options+=("-DWARPLAB_UNITY=${WARPLAB_UNITY:-ON}")
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  fi
  [[ -z ${WARPLAB_WERROR:-} ]] || options+=("-DWARPLAB_WERROR=$WARPLAB_WERROR")
  say "Building. The first time takes a few minutes."
  quietly cmake -S "$root" -B "$root/build" "${options[@]}"
}

# build_target TARGET [with-extras]
build_target() {
  mkdir -p "$root/build" || give_up "Cannot write in $root. Copy the folder to where you can."
  use_environment
  # Two builds at once in one folder would damage it.
  {
    flock 9
    if { [[ ${2:-} == with-extras ]] && install_extras; } ||
      [[ ! -e $root/build/CTestTestfile.cmake || -n ${WARPLAB_WERROR:-} ]]; then
      configure
    fi
    install_nvdisasm
    quietly cmake --build "$root/build" --target "$1" --parallel "$(nproc)"
  } 9>"$root/build/.lock"
}
