#include "visualizer/findings/term_tally.hpp"

#include "kernels/screening/hashing.hpp"

namespace warpwalk::findings {
namespace {

// An element is counted for the first term that it is met in.
struct HeldElement {
  std::uint64_t key : 48 = 0;  // A hash of the result, and for an input of the term too.
  std::uint64_t times : 16 = 0;
};

constexpr std::uint64_t most_times_held = (1U << 16) - 1;
constexpr int spare_key_bits = 16;

class Tallier {
 public:
  Tallier(const BlockFlows& blocks, const std::vector<BlockTerm>& terms, LaunchRegion result,
          const std::set<LaunchRegion>& partial)
      : blocks_(blocks), terms_(terms), result_(result), partial_(partial) {}

  TermTally run() {
    for (std::uint32_t launch = result_.first + 1; launch-- > blocks_.sequence.first;) {
      // The results may be made from partial sums of the same launch.
      if (launch == result_.first) add_launch(launch, true);
      for (const auto& [writer, region] : partial_) {
        if (writer == launch) taken_[region] = held_in(sums_, region);
      }
      forget_replaced_sums(launch);
      add_launch(launch, false);
    }
    TermTally tally{.first = first_};
    if (!first_) return tally;
    for (const auto& [region, held] : inputs_) {
      for (std::size_t element = 0; element < held.size(); ++element) {
        if (held[element].times > 1)
          tally.repeats[region].emplace_back(element, std::uint64_t{held[element].times});
      }
    }
    return tally;
  }

 private:
  using Tables = std::map<unsigned, std::vector<HeldElement>>;

  struct PlacedTerm {
    const BlockTerm* term = nullptr;
    Stretch outlet;
    Stretch load;
    std::array<const SortAccess*, 3> other_loads{};
    std::uint64_t hash = 0;
    const std::vector<HeldElement>* weights = nullptr;  // Null if the outlet is a result.
    std::vector<HeldElement>* held = nullptr;
    bool is_partial_sum = false;
  };

  std::vector<HeldElement>& held_in(Tables& tables, unsigned region) const {
    const Array& array = blocks_.replay.trace().arrays[region - first_device_region];
    return tables.try_emplace(region, array.length() + 1).first->second;
  }

  void forget_replaced_sums(std::uint32_t launch) {
    for (const BlockFlow& block : blocks_.of(launch)) {
      for (const replay::NodeId id : block.outlets) {
        const Stretch cell = blocks_.stretch_of(block, id);
        const auto sums = sums_.find(cell.region);
        if (sums == sums_.end() || flow_.nodes[id].kind != replay::NodeKind::store) continue;
        for (std::size_t member = 0; member < block.stand_in.members(); ++member) {
          if (const auto [first, end] = block.elements(cell, member); first < end) sums->second[first] = {};
        }
      }
    }
  }

  std::vector<PlacedTerm> place_terms(const BlockFlow& block, bool are_of_results) {
    std::vector<PlacedTerm> placed;
    if (block.nodes.empty()) return placed;
    const std::uint32_t lanes = blocks_.replay.launch(block.launch).config.warps_per_block() * warp_size;
    for (auto term = std::ranges::lower_bound(terms_, block.nodes.front(), {}, &BlockTerm::node);
         term != terms_.end() && term->node <= block.nodes.back(); ++term) {
      if (flow_.nodes[term->node].lane / lanes != flow_.nodes[block.nodes.front()].lane / lanes) continue;
      PlacedTerm next{&*term, blocks_.stretch_of(block, term->outlet),
                      blocks_.stretch_of(block, term->loads[0])};
      if ((LaunchRegion{block.launch, next.outlet.region} == result_) != are_of_results) continue;
      if (!are_of_results) next.weights = &held_in(taken_, next.outlet.region);
      next.is_partial_sum = std::ranges::any_of(partial_, [&](const LaunchRegion& written) {
        return written.second == next.load.region &&
               written.first < block.launch + (are_of_results ? 1 : 0) &&
               (written.first < block.launch || blocks_.hands_over(block.launch));
      });
      // Only a partial sum that is added as it is brings its own terms along.
      if (next.is_partial_sum && term->node != term->loads[0]) continue;
      next.held = &held_in(next.is_partial_sum ? sums_ : inputs_, next.load.region);
      next.hash = screening::mixed((std::uint64_t{block.launch} << 32) + flow_.nodes[term->node].site);
      for (std::size_t k = 0; k < term->loads.size() && term->loads.at(k) != no_index; ++k) {
        const replay::Node& load = flow_.nodes[term->loads.at(k)];
        next.hash += screening::mixed(load.site) + (load.address * weight_of(k));
        if (k > 0) next.other_loads.at(k - 1) = block.stand_in.access(load.site, region_of(load.address));
      }
      placed.push_back(next);
    }
    return placed;
  }

  // Keeps the hash linear in the addresses, so that they can be moved.
  static constexpr std::uint64_t weight_of(std::size_t load) { return screening::mixed(load + 1) | 1; }

  void add_launch(std::uint32_t launch, bool are_of_results) {
    const std::vector<BlockFlow>& blocks = blocks_.of(launch);
    std::vector<std::vector<PlacedTerm>> placed;
    placed.reserve(blocks.size());
    for (const BlockFlow& block : blocks) placed.push_back(place_terms(block, are_of_results));
    const bool is_explained = first_.has_value();
    bool can_be_shown = false;
    // The followed blocks come last, so that a repeat is met in one of them if it can be.
    for (const bool is_followed : {false, true}) {
      for (std::size_t k = 0; k < blocks.size(); ++k) {
        const StandIn& stand_in = blocks[k].stand_in;
        for (std::size_t member = is_followed ? 0 : 1; member < (is_followed ? 1 : stand_in.members());
             ++member) {
          for (const PlacedTerm& term : placed[k]) {
            if (!add(blocks[k], term, member) || is_explained || can_be_shown || (first_ && !is_followed))
              continue;
            const replay::NodeId load = term.term->loads[0];
            first_ = {
                load, stand_in.block_of(member),
                flow_.nodes[load].address + static_cast<Address>(stand_in.shift(term.load.access, member))};
            can_be_shown = is_followed;
          }
        }
      }
    }
  }

  // Whether the sum now holds it more than once.
  static bool add(const BlockFlow& block, const PlacedTerm& term, std::size_t member) {
    const ElementRange cell = block.elements(term.outlet, member);
    const ElementRange element = block.elements(term.load, member);
    if (cell.first == cell.end || element.first == element.end) return false;
    const auto shift = [&](const SortAccess* access) {
      return static_cast<std::uint64_t>(access == nullptr ? 0 : block.stand_in.shift(access, member));
    };
    std::uint64_t key =
        screening::mixed(static_cast<std::uint64_t>(term.outlet.first) + shift(term.outlet.access));
    std::uint64_t times = term.term->times;
    if (term.weights != nullptr) {
      key = std::uint64_t{(*term.weights)[cell.first].key} << spare_key_bits;
      times *= (*term.weights)[cell.first].times;
    }
    if (times == 0) return false;
    if (term.is_partial_sum) {
      // The members of a struct are different sums.
      const std::uint64_t offset = static_cast<std::uint64_t>(term.load.first) + shift(term.load.access);
      if (offset % term.load.array->element.size != 0) return false;
    } else {
      std::uint64_t hash = term.hash + (shift(term.load.access) * weight_of(0));
      for (std::size_t k = 0; k < term.other_loads.size(); ++k)
        hash += shift(term.other_loads[k]) * weight_of(k + 1);
      if (!term.term->is_plain) hash += screening::mixed(screening::mixed(term.term->node) + member);
      key = screening::mixed(hash + (key >> spare_key_bits));
    }
    HeldElement& held = (*term.held)[element.first];
    if (held.times != 0 && held.key != key >> spare_key_bits) return false;
    held = {key >> spare_key_bits, std::min(held.times + times, most_times_held)};
    return held.times > 1;
  }

  const BlockFlows& blocks_;
  const replay::Flow& flow_ = blocks_.flow;
  const std::vector<BlockTerm>& terms_;
  LaunchRegion result_;
  const std::set<LaunchRegion>& partial_;
  Tables inputs_;
  Tables sums_;   // Partial sums, as later launches add them.
  Tables taken_;  // The same, as they were before this launch's stores were forgotten.
  std::optional<RepeatedTerm> first_;
};

}  // namespace

TermTally tally_terms(const BlockFlows& blocks, const std::vector<BlockTerm>& terms, LaunchRegion result,
                      const std::set<LaunchRegion>& partial) {
  return Tallier(blocks, terms, result, partial).run();
}

}  // namespace warpwalk::findings
