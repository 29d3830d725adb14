#include "visualizer/findings/finding.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "visualizer/findings/faults.hpp"

namespace warpwalk {

std::string_view to_string(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    case Severity::note: return "note";
  }
  internal_error("a finding of no severity");
}

std::vector<Finding> findings_of(const Trace& trace) { return fault_findings(trace); }

std::vector<std::string_view> checked_kinds() { return fault_kinds(); }

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) != 0;
}

}  // namespace warpwalk
