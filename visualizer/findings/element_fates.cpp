#include "visualizer/findings/element_fates.hpp"

#include <ranges>

namespace warpwalk::findings {
namespace {

constexpr std::size_t most_outcomes = 64;
constexpr int most_handovers = 32;

}  // namespace

using replay::NodeId;
using replay::NodeKind;

ElementFates::ElementFates(const BlockFlows& blocks, std::set<LaunchRegion> partial, std::vector<bool>& used)
    : blocks_(blocks), partial_(std::move(partial)), used_(used), reached_(used.size()) {
  for (std::uint32_t launch = blocks.sequence.end; is_complete_ && launch-- > blocks.sequence.first;)
    follow(launch);
}

std::span<const Fate> ElementFates::of(unsigned region) const {
  const auto found = fates_.find(region);
  return found == fates_.end() ? std::span<const Fate>() : found->second;
}

std::uint64_t ElementFates::count_left(LaunchRegion written) const {
  const auto found = counts_left_.find(written);
  return found == counts_left_.end() ? 0 : found->second;
}

std::vector<Fate>& ElementFates::fates_in(unsigned region) {
  const Array& array = blocks_.replay.trace().arrays[region - first_device_region];
  return fates_.try_emplace(region, (array.size + array.element.size - 1) / array.element.size).first->second;
}

void ElementFates::follow(std::uint32_t launch) {
  const std::vector<BlockFlow>& blocks = blocks_.of(launch);
  std::vector<Outcomes> outcomes;
  for (int round = 0; is_complete_; ++round) {
    outcomes.clear();
    for (const BlockFlow& block : blocks) outcomes.push_back(outcomes_of(block));
    if (!blocks_.hands_over(launch) || !mark_uses(launch, outcomes)) break;
    if (round == most_handovers) is_complete_ = false;
  }
  if (!is_complete_) return;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    note_own_uses(blocks[k], outcomes[k]);
    replace(blocks[k]);
  }
  mark_uses(launch, outcomes);
  for (const BlockFlow& block : blocks) {
    std::vector<NodeId> loads = block.intakes;
    std::erase_if(loads, [&](NodeId id) { return blocks_.flow.nodes[id].kind != NodeKind::load; });
    for (const Stretch& stretch : blocks_.stretches_of(block, loads)) {
      for (std::size_t member = 0; member < block.stand_in.members(); ++member)
        raise(block, stretch, member, Fate::dropped);
    }
  }
}

ElementFates::Outcomes ElementFates::outcomes_of(const BlockFlow& block) {
  struct Outlet {
    Stretch stretch;
    const std::vector<Fate>* fates;
    bool is_result;
    bool may_be_read_by_host;  // Before the same line writes over it.
  };
  std::vector<Outlet> outlets;
  outlets.reserve(block.outlets.size());
  for (const NodeId id : block.outlets) {
    const Stretch stretch = blocks_.stretch_of(block, id);
    outlets.push_back({stretch, &fates_in(stretch.region), !partial_.contains({block.launch, stretch.region}),
                       later_stores_.contains({stretch.site, stretch.region})});
  }
  Outcomes outcomes;
  std::vector<bool> are_used(outlets.size());
  for (std::size_t member = 0; is_complete_ && member < block.stand_in.members(); ++member) {
    for (std::size_t k = 0; k < outlets.size(); ++k) {
      const Outlet& outlet = outlets[k];
      const auto [first, end] = block.elements(outlet.stretch, member);
      bool is_used = first == end;
      for (std::size_t element = first; element < end; ++element) {
        const Fate fate = (*outlet.fates)[element];
        is_used = is_used || fate == Fate::used ||
                  (fate == Fate::replaced ? outlet.may_be_read_by_host : outlet.is_result);
      }
      are_used[k] = is_used;
    }
    const auto [entry, is_new] = outcomes.try_emplace(are_used);
    if (is_new) entry->second.used = used_intakes(block, are_used);
    entry->second.members.push_back(member);
    if (outcomes.size() > most_outcomes) is_complete_ = false;
  }
  return outcomes;
}

std::vector<Stretch> ElementFates::used_intakes(const BlockFlow& block, const std::vector<bool>& outlets) {
  for (const NodeId id : block.nodes) reached_[id] = used_[id];
  for (std::size_t k = 0; k < outlets.size(); ++k) {
    if (outlets[k]) reached_[block.outlets[k]] = true;
  }
  for (const NodeId id : std::views::reverse(block.nodes)) {
    if (!reached_[id]) continue;
    // Other blocks' nodes are reached too, but each block starts afresh.
    for (const replay::Edge& edge : blocks_.flow.edges_into(id)) reached_[edge.from] = true;
  }
  std::vector<NodeId> intakes = block.intakes;
  std::erase_if(intakes, [&](NodeId id) { return !reached_[id]; });
  return blocks_.stretches_of(block, intakes);
}

// Whether any changed.
bool ElementFates::raise(const BlockFlow& block, const Stretch& stretch, std::size_t member, Fate fate) {
  const auto [first, end] = block.elements(stretch, member);
  Fate* fates = fates_in(stretch.region).data();
  bool changes = false;
  for (std::size_t element = first; element < end; ++element) {
    changes |= fates[element] < fate;
    fates[element] = std::max(fates[element], fate);
  }
  return changes;
}

// Whether that changes anything in an array that the launch writes.
bool ElementFates::mark_uses(std::uint32_t launch, const std::vector<Outcomes>& outcomes) {
  const std::set<unsigned>& written = blocks_.replay.order(launch).regions().written;
  bool changes = false;
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    for (const auto& [outlets, outcome] : outcomes[k]) {
      for (const Stretch& stretch : outcome.used) {
        for (const std::size_t member : outcome.members) {
          if (raise(blocks_.of(launch)[k], stretch, member, Fate::used) && written.contains(stretch.region))
            changes = true;
        }
      }
    }
  }
  return changes;
}

void ElementFates::replace(const BlockFlow& block) {
  std::vector<NodeId> stores = block.outlets;
  std::erase_if(stores, [&](NodeId id) { return blocks_.flow.nodes[id].kind != NodeKind::store; });
  for (const Stretch& stretch : blocks_.stretches_of(block, stores)) {
    later_stores_.emplace(stretch.site, stretch.region);
    // The other members of a struct keep their values.
    const bool covers_elements = (stretch.end - stretch.first) % stretch.array->element.size == 0;
    std::vector<Fate>& fates = fates_in(stretch.region);
    std::uint64_t& count = counts_left_[{block.launch, stretch.region}];
    for (std::size_t member = 0; member < block.stand_in.members(); ++member) {
      const auto [first, end] = block.elements(stretch, member);
      for (std::size_t element = first; element < end; ++element) {
        if (fates[element] == Fate::untouched) ++count;
        if (covers_elements) fates[element] = Fate::replaced;
      }
    }
  }
}

void ElementFates::note_own_uses(const BlockFlow& block, const Outcomes& outcomes) {
  const std::vector<bool>& own =
      std::ranges::find_if(outcomes, [](const auto& entry) { return entry.second.members[0] == 0; })->first;
  for (std::size_t k = 0; k < own.size(); ++k) {
    if (!own[k]) continue;
    const NodeId id = block.outlets[k];
    used_[id] = true;
    for (const auto& [outlets, outcome] : outcomes) {
      if (outlets[k] || unused_write_) continue;
      const std::int64_t shift =
          block.stand_in.shift(blocks_.stretch_of(block, id).access, outcome.members[0]);
      unused_write_ = {id, block.stand_in.block_of(outcome.members[0]),
                       blocks_.flow.nodes[id].address + static_cast<Address>(shift)};
    }
  }
}

}  // namespace warpwalk::findings
