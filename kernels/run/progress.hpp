// How far a whole program has come.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace warpwalk::run {

struct ProgramProgress {
  double seconds = 0;          // Since the program began.
  std::uint64_t launches = 0;  // Begun so far.
  std::string kernel;          // Empty while the host's code runs.
  // Of the running launch. Nobody can know how many more the program will make.
  std::optional<double> share_done;
  std::optional<double> seconds_left;

  // "Launch 3 (multiply): 40%, about 12 s left".
  [[nodiscard]] std::string text() const;
};

using ProgressListener = std::function<void(const ProgramProgress&)>;

}  // namespace warpwalk::run
