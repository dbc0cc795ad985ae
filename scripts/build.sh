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
    options+=("-DWARPLAB_UNITY=${WARPLAB_UNITY:-ON}" -DWARPLAB_ELECTIVES=OFF)
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  fi
  [[ -z ${electives:-} ]] || options+=(-DWARPLAB_ELECTIVES=ON)
  [[ -z ${WARPLAB_WERROR:-} ]] || options+=("-DWARPLAB_WERROR=$WARPLAB_WERROR")
  say "Building. The first time takes a few minutes."
  quietly cmake -S "$root" -B "$root/build" "${options[@]}"
}

# asks_for_elective PREVIOUS WORD: whether a word of the command line may lead to an elective lab.
asks_for_elective() {
  local name=${2##*[=/]} numbers=() number lab
  case $2 in
  # A course file or a class's results may name any lab.
  --all | --course | --course=* | class) return 0 ;;
  # Workspaces and installations cannot build. --version is the manual's step before installing.
  init | --version) return 0 ;;
  esac
  [[ $1 != --lab && $2 != --lab=* ]] || IFS=, read -ra numbers <<<"$name"
  for lab in "$root"/labs/[0-9][0-9]_*; do
    grep -qs '^elective:' "$lab/lab.yaml" || continue
    [[ ! -e $lab/skeleton/${name%.cu}.cu ]] || return 0
    for number in "${numbers[@]}"; do
      [[ ${lab##*/} != "$number"_* && ${lab##*/} != "0$number"_* ]] || return 0
    done
  done
  return 1
}

lacks_electives() {
  [[ -n ${electives:-} ]] && ! grep -qs '^WARPLAB_ELECTIVES:BOOL=ON' "$root/build/CMakeCache.txt"
}

# build_target TARGET [with-extras]. The elective labs are built from the first time that $electives is set.
build_target() {
  mkdir -p "$root/build" || give_up "Cannot write in $root. Copy the folder to where you can."
  use_environment
  # Two builds at once in one folder would damage it.
  {
    flock 9
    if { [[ ${2:-} == with-extras ]] && install_extras; } || lacks_electives ||
      [[ ! -e $root/build/CTestTestfile.cmake || -n ${WARPLAB_WERROR:-} ]]; then
      configure
    fi
    install_nvdisasm
    quietly cmake --build "$root/build" --target "$1" --parallel "$(nproc)"
  } 9>"$root/build/.lock"
}
