// The track along all the steps, with the marks that fit.
#pragma once

#include <cstdint>
#include <span>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/navigation.hpp"

namespace warpwalk::diagrams {

constexpr float scrubber_height = 52;

struct Scrubber {
  float width = 0;
  std::uint32_t step_count = 1;

  [[nodiscard]] float x_of(std::uint32_t step) const;
  [[nodiscard]] std::uint32_t step_at(float x) const;
};

// Each finding that has a step has a hit, with its step and first line.
Drawing draw_scrubber(const Style& style, const Scrubber& scrubber, std::uint32_t step,
                      std::span<const replay::Mark> marks, std::span<const Finding> findings);

}  // namespace warpwalk::diagrams
