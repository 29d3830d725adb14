#include "app/session/wrong_writer.hpp"

#include <algorithm>

#include "kernels/trace/expectation.hpp"

namespace warpwalk::session {
namespace {

std::optional<Address> first_wrong_element(const Trace& trace) {
  for (const Expectation& expected : trace.expectations) {
    const Array& array = trace.arrays[expected.array];
    const Contents& got = contents_after(trace, expected.array, trace.launches.size());
    for (std::uint64_t slot = 0, count = slot_count(array); slot < count; ++slot) {
      const std::optional<Bits> bits = slot_bits(array, got, slot);
      if (is_as_expected(array, expected, slot, bits)) continue;
      if (!bits) break;
      return address_in(first_device_region + expected.array,
                        static_cast<std::int64_t>(slot_offset(array, slot)));
    }
  }
  return std::nullopt;
}

bool has_write_to(const Kernel& kernel, const RecordedBlock& block, Address address) {
  bool is_found = false;
  Record record;
  for (const Bytes& stream : block.warps) {
    for (RecordReader reader(stream); !is_found && reader.next(record);) {
      const Site& site = kernel.sites[record.site];
      if (site.kind != SiteKind::store && site.kind != SiteKind::atomic) continue;
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        is_found = is_found || address - record.columns[column::address][lane] <
                                   Address{size_of(site.scalar)} * site.parts;
      });
    }
  }
  return is_found;
}

}  // namespace

std::optional<Address> wrong_element_with_no_writer(const Trace& trace) {
  const auto is_sampled = [](const Launch& launch) {
    return launch.screening && launch.blocks.size() < launch.config.grid.count();
  };
  if (std::ranges::none_of(trace.launches, is_sampled)) return std::nullopt;
  const std::optional<Address> address = first_wrong_element(trace);
  const auto lacks_its_writer = [&](const Launch& launch) {
    const Kernel& kernel = trace.kernels[launch.kernel];
    const auto may_write_it = [&](const SiteTotal& total) {
      const auto offset = static_cast<std::uint64_t>(offset_of(*address));
      return total.region == region_of(*address) && kernel.sites[total.site].kind != SiteKind::load &&
             offset >= total.first && offset < total.end;
    };
    return is_sampled(launch) && std::ranges::any_of(launch.screening->totals, may_write_it) &&
           std::ranges::none_of(launch.blocks, [&](const RecordedBlock& block) {
             return has_write_to(kernel, block, *address);
           });
  };
  return address && std::ranges::any_of(trace.launches, lacks_its_writer) ? address : std::nullopt;
}

}  // namespace warpwalk::session
