#include "kernels/catalog/suites.hpp"

#include <algorithm>

#include "kernels/catalog/catalog.hpp"

namespace warpwalk::catalog {

const std::vector<SuiteEntry>& suite_entries() {
  static const std::vector<SuiteEntry> entries{
      {"add",
       "From one thread to a full grid",
       "One vector add, made by one thread, by one block and by a grid that fills the GPU.",
       {"grid_stride_add"}},
      {"coalescing",
       "Strides, offsets and structs",
       "A warp is fast when its lanes read neighbouring addresses.",
       {"strided_copy", "particle_structs", "particle_arrays"}},
      {"banks",
       "Bank conflicts and padding",
       "Lanes that access one bank of shared memory are serialised.",
       {"tiled_transpose", "direct_transpose", "bank_stride"}},
      {"latency",
       "The latency of each memory",
       "One thread makes loads that each wait for the one before.",
       {"pointer_chase"}},
      {"reduce",
       "A sum, from slow to the limit",
       "Twelve versions with one idea each, beside CUB and Thrust.",
       {"sum_modulo", "sum_packed", "sum_sequential", "sum_add_on_load", "sum_volatile_warp", "sum_last_warp",
        "sum_unrolled", "sum_many_each", "sum_shuffle", "sum_groups", "sum_wide_loads", "sum_one_pass", "sum_two_totals"}},
      {"dot", "Dot products", "A plain tree and a tuned kernel, beside CUB.", {"block_dot", "wide_dot"}},
      {"histogram",
       "Histograms",
       "Global atomics, bins for each block and a tuned kernel, beside CUB.",
       {"histogram", "global_histogram", "wide_histogram"}},
      {"triad",
       "A kernel against its copies",
       "Bringing the data to the GPU takes far longer than the kernel does.",
       {"stream_triad", "wide_triad"}},
      {"stream",
       "A big file, chunk by chunk",
       "Waiting for each chunk's sum, against keeping two chunks in flight.",
       {"map_and_sum"}}};
  return entries;
}

const SuiteEntry& portability_suite() {
  static const SuiteEntry entry{"portability", "The same kernels in six models",
                                "The triad and the sum in CUDA, HIP, OpenCL, SYCL, Kokkos and RAJA."};
  return entry;
}

bool names_portability(std::string_view input) {
  return input == portability_suite().name || input == portability_suite().input();
}

const SuiteEntry* suite_named(std::string_view input, const Files& files) {
  if (input.starts_with(suite_prefix)) {
    input.remove_prefix(suite_prefix.size());
  } else if (catalog_launch_file(input, files)) {
    return nullptr;
  }
  const auto found = std::ranges::find(suite_entries(), input, &SuiteEntry::name);
  return found == suite_entries().end() ? nullptr : &*found;
}

}  // namespace warpwalk::catalog
