#!/usr/bin/env bash
# Compares every vector kernel with a scalar reference, and checks the thread pool, on this machine,
# on aarch64 under QEMU, and on Windows under Wine.
#   tests/extended/platforms.sh [native] [aarch64] [windows]
# On x86-64 Debian, install g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix wine wine64.
set -euo pipefail
cd "$(dirname "$0")/../.."
build_directory=$(mktemp -d)
trap 'rm -rf "$build_directory"' EXIT
flags=(-std=c++17 -Isrc -pthread -Wall -Wextra -Wpedantic -Wconversion -Wno-psabi -Werror)

# Arguments: the compiler, a directory name, and extra flags for the kernels. The kernels get R's
# optimization level, and the tests none, which shortens the build.
build_tests() {
  local compiler=$1 directory=$build_directory/$2
  mkdir "$directory"
  shift 2
  for source in src/simd/*.cpp; do
    "$compiler" "${flags[@]}" "$@" -O2 -c "$source" -o "$directory/$(basename "$source" .cpp).o"
  done
  "$compiler" "${flags[@]}" -static tests/extended/kernels/*.cpp \
    src/math/{entropy,log_grid,sampling}.cpp src/runtime/thread_pool.cpp "$directory"/*.o \
    -o "$directory/check.exe"
}

check_native() {
  build_tests "${CXX:-c++}" native
  "$build_directory/native/check.exe"
}

check_aarch64() {
  build_tests aarch64-linux-gnu-g++ aarch64
  qemu-aarch64 "$build_directory/aarch64/check.exe"
}

check_no_aligned_moves() {
  local objdump=$1
  shift
  "$objdump" -d "$@" >"$build_directory/assembly"
  grep -q ymm "$build_directory/assembly"
  if grep -m 5 -E '\svmov(ap|dqa|nt)\S*\s.*\(' "$build_directory/assembly"; then
    echo "These instructions require aligned memory. See src/simd/unaligned_moves.h."
    exit 1
  fi
}

check_windows() {
  # Debian's MinGW emits no aligned AVX move in any case, so the macros that remove those of other
  # builds of GCC are checked with the native compiler.
  build_tests g++ macros -D_WIN32
  check_no_aligned_moves objdump "$build_directory"/macros/avx*.o
  "$build_directory/macros/check.exe"

  build_tests x86_64-w64-mingw32-g++-posix windows
  check_no_aligned_moves x86_64-w64-mingw32-objdump "$build_directory"/windows/avx*.o
  local status=0
  export WINEPREFIX=$build_directory/wine WINEDEBUG=-all
  wine "$build_directory/windows/check.exe" || status=$?
  wineserver --wait
  return "$status"
}

[ $# -gt 0 ] || set -- native aarch64 windows
for platform in "$@"; do
  echo "$platform"
  "check_$platform"
done
