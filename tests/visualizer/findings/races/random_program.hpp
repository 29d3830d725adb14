// Seeded programs in which threads hand memory to each other properly, but for a few slips. They always end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/visualizer/findings/races/program.hpp"

namespace warpwalk::tests {

Program random_program(std::uint32_t seed);

// All that such a program may use.
std::vector<std::string> random_statements();

}  // namespace warpwalk::tests
