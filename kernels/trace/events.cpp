#include "kernels/trace/events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/trace/packed_values.hpp"
#include "messages/files.hpp"

namespace warpwalk::inline trace {
namespace {

TypedValue typed(Scalar scalar, Bits bits) { return {scalar, truncate(bits, size_of(scalar))}; }

std::string field_text(const ElementPosition& position) {
  if (position.field != nullptr) return position.field->path;
  return position.byte == 0 ? "" : fmt::format("+{}", position.byte);
}

EventKind access_kind(SiteKind kind) {
  if (kind == SiteKind::atomic) return EventKind::atomic;
  return kind == SiteKind::load ? EventKind::load : EventKind::store;
}

void append_access(const Trace& trace, const Launch& launch, const Record& record, std::uint32_t lane,
                   Event event, std::vector<Event>& events) {
  const Kernel& kernel = trace.kernels.at(launch.kernel);
  const Site& site = kernel.sites[record.site];
  const Address start = record.columns[column::address][lane];
  const Array* array = find_array(trace, launch, start);
  if (array != nullptr && array->name.empty() && !event.skipped) return;

  const std::uint32_t size = size_of(site.scalar);
  const bool is_variable = array != nullptr && array->variable != no_index && !event.skipped;
  if (is_variable && site.kind == SiteKind::load) return;
  if (is_variable && site.kind == SiteKind::store) {
    const Variable& variable = kernel.variables.at(array->variable);
    event.name = variable.name;
    event.value = typed(scalar_at(array, start, site.scalar), record.columns[column::first_part][lane]);
    events.push_back(std::move(event));
    return;
  }

  event.kind = access_kind(site.kind);
  const std::uint32_t parts = site.kind == SiteKind::atomic ? 1 : site.parts;
  for (std::uint32_t part = 0; part < parts; ++part) {
    const Address address = start + (Address{part} * size);
    if (array != nullptr) {
      const ElementPosition position = position_in(*array, offset_of(address), size);
      event.name = array->name;
      event.space = array->space;
      event.index = position.element;
      event.field = field_text(position);
    }
    const Scalar scalar = scalar_at(array, address, site.scalar);
    if (site.kind == SiteKind::atomic) {
      event.operation = site.operation;
      event.old_value = typed(scalar, record.columns[column::old_value][lane]);
      event.operand = typed(scalar, record.columns[column::operand][lane]);
      event.value = typed(scalar, record.columns[column::new_value][lane]);
    } else {
      event.value = typed(scalar, record.columns.at(column::first_part + part)[lane]);
    }
    events.push_back(event);
  }
}

}  // namespace

const Site& checked_site(const Kernel& kernel, const Record& record) {
  if (record.site >= kernel.sites.size() || !has_right_columns(kernel.sites[record.site], record))
    throw InputError(msg::records_do_not_fit(kernel.name));
  return kernel.sites[record.site];
}

ElementPosition position_in(const Array& array, std::int64_t offset, std::uint32_t size) {
  const std::int64_t width = std::max<std::int64_t>(array.element.size, 1);
  ElementPosition position;
  position.element = (offset >= 0 ? offset : offset - width + 1) / width;
  position.byte = static_cast<std::uint32_t>(offset - (position.element * width));
  const std::vector<Field>& fields = array.element.fields;
  for (auto field = std::ranges::lower_bound(fields, position.byte, {}, &Field::offset);
       field != fields.end() && field->offset == position.byte && position.field == nullptr; ++field) {
    if (size_of(field->scalar) == size) position.field = &*field;
  }
  return position;
}

Scalar scalar_at(const Array* array, Address address, Scalar moved) {
  if (array == nullptr || array->name.empty()) return moved;
  const Field* field = position_in(*array, offset_of(address), size_of(moved)).field;
  const bool is_scratch = array->space == Space::shared && is_floating(moved);
  return field == nullptr || (is_scratch && !is_floating(field->scalar)) ? moved : field->scalar;
}

void append_events(const Trace& trace, const Launch& launch, const Record& record, std::uint32_t lane,
                   std::vector<Event>& events) {
  const Kernel& kernel = trace.kernels.at(launch.kernel);
  const Site& site = checked_site(kernel, record);
  const auto at = [&](std::size_t column) { return record.columns.at(column)[lane]; };
  Event event;
  event.place = site.place;
  event.skipped = has_lane(record.skipped, lane);
  switch (site.kind) {
    case SiteKind::load:
    case SiteKind::store:
    case SiteKind::atomic: append_access(trace, launch, record, lane, std::move(event), events); return;
    case SiteKind::set:
      event.name = kernel.variables.at(site.variable).name;
      event.value = typed(kernel.variables[site.variable].scalar, at(column::value));
      break;
    case SiteKind::branch:
      if (site.in_library) return;
      event.kind = EventKind::branch;
      event.value = typed(Scalar::boolean, at(column::value));
      break;
    case SiteKind::barrier:
      event.kind = EventKind::barrier;
      event.counts = record.column_count != 0;
      if (event.counts) event.value = typed(Scalar::boolean, at(column::value));
      break;
    case SiteKind::warp_barrier:
      event.kind = EventKind::barrier;
      event.of_warp = true;
      event.mask = static_cast<LaneMask>(at(column::mask));
      break;
    case SiteKind::fence: event.kind = EventKind::fence; break;
    case SiteKind::shuffle:
    case SiteKind::vote:
      event.kind = site.kind == SiteKind::shuffle ? EventKind::shuffle : EventKind::vote;
      event.mask = static_cast<LaneMask>(at(column::mask));
      event.operand = typed(site.scalar, at(column::given));
      event.value = typed(site.scalar, at(column::received));
      if (site.kind == SiteKind::shuffle)
        event.source_lane = static_cast<std::uint32_t>(at(column::source_lane));
      break;
    default: return;
  }
  events.push_back(std::move(event));
}

std::vector<std::vector<Event>> warp_events(const Trace& trace, const Launch& launch,
                                            const RecordedBlock& block, std::uint32_t warp) {
  const std::uint64_t threads = launch.config.block.count() - (std::uint64_t{warp} * warp_size);
  std::vector<std::vector<Event>> events(std::min<std::uint64_t>(threads, warp_size));
  RecordReader reader(block.warps.at(warp));
  for (Record record; reader.next(record);) {
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      if (lane >= events.size()) throw InputError(msg::thread_outside_block());
      append_unpacked_events(trace, launch, record, lane, events[lane]);
    });
  }
  return events;
}

std::string cell_text(const Array& array, std::int64_t offset, std::uint32_t size) {
  const ElementPosition position = position_in(array, offset, size);
  const bool inside = position.element >= 0 && static_cast<std::uint64_t>(position.element) < array.length();
  std::string indexes;
  std::int64_t rest = position.element;
  for (std::size_t k = array.extents.size(); inside && k-- > 1;) {
    const auto extent = static_cast<std::int64_t>(std::max<std::uint64_t>(array.extents[k], 1));
    indexes.insert(0, fmt::format("[{}]", rest % extent));
    rest /= extent;
  }
  if (!array.extents.empty() || position.element != 0 || array.length() != 1) {
    indexes.insert(0, fmt::format("[{}]", rest));
  }
  return array.name + indexes + field_text(position);
}

std::string value_text(const Trace& trace, const Launch& launch, TypedValue value) {
  if (value.scalar != Scalar::pointer) return format_value(value.scalar, value.bits);
  if (value.bits == 0) return "null";
  const Array* array = find_array(trace, launch, value.bits);
  if (array == nullptr) return "wild pointer";
  if (array->name.empty()) return "pointer";
  return "&" + cell_text(*array, offset_of(value.bits), 0);
}

}  // namespace warpwalk::inline trace
