// Walks the threads in the replay's order, keeping for each register the node that it holds.
#include "visualizer/replay/flow.hpp"

#include <algorithm>
#include <map>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/choices.hpp"
#include "visualizer/replay/flow_graph.hpp"

namespace warpwalk {
namespace {

// A branch that governs more sites than this guards a piece of work; a shorter one may pick a temporary.
constexpr std::uint32_t longest_pick = 64;

// A branch on data that a thread is inside.
struct Control {
  const Choice* choice = nullptr;
  NodeId condition = 0;
  bool stored = false;
};

struct Thread {
  std::uint32_t lane = 0;
  std::uint32_t site = 0;
  std::uint32_t last_beat = no_index;
  std::vector<NodeId> registers;
  std::vector<Control> controls;
  // Its last shuffle, for the lanes that meet it from another site.
  NodeId given = no_index;
  LaneMask given_elsewhere = 0;

  [[nodiscard]] NodeId get(std::uint32_t reg) const {
    return reg < registers.size() ? registers[reg] : no_index;
  }
  [[nodiscard]] NodeId input(const Site& at, std::size_t k) const {
    return k < at.inputs.size() ? get(at.inputs[k]) : no_index;
  }
  void put(std::uint32_t reg, NodeId node) {
    if (reg < registers.size()) registers[reg] = node;
  }
  void put_result(const Site& at, std::size_t k, NodeId node) {
    if (k < at.results.size()) put(at.results[k], node);
  }
};

class Walker {
 public:
  Walker(const Replay& replay, std::uint32_t launch, WarpRange warps, FlowGraph& graph)
      : replay_(replay),
        launch_(replay.launch(launch)),
        kernel_(replay.kernel(launch)),
        order_(replay.order(launch)),
        warps_(warps),
        graph_(graph),
        threads_(warps.end - warps.first) {}

  // False if the budget ran out.
  bool run(std::uint64_t budget) {
    for (const std::uint32_t beat : order_.beats_of(warps_)) {
      beat_ = beat;
      bool within = true;
      order_.for_each_warp(beat, warps_, [&](std::uint32_t warp, const Record& record) {
        within = within && graph_.bytes() + thread_bytes_ <= budget;
        if (within) run_record(warp, record);
      });
      if (!within) return false;
      for_each_access(order_, beat, warps_, [&](const LaneAccess& access) { run_access(access); });
      if (order_.site(beat).kind == SiteKind::barrier && !order_.site(beat).results.empty())
        count_at_barrier();
    }
    return true;
  }

 private:
  Thread& thread_of(std::uint32_t warp, std::uint32_t lane) {
    std::vector<Thread>& threads = threads_[warp - warps_.first];
    for (auto k = static_cast<std::uint32_t>(threads.size()); k < warp_size; ++k) {
      threads.push_back(
          {.lane = (warp * warp_size) + k, .registers = std::vector(kernel_.register_count, no_index)});
      thread_bytes_ += sizeof(Thread) + (kernel_.register_count * sizeof(NodeId));
    }
    return threads[lane];
  }

  [[nodiscard]] Node node_at(const Thread& thread, std::uint32_t index, NodeKind kind) const {
    const Site& site = kernel_.sites[index];
    // An unrecorded site belongs with the record on its own line.
    const bool with_last = !site.recorded && thread.last_beat != no_index &&
                           order_.site(beat_).place != site.place &&
                           order_.site(thread.last_beat).place == site.place;
    const bool operates = kind == NodeKind::compute || kind == NodeKind::atomic || kind == NodeKind::vote;
    return {.kind = kind,
            .operation = operates ? site.operation : Operation::copy,
            .scalar = site.scalar,
            .beat = with_last ? thread.last_beat : beat_,
            .site = index,
            .lane = thread.lane};
  }

  static Node with_value(Node node, Scalar scalar, Bits bits) {
    node.known = true;
    node.scalar = scalar;
    node.bits = truncate(bits, size_of(scalar));
    return node;
  }

  // A record shows what a register holds. A value that was in memory keeps the type that it had there.
  void learn(NodeId node, Scalar scalar, Bits bits) {
    if (node == no_index) return;
    Node& held = graph_[node];
    if (!held.known || held.kind == NodeKind::shuffle) held = with_value(held, scalar, bits);
  }

  void run_record(std::uint32_t warp, const Record& record) {
    const Site& site = kernel_.sites[record.site];
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      Thread& thread = thread_of(warp, lane);
      walk_unrecorded(kernel_, thread.site, [&](std::uint32_t index) { pass(thread, index); });
      leave_controls(thread, record.site);
      thread.site = site_after(site, record, lane);
      thread.last_beat = beat_;
      if (site.kind == SiteKind::set) assign(thread, record.site, record.columns[column::value][lane]);
      if (site.kind == SiteKind::branch) enter_control(thread, record.site);
      if (site.kind == SiteKind::print) thread.put_result(site, 0, no_index);
    });
    if (site.kind == SiteKind::shuffle) shuffle(warp, record);
    if (site.kind == SiteKind::vote) vote(warp, record);
  }

  void pass(Thread& thread, std::uint32_t index) {
    leave_controls(thread, index);
    const Site& site = kernel_.sites[index];
    if (site.kind == SiteKind::compute) compute(thread, index);
    for (std::uint32_t part = 0; is_access(site.kind) && part < site.parts; ++part) {
      move_local(thread, index, part, site.fixed_address + (Address{part} * size_of(site.scalar)));
    }
  }

  void compute(Thread& thread, std::uint32_t index) {
    const Site& site = kernel_.sites[index];
    const NodeId first = thread.input(site, 0);
    bool data = false;
    bool same = true;
    for (const std::uint32_t reg : site.inputs) {
      data = data || graph_.is_data(thread.get(reg));
      same = same && thread.get(reg) == first;
    }
    NodeId node = site.operation == Operation::copy && same ? first : no_index;
    if (data && node == no_index) {
      for (std::size_t k = 0; k < site.inputs.size(); ++k) {
        const bool decides = site.operation == Operation::select && k == 2;
        graph_.link(thread.input(site, k), decides ? EdgeKind::compared : EdgeKind::value);
      }
      node = graph_.add(node_at(thread, index, NodeKind::compute));
      graph_.evaluate(node);
    }
    for (const std::uint32_t reg : site.results) thread.put(reg, node);
  }

  NodeId named(const Thread& thread, std::uint32_t index, NodeId node, std::uint32_t variable, Bits bits) {
    const Scalar scalar = kernel_.variables.at(variable).scalar;
    if (!graph_.is_data(node)) node = graph_.add(node_at(thread, index, NodeKind::variable));
    learn(node, scalar, bits);
    graph_[node].variable = variable;
    return node;
  }

  void assign(Thread& thread, std::uint32_t index, Bits bits) {
    const Site& site = kernel_.sites[index];
    if (site.inputs.empty()) return;
    thread.put(site.inputs[0], named(thread, index, thread.input(site, 0), site.variable, bits));
  }

  void link_address(const Thread& thread, const Site& site) {
    if (graph_.is_data(thread.get(site.address))) graph_.link(thread.get(site.address), EdgeKind::indexed);
  }

  // A thread's own memory hands nodes on as a register does, unless data decides what moves.
  void move_local(Thread& thread, std::uint32_t index, std::uint32_t part, Address address) {
    const Site& site = kernel_.sites[index];
    const std::uint32_t size = size_of(site.scalar);
    const bool indexed = graph_.is_data(thread.get(site.address));
    if (site.kind == SiteKind::load) {
      const std::span<const NodeId> held = graph_.held(address, size, thread.lane);
      NodeId node = held.empty() ? no_index : held.front();
      if (indexed || held.size() > 1) {
        for (const NodeId each : held) graph_.link(each);
        link_address(thread, site);
        node = graph_.add(node_at(thread, index, NodeKind::load));
      }
      thread.put_result(site, part, node);
      return;
    }
    NodeId node = thread.input(site, part);
    const Control* control = thread.controls.empty() ? nullptr : &thread.controls.back();
    const bool picked = control != nullptr && control->choice->join - control->choice->branch <= longest_pick;
    if (indexed || picked) {
      link_address(thread, site);
      node = pick(thread, index, node, picked ? control->condition : no_index);
    }
    graph_.hold(address, size, thread.lane, node);
  }

  NodeId pick(const Thread& thread, std::uint32_t index, NodeId value, NodeId condition) {
    Node node = node_at(thread, index, NodeKind::compute);
    node.operation = Operation::select;
    if (thread.last_beat != no_index) node.beat = thread.last_beat;
    if (value != no_index && graph_[value].known)
      node = with_value(node, graph_[value].scalar, graph_[value].bits);
    if (value != no_index) node.variable = graph_[value].variable;
    graph_.link(value);
    graph_.link(condition, EdgeKind::compared);
    return graph_.add(node);
  }

  // Libraries move values as plain bits, through storage that is declared as bytes.
  [[nodiscard]] bool is_typed(Address address, Scalar scalar) const {
    const Array* array = find_array(replay_.trace(), launch_, address);
    return is_floating(scalar) || (array != nullptr && !array->name.empty() &&
                                   spot_in(*array, offset_of(address), size_of(scalar)).field != nullptr);
  }

  void run_access(const LaneAccess& access) {
    Thread& thread = thread_of(access.warp, access.lane);
    const std::uint32_t index = order_.site_index(beat_);
    const Site& site = kernel_.sites[index];
    const Array* array = find_array(replay_.trace(), launch_, access.address);
    const Scalar scalar = scalar_at(array, access.address, site.scalar);
    if (array != nullptr && array->space == Space::local && !access.skipped &&
        site.kind != SiteKind::atomic) {
      move_local(thread, index, access.part, access.address);
      if (array->name.empty() || site.kind != SiteKind::store) return;
      const std::span<const NodeId> held = graph_.held(access.address, 1, thread.lane);
      const NodeId value = held.empty() ? no_index : held.front();
      if (array->variable == no_index) {
        graph_.note({.address = access.address,
                     .size = size_of(scalar),
                     .beat = beat_,
                     .lane = thread.lane,
                     .node = value});
      } else {
        graph_.hold(access.address, size_of(scalar), thread.lane,
                    named(thread, index, value, array->variable, access.bits));
      }
      return;
    }

    Node node = with_value(node_at(thread, index, NodeKind::load), scalar,
                           site.kind == SiteKind::atomic ? access.old_bits : access.bits);
    node.address = access.address;
    std::vector<NodeId> seen;
    if (site.kind != SiteKind::store && !access.skipped) {
      const std::span<const NodeId> found = graph_.seen_by(node);
      seen.assign(found.begin(), found.end());
      const Scalar written = graph_[seen.front()].scalar;
      if (size_of(written) == size_of(scalar) && !is_typed(access.address, scalar)) node.scalar = written;
    }
    NodeId loaded = no_index;
    if (!site.results.empty()) {
      for (const NodeId each : seen) graph_.link(each);
      link_address(thread, site);
      loaded = graph_.add(node);
    }
    if (site.kind != SiteKind::load && !access.skipped) write(thread, access, scalar, seen);
    // Only the last part may overwrite the register that the address came in.
    loaded_.at(access.part) = loaded;
    for (std::size_t part = 0; access.part + 1 >= site.parts && part <= access.part; ++part) {
      thread.put_result(site, part, loaded_.at(part));
    }
  }

  void write(Thread& thread, const LaneAccess& access, Scalar scalar, const std::vector<NodeId>& replaced) {
    const std::uint32_t index = order_.site_index(beat_);
    const Site& site = kernel_.sites[index];
    const bool atomic = site.kind == SiteKind::atomic;
    const bool compares = site.operation == Operation::compare_exchange;
    const NodeId value = thread.input(site, compares ? 1 : access.part);
    if (value != no_index && size_of(graph_[value].scalar) == size_of(scalar)) {
      if (!is_typed(access.address, scalar)) scalar = graph_[value].scalar;
      learn(value, scalar, atomic ? access.operand : access.bits);
    }
    if (site.operation != Operation::exchange) {
      for (const NodeId each : replaced) graph_.link(each);
    }
    graph_.link(value);
    if (compares) graph_.link(thread.input(site, 0), EdgeKind::compared);
    link_address(thread, site);
    for (Control& control : thread.controls) {
      graph_.link(control.condition, EdgeKind::compared);
      control.stored = true;
    }
    Node node =
        with_value(node_at(thread, index, atomic ? NodeKind::atomic : NodeKind::store), scalar, access.bits);
    node.address = access.address;
    graph_.hold(access.address, size_of(scalar), thread.lane, graph_.add(node));
  }

  void enter_control(Thread& thread, std::uint32_t branch) {
    const NodeId condition = thread.input(kernel_.sites[branch], 0);
    if (!graph_.is_data(condition)) return;
    graph_.note_condition(condition);
    if (kernel_.sites[branch].target <= branch) return;
    auto found = choices_.find(branch);
    if (found == choices_.end()) found = choices_.emplace(branch, analyse_choice(kernel_, branch)).first;
    thread.controls.push_back({&found->second, condition});
  }

  void leave_controls(Thread& thread, std::uint32_t site) {
    for (; !thread.controls.empty(); thread.controls.pop_back()) {
      const Control& control = thread.controls.back();
      if (site > control.choice->branch && site < control.choice->join) return;
      if (site <= control.choice->branch) continue;
      for (const Merge& merge : control.choice->merges) {
        thread.put(merge.reg, pick(thread, merge.site, thread.get(merge.reg), control.condition));
      }
      if (control.choice->may_replace && !control.stored) keep(thread, control);
    }
  }

  // A store that did not happen has no address. Of the two cells compared, it is the one whose address has
  // the store's formula; failing that, the one that this thread wrote last, or else the lower of two in one
  // array.
  void keep(const Thread& thread, const Control& control) {
    const Flow& flow = graph_.flow();
    NodeId test = control.condition;
    while (flow.nodes[test].edge_count == 1) test = flow.edges_into(test).front().from;
    if (flow.nodes[test].operation != Operation::compare || flow.nodes[test].edge_count != 2) return;
    std::array<NodeId, 2> cells{no_index, no_index};
    std::array<bool, 2> is_target{};
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const Node& load = flow.nodes[without_copies(flow, flow.edges_into(test)[k].from)];
      if (load.kind == NodeKind::variable) return;
      if (load.kind != NodeKind::load || load.address == 0) continue;
      const std::span<const NodeId> held = graph_.held(load.address, size_of(load.scalar), thread.lane);
      if (held.size() != 1) continue;
      cells.at(k) = held.front();
      is_target.at(k) = std::ranges::count(control.choice->target_loads, load.site) != 0;
    }
    const auto owned = [&](NodeId cell) {
      return cell != no_index && !is_origin(flow.nodes[cell].kind) && flow.nodes[cell].lane == thread.lane;
    };
    const bool is_sure = is_target[0] != is_target[1];
    if (!is_sure || control.choice->stores > 1) graph_.note_loose_condition(control.condition);
    NodeId cell = (is_sure ? is_target[0] : owned(cells[0])) ? cells[0] : cells[1];
    if (!is_sure && owned(cells[0]) == owned(cells[1])) {
      if (cells[0] == no_index || cells[1] == no_index) return;
      const Address first = flow.nodes[cells[0]].address;
      const Address second = flow.nodes[cells[1]].address;
      if (region_of(first) != region_of(second) || region_of(first) < first_launch_region) return;
      cell = first < second ? cells[0] : cells[1];
    }
    Node node = with_value(node_at(thread, control.choice->branch, NodeKind::kept), graph_[cell].scalar,
                           graph_[cell].bits);
    node.operation = Operation::select;
    node.beat = thread.last_beat;
    node.address = graph_[cell].address;
    graph_.link(cell);
    graph_.link(control.condition, EdgeKind::compared);
    graph_.hold(node.address, size_of(node.scalar), thread.lane, graph_.add(node));
  }

  // What `giver` brings to a shuffle from another site, which it has just passed or still waits at.
  std::optional<NodeId> given_from_afar(Thread& giver, std::uint32_t taker) {
    if (has_lane(giver.given_elsewhere, taker)) {
      giver.given_elsewhere &= ~(LaneMask{1} << taker);
      return giver.given;
    }
    if (order_.thread_of(giver.lane).thread >= launch_.config.block.count()) return std::nullopt;
    walk_unrecorded(kernel_, giver.site, [&](std::uint32_t index) {
      pass(giver, index);
      giver.site = kernel_.sites[index].kind == SiteKind::jump ? kernel_.sites[index].target : index + 1;
    });
    if (giver.site >= kernel_.sites.size() || kernel_.sites[giver.site].kind != SiteKind::shuffle)
      return std::nullopt;
    return giver.input(kernel_.sites[giver.site], 0);
  }

  void shuffle(std::uint32_t warp, const Record& record) {
    const Site& site = kernel_.sites[record.site];
    std::array<NodeId, warp_size> given{};
    given.fill(no_index);
    for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
      const NodeId node = given.at(lane) = thread_of(warp, lane).input(site, 0);
      if (node == no_index) return;
      if (size_of(graph_[node].scalar) == size_of(site.scalar)) {
        learn(node, graph_[node].scalar, record.columns[column::given][lane]);
      }
      graph_.offer(node, beat_);
    });
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      Thread& thread = thread_of(warp, lane);
      const auto from = static_cast<std::uint32_t>(record.columns[column::source_lane][lane] % warp_size);
      const auto mask = static_cast<LaneMask>(record.columns[column::mask][lane]);
      std::optional<NodeId> offered;
      if (has_lane(mask, from))
        offered =
            has_lane(record.lanes, from) ? given.at(from) : given_from_afar(thread_of(warp, from), lane);
      const NodeId source = offered.value_or(no_index);
      thread.given = given.at(lane);
      thread.given_elsewhere = mask & ~record.lanes;
      Node node = node_at(thread, record.site, NodeKind::shuffle);
      if (source != no_index && graph_[source].known)
        node = with_value(node, graph_[source].scalar, graph_[source].bits);
      if (!has_lane(record.skipped, lane)) graph_.link(source);
      const NodeId received = graph_.add(node);
      if (!offered && !has_lane(record.skipped, lane)) graph_.note(StrayShuffle{received, from, mask});
      thread.put_result(site, 0, received);
      thread.put_result(site, 1, no_index);
    });
  }

  void vote(std::uint32_t warp, const Record& record) {
    const Site& site = kernel_.sites[record.site];
    const LaneValues& masks = record.columns[column::mask];
    const LaneValues& received = record.columns[column::received];
    std::array<NodeId, warp_size> given{};
    for_each_lane(record.lanes,
                  [&](std::uint32_t lane) { given.at(lane) = thread_of(warp, lane).input(site, 0); });
    for (LaneMask rest = record.lanes; rest != 0;) {
      const auto first = static_cast<std::uint32_t>(std::countr_zero(rest));
      bool data = false;
      for_each_lane(
          record.lanes & ~record.skipped & static_cast<LaneMask>(masks.at(first)), [&](std::uint32_t lane) {
            if (!graph_.is_data(given.at(lane))) return;
            data = true;
            learn(given.at(lane),
                  graph_[given.at(lane)].operation == Operation::compare ? Scalar::boolean : site.scalar,
                  record.columns[column::given][lane]);
            graph_.link(given.at(lane));
            graph_.offer(given.at(lane), beat_);
          });
      const Node node = with_value(node_at(thread_of(warp, first), record.site, NodeKind::vote), site.scalar,
                                   received.at(first));
      const NodeId result = data ? graph_.add(node) : no_index;
      for_each_lane(rest, [&](std::uint32_t lane) {
        if (masks.at(lane) != masks.at(first) || received.at(lane) != received.at(first)) return;
        for (const std::uint32_t reg : site.results) thread_of(warp, lane).put(reg, result);
        rest &= ~(LaneMask{1} << lane);
      });
    }
  }

  void count_at_barrier() {
    const Site& site = order_.site(beat_);
    std::map<std::uint64_t, std::vector<Thread*>> blocks;
    for (const Piece& piece : order_.pieces(beat_, warps_)) {
      for_each_lane(piece.lanes, [&](std::uint32_t lane) {
        blocks[order_.block_of(piece.warp).index].push_back(&thread_of(piece.warp, lane));
      });
    }
    for (auto& [block, threads] : blocks) {
      std::ranges::sort(threads, {}, &Thread::lane);
      bool data = false;
      for (const Thread* thread : threads) {
        if (!graph_.is_data(thread->input(site, 0))) continue;
        data = true;
        graph_.link(thread->input(site, 0));
        graph_.offer(thread->input(site, 0), beat_);
      }
      const NodeId result =
          data ? graph_.add(node_at(*threads.front(), order_.site_index(beat_), NodeKind::vote)) : no_index;
      for (Thread* thread : threads) thread->put_result(site, 0, result);
    }
  }

  const Replay& replay_;
  const Launch& launch_;
  const Kernel& kernel_;
  const Order& order_;
  WarpRange warps_;
  FlowGraph& graph_;
  std::vector<std::vector<Thread>> threads_;  // By warp; made when it first moves.
  std::uint64_t thread_bytes_ = 0;
  std::map<std::uint32_t, Choice> choices_;
  std::array<NodeId, max_columns> loaded_{};
  std::uint32_t beat_ = 0;
};

}  // namespace

Flow build_flow(const Replay& replay, const FlowScope& scope) {
  FlowGraph graph(replay);
  bool complete = true;
  for (std::uint32_t launch = 0; complete && launch < replay.trace().launches.size(); ++launch) {
    if (scope.launch.value_or(launch) != launch) continue;
    const Order& order = replay.order(launch);
    const std::optional<WarpRange> warps =
        scope.block ? order.warps_of(*scope.block) : WarpRange{0, order.warp_count()};
    if (!warps) continue;
    graph.begin_launch(launch);
    complete = Walker(replay, launch, *warps, graph).run(scope.budget);
  }
  Flow flow = graph.take();
  flow.complete = complete;
  return flow;
}

}  // namespace warpwalk
