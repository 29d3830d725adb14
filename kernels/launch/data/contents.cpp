#include "kernels/launch/data/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/launch/data/data_file.hpp"
#include "messages/data.hpp"

namespace warpwalk::data {
namespace {

[[noreturn]] void too_large(std::uint64_t most) { throw InputError(msg::buffer_too_large(most >> 20)); }

// Lays numbers out as elements, member by member.
class ElementWriter {
 public:
  explicit ElementWriter(const Layout& element) : element_(&element) {}

  void reserve(std::uint64_t length) { bytes_.resize(length * element_->size); }

  [[nodiscard]] Scalar next_scalar() const { return element_->fields[member_].scalar; }

  void add(const spec::Number& number) {
    const Field& field = element_->fields[member_];
    if (field.scalar == Scalar::pointer && number.real != 0)
      throw InputError(msg::pointer_in_element(element_->name));
    if (start_ == bytes_.size()) {
      if (start_ + element_->size > largest_buffer) too_large(largest_buffer);
      bytes_.resize(start_ + element_->size);
    }
    write_bits(bytes_, start_ + field.offset, size_of(field.scalar), to_bits(number, field.scalar));
    if (++member_ < element_->fields.size()) return;
    member_ = 0;
    start_ += element_->size;
  }

  Contents finish() {
    if (member_ != 0)
      throw InputError(msg::partial_element(element_->name, element_->fields.size(), member_));
    return {std::move(bytes_), {}};
  }

 private:
  const Layout* element_;
  Bytes bytes_;
  std::uint64_t start_ = 0;
  std::size_t member_ = 0;
};

struct GeneratorForm {
  std::string_view name;
  std::size_t fewest;
  std::size_t most;
  std::string_view usage;
};

constexpr std::array<GeneratorForm, 9> generator_forms{
    {{"zeros", 1, 1, "zeros(N)"},
     {"ones", 1, 1, "ones(N)"},
     {"fill", 2, 2, "fill(N, VALUE)"},
     {"iota", 1, 3, "iota(N[, START[, STEP]])"},
     {"random", 1, 2, "random(N[, SEED])"},
     {"between", 3, 5, "between(N, LOW, HIGH[, SEED[, PARTS]])"},
     {"fractions", 1, 2, "fractions(N[, SEED])"},
     {"put", 3, 3, "put(CONTENTS, INDEX, VALUE)"},
     {"uninit", 1, 1, "uninit(N)"}}};

const GeneratorForm* find_form(std::string_view name) {
  const auto found = std::ranges::find(generator_forms, name, &GeneratorForm::name);
  return found == generator_forms.end() ? nullptr : &*found;
}

// SplitMix64, taken at any position: the same on every platform, and a longer buffer starts like a shorter.
std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) {
  std::uint64_t bits = seed + ((position + 1) * 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// With no more digits than the type holds, so that none rounds up to 1.
spec::Number random_fraction(std::uint64_t bits, Scalar scalar) {
  if (!is_floating(scalar)) throw InputError(msg::fractions_need_floats());
  const int digits = significand_bits(scalar);
  return spec::Number::of_real(std::ldexp(static_cast<double>(bits >> (64 - digits)), -digits));
}

// Some of a buffer's elements.
struct ElementStretch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// Each value depends on its position alone, so any stretch can be made by itself.
class Generator {
 public:
  Generator(const spec::Formula& call, const Layout& element, const spec::NamedValues& names,
            ElementStretch stretch)
      : call_(&call), element_(&element), names_(&names), stretch_(stretch) {}

  [[nodiscard]] Contents make() const {
    const std::string& name = call_->text;
    if (name == "zeros") return {Bytes(stretch_.count * element_->size), {}};
    if (name == "uninit") {
      const std::uint64_t size = stretch_.count * element_->size;
      return {Bytes(size, unwritten_byte), Bytes(size, 0)};
    }
    if (name == "ones") return each([](std::uint64_t, Scalar) { return spec::Number::of_integer(1); });
    if (name == "fill") return fill();
    if (name == "iota") return iota();
    if (name == "between") return between();
    const std::uint64_t seed = seed_at(1);
    if (name == "fractions") {
      return each(
          [&](std::uint64_t k, Scalar scalar) { return random_fraction(random_bits(seed, k), scalar); });
    }
    return each([&](std::uint64_t k, Scalar scalar) {
      return spec::Number::of_integer(random_bits(seed, k) % (scalar == Scalar::boolean ? 2 : 10));
    });
  }

 private:
  [[nodiscard]] spec::Number argument(std::size_t index, int otherwise = 0) const {
    return index < call_->items.size() ? evaluate(call_->items[index], *names_)
                                       : spec::Number::of_integer(otherwise);
  }

  [[nodiscard]] std::uint64_t seed_at(std::size_t index) const {
    return to_bits(argument(index), Scalar::u64);
  }

  template <typename Value>
  [[nodiscard]] Contents each(Value value) const {
    ElementWriter writer(*element_);
    writer.reserve(stretch_.count);
    const std::uint64_t first = stretch_.first * element_->fields.size();
    const std::uint64_t end = first + (stretch_.count * element_->fields.size());
    for (std::uint64_t k = first; k < end; ++k) writer.add(value(k, writer.next_scalar()));
    return writer.finish();
  }

  [[nodiscard]] Contents fill() const {
    std::vector<spec::Number> values;
    for (const spec::Formula* item : flatten(call_->items[1])) values.push_back(evaluate(*item, *names_));
    if (values.size() != 1 && values.size() != element_->fields.size())
      throw InputError(msg::wrong_member_count(element_->name, element_->fields.size(), values.size()));
    return each([&](std::uint64_t k, Scalar) { return values[k % values.size()]; });
  }

  [[nodiscard]] Contents iota() const {
    const spec::Number start = argument(1, 0);
    const spec::Number step = argument(2, 1);
    return each([&](std::uint64_t k, Scalar) {
      spec::Number value =
          start.is_integer && step.is_integer
              ? spec::Number::of_integer(start.integer + (k * step.integer))
              : spec::Number::of_real(std::fma(static_cast<double>(k), step.real, start.real));
      value.lost_remainder = start.lost_remainder || step.lost_remainder;
      return value;
    });
  }

  [[nodiscard]] Contents between() const {
    const spec::WideInteger low = to_integer(argument(1));
    const spec::WideInteger high = to_integer(argument(2));
    if (high < low) throw InputError(msg::empty_range(fmt::to_string(low), fmt::to_string(high)));
    const std::uint64_t seed = seed_at(3);
    const spec::WideInteger parts = to_integer(argument(4, 1));
    if (parts < 1) throw InputError(msg::bad_part_count(fmt::to_string(parts)));
    return each([&](std::uint64_t k, Scalar) {
      const spec::WideInteger count = (low * parts) + (random_bits(seed, k) % (((high - low) * parts) + 1));
      return parts == 1 ? spec::Number::of_integer(count)
                        : spec::Number::of_real(static_cast<double>(count) / static_cast<double>(parts));
    });
  }

  const spec::Formula* call_;
  const Layout* element_;
  const spec::NamedValues* names_;
  ElementStretch stretch_;
};

// `contents` has the elements from `first` on, of `length` in all.
Contents with_one_element_set(Contents contents, std::uint64_t first, std::uint64_t length,
                              const spec::Formula& call, const Layout& element,
                              const spec::NamedValues& names) {
  const std::int64_t index = to_integer(evaluate(call.items[1], names));
  if (index < 0 || std::cmp_greater_equal(index, length))
    throw InputError(msg::no_such_element(index, length));
  ElementWriter writer(element);
  for (const spec::Formula* value : flatten(call.items[2])) writer.add(evaluate(*value, names));
  const Bytes bytes = writer.finish().bytes;
  if (bytes.size() != element.size) throw InputError(msg::put_takes_one());
  const std::uint64_t position = static_cast<std::uint64_t>(index) - first;
  if (position >= contents.bytes.size() / element.size) return contents;
  const auto offset = static_cast<std::ptrdiff_t>(position * element.size);
  std::ranges::copy(bytes, contents.bytes.begin() + offset);
  if (!contents.written.empty()) std::fill_n(contents.written.begin() + offset, element.size, 1);
  return contents;
}

void check_generator_form(const spec::Formula& call) {
  const GeneratorForm* form = find_form(call.text);
  if (form == nullptr)
    throw InputError(
        msg::no_such_generator(call.text, mapped<std::string>(generator_forms, &GeneratorForm::name)));
  if (call.items.size() < form->fewest || call.items.size() > form->most)
    throw InputError(msg::generator_usage(form->usage));
}

// None if a list or a file has a part in it.
std::optional<std::uint64_t> generated_length(const spec::Formula& formula, const Layout& element,
                                              const spec::NamedValues& names, std::uint64_t most_bytes) {
  require(element.size > 0 && !element.fields.empty(), "an element type with nothing in it");
  if (formula.kind != spec::Formula::Kind::call) return std::nullopt;
  check_generator_form(formula);
  if (formula.text == "put") return generated_length(formula.items[0], element, names, most_bytes);
  const std::int64_t length = to_integer(evaluate(formula.items[0], names));
  if (length < 0) throw InputError(msg::bad_buffer_length(length));
  if (static_cast<std::uint64_t>(length) > most_bytes / element.size) too_large(most_bytes);
  return length;
}

Contents generate(const spec::Formula& call, const Layout& element, const spec::NamedValues& names,
                  std::uint64_t length, ElementStretch stretch) {
  if (call.text != "put") return Generator(call, element, names, stretch).make();
  return with_one_element_set(generate(call.items[0], element, names, length, stretch), stretch.first, length,
                              call, element, names);
}

Contents from_list(const spec::Formula& list, const Layout& element, const spec::NamedValues& names) {
  ElementWriter writer(element);
  for (const spec::Formula& item : list.items) {
    const std::vector<const spec::Formula*> values = flatten(item);
    const std::size_t members = element.fields.size();
    if (item.kind == spec::Formula::Kind::list && values.size() % members != 0)
      throw InputError(msg::wrong_member_count(element.name, members, values.size()));
    for (const spec::Formula* value : values) writer.add(evaluate(*value, names));
  }
  return writer.finish();
}

}  // namespace

bool is_data(const spec::Formula& formula) {
  return formula.kind == spec::Formula::Kind::list || formula.kind == spec::Formula::Kind::file ||
         (formula.kind == spec::Formula::Kind::call && find_form(formula.text) != nullptr);
}

Contents make_contents(const spec::Formula& formula, const Layout& element, DataContext& context) {
  if (const auto length = generated_length(formula, element, context.names, largest_buffer))
    return generate(formula, element, context.names, *length, {0, *length});
  if (formula.kind == spec::Formula::Kind::call) {
    Contents given = make_contents(formula.items[0], element, context);
    const std::uint64_t length = given.bytes.size() / element.size;
    return with_one_element_set(std::move(given), 0, length, formula, element, context.names);
  }
  if (formula.kind == spec::Formula::Kind::list) return from_list(formula, element, context.names);
  if (formula.kind != spec::Formula::Kind::file) throw InputError(msg::array_needed(element.name));
  ElementWriter writer(element);
  DataSink sink{element.fields.size(), [&](const spec::Number& number) { writer.add(number); }};
  const Scalar first = element.fields[0].scalar;
  if (std::ranges::all_of(element.fields, [&](const Field& field) { return field.scalar == first; }))
    sink.scalar = first;
  read_data_file(*context.files, formula.text, context.folder, sink);
  return writer.finish();
}

LazyContents lazy_contents(const spec::Formula& formula, const Layout& element, DataContext& context) {
  const auto copy = [](const Bytes& bytes, std::uint64_t offset, std::span<std::uint8_t> into) {
    std::copy_n(bytes.begin() + static_cast<std::ptrdiff_t>(offset), into.size(), into.begin());
  };
  const std::optional<std::uint64_t> generated =
      generated_length(formula, element, context.names, largest_unfilled_buffer);
  if (!generated) {
    const auto bytes = std::make_shared<const Bytes>(make_contents(formula, element, context).bytes);
    return {bytes->size(),
            [=](std::uint64_t offset, std::span<std::uint8_t> into) { copy(*bytes, offset, into); }};
  }
  const std::uint64_t length = *generated;
  // Most mistakes show at one end or the other.
  const std::uint64_t at_each_end = std::min<std::uint64_t>(length, 1);
  for (const std::uint64_t first : {std::uint64_t{0}, length - at_each_end})
    generate(formula, element, context.names, length, {first, at_each_end});
  return {length * element.size,
          [=, names = context.names](std::uint64_t offset, std::span<std::uint8_t> into) {
            const std::uint64_t first = offset / element.size;
            const std::uint64_t end = (offset + into.size() + element.size - 1) / element.size;
            copy(generate(formula, element, names, length, {first, end - first}).bytes, offset % element.size,
                 into);
          }};
}

}  // namespace warpwalk::data
