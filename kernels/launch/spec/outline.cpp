#include "kernels/launch/spec/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/expression.hpp"

namespace warpwalk::spec {
namespace {

constexpr std::string_view length_names = " n size count len length num numel elements numelements total ";
constexpr std::string_view factor_names = " a alpha k shift stride step offset radius scale factor ";
constexpr std::string_view output_names = " out output result results dst dest sum sums total bins hist ";

// Whether one of the name's words is in the list: "d_out" has "out".
bool is_among(std::string_view names, std::string_view name) {
  std::string lower = words::lower_case(name);
  std::ranges::replace(lower, '_', ',');
  return std::ranges::any_of(words::split_list(lower), [&](const std::string& word) {
    return names.find(" " + word + " ") != std::string_view::npos;
  });
}

// Along each axis. What cannot be read counts as 1: the run reports it.
std::array<std::int64_t, 3> sizes_of(const std::string& text, const NamedValues& names) {
  std::array<std::int64_t, 3> sizes{1, 1, 1};
  const std::vector<std::string> axes = words::split_list(text);
  try {
    for (std::size_t axis = 0; axis < std::min(axes.size(), sizes.size()); ++axis)
      sizes.at(axis) = std::clamp<std::int64_t>(evaluate_integer(axes[axis], names), 1, 1 << 20);
  } catch (const InputError&) {
    return {1, 1, 1};
  }
  return sizes;
}

NamedValues whole_numbers(const std::vector<LaunchArgument>& arguments) {
  NamedValues names;
  for (const LaunchArgument& argument : arguments) {
    try {
      names.emplace(argument.name, evaluate_integer(argument.value, {}));
    } catch (const InputError&) {
      continue;  // A buffer, or a fraction.
    }
  }
  return names;
}

// Small enough to draw whole, and large enough for random()'s digits to serve as indices.
void complete_shape(const KernelOutline& kernel, LaunchSpec& flags) {
  const bool is_flat = kernel.dimensions == 1;
  if (flags.grid.empty()) flags.grid = is_flat && kernel.uses_grid && flags.block.empty() ? "2" : "1";
  if (flags.block.empty()) flags.block = kernel.required_block;
  if (!flags.block.empty()) return;
  if (!is_flat) {
    flags.block = kernel.dimensions == 2 ? "4,4" : "4,4,4";
  } else if (kernel.uses_barrier && !kernel.uses_warp) {
    flags.block = "64";  // With one warp or less, a barrier in a branch may not diverge.
  } else if (kernel.uses_warp) {
    flags.block = "32";
  } else {
    flags.block = kernel.uses_grid ? "8" : "16";
  }
}

bool is_size(const KernelOutline& kernel, const ArgumentOutline& argument) {
  const bool is_factor = is_among(factor_names, argument.name) && !is_among(length_names, argument.name);
  return argument.kind == ArgumentKind::count && (kernel.dimensions > 1 || !is_factor);
}

struct LaunchSize {
  std::int64_t side = 1;  // What each size is given.
  std::string length;     // Of a buffer: a number, or the parameter that gives it.
  std::int64_t threads = 1;
  std::int64_t block_threads = 1;
};

std::string first_value(const KernelOutline& kernel, const ArgumentOutline& argument,
                        const LaunchSize& size) {
  if (argument.kind == ArgumentKind::number) return "1";
  if (argument.kind == ArgumentKind::local) return fmt::format("local({})", size.block_threads);
  if (argument.kind != ArgumentKind::count)
    return fmt::format("{}({})", is_result(kernel, argument) ? "zeros" : "random", size.length);
  return is_size(kernel, argument) ? std::to_string(size.side) : "1";
}

// Several sizes may be the sides of one array, so each buffer can hold their product.
void fit_sides(const KernelOutline& kernel, LaunchSize& size) {
  const auto sizes =
      std::ranges::count_if(kernel.arguments, [&](const auto& each) { return is_size(kernel, each); });
  const auto axes = static_cast<double>(
      sizes <= 3 && kernel.dimensions > 1 ? kernel.dimensions : std::min<std::int64_t>(sizes, 6));
  if (axes < 2) return;
  constexpr double longest = 1 << 16;
  const auto length = [&] { return std::pow(static_cast<double>(size.side), axes); };
  while (length() > std::max(longest, static_cast<double>(size.threads))) size.side /= 2;
  size.length = std::to_string(std::max(size.threads, static_cast<std::int64_t>(length())));
}

}  // namespace

// Without const to go by, the last of several arrays is taken for the result.
bool is_result(const KernelOutline& kernel, const ArgumentOutline& argument) {
  if (argument.kind == ArgumentKind::input) return false;
  if (argument.kind == ArgumentKind::pointers || is_among(output_names, argument.name)) return true;
  std::vector<const ArgumentOutline*> arrays;
  for (const ArgumentOutline& other : kernel.arguments) {
    if (other.kind == ArgumentKind::input) return true;
    if (other.kind != ArgumentKind::array) continue;
    if (is_among(output_names, other.name)) return false;
    arrays.push_back(&other);
  }
  return arrays.size() > 1 && arrays.back() == &argument;
}

bool is_within(std::string_view name, std::string_view whole) {
  if (!name.starts_with(whole)) return false;
  return name.size() == whole.size() || name[whole.size()] == '.' || name[whole.size()] == '[';
}

LaunchSpec complete_launch(const KernelOutline& kernel, const std::vector<ArgumentOutline>& variables,
                           const LaunchSpec& asked) {
  const LaunchSpec& given = has_values(asked) ? asked : kernel.suggested;
  LaunchSpec flags{kernel.name, given.grid, given.block, given.shared, {}, asked.expected};
  complete_shape(kernel, flags);
  const NamedValues names = whole_numbers(given.arguments);
  const auto grid = sizes_of(flags.grid, names);
  const auto block = sizes_of(flags.block, names);
  constexpr std::int64_t longest = std::int64_t{1} << 26;
  const std::int64_t block_threads = std::min(block[0] * block[1] * block[2], longest);
  LaunchSize size{std::max(grid[0] * block[0], grid[1] * block[1])};
  size.threads = std::min(std::min(grid[0] * grid[1] * grid[2], longest) * block_threads, longest);
  size.length = std::to_string(size.threads);
  size.block_threads = block_threads;
  if (kernel.dimensions == 1) size.side = size.threads;
  if (flags.shared.empty() && kernel.uses_dynamic_shared)
    flags.shared = std::to_string(block_threads * std::int64_t{sizeof(double)});

  // Buffers that are sized by "n" follow when the user changes it.
  const auto length = std::ranges::find_if(kernel.arguments, [](const ArgumentOutline& argument) {
    return argument.kind == ArgumentKind::count && words::is_name(argument.name) &&
           is_among(length_names, argument.name);
  });
  if (kernel.dimensions == 1 && length != kernel.arguments.end()) size.length = length->name;
  if (names.empty() || !has_values(asked)) fit_sides(kernel, size);
  // A block may be meant to span one side.
  if (given.block.empty() && kernel.required_block.empty() && !kernel.uses_warp && kernel.dimensions == 1)
    flags.block = std::to_string(std::min(size.side, block_threads));

  const auto keep_given = [&](const auto& applies) {
    bool found = false;
    for (const LaunchArgument& argument : given.arguments) {
      if (!applies(argument.name)) continue;
      found = true;
      if (std::ranges::count(flags.arguments, argument) == 0) flags.arguments.push_back(argument);
    }
    return found;
  };
  for (const ArgumentOutline& argument : kernel.arguments) {
    if (keep_given([&](const std::string& name) { return is_within(argument.name, name); })) continue;
    if (argument.kind == ArgumentKind::local && !flags.shared.empty()) continue;
    flags.arguments.push_back({argument.name, first_value(kernel, argument, size)});
  }
  for (const ArgumentOutline& variable : variables)
    keep_given([&](const std::string& name) { return is_within(name, variable.name); });
  return flags;
}

}  // namespace warpwalk::spec
