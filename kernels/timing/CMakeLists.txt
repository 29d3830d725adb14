warpwalk_library(timing warpwalk_timing_results warpwalk_native Threads::Threads)
# The sources in baselines/ are left out: nvcc is slow on them, so they are built when a GPU first needs them.
file(GLOB suites CONFIGURE_DEPENDS suites/*.cpp)
target_sources(warpwalk_timing PRIVATE ${suites})
