// What a buffer starts with: a generator such as iota(8), a list, or a data file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include "kernels/base/files.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::data {

constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 30;  // In bytes.
constexpr std::uint64_t largest_unfilled_buffer = std::uint64_t{1} << 36;

struct DataContext {
  spec::NamedValues names;
  std::filesystem::path folder;  // Where the names of data files start from.
  const Files* files = nullptr;
};

// Whether the formula gives many values, not one number.
bool is_data(const spec::Formula& formula);

// Throws InputError, with a place only if a data file is at fault.
Contents make_contents(const spec::Formula& formula, const Layout& element, DataContext& context);

// The same bytes, of which a generator's are worked out only as they are read.
struct LazyContents {
  std::uint64_t size = 0;
  // Within `size`. Throws InputError, with no place, for a value that its type cannot hold.
  std::function<void(std::uint64_t offset, std::span<std::uint8_t> into)> read;
};

LazyContents lazy_contents(const spec::Formula& formula, const Layout& element, DataContext& context);

}  // namespace warpwalk::data
