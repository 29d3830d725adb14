#include "kernels/timing/estimate/card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "messages/estimates.hpp"

namespace warpwalk::estimate {
namespace {

constexpr int card_version = 1;
constexpr std::string_view cards_folder = "assets/cards";

struct CardFigure {
  std::string_view key;
  double Card::* field;
};

constexpr auto card_figures = std::to_array<CardFigure>({
    {"clock_mhz", &Card::clock_mhz},
    {"l1_bytes", &Card::l1_bytes},
    {"l2_bytes", &Card::l2_bytes},
    {"l2_kept_bytes", &Card::l2_kept_bytes},
    {"l1_cycles", &Card::l1_cycles},
    {"l2_cycles", &Card::l2_cycles},
    {"memory_cycles", &Card::memory_cycles},
    {"l1_line_cycles", &Card::l1_line_cycles},
    {"sm_read_gb_per_s", &Card::sm_read_gb_per_s},
    {"sm_write_gb_per_s", &Card::sm_write_gb_per_s},
    {"l2_read_gb_per_s", &Card::l2_read_gb_per_s},
    {"l2_write_gb_per_s", &Card::l2_write_gb_per_s},
    {"l2_reads_per_ns", &Card::l2_reads_per_ns},
    {"l2_writes_per_ns", &Card::l2_writes_per_ns},
    {"read_gb_per_s", &Card::read_gb_per_s},
    {"copy_gb_per_s", &Card::copy_gb_per_s},
    {"scattered_reads_per_ns", &Card::scattered_reads_per_ns},
    {"scattered_writes_per_ns", &Card::scattered_writes_per_ns},
    {"dirty_bytes", &Card::dirty_bytes},
    {"float_atomic_ns", &Card::float_atomic_ns},
    {"int_atomic_ns", &Card::int_atomic_ns},
    {"atomics_per_ns", &Card::atomics_per_ns},
    {"shared_atomic_cycles", &Card::shared_atomic_cycles},
    {"shared_swap_cycles", &Card::shared_swap_cycles},
    {"shared_swap_latency", &Card::shared_swap_latency},
    {"launch_us", &Card::launch_us},
    {"next_launch_us", &Card::next_launch_us},
    {"block_ns", &Card::block_ns},
    {"block_gap_cycles", &Card::block_gap_cycles},
});

struct SmFigure {
  std::string_view key;
  std::uint32_t run::SmLimits::* field;
  double least = 0;
};

constexpr double largest_sm_figure = 1 << 24;
constexpr auto sm_figures = std::to_array<SmFigure>({
    {"sm_threads", &run::SmLimits::threads, 1024},
    {"sm_registers", &run::SmLimits::registers, 1024},
    {"sm_shared_bytes", &run::SmLimits::shared_bytes, 1024},
    {"block_shared_bytes", &run::SmLimits::block_shared_bytes, 1024},
    {"reserved_shared_bytes", &run::SmLimits::reserved_shared_bytes, 0},
});

double figure_of(const spec::JsonNode& node, double least = 1e-3, double most = 1e12) {
  const double figure =
      node.kind == spec::JsonNode::Kind::number ? std::strtod(node.text.c_str(), nullptr) : -1;
  if (figure < least || figure > most)
    node.fail(msg::bad_card_figure(node.key, fmt::format("{}", least), fmt::format("{:.0f}", most)));
  return figure;
}

Card read_card(const Files::Path& path, const Files& files) {
  const spec::JsonNode root = spec::read_json(path, files);
  spec::check_version(root, "card", card_version);
  std::vector<std::string> keys{"version",      "title",        "device", "calibrated",  "origin",
                                "median_error", "architecture", "sms",    "instructions"};
  for (const SmFigure& figure : sm_figures) keys.emplace_back(figure.key);
  for (const CardFigure& figure : card_figures) keys.emplace_back(figure.key);
  root.allow_only(keys);

  const spec::JsonNode* error = root.find("median_error");
  Card card{.name = path.stem().string(),
            .title = root.at("title").string(),
            .device = spec::string_or(root, "device"),
            .calibrated = spec::is_on(root, "calibrated"),
            .median_error = error == nullptr ? 0 : figure_of(*error, 0, 100),
            .sms = static_cast<std::uint32_t>(figure_of(root.at("sms"), 1, 4096)),
            .origin = spec::string_or(root, "origin")};
  card.sm = {card.title, static_cast<int>(figure_of(root.at("architecture"), 75, 999))};
  for (const auto& [key, field, least] : sm_figures)
    card.sm.*field = static_cast<std::uint32_t>(figure_of(root.at(key), least, largest_sm_figure));
  for (const auto& [key, field] : card_figures) card.*field = figure_of(root.at(key));
  const spec::JsonNode& groups = root.at("instructions");
  groups.allow_only({group_names.begin(), group_names.end()});
  for (std::size_t k = 0; k < group_names.size(); ++k) {
    constexpr double most_cycles = 1e5;
    const spec::JsonNode& group = groups.at(group_names.at(k));
    group.allow_only({"latency", "interval"});
    card.groups.at(k) = {figure_of(group.at("latency"), 1, most_cycles),
                         figure_of(group.at("interval"), 1, most_cycles)};
  }
  return card;
}

std::vector<Files::Path> shipped_card_files(const Files& files) {
  std::vector<Files::Path> paths = files.list(files.product(cards_folder));
  std::erase_if(paths, [](const Files::Path& path) { return path.extension() != ".json"; });
  std::ranges::sort(paths);
  return paths;
}

// A measurement is good to three digits at best.
std::string card_number(double figure) {
  return figure >= 100 ? fmt::format("{:.0f}", figure) : fmt::format("{:.3g}", figure);
}

}  // namespace

Card load_card(const std::string& name, const Files& files) {
  if (words::lower_case(name).ends_with(".json")) return read_card(name, files);
  std::vector<std::string> known;
  for (const Files::Path& path : shipped_card_files(files)) {
    if (known.emplace_back(path.stem().string()) == words::lower_case(name)) return read_card(path, files);
  }
  throw InputError(msg::no_such_card(name, known));
}

std::vector<Card> shipped_cards(const Files& files) {
  return mapped<Card>(shipped_card_files(files),
                      [&](const Files::Path& path) { return read_card(path, files); });
}

std::string card_file(const Card& card) {
  std::string text = fmt::format("{{\n  \"version\": {},\n", card_version);
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("  \"{}\": {},\n", key, value);
  };
  add("title", nlohmann::json(card.title).dump());
  add("device", nlohmann::json(card.device).dump());
  add("calibrated", card.calibrated);
  add("origin", nlohmann::json(card.origin).dump());
  if (card.median_error > 0) add("median_error", card_number(card.median_error));
  add("architecture", card.sm.architecture);
  add("sms", card.sms);
  for (const SmFigure& figure : sm_figures) add(figure.key, card.sm.*figure.field);
  for (const auto& [key, field] : card_figures) add(key, card_number(card.*field));
  text += "  \"instructions\": {";
  for (std::size_t k = 0; k < group_names.size(); ++k) {
    text += fmt::format("{}\n    \"{}\": {{\"latency\": {}, \"interval\": {}}}", k == 0 ? "" : ",",
                        group_names.at(k), card_number(card.groups.at(k).latency),
                        card_number(card.groups.at(k).interval));
  }
  return text + "\n  }\n}\n";
}

results::CardSummary summary_of(const Card& card) {
  const double peak = 2.0 * warp_size * schedulers_per_sm * card.sms * card.cycles_per_ns();
  return {card.name,
          card.title,
          card.calibrated,
          card.median_error,
          card.sms,
          peak / card[Group::fp32].interval,
          peak / card[Group::fp64].interval,
          card.read_gb_per_s};
}

}  // namespace warpwalk::estimate
