// Things in columns, rows and layers: a grid's blocks, a block's threads or an array's values.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

struct Interval {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - first; }
  [[nodiscard]] bool holds(std::uint64_t number) const { return number >= first && number < end; }

  bool operator==(const Interval&) const = default;
};

// A square of one layer, cut off at the index space's edges. `side` is a power of two that divides `x` and
// `y`.
struct Patch {
  std::uint64_t x = 0;
  std::uint64_t y = 0;
  std::uint64_t z = 0;
  std::uint64_t side = 1;
};

// An index counts along the rows, as CUDA and C++ do.
struct IndexSpace {
  std::uint64_t width = 1;
  std::uint64_t height = 1;
  std::uint64_t layers = 1;

  [[nodiscard]] std::uint64_t count() const { return width * height * layers; }
  [[nodiscard]] bool is_flat() const { return height == 1 && layers == 1; }

  [[nodiscard]] Patch at(std::uint64_t index) const {
    return {index % width, index / width % height, index / width / height};
  }
  [[nodiscard]] std::uint64_t index(const Patch& at) const {
    return (((at.z * height) + at.y) * width) + at.x;
  }

  [[nodiscard]] Interval columns(const Patch& patch) const {
    return {patch.x, std::min(patch.x + patch.side, width)};
  }
  [[nodiscard]] Interval rows(const Patch& patch) const {
    return {patch.y, std::min(patch.y + patch.side, height)};
  }
  [[nodiscard]] std::uint64_t count(const Patch& patch) const {
    return columns(patch).size() * rows(patch).size();
  }
  [[nodiscard]] std::uint64_t last_index(const Patch& patch) const {
    return index({columns(patch).end - 1, rows(patch).end - 1, patch.z});
  }

  // A key counts in Z order instead, so each patch is one interval of keys. Some keys name nothing.
  [[nodiscard]] std::uint64_t key(std::uint64_t index) const {
    return is_flat() ? index : keys(at(index)).first;
  }
  [[nodiscard]] Interval keys(const Patch& patch) const;
  [[nodiscard]] std::uint64_t key_count() const;

  template <typename Visit>
  void for_each(const Patch& patch, Visit visit) const {
    for (std::uint64_t y = patch.y; y < rows(patch).end; ++y) {
      for (std::uint64_t x = patch.x; x < columns(patch).end; ++x) visit(index({x, y, patch.z}));
    }
  }

  bool operator==(const IndexSpace&) const = default;
};

inline IndexSpace index_space_of(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t by) { return (count + by - 1) / by; }

}  // namespace warpwalk::replay
