// Tells the pattern of an array's wrong elements. Each message is empty where no simple one is true.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "kernels/base/message.hpp"
#include "visualizer/replay/index_space.hpp"

namespace warpwalk::findings {

// Where they lie, to end a sentence: ": the last column", ": all but the first row". `wrong` has a flag for
// each element of `shape`, and some but not all are set.
Message where_wrong(const std::vector<bool>& wrong, const replay::IndexSpace& shape);

// A sentence if `got` is the expected result in another order: transposed, reversed or shifted. `sides` are
// the lengths that its rows or columns may have.
Message how_rearranged(const Array& array, const Contents& got, const Expectation& expected,
                       const std::set<std::uint64_t>& sides, std::uint64_t wrong_count);

}  // namespace warpwalk::findings
