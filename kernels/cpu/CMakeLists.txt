warpwalk_library(cpu warpwalk_device cuda_headers Threads::Threads)
# Each PTX instruction rounds once, in the mode that it names.
target_compile_options(warpwalk_cpu PRIVATE -ffp-contract=off -frounding-math -fno-math-errno)
set_target_properties(warpwalk_cpu PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
