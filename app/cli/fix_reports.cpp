#include "app/cli/fix_reports.hpp"

#include <nlohmann/json.hpp>

#include "messages/fixes.hpp"

namespace warpwalk::cli {

std::string fixes_text(const Trace& trace, const fixes::TestedFixes& tested) {
  std::string text;
  for (const fixes::TestedFix& fix : tested) {
    if (fix.edits.empty()) continue;
    const std::string block =
        msg::tested_fix_heading(trace.files.at(fix.file).name).text() + '\n' + changes_text(trace, fix);
    // Two kernels may need one change to a function that they share.
    if (text.find(block) == std::string::npos) text += block;
  }
  return text;
}

void add_edits(nlohmann::ordered_json& json, const Trace& trace, const fixes::TestedFix* fix) {
  if (fix == nullptr) return;
  for (const fixes::SourceEdit& edit : fix->edits) {
    json["edits"].push_back({{"file", trace.files.at(fix->file).name},
                             {"line", edit.line},
                             {"column", edit.column},
                             {"end_line", edit.end_line},
                             {"end_column", edit.end_column},
                             {"text", edit.text}});
  }
}

}  // namespace warpwalk::cli
