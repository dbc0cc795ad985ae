#!/usr/bin/env bash
# Tests of ./grade, ./selftest and scripts/. The argument names the test to run.
# shellcheck disable=SC2016
set -euo pipefail
# shellcheck source=tests/scripts/fake_machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/fake_machine.sh"

test_uses_what_is_installed() {
  have nvcc g++ cmake ninja apt-get micromamba
  be_user 0
  expect_status 0 ./grade --lab 3
  expect_output "-DCMAKE_CUDA_COMPILER=$machine/bin/nvcc" "--target warplab_course" \
    "ran: grader --lab 3"
  expect_no_output install
}

test_configures_once_and_passes_on_the_graders_status() {
  have nvcc g++ cmake ninja
  expect_status 0 ./grade
  variables=(GRADER_STATUS=2)
  expect_status 2 ./grade
  expect_output "ran: cmake --build"
  expect_no_output "ran: cmake -S"
}

test_applies_werror_to_an_existing_build() {
  have nvcc g++ cmake ninja
  expect_status 0 ./grade
  variables=(WARPLAB_WERROR=ON)
  expect_status 0 ./grade
  expect_output -DWARPLAB_WERROR=ON
}

test_selftest_runs_only_the_projects_tests() {
  have nvcc g++ cmake ninja ctest
  expect_status 0 ./selftest
  expect_output "--target all" 'ran: ctest -L ^self$ --no-tests=error'
  expect_status 0 ./selftest -R Sheet
  expect_output 'ran: ctest -L ^self(_slow)?$ --no-tests=error' "-R Sheet"
}

test_runs_a_handouts_own_programs_only_with_their_version_of_cuda() {
  have nvcc g++ cmake ninja
  local programs
  programs=$checkout/prebuilt/cuda13-$(uname -m)/bin
  mkdir -p "$programs"
  cat "$machine/store/grader" >"$programs/grader" # as from a zip, it cannot be run yet
  stock_nvcc 13.0
  have nvcc
  expect_status 0 ./grade --lab 3
  expect_output "ran: grader --lab 3"
  expect_no_output "ran: cmake"
  stock_nvcc 12.0
  have nvcc
  expect_status 0 ./grade --lab 3
  expect_output "--target warplab_course" "ran: grader --lab 3"
}

test_asks_for_xbyak_once_and_goes_on_without_it() {
  [[ $(uname -m) == x86_64 ]] || exit 77
  have nvcc g++ cmake ninja
  fake bin/apt-get 'note "$@"; exit 100'
  be_user 0
  variables=(LACKS_HEADER=xbyak/xbyak.h)
  expect_status 0 ./grade
  expect_output "Going on without libxbyak-dev" "ran: grader"
  expect_status 0 ./grade
  expect_no_output xbyak
}

test_finds_a_new_nvcc_behind_an_old_one() {
  have g++ cmake ninja
  fake bin/nvcc 'echo "release 9.2, V9.2"'
  mkdir -p "$machine/cuda/bin"
  cp "$machine/store/nvcc" "$machine/cuda/bin/"
  variables=("CUDA_HOME=$machine/cuda")
  expect_status 0 ./grade
  expect_output "-DCMAKE_CUDA_COMPILER=$machine/cuda/bin/nvcc"
}

test_picks_a_compiler_that_nvcc_accepts() {
  have g++ cmake ninja
  cp "$machine/store/g++" "$machine/bin/g++-12"
  fake bin/nvcc '[[ $1 != -ccbin || $2 == *-12 ]] && echo "release 12.0, V12.0"'
  expect_status 0 ./grade
  expect_output "-DCMAKE_CXX_COMPILER=$machine/bin/g++-12"
}

test_uses_conda_forge_when_nvcc_only_preprocesses() {
  have g++ cmake ninja micromamba
  fake bin/nvcc '[[ $* != *" -c "* ]] && echo "release 12.9, V12.9"'
  expect_status 0 ./grade
  expect_output "cannot compile a kernel" "ran: micromamba create" \
    "-DCMAKE_CUDA_COMPILER=$tools/env/bin/nvcc"
}

test_takes_no_toolkit_from_apt() {
  have g++ cmake ninja micromamba
  have apt-get
  be_user 0
  expect_status 0 ./grade
  expect_output "ran: micromamba create"
  expect_no_output "ran: apt-get install"
}

test_shows_an_installers_words_only_if_it_fails() {
  fake bin/micromamba 'echo chatter; "$MACHINE/store/micromamba" "$@"; exit "${FAILS:-0}"'
  variables=(FAILS=1)
  expect_status 3 ./grade
  expect_output chatter
  variables=()
  expect_status 0 ./grade
  expect_no_output chatter
}

test_an_old_nvcc_counts_as_missing() {
  stock_nvcc 11.8
  have nvcc g++ cmake ninja
  stock_nvcc 12.0
  have micromamba
  expect_status 0 ./grade
  expect_output "ran: micromamba create" "ran: grader"
}

test_announces_and_installs_only_what_is_missing_through_sudo() {
  have nvcc g++ cmake ninja
  have apt-get
  fake bin/sudo '[[ $1 == -n ]] || { note "$@"; "$@"; }'
  variables=(LACKS_HEADER=fmt/core.h)
  expect_status 0 ./grade
  expect_output $'(12.3 MB) will be installed with apt: libfmt-dev\n' "ran: sudo" \
    "ran: apt-get install" $'--no-install-recommends libfmt-dev\n' "ran: grader"
}

test_uses_conda_forge_without_root_and_only_once() {
  have micromamba
  have apt-get
  expect_status 0 ./grade
  expect_output "will be installed from conda-forge" "ran: micromamba create" \
    "--override-channels -c conda-forge cuda-version=12.0" \
    "-DCMAKE_CUDA_COMPILER=$tools/env/bin/nvcc" "ran: grader"
  expect_no_output "ran: apt-get"
  rm -r "$checkout/build"
  expect_status 0 ./grade
  expect_no_output "ran: micromamba"
}

test_installs_nvdisasm_once() {
  have nvcc g++ cmake ninja micromamba
  rm "$machine/bin/nvdisasm"
  expect_status 0 ./grade
  expect_output "nvdisasm (about" "ran: micromamba create" "conda-forge cuda-nvdisasm" "ran: grader"
  expect_status 0 ./grade
  expect_no_output nvdisasm
}

test_goes_on_when_nvdisasm_cannot_be_had() {
  have nvcc g++ cmake ninja
  rm "$machine/bin/nvdisasm"
  fake bin/micromamba 'exit 1'
  expect_status 0 ./grade
  expect_output "Going on without nvdisasm" "ran: grader"
  expect_status 0 ./grade
  expect_no_output nvdisasm
}

test_installs_a_newer_toolkit_for_a_new_card() {
  have micromamba
  fake bin/nvidia-smi 'echo 12.0'
  expect_status 0 ./grade
  expect_output "ran: micromamba create" cuda-version=12.9
}

test_downloads_micromamba() {
  borrow curl
  expect_status 0 ./grade
  expect_output "will be downloaded" "ran: micromamba create" "ran: grader"
  cmp "$machine/store/micromamba" "$tools/micromamba"
}

test_keeps_no_download_that_does_not_run() {
  borrow curl
  fake store/micromamba 'exit 1'
  expect_status 3 ./grade
  expect_output "Could not get a working micromamba" "To set up by hand"
  [[ -z $(ls -A "$tools") ]] || fail "something was left in $tools"
}

test_runs_no_download_with_another_digest() {
  borrow curl
  fake store/micromamba 'note "$@"'
  variables=(WARPLAB_MICROMAMBA_SHA256=)
  expect_status 3 ./grade
  expect_output "is not the expected micromamba" "To set up by hand"
  expect_no_output "ran: micromamba"
  [[ -z $(ls -A "$tools") ]] || fail "something was left in $tools"
}

test_says_what_to_install_by_hand() {
  have g++ ninja
  expect_status 3 ./grade
  expect_output "Neither curl nor wget" "To set up by hand" "names: nvidia-cuda-toolkit cmake"
}

test_starts_afresh_after_a_failed_installation() {
  fake bin/micromamba '"$MACHINE/store/micromamba" "$@"; exit 1'
  expect_status 3 ./grade
  expect_output "The installation from conda-forge failed" "To set up by hand"
  have micromamba
  expect_status 0 ./grade
  expect_output "ran: micromamba create" "ran: grader"
}

test_asks_first_on_a_terminal() {
  borrow script
  have micromamba
  typed=n expect_status 3 script -qec ./grade /dev/null
  expect_output "Go ahead?" "To set up by hand"
  expect_no_output "ran: micromamba"
  typed=y expect_status 0 script -qec ./grade /dev/null
  expect_output "ran: micromamba create" "ran: grader"
}

test_shows_why_a_build_failed() {
  have nvcc g++ ninja
  fake bin/cmake '[[ $1 == --build ]] || exec "$MACHINE/store/cmake" "$@"
echo "disk on fire"; exit 1'
  expect_status 3 ./grade
  expect_output "disk on fire" "The build failed"
  expect_no_output "ran: grader"
}

"$1"
