// From a NaN or an infinity in a result, back to the arithmetic that first made one. The trace has no values
// for most temporaries, so that is the first named or stored value which is not finite though its operands
// are.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "kernels/trace/events.hpp"
#include "messages/reductions.hpp"
#include "visualizer/findings/output_analysis.hpp"
#include "visualizer/findings/value_findings.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::findings {
namespace {

bool is_not_finite(Scalar scalar, Bits bits) {
  return is_floating(scalar) && !std::isfinite(to_double(scalar, bits));
}

bool is_nan(Scalar scalar, Bits bits) { return std::isnan(to_double(scalar, bits)); }

// What may make a value not finite.
struct NonFiniteCause {
  NodeId made = no_index;     // Arithmetic did, there.
  NodeId loaded = no_index;   // It was so in memory.
  bool has_infinity = false;  // The code or an argument spells one out.
  bool has_nan = false;
  bool computes = false;  // Floating-point arithmetic has been done since the last known values.

  void add(const NonFiniteCause& other) {
    made = std::min(made, other.made);
    loaded = std::min(loaded, other.loaded);
    has_infinity = has_infinity || other.has_infinity;
    has_nan = has_nan || other.has_nan;
    computes = computes || other.computes;
  }
  void add_constant(Scalar scalar, Bits bits) {
    if (is_not_finite(scalar, bits)) (is_nan(scalar, bits) ? has_nan : has_infinity) = true;
  }
};

// One block's flow, with the cause for each node.
class BlockCauses {
 public:
  BlockCauses(const TracedLaunch& launch, std::uint64_t block, std::uint64_t budget)
      : traced(launch), flow(replay::build_flow(launch.replay, {launch.number, block, budget})) {
    for (const Argument& argument : traced.launch.config.arguments)
      arguments_.add_constant(argument.scalar, argument.bits);
    for (const Site& site : traced.kernel.sites) {
      // The math library has its own, for the results of overflows.
      if (site.in_library && site.operation != Operation::copy) continue;
      for (const Bits bits : site.constants) {
        if (bits != truncate(~Bits{0}, size_of(site.scalar)) && size_of(site.scalar) > 1)
          constants_.add_constant(floating_type_of(site.scalar), bits);
      }
    }
    for (NodeId id = 0; id < flow.nodes.size(); ++id) causes.push_back(cause_of(id));
  }

  TracedLaunch traced;
  Flow flow;
  std::vector<NonFiniteCause> causes;

 private:
  // Moves have no type but their width.
  static Scalar floating_type_of(Scalar scalar) {
    if (is_floating(scalar)) return scalar;
    if (size_of(scalar) == sizeof(double)) return Scalar::f64;
    return size_of(scalar) == sizeof(float) ? Scalar::f32 : Scalar::f16;
  }

  // Floats may be loaded as plain bits, several at once.
  [[nodiscard]] bool brings_one(const Node& origin) const {
    const Array* array = traced.array_at(origin.address);
    const Scalar scalar =
        is_floating(origin.scalar) || array == nullptr ? origin.scalar : array->element.fields[0].scalar;
    for (std::uint32_t byte = 0; byte < size_of(origin.scalar); byte += size_of(scalar)) {
      if (is_not_finite(scalar, truncate(origin.bits >> (8 * byte), size_of(scalar)))) return true;
    }
    return false;
  }

  [[nodiscard]] NonFiniteCause cause_of(NodeId id) const {
    const Node& node = flow.nodes[id];
    if (is_origin(node.kind)) return {.loaded = brings_one(node) ? id : no_index};
    const bool is_known = node.known && is_floating(node.scalar);
    if (is_known && !is_not_finite(node.scalar, node.bits)) return {};
    const Site& site = traced.kernel.sites[node.site];
    NonFiniteCause cause;
    for (const replay::Edge& edge : flow.edges_into(id)) {
      // The math library tests its argument, and answers with a constant.
      const bool is_answer = edge.kind == replay::EdgeKind::compared && site.in_library;
      if (edge.kind == replay::EdgeKind::value || is_answer) cause.add(causes[edge.from]);
    }
    const Operation operation = node.operation;
    const bool chooses =
        operation == Operation::select || operation == Operation::minimum || operation == Operation::maximum;
    if (is_floating(site.scalar) && !chooses &&
        (operation != Operation::copy || site.instruction.starts_with("cvt")))
      cause.computes = true;
    // A constant leaves no node. Where a branch chose one, the test is the only edge.
    const bool takes_constant =
        node.edge_count < site.inputs.size() || (operation == Operation::select && node.edge_count == 1);
    if (node.kind == NodeKind::compute && takes_constant) {
      cause.add(arguments_);
      if (!site.in_library && (chooses || operation == Operation::add || operation == Operation::subtract))
        cause.add(constants_);
    }
    if (!is_known) return cause;
    if (cause.made != no_index || cause.loaded != no_index) return {cause.made, cause.loaded};
    if (cause.computes && !(is_nan(node.scalar, node.bits) ? cause.has_nan : cause.has_infinity))
      return {.made = id};
    cause = {};
    cause.add_constant(node.scalar, node.bits);
    return cause;
  }

  NonFiniteCause arguments_;
  NonFiniteCause constants_;
};

class NotFiniteSearch {
 public:
  NotFiniteSearch(const replay::Replay& replay, std::uint64_t budget, Report& report)
      : replay_(replay), budget_(budget), report_(report) {}

  void examine(std::uint32_t launch, const Snapshot& result) {
    const Array& array = replay_.trace().arrays[result.array];
    const unsigned region = first_device_region + result.array;
    if (is_wrong_[launch] || array.name.empty() || !may_hold_one(array, result.contents)) return;
    const TracedLaunch traced(replay_, launch);
    const auto stays = [&](Address address, Scalar scalar, Bits bits) {
      const auto offset = static_cast<std::uint64_t>(offset_of(address));
      return !result.contents.holds(offset, size_of(scalar)) ||
             read_bits(result.contents.bytes, offset, size_of(scalar)) == bits;
    };
    // One block for each line and kind of value, as a mask's -inf may come before a NaN.
    std::set<std::uint64_t> blocks;
    std::set<Address> cells;
    for_each_write(traced, region, [&](std::uint32_t tick, const replay::LaneAccess& access, Scalar scalar) {
      if (!stays(access.address, scalar, access.bits)) return;
      if (cells.size() < most_marked_cells) cells.insert(access.address);
      if (examined_.emplace(traced.launch.kernel, traced.order.site_index(tick), is_nan(scalar, access.bits))
              .second)
        blocks.insert(traced.order.block_of(access.warp).index);
    });
    for (const std::uint64_t block : blocks) {
      const BlockCauses found = causes_in(launch, block);
      std::set<NodeId> followed;
      for (NodeId id = 0; id < found.flow.nodes.size(); ++id) {
        const Node& node = found.flow.nodes[id];
        if (!is_write(node) || region_of(node.address) != region || !is_not_finite(node.scalar, node.bits) ||
            !stays(node.address, node.scalar, node.bits))
          continue;
        // The elements of an input are all alike, and following one may take another flow.
        if (found.causes[id].made == no_index && !followed.insert(node.site).second) continue;
        std::optional<Finding> finding = follow(found, id, most_launches_followed);
        if (!finding) continue;
        for (const Address cell : cells) finding->mark({cell, size_of(node.scalar)});
        finding->array = array.name;
        finding->what = finding->what.then(msg::not_finite_result(
            traced.element_name(node.address, size_of(node.scalar)), format_value(node.scalar, node.bits)));
        report_.findings.push_back(std::move(*finding));
        is_wrong_ = launches_with_wrong_values(replay_, report_.findings);
        return;
      }
    }
  }

 private:
  static constexpr int most_launches_followed = 16;

  static bool is_write(const Node& node) {
    return node.kind == NodeKind::store || node.kind == NodeKind::atomic;
  }

  static bool may_hold_one(const Array& array, const Contents& contents) {
    return std::ranges::any_of(array.element.fields, [&](const Field& field) {
      if (!is_floating(field.scalar)) return false;
      const std::uint32_t size = size_of(field.scalar);
      for (std::uint64_t offset = field.offset; contents.holds(offset, size); offset += array.element.size) {
        // Two bits at the top of the exponent rule out nearly every value at little cost.
        if ((contents.bytes[offset + size - 1] & 0x60) == 0x60 &&
            is_not_finite(field.scalar, read_bits(contents.bytes, offset, size)))
          return true;
      }
      return !contents.holds(0, array.size);
    });
  }

  // Of a value that is not finite.
  template <typename Visit>
  static void for_each_write(const TracedLaunch& traced, unsigned region, Visit visit) {
    const Array* array = traced.array_at(address_in(region));
    for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
      const Site& site = traced.order.site(tick);
      if (site.kind == SiteKind::load || !traced.order.regions_at(tick).contains(region)) continue;
      replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
        if (access.skipped || region_of(access.address) != region) return;
        const Scalar scalar = scalar_at(array, access.address, site.scalar);
        if (is_not_finite(scalar, access.bits)) visit(tick, access, scalar);
      });
    }
  }

  BlockCauses causes_in(std::uint32_t launch, std::uint64_t block) {
    BlockCauses found(TracedLaunch(replay_, launch), block, budget_);
    if (!found.flow.complete) report_.not_fully_checked.insert(FindingKind::not_finite);
    return found;
  }

  std::optional<Finding> follow(const BlockCauses& found, NodeId write, int launches_left) {
    const NonFiniteCause& cause = found.causes[write];
    if (cause.loaded == no_index)
      return cause.made != no_index ? std::optional(finding_at(found, cause.made)) : std::nullopt;
    const Node& origin = found.flow.nodes[cause.loaded];
    if (origin.kind == NodeKind::unwritten || launches_left == 0) return std::nullopt;
    // Another block of the same launch may have written it, as in a sum by atomics.
    for (std::uint32_t launch = found.traced.number + 1; launch-- > 0;) {
      if (is_wrong_[launch]) break;
      const TracedLaunch traced(replay_, launch);
      std::optional<std::uint64_t> block;
      for_each_write(
          traced, region_of(origin.address),
          [&](std::uint32_t tick, const replay::LaneAccess& access, Scalar) {
            const std::uint64_t writer = traced.order.block_of(access.warp).index;
            const bool is_before =
                launch < found.traced.number ||
                (tick <= origin.tick && writer != traced.order.thread_of(origin.lane).block);
            if (!block && is_before && access.address == origin.address && access.bits == origin.bits)
              block = writer;
          });
      if (!block) continue;
      const BlockCauses earlier = causes_in(launch, *block);
      const auto its_write = std::ranges::find_if(earlier.flow.nodes, [&](const Node& node) {
        return is_write(node) && node.address == origin.address && node.bits == origin.bits;
      });
      if (its_write == earlier.flow.nodes.end()) break;
      return follow(earlier, static_cast<NodeId>(its_write - earlier.flow.nodes.begin()), launches_left - 1);
    }
    // The block that wrote it may not be kept.
    const auto may_hide_its_write = [&](const Launch& launch) {
      return launch.screening && launch.screening->survey &&
             !launch.screening->survey->not_finite_blocks.empty() &&
             launch.blocks.size() < launch.config.grid.count();
    };
    if (origin.kind == NodeKind::elsewhere &&
        std::ranges::any_of(std::span(replay_.trace().launches).first(found.traced.number + 1),
                            may_hide_its_write))
      report_.not_fully_checked.insert(FindingKind::not_finite);
    return std::nullopt;
  }

  static Finding finding_at(const BlockCauses& found, NodeId made) {
    constexpr std::size_t most_named = 3;
    const TracedLaunch& traced = found.traced;
    const Node& node = found.flow.nodes[made];
    Finding finding = traced.finding_at(FindingKind::not_finite, {node.tick, node.lane});
    finding.places = {traced.kernel.sites[node.site].place};
    std::vector<Message> operands;
    std::set<NodeId> seen;
    for (std::vector<NodeId> open{made}; !open.empty() && operands.size() < most_named;) {
      const NodeId id = open.back();
      open.pop_back();
      const Node& operand = found.flow.nodes[id];
      if (id == made || !operand.known || (operand.address == 0 && operand.variable == no_index)) {
        for (const replay::Edge& edge : found.flow.edges_into(id)) {
          if (seen.insert(edge.from).second) open.push_back(edge.from);
        }
        continue;
      }
      const std::uint32_t size = size_of(operand.scalar);
      if (operand.address != 0) finding.mark({operand.address, size, finding.threads[0]});
      const Message named = msg::operand_value(
          operand.address != 0 ? traced.element_name(operand.address, size)
                               : replay::as_code(traced.kernel.variables.at(operand.variable).name),
          format_value(operand.scalar, operand.bits));
      if (std::ranges::count(operands, named) == 0) operands.push_back(named);
    }
    const bool makes_nan = is_nan(node.scalar, node.bits);
    finding.describe(msg::not_finite(traced.who(node.lane), makes_nan, operands),
                     makes_nan ? msg::nan_fix() : msg::infinity_fix());
    return finding;
  }

  const replay::Replay& replay_;
  std::uint64_t budget_;
  Report& report_;
  std::vector<bool> is_wrong_ = launches_with_wrong_values(replay_, report_.findings);
  std::set<std::tuple<std::uint32_t, std::uint32_t, bool>> examined_;  // By kernel, site and whether a NaN.
};

}  // namespace

void find_not_finite(const replay::Replay& replay, const std::vector<LaunchSequence>& sequences,
                     std::uint64_t budget, Report& report) {
  NotFiniteSearch search(replay, budget, report);
  for (const LaunchSequence& sequence : sequences) {
    for (std::uint32_t launch = sequence.first; launch < sequence.end; ++launch) {
      for (const Snapshot& result : replay.launch(launch).results) {
        // What a later launch takes up is no result: an infinity may vanish there.
        bool is_taken_up = false;
        for (std::uint32_t later = launch + 1; later < sequence.end; ++later)
          is_taken_up =
              is_taken_up || replay.order(later).regions().contains(first_device_region + result.array);
        if (!is_taken_up) search.examine(launch, result);
      }
    }
  }
}

}  // namespace warpwalk::findings
