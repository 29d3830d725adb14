#include "kernels/run/rounding_noise.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/run/launching.hpp"
#include "kernels/run/record.hpp"
#include "kernels/trace/expectation.hpp"

namespace warpwalk::run {
namespace {

// Each perturbed run is only one sample of the error, and both sides have one.
constexpr double noise_margin = 4;

// None if it has nothing to round.
std::uint8_t perturbations_for(const Trace& trace) {
  constexpr std::uint64_t small_run = std::uint64_t{32} << 20;
  const auto rounds = [](const Kernel& kernel) {
    return std::ranges::any_of(kernel.sites, [](const Site& site) { return is_floating(site.scalar); });
  };
  std::uint64_t work = 0;
  for (const Launch& launch : trace.launches) {
    work += bytes_to_record(launch);
    // A block that was cut short may be of any length.
    if (!std::ranges::all_of(launch.blocks, &RecordedBlock::complete)) work += small_run;
  }
  if (std::ranges::none_of(trace.kernels, rounds)) return 0;
  return work <= small_run ? 10 : 2;
}

// NaN if either is unset.
double gap_between(const Array& array, const Contents& one, const Contents& other, std::uint64_t slot) {
  const Scalar scalar = slot_field(array, slot).scalar;
  const std::optional<Bits> a = slot_bits(array, one, slot);
  const std::optional<Bits> b = slot_bits(array, other, slot);
  return a && b ? static_cast<double>(std::fabs(exact_value(scalar, *a) - exact_value(scalar, *b))) : NAN;
}

void measure_noise(const ComparedRun& run, const Trace& usual, const Trace& perturbed, Mismatches& found) {
  for (auto& [compared, mismatches] : found) {
    if (run.arrays && !run.arrays->contains(compared)) continue;
    const std::uint32_t own = run.arrays ? run.arrays->at(compared) : compared;
    const Contents& before = contents_after(usual, own, usual.launches.size());
    const Contents& after = contents_after(perturbed, own, perturbed.launches.size());
    for (Mismatch& mismatch : mismatches) {
      const double moved = gap_between(usual.arrays[own], before, after, mismatch.slot);
      if (std::isfinite(moved)) mismatch.noise = std::max(mismatch.noise, moved);
    }
  }
}

// Among many values, the samples of a few come out small by chance. So each gets at least the median.
std::vector<Mismatch> within_noise(std::vector<Mismatch> all) {
  const auto middle = all.begin() + static_cast<std::ptrdiff_t>((all.size() - 1) / 2);
  std::ranges::nth_element(all, middle, {}, &Mismatch::noise);
  const double median = middle->noise;
  std::erase_if(all,
                [&](const Mismatch& each) { return each.gap > noise_margin * std::max(each.noise, median); });
  return all;
}

}  // namespace

void add_mismatches(const Array& array, const Expectation& expected, const Contents& got, Mismatches& found) {
  for (auto slot = next_wrong_slot(array, expected, got); slot;
       slot = next_wrong_slot(array, expected, got, *slot + 1)) {
    const double gap = gap_between(array, expected.contents, got, *slot);
    if (std::isfinite(gap)) found[expected.array].push_back({*slot, gap});
  }
}

Mismatches explained_by_rounding(Mismatches found, std::span<const ComparedRun> runs, devices::Device& cpu,
                                 devices::RunOptions options) {
  options.record_budget = 0;
  options.screens = false;
  const auto is_explained = [](const auto& entry) {
    return within_noise(entry.second).size() == entry.second.size();
  };
  for (const ComparedRun& run : runs) {
    const std::uint8_t count = perturbations_for(run.trace);
    // What a GPU gave may also differ by a race, which is not to be taken for rounding.
    std::optional<Trace> on_cpu;
    for (std::uint8_t number = 1; number <= count && !std::ranges::all_of(found, is_explained); ++number) {
      if (run.trace.device.kind == DeviceKind::gpu && !on_cpu) on_cpu = record(run.plan, cpu, options);
      const Trace& usual = on_cpu ? *on_cpu : run.trace;
      const Trace perturbed = record(run.plan, cpu, options, number);
      // A loop that waits for a value to settle may no longer end.
      if (usual.launches.back().stopped || perturbed.launches.back().stopped) break;
      measure_noise(run, usual, perturbed, found);
    }
  }
  for (auto& [array, mismatches] : found) mismatches = within_noise(std::move(mismatches));
  std::erase_if(found, [](const auto& entry) { return entry.second.empty(); });
  return found;
}

void stop_expecting(const Array& array, std::span<const Mismatch> slots, Expectation& expected) {
  Bytes& written = expected.contents.written;
  written.resize(expected.contents.bytes.size(), 1);
  for (const Mismatch& each : slots)
    write_bits(written, slot_offset(array, each.slot), size_of(slot_field(array, each.slot).scalar), 0);
}

}  // namespace warpwalk::run
