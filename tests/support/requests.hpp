// An input or source text, run with launch flags. For tests that link warpwalk_launch.
#pragma once

#include <string>
#include <vector>

#include "app/cli/flags/flags.hpp"
#include "kernels/launch/runner.hpp"
#include "kernels/native/native_platform.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {

// `flags` are parted by spaces.
inline spec::Request cpu_request(const std::string& input, std::string_view flags = "") {
  std::vector<std::string> words{"--device", "cpu"};
  for (std::size_t start = 0; start < flags.size();) {
    const std::size_t end = std::min(flags.find(' ', start), flags.size());
    words.emplace_back(flags.substr(start, end - start));
    start = end + 1;
  }
  return flags::parse_request(input, words);
}

inline Trace trace_input(const std::string& input, std::string_view flags = "") {
  launch::Remarks remarks;
  return launch::Runner(native::native_platform()).trace(cpu_request(input, flags), remarks);
}

inline Trace trace_text(std::string_view source, std::string_view flags) {
  const ScratchFolder folder;
  folder.write("k.cu", source);
  return trace_input(folder.path() / "k.cu", flags);
}

}  // namespace warpwalk::tests
