#include "app/cli/estimate_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "kernels/base/words.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/timing/results/estimate_words.hpp"

namespace warpwalk::cli {
namespace {

using EstimateJson = nlohmann::ordered_json;

constexpr std::size_t costliest_lines = 3;
constexpr double least_share_shown = 0.05;

// A kernel's launches are measured together.
std::optional<double> measured_us(const results::Timing& measured, const results::RunEstimate& run) {
  for (const results::TimedRun& timed : measured.runs) {
    if (timed.label == run.label && timed.size == run.size) return timed.median_ms * 1000;
  }
  return std::nullopt;
}

// A program's are measured by kernel and shape.
std::optional<double> measured_us(const results::Timing& measured, const results::RunEstimate& run,
                                  const results::LaunchEstimate& launch) {
  for (const results::TimedRun& timed : measured.runs) {
    if (timed.label == launch.kernel &&
        timed.parameter("blocks") == static_cast<std::int64_t>(launch.grid.count()) &&
        timed.parameter("threads") == static_cast<std::int64_t>(launch.block.count()) &&
        timed.parameter("shared_bytes") == launch.shared_bytes)
      return timed.median_ms * 1000;
  }
  return run.launches.size() == 1 ? measured_us(measured, run) : std::nullopt;
}

std::string measured_text(std::optional<double> microseconds) {
  return microseconds ? fmt::format("; {:.1f} µs measured", *microseconds) : "";
}

Audience readers_of(const results::RunEstimate& run) {
  return {.language = run.files.empty() ? Language::cuda : compiler::language_of(run.files.front())};
}

double resident_share(const run::Occupancy& occupancy) {
  const run::SmResource& threads = occupancy.threads;
  return threads.per_sm == 0
             ? 0
             : static_cast<double>(occupancy.blocks_per_sm) * threads.per_block / threads.per_sm;
}

std::string occupancy_line(const results::LaunchEstimate& launch, const compiler::KernelCode& code) {
  const compiler::KernelResources& resources = code.resources;
  std::string text = fmt::format(
      "    Occupancy: {:.0f}%, with room for {} on an SM; {}\n    Resources: {}{} a thread",
      100 * resident_share(launch.occupancy), words::counted(launch.occupancy.blocks_per_sm, "block"),
      launch.waves < 1 ? "less than one wave" : fmt::format("{:.1f} waves", launch.waves),
      code.assembled ? "" : "a guess of ", words::counted(launch.registers, "register"));
  if (resources.spill_store_bytes != 0)
    text += fmt::format(", with {} bytes spilled", resources.spill_store_bytes);
  if (const std::uint64_t shared = resources.shared_bytes + launch.shared_bytes; shared != 0)
    text += fmt::format("; {} bytes of shared memory a block", shared);
  return text + '\n';
}

std::string busy_line(const results::LaunchEstimate& launch) {
  std::vector<std::size_t> units(results::unit_count);
  std::iota(units.begin(), units.end(), 0);
  std::ranges::stable_sort(units, std::ranges::greater(),
                           [&](std::size_t unit) { return launch.busy.at(unit); });
  std::string text;
  for (const std::size_t unit : units) {
    if (launch.busy.at(unit) < least_share_shown) break;
    text += fmt::format("{}{} {:.0f}%", text.empty() ? "" : ", ", results::limit_names.at(unit),
                        100 * launch.busy.at(unit));
  }
  return fmt::format("    Busy:      {}\n", text.empty() ? "no unit, for more than a moment" : text);
}

std::string costliest_text(const results::RunEstimate& run, std::vector<results::LineEstimate> lines) {
  std::erase_if(lines, [](const results::LineEstimate& line) {
    return line.place.line == 0 || line.time_share < least_share_shown;
  });
  std::ranges::stable_sort(lines, std::ranges::greater(), &results::LineEstimate::time_share);
  lines.resize(std::min(lines.size(), costliest_lines));
  std::string text = lines.empty() ? "" : "    Costliest lines:\n";
  for (const results::LineEstimate& line : lines) {
    const SourceFile& file = run.files.at(line.place.file);
    text += fmt::format("    {:>5.0f}%  {}:{} | {}\n", 100 * line.time_share, file.name, line.place.line,
                        words::trim(line_of(file, line.place.line)));
  }
  return text;
}

std::string launch_text(const results::RunEstimate& run, const results::LaunchEstimate& launch,
                        const results::Timing& measured) {
  std::string text =
      fmt::format("  {}, {} of {}", launch.kernel, words::counted(launch.grid.count(), "block"),
                  words::counted(launch.block.count(), "thread"));
  if (launch.repeats > 1) text += fmt::format(", {} times", launch.repeats);
  if (run.launches.size() > 1 || !measured_us(measured, run)) {
    text += fmt::format(": about {}{}{}", results::rough_time_text(launch.estimate_us),
                        launch.repeats > 1 ? " each" : " alone",
                        measured_text(measured_us(measured, run, launch)));
  }
  text += fmt::format("\n    {} [{}]\n", launch.why.text(readers_of(run)), to_string(launch.limit));
  for (const Message& caveat : launch.caveats) text += fmt::format("    {}\n", caveat.text(readers_of(run)));
  return text + occupancy_line(launch, run.kernels.at(launch.code)) + busy_line(launch) +
         costliest_text(run, launch.lines);
}

template <std::size_t Count>
EstimateJson named_figures(const std::array<double, Count>& figures,
                           std::span<const std::string_view> names) {
  EstimateJson object = EstimateJson::object();
  for (std::size_t k = 0; k < Count; ++k) {
    std::string key(names[k]);
    std::ranges::replace(key, '-', '_');
    object[key] = figures.at(k);
  }
  return object;
}

EstimateJson counts_json(const results::Counts& counts) {
  return {{"instructions", named_figures(counts.instructions, results::instruction_kind_names)},
          {"flops", counts.flops},
          {"fp64_flops", counts.fp64_flops},
          {"sectors", counts.sectors},
          {"ideal_sectors", counts.ideal_sectors},
          {"passes", counts.passes},
          {"ideal_passes", counts.ideal_passes},
          {"l1_bytes", counts.l1_bytes},
          {"l2_bytes", counts.l2_bytes},
          {"device_bytes", counts.device_bytes}};
}

EstimateJson launch_json(const results::RunEstimate& run, const results::LaunchEstimate& launch,
                         const results::Timing& measured) {
  const compiler::KernelCode& code = run.kernels.at(launch.code);
  EstimateJson json{
      {"kernel", launch.kernel}, {"run", run.label}, {"size", run.size}, {"estimate_us", launch.estimate_us}};
  if (const auto time = measured_us(measured, run, launch)) json["measured_us"] = *time;
  json.update(EstimateJson{{"overhead_us", launch.overhead_us},
                           {"limit", to_string(launch.limit)},
                           {"why", launch.why.text(readers_of(run))},
                           {"caveats", EstimateJson::array()},
                           {"grid", {launch.grid.x, launch.grid.y, launch.grid.z}},
                           {"block", {launch.block.x, launch.block.y, launch.block.z}},
                           {"repeats", launch.repeats},
                           {"optimised", code.optimised},
                           {"assembled", code.assembled},
                           {"registers", launch.registers},
                           {"spill_store_bytes", code.resources.spill_store_bytes},
                           {"spill_load_bytes", code.resources.spill_load_bytes},
                           {"stack_bytes", code.resources.stack_bytes},
                           {"static_shared_bytes", code.resources.shared_bytes},
                           {"dynamic_shared_bytes", launch.shared_bytes},
                           {"blocks_per_sm", launch.occupancy.blocks_per_sm},
                           {"occupancy", resident_share(launch.occupancy)},
                           {"resident_blocks", launch.resident_blocks},
                           {"busy_sms", launch.busy_sms},
                           {"waves", launch.waves},
                           {"sampled_blocks", launch.sampled_blocks},
                           {"busy", named_figures(launch.busy, results::limit_names)},
                           {"warp_time", named_figures(launch.warp_time, results::warp_state_names)},
                           {"counts", counts_json(launch.total)},
                           {"lines", EstimateJson::array()}});
  for (const Message& caveat : launch.caveats) json["caveats"].push_back(caveat.text(readers_of(run)));
  for (const results::LineEstimate& line : launch.lines) {
    json["lines"].push_back({{"file", run.files.at(line.place.file).name},
                             {"line", line.place.line},
                             {"time_share", line.time_share},
                             {"counts", counts_json(line.counts)}});
  }
  return json;
}

}  // namespace

std::string estimate_text(const results::Estimate& estimate, const results::Timing& measured) {
  std::string text;
  for (const results::RunEstimate& run : estimate.runs) {
    text += fmt::format("{}{}: {}{}\n", run.label, run.size.empty() ? "" : " (" + run.size + ")",
                        estimated_text(run.estimate_us, estimate.card),
                        measured_text(measured_us(measured, run)));
    for (const results::LaunchEstimate& launch : run.launches) text += launch_text(run, launch, measured);
    text += '\n';
  }
  return text + accuracy_text(estimate.card);
}

std::string estimate_json(const results::Estimate& estimate, const results::Timing& measured) {
  const results::CardSummary& card = estimate.card;
  EstimateJson json{
      {"version", 1},
      {"card", card.name},
      {"calibrated", card.calibrated},
      {"median_error", card.median_error > 0 ? EstimateJson(card.median_error) : EstimateJson()},
      {"estimate_us", estimate.runs.back().estimate_us}};
  if (const auto time = measured_us(measured, estimate.runs.back())) json["measured_us"] = *time;
  for (const char* list : {"runs", "launches"}) json[list] = EstimateJson::array();
  for (const results::RunEstimate& run : estimate.runs) {
    EstimateJson& entry = json["runs"].emplace_back(
        EstimateJson{{"label", run.label}, {"size", run.size}, {"estimate_us", run.estimate_us}});
    if (const auto time = measured_us(measured, run)) entry["measured_us"] = *time;
    for (const results::LaunchEstimate& launch : run.launches)
      json["launches"].push_back(launch_json(run, launch, measured));
  }
  return json.dump(2, ' ', false, EstimateJson::error_handler_t::replace);
}

}  // namespace warpwalk::cli
