#include "visualizer/replay/record_index.hpp"

#include <algorithm>
#include <tuple>

#include "kernels/base/error.hpp"
#include "kernels/trace/events.hpp"
#include "visualizer/replay/paths.hpp"

namespace warpwalk {
namespace {

struct OrderedAccess {
  Address address = 0;
  Bits order = 0;
  std::uint32_t owner = 0;  // The block or thread whose copy of the array it is.
  std::uint32_t detail = 0;
};

class Indexer {
 public:
  Indexer(const Kernel& kernel, const Launch& launch) : kernel_(kernel), launch_(launch) {}

  RecordIndex run() && {
    const std::uint32_t warps = launch_.config.warps_per_block();
    for (const RecordedBlock& block : launch_.blocks) {
      if (block.warps.size() != warps)
        throw InputError("the trace has a block with the wrong number of warps");
      for (std::uint32_t warp = 0; warp < warps; ++warp) {
        add_warp(block.warps[warp], lanes_of_warp(launch_.config, warp));
      }
    }
    index_.warp_starts.push_back(static_cast<std::uint32_t>(index_.outlines.size()));
    number_turns();
    return std::move(index_);
  }

 private:
  void add_warp(const Bytes& stream, LaneMask present) {
    if (stream.size() >= no_index) throw InputError("one warp has over 4 GB of records, too many to replay");
    index_.warp_starts.push_back(static_cast<std::uint32_t>(index_.outlines.size()));
    RecordReader reader(stream);
    for (std::size_t position = 0; reader.next(record_); position = reader.position()) {
      const Site& site = checked_site(kernel_, record_);
      if (!site.recorded || (record_.lanes & ~present) != 0) {
        throw InputError("the trace has a record that no thread can have made; record it again");
      }
      index_.outlines.push_back(
          {record_.site, static_cast<std::uint32_t>(position), record_.lanes, extra(site)});
    }
  }

  std::uint32_t extra(const Site& site) {
    if (site.kind == SiteKind::branch) {
      LaneMask taken = 0;
      for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
        taken |= static_cast<LaneMask>(record_.columns[column::value][lane] != 0) << lane;
      }
      return taken & record_.lanes;
    }
    const auto first = static_cast<std::uint32_t>(index_.details.size());
    if (is_warp_collective(site.kind)) {
      for_each_lane(record_.lanes, [&](std::uint32_t lane) {
        const auto mask = static_cast<LaneMask>(record_.columns[column::mask][lane]);
        index_.details.push_back(has_lane(record_.skipped, lane) ? 0 : mask);
      });
    } else if (is_ordered(site)) {
      const LaneValues& orders = record_.columns.at(order_column(site));
      for_each_lane(record_.lanes, [&](std::uint32_t lane) {
        const Address address = record_.columns[column::address][lane];
        if (!has_lane(record_.skipped, lane)) {
          ordered_.push_back({address, orders[lane], owner(address, lane),
                              static_cast<std::uint32_t>(index_.details.size())});
        }
        index_.details.push_back(no_index);
      });
    }
    return first;
  }

  [[nodiscard]] std::uint32_t owner(Address address, std::uint32_t lane) const {
    const unsigned own = region_of(address) - first_launch_region;
    if (own >= launch_.arrays.size()) return 0;
    const auto warp = static_cast<std::uint32_t>(index_.warp_starts.size() - 1);
    if (launch_.arrays[own].space == Space::local) return (warp * warp_size) + lane;
    return warp / launch_.config.warps_per_block();
  }

  void number_turns() {
    std::ranges::sort(ordered_, [](const OrderedAccess& a, const OrderedAccess& b) {
      return std::tie(a.owner, a.address, a.order, a.detail) <
             std::tie(b.owner, b.address, b.order, b.detail);
    });
    index_.opens_address.resize(ordered_.size());
    for (std::uint32_t turn = 0; turn < ordered_.size(); ++turn) {
      const OrderedAccess& access = ordered_[turn];
      index_.details[access.detail] = turn;
      index_.opens_address[turn] = turn == 0 || ordered_[turn - 1].address != access.address ||
                                   ordered_[turn - 1].owner != access.owner;
    }
  }

  const Kernel& kernel_;
  const Launch& launch_;
  RecordIndex index_;
  std::vector<OrderedAccess> ordered_;
  Record record_;
};

}  // namespace

RecordIndex index_records(const Kernel& kernel, const Launch& launch) {
  return Indexer(kernel, launch).run();
}

}  // namespace warpwalk
