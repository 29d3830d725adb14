// The kernels that the devices are compared on: the test corpus and the catalog.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "kernels/launch/input.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::tests {

// What the schedule may change. It never changes the final buffers.
enum class Varies : std::uint8_t { nothing, atomic_values, events };

struct Leeway {
  Varies varies = Varies::nothing;
  bool approximate = false;
};

struct Subject {
  std::string name;
  std::string input;
  std::vector<std::string> runs;  // The flags of each.
  Leeway leeway;

  [[nodiscard]] spec::Request request(std::size_t run) const;
  [[nodiscard]] run::Plan plan(std::size_t run) const;
};

inline void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.input; }

std::vector<Subject> subjects();

}  // namespace warpwalk::tests
