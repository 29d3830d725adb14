// What the grader says of one answer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpwalk::exercise {

struct Reason {
  // "finding", "result", "output", "budget", "call", "driver", "partly-recorded", "does-not-run",
  // "unreadable", "too-large", "time-limit" or "crash".
  std::string kind;
  std::string subject;  // The kind of finding, the buffer, the measure or the call. Else empty.
  std::string message;
  std::uint32_t line = 0;              // Of the answer. 0 for none.
  std::optional<std::uint32_t> step;   // Into the failing run's Replay::steps().
  std::optional<std::size_t> finding;  // Into its Report::findings.

  bool operator==(const Reason&) const = default;
};

struct Verdict {
  std::vector<Reason> reasons;  // The first matters most.
  std::size_t runs_passed = 0;  // Grading ends at the first run that fails, so this is also its index.
  bool has_failing_run = false;
  std::string unchecked;  // A sentence on a budget that could not be checked here. Else empty.

  [[nodiscard]] bool passed() const { return reasons.empty(); }
  // False if the answer could not be judged, which says nothing against it.
  [[nodiscard]] bool is_graded() const {
    return passed() || (reasons.front().kind != "unreadable" && reasons.front().kind != "too-large");
  }
  bool operator==(const Verdict&) const = default;
};

inline Verdict refusal(std::string kind, std::string message) {
  return {.reasons = {{.kind = std::move(kind), .message = std::move(message)}}};
}

}  // namespace warpwalk::exercise
