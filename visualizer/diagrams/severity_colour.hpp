// The colour of a finding, wherever it is marked.
#pragma once

#include "visualizer/diagrams/theme.hpp"
#include "visualizer/findings/finding.hpp"

namespace warpwalk::diagrams {

constexpr Colour severity_colour(const Theme& theme, findings::Severity severity) {
  if (severity == findings::Severity::note) return theme.muted;
  return severity == findings::Severity::error ? theme.error : theme.warning;
}

}  // namespace warpwalk::diagrams
