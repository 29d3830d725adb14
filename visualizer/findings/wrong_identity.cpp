// A constant that takes part in a minimum or a maximum as if it were data, and beats all the data. A ReLU or
// a clamp has its constant at a site of its own, where no two terms ever meet.
#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "messages/reductions.hpp"
#include "visualizer/findings/flow_findings.hpp"

namespace warpwalk::findings {
namespace {

constexpr double near_infinity = 1e4;  // The least that stands in for infinity, in a mask for halves.

// One step at which the constant beats a term.
struct ConstantWin {
  NodeId step = no_index;
  NodeId constant = no_index;  // None if the code gives it no name and no place in memory.
  double value = 0;
};

class IdentityCheck {
 public:
  IdentityCheck(const Totals& totals, NodeId total, const std::set<SiteId>& meeting_sites)
      : totals_(totals), total_(total), meeting_sites_(meeting_sites) {}

  std::optional<Finding> run() {
    // In a sorting network or a search for the best two, padding wins some steps and still ends elsewhere.
    if (!find_terms() || holds_a_term(total_)) return std::nullopt;
    std::ranges::sort(steps_);
    for (const NodeId id : steps_) {
      const std::optional<ConstantWin> win = win_at(id);
      if (win && !may_be_meant(*win)) return finding(*win);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] double value_of(NodeId id) const {
    return to_double(flow_.nodes[id].scalar, flow_.nodes[id].bits);
  }

  [[nodiscard]] bool is_term(NodeId id) const {
    return totals_.has_data(id) &&
           (is_origin(flow_.nodes[id].kind) ||
            (!totals_.only_hands_on(id) && totals_.combining_of(id) != Combining::extreme));
  }

  // False unless there are several, and all their values are known.
  bool find_terms() {
    std::unordered_set<NodeId> seen{total_};
    for (std::vector<NodeId> open{total_}; !open.empty();) {
      const NodeId id = open.back();
      open.pop_back();
      if (is_term(id)) {
        if (!flow_.nodes[id].known || !std::isfinite(value_of(id))) return false;
        terms_.push_back(id);
        continue;
      }
      if (flow_.nodes[id].known) steps_.push_back(id);
      for (const replay::Edge& edge : flow_.edges_into(id)) {
        const bool is_filter =
            edge.kind == replay::EdgeKind::compared && !analysis_.is_picking_test(test_of(flow_, edge.from));
        if (edge.kind != replay::EdgeKind::indexed && !is_filter && seen.insert(edge.from).second)
          open.push_back(edge.from);
      }
    }
    std::ranges::sort(terms_, {}, [&](NodeId term) { return std::pair{value_of(term), term}; });
    return terms_.size() > 1;
  }

  [[nodiscard]] bool is_outside_terms(double value) const {
    return value < value_of(terms_.front()) || value > value_of(terms_.back());
  }

  [[nodiscard]] bool holds_a_term(NodeId id) const {
    const std::optional<double> value = number_in(flow_, id);
    if (!value || is_outside_terms(*value)) return false;
    // The index beside a value is chosen by the same tests, but is no copy of a term.
    while (!is_term(id)) {
      const std::span<const replay::Edge> edges = flow_.edges_into(id);
      const auto next = std::ranges::find_if(edges, [&](const replay::Edge& edge) {
        return edge.kind == replay::EdgeKind::value && totals_.has_data(edge.from);
      });
      if (next == edges.end()) return false;
      id = next->from;
    }
    return true;
  }

  // Where the operand's value enters, if it is a constant, or one that a test of an index chose.
  [[nodiscard]] NodeId constant_behind(NodeId operand) const {
    NodeId id = source_of(flow_, operand);
    if (totals_.has_data(operand)) {
      const bool is_padding = flow_.nodes[id].operation == Operation::select &&
                              flow_.edges_into(id).back().kind == replay::EdgeKind::value;
      return is_padding ? id : no_index;
    }
    while (flow_.nodes[id].edge_count > 0) id = flow_.edges_into(id)[0].from;
    return id;
  }

  // Whether it is a variable that the loop around `step` goes on to replace.
  [[nodiscard]] bool starts_a_loop(NodeId constant, NodeId step) const {
    const Node& node = flow_.nodes[step];
    const replay::Loop* loop = analysis_.replay.order(node.launch).paths().innermost_loop(node.site);
    if (constant == no_index || loop == nullptr) return false;
    const Site& start = analysis_.site(constant);
    const std::vector<Site>& sites = analysis_.replay.kernel(node.launch).sites;
    return start.kind == SiteKind::set && !loop->holds(flow_.nodes[constant].site) &&
           std::any_of(sites.begin() + node.site, sites.begin() + loop->last,
                       [&](const Site& site) { return site.variable == start.variable; });
  }

  [[nodiscard]] std::optional<ConstantWin> win_at(NodeId id) const {
    ConstantWin win{.step = id, .value = value_of(id)};
    if (!is_outside_terms(win.value) || flow_.nodes[id].edge_count == 0) return std::nullopt;
    const replay::Edge& last = flow_.edges_into(id).back();
    const NodeId test = last.kind == replay::EdgeKind::compared ? test_of(flow_, last.from) : id;
    const std::span<const replay::Edge> operands = flow_.edges_into(test);
    if (totals_.combining_of(test) != Combining::extreme ||
        std::ranges::none_of(operands, [&](const replay::Edge& edge) { return holds_a_term(edge.from); }))
      return std::nullopt;
    const auto is_taken = [&](NodeId operand) {
      return std::ranges::any_of(flow_.edges_into(id), [&](const replay::Edge& edge) {
        return edge.kind == replay::EdgeKind::value &&
               source_of(flow_, edge.from) == source_of(flow_, operand);
      });
    };
    for (const replay::Edge& edge : operands) {
      if (number_in(flow_, edge.from) == win.value && is_taken(edge.from))
        win.constant = constant_behind(edge.from);
    }
    if (win.constant == no_index && (operands.size() > 1 || test != id)) return std::nullopt;
    if (!meeting_sites_.contains(analysis_.site_of(test)) && !starts_a_loop(win.constant, test))
      return std::nullopt;
    return win;
  }

  // Whether it is a variable of the one thread that makes every choice.
  [[nodiscard]] bool is_own_start(NodeId constant) const {
    if (constant == no_index || flow_.nodes[constant].kind != NodeKind::variable) return false;
    return std::ranges::all_of(steps_, [&](NodeId id) {
      return flow_.nodes[id].operation == Operation::copy ||
             flow_.nodes[id].lane == flow_.nodes[constant].lane;
    });
  }

  [[nodiscard]] bool may_be_meant(const ConstantWin& win) const {
    constexpr double near_zero = 1e-30;  // FLT_MIN is often taken for the lowest float.
    const bool is_maximum = win.value > value_of(terms_.back());
    const double best = value_of(is_maximum ? terms_.back() : terms_.front());
    const bool is_zero = std::fabs(win.value) < near_zero;
    // It keeps a divisor from being zero, or it ties with elements that are masked out.
    if ((is_maximum && best >= 0 && win.value < 1) || (is_maximum ? -win.value : win.value) >= near_infinity)
      return true;
    // A fused ReLU.
    if (win.value == 0 && is_own_start(win.constant)) return true;
    const auto all_terms = [&](auto test) {
      return std::ranges::all_of(terms_, [&](NodeId term) { return test(flow_.nodes[term]); });
    };
    const bool has_plain_terms = all_terms([](const Node& term) { return is_origin(term.kind); });
    if (win.constant != no_index && is_origin(flow_.nodes[win.constant].kind)) {
      // Anything else may be the best so far, or the least that a score can be.
      const Node& start = flow_.nodes[win.constant];
      return !is_zero || !has_plain_terms || start.kind != NodeKind::input ||
             analysis_.array(region_of(start.address)).length() > 1;
    }
    const Node& first = flow_.nodes[terms_.front()];
    // A search within a radius, or a score that is never to go below zero.
    if (!has_plain_terms)
      return !is_zero || all_terms([&](const Node& term) { return term.lane == first.lane; });
    return !is_zero &&
           std::ranges::any_of(analysis_.replay.launch(flow_.nodes[win.step].launch).config.arguments,
                               [&](const Argument& argument) {
                                 return to_double(argument.scalar, argument.bits) == win.value;
                               });
  }

  [[nodiscard]] Finding finding(const ConstantWin& win) const {
    const bool is_maximum = win.value > value_of(terms_.back());
    const NodeId best = is_maximum ? terms_.back() : terms_.front();
    const NodeId entry = win.constant != no_index ? win.constant : win.step;
    const Node& step = flow_.nodes[win.step];
    const auto text_of = [&](NodeId id) {
      return format_value(flow_.nodes[id].scalar, flow_.nodes[id].bits);
    };
    Finding found = analysis_.finding_at(FindingKind::wrong_identity, win.step);
    found.places = {analysis_.site(entry).place};
    found.add_place(analysis_.site(win.step).place);
    for (const NodeId id : {entry, win.step, best, total_}) {
      if (is_in_memory(flow_.nodes[id].kind)) found.mark(analysis_.cell_of(id));
    }
    if (is_origin(flow_.nodes[best].kind) && region_of(flow_.nodes[best].address) < first_launch_region)
      found.array = analysis_.array(region_of(flow_.nodes[best].address)).name;
    const Message source = is_origin(flow_.nodes[entry].kind)
                               ? msg::identity_from_host(analysis_.name_of(entry))
                               : msg::identity_from_line(analysis_.name_of(entry), analysis_.line_of(entry));
    found.describe(msg::wrong_identity(is_maximum, text_of(win.step), terms_.size(), text_of(best),
                                       analysis_.name_of(best), source, analysis_.line_of(win.step)),
                   msg::wrong_identity_fix(is_maximum, is_floating(step.scalar), win.value == 0));
    return found;
  }

  const Totals& totals_;
  const OutputAnalysis& analysis_ = totals_.analysis;
  const Flow& flow_ = analysis_.flow;
  NodeId total_;
  const std::set<SiteId>& meeting_sites_;
  std::vector<NodeId> terms_;  // By value.
  std::vector<NodeId> steps_;
};

}  // namespace

void find_wrong_identity(const Totals& totals, const Reduction& reduction, Findings& findings) {
  const Flow& flow = totals.analysis.flow;
  const auto is_atomic = [&](SiteId site) {
    return totals.analysis.replay.kernel(site.first).sites[site.second].kind == SiteKind::atomic;
  };
  // A block that was not followed may bring a better term.
  if (totals.analysis.is_sampled() && std::ranges::any_of(reduction.sites, is_atomic)) return;
  std::set<SiteId> meeting_sites;
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    const auto has_data = [&](const replay::Edge& edge) {
      return edge.kind == replay::EdgeKind::value && totals.has_data(edge.from);
    };
    if (totals.combining_of(id) == Combining::extreme &&
        std::ranges::count_if(flow.edges_into(id), has_data) > 1)
      meeting_sites.insert(totals.analysis.site_of(id));
  }
  std::optional<Finding> first;
  for (const NodeId total : reduction.totals) {
    std::optional<Finding> finding = IdentityCheck(totals, total, meeting_sites).run();
    if (finding && first) ++first->count;
    if (!first) first = std::move(finding);
  }
  if (first) findings.push_back(std::move(*first));
}

bool may_hide_wrong_identity(const Totals& totals, const Reduction& reduction) {
  const Flow& flow = totals.analysis.flow;
  // One total for all blocks shows whether the constant has won.
  const bool is_one = reduction.totals.size() == 1;
  const std::optional<double> total = is_one ? number_in(flow, reduction.totals[0]) : std::nullopt;
  for (NodeId id = 0; id < flow.nodes.size(); ++id) {
    if (totals.combining_of(id) != Combining::extreme ||
        !reduction.sites.contains(totals.analysis.site_of(id)))
      continue;
    // A tie is broken by comparing two indexes.
    const auto brings_data = [&](const replay::Edge& edge) { return totals.has_data(edge.from); };
    if (std::ranges::none_of(flow.edges_into(id), brings_data)) continue;
    for (const replay::Edge& edge : flow.edges_into(id)) {
      if (edge.kind != replay::EdgeKind::value || brings_data(edge)) continue;
      const std::optional<double> constant = number_in(flow, edge.from);
      if (constant && std::fabs(*constant) < near_infinity && total.value_or(*constant) == *constant)
        return true;
    }
  }
  return false;
}

}  // namespace warpwalk::findings
