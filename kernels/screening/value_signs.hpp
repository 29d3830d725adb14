// Signs in the values that blocks write: a NaN or an infinity, or an atomic sum that has stopped growing.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

#include "kernels/trace/records.hpp"
#include "kernels/trace/screening.hpp"

namespace warpwalk::screening {

// Each loses at most half of the sum's last place.
constexpr std::uint32_t least_stalled_additions = 16;

// The part of a sum that its stalled additions must lose before that is more than ordinary rounding.
double least_share_lost(Scalar scalar);
bool is_loss_that_matters(Scalar scalar, double sum, double lost);

struct AtomicResult {
  ThreadAtSite at;
  Address address = 0;
  Bits old_value = 0;
  Bits new_value = 0;
  Bits operand = 0;
};

// Of one block, or of all.
class ValueSigns {
 public:
  // To global memory. Floats may be stored as plain bits, so unsigned numbers are read as floats.
  void note_store(const Site& store, const ThreadAtSite& at, LaneMask lanes, const LaneValues& values);
  void note_atomic(const Site& atomic, const AtomicResult& result);
  void add(const ValueSigns& block, const Kernel& kernel);
  void report(const Kernel& kernel, Survey& survey) const;

 private:
  void note_not_finite(std::uint32_t site, bool is_nan, std::uint64_t block);
  void add(const StalledSum& stall, Scalar scalar);

  std::map<std::pair<std::uint32_t, bool>, std::uint64_t> not_finite_;  // By site, and whether a NaN.
  // By site, address and, in shared memory, block.
  std::map<std::tuple<std::uint32_t, Address, std::uint64_t>, StalledSum> stalls_;
};

}  // namespace warpwalk::screening
