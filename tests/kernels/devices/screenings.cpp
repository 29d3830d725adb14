#include "tests/kernels/devices/screenings.hpp"

#include <gtest/gtest.h>

#include <set>

#include "kernels/screening/actionable_sites.hpp"
#include "kernels/screening/record_screen.hpp"

namespace warpwalk::tests {
namespace {

// Each warp in turn, as far as the next barrier.
void feed_block(const Kernel& kernel, const RecordedBlock& block, screening::RecordScreen& screen) {
  std::vector<std::size_t> positions(block.warps.size());
  screen.start(block.index);
  for (bool has_fed = true; std::exchange(has_fed, false);) {
    for (std::uint32_t warp = 0; warp < positions.size(); ++warp) {
      Record record;
      LaneMask waiting = 0;
      for (RecordReader reader(block.warps[warp], positions[warp]);
           reader.next(record) && (record.lanes & waiting) == 0; positions[warp] = reader.position()) {
        has_fed = true;
        const Site& site = kernel.sites[record.site];
        if (screening::is_screened(site)) screen.take(warp, record);
        if (site.kind == SiteKind::barrier) waiting |= record.lanes;
      }
    }
  }
  EXPECT_TRUE(screen.has_ended());
}

std::set<std::pair<int, std::uint32_t>> places_within_blocks(const Screening& screening) {
  std::set<std::pair<int, std::uint32_t>> places;
  for (const Suspect& suspect : screening.suspects) {
    if (suspect.kind == SuspectKind::uneven_barrier || suspect.kind == SuspectKind::absent_lane ||
        suspect.kind == SuspectKind::cost)
      places.emplace(static_cast<int>(suspect.kind), suspect.at.site);
  }
  return places;
}

}  // namespace

Trace screened_from_records(Trace trace) {
  for (Launch& launch : trace.launches) {
    const Kernel& kernel = trace.kernels[launch.kernel];
    std::vector<screening::GlobalArray> arrays;
    arrays.reserve(trace.arrays.size());
    for (const Array& array : trace.arrays) arrays.push_back({array.space, {}});
    const std::vector<bool> actionable = screening::actionable_sites(kernel);
    const std::vector<std::uint32_t> stops = screening::next_stops(kernel);
    const screening::LaunchShape shape{kernel, launch.config,
                                       static_cast<std::uint32_t>(launch.blocks.size())};
    screening::LaunchScreen whole(kernel, launch.config, launch.arrays, arrays, {}, 1U << 30, &actionable);
    screening::RecordScreen screen(whole, shape, stops);
    for (const RecordedBlock& block : launch.blocks) {
      feed_block(kernel, block, screen);
      screening::BlockReport report = screen.screen().finish();
      whole.end_block(report);
    }
    launch.screening = std::move(whole).finish();
  }
  return trace;
}

void expect_same_screening(const Trace& found, const Trace& expected, Leeway leeway) {
  ASSERT_EQ(found.launches.size(), expected.launches.size());
  for (std::size_t k = 0; k < found.launches.size(); ++k) {
    ASSERT_TRUE(found.launches[k].screening.has_value());
    const Screening& own = *found.launches[k].screening;
    const Screening& other = expected.launches[k].screening.value();
    if (leeway.varies != Varies::nothing || !own.has_all(SuspectKind::cost) ||
        !other.has_all(SuspectKind::cost))
      continue;
    // A stored trace may number its sites otherwise.
    const auto costs = [](const Screening& screening) {
      std::multiset<std::array<std::uint64_t, 7>> all;
      for (const SiteTotal& total : screening.totals) {
        all.insert({total.cost.actual, total.cost.ideal, total.turns.actual, total.excessive, total.contended,
                    total.first, total.end});
      }
      return all;
    };
    EXPECT_EQ(costs(own), costs(other)) << "launch " << k;
    if (found.kernels == expected.kernels) {
      EXPECT_EQ(places_within_blocks(own), places_within_blocks(other)) << "launch " << k;
    }
  }
}

}  // namespace warpwalk::tests
