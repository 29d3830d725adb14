#include "kernels/launch/buffer_table.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "kernels/base/mapped.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

constexpr std::uint64_t largest_total = 2 * data::largest_buffer;

std::set<Scalar> scalars_in(const Layout& layout) {
  std::set<Scalar> scalars;
  for (const Field& field : layout.fields) scalars.insert(field.scalar);
  return scalars;
}

// Floats may be passed as float4, or anything as bytes. Floats passed as doubles are a slip that gives
// nonsense.
bool may_be_viewed_as(const Layout& element, const Layout& view) {
  return view.size == 1 || scalars_in(element) == scalars_in(view);
}

}  // namespace

void BufferTable::declare(const std::string& name, const spec::InputValue& definition,
                          spec::Formula contents) {
  if (has(name)) definition.fail(msg::buffer_name_taken(name));
  entries_.push_back({definition, std::move(contents), {.name = name}});
}

bool BufferTable::has(const std::string& name) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.array.name == name; });
}

void BufferTable::make(Entry& entry, const Layout& element) {
  Array& array = entry.array;
  entry.definition.blame([&] {
    if (unfilled_ != nullptr) {
      entry.lazy = lazy_contents(entry.contents, element, *context_);
    } else {
      array.initial = make_contents(entry.contents, element, *context_);
    }
  });
  array.element = element;
  array.size = unfilled_ != nullptr ? entry.lazy.size : array.initial.bytes.size();
  array.extents = {array.length()};
  entry.is_made = true;
  total_size_ += array.initial.bytes.size();
  if (total_size_ > largest_total) entry.definition.fail(msg::buffers_too_large(largest_total >> 20));
}

BufferTable::Pointer BufferTable::point(const spec::Formula& formula, const Layout& pointee) {
  const bool has_offset = formula.kind == spec::Formula::Kind::operation && formula.text == "+";
  if (has_offset) {
    const Pointer base = point(formula.items[0], pointee);
    const std::int64_t offset = to_integer(evaluate(formula.items[1], context_->names));
    if (offset < 0 || std::cmp_greater(offset, base.length))
      throw InputError(msg::offset_outside_buffer(offset, base.length));
    const auto skipped = static_cast<std::uint64_t>(offset);
    return {base.address + (skipped * pointee.size), base.length - skipped};
  }
  if (formula.text == "null" || formula.text == "nullptr") return {};

  const auto entry = std::ranges::find(entries_, formula.text, [](const Entry& e) { return e.array.name; });
  if (formula.kind != spec::Formula::Kind::name || entry == entries_.end()) {
    if (formula.text.ends_with(".csv") || formula.text.ends_with(".npy"))
      throw InputError(msg::file_needs_at(formula.text));
    auto names = mapped<std::string>(entries_, [](const Entry& e) { return e.array.name; });
    if (formula.kind != spec::Formula::Kind::name) names.clear();
    throw InputError(msg::pointer_needs_array(pointee.name, formula.text, names));
  }
  if (!entry->is_made) make(*entry, pointee);
  const Array& array = entry->array;
  if (!may_be_viewed_as(array.element, pointee))
    throw InputError(msg::wrong_element_type(array.name, array.element.name, pointee.name));
  const auto number = static_cast<unsigned>(entry - entries_.begin());
  return {address_in(first_device_region + number), array.size / pointee.size};
}

std::vector<Array> BufferTable::finish() {
  std::vector<Array> arrays;
  for (Entry& entry : entries_) {
    if (!entry.is_made) entry.definition.fail(msg::unused_buffer());
    arrays.push_back(std::move(entry.array));
    if (unfilled_ == nullptr) continue;
    const auto read = [definition = entry.definition, lazy = entry.lazy](std::uint64_t offset,
                                                                         std::span<std::uint8_t> into) {
      definition.blame([&] { lazy.read(offset, into); });
    };
    unfilled_->push_back({entry.lazy.size, read});
  }
  return arrays;
}

}  // namespace warpwalk::launch
