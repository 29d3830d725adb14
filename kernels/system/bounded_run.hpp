// Waits for a process that may hang, crash or print without end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/system/spawn.hpp"

namespace warpwalk::system {

struct RunBounds {
  std::uint32_t seconds = 0;        // By the clock. 0 for no limit.
  std::size_t most_output = 65536;  // Its end is kept.
};

struct BoundedRun {
  bool ran_out_of_time = false;
  int status = 0;  // As waitpid() gives it.
  std::string output;
  double processor_seconds = 0;  // With those of its children.

  [[nodiscard]] bool succeeded() const { return !ran_out_of_time && status == 0; }

  // "exited with status 1", "crashed (Segmentation fault)".
  [[nodiscard]] std::string ending() const;

  // The rest of the last line that starts so.
  [[nodiscard]] std::optional<std::string> line_after(std::string_view start) const;
};

// `output` is the reading end of a pipe that the process writes to.
BoundedRun await_end(pid_t process, Descriptor output, const RunBounds& bounds);

// Takes its standard output and standard error together. Throws InputError if it cannot be started.
BoundedRun run_bounded(Spawn request, const RunBounds& bounds);

}  // namespace warpwalk::system
