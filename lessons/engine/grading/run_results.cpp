#include "lessons/engine/grading/run_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "kernels/base/words.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"

namespace warpwalk::grading {
namespace {

std::vector<std::string> cells_of(const Array& array, const Contents& contents) {
  std::vector<std::string> cells;
  for (std::uint64_t slot = 0; slot < slot_count(array); ++slot) {
    const std::optional<Bits> bits = slot_bits(array, contents, slot);
    cells.push_back(bits ? format_value(slot_field(array, slot).scalar, *bits) : "");
  }
  return cells;
}

// As text, since an answer may declare other types than the solution, and prints words too. No task asks for
// a NaN, so a solution that gives one must not make it right.
bool agree(const std::string& got, const std::string& right, const Tolerance& tolerance) {
  const std::optional<spec::Number> a = spec::parse_number(got);
  const std::optional<spec::Number> b = spec::parse_number(right);
  if (!a || !b) return got == right;
  const auto exact = [](const spec::Number& number) {
    return number.is_integer ? static_cast<long double>(number.integer) : number.real;
  };
  return !std::isnan(b->real) && agrees(exact(*a), exact(*b), tolerance);
}

// Empty if nothing is.
std::string what_is_wrong(const Array& array, const std::vector<std::string>& got,
                          const std::vector<std::string>& right, const Tolerance& tolerance) {
  if (got.size() != right.size()) {
    return fmt::format("{} holds {}, and should hold {}.", array.name, words::counted(got.size(), "value"),
                       right.size());
  }
  std::vector<std::size_t> wrong;
  for (std::size_t k = 0; k < got.size(); ++k) {
    if (!right[k].empty() && !agree(got[k], right[k], tolerance)) wrong.push_back(k);
  }
  if (wrong.empty()) return "";
  const std::size_t first = wrong.front();
  return msg::wrong_value(slot_text(array, first), right[first], got[first]).text() +
         (wrong.size() == 1 ? "" : fmt::format(" {} of the {} values are wrong.", wrong.size(), got.size()));
}

struct FinalArray {
  Array array;  // With no initial contents.
  const Contents* contents = nullptr;
  bool has_helpers_type = false;
};

// A program's array takes its name and type from the first kernel that is given it, which may be a helper. So
// there, whatever any kernel is given under the name counts too.
std::vector<FinalArray> arrays_known_as(const std::string& name, const Trace& trace) {
  std::vector<std::size_t> numbers{
      static_cast<std::size_t>(std::ranges::find(trace.arrays, name, &Array::name) - trace.arrays.begin())};
  for (const Launch& launch : trace.launches) {
    for (const Argument& argument : launch.config.arguments) {
      if (!trace.host || argument.name != name || argument.scalar != Scalar::pointer) continue;
      const std::size_t number = region_of(argument.bits) - first_device_region;
      if (std::ranges::count(numbers, number) == 0) numbers.push_back(number);
    }
  }
  std::vector<FinalArray> arrays;
  for (const std::size_t number : numbers) {
    if (number >= trace.arrays.size()) continue;
    const Array& array = trace.arrays[number];
    const Contents& contents =
        contents_after(trace, static_cast<std::uint32_t>(number), trace.launches.size());
    if (contents.holds(0, array.size))
      arrays.push_back(
          {{name, array.space, array.element, array.size, array.extents}, &contents, array.name != name});
  }
  return arrays;
}

bool holds(const FinalArray& found, const std::vector<std::string>& right, const Tolerance& tolerance) {
  std::vector<Layout> elements{found.array.element};
  for (const Scalar scalar : {Scalar::i32, Scalar::u32, Scalar::f32, Scalar::i64, Scalar::f64}) {
    if (found.has_helpers_type) elements.push_back({"", size_of(scalar), {{"", 0, scalar}}});
  }
  return std::ranges::any_of(elements, [&](const Layout& element) {
    const Array array{.element = element, .size = found.array.size};
    return std::ranges::equal(
        cells_of(array, *found.contents), right,
        [&](const auto& got, const auto& wanted) { return wanted.empty() || agree(got, wanted, tolerance); });
  });
}

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string what_is_misprinted(const std::string& output, const std::string& right_output,
                               const Tolerance& tolerance) {
  const std::vector<std::string> got = words_in(output);
  const std::vector<std::string> right = words_in(right_output);
  const auto [ours, theirs] = std::ranges::mismatch(
      got, right, [&](const std::string& a, const std::string& b) { return agree(a, b, tolerance); });
  if (ours == got.end() && theirs == right.end()) return "";
  return fmt::format("Word {} of what is printed should be {}, but it is {}.", ours - got.begin() + 1,
                     theirs == right.end() ? "absent" : "'" + words::shortened(*theirs) + "'",
                     ours == got.end() ? "absent" : "'" + words::shortened(*ours) + "'");
}

}  // namespace

RunResults results_of(const exercise::Exercise& exercise, const Trace& trace) {
  RunResults results{{}, exercise.compares_output ? output_of(trace) : ""};
  for (const spec::InputValue& name : exercise.results) {
    const std::vector<FinalArray> arrays = arrays_known_as(name.text, trace);
    if (!arrays.empty())
      results.buffers[name.text] = cells_of(arrays.front().array, *arrays.front().contents);
  }
  return results;
}

std::vector<exercise::Reason> compare_results(const exercise::Exercise& exercise, const Trace& trace,
                                              const RunResults& right) {
  std::vector<exercise::Reason> reasons;
  for (const auto& [name, cells] : right.buffers) {
    const std::vector<FinalArray> arrays = arrays_known_as(name, trace);
    const auto is_right = [&](const FinalArray& found) { return holds(found, cells, exercise.tolerance); };
    if (std::ranges::any_of(arrays, is_right)) continue;
    reasons.push_back(
        {"result", name,
         arrays.empty()
             ? fmt::format("No kernel was given an array as {}; keep the starter's names.", name)
             : what_is_wrong(arrays.front().array, cells_of(arrays.front().array, *arrays.front().contents),
                             cells, exercise.tolerance)});
  }
  const std::string message =
      what_is_misprinted(exercise.compares_output ? output_of(trace) : "", right.output, exercise.tolerance);
  if (!message.empty()) reasons.push_back({"output", "", message});
  return reasons;
}

}  // namespace warpwalk::grading
