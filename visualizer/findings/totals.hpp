// The sums, minima and maxima in a data flow, whether they are written out or go on into other work, as a
// norm's or a softmax's do.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "visualizer/findings/output_analysis.hpp"

namespace warpwalk::findings {

enum class Combining : std::uint8_t { none, sum, extreme };

// The totals that one site takes up. Any two are made of the same terms, or have none in common, which rules
// out stencils, scans and matrix products.
struct Reduction {
  Combining combining = Combining::none;
  NodeId use = no_index;           // The first node that takes one up.
  std::vector<NodeId> totals;      // One of those that are alike.
  unsigned input = 0;              // The region that its terms come from; 0 if they come from other totals.
  std::set<SiteId> sites;          // Of all that goes into it.
  std::set<SiteId> partial_sites;  // Those that hold partial results. A term may come there alone.
};

class Totals {
 public:
  explicit Totals(const OutputAnalysis& outputs);

  const OutputAnalysis& analysis;

  [[nodiscard]] std::vector<Reduction> reductions() const;

  // What the node does to its operands. A comparison that picks one of them counts.
  [[nodiscard]] Combining combining_of(NodeId id) const;
  // Whether it only copies a value, or chooses between some.
  [[nodiscard]] bool only_hands_on(NodeId id) const;
  // Whether an edge brings a finished total, which `into` takes no further as such.
  [[nodiscard]] bool is_total(const replay::Edge& edge, NodeId into) const;
  [[nodiscard]] bool is_partial(NodeId id) const { return partial_[id] != Combining::none; }
  [[nodiscard]] bool has_data(NodeId id) const { return extents_[id].high != 0; }

  // For each node, whether it goes into something that is used, by way of the reduction's sites.
  [[nodiscard]] std::vector<bool> held_by(const Reduction& reduction) const;

 private:
  // The lowest and highest address that a value is made from. That is enough to tell sets of terms apart. A
  // value that is made of totals alone has their nodes' numbers instead, which lie in region 0.
  struct Extent {
    Address low = 0;
    Address high = 0;

    void add(Extent other);
    auto operator<=>(const Extent&) const = default;
  };

  void classify(NodeId id);
  bool gather(Reduction& reduction, std::vector<NodeId>& visited_from) const;

  const Flow& flow_ = analysis.flow;
  std::vector<Extent> extents_;
  std::vector<Combining> partial_;  // How it combines several terms, if it does.
};

}  // namespace warpwalk::findings
