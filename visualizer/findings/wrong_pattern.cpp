#include "visualizer/findings/wrong_pattern.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"

namespace warpwalk::findings {
namespace {

// Fewer elements than this fall into some pattern by chance.
constexpr std::uint64_t fewest_in_pattern = 4;

// The fewest evenly spaced indexes that include all that were added.
struct Progression {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t step = 0;  // 0 while there is only one.

  void add(std::uint64_t index) {
    if (step != 1) step = std::gcd(step, index > first ? index - first : first - index);
    first = std::min(first, index);
    last = std::max(last, index);
  }

  [[nodiscard]] std::uint64_t size() const { return step == 0 ? 1 : ((last - first) / step) + 1; }

  [[nodiscard]] Message text(const char* noun, std::uint64_t extent) const {
    if (step <= 1 && (first == 0 || last + 1 == extent)) return msg::part_end(noun, size(), first != 0);
    if (size() == 1) return msg::part_one(noun, first);
    if (size() == 2) return msg::part_two(noun, first, last);
    if (step == 1) return msg::part_range(noun, first, last);
    return step == 2 ? msg::part_every_second(noun, first, last)
                     : msg::part_periodic(noun, step, first, last);
  }
};

// The columns, rows and layers that the wrong elements, or the right ones, lie in.
class ElementBounds {
 public:
  ElementBounds(const std::vector<bool>& wrong, bool wanted, const replay::IndexSpace& shape)
      : shape_(shape) {
    for (std::uint64_t element = 0; element < wrong.size(); ++element) {
      if (wrong[element] != wanted) continue;
      const replay::Patch at = shape.at(element);
      if (count_++ == 0) axes_ = {{{at.x, at.x}, {at.y, at.y}, {at.z, at.z}}};
      axes_[0].add(at.x);
      axes_[1].add(at.y);
      axes_[2].add(at.z);
    }
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t size() const { return axes_[0].size() * axes_[1].size() * axes_[2].size(); }
  [[nodiscard]] bool is_full() const { return count_ == size(); }

  [[nodiscard]] Message text() const {
    const std::array nouns{shape_.is_flat() ? "element" : "column", "row", "layer"};
    const std::array extents{shape_.width, shape_.height, shape_.layers};
    Message part;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (axes_.at(axis).size() == extents.at(axis)) continue;
      const Message along = axes_.at(axis).text(nouns.at(axis), extents.at(axis));
      part = part.empty() ? along : msg::part_of(part, along);
    }
    return part;
  }

 private:
  replay::IndexSpace shape_;
  std::array<Progression, 3> axes_;
  std::uint64_t count_ = 0;
};

// The parts of a matrix that are not made of whole rows and columns.
Message matrix_part(const std::vector<bool>& wrong, const replay::IndexSpace& shape) {
  const auto is_exactly = [&](auto lies_in) {
    for (std::uint64_t element = 0; element < wrong.size(); ++element) {
      if (wrong[element] != lies_in(element % shape.width, element / shape.width)) return false;
    }
    return true;
  };
  if (shape.layers != 1 || std::min(shape.width, shape.height) < 3) return {};
  if (is_exactly([&](std::uint64_t x, std::uint64_t y) {
        return x == 0 || y == 0 || x + 1 == shape.width || y + 1 == shape.height;
      }))
    return msg::wrong_exactly(msg::part_border());
  if (is_exactly(
          [&](std::uint64_t x, std::uint64_t y) { return x + 1 == shape.width || y + 1 == shape.height; }))
    return msg::wrong_exactly(msg::part_far_edges());
  if (shape.width != shape.height) return {};
  if (is_exactly(std::equal_to{})) return msg::wrong_exactly(msg::part_diagonal());
  if (is_exactly(std::not_equal_to{})) return msg::wrong_all_but(msg::part_diagonal());
  if (is_exactly(std::greater{})) return msg::wrong_exactly(msg::part_triangle(true));
  return is_exactly(std::less{}) ? msg::wrong_exactly(msg::part_triangle(false)) : Message();
}

}  // namespace

Message where_wrong(const std::vector<bool>& wrong, const replay::IndexSpace& shape) {
  if (Message part = matrix_part(wrong, shape); !part.empty()) return part;
  const ElementBounds bad(wrong, true, shape);
  const ElementBounds good(wrong, false, shape);
  if (good.is_full() && (good.count() < bad.count() || !bad.is_full()))
    return msg::wrong_all_but(good.text());
  if (bad.is_full()) return msg::wrong_exactly(bad.text());
  // Some elements of a faulty part are often right by luck.
  const bool is_small = 4 * bad.size() <= 3 * shape.count() && 4 * bad.count() >= bad.size();
  const bool is_telling = is_small || 5 * bad.count() >= 4 * bad.size();
  if (bad.count() < fewest_in_pattern || bad.size() == shape.count() || !is_telling) return {};
  return msg::wrong_within(bad.text());
}

Message how_rearranged(const Array& array, const Contents& got, const Expectation& expected,
                       const std::set<std::uint64_t>& sides, std::uint64_t wrong_count) {
  const std::uint64_t length = array.length();
  const std::uint64_t members = array.element.fields.size();
  // Whether each expected element from `first` up to `end` is found at place_of(element).
  const auto lies_at = [&](std::uint64_t first, std::uint64_t end, auto place_of) {
    for (std::uint64_t slot = first * members; slot < end * members; ++slot) {
      const std::uint64_t moved = (place_of(slot / members) * members) + (slot % members);
      if (!slot_bits(array, expected.contents, slot) ||
          !is_as_expected(array, expected, slot, slot_bits(array, got, moved)))
        return false;
    }
    return true;
  };
  if (length < fewest_in_pattern) return {};
  for (const std::uint64_t side : sides) {
    if (side < 2 || side >= length || length % side != 0) continue;
    for (const std::uint64_t columns : {side, length / side}) {
      const std::uint64_t rows = length / columns;
      if (lies_at(0, length, [&](std::uint64_t k) { return (k % columns * rows) + (k / columns); }))
        return msg::wrong_transposed(rows, columns);
    }
  }
  if (2 * wrong_count <= length) return {};
  if (lies_at(0, length, [&](std::uint64_t k) { return length - 1 - k; })) return msg::wrong_reversed();
  if (lies_at(0, length - 1, [](std::uint64_t k) { return k + 1; })) return msg::wrong_shifted(true);
  return lies_at(1, length, [](std::uint64_t k) { return k - 1; }) ? msg::wrong_shifted(false) : Message();
}

}  // namespace warpwalk::findings
