#include "visualizer/diagrams/cell_refs.hpp"

#include <algorithm>

#include "kernels/trace/events.hpp"

namespace warpwalk {

CellRef bytes_ref(const Array& array, const ArrayId& id, std::int64_t offset, std::uint64_t size) {
  CellRef cell{address_in(id.region, offset),
               static_cast<std::uint32_t>(std::min<std::uint64_t>(size, no_index))};
  if (array.space == Space::shared) cell.owner.block = id.owner.block;
  if (array.space == Space::local) cell.owner = id.owner;
  return cell;
}

CellRef elements_ref(const Array& array, const ArrayId& id, std::int64_t first, std::uint64_t count) {
  return bytes_ref(array, id, first * array.element.size, count * array.element.size);
}

std::int64_t element_of(const Array& array, const CellRef& cell) {
  return spot_in(array, offset_of(cell.address), 0).element;
}

std::optional<CellRef> selected_cell_in(const Selection& selection, unsigned region) {
  return selection.cell && region_of(selection.cell->address) == region ? selection.cell : std::nullopt;
}

}  // namespace warpwalk
