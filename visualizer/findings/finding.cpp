#include "visualizer/findings/finding.hpp"

#include <algorithm>
#include <array>

namespace warpwalk::findings {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>({"api-error",
                                                             "out-of-bounds",
                                                             "misaligned",
                                                             "barrier-divergence",
                                                             "warp-mask",
                                                             "deadlock",
                                                             "step-limit",
                                                             "race",
                                                             "uninitialized-read",
                                                             "division-by-zero",
                                                             "assert",
                                                             "wrong-result",
                                                             "crash",
                                                             "lost-input",
                                                             "double-counted",
                                                             "wrong-identity",
                                                             "unread-input",
                                                             "unwritten-output",
                                                             "not-finite",
                                                             "rounding",
                                                             "same-value-race",
                                                             "integer-overflow",
                                                             "early-exit",
                                                             "timing-without-wait",
                                                             "memset-value",
                                                             "leak",
                                                             "missing-fence",
                                                             "bank-conflict",
                                                             "uncoalesced",
                                                             "divergence",
                                                             "atomic-contention",
                                                             "host-wait"});
static_assert(kind_names.size() == static_cast<std::size_t>(FindingKind::host_wait) + 1);

}  // namespace

std::vector<FindingKind> all_finding_kinds() {
  std::vector<FindingKind> kinds(kind_names.size());
  for (std::size_t k = 0; k < kinds.size(); ++k) kinds[k] = static_cast<FindingKind>(k);
  return kinds;
}

std::string_view to_string(FindingKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

std::string_view to_string(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

Severity severity_of(FindingKind kind) {
  if (kind <= FindingKind::crash) return Severity::error;
  return kind <= FindingKind::leak ? Severity::warning : Severity::note;
}

std::string_view counted_noun(FindingKind kind) {
  using enum FindingKind;
  if (kind == leak) return "allocation";
  return kind == lost_input || kind == double_counted || kind == unwritten_output || kind == unread_input ||
                 kind == wrong_result
             ? "element"
             : "time";
}

bool needs_host(FindingKind kind) {
  return kind == FindingKind::api_error || kind == FindingKind::crash || kind == FindingKind::leak ||
         kind == FindingKind::host_wait || kind == FindingKind::timing_without_wait ||
         kind == FindingKind::memset_value;
}

void Finding::describe(Message happened, Message its_fix) {
  what = std::move(happened);
  fix = std::move(its_fix);
}

void Finding::add_place(Place place) {
  if (std::ranges::find(places, place) == places.end()) places.push_back(place);
}

void Finding::mark(const replay::CellRef& cell) {
  if (cells.size() < most_marked_cells && (cells.empty() || cells.back() != cell)) cells.push_back(cell);
}

bool has_error(const Findings& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) != 0;
}

}  // namespace warpwalk::findings
