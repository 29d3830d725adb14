// What a run leaves in global memory, and which of its values go into that.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "visualizer/findings/element_fates.hpp"
#include "visualizer/findings/launch_sequences.hpp"
#include "visualizer/findings/traced_launch.hpp"
#include "visualizer/replay/flow.hpp"

namespace warpwalk::findings {

using replay::Flow;
using replay::Node;
using replay::NodeId;
using replay::NodeKind;

using SiteId = std::pair<std::uint32_t, std::uint32_t>;  // The launch, and the site in it.

// The elements of one array that one launch writes, and no later one.
struct Output {
  unsigned region = 0;
  std::uint32_t launch = 0;
  std::vector<NodeId> cells;
  bool is_partial = false;  // Some go on into another output, so they are not what the run is for.
};

class OutputAnalysis {
 public:
  OutputAnalysis(const replay::Replay& whole, const Flow& graph, const LaunchSequence& launches,
                 FlowSample sample = {});

  const replay::Replay& replay;
  const Flow& flow;
  const LaunchSequence& sequence;  // What the flow covers.

  // Whether the flow leaves out some blocks.
  [[nodiscard]] bool is_sampled() const { return !sample_.blocks.empty(); }

  // Both are null unless those that it has stand in for them.
  [[nodiscard]] const BlockFlows* block_flows() const { return block_flows_.get(); }
  [[nodiscard]] const ElementFates* fates() const { return fates_.get(); }

  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }
  // Its elements, in all blocks if they are known.
  [[nodiscard]] std::uint64_t size_of_output(const Output& output) const;

  // Whether it goes into an output that is not partial, or decides a branch for its own sake.
  [[nodiscard]] bool is_used(NodeId node) const { return used_[node]; }

  // Whether the input's values decide what work is done, as in a filter or a search. Picking the larger of
  // two values does not count.
  [[nodiscard]] bool is_steered_by_data() const { return !steering_.empty(); }

  // Whether it is a comparison that picks a minimum or a maximum, or joins such comparisons.
  [[nodiscard]] bool is_picking_test(NodeId test) const { return picking_tests_.contains(site_of(test)); }

  // Whether a decision that steers could be why nothing takes up the value that `store` puts in shared
  // memory.
  [[nodiscard]] bool may_be_steered_past(NodeId store) const;

  // The origins of the host's data, by region.
  [[nodiscard]] const std::map<unsigned, std::vector<NodeId>>& inputs() const { return inputs_; }

  // For each element of an input, whether any part of it is used.
  [[nodiscard]] std::vector<bool> used_elements(unsigned region) const;
  // The same for whether it is among `nodes`, or for the blocks that are not followed, may be.
  [[nodiscard]] std::vector<bool> elements_among(unsigned region, const std::vector<bool>& nodes) const;
  // Those that blocks which are not followed read, where their stand-ins have loads that pass the test.
  [[nodiscard]] std::vector<bool> read_like(unsigned region, const std::function<bool(NodeId)>& test) const;

  // The inputs that the output reduces: it combines their elements, and none goes into two of its results.
  [[nodiscard]] std::set<unsigned> reduced_inputs(const Output& output) const;

  [[nodiscard]] const Array& array(unsigned region) const {
    return replay.trace().arrays.at(region - first_device_region);
  }
  [[nodiscard]] SiteId site_of(NodeId id) const { return {flow.nodes[id].launch, flow.nodes[id].site}; }
  [[nodiscard]] const Site& site(NodeId id) const {
    return replay.kernel(flow.nodes[id].launch).sites[flow.nodes[id].site];
  }
  [[nodiscard]] std::string line_of(NodeId id) const {
    return TracedLaunch(replay, flow.nodes[id].launch).line(site(id).place);
  }
  [[nodiscard]] std::int64_t element_of(NodeId node) const;

  // "`x[2]`", or "`v`" for what a variable holds. Empty for a temporary.
  [[nodiscard]] Message name_of(NodeId id) const;
  [[nodiscard]] replay::CellRef cell_of(NodeId id) const;
  [[nodiscard]] Finding finding_at(FindingKind kind, NodeId id) const;

 private:
  void find_outputs();
  void find_partial_outputs();
  void find_uses();
  void find_fates();
  void find_steering();
  void add_inputs_among(unsigned region, const std::vector<bool>& nodes, std::vector<bool>& elements) const;
  [[nodiscard]] bool is_read_in_picks(unsigned region) const;

  FlowSample sample_;
  std::unique_ptr<BlockFlows> block_flows_;
  std::unique_ptr<ElementFates> fates_;
  std::vector<Output> outputs_;
  std::vector<bool> used_;
  std::vector<NodeId> replaced_results_;  // The same line writes over them in a later launch.
  std::vector<NodeId> steering_;          // The conditions, in rising order.
  std::set<SiteId> picking_tests_;
  bool steers_sync_ = false;
  std::map<unsigned, std::vector<NodeId>> inputs_;
};

// Whether an integer argument is `count`, or two multiply to it: the sign of a length.
bool is_given_as_size(const Launch& launch, std::uint64_t count);
bool is_given_as_size(const Trace& trace, std::uint64_t count);

}  // namespace warpwalk::findings
