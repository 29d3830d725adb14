// How a warp's addresses lie, apart from where they start. A site mostly keeps its pattern from visit to
// visit, so what follows from the pattern is worked out once.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/screening/access_cost.hpp"

namespace warpwalk::screening {

class AccessPattern {
 public:
  LaneMask lanes = 0;
  bool is_shared = false;
  LaneValues steps{};  // From the first lane's address; 0 for lanes that take no part.

  Cost cost;
  Cost turns;
  bool is_excessive = false;
  Bits hash = 0;
  std::int64_t lowest = 0;  // Of the steps.
  std::int64_t highest = 0;
  LaneMask distinct = 0;                         // One lane for each address.
  std::array<std::uint8_t, warp_size> partners;  // For those: another lane at that address, or itself.

  // Becomes the pattern of this access, which starts `shift` bytes past its addresses.
  void fit(const WarpAccess& access, Address shift, bool is_in_shared);

 private:
  void sort_lanes();

  // By where the first lane's address lies in a sector or a bank.
  std::array<Cost, sector_size> costs_;
  std::uint32_t known_costs_ = 0;
  std::uint32_t excessive_costs_ = 0;
};

}  // namespace warpwalk::screening
