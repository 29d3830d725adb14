#!/usr/bin/env bash
# The check of what a library uses passes a clean source, and names each kind of fault.
set -euo pipefail
cmake=$1
source=$(mktemp)
trap 'rm -f "$source"' EXIT

# check TEXT: as a portable library that depends on base alone.
check() {
  printf '%s\n' "$1" >"$source"
  "$cmake" "-DSOURCES=$source" -DFOLDERS=kernels/base -DPORTABLE=ON -P cmake/check_dependencies.cmake 2>&1
}

check $'#include <vector>\n#include "kernels/base/error.hpp"\nstd::filesystem::path path;'
for fault in '#include "kernels/system/disk.hpp"' '#include <unistd.h>' '#include <cuda.h>' \
  '#include <fstream>' 'std::filesystem::exists(path);' ' fs::current_path();'; do
  if check "$fault" >/dev/null; then
    echo "this passed: $fault"
    exit 1
  fi
done
