// Follows a sum back through its additions to its terms, and counts how often each is reached. Terms that one
// site makes from the same operands are one term, so overlapping threads show, and `x[i] + x[i + 1]` does
// not.
#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "messages/findings.hpp"
#include "messages/reductions.hpp"
#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/findings/term_tally.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::uint64_t most_times = 1U << 30;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

// Two uses of one value.
struct Fork {
  NodeId value = no_index;
  std::array<NodeId, 2> uses{};
};

class UseCounter {
 public:
  UseCounter(const OutputAnalysis& analysis, const Output& output, const std::set<unsigned>& inputs)
      : analysis_(analysis),
        output_(output),
        inputs_(inputs),
        times_(std::ranges::max(output.cells) + std::size_t{1}),
        first_use_(times_.size(), no_index) {}

  void report(Findings& findings) {
    find_mapping_sites();
    find_sweeping_sites();
    TermTally tally;
    if (analysis_.block_flows() != nullptr) tally = tally_all_blocks(*analysis_.block_flows());
    count_times();
    if (terms_.empty() && tally.repeats.empty()) return;
    const std::vector<std::uint64_t> identities = identify();
    std::ranges::stable_sort(terms_, {}, [&](NodeId term) { return identities[term]; });
    std::map<unsigned, std::map<std::int64_t, std::uint64_t>> repeated;
    NodeId earliest_twin = no_index;
    Fork twins;
    for (std::size_t first = 0, end = 0; first < terms_.size(); first = end) {
      std::uint64_t times = 0;
      for (; end < terms_.size() && identities[terms_[end]] == identities[terms_[first]]; ++end)
        times += times_[terms_[end]];
      const NodeId origin = times > 1 ? input_of(terms_[first]) : no_index;
      if (origin == no_index) continue;
      repeated[region_of(flow_.nodes[origin].address)][analysis_.element_of(origin)] = times;
      if (end - first < 2 || origin > earliest_twin) continue;
      earliest_twin = origin;
      twins = {origin, {terms_[end - 1], terms_[end - 2]}};
    }
    if (!repeated.empty()) {
      const auto& [region, seen] = *repeated.begin();
      Repeats all;
      std::ranges::set_union(tally.repeats[region], Repeats(seen.begin(), seen.end()),
                             std::back_inserter(all), {}, &Repeats::value_type::first,
                             &Repeats::value_type::first);
      findings.push_back(finding(region, all, twins.value != no_index ? twins : fork_));
    } else if (!tally.repeats.empty() && tally.first) {
      findings.push_back(finding(tally.repeats.begin()->first, tally.repeats.begin()->second, *tally.first));
    }
  }

 private:
  using Repeats = RepeatCounts::mapped_type;

  // Counts the terms of each block's own sums, and carries those counts over to the blocks of its sort.
  TermTally tally_all_blocks(const BlockFlows& blocks) {
    blocks_ = &blocks;
    outlets_.assign(times_.size(), no_index);
    std::set<LaunchRegion> partial;
    std::vector<bool> is_sum(times_.size());
    for (std::uint32_t launch = blocks.sequence.first; launch <= output_.launch; ++launch) {
      for (const BlockFlow& block : blocks.of(launch)) {
        for (const NodeId outlet : block.outlets) {
          const unsigned region = region_of(flow_.nodes[outlet].address);
          const bool is_result = launch == output_.launch && region == output_.region;
          if (outlet >= times_.size() || mapping_sites_.contains(analysis_.site_of(outlet))) continue;
          if (!is_result) partial.emplace(launch, region);
          const NodeId sum = is_result ? sum_behind(outlet) : outlet;
          if (sum == no_index) continue;
          is_sum[sum] = true;
          outlets_[sum] = outlet;
        }
      }
    }
    follow_sums(is_sum);
    std::vector<BlockTerm> terms;
    for (const NodeId id : std::views::reverse(terms_)) {
      if (const BlockTerm term = block_term(id, partial); term.loads[0] != no_index) terms.push_back(term);
    }
    blocks_ = nullptr;
    std::ranges::fill(times_, 0);
    std::ranges::fill(first_use_, no_index);
    terms_.clear();
    fork_ = {};
    return tally_terms(blocks, terms, {output_.launch, output_.region}, partial);
  }

  // It has no loads if it is made from nothing that the sum reduces.
  [[nodiscard]] BlockTerm block_term(NodeId id, const std::set<LaunchRegion>& partial) const {
    constexpr int most_looked_at = 32;
    BlockTerm term{id, outlets_[id], times_[id]};
    std::size_t count = 0;
    std::vector<NodeId> open{id};
    for (int k = 0; k < most_looked_at && !open.empty() && count < term.loads.size(); ++k) {
      const NodeId next = open.back();
      open.pop_back();
      const Node& node = flow_.nodes[next];
      if (node.kind == NodeKind::load && blocks_->is_intake(next) &&
          std::ranges::count(term.loads, next) == 0)
        term.loads.at(count++) = next;
      if (node.kind == NodeKind::variable || has_unseen_operand(node)) term.is_plain = false;
      for (const replay::Edge& edge : std::views::reverse(flow_.edges_into(next))) {
        if (!is_cut(edge.from, next)) open.push_back(edge.from);
      }
    }
    term.is_plain = term.is_plain && open.empty();
    const auto counted = std::ranges::find_if(term.loads, [&](NodeId load) {
      if (load == no_index) return false;
      const unsigned region = region_of(flow_.nodes[load].address);
      return sweeping_sites_.contains(analysis_.site_of(load)) ||
             std::ranges::count(partial, region, &LaunchRegion::second) != 0;
    });
    if (counted == term.loads.end()) return {};
    std::swap(*counted, term.loads[0]);
    return term;
  }

  [[nodiscard]] bool is_cut(NodeId from, NodeId into) const {
    return blocks_ != nullptr && blocks_->is_foreign(from, into);
  }

  static bool adds(const Node& node) { return node.operation == Operation::add; }

  // The one value that a node hands on as it is, if that is all it does.
  [[nodiscard]] NodeId handed_on(NodeId id) const {
    const Node& node = flow_.nodes[id];
    if (node.operation != Operation::copy && node.operation != Operation::select) return no_index;
    if (mapping_sites_.contains({node.launch, node.site})) return no_index;
    NodeId value = no_index;
    for (const replay::Edge& edge : flow_.edges_into(id)) {
      if (edge.kind == replay::EdgeKind::indexed && node.kind == NodeKind::load) return no_index;
      if (edge.kind != replay::EdgeKind::value) continue;
      // The two halves of a copy are one value, but a select without a branch does not say which it took.
      if (value != no_index && node.operation == Operation::select) return no_index;
      if (value == no_index) value = edge.from;
    }
    return value != no_index && (is_origin(flow_.nodes[value].kind) || is_cut(value, id)) ? no_index : value;
  }

  // Past a last scaling, as in a mean.
  [[nodiscard]] NodeId sum_behind(NodeId id) const {
    while (!adds(flow_.nodes[id])) {
      NodeId next = no_index;
      for (const replay::Edge& edge : flow_.edges_into(id)) {
        if (edge.kind != replay::EdgeKind::value || flow_.nodes[edge.from].kind == NodeKind::variable)
          continue;
        if (next != no_index && flow_.nodes[id].operation != Operation::copy) return no_index;
        if (next == no_index) next = edge.from;
      }
      if (next == no_index) return no_index;
      if (is_cut(next, id)) break;
      id = next;
    }
    return id;
  }

  [[nodiscard]] bool is_same_cell(NodeId one, NodeId other) const {
    return flow_.nodes[one].address == flow_.nodes[other].address;
  }

  // A thread that puts one of its own values into two formulas means to. So does code that loads a term from
  // a shared tile at two places, as in `tile[t] + tile[t + 1]`.
  [[nodiscard]] bool is_meant_twice(NodeId value, const Node& one, const Node& other) const {
    const Node& node = flow_.nodes[value];
    if (!is_in_memory(node.kind)) return one.kind == NodeKind::compute && other.kind == NodeKind::compute;
    return node.kind == NodeKind::store && region_of(node.address) >= first_launch_region &&
           one.site != other.site && !adds(flow_.nodes[source_of(flow_, value)]);
  }

  void pass_times(NodeId from, NodeId to) {
    if (blocks_ != nullptr) {
      if (is_cut(to, from) || (times_[to] != 0 && !is_same_cell(outlets_[to], outlets_[from]))) return;
      outlets_[to] = outlets_[from];
    }
    if (first_use_[to] != no_index && is_meant_twice(to, flow_.nodes[first_use_[to]], flow_.nodes[from])) {
      times_[to] = std::max(times_[to], times_[from]);
      return;
    }
    if (first_use_[to] == no_index) {
      first_use_[to] = from;
    } else if (fork_.value == no_index && flow_.nodes[to].kind != NodeKind::variable) {
      fork_ = {to, {from, first_use_[to]}};
    }
    times_[to] = static_cast<std::uint32_t>(std::min(most_times, std::uint64_t{times_[to]} + times_[from]));
  }

  void count_times() {
    std::vector<bool> is_sum(times_.size());
    for (const NodeId cell : output_.cells) {
      if (const NodeId sum = sum_behind(cell); sum != no_index) is_sum[sum] = true;
    }
    follow_sums(is_sum);
  }

  void follow_sums(const std::vector<bool>& is_sum) {
    for (auto id = static_cast<NodeId>(times_.size()); id-- > 0;) {
      // A sum that goes on into another is counted as part of that.
      if (times_[id] == 0 && is_sum[id]) times_[id] = 1;
      if (times_[id] == 0) continue;
      if (adds(flow_.nodes[id])) {
        for (const replay::Edge& edge : flow_.edges_into(id)) {
          if (edge.kind == replay::EdgeKind::value) pass_times(id, edge.from);
        }
      } else if (const NodeId value = handed_on(id); value != no_index) {
        pass_times(id, value);
      } else if (flow_.nodes[id].edge_count > 0) {
        terms_.push_back(id);
      }
    }
  }

  // Arithmetic on indexes leaves no node, so two such results may differ with nothing to show it.
  [[nodiscard]] bool has_unseen_operand(const Node& node) const {
    // Their values tell them apart, but 0 times anything is 0.
    if (node.kind != NodeKind::compute || (node.known && to_double(node.scalar, node.bits) != 0) ||
        node.operation == Operation::select)
      return false;
    const Site& site = analysis_.replay.kernel(node.launch).sites[node.site];
    return std::cmp_greater(
        std::ranges::count_if(site.inputs, [](std::uint32_t reg) { return reg != no_index; }),
        node.edge_count);
  }

  // Where many threads of a block each leave an element for a later launch, those elements are new data and
  // not partial sums. Those of a stencil or a scan rightly overlap.
  void find_mapping_sites() {
    std::map<std::pair<SiteId, std::uint32_t>, std::uint32_t> first_lanes;  // By site and block.
    for (const Node& node : flow_.nodes) {
      if (node.kind != NodeKind::store || node.launch >= output_.launch ||
          region_of(node.address) >= first_launch_region)
        continue;
      const SiteId site{node.launch, node.site};
      const std::uint32_t block = TracedLaunch(analysis_.replay, node.launch).block_of(node.lane);
      if (first_lanes.try_emplace({site, block}, node.lane).first->second != node.lane)
        mapping_sites_.insert(site);
      if (mapping_sites_.contains(site)) mapped_regions_.insert(region_of(node.address));
    }
  }

  // A site that always reads one element reads a coefficient, which belongs in every term.
  void find_sweeping_sites() {
    std::map<SiteId, Address> first_addresses;
    for (const Node& node : flow_.nodes) {
      const SiteId site{node.launch, node.site};
      const unsigned region = region_of(node.address);
      if (node.kind == NodeKind::load && (inputs_.contains(region) || mapped_regions_.contains(region)) &&
          first_addresses.try_emplace(site, node.address).first->second != node.address)
        sweeping_sites_.insert(site);
    }
  }

  [[nodiscard]] std::vector<std::uint64_t> identify() const {
    std::vector<std::uint64_t> identities(times_.size());
    for (NodeId id = 0; id < identities.size(); ++id) {
      const Node& node = flow_.nodes[id];
      std::uint64_t hash = mixed(mixed(mixed(1, is_origin(node.kind) ? ~Bits{id} : node.site), node.launch),
                                 node.known ? node.bits : 0);
      if (has_unseen_operand(node)) hash = mixed(hash, id);
      for (const replay::Edge& edge : flow_.edges_into(id)) hash = mixed(hash, identities[edge.from]);
      identities[id] = hash;
    }
    return identities;
  }

  // An element of a reduced array that the term is made from.
  [[nodiscard]] NodeId input_of(NodeId term) const {
    constexpr int most_looked_at = 256;
    std::vector<NodeId> open{term};
    for (int k = 0; k < most_looked_at && !open.empty(); ++k) {
      const NodeId id = open.back();
      open.pop_back();
      const Node& node = flow_.nodes[id];
      if (node.kind == NodeKind::input && inputs_.contains(region_of(node.address)) &&
          sweeping_sites_.contains({node.launch, node.site}))
        return id;
      for (const replay::Edge& edge : std::views::reverse(flow_.edges_into(id))) open.push_back(edge.from);
    }
    return no_index;
  }

  [[nodiscard]] Message fork_message(NodeId value, NodeId earlier, NodeId later) const {
    const auto who_and_where = [&](NodeId id) {
      const Node& node = flow_.nodes[id];
      const TracedLaunch traced(analysis_.replay, node.launch);
      return std::pair{traced.who(node.lane), traced.line(traced.kernel.sites[node.site].place)};
    };
    const auto [one, one_line] = who_and_where(earlier);
    const auto [other, other_line] = who_and_where(later);
    return msg::added_twice(one, one == other ? "" : other, analysis_.name_of(value), one_line,
                            one_line == other_line ? "" : other_line);
  }

  void list(unsigned region, const Repeats& repeated, Finding& finding) const {
    const Array& array = analysis_.array(region);
    finding.array = array.name;
    finding.count = repeated.size();
    std::vector<std::int64_t> elements;
    for (const auto& [element, times] : repeated) {
      elements.push_back(element);
      finding.mark({address_in(region, element * array.element.size), array.element.size});
    }
    const std::uint64_t times = repeated.begin()->second;
    finding.what = msg::double_counted(analysis_.array(output_.region).name, elements.size(), array.name,
                                       replay::elements_text(array, elements),
                                       replay::element_text(array, elements[0]), times == 2, times);
  }

  [[nodiscard]] Finding finding(unsigned region, const Repeats& repeated, const Fork& fork) const {
    const auto [earlier, later] = std::minmax(fork.uses[0], fork.uses[1]);
    Finding finding = analysis_.finding_at(FindingKind::double_counted, later);
    const Finding other = analysis_.finding_at(FindingKind::double_counted, earlier);
    finding.add_place(other.places[0]);
    if (other.launch == finding.launch) finding.threads.push_back(other.threads[0]);
    if (is_in_memory(flow_.nodes[fork.value].kind)) finding.mark(analysis_.cell_of(fork.value));
    list(region, repeated, finding);
    finding.what = finding.what.then(fork_message(fork.value, earlier, later));
    if (analysis_.is_sampled() && analysis_.fates() == nullptr)
      finding.what = finding.what.then(msg::found_in_sample());
    finding.fix = is_origin(flow_.nodes[fork.value].kind) ? msg::double_counted_input_fix()
                                                          : msg::double_counted_sum_fix();
    return finding;
  }

  // Where the flow has at most one of the two uses.
  [[nodiscard]] Finding finding(unsigned region, const Repeats& repeated, const RepeatedTerm& term) const {
    const Node& load = flow_.nodes[term.counterpart];
    const TracedLaunch traced(analysis_.replay, load.launch);
    Finding finding = analysis_.finding_at(FindingKind::double_counted, term.counterpart);
    const replay::ThreadId shown = finding.threads[0];
    finding.mark({term.address, size_of(load.scalar)});
    list(region, repeated, finding);
    finding.what = finding.what.then(msg::added_again(
        replay::thread_text(traced.launch.config, {term.block, shown.thread}),
        traced.element_name(term.address, size_of(load.scalar)), analysis_.line_of(term.counterpart)));
    if (shown.block != term.block)
      finding.what = finding.what.then(msg::shown_in_like_block(term.block, shown.block));
    finding.fix =
        region_of(term.address) == region ? msg::double_counted_input_fix() : msg::double_counted_sum_fix();
    return finding;
  }

  const OutputAnalysis& analysis_;
  const Flow& flow_ = analysis_.flow;
  const Output& output_;
  const std::set<unsigned>& inputs_;
  std::vector<std::uint32_t> times_;
  std::vector<NodeId> first_use_;
  std::vector<NodeId> terms_;
  std::set<SiteId> mapping_sites_;
  std::set<SiteId> sweeping_sites_;
  std::set<unsigned> mapped_regions_;
  Fork fork_;
  // While each block is counted by itself: the blocks, and for each node the write that it goes into.
  const BlockFlows* blocks_ = nullptr;
  std::vector<NodeId> outlets_;
};

}  // namespace

void find_double_counting(const OutputAnalysis& analysis, const Output& output,
                          const std::set<unsigned>& inputs, Findings& findings) {
  UseCounter(analysis, output, inputs).report(findings);
}

}  // namespace warpwalk::findings
