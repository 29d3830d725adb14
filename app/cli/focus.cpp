#include "app/cli/focus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::cli {
namespace {

std::optional<std::uint32_t> index_below(const Given& given, std::uint64_t count) {
  if (given.text.empty()) return std::nullopt;
  const std::optional<std::uint32_t> number = whole_number(given.text);
  if (!number || *number >= count) given.fail(fmt::format("give a number from 0 to {}", count - 1));
  return number;
}

}  // namespace

Focus choose_focus(const Trace& trace, const FocusFlags& flags) {
  std::uint64_t blocks = 1;
  std::uint64_t threads = 1;
  for (const Launch& launch : trace.launches) {
    blocks = std::max(blocks, launch.config.grid.count());
    threads = std::max(threads, launch.config.block.count());
  }
  return {index_below({"--show-block", flags.block}, blocks).value_or(0),
          index_below({"--show-thread", flags.thread}, threads)};
}

std::optional<std::uint32_t> whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace warpwalk::cli
