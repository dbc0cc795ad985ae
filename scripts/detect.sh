# shellcheck shell=bash
# Finds out which of the tools and libraries are there already.

at_least() { [[ -n $1 && $(printf '%s\n' "$2" "$1" | sort -V | head -n 1) == "$2" ]]; }

nvcc_version() { "$1" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# Prints the first nvcc of version 12.0 or later.
find_nvcc() {
  local candidate
  while read -r candidate; do
    if at_least "$(nvcc_version "$candidate")" 12.0; then
      echo "$candidate"
      return
    fi
  done < <(
    printf '%s\n' "${CUDACXX:-}"
    type -aP nvcc || true
    printf '%s\n' "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"
  )
}

# Preprocessing is not enough: a toolkit's headers can clash with those of a newer C library.
compiles_kernel() {
  local folder status=0
  folder=$(mktemp -d)
  printf '#include <cmath>\n__global__ void probe(float* x) { *x = sinf(*x); }\n' >"$folder/probe.cu"
  "$1" -ccbin "$2" -std=c++17 -c "$folder/probe.cu" -o "$folder/probe.o" &>/dev/null || status=$?
  rm -rf "$folder"
  return "$status"
}

# Prints the first g++ that is new enough for C++20 and, if an nvcc is given, old enough for that.
find_cxx() {
  local nvcc=$1 name path
  for name in "${CXX:-g++}" g++-13 g++-12 g++-11; do
    path=$(command -v "$name") || continue
    at_least "$("$path" -dumpversion)" 11 || continue
    if [[ -z $nvcc ]] || compiles_kernel "$nvcc" "$path"; then
      echo "$path"
      return
    fi
  done
}

has_cmake() { at_least "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')" 3.22; }

# missing_libraries CXX HEADER:PACKAGE... prints each package whose header cannot be found.
missing_libraries() {
  local cxx=$1 entry
  for entry in "${@:2}"; do
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${entry%:*}" |
      "${cxx:-false}" -E -x c++ - &>/dev/null || echo "${entry#*:}"
  done
}

# Prints what only archives and sandboxes need, and is not there.
missing_extras() {
  missing_libraries "${CXX:-g++}" archive.h:libarchive-dev seccomp.h:libseccomp-dev
  command -v bwrap >/dev/null || echo bubblewrap
}

# Sets $nvcc and $cxx, and lists in $missing what is not there, by its Debian name.
detect() {
  nvcc=$(find_nvcc)
  cxx=$(find_cxx "$nvcc")
  missing=()
  [[ -n $nvcc ]] || missing+=(nvidia-cuda-toolkit)
  if [[ -z $cxx ]]; then
    # If there is a g++, nvcc refused it or it is too old.
    if command -v g++ >/dev/null; then missing+=(g++-12); else missing+=(g++); fi
  fi
  has_cmake || missing+=(cmake)
  command -v ninja >/dev/null || command -v make >/dev/null || missing+=(ninja-build)
  mapfile -t -O "${#missing[@]}" missing < <(missing_libraries "${cxx:-$(command -v g++)}" \
    CLI/CLI.hpp:libcli11-dev fmt/core.h:libfmt-dev gtest/gtest.h:libgtest-dev \
    nlohmann/json.hpp:nlohmann-json3-dev yaml-cpp/yaml.h:libyaml-cpp-dev)
}
