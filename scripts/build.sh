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

# Prints the path, from $root, of the grader that a handout carries for this processor and this nvcc.
# Fails if there is none, or if warplab has been built here.
prebuilt_grader() {
  [[ -d $root/prebuilt && ! -e $root/build/CMakeCache.txt ]] || return 1
  local nvcc version grader
  nvcc=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
  version=$(nvcc_version "$nvcc")
  grader=prebuilt/cuda${version%%.*}-$(uname -m)/bin/grader
  [[ -e $root/$grader ]] || return 1
  if [[ ! -e $root/build/prebuilt || $(<"$root/build/prebuilt") != "$grader" ]]; then
    chmod +x "$root/${grader%/*}"/* # a zip may have lost that
    "$root/$grader" --version &>/dev/null && compiles_kernel "$nvcc" g++ || return 1
    mkdir -p "$root/build" && echo "$grader" >"$root/build/prebuilt" || return 1
  fi
  echo "$grader"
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
    if install_xbyak; then configure; fi
    install_nvdisasm
    quietly cmake --build "$root/build" --target "$1" --parallel "$(nproc)"
  } 9>"$root/build/.lock"
}
