#include "kernels/run/float_literals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "kernels/trace/events.hpp"

namespace warpwalk::run {
namespace {

struct WordStores {
  std::set<Bits> values;
  std::set<Address> addresses;
};

struct WordAccesses {
  std::map<std::uint32_t, WordStores> integer_stores;  // By site.
  std::map<Address, Scalar> floating_loads;
};

bool is_shared_words(const Array& array) {
  return array.space == Space::shared && !array.name.empty() &&
         std::ranges::none_of(array.element.fields, is_floating, &Field::scalar);
}

WordAccesses word_accesses(const Trace& trace, const Launch& launch) {
  constexpr std::size_t most_records_of_warp = 4096;
  WordAccesses found;
  Record record;
  for (const Bytes& stream : launch.blocks.front().warps) {
    RecordReader reader(stream);
    for (std::size_t count = 0; count < most_records_of_warp && reader.next(record); ++count) {
      const Site& site = trace.kernels[launch.kernel].sites[record.site];
      const bool loads = is_floating(site.scalar);
      if (site.kind != (loads ? SiteKind::load : SiteKind::store)) continue;
      for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
        const Address address = record.columns[column::address][lane];
        const Array* array = find_array(trace, launch, address);
        if (array == nullptr || !is_shared_words(*array)) return;
        if (loads) {
          found.floating_loads[address] = site.scalar;
        } else {
          found.integer_stores[record.site].values.insert(record.columns[column::first_part][lane]);
          found.integer_stores[record.site].addresses.insert(address);
        }
      });
    }
  }
  return found;
}

// The same words may hold integers at another time. As floats, those are mostly subnormal or NaN.
bool is_float_literal(const WordStores& stores, Scalar scalar) {
  const double value = to_double(scalar, *stores.values.begin());
  return stores.values.size() == 1 &&
         (std::isinf(value) ||
          (scalar == Scalar::f64 ? std::isnormal(value) : std::isnormal(static_cast<float>(value))));
}

}  // namespace

void retype_float_literals(Trace& trace) {
  std::set<std::uint32_t> kernels;
  for (const Launch& launch : trace.launches) {
    if (launch.blocks.empty() || std::ranges::none_of(launch.arrays, is_shared_words) ||
        !kernels.insert(launch.kernel).second)
      continue;
    const WordAccesses accesses = word_accesses(trace, launch);
    for (const auto& [index, stores] : accesses.integer_stores) {
      Scalar& scalar = trace.kernels[launch.kernel].sites[index].scalar;
      for (const Address address : stores.addresses) {
        const auto load = accesses.floating_loads.find(address);
        if (load != accesses.floating_loads.end() && size_of(load->second) == size_of(scalar) &&
            is_float_literal(stores, load->second))
          scalar = load->second;
      }
    }
  }
}

}  // namespace warpwalk::run
