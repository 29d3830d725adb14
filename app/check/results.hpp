// What `check` learns of a run, for it to print in any of its forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/flags/flags.hpp"
#include "app/session/fixes/tested_fix.hpp"
#include "app/session/session.hpp"
#include "kernels/run/other_order.hpp"
#include "kernels/trace/trace.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/replay/coverage.hpp"
#include "visualizer/replay/provenance.hpp"

namespace warpwalk::check {

struct FinalBuffer {
  std::string name;  // Unique among them.
  const Array* array = nullptr;
  const Contents* contents = nullptr;
  bool is_asked_for = false;

  // A program's trace may have only the start of a large array.
  [[nodiscard]] bool is_kept() const { return contents->holds(0, array->size); }

  // None if nothing wrote all of it. `field` is one of the array's own.
  [[nodiscard]] std::optional<Bits> value(std::uint64_t index, const Field& field) const;
};

struct CheckResult {
  const Trace& trace;
  std::vector<FinalBuffer> buffers;
  findings::Report report;
  std::optional<run::OrderSearch> orders;  // If there is a race, and the input can be run again.
  std::vector<replay::Provenance> origins;
  fixes::TestedFixes fixes;
};

// The request with what the options ask of its run.
spec::Request with_options(spec::Request request, const flags::CheckOptions& options);

// Session::trace, with what the trace itself has to say among the remarks.
Trace trace_with_notices(const spec::Request& request, session::Session& session, launch::Remarks& remarks,
                         const run::ProgressListener& on_progress = {});

// `replay` is of the request's trace, and the result points into it. Throws InputError if the options name
// a buffer or an element that it lacks.
CheckResult examine(const replay::Replay& replay, const spec::Request& request,
                    const flags::CheckOptions& options, session::Session& session);

// As format_value, but a pointer shows where it points.
std::string cell_value_text(const Trace& trace, Scalar scalar, Bits bits);

std::string check_json(const CheckResult& checked);

}  // namespace warpwalk::check
