#include "visualizer/diagrams/threads_sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "visualizer/diagrams/pieces.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/record_index.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

constexpr float least_nested_thread = 7;
constexpr float least_height_with_threads = 60;
constexpr float block_title_height = 20;

Labeller axis_label(char axis) {
  return [axis](std::uint64_t at) { return at == 0 ? fmt::format("{}=0", axis) : std::to_string(at); };
}

void label_axes(Sheet& sheet) {
  sheet.column_label = axis_label('x');
  sheet.row_label = axis_label('y');
  sheet.layer_label = [](std::uint64_t z) { return fmt::format("z = {}", z); };
  sheet.noun = "y";
}

class BlockTiles {
 public:
  BlockTiles(Drawing& drawing, const ViewInput& input, const Digest& digest, ThreadMarks& marks)
      : drawing_(drawing),
        input_(input),
        theme_(input.style.theme),
        digest_(digest),
        marks_(marks),
        config_(marks.config()),
        grid_(lattice_of(config_.grid)) {}

  [[nodiscard]] std::string name(std::uint64_t block) const {
    return "block " + position_text(config_.grid, block);
  }

  [[nodiscard]] Fold fold(const Patch& patch) const {
    const BlocksDigest digest = digest_.blocks(input_.step, patch);
    if (digest.recorded == 0) return {theme_.inset};
    return {digest.finished == Portion::all ? theme_.border : theme_.tint(theme_.accent),
            static_cast<float>(digest.active_threads) /
                static_cast<float>(digest.recorded * config_.block.count())};
  }

  [[nodiscard]] Hit describe(const Patch& patch) const {
    const std::uint64_t blocks = grid_.count(patch);
    const BlocksDigest digest = digest_.blocks(input_.step, patch);
    std::string text = name(grid_.index(patch));
    if (blocks > 1) text += " to " + name(grid_.last_index(patch));
    if (digest.recorded == 0) {
      text += ", not recorded";
    } else {
      text += fmt::format("\n{} of {} threads run this line", with_commas(digest.active_threads),
                          with_commas(digest.recorded * config_.block.count()));
      if (digest.finished != Portion::none)
        text += digest.finished == Portion::all ? "\nall have finished" : "\nsome blocks have finished";
      if (digest.recorded < blocks)
        text += fmt::format("\n{} not recorded", count_of(blocks - digest.recorded, "block"));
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
    const bool finished = digest_.blocks(input_.step, at).finished == Portion::all;
    const Colour ground = finished ? theme_.border : Colour{};
    const std::optional<float> slot = nested_slot(rect);
    marks_.add_block_outline(rect, block, slot ? Colour{} : (chosen ? theme_.tint(theme_.accent) : ground));
    drawing_.hits.back().tooltip = describe(at).tooltip;
    if (slot) {
      add_label(drawing_, input_.style, rect.cut_top(block_title_height).inset(6, 0), name(block), font::note,
                theme_.text);
      const std::uint64_t columns = marks_.block_shape().width;
      marks_.add_threads({rect.centre().x - (*slot * static_cast<float>(columns) / 2), rect.y},
                         {*slot, *slot}, columns, block);
      return;
    }
    add_running_bar(rect.cut_bottom(6).inset(4, 1.5F), block);
    const std::string number = grid_.is_flat() ? std::to_string(block) : fmt::format("{},{}", at.x, at.y);
    if (rect.height >= 13 && input_.style.fonts.width(number, font::index) <= rect.width - 3)
      add_label(drawing_, input_.style, {rect.x, rect.y + 2, rect.width, rect.height}, number, font::index,
                theme_.text, Align::centre);
  }

 private:
  [[nodiscard]] bool number_fits(Rect rect) const {
    return input_.style.fonts.width(std::to_string(grid_.width - 1), font::index) + 8 <= rect.width;
  }

  [[nodiscard]] std::optional<float> nested_slot(Rect rect) const {
    const Lattice shape = marks_.block_shape();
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

  Drawing& drawing_;
  const ViewInput& input_;
  const Theme& theme_;
  const Digest& digest_;
  ThreadMarks& marks_;
  const LaunchConfig& config_;
  Lattice grid_;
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

}  // namespace

Sheet grid_sheet(Drawing& drawing, const ViewInput& input, const Digest& digest, ThreadMarks& marks) {
  const BlockTiles tiles(drawing, input, digest, marks);
  Sheet sheet{.key = "blocks",
              .lattice = lattice_of(marks.config().grid),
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
  if (!sheet.lattice.is_flat()) {
    label_axes(sheet);
    return sheet;
  }
  const float number = input.style.fonts.width(std::to_string(sheet.lattice.width - 1), font::index);
  sheet.readable = {std::max(number + 16, 34.0F), 28};
  sheet.largest = {sheet.readable.width + 10, 28};
  return sheet;
}

Sheet block_sheet(const ViewInput& input, ThreadMarks& marks) {
  const LaunchConfig& config = marks.config();
  const std::uint64_t block = input.selection.block;
  const std::uint64_t threads = config.block.count();
  std::vector<LaneMask> running(config.warps_per_block());
  for (std::uint32_t warp = 0; warp < running.size(); ++warp)
    running[warp] = input.replay.lanes_in(input.step, block, warp);

  Sheet sheet{.key = "threads",
              .lattice = marks.block_shape(),
              .focus = focus_thread(input),
              .least = 8,
              .readable = {9, 14},
              .largest = {44, 44},
              .flags = thread_flags(input, block),
              .selected = input.selection.thread};
  sheet.name = [&config, threads](std::uint64_t thread) {
    return "thread " + position_text(config.block, std::min(thread, threads - 1));
  };
  sheet.add_one = [&marks, block, threads](Rect rect, std::uint64_t thread) {
    if (thread < threads) marks.add_thread(rect, {block, static_cast<std::uint32_t>(thread)});
  };
  sheet.fold = [&marks, &theme = input.style.theme, running](const Patch& patch) {
    const auto [all, active] = count_threads(marks, running, patch);
    return all == 0 ? Fold{theme.panel}
                    : Fold{theme.tint(theme.accent), static_cast<float>(active) / static_cast<float>(all)};
  };
  sheet.describe = [&marks, running, name = sheet.name, shape = sheet.lattice](const Patch& patch) {
    const auto [all, active] = count_threads(marks, running, patch);
    return Hit{.tooltip = fmt::format("{} to {}\n{} of {} run this line", name(shape.index(patch)),
                                      name(shape.last_index(patch)), active, all)};
  };
  if (lattice_of(config.block).is_flat()) {
    sheet.noun = sheet.lattice.height > 1 ? "warps" : "threads";
    sheet.row_label = [](std::uint64_t warp) { return fmt::format("warp {}", warp); };
    sheet.row_note = [threads](std::uint64_t first) {
      return fmt::format("t{}–{}", first, std::min(first + warp_size, threads) - 1);
    };
    return sheet;
  }
  label_axes(sheet);
  if (running.size() > 1 && config.block.z == 1 && config.block.x <= warp_size)
    sheet.row_note = [](std::uint64_t first) { return fmt::format("warp {}", first / warp_size); };
  return sheet;
}

}  // namespace warpwalk
