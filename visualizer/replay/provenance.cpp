#include "visualizer/replay/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "kernels/base/words.hpp"
#include "kernels/trace/packed_values.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

constexpr std::size_t most_sources = 64;
constexpr std::size_t most_origins = 4096;

class ProvenanceFinder {
 public:
  ProvenanceFinder(const Replay& replay, const Flow& flow) : replay_(replay), flow_(flow) {}

  Provenance of_node(NodeId id) {
    const Node& node = flow_.nodes.at(id);
    Provenance result{held(id)};
    if (is_origin(node.kind)) {
      result.description = origin_description(node.kind);
      if (node.kind == NodeKind::unwritten) result.unwritten = {result.value.cell};
      return result;
    }
    const char* verb = node.kind == NodeKind::kept     ? "chose to keep"
                       : node.kind == NodeKind::atomic ? "updated"
                                                       : "wrote";
    describe_write(result, verb, replay_.kernel(node.launch).sites[node.site].place);
    follow(result, id, false);
    return result;
  }

  Provenance of_cell(std::uint32_t step, const CellRef& cell) {
    const Step& now = replay_.steps().at(step);
    const Array* array = find_array(replay_.trace(), replay_.launch(now.launch), cell.address);
    const auto is_it = [&](const auto& write, std::uint32_t size) {
      if (write.address >= cell.address + cell.size || write.address + size <= cell.address) return false;
      if (std::pair{write.launch, write.tick} >= std::pair{now.launch, now.end_tick}) return false;
      if (array->space != Space::shared && array->space != Space::local) return true;
      const ThreadId writer = replay_.order(write.launch).thread_of(write.lane);
      return write.launch == now.launch &&
             (array->space == Space::local ? writer == cell.owner : writer.block == cell.owner.block);
    };
    if (array == nullptr) return {{.cell = cell}, "It is not in any array."};
    const std::int64_t offset = offset_of(cell.address);
    const HeldValue value{
        .cell = cell, .text = cell_text(*array, offset, cell.size), .launch = now.launch, .step = step};
    if (offset < 0 || std::cmp_greater_equal(position_in(*array, offset, cell.size).element, array->length()))
      return {value, "It is out of bounds, so it has no value."};
    const std::optional<Cell> state = state_of(step, *array, cell);
    const std::uint32_t number = region_of(cell.address) - first_device_region;
    const std::optional<std::uint32_t> updated =
        last_update(replay_.trace(), now.launch, number, static_cast<std::uint64_t>(offset));
    for (auto id = static_cast<NodeId>(flow_.nodes.size()); id-- > 0;) {
      const Node& node = flow_.nodes[id];
      if (node.launch < updated.value_or(0)) break;
      if (!is_in_memory(node.kind) || is_origin(node.kind) || !is_it(node, size_of(node.scalar))) continue;
      if (is_overwritten(node, state)) break;
      return of_node(id);
    }

    Provenance result{value};
    if (state && state->status == CellStatus::written)
      result.value.text +=
          " = " + value_text(replay_.trace(), replay_.launch(now.launch), {state->scalar, state->bits});
    for (const LocalWrite& write : std::views::reverse(flow_.local_writes)) {
      if (!is_it(write, write.size)) continue;
      result.value.step = replay_.step_of(write.launch, write.tick);
      result.value.writer = cell.owner;
      describe_write(result, "wrote", replay_.order(write.launch).site(write.tick).place);
      follow(result, write.node, true);
      return result;
    }
    NodeKind kind = !state || state->writer || state->status == CellStatus::unknown ? NodeKind::elsewhere
                                                                                    : NodeKind::input;
    if (updated && is_updated_by_launches(replay_.trace(), *updated, number)) kind = NodeKind::elsewhere;
    if (state && state->status == CellStatus::unwritten) kind = NodeKind::unwritten;
    if (kind == NodeKind::unwritten) result.unwritten = {cell};
    result.description = origin_description(kind);
    if (state && !state->writer && state->status == CellStatus::unknown &&
        region_of(cell.address) < first_launch_region &&
        !contents_before(replay_.trace(), number, now.launch)
             .holds(static_cast<std::uint64_t>(offset), cell.size))
      result.description = "The trace keeps only the start of this array, so its value is not known.";
    return result;
  }

 private:
  // `cell` lies within the array.
  [[nodiscard]] std::optional<Cell> state_of(std::uint32_t step, const Array& array,
                                             const CellRef& cell) const {
    const ElementPosition position = position_in(array, offset_of(cell.address), cell.size);
    if (array.name.empty()) return std::nullopt;
    const auto field = static_cast<std::uint32_t>(
        position.field != nullptr ? position.field - array.element.fields.data() : 0);
    return replay_.memory().cell(step, {region_of(cell.address), cell.owner},
                                 static_cast<std::uint64_t>(position.element), field);
  }

  // By a thread that the flow does not cover.
  [[nodiscard]] bool is_overwritten(const Node& node, const std::optional<Cell>& state) const {
    return state && (state->status == CellStatus::unknown ||
                     (state->writer && state->writer->step > replay_.step_of(node.launch, node.tick)));
  }

  static std::string origin_description(NodeKind kind) {
    if (kind == NodeKind::input) return "The host gave it this value.";
    return kind == NodeKind::unwritten ? "Nothing wrote it. It may hold anything."
                                       : "Its writer cannot be followed from here: a thread of another "
                                         "block, one that was not recorded, or one in a race condition.";
  }

  [[nodiscard]] const Array* array_of(const Node& node) const {
    return find_array(replay_.trace(), replay_.launch(node.launch), node.address);
  }

  // A library's scratch space means nothing to the reader, so the trail leads through it.
  [[nodiscard]] bool is_stop(const Node& node) const {
    return is_in_memory(node.kind) && array_of(node) != nullptr && !array_of(node)->name.empty();
  }

  [[nodiscard]] HeldValue held(NodeId id, EdgeKind role = EdgeKind::value) const {
    const Node& node = flow_.nodes[id];
    const ThreadId thread = replay_.order(node.launch).thread_of(node.lane);
    HeldValue value{id,
                    {node.address, size_of(node.scalar), thread},
                    "",
                    node.launch,
                    replay_.start_step(node.launch),
                    {},
                    role};
    const Array* array = array_of(node);
    if (array != nullptr) value.text = cell_text(*array, offset_of(node.address), value.cell.size);
    if (node.kind != NodeKind::unwritten) {
      const TypedValue held{node.scalar, node.bits};
      const std::vector<PackedValue> packed = unpack(array, node.address, held);
      value.text = packed.empty()
                       ? value.text + " = " + value_text(replay_.trace(), replay_.launch(node.launch), held)
                       : words::listed(packed_texts(*array, packed, "="));
    }
    if (is_origin(node.kind)) return value;
    value.step = replay_.step_of(node.launch, node.tick);
    value.writer = thread;
    return value;
  }

  void describe_write(Provenance& result, const char* verb, Place place) const {
    const ThreadId writer = result.value.writer.value_or(ThreadId{});
    const std::string iteration = iteration_label(replay_, result.value.step, writer.block);
    result.description =
        fmt::format("{} {} it on line {}{}.",
                    capitalised(thread_text(replay_.launch(result.value.launch).config, writer)), verb,
                    place.line, iteration.empty() ? "" : ", in the iteration with " + iteration);
  }

  // Walks back from `start`, which is the value itself or, if `is_source`, what it was copied from.
  void follow(Provenance& result, NodeId start, bool is_source) const {
    constexpr std::uint8_t beyond = 3;  // Past a nearer value in memory. Lower marks are an EdgeKind.
    constexpr std::uint8_t unreached = 4;
    std::vector<std::uint8_t> marks(start == no_index ? 0 : start + std::size_t{1}, unreached);
    if (!marks.empty()) marks.back() = 0;
    std::vector<NodeId> origins;
    std::vector<std::pair<NodeId, EdgeKind>> sources;
    for (auto id = static_cast<NodeId>(marks.size()); id-- > 0;) {
      if (marks[id] == unreached) continue;
      const Node& node = flow_.nodes[id];
      const bool stops = (is_source || id != start) && marks[id] != beyond && is_stop(node);
      if (stops) sources.emplace_back(id, static_cast<EdgeKind>(marks[id]));
      if (is_origin(node.kind) && is_stop(node)) origins.push_back(id);
      for (const Edge& edge : flow_.edges_into(id)) {
        const std::uint8_t mark = stops ? beyond : std::max(marks[id], static_cast<std::uint8_t>(edge.kind));
        marks[edge.from] = std::min(marks[edge.from], mark);
      }
    }
    std::ranges::sort(sources, {}, [&](const auto& source) {
      return std::tuple{source.second, flow_.nodes[source.first].address, source.first};
    });
    result.source_count = sources.size();
    for (const auto& [id, role] : sources | std::views::take(most_sources))
      result.sources.push_back(held(id, role));
    end(result, origins);
  }

  void end(Provenance& result, const std::vector<NodeId>& origins) const {
    std::map<std::pair<NodeKind, std::string>, std::pair<const Array*, std::vector<std::int64_t>>> groups;
    for (const NodeId id : std::views::reverse(origins)) {
      const Node& node = flow_.nodes[id];
      const Array* array = array_of(node);
      auto& [shape, elements] = groups[{node.kind, array->name}];
      shape = array;
      elements.push_back(offset_of(node.address) / array->element.size);
      std::vector<CellRef>& cells = node.kind == NodeKind::unwritten ? result.unwritten : result.inputs;
      if (cells.size() < most_origins)
        cells.push_back(
            {node.address, size_of(node.scalar), replay_.order(node.launch).thread_of(node.lane)});
    }
    std::map<NodeKind, std::vector<std::string>> parts;
    for (auto& [key, group] : groups) {
      std::ranges::sort(group.second);
      group.second.erase(std::ranges::unique(group.second).begin(), group.second.end());
      parts[key.first].push_back(elements_text(*group.first, group.second));
    }
    std::vector<std::string> sentences;
    const auto tell = [&](NodeKind kind, const char* opening, const char* closing) {
      if (parts.contains(kind))
        sentences.push_back(fmt::format("{} {}{}.", opening, fmt::join(parts[kind], "; "), closing));
    };
    tell(NodeKind::input, "In the end it comes from", "");
    tell(NodeKind::unwritten, "It depends on", ", which nothing wrote");
    tell(NodeKind::elsewhere, "The data flow stops at",
         ", written by threads that cannot be followed from here");
    result.ending = sentences.empty() ? "It is made from constants, arguments and indexes alone."
                                      : fmt::format("{}", fmt::join(sentences, " "));
  }

  const Replay& replay_;
  const Flow& flow_;
};

}  // namespace

std::string_view role_text(EdgeKind role) {
  if (role == EdgeKind::value) return "from";
  return role == EdgeKind::compared ? "decided by" : "indexed by";
}

std::shared_ptr<const Flow> flow_around(const Replay& replay, std::uint32_t step, const CellRef& cell) {
  const std::optional<Cell> state = cell_at(replay, step, cell.owner.block, cell.address, cell.size);
  const bool is_global = region_of(cell.address) < first_launch_region;
  const std::uint64_t block =
      is_global && state && state->writer ? state->writer->thread.block : cell.owner.block;
  const std::uint32_t launch = replay.steps().at(state && state->writer ? state->writer->step : step).launch;
  return std::make_shared<const Flow>(build_flow(replay, {launch, block}));
}

Provenance provenance_of(const Replay& replay, const Flow& flow, std::uint32_t step, const CellRef& cell) {
  return ProvenanceFinder(replay, flow).of_cell(step, cell);
}

Provenance provenance_of(const Replay& replay, const Flow& flow, NodeId node) {
  return ProvenanceFinder(replay, flow).of_node(node);
}

}  // namespace warpwalk::replay
