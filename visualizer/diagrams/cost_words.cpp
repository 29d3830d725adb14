#include "visualizer/diagrams/banks_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/findings/traced_launch.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

std::string group_explanation(const WarpRequest& request, const RequestTable& table) {
  const screening::WarpAccess access = request.access();
  if (table.words == 1) return "";
  if (table.groups.size() == 1)
    return fmt::format("A value of {} bytes spans {} banks. ", access.width, table.words);
  std::vector<std::uint32_t> passes;
  passes.reserve(table.groups.size());
  for (const LaneGroup& group : table.groups) passes.push_back(group.passes);
  return fmt::format("Values of {} bytes are served {} lanes at a time: {} = {} passes. ", access.width,
                     lanes_served_together(access), fmt::join(passes, " + "), table.rows);
}

std::string bank_explanation(const RequestTable& table) {
  const LaneGroup& worst = *std::ranges::max_element(table.groups, {}, &LaneGroup::passes);
  if (worst.passes == 1)
    return fmt::format("Word w is in bank w mod 32, and no bank is asked for two words{}.",
                       table.groups.size() > 1 ? " by one group" : "");
  const std::uint32_t bank =
      std::ranges::find(table.wanted, worst.first_pass + worst.passes - 1, &RequestedWord::row)->column;
  const auto served_in = [&](std::uint32_t pass) {
    return *std::ranges::find_if(table.wanted, [&](const RequestedWord& wanted) {
      return wanted.column == bank && wanted.row == worst.first_pass + pass;
    });
  };
  const RequestedWord first = served_in(0);
  const RequestedWord second = served_in(1);
  return fmt::format(
      "Lanes {} and {} request words {} and {}, and both mod 32 give bank {}. It serves one word a pass, and "
      "is asked for {}.",
      std::countr_zero(first.lanes), std::countr_zero(second.lanes),
      offset_of(first.address) / screening::bank_width, offset_of(second.address) / screening::bank_width,
      bank, worst.passes);
}

std::string sector_explanation(const WarpRequest& request) {
  const screening::WarpAccess access = request.access();
  std::set<Address> distinct;
  for_each_lane(request.lanes, [&](std::uint32_t lane) { distinct.insert(request.addresses[lane]); });
  const Cost cost = request.cost();
  const std::uint64_t wanted = distinct.size() * access.width;
  const std::uint64_t moved = cost.actual * screening::sector_size;
  return fmt::format(
      "Global memory moves whole sectors of 32 bytes. The warp requests {} × {} = {} and moves {} × 32 = {}, "
      "so {:.3g}% is used.",
      distinct.size(), access.width, replay::count_of(wanted, "byte"), cost.actual, with_commas(moved),
      100.0 * wanted / moved);
}

std::string sharing_explanation(const WarpRequest& request, const RequestTable& table) {
  const std::uint64_t at_one_address = atomic_cost(request.access()).actual;
  const char* effect = request.site->kind == SiteKind::atomic ? "update one element, so they are serialised"
                                                              : "write one element, which keeps one value";
  if (request.site->kind != SiteKind::load)
    return at_one_address > 1 ? fmt::format(" {} lanes {}.", at_one_address, effect) : "";
  const LaneMask most = std::ranges::max(table.wanted, {}, [](const RequestedWord& wanted) {
                          return std::popcount(wanted.lanes);
                        }).lanes;
  if (std::has_single_bit(most)) return "";
  return fmt::format(" {} read the same {}: a broadcast, which is free.",
                     replay::capitalised(lanes_text(most)), table.words == 1 ? "word" : "words");
}

// Why a request to global memory takes more sectors than its bytes would fill.
std::string waste_cause(const WarpRequest& request) {
  std::set<Address> addresses;
  for_each_lane(request.lanes, [&](std::uint32_t lane) { addresses.insert(request.addresses[lane]); });
  std::set<Address> distances;
  for (auto at = std::next(addresses.begin()); at != addresses.end(); ++at)
    distances.insert(*at - *std::prev(at));
  if (distances.size() != 1) return "uncoalesced";
  if (*distances.begin() == request.access().width) return "not aligned to a sector";
  return fmt::format("uncoalesced, {} bytes apart", with_commas(*distances.begin()));
}

}  // namespace

std::string request_name(const WarpRequest& request) {
  return fmt::format(
      "{} {}", findings::verb_of(*request.site).text(),
      request.array->name.empty() ? "a library's array" : replay::as_code(request.array->name));
}

std::string counted_cost(const WarpRequest& request) {
  return replay::count_of(request.cost().actual, request.is_shared() ? "pass" : "sector");
}

std::string cost_verdict(const WarpRequest& request, const RequestTable& table) {
  if (request.lanes == 0) return "No cost: every lane's access was skipped";
  const Cost cost = request.cost();
  if (cost.actual == cost.ideal)
    return fmt::format("{}, the fewest possible{}", counted_cost(request),
                       request.is_shared() ? ": no bank conflict" : "");
  std::string verdict = fmt::format("{} where {} would do", counted_cost(request), cost.ideal);
  if (!request.is_shared()) return verdict + ": " + waste_cause(request);
  return fmt::format("{}: {}-way bank conflict", verdict,
                     std::ranges::max(table.groups, {}, &LaneGroup::passes).passes);
}

std::string cost_explanation(const WarpRequest& request, const RequestTable& table) {
  std::string text;
  if (request.lanes != 0) {
    text = request.is_shared() ? group_explanation(request, table) + bank_explanation(table)
                               : sector_explanation(request);
    text += sharing_explanation(request, table);
  }
  if (request.skipped == 0) return text;
  return fmt::format("{}{}{} gave a bad address, which was skipped.", text, text.empty() ? "" : " ",
                     replay::capitalised(lanes_text(request.skipped)));
}

std::string lanes_text(LaneMask lanes) {
  std::vector<std::uint32_t> numbers;
  for_each_lane(lanes, [&](std::uint32_t lane) { numbers.push_back(lane); });
  const std::string list = replay::number_list(numbers);
  if (list.empty()) return replay::count_of(numbers.size(), "lane");
  return (numbers.size() == 1 ? "lane " : "lanes ") + list;
}

}  // namespace warpwalk::diagrams
