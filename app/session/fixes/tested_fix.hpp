// What came of trying barriers on a launch's races. It is plain data, so it can cross from a worker.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "visualizer/findings/finding.hpp"

namespace warpwalk::fixes {

// Replaces the text from one position up to another. Lines and columns count from 1, and columns count bytes.
struct SourceEdit {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  std::string text;
};

struct TestedFix {
  std::uint32_t launch = 0;
  std::vector<std::string> arrays;  // Whose races it is about.
  Message advice;
  std::uint32_t file = 0;         // Into Trace::files.
  std::vector<SourceEdit> edits;  // In order, and apart. None if no barrier helped.
};

using TestedFixes = std::vector<TestedFix>;

struct EditedText {
  std::string text;
  std::vector<std::uint32_t> origins;  // For each of its lines, the one that it comes from or follows.

  [[nodiscard]] std::uint32_t origin_of(std::uint32_t line) const {
    return line - 1 < origins.size() ? origins[line - 1] : 0;
  }
};

EditedText edited(std::string_view text, const std::vector<SourceEdit>& edits);

// Those in which a kernel has a race.
std::vector<std::uint32_t> racy_launches(const findings::Findings& findings);

// Null if nothing was tried for it.
const TestedFix* fix_for(const TestedFixes& fixes, const findings::Finding& finding);

// The finding's advice, given what was tried.
Message advice_for(const TestedFixes& fixes, const findings::Finding& finding);

// The lines that it changes and adds, as a diff with no context.
std::string changes_text(const Trace& trace, const TestedFix& fix);

}  // namespace warpwalk::fixes
