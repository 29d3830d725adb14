#include "kernels/run/progress.hpp"

#include <fmt/format.h>

#include <cmath>

namespace warpwalk::run {
namespace {

std::string duration_text(double seconds) {
  return seconds < 120 ? fmt::format("{} s", std::lround(seconds))
                       : fmt::format("{} min", std::lround(seconds / 60));
}

}  // namespace

std::string ProgramProgress::text() const {
  if (share_done && seconds_left) {
    return fmt::format("Launch {} ({}): {}%, about {} left", launches, kernel,
                       static_cast<int>(*share_done * 100), duration_text(std::ceil(*seconds_left)));
  }
  if (!kernel.empty())
    return fmt::format("Launch {} ({}), after {}", launches, kernel, duration_text(seconds));
  return fmt::format("The program has run for {}, and made {} launch{}", duration_text(seconds), launches,
                     launches == 1 ? "" : "es");
}

}  // namespace warpwalk::run
