// Repeats one launch of a trace with other source text. It starts from the arrays as the trace has them, so
// no host code runs, and no earlier launch.
#pragma once

#include <memory>
#include <optional>

#include "app/session/fixes/tested_fix.hpp"
#include "kernels/launch/planner.hpp"

namespace warpwalk::fixes {

// Bytes of records and of arrays, which stand for the time that repeating it takes. None if the trace lacks
// what that needs.
std::optional<std::uint64_t> work_to_repeat(const Trace& trace, std::uint32_t launch);

class LaunchRepeater {
 public:
  // `trace` is the request's. Throws InputError.
  LaunchRepeater(const launch::Platform& platform, const spec::Request& request, const Trace& trace);

  // The one that is compiled for the launch, and is the first file of its repeats. Into Trace::files.
  [[nodiscard]] std::uint32_t file_of(std::uint32_t launch) const;

  // On the CPU device, with `source` for that file. None if it does not compile, or outgrows the launch by
  // far.
  std::optional<Trace> repeat(std::uint32_t launch, const EditedText& source);

 private:
  run::Plan plan(std::uint32_t launch, const EditedText& source);

  const Trace& trace_;
  compiler::CompileRequest build_;
  launch::Planner planner_;
  std::unique_ptr<devices::Device> cpu_;
};

}  // namespace warpwalk::fixes
