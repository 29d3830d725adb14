#include "visualizer/diagrams/threads_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float padding = 8;
constexpr float title_height = 24;
constexpr float grid_legend_height = 26;
constexpr float block_gap = 10;
constexpr float least_block_height = 72;
constexpr std::uint64_t most_whole_blocks = 64;
constexpr double most_magnified_blocks = 4;

constexpr float least_nested_thread = 7;
constexpr float least_height_with_threads = 60;
constexpr float block_title_height = 20;

Labeller axis_label(char axis) {
  return [axis](std::uint64_t at) { return at == 0 ? fmt::format("{}=0", axis) : std::to_string(at); };
}

void label_axes(Viewport& viewport) {
  viewport.column_label = axis_label('x');
  viewport.row_label = axis_label('y');
  viewport.layer_label = [](std::uint64_t z) { return fmt::format("z = {}", z); };
  viewport.noun = "y";
}

class BlockTiles : ViewPainter {
 public:
  BlockTiles(Drawing& drawing, const ViewInput& input, const replay::LaunchSummary& summary,
             ThreadMarks& marks)
      : ViewPainter(drawing, input), summary_(summary), marks_(marks) {}

  [[nodiscard]] std::string name(std::uint64_t block) const {
    return "block " + replay::position_text(config_.grid, block);
  }

  [[nodiscard]] Fold fold(const Patch& patch) const {
    const replay::BlocksSummary summary = summary_.blocks(input_.step, patch);
    if (summary.recorded == 0) return {theme_.inset};
    return {summary.finished == replay::Portion::all ? theme_.border : theme_.tint(theme_.accent),
            static_cast<float>(summary.active_threads) /
                static_cast<float>(summary.recorded * config_.block.count())};
  }

  [[nodiscard]] Hit describe(const Patch& patch) const {
    const std::uint64_t blocks = grid_.count(patch);
    const replay::BlocksSummary summary = summary_.blocks(input_.step, patch);
    std::string text = name(grid_.index(patch));
    if (blocks > 1) text += " to " + name(grid_.last_index(patch));
    if (summary.recorded == 0) {
      text += ", not recorded";
    } else {
      text += fmt::format("\n{} of {} threads run this line", with_commas(summary.active_threads),
                          with_commas(summary.recorded * config_.block.count()));
      if (summary.finished != replay::Portion::none)
        text +=
            summary.finished == replay::Portion::all ? "\nall have finished" : "\nsome blocks have finished";
      if (summary.recorded < blocks)
        text += fmt::format("\n{} not recorded", replay::count_of(blocks - summary.recorded, "block"));
    }
    return {.tooltip = std::move(text), .block = grid_.index(patch)};
  }

  void add(Rect rect, std::uint64_t block) const {
    const bool chosen = block == input_.selection.block;
    const Patch at = grid_.at(block);
    if (std::min(rect.width, rect.height) < 20 || (grid_.is_flat() && !number_fits(rect))) {
      add_fold(drawing_, theme_, rect.inset(0.75F, 0.75F), fold(at));
      if (chosen) drawing_.add(Box{rect, {}, {theme_.text, 2}, 2});
      drawing_.hits.push_back(describe(at));
      drawing_.hits.back().rect = rect;
      return;
    }
    rect = rect.inset(2.5F, grid_.is_flat() ? 1 : 2.5F);
    const bool finished = summary_.blocks(input_.step, at).finished == replay::Portion::all;
    const Colour ground = finished ? theme_.border : Colour{};
    const std::optional<float> slot = nested_slot(rect);
    marks_.add_block_outline(rect, block, slot ? Colour{} : (chosen ? theme_.tint(theme_.accent) : ground));
    drawing_.hits.back().tooltip = describe(at).tooltip;
    if (slot) {
      label(rect.cut_top(block_title_height).inset(6, 0), name(block), font::note, theme_.text);
      const std::uint64_t columns = marks_.block_shape().width;
      marks_.add_threads({rect.centre().x - (*slot * static_cast<float>(columns) / 2), rect.y},
                         {*slot, *slot}, columns, block);
      return;
    }
    add_running_bar(rect.cut_bottom(6).inset(4, 1.5F), block);
    const std::string number = grid_.is_flat() ? std::to_string(block) : fmt::format("{},{}", at.x, at.y);
    if (rect.height >= 13 && text_width(number, font::index) <= rect.width - 3)
      label({rect.x, rect.y + 2, rect.width, rect.height}, number, font::index, theme_.text, Align::centre);
  }

 private:
  [[nodiscard]] bool number_fits(Rect rect) const {
    return text_width(std::to_string(grid_.width - 1), font::index) + 8 <= rect.width;
  }

  [[nodiscard]] std::optional<float> nested_slot(Rect rect) const {
    const IndexSpace shape = marks_.block_shape();
    const float slot = std::min(
        {(rect.width - 8) / static_cast<float>(shape.width),
         (rect.height - block_title_height - 4) / static_cast<float>(shape.height * shape.layers), 56.0F});
    return slot >= least_nested_thread && rect.height >= least_height_with_threads ? std::optional(slot)
                                                                                   : std::nullopt;
  }

  // As long as the share of its threads that run.
  void add_running_bar(Rect bar, std::uint64_t block) const {
    const float share = fold(grid_.at(block)).filled;
    if (share > 0) drawing_.add(Box{bar.cut_left(std::max(bar.width * share, 2.0F)), theme_.accent, {}, 1});
  }

  const replay::LaunchSummary& summary_;
  ThreadMarks& marks_;
  const LaunchConfig& config_ = marks_.config();
  IndexSpace grid_ = replay::index_space_of(config_.grid);
};

// How many of a patch's threads there are, and how many of them run.
std::pair<std::uint64_t, std::uint64_t> count_threads(const ThreadMarks& marks,
                                                      std::span<const LaneMask> running, const Patch& patch) {
  std::pair<std::uint64_t, std::uint64_t> counts;
  marks.block_shape().for_each(patch, [&](std::uint64_t thread) {
    if (thread >= marks.config().block.count()) return;
    ++counts.first;
    if (has_lane(running[thread / warp_size], thread % warp_size)) ++counts.second;
  });
  return counts;
}

// Both viewports refer to their arguments. A block that has room for them shows its threads.
Viewport grid_viewport(Drawing& drawing, const ViewInput& input, const replay::LaunchSummary& summary,
                       ThreadMarks& marks) {
  const BlockTiles tiles(drawing, input, summary, marks);
  Viewport viewport{.key = "blocks",
                    .space = replay::index_space_of(marks.config().grid),
                    .focus = input.selection.block,
                    .least = 7,
                    .readable = {26, 26},
                    .largest = {52, 44},
                    .flags = block_flags(input),
                    .selected = input.selection.block,
                    .add_one = [tiles](Rect rect, std::uint64_t block) { tiles.add(rect, block); },
                    .fold = [tiles](const Patch& patch) { return tiles.fold(patch); },
                    .describe = [tiles](const Patch& patch) { return tiles.describe(patch); },
                    .name = [tiles](std::uint64_t block) { return tiles.name(block); }};
  if (!viewport.space.is_flat()) {
    label_axes(viewport);
    return viewport;
  }
  const float number = input.style.fonts.width(std::to_string(viewport.space.width - 1), font::index);
  viewport.readable = {std::max(number + 16, 34.0F), 28};
  viewport.largest = {viewport.readable.width + 10, 28};
  return viewport;
}

// Of the selected block.
Viewport block_viewport(const ViewInput& input, ThreadMarks& marks) {
  const LaunchConfig& config = marks.config();
  const std::uint64_t block = input.selection.block;
  const std::uint64_t threads = config.block.count();
  std::vector<LaneMask> running(config.warps_per_block());
  for (std::uint32_t warp = 0; warp < running.size(); ++warp)
    running[warp] = input.replay.lanes_in(input.step, block, warp);

  Viewport viewport{.key = "threads",
                    .space = marks.block_shape(),
                    .focus = focus_thread(input),
                    .least = 8,
                    .readable = {9, 14},
                    .largest = {44, 44},
                    .flags = thread_flags(input, block),
                    .selected = input.selection.thread};
  viewport.name = [&config, threads](std::uint64_t thread) {
    return "thread " + replay::position_text(config.block, std::min(thread, threads - 1));
  };
  viewport.add_one = [&marks, block, threads](Rect rect, std::uint64_t thread) {
    if (thread < threads) marks.add_thread(rect, {block, static_cast<std::uint32_t>(thread)});
  };
  viewport.fold = [&marks, &theme = input.style.theme, running](const Patch& patch) {
    const auto [all, active] = count_threads(marks, running, patch);
    return all == 0 ? Fold{theme.panel}
                    : Fold{theme.tint(theme.accent), static_cast<float>(active) / static_cast<float>(all)};
  };
  viewport.describe = [&marks, running, name = viewport.name, shape = viewport.space](const Patch& patch) {
    const auto [all, active] = count_threads(marks, running, patch);
    return Hit{.tooltip = fmt::format("{} to {}\n{} of {} run this line", name(shape.index(patch)),
                                      name(shape.last_index(patch)), active, all)};
  };
  if (replay::index_space_of(config.block).is_flat()) {
    viewport.noun = viewport.space.height > 1 ? "warps" : "threads";
    viewport.row_label = [](std::uint64_t warp) { return fmt::format("warp {}", warp); };
    viewport.row_note = [threads](std::uint64_t first) {
      return fmt::format("t{}–{}", first, std::min(first + warp_size, threads) - 1);
    };
    return viewport;
  }
  label_axes(viewport);
  if (running.size() > 1 && config.block.z == 1 && config.block.x <= warp_size)
    viewport.row_note = [](std::uint64_t first) { return fmt::format("warp {}", first / warp_size); };
  return viewport;
}

class GridPainter : ViewPainter {
 public:
  GridPainter(Drawing& drawing, const ViewInput& input, const replay::LaunchSummary& summary)
      : ViewPainter(drawing, input), summary_(summary), marks_(drawing, input) {}

  float paint(Rect room) {
    room.cut_bottom(grid_legend_height);
    float bottom = add_every_block(room);
    if (bottom == 0) bottom = grid_.count() == 1 ? add_selected_block(room) : add_grid_and_block(room);
    marks_.add_legend({room.x, bottom + 4, room.width, grid_legend_height - 4});
    return bottom - room.y + grid_legend_height;
  }

 private:
  [[nodiscard]] std::string block_title(std::uint64_t block) const {
    return "Block " + replay::position_text(config_.grid, block);
  }

  // Each of the add_ functions below returns its bottom edge; this one 0 if the blocks do not all fit.
  float add_every_block(Rect room) {
    const std::uint64_t threads = config_.block.count();
    const bool flat = replay::index_space_of(config_.block).is_flat();
    if (grid_.count() > most_whole_blocks || grid_.layers > 1 || config_.block.z > 1 ||
        (flat ? threads > warp_size : grid_.count() == 1)) {
      return 0;
    }
    const std::uint64_t columns = flat ? std::min<std::uint64_t>(threads, 16) : config_.block.x;
    const float title = text_width(block_title(grid_.count() - 1), font::label);
    for (const float slot : {56.0F, 42.0F, 34.0F, 28.0F, 22.0F, 18.0F}) {
      const Size box{std::max(slot * static_cast<float>(columns), title) + (2 * padding),
                     (slot * static_cast<float>(divide_up(threads, columns))) + title_height + padding};
      auto across = static_cast<std::uint64_t>((room.width + block_gap) / (box.width + block_gap));
      if (across < (grid_.is_flat() ? 1 : grid_.width) || (slot > 42 && room.width < 800)) continue;
      if (!grid_.is_flat()) across = grid_.width;
      const std::uint64_t down = divide_up(grid_.count(), across);
      const float height = (static_cast<float>(down) * (box.height + block_gap)) - block_gap;
      // Large threads are not worth a second row of blocks.
      if (height > room.height || (down > 1 && slot > 28 && grid_.is_flat())) continue;
      for (std::uint64_t block = 0; block < grid_.count(); ++block) {
        const std::uint64_t row = block / across;
        const Rect rect{room.x + (static_cast<float>(block % across) * (box.width + block_gap)),
                        room.y + (static_cast<float>(row) * (box.height + block_gap)), box.width, box.height};
        add_small_block(rect, block, slot, columns);
      }
      return room.y + height;
    }
    return 0;
  }

  void add_small_block(Rect rect, std::uint64_t block, float slot, std::uint64_t columns) {
    marks_.add_block_outline(rect, block, {});
    Rect inside = rect.inset(padding, 2);
    Rect title = inside.cut_top(title_height);
    title.cut_left(label(title, block_title(block), font::label, theme_.text) + 12);
    if (title.width > 60)
      label(title, replay::count_of(config_.warps_per_block(), "warp"), font::note, theme_.muted,
            Align::right);
    marks_.add_threads({inside.x, inside.y}, {slot, slot}, columns, block);
  }

  float add_blocks(const Viewport& viewport, Rect room) {
    Rect heading = room.cut_top(title_height);
    const ViewportLayout layout = lay_out_viewport(viewport, style_, input_.selection, room);
    heading.cut_left(label(heading, "Blocks", font::label, theme_.muted) + 12);
    add_viewport(drawing_, style_, viewport, layout, heading);
    return layout.bottom();
  }

  float add_grid_and_block(Rect room) {
    Viewport viewport = grid_viewport(drawing_, input_, summary_, marks_);
    const std::optional<Extent> zoom = zoom_of(input_.selection, viewport.key, static_cast<double>(no_index));
    // Zoomed in on a few blocks, the grid takes all the room, and each of them shows its threads.
    if (zoom && zoom->count <= most_magnified_blocks &&
        zoom->count < static_cast<double>(std::max(grid_.width, grid_.height))) {
      viewport.largest = {room.height, room.height};
      return add_blocks(viewport, room);
    }
    if (!grid_.is_flat()) {
      const float bottom = add_blocks(viewport, room.cut_left(room.width * 0.4F));
      room.cut_left(block_gap);
      return std::max(bottom, add_selected_block(room));
    }
    Rect row{room.x + 54, room.y, room.width - 54, viewport.largest.height};
    if (const ViewportLayout all = lay_out_viewport(viewport, style_, {}, row); !all.overview && !zoom) {
      label({room.x, row.y, 54, row.height}, "Blocks", font::label, theme_.muted);
      add_viewport(drawing_, style_, viewport, all, row);
      room.cut_top(row.height + 6);
      return add_selected_block(room);
    }
    if (zoom) viewport.column_label = [](std::uint64_t block) { return std::to_string(block); };
    const float bottom = add_blocks(viewport, room);
    room.cut_top(bottom - room.y + 6);
    return room.height < least_block_height ? bottom : add_selected_block(room);
  }

  float add_selected_block(Rect room) {
    const std::uint64_t block = input_.selection.block;
    Rect inside = room.inset(padding, 4);
    Rect title = inside.cut_top(title_height);
    inside.cut_bottom(2);
    const Viewport viewport = block_viewport(input_, marks_);
    const ViewportLayout layout = lay_out_viewport(viewport, style_, input_.selection, inside);
    room.height = layout.bottom() + 6 - room.y;
    marks_.add_block_outline(room, block, {});
    const std::string words =
        fmt::format("{}, {}", block_title(block), replay::count_of(config_.warps_per_block(), "warp"));
    title.cut_left(
        label({title.x, title.y, title.width - 30, title.height}, words, font::label, theme_.text) + 6);
    add_viewport(drawing_, style_, viewport, layout, title);
    return room.bottom();
  }

  const replay::LaunchSummary& summary_;
  ThreadMarks marks_;
  const LaunchConfig& config_ = marks_.config();
  IndexSpace grid_ = replay::index_space_of(config_.grid);
};

}  // namespace

float add_grid(Drawing& drawing, const ViewInput& input, const replay::LaunchSummary& summary, Rect room) {
  return GridPainter(drawing, input, summary).paint(room.inset(1, 0));
}

}  // namespace warpwalk::diagrams
