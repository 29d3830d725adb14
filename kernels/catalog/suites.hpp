// The timed suites by name, with the catalog kernels that each compares. kernels/timing runs them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/files.hpp"

namespace warpwalk::catalog {

// An input that starts so names a suite, even where a kernel has the same name.
constexpr std::string_view suite_prefix = "suite:";

struct SuiteEntry {
  std::string name;
  std::string title;
  std::string text;
  std::vector<std::string> kernels;  // The first is traced beside the suite's charts.

  [[nodiscard]] std::string input() const { return std::string(suite_prefix) + name; }
};

// In teaching order.
const std::vector<SuiteEntry>& suite_entries();

// Apart from those, since its runs share no device and are not drawn. kernels/portability runs it.
const SuiteEntry& portability_suite();
bool names_portability(std::string_view input);

// For "suite:NAME", or for a NAME that no kernel has. Else null.
const SuiteEntry* suite_named(std::string_view input, const Files& files);

}  // namespace warpwalk::catalog
