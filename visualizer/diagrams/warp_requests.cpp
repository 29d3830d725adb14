#include "visualizer/diagrams/warp_requests.hpp"

#include <algorithm>

#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::diagrams {
namespace {

void append_requests(const replay::Replay& replay, std::uint32_t launch, std::uint32_t tick,
                     const Record& record, std::vector<WarpRequest>& requests) {
  for (const Space space : {Space::shared, Space::global}) {
    WarpRequest request{.tick = tick,
                        .site = &replay.kernel(launch).sites[record.site],
                        .addresses = record.columns[column::address]};
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      const Array* array = find_array(replay.trace(), replay.launch(launch), request.addresses[lane]);
      if (array == nullptr || array->space != space) return;
      (has_lane(record.skipped, lane) ? request.skipped : request.lanes) |= LaneMask{1} << lane;
      if (request.array == nullptr) request.array = array;
    });
    if (request.array != nullptr) requests.push_back(request);
  }
}

// Lanes that want the same words are joined. Places are left to the caller.
std::vector<RequestedWord> wanted_by(const WarpRequest& request, LaneMask lanes, std::uint32_t words) {
  std::vector<RequestedWord> wanted;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const Address address =
        request.addresses[lane] - (request.addresses[lane] % (words * screening::bank_width));
    auto same = std::ranges::find(wanted, address, &RequestedWord::address);
    if (same == wanted.end()) same = wanted.insert(same, {address});
    same->lanes |= LaneMask{1} << lane;
  });
  return wanted;
}

void fill_banks(RequestTable& table, const WarpRequest& request) {
  table.columns = screening::bank_count;
  const std::uint32_t together = lanes_served_together(request.access());
  for (std::uint32_t first = 0; first < warp_size; first += together) {
    const auto lanes = static_cast<LaneMask>(((Bits{1} << together) - 1) << first) & request.lanes;
    if (lanes == 0) continue;
    std::array<std::uint32_t, screening::bank_count> queues{};
    for (RequestedWord wanted : wanted_by(request, lanes, table.words)) {
      wanted.column = wanted.address / screening::bank_width % screening::bank_count;
      wanted.row = table.rows + queues.at(wanted.column)++;
      table.wanted.push_back(wanted);
    }
    table.groups.push_back({first, table.rows, std::ranges::max(queues)});
    table.rows += table.groups.back().passes;
  }
}

void fill_sectors(RequestTable& table, const WarpRequest& request) {
  table.rows = screening::sector_size / screening::bank_width;
  table.wanted = wanted_by(request, request.lanes, table.words);
  for (const RequestedWord& wanted : table.wanted)
    table.sectors.push_back(wanted.address / screening::sector_size * screening::sector_size);
  std::ranges::sort(table.sectors);
  table.sectors.erase(std::ranges::unique(table.sectors).begin(), table.sectors.end());
  table.columns = table.sectors.size();
  for (RequestedWord& wanted : table.wanted) {
    wanted.column = std::ranges::upper_bound(table.sectors, wanted.address) - table.sectors.begin() - 1;
    wanted.row = wanted.address % screening::sector_size / screening::bank_width;
  }
}

}  // namespace

std::vector<WarpRequest> requests_in(const replay::Replay& replay, const WarpIndex& index, std::uint32_t step,
                                     std::uint64_t block, std::uint32_t warp) {
  const replay::Step& here = replay.steps().at(step);
  const replay::ExecutionOrder& order = replay.order(here.launch);
  const std::uint32_t number = order.warps_of(block).value().first + warp;
  const replay::WarpRange alone{number, number + 1};
  std::vector<WarpRequest> requests;
  for (std::uint32_t tick = index.request_from(number, here.first_tick);
       tick < here.end_tick && requests.size() < most_requests; tick = index.request_from(number, tick + 1)) {
    for (const replay::RecordSlice& slice : order.slices(tick, alone)) {
      for (const std::uint32_t counted : index.cost_ticks(slice)) {
        if (std::ranges::count(requests, counted, &WarpRequest::tick) != 0) continue;
        index.cost_order().for_each_warp(counted, alone, [&](std::uint32_t, const Record& record) {
          append_requests(replay, here.launch, counted, record, requests);
        });
      }
    }
  }
  requests.resize(std::min(requests.size(), most_requests));
  return requests;
}

std::optional<std::uint32_t> nearest_request_step(const replay::Replay& replay, const WarpIndex& index,
                                                  std::uint32_t step, std::uint64_t block,
                                                  std::uint32_t warp) {
  const replay::Step& here = replay.steps().at(step);
  const std::uint32_t number = replay.order(here.launch).warps_of(block).value().first + warp;
  std::optional<std::uint32_t> nearest;
  if (const std::uint32_t tick = index.request_before(number, here.first_tick); tick != no_index)
    nearest = replay.step_of(here.launch, tick);
  if (const std::uint32_t tick = index.request_from(number, here.first_tick); tick != no_index) {
    const std::uint32_t later = replay.step_of(here.launch, tick);
    if (!nearest || later - step < step - *nearest) nearest = later;
  }
  return nearest;
}

RequestTable table_of(const WarpRequest& request) {
  RequestTable table{.words =
                         std::clamp(request.access().width, screening::bank_width, screening::sector_size) /
                         screening::bank_width};
  if (request.is_shared()) {
    fill_banks(table, request);
  } else {
    fill_sectors(table, request);
  }
  return table;
}

}  // namespace warpwalk::diagrams
