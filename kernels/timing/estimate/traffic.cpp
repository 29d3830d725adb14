#include "kernels/timing/estimate/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/screening/access_cost.hpp"

namespace warpwalk::estimate {
namespace {

constexpr double sector_bytes = screening::sector_size;
constexpr double burst_bytes = 2 * sector_bytes;

double chance_of_eviction(const Card& card, double bytes_between_uses) {
  return std::max(1 - (card.l2_kept_bytes / std::max(bytes_between_uses, 1.0)), 0.0);
}

}  // namespace

Traffic::Traffic(std::span<BlockSample> blocks, const GridPlan& plan, const Card& card, double l1_bytes)
    : card_(card), plan_(plan), requests_(requests_past_l1(blocks, plan, l1_bytes)) {
  measure_arrays();
  settle_reuse();
}

void Traffic::measure_arrays() {
  std::map<std::tuple<const BlockSample*, unsigned, bool>, std::pair<Address, Address>> spans;
  for (const L2Request& passed : requests_) {
    if (passed.request->space != Space::global || passed.only_waits) continue;
    ArrayUse& array = arrays_[{passed.region, passed.reads}];
    if (passed.writes) arrays_.try_emplace({passed.region, false});
    array.lowest = std::min(array.lowest, passed.lowest);
    array.highest = std::max(array.highest, passed.highest);
    array.asked += passed.count * passed.new_bytes;
    array.scattered += passed.request->is_scattered ? passed.count * passed.new_bytes : 0;
    array.useful += passed.count * passed.request->bytes;
    auto& [lowest, highest] =
        spans.try_emplace({passed.block, passed.region, passed.reads}, passed.lowest, passed.highest)
            .first->second;
    lowest = std::min(lowest, passed.lowest);
    highest = std::max(highest, passed.highest);
  }
  // The map's order is by pointer, which is the blocks' own.
  for (const auto& [key, span] : spans) {
    const auto [block, region, is_read] = key;
    arrays_[{region, is_read}].span +=
        static_cast<double>(span.second - span.first) * block->stands_for / static_cast<double>(plan_.blocks);
  }
}

// What blocks share comes from memory once, unless L2 has lost it by the next wave that wants it.
void Traffic::settle_reuse() {
  const double waves = plan_.waves();
  const auto window_of = [&](const ArrayUse& array) {
    return array.span + ((static_cast<double>(array.highest - array.lowest) - array.span) / waves);
  };
  double footprint = 0;
  double in_wave = 0;
  double asked = 0;
  for (auto& [key, array] : arrays_) {
    if (array.asked == 0) continue;
    footprint += array.footprint = std::min(array.asked, static_cast<double>(array.highest - array.lowest));
    in_wave += array.in_wave = std::min({array.asked / waves, window_of(array), array.footprint});
    asked += array.asked;
  }
  unshared_ = asked > 0 ? in_wave * waves / asked : 1;
  for (auto& [key, array] : arrays_) {
    if (array.asked == 0) continue;
    const double between_uses =
        std::min(array.footprint / array.in_wave * in_wave, window_of(array) * footprint / array.footprint);
    const double again = std::max((waves * array.in_wave) - array.footprint, 0.0);
    array.moved = array.footprint + (again * chance_of_eviction(card_, between_uses));
  }
}

void Traffic::charge(const std::map<unsigned, double>& cached) {
  double read = 0;
  double written = 0;
  for (const auto& [key, array] : arrays_) (key.second ? read : written) += array.moved;
  // Memory is slower when it must turn between reading and writing. A cold cache is full of others' writes.
  const double one_way = std::abs(read - written) / std::max(read + written, 1.0);
  const double gb_per_s = std::lerp(card_.copy_gb_per_s, card_.read_gb_per_s, one_way);
  const double write_backs =
      cached.empty() && read > written ? std::min(0.5, card_.dirty_bytes / read) * one_way : 0;
  const double cycles_per_ns = card_.cycles_per_ns();

  for (const L2Request& passed : requests_) {
    WarpRequest& request = *passed.request;
    const double bytes = passed.sectors * sector_bytes;
    const bool stores = !passed.reads;
    request.waits_for_l2 = true;
    request.l2_bytes = static_cast<float>(bytes);
    request.port_cycles = static_cast<float>(
        std::max(passed.lines * (stores ? 2.0 : 1.0),
                 bytes / (passed.writes ? card_.sm_write_gb_per_s : card_.sm_read_gb_per_s) * cycles_per_ns));
    request.l2_ns = static_cast<float>(
        std::max(passed.lines / (stores ? card_.l2_writes_per_ns : card_.l2_reads_per_ns),
                 bytes / (passed.writes ? card_.l2_write_gb_per_s : card_.l2_read_gb_per_s)));
    const auto found = arrays_.find({passed.region, passed.reads});
    if (found == arrays_.end() || found->second.asked == 0) continue;

    const ArrayUse& array = found->second;
    const auto held = cached.find(passed.region);
    const double cold = held == cached.end() ? 1 : 1 - held->second;
    const double misses = cold * array.moved / array.asked;
    const double own_share = array.in_wave * plan_.waves() / array.asked;
    const double misses_again =
        own_share * chance_of_eviction(card_, passed.reuse_distance * plan_.wave * unshared_);
    const double moved =
        (passed.new_bytes * misses) + (std::max(bytes - passed.new_bytes, 0.0) * misses_again);
    double ns = moved / gb_per_s * (passed.writes ? 1 : 1 + write_backs);
    // Lone sectors each open a row of memory, and one that is partly written is read first.
    const double lone = array.scattered / array.asked * std::min(array.moved / array.asked * 2, 1.0);
    if (passed.writes) {
      const bool is_partial = passed.reads || array.useful < array.moved / 2;
      const double sectors = moved / (stores ? sector_bytes : burst_bytes);
      if (is_partial)
        ns = std::lerp(ns * (stores ? 2.2 : 2), std::max(ns, sectors / card_.scattered_writes_per_ns), lone);
    } else {
      ns = std::lerp(ns, std::max(ns, moved / burst_bytes / card_.scattered_reads_per_ns), lone);
    }
    request.memory_bytes = static_cast<float>(moved);
    request.memory_ns = static_cast<float>(ns);
    // The blocks of the first wave ask together, so all of them wait for the one that misses.
    const double first_time = std::lerp(
        misses, cold * std::min(array.moved / plan_.waves() / array.in_wave, 1.0), 1 / plan_.waves());
    const double each_line = passed.new_bytes > 0 || passed.only_waits ? first_time : misses_again;
    request.memory_chance = static_cast<float>(
        1 - std::pow(1 - std::min(each_line, 1.0), request.is_scattered ? passed.lines : 1));
  }
}

std::map<unsigned, double> Traffic::footprints() const {
  std::map<unsigned, double> bytes;
  for (const auto& [key, array] : arrays_) bytes[key.first] = std::max(bytes[key.first], array.footprint);
  return bytes;
}

}  // namespace warpwalk::estimate
