#include "kernels/screening/value_signs.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::screening {
namespace {

// The bits of an infinity, which every NaN has too. 0 if the type has none.
Bits infinity_bits(Scalar scalar) {
  switch (scalar) {
    case Scalar::f16:
    case Scalar::u16: return 0x7c00;
    case Scalar::bf16: return 0x7f80;
    case Scalar::f32:
    case Scalar::u32: return 0x7f800000;
    case Scalar::f64:
    case Scalar::u64: return 0x7ff0000000000000;
    default: return 0;
  }
}

bool has_fraction(Bits value, Bits infinity) { return (value & (infinity - 1) & ~infinity) != 0; }

bool is_in_shared(const StalledSum& stall) { return region_of(stall.address) >= first_launch_region; }

bool loses_enough(const StalledSum& stall, const Kernel& kernel) {
  const Scalar scalar = kernel.sites[stall.at.site].scalar;
  return is_loss_that_matters(scalar, to_double(scalar, stall.sum), stall.lost);
}

}  // namespace

double least_share_lost(Scalar scalar) {
  constexpr double least_share = 1e-4;
  return std::max(least_share, std::ldexp(least_stalled_additions / 2, 1 - significand_bits(scalar)));
}

bool is_loss_that_matters(Scalar scalar, double sum, double lost) {
  return std::isfinite(sum) && std::fabs(lost) > std::fabs(sum) * least_share_lost(scalar);
}

void ValueSigns::note_not_finite(std::uint32_t site, bool is_nan, std::uint64_t block) {
  std::uint64_t& first = not_finite_.try_emplace({site, is_nan}, block).first->second;
  first = std::min(first, block);
}

void ValueSigns::note_store(const Site& store, const ThreadAtSite& at, LaneMask lanes,
                            const LaneValues& values) {
  const Bits infinity = infinity_bits(store.scalar);
  bool has_nan = false;
  bool has_infinity = false;
  for_each_lane(infinity != 0 ? lanes : 0, [&](std::uint32_t lane) {
    if ((values[lane] & infinity) == infinity)
      (has_fraction(values[lane], infinity) ? has_nan : has_infinity) = true;
  });
  if (has_nan) note_not_finite(at.site, true, at.block);
  if (has_infinity) note_not_finite(at.site, false, at.block);
}

void ValueSigns::note_atomic(const Site& atomic, const AtomicResult& result) {
  const Bits infinity = infinity_bits(atomic.scalar);
  if (atomic.operation != Operation::add || !is_floating(atomic.scalar) || infinity == 0) return;
  const auto is_finite = [&](Bits value) { return (value & infinity) != infinity; };
  if (!is_finite(result.new_value)) {
    const bool is_nan = has_fraction(result.new_value, infinity);
    const bool is_new = is_finite(result.old_value) || is_nan != has_fraction(result.old_value, infinity);
    if (is_new && region_of(result.address) < first_launch_region)
      note_not_finite(result.at.site, is_nan, result.at.block);
  } else if (result.new_value == result.old_value && result.new_value != 0) {
    const double term = to_double(atomic.scalar, result.operand);
    if (term != 0) add({result.at, result.address, result.new_value, 1, term}, atomic.scalar);
  }
}

void ValueSigns::add(const StalledSum& stall, Scalar scalar) {
  const auto [entry, is_new] =
      stalls_.try_emplace({stall.at.site, stall.address, is_in_shared(stall) ? stall.at.block : 0}, stall);
  StalledSum& known = entry->second;
  if (is_new) return;
  // Small terms that are lost while large ones still count are ordinary rounding.
  if (known.sum != stall.sum) {
    if (std::fabs(to_double(scalar, stall.sum)) > std::fabs(to_double(scalar, known.sum))) known = stall;
    return;
  }
  known.count += stall.count;
  known.lost += stall.lost;
  if (std::pair{stall.at.block, stall.at.thread} < std::pair{known.at.block, known.at.thread})
    known.at = stall.at;
}

void ValueSigns::add(const ValueSigns& block, const Kernel& kernel) {
  for (const auto& [key, first] : block.not_finite_) note_not_finite(key.first, key.second, first);
  for (const auto& [key, stall] : block.stalls_) {
    if (!is_in_shared(stall) || loses_enough(stall, kernel)) add(stall, kernel.sites[stall.at.site].scalar);
  }
}

void ValueSigns::report(const Kernel& kernel, Survey& survey) const {
  for (const auto& [key, block] : not_finite_) survey.not_finite_blocks.push_back(block);
  for (const auto& [key, stall] : stalls_) {
    if (loses_enough(stall, kernel) &&
        (survey.stalls.empty() || survey.stalls.back().at.site != stall.at.site))
      survey.stalls.push_back(stall);
  }
}

}  // namespace warpwalk::screening
