warpwalk_library(cpu PORTABLE warpwalk_devices warpwalk_screening)
# Each PTX instruction rounds once.
target_compile_options(warpwalk_cpu PRIVATE -ffp-contract=off -fno-math-errno)
set_target_properties(warpwalk_cpu PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
# The hot loops: what GCC inlines depends on a unit's size, and shortcuts.cpp has its own instruction set.
set_source_files_properties(rows.cpp shortcuts.cpp warp.cpp warp_memory.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
warpwalk_hot(cpu)
