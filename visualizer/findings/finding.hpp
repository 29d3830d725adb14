// A bug or a cost in the user's kernel or program, as read from its trace.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/message.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::findings {

enum class Severity : std::uint8_t { error, warning, note };

// In the order in which findings are listed.
enum class FindingKind : std::uint8_t {
  api_error,
  out_of_bounds,
  misaligned,
  barrier_divergence,
  warp_mask,
  deadlock,
  step_limit,
  race,
  uninitialized_read,
  division_by_zero,
  failed_assert,
  wrong_result,
  crash,
  lost_input,
  double_counted,
  wrong_identity,
  unread_input,
  unwritten_output,
  not_finite,
  rounding,
  same_value_race,
  integer_overflow,
  early_exit,
  timing_without_wait,
  memset_value,
  leak,
  missing_fence,
  bank_conflict,
  uncoalesced,
  divergence,
  atomic_contention,
  host_wait,
};

std::vector<FindingKind> all_finding_kinds();

std::string_view to_string(FindingKind kind);  // "out-of-bounds".
std::string_view to_string(Severity severity);
Severity severity_of(FindingKind kind);

// What a finding's count counts: "element", "allocation", or for most kinds "time".
std::string_view counted_noun(FindingKind kind);

// Whether only a whole program can have it.
bool needs_host(FindingKind kind);

constexpr std::size_t most_marked_cells = 4096;

// One cause, however often it occurred.
struct Finding {
  FindingKind kind = FindingKind::race;
  std::vector<Place> places;  // Never empty. The first is where to look; a race has its other half second.
  std::string array;          // Or variable. Empty where none is involved.
  std::uint64_t count = 0;
  Message what;  // What happened.
  Message fix;
  Language language = Language::cuda;  // The trace's, in whose terms the two are worded.

  // The occurrence that the message describes. Both are no_index if it lies in no launch of the trace.
  std::uint32_t launch = 0;
  std::uint32_t step = 0;
  std::vector<replay::ThreadId> threads;  // The one at places[0] first. Empty if no thread is at fault.
  std::vector<replay::CellRef> cells;     // Those of that occurrence first.
  // Into HostLog::calls, the one at fault first. Empty for a kernel's own bugs, and for a crash.
  std::vector<std::uint32_t> calls;
  bool causes_error = false;  // Its garbage leads to an error, for which it stands.

  [[nodiscard]] bool has_step() const { return step != no_index; }
  [[nodiscard]] Severity severity() const { return causes_error ? Severity::error : severity_of(kind); }
  [[nodiscard]] std::string message() const { return what.text({.language = language}); }
  [[nodiscard]] std::string fix_text(FrontEndKind front_end = {}) const {
    return fix.text({front_end, language});
  }
  void describe(Message happened, Message its_fix);
  void add_place(Place place);
  void mark(const replay::CellRef& cell);

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

bool has_error(const Findings& findings);

}  // namespace warpwalk::findings
