#include "visualizer/findings/taint.hpp"

#include <algorithm>

#include "messages/findings.hpp"

namespace warpwalk::findings::taint {

Message consequence_of(const TracedLaunch& traced, const Use& use) {
  return msg::further_error(traced.line(use.place), to_string(use.error));
}

Id Graph::add(const Source& source) {
  nodes_.push_back({.origin = static_cast<std::uint32_t>(sources_.size()),
                    .is_stand_in = source.is_stand_in,
                    .has_bug = !source.is_undefined()});
  sources_.push_back(source);
  return static_cast<Id>(nodes_.size() - 1);
}

Id Graph::join(Id one, Id other) {
  if (one == clean || other == clean) return std::min(one, other);
  const auto [earlier, later] = std::minmax(one, other);
  if (earlier == later || nodes_[later].left == earlier || nodes_[later].right == earlier) return later;
  // The lanes of a warp join the same two in turn.
  if (nodes_.back().left != earlier || nodes_.back().right != later) {
    nodes_.push_back({earlier, later, std::min(nodes_[one].origin, nodes_[other].origin), UseKind::none,
                      is_stand_in(one) || is_stand_in(other), nodes_[one].has_bug || nodes_[other].has_bug});
  }
  return static_cast<Id>(nodes_.size() - 1);
}

void Graph::use(Id taint, const Use& use) {
  if (taint == clean || nodes_[taint].used >= use.kind) return;
  for (std::vector<Id> open{taint}; !open.empty();) {
    Node& node = nodes_[open.back()];
    open.pop_back();
    if (node.used >= use.kind) continue;
    node.used = use.kind;
    if (node.left != clean) {
      open.insert(open.end(), {node.left, node.right});
    } else if (Source& source = sources_[node.origin];
               source.use.kind == UseKind::none && use.kind >= source.least_use) {
      source.use = use;
    }
  }
}

}  // namespace warpwalk::findings::taint
