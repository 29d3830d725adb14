// What a buffer starts with: a generator such as iota(8), a list, or a data file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "kernels/launch/spec/expression.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk {

constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 30;  // In bytes.

struct DataContext {
  NamedValues names;
  std::filesystem::path folder;      // Where the names of data files start from.
  std::vector<std::string> notices;  // Gains a sentence for whatever a data file held that was not read.
};

// Whether the formula gives many values, not one number.
bool is_data(const Formula& formula);

// Throws InputError, with a place only if a data file is at fault.
Contents make_contents(const Formula& formula, const Layout& element, DataContext& context);

}  // namespace warpwalk
