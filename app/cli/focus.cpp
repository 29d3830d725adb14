#include "app/cli/focus.hpp"

#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

std::optional<std::uint32_t> index_below(const spec::InputValue& given, std::uint64_t count) {
  if (given.text.empty()) return std::nullopt;
  const std::optional<std::uint32_t> number = words::whole_number(given.text);
  if (!number || *number >= count) given.fail(msg::bad_index(count - 1));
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

}  // namespace warpwalk::cli
