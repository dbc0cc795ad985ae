#!/usr/bin/env bash
# Gradescope runs this once, to make the image. All the slow work belongs here.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/course

# nproc obeys this. It would count the host's cores, and so many compilers would not fit in memory.
export OMP_THREAD_LIMIT=2
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
build_target warplab_course with-extras </dev/null

# On an old kernel, students' code runs as another user, who must be able to reach the programs.
chmod -R o+rX "$root/build/bin" "$root/build/lib"
[[ ! -e $tools ]] || chmod -R o+rX "$tools"
folder=$root/build
while [[ $folder != / ]]; do
  [[ ! -O $folder ]] || chmod o+x "$folder"
  folder=$(dirname "$folder")
done

# Kept results are tied to these files' dates, of which an image keeps only the whole seconds.
for file in "$root"/build/bin/* "$root"/build/lib/*.so "$root"/build/lib/simulator/* "$root/.tools/env/bin/nvcc"; do
  [[ ! -e $file ]] || touch -d "@$(stat -L -c %Y "$file")" "$file"
done

# Keeps the references' results for every submission, and fails the image if they cannot be had.
"$root/build/bin/grader" --solutions --all --backend sim
