#include "visualizer/diagrams/memory_shown.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::uint32_t steps_searched = 12;
constexpr std::uint64_t elements_sampled = 24;

// Judged by what the array comes to hold, so that cells keep their size from step to step.
void measure(const ViewInput& input, std::uint32_t launch, ShownArray& shown) {
  const Array& array = *shown.array;
  const std::uint32_t end = input.replay.end_step(launch);
  const std::uint64_t samples = std::min(array.length(), elements_sampled);
  std::size_t characters = 1;
  for (std::uint64_t k = 0; k < samples * array.element.fields.size() && k < 4 * elements_sampled; ++k) {
    const std::uint64_t element =
        (k % samples) * (array.length() - 1) / std::max<std::uint64_t>(samples - 1, 1);
    const replay::Cell cell =
        input.replay.memory().cell(array.space == Space::global ? end : end - 1, shown.id, element,
                                   static_cast<std::uint32_t>(k / samples));
    if (cell.status == replay::CellStatus::written)
      characters = std::max(characters, characters_wanted(cell.scalar, cell.bits));
  }
  const Fonts& fonts = input.style.fonts;
  shown.value_width = std::ceil(
      (fonts.width("0", font::index) * static_cast<float>(std::min<std::size_t>(characters, 12))) + 7);
  const float label = shown.slots() == 0 ? 0 : fonts.width(slot_label(array, shown.slots() - 1), font::index);
  const auto threads = static_cast<std::uint32_t>(input.replay.launch(launch).config.block.count());
  shown.least_width = std::ceil(
      std::max({shown.value_width, std::min(label, 110.0F), badge_width(input.style, threads - 1)}));
}

// Each array's page follows the nearest access to it: in this step, else shortly before, else shortly after.
void find_focus(const ViewInput& input, std::uint32_t launch, std::vector<ShownArray>& arrays) {
  const auto look_at = [&](std::uint32_t step) {
    if (std::ranges::all_of(arrays, [](const ShownArray& shown) { return shown.focus.has_value(); })) return;
    const std::vector<replay::Access> accesses = input.replay.memory().accesses(step, input.selection.block);
    for (ShownArray& shown : arrays) {
      if (shown.focus) continue;
      // The selected thread's access counts most, and a write more than a read.
      std::pair best(false, false);
      for (const replay::Access& access : accesses) {
        if (access.region != shown.id.region) continue;
        if (step == input.step) shown.accesses.push_back(access);
        const std::pair rank(access.thread.thread == input.selection.thread,
                             access.skipped || access.kind != replay::AccessKind::load);
        if (shown.focus && rank <= best) continue;
        best = rank;
        shown.focus = slot_at(*shown.array, access.offset);
      }
    }
  };
  const std::uint32_t before = std::min(steps_searched, input.step - input.replay.start_step(launch));
  const std::uint32_t after = std::min(steps_searched, input.replay.end_step(launch) - input.step);
  for (std::uint32_t k = 0; k <= before; ++k) look_at(input.step - k);
  for (std::uint32_t k = 1; k <= after; ++k) look_at(input.step + k);
}

}  // namespace

std::vector<ShownArray> gather_arrays(const ViewInput& input, const replay::LaunchSummary& summary,
                                      std::span<const SkippedAccess> skipped) {
  const std::uint32_t launch = input.launch_index();
  std::vector<ShownArray> arrays;
  for (const unsigned region : named_regions(input.replay, launch)) {
    ShownArray shown{.array = &array_in(input.replay, launch, region),
                     .summary = &summary,
                     .id = {region, {input.selection.block, input.selection.thread.value_or(0)}}};
    for (const SkippedAccess& each : skipped) {
      if (each.access.region == region) shown.skipped.push_back(each);
    }
    if (const std::optional<CellRef> cell = selected_cell_in(input.selection, region);
        cell && shown.array->space == Space::local && !input.selection.thread) {
      shown.id.owner.thread = cell->owner.thread;
    }
    shown.flags = slot_flags(input, *shown.array, shown.id);
    measure(input, launch, shown);
    arrays.push_back(std::move(shown));
  }
  find_focus(input, launch, arrays);
  for (ShownArray& shown : arrays) {
    for (const replay::Access& access : shown.accesses) {
      if (access.skipped) shown.skipped.push_back({input.step, access});
    }
    if (const std::optional<CellRef> cell = selected_cell_in(input.selection, shown.id.region))
      shown.focus = slot_at(*shown.array, offset_of(cell->address));
  }
  return arrays;
}

std::string slot_label(const Array& array, std::uint64_t slot) {
  const std::string& path = array.element.fields[slot % array.element.fields.size()].path;
  return array.extents.empty() ? path : std::to_string(slot / array.element.fields.size()) + path;
}

}  // namespace warpwalk::diagrams
