#include "visualizer/diagrams/threads_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "visualizer/diagrams/pieces.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

constexpr float padding = 8;
constexpr float title_height = 24;
constexpr float legend_height = 26;
constexpr float block_gap = 10;

const char* status_text(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::active: return "runs this line";
    case ThreadStatus::idle: return "idle";
    case ThreadStatus::waiting: return "waits for others";
    case ThreadStatus::finished: return "finished";
    case ThreadStatus::cut_short: return "stopped early";
    case ThreadStatus::unrecorded: break;
  }
  return "not recorded";
}

class GridPainter {
 public:
  GridPainter(Drawing& drawing, const ViewInput& input)
      : drawing_(drawing),
        input_(input),
        style_(input.style),
        theme_(input.style.theme),
        launch_(input.replay.steps().at(input.step).launch),
        config_(input.replay.launch(launch_).config),
        threads_(static_cast<std::uint32_t>(config_.block.count())) {}

  float paint(Rect room) {
    room.cut_bottom(legend_height);
    float height = add_every_block(room);
    if (height == 0) height = add_selected_block(room);
    add_legend({room.x, room.y + height + 4, room.width, legend_height - 4});
    return height + legend_height;
  }

 private:
  // Shape and fill tell the states apart, so that they need no colour. Returns the colour for a number on it.
  Colour add_mark(Point centre, float radius, ThreadStatus status, Colour colour) {
    const Rect square = Rect{centre.x, centre.y, 0, 0}.inset(-radius * 0.92F, -radius * 0.92F);
    switch (status) {
      case ThreadStatus::active: drawing_.add(Circle{centre, radius, colour}); return theme_.ink_on(colour);
      case ThreadStatus::idle:
        drawing_.add(Circle{centre, radius - 0.75F, theme_.panel, {colour, 1.5F}});
        return theme_.text;
      case ThreadStatus::waiting:
        drawing_.add(Box{square, theme_.tint(colour), {colour, 1.5F}, 2});
        return theme_.text;
      case ThreadStatus::finished: drawing_.add(Circle{centre, radius, theme_.border}); return theme_.muted;
      case ThreadStatus::cut_short:
        drawing_.add(Box{square, theme_.error, {}, 2});
        return theme_.ink_on(theme_.error);
      case ThreadStatus::unrecorded: break;
    }
    drawing_.add(Box{square, {}, {theme_.faint, 1, Dash::dotted}, 2});
    return theme_.faint;
  }

  void add_thread(Rect slot, ThreadId id, const ThreadState& state) {
    const float radius = (std::min(slot.width, slot.height) / 2) - (slot.width > 26 ? 3.0F : 1.25F);
    if (input_.selection.block == id.block && input_.selection.thread == id.thread) {
      drawing_.add(Box{slot, theme_.tint(theme_.accent), {theme_.accent, 1.5F}, 4});
    }
    const Colour ink = add_mark(slot.centre(), radius, state.status, theme_.thread(id.thread));
    const std::string number = std::to_string(id.thread);
    const Font font{Face::bold, std::clamp(std::floor(radius * 1.1F), 11.0F, 17.0F)};
    // All or none of a block's threads show their number.
    if (style_.fonts.width(std::to_string(threads_ - 1), font) <= (2 * radius) - 2 && radius >= 7) {
      drawing_.add(Text{slot.centre(), number, font, ink, Align::centre});
    }
    seen_.at(static_cast<std::size_t>(state.status)) = true;
    std::string tooltip =
        fmt::format("{}: {}\nwarp {}, lane {}", thread_text(config_, id), status_text(state.status),
                    id.thread / warp_size, id.thread % warp_size);
    if (state.status == ThreadStatus::waiting) tooltip += fmt::format("\nat line {}", state.place.line);
    drawing_.hits.push_back({slot, std::move(tooltip), id.block, id.thread});
  }

  void add_warp(Point corner, Size slot, std::uint32_t columns, std::uint64_t block, std::uint32_t warp) {
    const std::vector<ThreadState> states = warp_state(input_.replay, input_.step, block, warp);
    for (std::uint32_t lane = 0; lane < states.size(); ++lane) {
      const std::uint32_t row = lane / columns;
      add_thread({corner.x + (static_cast<float>(lane % columns) * slot.width),
                  corner.y + (static_cast<float>(row) * slot.height), slot.width, slot.height},
                 {block, (warp * warp_size) + lane}, states[lane]);
    }
  }

  void add_outline(Rect rect, std::uint64_t block, Colour fill) {
    const bool chosen = block == input_.selection.block && config_.grid.count() > 1;
    const bool recorded = input_.replay.is_recorded(launch_, block);
    Stroke stroke{recorded ? theme_.muted : theme_.outline, 1.5F, block_dash(block)};
    if (chosen) stroke = {theme_.accent, 2, block_dash(block)};
    drawing_.add(Box{rect, fill, stroke, std::min(8.0F, rect.height / 4)});
    drawing_.hits.push_back(
        {rect,
         fmt::format("block {}{}", position_text(config_.grid, block), recorded ? "" : ", not recorded"),
         block});
  }

  [[nodiscard]] std::string block_title(std::uint64_t block) const {
    return "Block " + position_text(config_.grid, block);
  }

  // For blocks of one warp. Returns 0 if they do not all fit.
  float add_every_block(Rect room) {
    const std::uint64_t blocks = config_.grid.count();
    if (threads_ > warp_size || blocks > 64) return 0;
    const std::uint32_t columns = config_.block.y > 1 ? config_.block.x : std::min(threads_, 16U);
    const std::uint32_t rows = (threads_ + columns - 1) / columns;
    const float title = style_.fonts.width(block_title(blocks - 1), font::label);
    for (const float slot : {42.0F, 34.0F, 28.0F, 22.0F}) {
      const Size box{std::max(slot * static_cast<float>(columns), title) + (2 * padding),
                     (slot * static_cast<float>(rows)) + title_height + padding};
      auto across = static_cast<std::uint64_t>((room.width + block_gap) / (box.width + block_gap));
      if (across == 0) continue;
      if (config_.grid.y > 1) across = std::min<std::uint64_t>(across, config_.grid.x);
      const std::uint64_t down = (blocks + across - 1) / across;
      const float height = (static_cast<float>(down) * (box.height + block_gap)) - block_gap;
      // Large threads are not worth a second row of blocks.
      if (height > room.height || (down > 1 && slot > 28 && config_.grid.y == 1)) continue;
      for (std::uint64_t block = 0; block < blocks; ++block) {
        const std::uint64_t row = block / across;
        const Rect rect{room.x + (static_cast<float>(block % across) * (box.width + block_gap)),
                        room.y + (static_cast<float>(row) * (box.height + block_gap)), box.width, box.height};
        add_small_block(rect, block, slot, columns);
      }
      return height;
    }
    return 0;
  }

  void add_small_block(Rect rect, std::uint64_t block, float slot, std::uint32_t columns) {
    add_outline(rect, block, {});
    Rect inside = rect.inset(padding, 2);
    Rect title = inside.cut_top(title_height);
    title.cut_left(add_label(drawing_, style_, title, block_title(block), font::label, theme_.text) + 12);
    if (title.width > 60)
      add_label(drawing_, style_, title, "1 warp", font::note, theme_.muted, Align::right);
    add_warp({inside.x, inside.y}, {slot, slot}, columns, block, 0);
  }

  void add_block_row(Rect room) {
    const std::uint64_t blocks = config_.grid.count();
    const float pitch = std::max(style_.fonts.width(std::to_string(blocks - 1), font::index) + 16, 34.0F);
    add_label(drawing_, style_, room.cut_left(54), "Blocks", font::label, theme_.muted);
    const float pager = style_.fonts.width(fmt::format("{0}–{0} of {0}", blocks), font::note) + 72;
    const float width = static_cast<float>(blocks) * pitch <= room.width ? room.width : room.width - pager;
    const Page page =
        choose_page(input_.selection, "blocks", blocks,
                    static_cast<std::uint64_t>(std::max(width / pitch, 1.0F)), input_.selection.block);
    add_pager(drawing_, style_, room, page, "");
    for (std::uint64_t block = page.first; block < page.end; ++block) {
      const Rect rect = room.cut_left(pitch).inset(2.5F, 1);
      add_outline(rect, block, block == input_.selection.block ? theme_.tint(theme_.accent) : Colour{});
      add_label(drawing_, style_, rect, std::to_string(block), font::index, theme_.text, Align::centre);
    }
  }

  float add_selected_block(Rect room) {
    const float top = room.y;
    if (config_.grid.count() > 1) {
      add_block_row(room.cut_top(26));
      room.cut_top(6);
    }
    const std::uint64_t block = input_.selection.block;
    const std::uint32_t warps = config_.warps_per_block();
    const auto warp_label = [&](std::uint32_t warp) {
      return fmt::format("t{}–{}", warp * warp_size, std::min((warp + 1) * warp_size, threads_) - 1);
    };
    const float name_width = style_.fonts.width(fmt::format("warp {}", warps - 1), font::note) + 8;
    const float range_width = style_.fonts.width(warp_label(warps - 1), font::note) + 6;
    const float slot = std::min((room.width - (2 * padding) - name_width - range_width) /
                                    static_cast<float>(std::min(threads_, warp_size)),
                                26.0F);
    const float pitch = std::max(slot, 16.0F) + 1;
    const auto fitting =
        static_cast<std::uint64_t>(std::max((room.height - title_height - padding - 4) / pitch, 1.0F));
    const Page page =
        choose_page(input_.selection, "warps", warps, fitting, focus_thread(input_) / warp_size);

    const auto rows = static_cast<float>(std::min<std::uint64_t>(fitting, warps));
    const Rect rect = room.cut_top(title_height + padding + 4 + (rows * pitch));
    add_outline(rect, block, {});
    Rect inside = rect.inset(padding, 4);
    Rect title = inside.cut_top(title_height);
    inside.cut_top(2);
    add_pager(drawing_, style_, title, page, "warps");
    add_label(drawing_, style_, title, fmt::format("{}, {}", block_title(block), count_of(warps, "warp")),
              font::label, theme_.text);
    for (auto warp = static_cast<std::uint32_t>(page.first); warp < page.end; ++warp) {
      Rect row = inside.cut_top(pitch);
      add_label(drawing_, style_, row.cut_left(name_width), fmt::format("warp {}", warp), font::note,
                theme_.text);
      add_label(drawing_, style_, row.cut_left(range_width), warp_label(warp), font::note, theme_.muted);
      add_warp({row.x, row.y}, {slot, pitch}, warp_size, block, warp);
    }
    return rect.bottom() - top;
  }

  void add_legend(Rect room) {
    for (std::size_t k = 0; k < seen_.size(); ++k) {
      const auto status = static_cast<ThreadStatus>(k);
      if (status > ThreadStatus::finished && !seen_.at(k)) continue;
      if (room.width < 20 + style_.fonts.width(status_text(status), font::note)) return;
      add_mark(room.cut_left(14).centre(), 6.5F, status, theme_.muted);
      room.cut_left(5);
      room.cut_left(add_label(drawing_, style_, room, status_text(status), font::note, theme_.muted) + 16);
    }
  }

  Drawing& drawing_;
  const ViewInput& input_;
  const Style& style_;
  const Theme& theme_;
  std::uint32_t launch_;
  const LaunchConfig& config_;
  std::uint32_t threads_;
  std::array<bool, static_cast<std::size_t>(ThreadStatus::unrecorded) + 1> seen_{};
};

}  // namespace

float add_grid(Drawing& drawing, const ViewInput& input, Rect room) {
  return GridPainter(drawing, input).paint(room.inset(1, 0));
}

}  // namespace warpwalk
