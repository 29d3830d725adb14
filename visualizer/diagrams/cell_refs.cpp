#include "visualizer/diagrams/cell_refs.hpp"

#include <algorithm>

#include "kernels/trace/events.hpp"

namespace warpwalk::diagrams {

CellRef bytes_ref(const Array& array, const replay::ArrayId& id, std::int64_t offset, std::uint64_t size) {
  CellRef cell{address_in(id.region, offset),
               static_cast<std::uint32_t>(std::min<std::uint64_t>(size, no_index))};
  if (array.space == Space::shared) cell.owner.block = id.owner.block;
  if (array.space == Space::local) cell.owner = id.owner;
  return cell;
}

CellRef elements_ref(const Array& array, const replay::ArrayId& id, std::int64_t first, std::uint64_t count) {
  return bytes_ref(array, id, first * array.element.size, count * array.element.size);
}

CellRef slots_ref(const Array& array, const replay::ArrayId& id, std::uint64_t first, std::uint64_t last) {
  const std::vector<Field>& fields = array.element.fields;
  const auto start = [&](std::uint64_t slot) {
    return (slot / fields.size() * array.element.size) + fields[slot % fields.size()].offset;
  };
  return bytes_ref(array, id, static_cast<std::int64_t>(start(first)),
                   start(last) + size_of(fields[last % fields.size()].scalar) - start(first));
}

std::uint64_t slot_at(const Array& array, std::int64_t offset) {
  if (offset < 0 || array.length() == 0) return 0;
  const std::vector<Field>& fields = array.element.fields;
  const std::uint64_t byte =
      std::min(static_cast<std::uint64_t>(offset), (array.length() * array.element.size) - 1);
  const auto after = std::ranges::upper_bound(fields, byte % array.element.size, {}, &Field::offset);
  return (byte / array.element.size * fields.size()) + std::max<std::uint64_t>(after - fields.begin(), 1) - 1;
}

bool lies_in_copy(const Array& array, const replay::ArrayId& id, const CellRef& cell) {
  return region_of(cell.address) == id.region &&
         bytes_ref(array, id, 0, 0).owner == bytes_ref(array, {id.region, cell.owner}, 0, 0).owner;
}

std::int64_t element_of(const Array& array, const CellRef& cell) {
  return position_in(array, offset_of(cell.address), 0).element;
}

std::optional<CellRef> selected_cell_in(const Selection& selection, unsigned region) {
  return selection.cell && region_of(selection.cell->address) == region ? selection.cell : std::nullopt;
}

}  // namespace warpwalk::diagrams
