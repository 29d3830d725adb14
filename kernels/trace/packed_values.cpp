#include "kernels/trace/packed_values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpwalk::inline trace {
namespace {

TypedValue part_of(Bits bits, std::int64_t byte, Scalar scalar) {
  return {scalar, truncate(bits >> (8 * byte), size_of(scalar))};
}

}  // namespace

std::vector<PackedValue> unpack(const Array* array, Address address, TypedValue moved) {
  if (array == nullptr || array->name.empty() || is_floating(moved.scalar)) return {};
  std::vector<PackedValue> values;
  const std::uint32_t size = size_of(moved.scalar);
  for (std::uint32_t byte = 0; byte < size; ++byte) {
    const std::int64_t offset = offset_of(address) + byte;
    for (std::uint32_t width = 1; width < size && byte + width <= size; width *= 2) {
      if (const Field* field = position_in(*array, offset, width).field)
        values.push_back({offset, part_of(moved.bits, byte, field->scalar)});
    }
  }
  const auto floats = [](const PackedValue& packed) { return is_floating(packed.value.scalar); };
  return values.size() > 1 && std::ranges::any_of(values, floats) ? values : std::vector<PackedValue>{};
}

std::vector<std::string> packed_texts(const Array& array, const std::vector<PackedValue>& values,
                                      std::string_view joint) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto& [offset, value] : values) {
    texts.push_back(fmt::format("{} {} {}", cell_text(array, offset, size_of(value.scalar)), joint,
                                format_value(value.scalar, value.bits)));
  }
  return texts;
}

void append_unpacked_events(const Trace& trace, const Launch& launch, const Record& record,
                            std::uint32_t lane, std::vector<Event>& events) {
  std::vector<Event> parts;
  append_events(trace, launch, record, lane, parts);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Event& whole = parts[part];
    const bool is_moved =
        !whole.skipped &&
        (whole.kind == EventKind::load || whole.kind == EventKind::store || whole.kind == EventKind::atomic);
    const Address address =
        is_moved ? record.columns[column::address][lane] + (part * size_of(whole.value.scalar)) : 0;
    const Array* array = find_array(trace, launch, address);
    const std::vector<PackedValue> values = unpack(array, address, whole.value);
    if (values.empty()) events.push_back(whole);
    for (const auto& [offset, value] : values) {
      const ElementPosition position = position_in(*array, offset, size_of(value.scalar));
      Event& event = events.emplace_back(whole);
      event.index = position.element;
      event.field = position.field->path;
      event.value = value;
      if (whole.kind != EventKind::atomic) continue;
      event.old_value = part_of(whole.old_value.bits, offset - offset_of(address), value.scalar);
      event.operand = part_of(whole.operand.bits, offset - offset_of(address), value.scalar);
    }
  }
}

}  // namespace warpwalk::inline trace
