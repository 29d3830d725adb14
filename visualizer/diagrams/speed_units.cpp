// How busy each unit is, and what the warps spend their time on.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "visualizer/diagrams/speed_parts.hpp"

namespace warpwalk::diagrams {
namespace {

// By Limit: its name, and what it does.
constexpr std::array<std::pair<const char*, const char*>, results::unit_count> unit_words{{
    {"device memory", "Moves the bytes that miss the L2 cache"},
    {"L2 cache", "Serves every SM's global loads and stores"},
    {"L1 cache", "Takes an SM's global and local accesses"},
    {"shared memory", "Serves one pass through its banks at a time"},
    {"instruction issue", "Each of an SM's four schedulers issues one instruction a cycle"},
    {"FP64 units", "Do the arithmetic on doubles"},
    {"special functions", "Divisions, roots, exponentials and conversions"},
    {"atomics", "Those on one address take turns"},
    {"block launch", "Hands blocks out to the SMs"},
}};

void add_warp_time(Drawing& drawing, const SpeedInput& input, Rect room) {
  const Style& style = input.view.style;
  add_part_heading(drawing, input, room, "Where a warp's time goes", "Shares of the cycles of all warps");
  Rect legend = room.cut_bottom(20);
  const float width = room.width;
  const auto& shares = input.choice.launch().warp_time;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    if (shares.at(k) < 0.005) continue;
    const auto state = static_cast<results::WarpState>(k);
    const Colour colour = warp_state_colour(style.theme, state);
    const Rect piece = room.cut_left(std::min(width * static_cast<float>(shares.at(k)), room.width));
    const std::string share = percent_text(shares.at(k));
    drawing.add(Box{piece, colour, {style.theme.panel}, 3});
    if (piece.width > 44)
      add_label(drawing, style, piece, share, font::label, style.theme.ink_on(colour), Align::centre);
    drawing.hits.push_back(
        {piece, fmt::format("A warp {} for {} of its time", warp_state_verb(state), share)});
    if (const std::optional<Rect> sample =
            add_legend_entry(drawing, style, legend, warp_state_name(state), 12))
      drawing.add(Box{sample->inset(0, 4), colour, {}, 2});
  }
}

}  // namespace

void add_busy_units(Drawing& drawing, const SpeedInput& input, Rect room) {
  constexpr float least_pitch = 20;
  const Style& style = input.view.style;
  const Theme& theme = style.theme;
  const results::LaunchEstimate& launch = input.choice.launch();
  if (room.height >= 240 && room.width >= 440) {
    add_warp_time(drawing, input, room.cut_bottom(input.is_large ? 80 : 68));
    room.cut_bottom(8);
  }
  add_part_heading(drawing, input, room, "How busy each unit is",
                   "Shares of the time, on the SMs that have blocks");

  std::array<std::size_t, results::unit_count> units{};
  std::iota(units.begin(), units.end(), std::size_t{0});
  const auto is_limit = [&](std::size_t unit) { return unit == static_cast<std::size_t>(launch.limit); };
  std::ranges::sort(
      units, {}, [&](std::size_t unit) { return std::tuple(!is_limit(unit), -launch.busy.at(unit), unit); });
  const auto used = std::ranges::count_if(launch.busy, [](double share) { return share >= 0.005; });
  const float count =
      std::min(std::max(static_cast<float>(used), 4.0F), std::floor(room.height / least_pitch));
  if (count < 1) return;
  const float pitch = std::min(room.height / count, input.is_large ? 38.0F : 28.0F);
  const Font font = input.label_font();
  const float names = style.fonts.width("special functions", {Face::bold, font.size}) + 10;
  const float shares = style.fonts.width("100%", {Face::bold, font.size}) + 10;
  for (const std::size_t unit : std::span(units).first(static_cast<std::size_t>(count))) {
    const auto& [name, meaning] = unit_words.at(unit);
    const double busy = std::clamp(launch.busy.at(unit), 0.0, 1.0);
    const Font own{is_limit(unit) ? Face::bold : Face::regular, font.size};
    Rect row = room.cut_top(pitch);
    drawing.hits.push_back({row, fmt::format("{}: about {} busy{}\n{}", name, percent_text(busy),
                                             is_limit(unit) ? ", the limit" : "", meaning)});
    add_label(drawing, style, row.cut_left(names), name, own, theme.text);
    add_label(drawing, style, row.cut_right(shares), percent_text(busy), own,
              is_limit(unit) ? theme.text : theme.muted, Align::right);
    Rect bar = row.inset(0, pitch * 0.17F);
    drawing.add(Box{bar, theme.inset, {theme.border}, 4});
    bar.width = std::max(bar.width * static_cast<float>(busy), 3.0F);
    if (busy > 0) drawing.add(Box{bar, is_limit(unit) ? theme.accent : theme.bar, {}, 4});
  }
}

}  // namespace warpwalk::diagrams
