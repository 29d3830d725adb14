// The track along all the steps, with the marks that fit.
#pragma once

#include <cstdint>
#include <span>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/navigation.hpp"

namespace warpwalk {

constexpr float scrubber_height = 52;

struct Scrubber {
  float width = 0;
  std::uint32_t step_count = 1;

  [[nodiscard]] float x_of(std::uint32_t step) const;
  [[nodiscard]] std::uint32_t step_at(float x) const;
};

// `faults` are the steps at which something went wrong.
Drawing draw_scrubber(const Style& style, const Scrubber& scrubber, std::uint32_t step,
                      std::span<const Mark> marks, std::span<const std::uint32_t> faults);

}  // namespace warpwalk
