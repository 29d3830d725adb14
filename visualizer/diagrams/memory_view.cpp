#include "visualizer/diagrams/memory_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/memory_array.hpp"
#include "visualizer/diagrams/pieces.hpp"

namespace warpwalk {
namespace {

constexpr std::array<Size, 4> cell_sizes{{{64, 46}, {52, 38}, {42, 32}, {35, 28}}};
constexpr float legend_height = 24;
constexpr std::uint64_t short_array = 16;
constexpr std::uint32_t steps_searched = 12;
constexpr std::uint64_t elements_sampled = 24;

// The nearest, for a byte outside the array.
std::uint64_t slot_at(const Array& array, std::int64_t offset) {
  const std::vector<Field>& fields = array.element.fields;
  const auto byte = static_cast<std::uint64_t>(std::max<std::int64_t>(offset, 0));
  const auto after = std::ranges::upper_bound(fields, byte % array.element.size, {}, &Field::offset);
  return (byte / array.element.size * fields.size()) + std::max<std::uint64_t>(after - fields.begin(), 1) - 1;
}

// Judged by what the array comes to hold, so that cells keep their size from step to step.
float least_width(const ViewInput& input, const ShownArray& shown, std::uint32_t launch) {
  const Array& array = *shown.array;
  const std::uint32_t end = input.replay.end_step(launch);
  const std::uint64_t samples = std::min(array.length(), elements_sampled);
  std::size_t characters = 1;
  for (std::uint64_t k = 0; k < samples * array.element.fields.size() && k < 4 * elements_sampled; ++k) {
    const std::uint64_t element =
        (k % samples) * (array.length() - 1) / std::max<std::uint64_t>(samples - 1, 1);
    const Cell cell = input.replay.memory().cell(array.space == Space::global ? end : end - 1, shown.id,
                                                 element, static_cast<std::uint32_t>(k / samples));
    if (cell.status == CellStatus::written)
      characters = std::max(characters, characters_wanted(cell.scalar, cell.bits));
  }
  const Fonts& fonts = input.style.fonts;
  const float value =
      fonts.width("0", font::index) * static_cast<float>(std::min<std::size_t>(characters, 12));
  const float label = shown.slots() == 0 ? 0 : fonts.width(slot_label(array, shown.slots() - 1), font::index);
  const auto threads = static_cast<std::uint32_t>(input.replay.launch(launch).config.block.count());
  return std::ceil(std::max({value + 7, std::min(label, 110.0F), badge_width(input.style, threads - 1)}));
}

// Each array's page follows the nearest access to it: in this step, else shortly before, else shortly after.
void find_focus(const ViewInput& input, std::uint32_t launch, std::vector<ShownArray>& arrays) {
  const auto look_at = [&](std::uint32_t step) {
    if (std::ranges::all_of(arrays, [](const ShownArray& shown) { return shown.focus.has_value(); })) return;
    const std::vector<Access> accesses = input.replay.memory().accesses(step, input.selection.block);
    for (ShownArray& shown : arrays) {
      if (shown.focus) continue;
      // The selected thread's access counts most, and a write more than a read.
      std::pair best(false, false);
      for (const Access& access : accesses) {
        if (access.region != shown.id.region) continue;
        if (step == input.step) shown.accesses.push_back(access);
        const std::pair rank(access.thread.thread == input.selection.thread,
                             access.skipped || access.kind != AccessKind::load);
        if (shown.focus && rank <= best) continue;
        best = rank;
        shown.focus = static_cast<std::uint64_t>(std::max<std::int64_t>(access.element, 0)) *
                      shown.array->element.fields.size();
      }
    }
  };
  const std::uint32_t before = std::min(steps_searched, input.step - input.replay.start_step(launch));
  const std::uint32_t after = std::min(steps_searched, input.replay.end_step(launch) - input.step);
  for (std::uint32_t k = 0; k <= before; ++k) look_at(input.step - k);
  for (std::uint32_t k = 1; k <= after; ++k) look_at(input.step + k);
}

std::vector<ShownArray> gather(const ViewInput& input, std::span<const SkippedAccess> skipped) {
  const std::uint32_t launch = input.replay.steps().at(input.step).launch;
  std::vector<ShownArray> arrays;
  for (const unsigned region : named_regions(input.replay, launch)) {
    ShownArray shown{.array = &array_in(input.replay, launch, region),
                     .id = {region, {input.selection.block, input.selection.thread.value_or(0)}}};
    for (const SkippedAccess& each : skipped) {
      if (each.access.region == region) shown.skipped.push_back(each);
    }
    if (const std::optional<CellRef> cell = selected_cell_in(input.selection, region);
        cell && shown.array->space == Space::local && !input.selection.thread) {
      shown.id.owner.thread = cell->owner.thread;
    }
    shown.least_width = least_width(input, shown, launch);
    arrays.push_back(std::move(shown));
  }
  find_focus(input, launch, arrays);
  for (ShownArray& shown : arrays) {
    for (const Access& access : shown.accesses) {
      if (access.skipped) shown.skipped.push_back({input.step, access});
    }
    if (const std::optional<CellRef> cell = selected_cell_in(input.selection, shown.id.region))
      shown.focus = slot_at(*shown.array, offset_of(cell->address));
  }
  return arrays;
}

// Deals out rows until the room is full, to the short arrays first. Returns whether every cell found a place.
bool share_rows(std::span<ShownArray> arrays, Size cell, Size room) {
  for (ShownArray& shown : arrays) {
    shown.fit(cell, room.width);
    room.height -= shown.height();
  }
  const auto deal_row = [&](ShownArray& shown) {
    if (shown.rows >= shown.rows_wanted() || room.height < shown.row_height()) return false;
    room.height += shown.height();
    ++shown.rows;
    room.height -= shown.height();
    return true;
  };
  for (ShownArray& shown : arrays) {
    for (bool dealt = shown.slots() <= short_array; dealt;) dealt = deal_row(shown);
  }
  for (bool dealt = true; dealt;) {
    dealt = false;
    for (ShownArray& shown : arrays) dealt = deal_row(shown) || dealt;
  }
  return room.height >= 0 && std::ranges::all_of(arrays, [](const ShownArray& shown) {
           return shown.rows >= shown.rows_wanted();
         });
}

// The largest cells that show everything; better still if no array has to wrap.
void choose_sizes(std::span<ShownArray> arrays, Size room) {
  for (const Size cell : cell_sizes) {
    if (share_rows(arrays, cell, room) &&
        std::ranges::all_of(arrays, [](const ShownArray& shown) { return shown.rows == 1; })) {
      return;
    }
  }
  for (const Size cell : cell_sizes) {
    if (share_rows(arrays, cell, room)) return;
  }
}

}  // namespace

Drawing draw_memory(const ViewInput& input, std::span<const SkippedAccess> skipped) {
  std::vector<ShownArray> arrays = gather(input, skipped);
  if (arrays.empty()) return draw_message(input.style, input.frame, "This kernel has no arrays to show.");

  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  Rect footer = room.cut_bottom(legend_height);
  float tallest = 0;
  float total = 0;
  for (ShownArray& shown : arrays) {
    shown.fit(cell_sizes.back(), room.width);
    tallest = std::max(tallest, shown.height());
    total += shown.height();
  }
  const auto touched = std::ranges::max_element(arrays, {}, [&](const ShownArray& shown) {
    return std::pair(selected_cell_in(input.selection, shown.id.region).has_value(), !shown.accesses.empty());
  });
  const Page page =
      choose_page(input.selection, "arrays", arrays.size(),
                  total <= room.height ? arrays.size() : static_cast<std::uint64_t>(room.height / tallest),
                  static_cast<std::uint64_t>(touched - arrays.begin()));
  add_pager(drawing, input.style, footer, page, "arrays");
  add_memory_legend(drawing, input.style, footer);

  const std::span<ShownArray> visible = std::span(arrays).subspan(page.first, page.size());
  choose_sizes(visible, room.size());
  float spare = room.height;
  for (const ShownArray& shown : visible) spare -= shown.height();
  for (const ShownArray& shown : visible) {
    add_array(drawing, input, shown, room.cut_top(shown.height()));
    room.cut_top(std::floor(std::min(spare / static_cast<float>(visible.size()), 22.0F)));
  }
  return drawing;
}

}  // namespace warpwalk
