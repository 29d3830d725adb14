#include "app/session/fixes/tested_fix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpwalk::fixes {
namespace {

bool is_race_in_kernel(const findings::Finding& finding) {
  return finding.kind == findings::FindingKind::race && finding.calls.empty();
}

}  // namespace

EditedText edited(std::string_view text, const std::vector<SourceEdit>& edits) {
  EditedText result{.origins = {1}};
  std::pair<std::uint32_t, std::uint32_t> position{1, 1};
  const auto pass_up_to = [&](std::uint32_t line, std::uint32_t column, bool keeps) {
    for (; !text.empty() && position < std::pair{line, column}; text.remove_prefix(1)) {
      const bool ends_line = text[0] == '\n';
      position =
          ends_line ? std::pair{position.first + 1, 1U} : std::pair{position.first, position.second + 1};
      if (keeps) result.text += text[0];
      if (keeps && ends_line) result.origins.push_back(position.first);
    }
  };
  for (const SourceEdit& edit : edits) {
    pass_up_to(edit.line, edit.column, true);
    result.text += edit.text;
    result.origins.insert(result.origins.end(), static_cast<std::size_t>(std::ranges::count(edit.text, '\n')),
                          edit.line);
    pass_up_to(edit.end_line, edit.end_column, false);
  }
  pass_up_to(no_index, 0, true);
  return result;
}

std::vector<std::uint32_t> racy_launches(const findings::Findings& findings) {
  std::vector<std::uint32_t> launches;
  for (const findings::Finding& finding : findings) {
    if (is_race_in_kernel(finding) && std::ranges::count(launches, finding.launch) == 0)
      launches.push_back(finding.launch);
  }
  return launches;
}

const TestedFix* fix_for(const TestedFixes& fixes, const findings::Finding& finding) {
  const auto found = std::ranges::find_if(fixes, [&](const TestedFix& fix) {
    return is_race_in_kernel(finding) && fix.launch == finding.launch &&
           std::ranges::count(fix.arrays, finding.array) != 0;
  });
  return found == fixes.end() ? nullptr : &*found;
}

Message advice_for(const TestedFixes& fixes, const findings::Finding& finding) {
  const TestedFix* fix = fix_for(fixes, finding);
  if (fix == nullptr) return finding.fix;
  return fix->edits.empty() ? finding.fix.then(fix->advice) : fix->advice;
}

std::string changes_text(const Trace& trace, const TestedFix& fix) {
  const SourceFile& before = trace.files.at(fix.file);
  const EditedText result = edited(before.text, fix.edits);
  const SourceFile after{before.name, result.text};
  std::map<std::uint32_t, std::vector<std::string_view>> replacements;
  for (const SourceEdit& edit : fix.edits) {
    for (std::uint32_t line = edit.line; line <= edit.end_line; ++line) replacements.try_emplace(line);
  }
  for (std::uint32_t line = 1; line <= result.origins.size(); ++line) {
    if (replacements.contains(result.origin_of(line)))
      replacements[result.origin_of(line)].push_back(line_of(after, line));
  }
  std::string text;
  for (const auto& [line, now] : replacements) {
    const std::string_view old = line_of(before, line);
    const bool stays = !now.empty() && now[0] == old;
    text += fmt::format("{:>5} {} {}\n", line, stays ? '|' : '-', old);
    for (std::size_t k = stays ? 1 : 0; k < now.size(); ++k) text += fmt::format("      + {}\n", now[k]);
  }
  return text;
}

}  // namespace warpwalk::fixes
