# shellcheck shell=bash
# Sourced by the other scripts. Everything here prints to standard error.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Sets $scratch to a new folder, which is removed on exit.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# configure FOLDER [CMAKE OPTION...] shows CMake's output only if it fails. A new folder uses Ninja
# if that is installed, and PMNS_UNITY. An old one keeps its settings.
configure() {
  local folder=$1 log
  shift
  if [[ ! -e $folder/CMakeCache.txt ]]; then
    set -- -DPMNS_UNITY=ON "$@"
    if [[ -z ${CMAKE_GENERATOR:-} ]] && command -v ninja >/dev/null; then set -- -G Ninja "$@"; fi
  fi
  log=$(cmake -S "$root" -B "$folder" "$@" 2>&1) || die "CMake failed:"$'\n'"$log"
}

venv=$root/build/venv
# shellcheck disable=SC2034  # The scripts that build the Python package pass it to configure.
with_python=(-DPMNS_BUILD_PYTHON=ON -DPython_EXECUTABLE="$venv/bin/python")

# Keeps the packages of python/requirements.txt in the virtual environment $venv.
make_venv() {
  local wanted=$root/python/requirements.txt
  cmp -s "$wanted" "$venv/requirements.txt" && return
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted" >&2
  cp "$wanted" "$venv"
}

# build_program [CMAKE OPTION...] builds build/pmns, and the libraries that an install also needs.
build_program() {
  "$root/scripts/install-dependencies" build
  configure "$root/build" -DPMNS_BUILD_PROGRAM=ON "$@"
  cmake --build "$root/build" --target pmns pmns_gen pmns_curves >&2
}
