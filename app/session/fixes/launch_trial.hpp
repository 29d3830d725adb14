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

constexpr std::uint64_t large_work = std::uint64_t{2} << 20;

// Whether it is worth trying on a few blocks first.
bool is_large(const Launch& launch);

class LaunchRepeater {
 public:
  // `trace` is the request's. Throws InputError.
  LaunchRepeater(const launch::Platform& platform, const spec::Request& request, const Trace& trace);

  // The one that is compiled for the launch, and is the first file of its repeats. Into Trace::files.
  [[nodiscard]] std::uint32_t file_of(std::uint32_t launch) const;

  // With `source` for that file. Every block of `grid` runs and is screened, though few may be kept. None if
  // it does not compile, or does not end.
  std::optional<Trace> repeat(std::uint32_t launch, const EditedText& source, Dim3 grid);

 private:
  run::Plan plan(std::uint32_t launch, const EditedText& source);
  [[nodiscard]] devices::RunOptions options_for(const Launch& launch) const;

  const launch::Platform& platform_;
  const spec::Request& request_;
  const Trace& trace_;
  compiler::CompileRequest build_;
  launch::Planner planner_;
  std::unique_ptr<devices::Device> cpu_;
};

}  // namespace warpwalk::fixes
