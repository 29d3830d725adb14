// The colour of a finding, wherever it is marked.
#pragma once

#include "visualizer/diagrams/theme.hpp"
#include "visualizer/findings/finding.hpp"

namespace warpwalk {

constexpr Colour severity_colour(const Theme& theme, Severity severity) {
  if (severity == Severity::note) return theme.muted;
  return severity == Severity::error ? theme.error : theme.warning;
}

}  // namespace warpwalk
