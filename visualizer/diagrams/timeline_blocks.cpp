#include "visualizer/diagrams/timeline_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

// Beyond these, an SM is drawn by how full it is.
constexpr std::size_t most_blocks_drawn = 1500;
constexpr float least_track_width = 1.2F;

std::string time_text(std::uint64_t nanoseconds) {
  return nanoseconds == 0 ? "0" : duration_text(nanoseconds / 1e6);
}

std::string blocks_text(const Launch& launch) {
  const std::uint64_t blocks = launch.config.grid.count();
  const std::string all = replay::count_of(blocks, "block");
  return launch.blocks.size() == blocks
             ? all
             : fmt::format("{} recorded of {}", with_commas(launch.blocks.size()), all);
}

class PlacementPainter : ViewPainter {
 public:
  PlacementPainter(Drawing& drawing, const ViewInput& input, const Placement& placement)
      : ViewPainter(drawing, input), placement_(placement) {}

  void paint(Rect room) {
    const std::vector<Multiprocessor>& all = placement_.multiprocessors;
    const RecordedBlock* chosen = find_block(input_.selection.block);
    add_view_heading(
        drawing_, style_, room,
        fmt::format("{} on {}", blocks_text(launch_), replay::count_of(all.size(), "SM")),
        chosen != nullptr
            ? fmt::format("block {} ran on SM {}", replay::position_text(launch_.config.grid, chosen->index),
                          chosen->multiprocessor)
            : "",
        theme_.accent);
    Rect axis = room.cut_left(58);
    const auto total = static_cast<double>(all.size());
    ZoomArea area{
        .key = fmt::format("SMs {}", number_), .shown = {0, total}, .total = total, .least_count = 2};
    if (chosen != nullptr)
      area.focus = std::ranges::find(all, chosen->multiprocessor, &Multiprocessor::number) - all.begin();
    area.shown = zoomed_extent(input_.selection, area);
    const auto count = static_cast<std::size_t>(std::lround(area.shown.count));
    shown_ = std::span(all).subspan(std::min<std::size_t>(std::lround(area.shown.first), all.size() - count),
                                    count);
    pitch_ = std::min((room.width - finding_mark_size) / count, 150.0F);
    std::size_t blocks = 0;
    for (const Multiprocessor& each : shown_) blocks += each.blocks.size();
    const bool folded = blocks > most_blocks_drawn || pitch_ / placement_.tracks < least_track_width;

    Rect whole{axis.x, room.y, axis.width + room.width, room.height};
    add_footnote(drawing_, style_, whole,
                 fmt::format("{}These times include the probes: they are not the kernel's speed.",
                             folded ? "A bar's width is how many blocks the SM holds. " : ""));
    add_numbers({room.x, room.y, room.width, 18}, axis);
    area.rect = plot_ = {room.x, room.y + 20, pitch_ * count, whole.height - 20};
    if (total > area.least_count) drawing_.zoom_areas.push_back(area);
    add_time_axis(axis);
    for (const Multiprocessor& each : shown_) {
      const Rect strip = strip_of(each);
      drawing_.hits.push_back(
          {strip, fmt::format("SM {}: {}", each.number, replay::count_of(each.blocks.size(), "block"))});
      if (folded) {
        add_load(each);
      } else {
        for (const PlacedBlock& placed : each.blocks) add_block(each, placed, false);
      }
    }
    add_on_top(input_.selection.block, nullptr);
    for (const Finding& finding : input_.findings) {
      if (finding.launch != number_) continue;
      for (const replay::ThreadId thread : finding.threads) add_on_top(thread.block, &finding);
    }
  }

 private:
  [[nodiscard]] const RecordedBlock* find_block(std::uint64_t index) const {
    const auto found = std::ranges::lower_bound(launch_.blocks, index, {}, &RecordedBlock::index);
    return found != launch_.blocks.end() && found->index == index ? &*found : nullptr;
  }

  [[nodiscard]] Rect strip_of(const Multiprocessor& multiprocessor) const {
    return Rect{plot_.x + ((&multiprocessor - shown_.data()) * pitch_), plot_.y, pitch_, plot_.height}.inset(
        std::min(pitch_ / 12, 6.0F), 0);
  }

  [[nodiscard]] Rect rect_of(const Multiprocessor& multiprocessor, const PlacedBlock& placed) const {
    constexpr float least_height = 2;
    const RecordedBlock& block = launch_.blocks[placed.recorded];
    const auto y_at = [&](std::uint64_t time) {
      return plot_.y + ((plot_.height - least_height) * time / placement_.end_ns);
    };
    const Rect strip = strip_of(multiprocessor);
    const float width = strip.width / placement_.tracks;
    return {strip.x + (width * placed.track), y_at(block.start_ns), width,
            std::max(y_at(block.end_ns) - y_at(block.start_ns) - 0.5F, least_height)};
  }

  void add_numbers(Rect row, Rect axis) {
    label({axis.x, row.y, axis.width - 6, row.height}, "SM", font::note, theme_.text, Align::right);
    const float width = text_width(std::to_string(shown_.back().number), font::index) + 0.1F;
    for (std::size_t k = 0; k < shown_.size(); k += things_spanning(width + 8, pitch_)) {
      const Rect place{row.x + (k * pitch_), row.y, std::max(width, pitch_), row.height};
      if (place.right() > row.right()) break;
      label(place, std::to_string(shown_[k].number), font::index, theme_.text,
            pitch_ > width ? Align::centre : Align::left);
    }
  }

  void add_time_axis(Rect axis) {
    drawing_.add(Box{plot_, theme_.inset});
    const std::uint64_t ticks = plot_.height > 140 ? 4 : 1;
    for (std::uint64_t k = 0; k <= ticks; ++k) {
      const float y = plot_.y + ((plot_.height - 2) * k / ticks);
      drawing_.add(Line{{plot_.x - 3, y}, {plot_.right(), y}, {theme_.outline}});
      label({axis.x, std::clamp(y - 7, plot_.y - 2, plot_.bottom() - 14), axis.width - 6, 14},
            time_text(placement_.end_ns / ticks * k), font::note, theme_.muted, Align::right);
    }
  }

  void add_load(const Multiprocessor& multiprocessor) {
    Rect strip = strip_of(multiprocessor);
    for (const float load : multiprocessor.load) {
      Rect slice = strip.cut_top(plot_.height / time_slices);
      slice.width *= std::min(load / placement_.tracks, 1.0F);
      if (load > 0) drawing_.add(Box{slice, theme_.faint});
    }
  }

  void add_block(const Multiprocessor& multiprocessor, const PlacedBlock& placed, bool on_top) {
    const RecordedBlock& block = launch_.blocks[placed.recorded];
    const bool chosen = block.index == input_.selection.block;
    if (chosen && !on_top) return;
    const Rect rect = rect_of(multiprocessor, placed);
    const std::string name = replay::position_text(launch_.config.grid, block.index);
    if (rect.width < 10 || rect.height < 10) {
      drawing_.add(Box{rect, chosen ? theme_.accent : theme_.faint});
    } else {
      const Colour colour = chosen ? theme_.accent : theme_.muted;
      drawing_.add(Box{rect.inset(1, 0),
                       theme_.tint(colour),
                       {colour, chosen ? 2.5F : 1.25F, block_dash(block.index)},
                       4});
      for (const std::string& caption : {"block " + name, name}) {
        const Font type = rect.width > 70 ? font::heading : font::badge;
        if (text_width(caption, type) > rect.width - 3 || rect.height < type.size + 4) continue;
        drawing_.add(Text{rect.centre(), caption, type, theme_.text, Align::centre});
        break;
      }
    }
    drawing_.hits.push_back(
        {rect,
         fmt::format("block {} on SM {}\nfrom {} to {}, with probes", name, block.multiprocessor,
                     time_text(block.start_ns), time_text(block.end_ns)),
         block.index});
  }

  // The selected block and those of findings show however much is folded.
  void add_on_top(std::uint64_t index, const Finding* finding) {
    const RecordedBlock* block = find_block(index);
    if (block == nullptr) return;
    const auto home = std::ranges::find(shown_, block->multiprocessor, &Multiprocessor::number);
    if (home == shown_.end()) return;
    const PlacedBlock& placed =
        *std::ranges::find(home->blocks, block - launch_.blocks.data(), &PlacedBlock::recorded);
    const Rect rect = rect_of(*home, placed);
    if (finding == nullptr) {
      add_block(*home, placed, true);
      if (rect.width < 10) drawing_.add(Box{rect.inset(-2, -1), {}, {theme_.accent, 2}, 2});
      return;
    }
    drawing_.add(Box{rect, {}, {severity_colour(theme_, finding->severity()), 2}, 2});
    add_finding_mark(drawing_, theme_, {rect.centre().x, rect.y + 7}, *finding);
    drawing_.hits.push_back({.rect = rect,
                             .tooltip = fmt::format("block {} on SM {}\nhas a finding: {}",
                                                    replay::position_text(launch_.config.grid, index),
                                                    block->multiprocessor, to_string(finding->kind)),
                             .block = index});
  }

  const Placement& placement_;
  std::uint32_t number_ = input_.launch_index();
  const Launch& launch_ = input_.replay.launch(number_);
  std::span<const Multiprocessor> shown_;
  Rect plot_;
  float pitch_ = 0;
};

void add_unplaced_block(Drawing& drawing, const ViewInput& input, Rect rect, std::uint64_t block) {
  const Theme& theme = input.style.theme;
  const std::uint32_t launch = input.launch_index();
  const LaunchConfig& config = input.replay.launch(launch).config;
  const bool recorded = input.replay.is_recorded(launch, block);
  bool runs = false;
  for (std::uint32_t warp = 0; recorded && !runs && warp < config.warps_per_block(); ++warp)
    runs = input.replay.lanes_in(input.step, block, warp) != 0;
  const bool chosen = block == input.selection.block;
  const Stroke outline{chosen ? theme.accent : (recorded ? theme.muted : theme.outline), chosen ? 3 : 1.25F,
                       block_dash(block)};
  drawing.add(Box{rect, runs ? theme.tint(theme.accent) : Colour{}, outline, 6});
  const std::string name = replay::position_text(config.grid, block);
  add_label(drawing, input.style, rect, name, {runs ? Face::bold : Face::regular, 15},
            recorded ? theme.text : theme.faint, Align::centre);
  std::string tooltip =
      fmt::format("block {} {}", name, runs ? "takes this step" : "does not take this step");
  if (!recorded) tooltip = fmt::format("block {} ran, but was not recorded", name);
  const auto finding = std::ranges::find_if(input.findings, [&](const Finding& each) {
    return each.launch == launch && std::ranges::count(each.threads, block, &replay::ThreadId::block) != 0;
  });
  if (finding != input.findings.end()) {
    add_finding_mark(drawing, theme, {rect.right() - 4, rect.y + 3}, *finding);
    tooltip += fmt::format("\nhas a finding: {}", to_string(finding->kind));
  }
  drawing.hits.push_back({rect, std::move(tooltip), block});
}

}  // namespace

void add_blocks(Drawing& drawing, const ViewInput& input, Rect room, const RunOutline& outline) {
  const Placement& placement = outline.placements.at(input.launch_index());
  if (!placement.multiprocessors.empty()) return PlacementPainter(drawing, input, placement).paint(room);

  const Style& style = input.style;
  const Launch& launch = input.launch();
  const std::uint64_t blocks = launch.config.grid.count();
  Rect heading = room.cut_top(26);
  const std::string_view reason = input.replay.trace().device.kind == DeviceKind::cpu
                                      ? "This run was on the CPU device, which has no SMs. A GPU hands each "
                                        "block to one of its SMs, in no "
                                        "fixed order: record on one to see where."
                                      : "No block of this launch was recorded, so their SMs are not known.";
  const Font type = room.height > 200 ? font::label : font::note;
  room.cut_top(add_paragraph(drawing, style, room, reason, type, style.theme.muted) + 4);
  add_footnote(drawing, style, room, "Filled blocks take this step. Steps are one legal order, not times.");

  const float name_width =
      style.fonts.width(replay::position_text(launch.config.grid, blocks - 1), {Face::bold, 15});
  Size slot{std::max(name_width + 24, 44.0F), 34};
  const auto across = [&] { return static_cast<std::uint64_t>(room.width / slot.width); };
  const auto fitting = [&] { return across() * static_cast<std::uint64_t>(room.height / slot.height); };
  const Size least = slot;
  for (const float growth : {2.2F, 1.5F, 1.0F}) {
    slot = {least.width * growth, least.height * growth};
    if (fitting() >= blocks) break;
  }
  const Page page = choose_page(input.selection, "timeline blocks", blocks, fitting(), input.selection.block);
  add_pager(drawing, style, heading, page, "");
  add_label(drawing, style, heading, blocks_text(launch), font::heading, style.theme.text);
  for (std::uint64_t k = 0; k < page.size(); ++k) {
    const std::uint64_t row = k / across();
    const Rect place{room.x + (k % across() * slot.width), room.y + (row * slot.height), slot.width,
                     slot.height};
    add_unplaced_block(drawing, input, place.inset(3, 3), page.first + k);
  }
}

}  // namespace warpwalk::diagrams
