# shellcheck shell=bash
# Installs what is missing: through apt where that is possible, otherwise into .tools/ from
# conda-forge. The caller sets $root.
: "${root:?}"
# shellcheck source=scripts/detect.sh
source "$root/scripts/detect.sh"

tools=$root/.tools
# conda-forge's compilers do not work from a path with a space.
[[ $tools != *[[:space:]]* ]] || tools=${XDG_CACHE_HOME:-${HOME:-$root}/.cache}/warplab/tools
environment=$tools/env

say() { printf '%s\n' "$*" >&2; }

give_up() {
  say "$*"
  exit 3
}

explain_by_hand() {
  [[ -z ${is_optional:-} ]] || give_up "$1"
  give_up "$1
To set up by hand, install the CUDA toolkit 12.0 or later (for nvcc; no GPU is needed), g++ 11 to
13, CMake 3.22 or later, make or ninja, and the development packages of CLI11, fmt, GoogleTest,
nlohmann-json and yaml-cpp. Missing here, by their Debian names: ${missing[*]}"
}

# Says what will be done. On a terminal, it also asks.
announce() {
  say "$1"
  [[ -t 0 ]] || return 0
  local answer
  read -r -p "Go ahead? [Y/n] " answer || answer=no
  [[ -z $answer || $answer == [Yy]* ]] || explain_by_hand "Nothing more was installed."
}

# Puts the environment's programs first, if there is one.
use_environment() {
  [[ -e $environment/.complete ]] || return 0
  export PATH="$environment/bin:$PATH" CUDACXX="$environment/bin/nvcc"
  CXX="$environment/bin/$(uname -m)-conda-linux-gnu-g++"
  export CXX CXXFLAGS="-isystem $environment/include" CPLUS_INCLUDE_PATH="$environment/include"
}

can_use_apt() {
  command -v apt-get >/dev/null || return 1
  [[ $(id -u) == 0 ]] && return 0
  command -v sudo >/dev/null || return 1
  sudo -n true 2>/dev/null || { [[ -t 0 ]] && id -nG | grep -qwE 'sudo|admin|wheel'; }
}

as_root() { if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi; }

# logged COMMAND... runs an installer with one line of progress, and shows its words only if it fails.
logged() {
  local log=$root/build/install.log status=0 line
  mkdir -p "$root/build"
  "$@" 2>&1 | tee "$log" | while read -r line; do
    [[ ! -t 2 ]] || printf '\r\033[Kinstalling: %.60s' "${line//[^[:print:]]/}" >&2
  done || status=$?
  [[ ! -t 2 ]] || printf '\r\033[K' >&2
  ((status == 0)) || tail -n 20 "$log" >&2
  return "$status"
}

apt_install() {
  say "Asking apt about: $*"
  as_root apt-get update -qq &>/dev/null || true # one broken source need not stop the rest
  local size
  size=$(LC_ALL=C apt-get --print-uris -y install --no-install-recommends "$@" 2>/dev/null |
    sed -n 's/^After this operation, \(.*B\) of additional.*/\1/p') || size=
  announce "These packages (${size:-of unknown size}) will be installed with apt: $*"
  logged as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

download() {
  if command -v curl >/dev/null; then
    curl -fsSL --retry 2 -o "$2" "$1"
  else
    wget -q -O "$2" "$1"
  fi
}

conda_platform() { if [[ $(uname -m) == x86_64 ]]; then echo 64; else uname -m; fi; }

fetch_micromamba() {
  local platform digest=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
  platform=$(conda_platform)
  [[ $platform == 64 ]] || digest=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
  url=${WARPLAB_MICROMAMBA_URL:-$url/micromamba-linux-$platform}
  digest=${WARPLAB_MICROMAMBA_SHA256:-$digest}
  if ! command -v curl >/dev/null && ! command -v wget >/dev/null; then
    if ! can_use_apt || ! apt_install curl ca-certificates; then
      explain_by_hand "Neither curl nor wget is here to download micromamba with."
    fi
  fi
  mkdir -p "$tools"
  local draft=$tools/micromamba.part
  local problem=
  if ! download "$url" "$draft"; then
    problem="Could not download micromamba from $url."
  elif [[ $(sha256sum <"$draft") != "$digest  -" ]]; then
    problem="The file from $url is not the expected micromamba: its SHA-256 is not $digest."
  elif ! chmod +x "$draft" || ! "$draft" --version &>/dev/null; then
    problem="Could not get a working micromamba from $url."
  fi
  if [[ -n $problem ]]; then
    rm -f "$draft"
    explain_by_hand "$problem"
  fi
  mv "$draft" "$tools/micromamba"
}

# A toolkit newer than the driver may not run on it, so take the oldest unless the card is new.
cuda_version_to_install() {
  local capability
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1) ||
    capability=
  if [[ $capability == [0-9]* ]] && at_least "$capability" 10.0; then echo 12.9; else echo 12.0; fi
}

find_manager() {
  PATH="$PATH:$tools" type -P micromamba mamba conda | sed -n 1p || true
}

# conda_create MANAGER FOLDER PACKAGE...
conda_create() {
  logged env MAMBA_ROOT_PREFIX="$tools/mamba" "$1" create -y -q -p "$2" --override-channels \
    -c conda-forge "${@:3}"
}

conda_install() {
  local manager platform
  platform=$(conda_platform)
  local packages=("cuda-version=${WARPLAB_CUDA_VERSION:-$(cuda_version_to_install)}" cuda-nvcc
    cuda-nvdisasm cuda-cudart-dev cuda-cccl "gxx_linux-$platform=12" "sysroot_linux-$platform<2.41"
    cmake ninja cli11 fmt gtest nlohmann_json yaml-cpp libarchive libseccomp bubblewrap)
  [[ $platform != 64 ]] || packages+=(xbyak)
  manager=$(find_manager)
  [[ -n $manager ]] || say "micromamba (about 20 MB) will be downloaded from its release page into $tools."
  announce "These packages (about 2 GB) will be installed from conda-forge into $tools:
  ${packages[*]}"
  if [[ -z $manager ]]; then
    fetch_micromamba
    manager=$tools/micromamba
  fi
  rm -rf "$environment" # what an interrupted attempt left
  conda_create "$manager" "$environment" "${packages[@]}" ||
    explain_by_hand "The installation from conda-forge failed."
  touch "$environment/.complete"
  use_environment
}

install_what_is_missing() {
  [[ $(uname -s) == Linux ]] ||
    give_up "warplab needs Linux. Use WSL on Windows, or a Linux container on a Mac."
  detect
  ((${#missing[@]} > 0)) || return 0
  # The toolkit never comes from apt, where it is gigabytes and brings a driver's libraries.
  if [[ -n $nvcc ]] && can_use_apt; then
    apt_install "${missing[@]}" || say "apt could not install them."
    detect
    ((${#missing[@]} > 0)) || return 0
  fi
  [[ -z $nvcc || -n $cxx ]] ||
    say "$nvcc cannot compile a kernel with any g++ here. Its headers may not suit this C library."
  conda_install
  detect
  ((${#missing[@]} == 0)) || explain_by_hand "Something is still missing after the installation."
  say "To use ctest, first run: export PATH=\"$environment/bin:\$PATH\""
}

# The cost model reads machine code with it, and guesses without it. So a failure stops nothing, and
# the folder stays to show that it was tried.
install_nvdisasm() {
  local folder=$root/.tools/nvdisasm nvcc manager
  [[ ! -e $folder ]] && ! command -v nvdisasm >/dev/null || return 0
  nvcc=$(find_nvcc)
  [[ ! -x ${nvcc%/*}/nvdisasm ]] || return 0
  manager=$(find_manager)
  (
    is_optional=yes
    announce "nvdisasm (about 35 MB), which the cost model uses, will be installed from conda-forge into $folder."
    [[ -n $manager ]] || fetch_micromamba
    conda_create "${manager:-$tools/micromamba}" "$folder" cuda-nvdisasm
  ) || say "Going on without nvdisasm. To try again, delete $folder."
  mkdir -p "$folder"
}

# The simulator is slower without it. So a failure stops nothing, and a file stays to show that it
# was tried. Succeeds if it was installed.
install_xbyak() {
  local mark=$root/build/looked-for-xbyak
  [[ ! -e $mark && $(uname -m) == x86_64 && ! -e $environment/.complete ]] || return 1
  command -v "${CXX:-g++}" >/dev/null && touch "$mark" || return 1
  [[ -n $(missing_libraries "${CXX:-g++}" xbyak/xbyak.h:libxbyak-dev) ]] && can_use_apt || return 1
  (is_optional=yes apt_install libxbyak-dev) && return 0
  say "Going on without libxbyak-dev, which makes the simulator faster."
  return 1
}

# With it, a handout also serves the other kind of processor. The grader says so if it is missing.
install_cross_compiler() {
  local other=aarch64
  [[ $(uname -m) == x86_64 ]] || other=x86_64
  ! command -v "$other-linux-gnu-g++" >/dev/null && can_use_apt || return 0
  (is_optional=yes apt_install "g++-${other/_/-}-linux-gnu") || true
}

# Students need none of these, so they are not asked for them. Succeeds if something was installed.
install_extras() {
  local missing
  mapfile -t missing < <(missing_extras)
  ((${#missing[@]} > 0)) && can_use_apt || return 1
  # In a subshell, so that a "no" goes on without them.
  (apt_install "${missing[@]}") && return 0
  say "Going on without: ${missing[*]}"
  return 1
}
