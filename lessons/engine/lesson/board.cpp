#include "lessons/engine/lesson/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "lessons/engine/lesson/figures.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::lesson {
namespace {

constexpr float board_gap = 14;
constexpr float tray_margin = 8;

struct Tile {
  std::string face;                // A thread's number, or a cell's value.
  std::vector<std::string> below;  // Its variables' values, or its index.
  diagrams::Hit hit;
};

// A block's threads, or an array's cells.
struct Tray {
  std::string title;
  std::vector<Tile> tiles;
  std::optional<std::uint64_t> block;
  std::vector<std::string> row_names;  // Of Tile::below, for a block.
  std::uint64_t width = 0;             // 0 if it may wrap anywhere.
  bool starts_row = false;
};

std::string variable_text(const replay::Replay& replay, const BoardPlan& plan, replay::ThreadId thread,
                          const std::string& name) {
  const std::optional<Figure> value = variable_of(replay, plan.step, thread, name);
  return value ? to_string(*value) : "–";
}

// A variable that all threads agree on is said once, in `heading`.
std::vector<Tray> block_trays(const replay::Replay& replay, const BoardPlan& plan, std::string& heading) {
  const LaunchConfig& config = replay.launch(replay.steps().at(plan.step).launch).config;
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(config.block.count(), most_on_board));
  const bool is_flat = config.block.count() == config.block.x;
  std::vector<Tray> trays;
  for (const std::uint64_t block : plan.blocks) {
    Tray& tray = trays.emplace_back(Tray{.title = "Block " + replay::position_text(config.grid, block),
                                         .block = block,
                                         .width = is_flat ? 0 : config.block.x});
    tray.starts_row = config.grid.y > 1 && block % config.grid.x == 0;
    if (count < config.block.count()) tray.title += fmt::format(", the first {} threads", count);
    for (std::uint32_t thread = 0; thread < count; ++thread) {
      std::string face = is_flat ? fmt::format("t{}", thread) : replay::position_text(config.block, thread);
      std::erase_if(face, [](char c) { return c == ' ' || c == '(' || c == ')'; });
      tray.tiles.push_back(
          {face,
           {},
           {.tooltip = replay::thread_text(config, {block, thread}), .block = block, .thread = thread}});
    }
  }
  for (const std::string& name : plan.variables) {
    std::set<std::string> values;
    for (Tray& tray : trays) {
      tray.row_names.push_back(name);
      for (Tile& tile : tray.tiles)
        values.insert(
            tile.below.emplace_back(variable_text(replay, plan, {*tray.block, *tile.hit.thread}, name)));
    }
    if (values.size() != 1) continue;
    heading += fmt::format("{}{} = {}", heading.empty() ? "" : "    ", name, *values.begin());
    for (Tray& tray : trays) {
      tray.row_names.pop_back();
      for (Tile& tile : tray.tiles) tile.below.pop_back();
    }
  }
  return trays;
}

Tray array_tray(const replay::Replay& replay, const BoardPlan& plan, unsigned region) {
  const std::uint32_t launch = replay.steps().at(plan.step).launch;
  const Array& array = array_in(replay, launch, region);
  const Dim3 grid = replay.launch(launch).config.grid;
  const std::uint64_t count = std::min<std::uint64_t>(slot_count(array), most_on_board);
  Tray tray{.title = array.name, .width = plan.widths.contains(region) ? plan.widths.at(region) : 0};
  if (array.space == Space::shared)
    tray.title +=
        grid.count() > 1 ? ", shared by block " + replay::position_text(grid, plan.block) : ", shared";
  if (count < slot_count(array)) tray.title += fmt::format(", the first {} of {}", count, slot_count(array));
  tray.starts_row = tray.width == 0 && count > 2;
  for (std::uint64_t slot = 0; slot < count; ++slot) {
    const Figure cell = slot_figure(replay, plan.step, {region, {plan.block}}, slot);
    const bool is_fraction = cell.cell->has_value && std::trunc(cell.value.real) != cell.value.real;
    const std::vector<Field>& fields = array.element.fields;
    tray.tiles.push_back({is_fraction ? fmt::format("{:.3g}", cell.value.real) : to_string(cell),
                          {fmt::format("{}{}", slot / fields.size(), fields[slot % fields.size()].path)},
                          {.tooltip = cell.cell->name, .cell = cell.cell->ref}});
  }
  return tray;
}

class BoardPainter {
 public:
  BoardPainter(const diagrams::Style& style, AnswerKind kind, const Guess& guess, float unit)
      : style_(style),
        kind_(kind),
        guess_(guess),
        unit_(unit),
        face_{diagrams::Face::mono, std::clamp(std::round(unit * 0.42F), 12.0F, 26.0F)},
        small_{diagrams::Face::mono, std::clamp(std::round(unit * 0.3F), 11.0F, 17.0F)},
        title_{diagrams::Face::bold, std::clamp(std::round(unit * 0.36F), 14.0F, 20.0F)} {}

  // Its size is what the trays take.
  diagrams::Drawing paint(const std::string& heading, const std::vector<Tray>& trays, float width) {
    diagrams::Point next;
    if (!heading.empty()) {
      next.y = line_pitch(face_) + 6;
      add_label(drawing_, style_, {0, 0, width, line_pitch(face_)}, heading, face_, style_.theme.text);
    }
    float bottom = next.y;
    for (const Tray& tray : trays) {
      const Grid grid = grid_of(tray, width);
      if (next.x > 0 && (tray.starts_row || next.x + grid.size.width > width)) next = {0, bottom + board_gap};
      add_tray(tray, grid, next);
      bottom = std::max(bottom, next.y + grid.size.height);
      next.x += grid.size.width + board_gap;
    }
    drawing_.size = {width, bottom};
    return std::move(drawing_);
  }

  // How small the type may get before a row that wraps here is the lesser evil.
  [[nodiscard]] int breaks_rows_below() const { return breaks_below_; }

 private:
  struct Grid {
    diagrams::Size pitch;
    std::uint64_t columns = 1;
    float names = 0;  // The width of the rows' names.
    diagrams::Size size;
  };

  Grid grid_of(const Tray& tray, float room) {
    Grid grid{{unit_, unit_ + 4}};
    for (const Tile& tile : tray.tiles) {
      grid.pitch.width = std::max(grid.pitch.width, std::ceil(style_.fonts.width(tile.face, face_)) + 11);
      for (const std::string& text : tile.below)
        grid.pitch.width = std::max(grid.pitch.width, std::ceil(style_.fonts.width(text, small_)) + 6);
      grid.pitch.height = unit_ + 2 + (static_cast<float>(tile.below.size()) * (small_.size + 5));
    }
    for (const std::string& name : tray.row_names)
      grid.names = std::max(grid.names, style_.fonts.width(name, small_) + 10);
    const float margins = tray.block ? 2 * tray_margin : 0;
    const auto fitting =
        static_cast<std::uint64_t>(std::max((room - margins - grid.names) / grid.pitch.width, 1.0F));
    grid.columns = std::max<std::uint64_t>(tray.width != 0 ? tray.width : tray.tiles.size(), 1);
    if (grid.columns > fitting) {
      // Wrapping hides the shape of a table, and the parts of a short array belong together.
      if (tray.width != 0 || grid.columns <= 10 || fitting < 8) breaks_below_ = 30;
      grid.columns = std::bit_floor(fitting);
    }
    const std::uint64_t rows = (tray.tiles.size() + grid.columns - 1) / grid.columns;
    const float tiles_width = margins + grid.names + (grid.pitch.width * static_cast<float>(grid.columns));
    grid.size = {std::min(std::max(tiles_width, style_.fonts.width(tray.title, title_) + 1), room),
                 line_pitch(title_) + margins + (grid.pitch.height * static_cast<float>(rows))};
    return grid;
  }

  void add_tray(const Tray& tray, const Grid& grid, diagrams::Point corner) {
    const diagrams::Theme& theme = style_.theme;
    diagrams::Rect room{corner.x, corner.y, grid.size.width, grid.size.height};
    add_label(drawing_, style_, room.cut_top(line_pitch(title_)), tray.title, title_, theme.text);
    if (tray.block) {
      drawing_.add(
          diagrams::Box{room.inset(1, 1), {}, {theme.muted, 1.5F, diagrams::block_dash(*tray.block)}, 8});
      room = room.inset(tray_margin, tray_margin);
    }
    for (std::uint64_t k = 0; k < tray.tiles.size(); ++k) {
      const std::uint64_t row = k / grid.columns;
      diagrams::Rect place{room.x + grid.names + (grid.pitch.width * static_cast<float>(k % grid.columns)),
                           room.y + (grid.pitch.height * static_cast<float>(row)), grid.pitch.width,
                           grid.pitch.height};
      add_tile(tray.tiles[k], place.cut_top(unit_).inset(2, 2));
      for (std::size_t line = 0; line < tray.tiles[k].below.size(); ++line) {
        const diagrams::Rect strip = place.cut_top(small_.size + 5);
        add_label(drawing_, style_, strip, tray.tiles[k].below[line], small_,
                  tray.block ? theme.text : theme.muted, diagrams::Align::centre);
        if (tray.block && k % grid.columns == 0)
          add_label(drawing_, style_, {room.x, strip.y, grid.names, strip.height}, tray.row_names[line],
                    small_, theme.muted);
      }
    }
  }

  void add_tile(const Tile& tile, diagrams::Rect rect) {
    const diagrams::Theme& theme = style_.theme;
    diagrams::Hit hit = tile.hit;
    hit.rect = rect;
    const bool is_target = kind_ == (hit.thread ? AnswerKind::threads : AnswerKind::cells);
    const bool chosen =
        hit.thread ? guess_.threads.contains({*hit.block, *hit.thread}) : guess_.cells.contains(*hit.cell);
    diagrams::Box box{
        rect, is_target ? theme.panel : theme.inset, {is_target ? theme.accent : theme.outline, 1.5F}, 6};
    if (hit.thread)
      box = {rect, theme.tint(theme.thread(*hit.thread)), {theme.thread(*hit.thread), 1.5F}, rect.height / 2};
    if (chosen) box = {rect, theme.accent, {theme.text, 2.5F}, box.radius};
    drawing_.add(box);
    drawing_.add(diagrams::Text{rect.centre(), tile.face, face_, chosen ? theme.on_accent : theme.text,
                                diagrams::Align::centre});
    drawing_.hits.push_back(is_target ? std::move(hit) : diagrams::Hit{rect, hit.tooltip});
  }

  const diagrams::Style& style_;
  AnswerKind kind_;
  const Guess& guess_;
  float unit_;
  diagrams::Font face_;
  diagrams::Font small_;
  diagrams::Font title_;
  int breaks_below_ = std::numeric_limits<int>::max();
  diagrams::Drawing drawing_;
};

}  // namespace

diagrams::Drawing draw_board(const replay::Replay& replay, const AskedPrediction& prediction,
                             const Guess& guess, diagrams::Size frame, const diagrams::Style& style) {
  if (!prediction.board) return {frame};
  const BoardPlan& plan = *prediction.board;
  std::string heading;
  std::vector<Tray> trays = block_trays(replay, plan, heading);
  for (const unsigned region : plan.regions) {
    trays.push_back(array_tray(replay, plan, region));
    trays.back().starts_row = trays.back().starts_row || region == plan.regions.front();
  }
  constexpr int least_unit = 22;
  for (int unit = 66;; unit -= 4) {
    BoardPainter painter(style, prediction.kind, guess, static_cast<float>(unit));
    diagrams::Drawing drawing = painter.paint(heading, trays, frame.width);
    const bool fits = drawing.size.height <= frame.height && unit <= painter.breaks_rows_below();
    if (!fits && unit > least_unit) continue;
    drawing.size.height = std::max(drawing.size.height, frame.height);
    return drawing;
  }
}

bool toggle(Guess& guess, const diagrams::Hit& hit) {
  if (hit.thread && hit.block && guess.threads.erase({*hit.block, *hit.thread}) == 0)
    guess.threads.insert({*hit.block, *hit.thread});
  if (hit.cell && guess.cells.erase(*hit.cell) == 0) guess.cells.insert(*hit.cell);
  return hit.thread || hit.cell;
}

}  // namespace warpwalk::lesson
