// print_random_kernels SEED: a line with the launch file of that seed's program, and then its source.
#include <fmt/format.h>

#include <cstdio>

#include "kernels/base/words.hpp"
#include "tests/kernels/compiler/random_kernels/generator.hpp"

int main(int count, char** words) try {
  using namespace warpwalk::tests;
  const auto seed = warpwalk::words::whole_number(count == 2 ? words[1] : "");
  if (!seed) return std::fputs("usage: print_random_kernels SEED\n", stderr), 2;
  std::string launches;
  for (std::uint32_t k = 0; k < kernel_count; ++k)
    launches += fmt::format(R"({}{{"kernel": "k{}", "block": {}}})", k == 0 ? "" : ", ", k, thread_count);
  fmt::println(R"json({{"source": "random.cu", "buffers": {{"out": "zeros({})"}}, "launches": [{}]}})json",
               result_count, launches);
  fmt::print("{}", random_source(*seed));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
