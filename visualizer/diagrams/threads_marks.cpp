#include "visualizer/diagrams/threads_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::diagrams {
namespace {

Colour shade(const Theme& theme) { return mix(theme.panel, theme.bar, 0.6F); }

const char* status_text(replay::ThreadStatus status) {
  // By ThreadStatus.
  constexpr std::array texts{"runs this line", "idle",          "waits for others",
                             "finished",       "stopped early", "not recorded"};
  return texts.at(static_cast<std::size_t>(status));
}

}  // namespace

IndexSpace ThreadMarks::block_shape() const {
  const IndexSpace own = replay::index_space_of(config_.block);
  return own.is_flat() ? IndexSpace{std::min<std::uint64_t>(own.width, warp_size), config_.warps_per_block()}
                       : own;
}

// Shape and fill tell the states apart, so that they need no colour. Returns the colour for a number on it.
Colour ThreadMarks::add_mark(Point centre, float radius, replay::ThreadStatus status, Colour colour) {
  const Rect square = Rect{centre.x, centre.y, 0, 0}.inset(-radius * 0.92F, -radius * 0.92F);
  switch (status) {
    case replay::ThreadStatus::active:
      drawing_.add(Circle{centre, radius, colour});
      return theme_.ink_on(colour);
    case replay::ThreadStatus::idle:
      drawing_.add(Circle{centre, radius - 0.75F, theme_.panel, {colour, 1.5F}});
      return theme_.text;
    case replay::ThreadStatus::waiting:
      drawing_.add(Box{square, theme_.tint(colour), {colour, 1.5F}, 2});
      return theme_.text;
    case replay::ThreadStatus::finished:
      drawing_.add(Circle{centre, radius, theme_.border});
      return theme_.muted;
    case replay::ThreadStatus::cut_short:
      drawing_.add(Box{square, theme_.error, {}, 2});
      return theme_.ink_on(theme_.error);
    case replay::ThreadStatus::unrecorded: break;
  }
  drawing_.add(Box{square, {}, {theme_.faint, 1, Dash::dotted}, 2});
  return theme_.faint;
}

void ThreadMarks::add_thread(Rect slot, replay::ThreadId id) {
  const std::uint32_t warp = id.thread / warp_size;
  const auto [entry, fresh] = warps_.try_emplace({id.block, warp});
  if (fresh) entry->second = warp_status(input_.replay, input_.step, id.block, warp);
  const replay::ThreadState& state = entry->second.at(id.thread % warp_size);

  if (warp % 2 == 1 && !replay::index_space_of(config_.block).is_flat()) {
    drawing_.add(Box{slot, shade(theme_)});
    shaded_ = true;
  }
  if (input_.selection.block == id.block && input_.selection.thread == id.thread)
    drawing_.add(Box{slot, theme_.tint(theme_.accent), {theme_.accent, 1.5F}, 4});
  const float side = std::min({slot.width, slot.height, 72.0F});
  const float radius = (side / 2) - (side > 26 ? 3.0F : std::min(side / 10, 1.25F));
  const Colour ink = add_mark(slot.centre(), radius, state.status, theme_.thread(id.thread));
  // All or none of a block's threads show their number.
  Font font{Face::bold, std::clamp(std::floor(radius * 1.1F), 11.0F, 22.0F)};
  const auto fits = [&] { return text_width(widest_number_, font) <= (2 * radius) - 2; };
  while (font.size > 11 && !fits()) font.size -= 1;
  if (radius >= 7 && fits())
    drawing_.add(Text{slot.centre(), std::to_string(id.thread), font, ink, Align::centre});

  seen_.at(static_cast<std::size_t>(state.status)) = true;
  std::string tooltip = fmt::format("{}: {}\nwarp {}, lane {}", thread_text(config_, id),
                                    status_text(state.status), warp, id.thread % warp_size);
  if (state.status == replay::ThreadStatus::waiting) tooltip += fmt::format("\nat line {}", state.place.line);
  drawing_.hits.push_back({slot, std::move(tooltip), id.block, id.thread});
}

void ThreadMarks::add_threads(Point corner, Size slot, std::uint64_t columns, std::uint64_t block) {
  const std::size_t first_hit = drawing_.hits.size();
  for (std::uint32_t thread = 0; thread < config_.block.count(); ++thread) {
    const std::uint64_t row = thread / columns;
    add_thread({corner.x + (static_cast<float>(thread % columns) * slot.width),
                corner.y + (static_cast<float>(row) * slot.height), slot.width, slot.height},
               {block, thread});
  }
  for (const FindingFlag& flag : thread_flags(input_, block))
    flag_hit(drawing_, theme_, first_hit + flag.index, flag);
}

void ThreadMarks::add_block_outline(Rect rect, std::uint64_t block, Colour fill) {
  const bool chosen = block == input_.selection.block && config_.grid.count() > 1;
  const bool recorded = input_.replay.is_recorded(input_.launch_index(), block);
  Stroke stroke{recorded ? theme_.muted : theme_.outline, 1.5F, block_dash(block)};
  if (chosen) stroke = {theme_.accent, 2, block_dash(block)};
  drawing_.add(Box{rect, fill, stroke, std::min(8.0F, std::min(rect.width, rect.height) / 4)});
  drawing_.hits.push_back({rect,
                           fmt::format("block {}{}", replay::position_text(config_.grid, block),
                                       recorded ? "" : ", not recorded"),
                           block});
}

void ThreadMarks::add_legend(Rect room) {
  const auto cut_entry = [&](const char* words) {
    return add_legend_entry(drawing_, style_, room, words, 14, 14);
  };
  for (std::size_t k = 0; k < seen_.size(); ++k) {
    const auto status = static_cast<replay::ThreadStatus>(k);
    if (status > replay::ThreadStatus::finished && !seen_.at(k)) continue;
    if (const std::optional<Rect> sample = cut_entry(status_text(status)))
      add_mark(sample->centre(), 6.5F, status, theme_.muted);
  }
  if (!shaded_) return;
  if (const std::optional<Rect> sample = cut_entry("odd warps"))
    drawing_.add(Box{sample->inset(0, 4), shade(theme_)});
}

}  // namespace warpwalk::diagrams
