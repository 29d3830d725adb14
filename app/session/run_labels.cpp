#include "app/session/run_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::session {
namespace {

// ", lines 4, 9", with the name of any file but the first.
std::string lines_text(const Trace& trace, const findings::Finding& finding) {
  std::map<std::uint32_t, std::set<std::uint32_t>> files;
  for (const Place& place : finding.places) {
    if (place.line != 0) files[place.file].insert(place.line);
  }
  std::string text;
  for (const auto& [file, lines] : files) {
    text += fmt::format(", line{} {}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "));
    if (file != 0) text += " of " + std::filesystem::path(trace.files.at(file).name).filename().string();
  }
  return text;
}

}  // namespace

std::string step_of_steps(std::uint32_t step, std::uint32_t last_step) {
  return fmt::format("Step {} of {}", diagrams::with_commas(step + 1), diagrams::with_commas(last_step + 1));
}

std::string position_in_run(const Player& player) {
  return player.has_steps() ? step_of_steps(player.step(), player.last_step()) : "No launch";
}

// The first need not be: a warning that is the likely cause of an error comes before it.
findings::Severity gravest_in(const findings::Findings& all) {
  findings::Severity gravest = findings::Severity::note;
  for (const findings::Finding& finding : all) gravest = std::min(gravest, finding.severity());
  return gravest;
}

RunStatus run_status(const findings::Report& report) {
  const findings::Severity gravest = gravest_in(report.findings);
  const auto count =
      static_cast<std::uint64_t>(std::ranges::count(report.findings, gravest, &findings::Finding::severity));
  const std::string found = count == 0 ? "No findings" : replay::count_of(count, to_string(gravest));
  if (!report.may_miss_bugs()) return {found, count == 0 ? std::nullopt : std::optional(gravest)};
  // Notes would only hide the news.
  const std::string heading(unchecked_heading(report));
  return {gravest == findings::Severity::note ? heading : heading + ": " + found,
          std::min(gravest, findings::Severity::warning)};
}

std::string finding_facts(const Trace& trace, const findings::Finding& finding) {
  std::string facts = fmt::format("{}{}", to_string(finding.severity()), lines_text(trace, finding));
  if (finding.count > 1) facts += " (" + replay::count_of(finding.count, counted_noun(finding.kind)) + ")";
  return facts;
}

std::optional<std::size_t> first_race(const diagrams::LoadedRun& run) {
  if (run.replay.trace().host) return std::nullopt;
  const findings::Findings& findings = run.report.findings;
  const auto race = std::ranges::find(findings, findings::FindingKind::race, &findings::Finding::kind);
  return race == findings.end() ? std::nullopt : std::optional<std::size_t>(race - findings.begin());
}

std::string order_name(const devices::Schedule& schedule) {
  if (schedule.kind == devices::Schedule::Kind::seeded)
    return fmt::format("Shuffled order {}", schedule.seed);
  return replay::capitalised(to_string(schedule)) + " order";
}

// A program tells its result last, so a long output loses its middle.
std::string output_to_show(std::string_view output) {
  constexpr std::size_t half = most_output_bytes / 2;
  std::string shown(output.substr(0, most_output_bytes));
  if (output.size() > most_output_bytes) {
    const std::string_view tail = output.substr(output.size() - half);
    shown = fmt::format("{}\n…\n{}", output.substr(0, std::min(output.rfind('\n', half), half)),
                        tail.substr(tail.substr(0, half - 1).find('\n') + 1));
  }
  std::erase(shown, '\r');
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return shown;
}

}  // namespace warpwalk::session
