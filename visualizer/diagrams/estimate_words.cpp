#include "visualizer/diagrams/estimate_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::diagrams {
namespace {

double to_two_digits(double value) {
  if (!(value > 0) || !std::isfinite(value)) return 0;
  const double step = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::round(value / step) * step;
}

std::string two_digit_text(double rounded) {
  if (rounded >= 9.99 || rounded == 0) return with_commas(static_cast<std::uint64_t>(std::llround(rounded)));
  return fmt::format("{:.{}f}", rounded, 1 - static_cast<int>(std::floor(std::log10(rounded * 1.001))));
}

// In the largest unit that leaves at least 1. Each is a thousand times the last.
std::string in_units(double value, std::initializer_list<const char*> units) {
  value = to_two_digits(value);
  const auto* unit = units.begin();
  for (; value >= 999 && unit + 1 != units.end(); ++unit) value /= 1000;
  return two_digit_text(value) + *unit;
}

std::string rough_count(double count, const char* one, const char* many) {
  const double whole = std::max(std::round(count), 1.0);
  return whole < 10 ? fmt::format("{} {}", static_cast<int>(whole), whole == 1 ? one : many)
                    : fmt::format("{} {}", rough_text(whole), many);
}

}  // namespace

std::string rough_text(double value) {
  if (to_two_digits(value) < 999e3) return two_digit_text(to_two_digits(value));
  return in_units(value / 1e6, {" million", " billion", " trillion"});
}

std::string rough_bytes_text(double bytes) { return in_units(bytes, {" B", " KB", " MB", " GB", " TB"}); }

std::string percent_text(double share) {
  return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string card_error_text(const results::CardSummary& card) {
  if (!card.calibrated) return "not calibrated";
  return card.median_error > 0 ? "median error " + percent_text(card.median_error) : "error not known";
}

bool has_own_size(const results::RunEstimate& run) {
  return !run.label.empty() && run.label != "this kernel";
}

std::string run_text(const results::RunEstimate& run) {
  if (!has_own_size(run)) return run.size;
  return run.size.empty() ? run.label : run.label + ": " + run.size;
}

std::vector<std::string> count_texts(const results::Counts& counts) {
  std::vector<std::string> texts;
  const auto add = [&](double count, double ideal, const char* one, const char* many) {
    if (count <= 0) return;
    const bool is_wasteful = ideal > 0 && count > 1.1 * ideal;
    texts.insert(is_wasteful ? texts.begin() : texts.end(),
                 rough_count(count, one, many) +
                     (is_wasteful ? fmt::format(" ({} times the least)", rough_text(count / ideal)) : ""));
  };
  add(counts.instructions.at(static_cast<std::size_t>(results::InstructionKind::atomic)), 0, "warp atomic",
      "warp atomics");
  add(counts.sectors, counts.ideal_sectors, "sector", "sectors");
  add(counts.passes, counts.ideal_passes, "bank pass", "bank passes");
  add(std::accumulate(counts.instructions.begin(), counts.instructions.end(), 0.0), 0, "warp instruction",
      "warp instructions");
  add(counts.flops, 0, "FLOP", "FLOPs");
  return texts;
}

std::string source_line_text(const results::RunEstimate& run, Place place) {
  if (place.line == 0 || place.file >= run.files.size()) return "";
  std::string code(line_of(run.files[place.file], place.line));
  std::ranges::replace_if(code, [](unsigned char c) { return c < ' '; }, ' ');
  return code.erase(0, code.find_first_not_of(' '));
}

std::string line_tooltip(const results::RunEstimate& run, const results::LineEstimate& line) {
  std::string text = line.place.line == 0
                         ? "Code of no line"
                         : fmt::format("Line {}\n\t{}", line.place.line, source_line_text(run, line.place));
  text += fmt::format("\nAbout {} of the warps' time", percent_text(line.time_share));
  for (const std::string& count : count_texts(line.counts)) text += "\n" + count;
  return text;
}

}  // namespace warpwalk::diagrams
