#include "kernels/launch/expected_values.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "kernels/base/words.hpp"
#include "kernels/launch/data/contents.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

std::vector<std::string> array_names(const Trace& trace) {
  std::vector<std::string> names;
  for (const Array& array : trace.arrays) {
    if (!array.name.empty()) names.push_back(array.name);
  }
  return names;
}

std::uint32_t array_named(const Trace& trace, const std::string& name) {
  const auto found = std::ranges::find(trace.arrays, name, &Array::name);
  return found == trace.arrays.end() || name.empty()
             ? no_index
             : static_cast<std::uint32_t>(found - trace.arrays.begin());
}

// A parameter's name stands for the buffer that it was last given.
std::uint32_t expected_array(const Trace& trace, const std::string& name) {
  std::uint32_t array = array_named(trace, name);
  if (array != no_index) return array;
  for (const Launch& launch : trace.launches) {
    for (const Argument& argument : launch.config.arguments) {
      if (argument.name != name) continue;
      if (argument.scalar != Scalar::pointer) throw InputError(msg::expected_of_scalar(name));
      if (argument.bits != 0) array = region_of(argument.bits) - first_device_region;
    }
  }
  if (array == no_index) throw InputError(msg::expected_of_no_buffer(name, array_names(trace)));
  return array;
}

std::vector<Tolerance> tolerances_for(const spec::InputValue& given, const Array& array,
                                      const Contents& right, const Trace& trace) {
  if (given.text.empty()) return rounding_tolerances(array, right, std::nullopt, trace.arrays);
  return given.blame([&] {
    if (given.text.find('=') == std::string::npos)
      return rounding_tolerances(array, right, spec::read_margin(given.text), trace.arrays);
    Tolerance tolerance;
    for (const std::string& part : words::split_list(given.text)) {
      const std::size_t equals = part.find('=');
      const std::string_view name = words::trim(std::string_view(part).substr(0, equals));
      if (equals == std::string::npos || (name != "absolute" && name != "relative"))
        throw InputError(msg::bad_tolerance_name());
      (name == "absolute" ? tolerance.absolute : tolerance.relative) =
          spec::read_margin(part.substr(equals + 1));
    }
    return std::vector(array.element.fields.size(), tolerance);
  });
}

// For "x" or "x + 4": what that buffer started with, from there on. None if the formula names no buffer.
std::optional<Array> starting_values(const spec::Formula& formula, const Trace& trace,
                                     const spec::NamedValues& names) {
  if (formula.kind == spec::Formula::Kind::name) {
    const std::uint32_t array = array_named(trace, formula.text);
    return array == no_index ? std::nullopt : std::optional(trace.arrays[array]);
  }
  if (formula.kind != spec::Formula::Kind::operation || formula.text != "+") return std::nullopt;
  std::optional<Array> array = starting_values(formula.items[0], trace, names);
  if (!array) return array;
  const std::int64_t offset = to_integer(evaluate(formula.items[1], names));
  if (offset < 0 || std::cmp_greater(offset, array->length()))
    throw InputError(msg::offset_outside_buffer(offset, array->length()));
  for (Bytes* bytes : {&array->initial.bytes, &array->initial.written}) {
    if (!bytes->empty()) bytes->erase(bytes->begin(), bytes->begin() + (offset * array->element.size));
  }
  array->size = array->initial.bytes.size();
  return array;
}

Contents expected_contents(spec::Formula formula, const Array& array, const Trace& trace,
                           data::DataContext& context) {
  const auto check_length = [&](std::uint64_t length) {
    if (length != array.length()) throw InputError(msg::expected_length(array.name, array.length(), length));
  };
  if (const std::optional<Array> other = starting_values(formula, trace, context.names)) {
    check_length(slot_count(*other) / array.element.fields.size());
    return converted(*other, other->initial, array);
  }
  if (formula.text.ends_with(".csv") || formula.text.ends_with(".npy")) {
    if (formula.kind != spec::Formula::Kind::file) throw InputError(msg::file_needs_at(formula.text));
  }
  // A lone result, such as a sum, needs no brackets.
  if (!data::is_data(formula) && slot_count(array) == 1)
    formula = {spec::Formula::Kind::list, {}, "", {formula}};
  Contents contents = make_contents(formula, array.element, context);
  check_length(contents.bytes.size() / array.element.size);
  contents.bytes.resize(array.size);
  if (!contents.written.empty()) contents.written.resize(array.size);
  return contents;
}

bool is_expected(const Trace& trace, std::uint32_t array) {
  return std::ranges::count(trace.expectations, array, &Expectation::array) != 0;
}

// Whether it starts with data, and ends with the same.
bool is_kept_input(const Trace& trace, std::uint32_t array) {
  const Contents& start = trace.arrays[array].initial;
  return start.written.empty() && std::ranges::any_of(start.bytes, std::identity{}) &&
         contents_after(trace, array, trace.launches.size()) == start;
}

void add_expectation(const spec::Recipe& recipe, Expectation expected, Trace& trace) {
  expected.tolerances =
      tolerances_for(recipe.expected.tolerance, trace.arrays[expected.array], expected.contents, trace);
  trace.expectations.push_back(std::move(expected));
}

}  // namespace

void add_expected_values(const spec::Recipe& recipe, const spec::NamedValues& settings, Trace& trace) {
  std::ignore = tolerances_for(recipe.expected.tolerance, {}, {}, {});  // Its faults are not the reference's.
  for (const spec::InputValue& given : recipe.expected.values) {
    const bool is_flag = given.file.empty();
    data::DataContext context{named_values(recipe, settings), is_flag ? "" : recipe.folder, recipe.files};
    given.blame([&] {
      const std::uint32_t number =
          expected_array(trace, given.name.substr(is_flag ? spec::expect_flag.size() : 0));
      const Array& array = trace.arrays[number];
      if (is_expected(trace, number)) throw InputError(msg::given_twice(array.name));
      add_expectation(
          recipe, {number, expected_contents(spec::parse_formula(given.text), array, trace, context)}, trace);
    });
  }
}

void add_reference_values(const spec::Recipe& recipe, ReferenceRun& reference,
                          const std::vector<std::uint32_t>& results, Trace& trace, Remarks& remarks) {
  const Trace& theirs = reference.trace;
  const std::string name =
      msg::reference_name(theirs.kernels.at(theirs.launches.back().kernel).name, theirs.files.front().name)
          .text();
  std::map<std::uint32_t, std::uint32_t> pairs;  // For our array, theirs.
  for (const std::uint32_t result : results) {
    const std::string& array = theirs.arrays.at(result).name;
    // Any other buffer is named after its parameter.
    const bool is_declared = std::ranges::count(recipe.buffers, array, &spec::InputValue::name) != 0;
    const std::uint32_t number = array_named(trace, is_declared ? array : our_name(reference.renamed, array));
    if (number != no_index) pairs[number] = result;
  }
  if (pairs.empty()) throw InputError(msg::reference_writes_nothing(array_names(trace)));
  // A reference that has a result elsewhere may use up its input on the way, as a tree in place does.
  const bool has_other =
      std::ranges::any_of(pairs, [&](const auto& pair) { return !is_kept_input(trace, pair.first); });
  for (const auto& [number, result] : pairs) {
    if (is_expected(trace, number)) continue;
    if (has_other && is_kept_input(trace, number)) {
      remarks.notice(msg::reference_changes_input(trace.arrays[number].name));
      continue;
    }
    reference.compared[number] = result;
    const Contents& left = contents_after(theirs, result, theirs.launches.size());
    add_expectation(recipe, {number, converted(theirs.arrays[result], left, trace.arrays[number]), {}, name},
                    trace);
  }
}

}  // namespace warpwalk::launch
