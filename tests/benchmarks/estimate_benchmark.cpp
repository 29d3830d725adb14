// Holds the estimate to its targets, against ladders of kernels that were timed on real cards.
// See docs/performance.md.
#include <algorithm>
#include <iostream>

#include "kernels/base/error.hpp"
#include "tests/benchmarks/ladder_comparison.hpp"

namespace warpwalk::tests {
namespace {

constexpr const char* usage = R"(estimate_benchmark measure SET -o FILE
estimate_benchmark launch SET
estimate_benchmark profile FILE REPORT.csv
estimate_benchmark compare SET FILE... [--only PART_OF_A_NAME]
)";

int run_command(std::vector<std::string> words) {
  const std::string command = words.empty() ? "" : words.front();
  if (command == "measure" && words.size() == 4 && words[2] == "-o") {
    write_times(words[3], measure_variants(variants_of(words[1])));
  } else if (command == "launch" && words.size() == 2) {
    launch_variants(variants_of(words[1]));
  } else if (command == "profile" && words.size() == 3) {
    LadderTimes times = read_times(words[1]);
    add_profile(times, words[2]);
    write_times(words[1], times);
  } else if (command == "compare" && words.size() >= 3) {
    std::vector<Variant> variants = variants_of(words[1]);
    if (words.size() >= 5 && words[words.size() - 2] == "--only") {
      std::erase_if(variants, [&](const Variant& variant) {
        return variant.name.find(words.back()) == std::string::npos;
      });
      if (variants.empty()) throw InputError(Message("no variant's name has " + words.back()));
      words.resize(words.size() - 2);
    }
    bool all_hold = true;
    for (std::size_t k = 2; k < words.size(); ++k) all_hold = compare_with(words[k], variants) && all_hold;
    return all_hold ? 0 : 1;
  } else {
    std::cerr << usage;
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace warpwalk::tests

int main(int count, char** arguments) {
  try {
    return warpwalk::tests::run_command({arguments + 1, arguments + count});
  } catch (const warpwalk::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
