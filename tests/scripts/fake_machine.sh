# shellcheck shell=bash
# A copy of the set-up scripts, on a machine whose compilers and installers are all fakes.
# The fakes' bodies are in single quotes because they are expanded when the fake runs.
# shellcheck disable=SC2016

project=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
machine=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$machine"' EXIT
checkout="$machine/my labs" # the space shows up any missing quotes
output=$machine/output      # of the scripts, with a "ran:" line for each call that matters
variables=()                # added to the scripts' environment

# shellcheck disable=SC2034 # the tests use it
tools=$machine/.cache/warplab/tools # because of that space

mkdir -p "$machine"/{bin,store} "$checkout"
cp -r "$project"/{grade,selftest,scripts} "$checkout"
for tool in bash cat chmod cp dirname env flock grep head mkdir mktemp mv nproc readlink rm sed \
  sha256sum sort tail tee touch uname; do
  ln -s "$(command -v "$tool")" "$machine/bin/"
done

fail() {
  printf '%s\n--- output:\n' "$*"
  cat "$output"
  exit 1
}

# Puts a real program on the machine, or skips the test.
borrow() { ln -s "$(command -v "$1" || true)" "$machine/bin/$1" 2>/dev/null || exit 77; }

# fake PATH BODY. In the body, `note "$@"` records the call.
fake() {
  rm -f "$machine/$1"
  printf '#!%s\nnote() { echo "ran: ${0##*/} $*" >>"$MACHINE/output"; }\n%s\n' "$BASH" "$2" \
    >"$machine/$1"
  chmod +x "$machine/$1"
}

# The store holds what the installers can install; `have` installs from it beforehand.
have() { for name; do cp "$machine/store/$name" "$machine/bin/"; done; }

stock_nvcc() { fake store/nvcc "echo 'Cuda compilation tools, release $1, V$1.0'"; }
stock_nvcc 12.0
fake store/g++ '[[ $1 != -dumpversion ]] || exec cat <<<12
! grep -qF "${LACKS_HEADER:-none}" || [[ -e $MACHINE/apt-ran ]]'
fake store/ninja ''
fake bin/nvdisasm ''
fake store/ctest 'note "$@"'
fake store/grader 'note "$@"; exit "${GRADER_STATUS:-0}"'
fake store/cmake 'case $1 in
  --version) echo "cmake version 3.25.1" ;;
  -S) note "$@"; touch "$4/CTestTestfile.cmake" ;;
  --build) note "$@"; mkdir -p "$2/bin"; cp "$MACHINE/store/grader" "$2/bin/" ;;
esac'
fake store/apt-get 'note "$@"
[[ $1 != --print-uris ]] || echo "After this operation, 12.3 MB of additional disk space will be used."
[[ $1 != install ]] || touch "$MACHINE/apt-ran"'
fake store/micromamba '[[ $1 == create ]] || exit 0
note "$@"
while [[ $1 != -p ]]; do shift; done
mkdir -p "$2/bin"
cp "$MACHINE"/store/{nvcc,cmake,ninja} "$2/bin/"
cp "$MACHINE/store/g++" "$2/bin/$(uname -m)-conda-linux-gnu-g++"'

be_user() { fake bin/id "echo $1"; }
be_user 1000

# expect_status STATUS COMMAND... The download address is a local file, so no test uses a network.
expect_status() {
  local expected=$1 status=0
  shift
  : >"$output"
  (cd "$checkout" && env -i PATH="$machine/bin" HOME="$machine" MACHINE="$machine" SHELL="$BASH" \
    CUDA_HOME="$machine/none" WARPLAB_MICROMAMBA_URL="file://$machine/store/micromamba" \
    WARPLAB_MICROMAMBA_SHA256="$(sha256sum <"$machine/store/micromamba" | cut -d ' ' -f 1)" \
    "${variables[@]}" "$@" <<<"${typed:-}" >>"$output" 2>&1) || status=$?
  ((status == expected)) || fail "$* exited with $status, not $expected"
}

# The texts must appear in this order.
expect_output() {
  local rest text
  rest=$(<"$output")
  for text; do
    [[ $rest == *"$text"* ]] || fail "missing or out of order: $text"
    rest=${rest#*"$text"}
  done
}

expect_no_output() { ! grep -qF -- "$1" "$output" || fail "unexpected: $1"; }
