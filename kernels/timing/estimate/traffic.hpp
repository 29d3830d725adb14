// What each request of a sample costs in L2 and in device memory, given all the blocks that were not run.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "kernels/timing/estimate/card.hpp"
#include "kernels/timing/estimate/l1_cache.hpp"

namespace warpwalk::estimate {

class Traffic {
 public:
  Traffic(std::span<BlockSample> blocks, const GridPlan& plan, const Card& card, double l1_bytes);

  // Fills in the requests. `cached` gives, by region, the share of an array that L2 holds beforehand.
  void charge(const std::map<unsigned, double>& cached);

  // By region: the bytes that the launch touches.
  [[nodiscard]] std::map<unsigned, double> footprints() const;
  [[nodiscard]] bool writes(unsigned region) const { return arrays_.contains({region, false}); }
  [[nodiscard]] bool reads(unsigned region) const { return arrays_.contains({region, true}); }

 private:
  // The reads of one array, or its writes. All in bytes.
  struct ArrayUse {
    Address lowest = ~Address{0};
    Address highest = 0;
    double asked = 0;      // Summed over the blocks, each of which counts a byte once.
    double scattered = 0;  // Of those.
    double useful = 0;     // What the lanes name.
    double span = 0;       // Of a block, on average.
    double footprint = 0;
    double in_wave = 0;
    double moved = 0;  // To or from device memory.
  };

  void measure_arrays();
  void settle_reuse();

  const Card& card_;
  GridPlan plan_;
  std::vector<L2Request> requests_;
  std::map<std::pair<unsigned, bool>, ArrayUse> arrays_;  // By region, and whether it is the reads.
  double unshared_ = 1;  // Of what a wave's blocks ask for, the share that is distinct.
};

}  // namespace warpwalk::estimate
