#include <algorithm>
#include <cstdlib>
#include <map>

#include "messages/findings.hpp"
#include "messages/reductions.hpp"
#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/navigation.hpp"

namespace warpwalk::findings {
namespace {

// What a value is made from.
constexpr std::uint8_t from_kept = 1;
constexpr std::uint8_t from_lost = 2;
constexpr std::uint8_t from_first_lost = 4;
constexpr std::uint8_t from_other_than_first = 8;

class Loss {
 public:
  Loss(const OutputAnalysis& analysis, const Output& output, unsigned input)
      : analysis_(analysis), output_(&output), input_(input), used_(analysis.used_elements(input)) {}

  Loss(const Totals& totals, const Reduction& reduction)
      : analysis_(totals.analysis),
        totals_(&totals),
        reduction_(&reduction),
        input_(reduction.input),
        used_(analysis_.elements_among(input_, totals.held_by(reduction))) {}

  void report(Findings& findings) {
    for (const NodeId origin : analysis_.inputs().at(input_)) {
      if (is_lost(origin)) lost_.push_back(analysis_.element_of(origin));
    }
    std::ranges::sort(lost_);
    lost_.erase(std::ranges::unique(lost_).begin(), lost_.end());
    if (!lost_.empty()) {
      trace_mixtures();
      const NodeId end = dead_end();
      if (!may_be_filtered(end) && !is_set_aside(end) && !may_be_masked(end))
        return findings.push_back(dropped(end));
    }
    if (output_ == nullptr || analysis_.is_steered_by_data()) return;
    const std::vector<std::int64_t> all = lost_in_all_blocks();
    if (all.empty()) {
      if (has_unread_part()) findings.push_back(unread());
    } else if (lost_.empty() || all[0] < lost_[0]) {
      const ElementFates* fates = analysis_.fates();
      if (fates == nullptr || is_given_as_size(analysis_.replay.trace(), static_cast<std::uint64_t>(all[0])))
        return;
      if (const std::optional<UnusedWrite>& write = fates->unused_write())
        findings.push_back(left_unused(*write));
    }
  }

 private:
  // `lost_`, and those of the blocks that are not followed.
  [[nodiscard]] std::vector<std::int64_t> lost_in_all_blocks() const {
    if (analysis_.fates() == nullptr) return lost_;
    std::vector<bool> is_read(used_.size());
    if (totals_ != nullptr) {
      is_read = analysis_.read_like(input_, [&](NodeId load) {
        const NodeId origin = flow_.edges_into(load)[0].from;
        return flow_.nodes[origin].kind == NodeKind::input &&
               region_of(flow_.nodes[origin].address) == input_ && is_lost(origin);
      });
    }
    for (const std::int64_t element : lost_) is_read[static_cast<std::size_t>(element)] = true;
    const std::span<const Fate> fates = analysis_.fates()->of(input_);
    std::vector<std::int64_t> lost;
    for (std::size_t element = 0; element < used_.size(); ++element) {
      if (!used_[element] &&
          (is_read[element] || (element < fates.size() && fates[element] == Fate::dropped)))
        lost.push_back(static_cast<std::int64_t>(element));
    }
    return lost;
  }

  // A scan's offset is used only by threads that gave nothing to it, and the last part goes into none.
  [[nodiscard]] bool is_an_offset() const {
    const SiteId use = analysis_.site_of(reduction_->use);
    std::set<std::uint32_t> users;
    for (NodeId id = reduction_->use; id < flow_.nodes.size(); ++id) {
      const auto brings_total = [&](const replay::Edge& edge) { return totals_->is_partial(edge.from); };
      if (analysis_.site_of(id) == use && std::ranges::any_of(flow_.edges_into(id), brings_total))
        users.insert(flow_.nodes[id].lane);
    }
    return std::ranges::none_of(analysis_.inputs().at(input_), [&](NodeId origin) {
      const Node& read = flow_.nodes[origin];
      return !is_lost(origin) && (read.launch != use.first || users.contains(read.lane));
    });
  }

  // A total may leave out elements that are there for another purpose, or for none, as under a causal mask.
  [[nodiscard]] bool may_be_masked(NodeId end) const {
    return totals_ != nullptr &&
           (analysis_.is_used(end) || is_an_offset() ||
            !(is_combined() || analysis_.used_elements(input_)[static_cast<std::size_t>(lost_[0])]));
  }

  [[nodiscard]] bool is_lost(NodeId origin) const {
    const auto element = static_cast<std::size_t>(analysis_.element_of(origin));
    return element < used_.size() && !used_[element];
  }

  // Whether the first lost element ever meets another.
  [[nodiscard]] bool is_combined() const {
    return std::ranges::any_of(mixtures_, [](std::uint8_t mixture) {
      return (mixture & from_first_lost) != 0 && (mixture & from_other_than_first) != 0;
    });
  }

  // Where data steers the work, the one sure loss is a partial result that is left in shared memory after the
  // steering is over.
  [[nodiscard]] bool may_be_filtered(NodeId end) const {
    if (!analysis_.is_steered_by_data()) return false;
    const Node& last = flow_.nodes[end];
    return last.kind != NodeKind::store || region_of(last.address) < first_launch_region || !is_combined() ||
           analysis_.may_be_steered_past(end);
  }

  // A loop gives the variable a new value in each iteration, and only the last is used: = in place of +=.
  [[nodiscard]] bool is_overwritten(NodeId end) const {
    const Node& last = flow_.nodes[end];
    if (last.variable == no_index || is_in_memory(last.kind)) return false;
    std::vector<bool> iterations_used;
    for (NodeId id = 0; id < flow_.nodes.size(); ++id) {
      const Node& node = flow_.nodes[id];
      if (node.launch == last.launch && node.lane == last.lane && node.site == last.site &&
          node.kind == last.kind)
        iterations_used.push_back(analysis_.is_used(id));
    }
    return iterations_used.back() && std::ranges::count(iterations_used, true) == 1;
  }

  // Read, and then left out before it joins the reduction: padding, or an element that a test of its index
  // skips.
  [[nodiscard]] bool is_set_aside(NodeId end) const {
    if (is_combined()) return false;
    if (is_given_as_size(analysis_.replay.trace(), static_cast<std::uint64_t>(lost_[0]))) return true;
    const Node& last = flow_.nodes[end];
    if (!is_in_memory(last.kind)) return last.kind != NodeKind::shuffle && !is_overwritten(end);
    if (region_of(last.address) < first_launch_region) return false;
    // A tile is often loaded whole, and then one formula picks from it.
    const NodeId next = next_combination(end);
    return (next != no_index && iteration_of(next).empty()) || is_blanked(end, next);
  }

  // Whether its block puts a constant in the cell's place before the step `next`.
  [[nodiscard]] bool is_blanked(NodeId store, NodeId next) const {
    const Node& cell = flow_.nodes[store];
    const TracedLaunch traced(analysis_.replay, cell.launch);
    for (NodeId id = store + 1; id < std::min<std::size_t>(next, flow_.nodes.size()); ++id) {
      const Node& node = flow_.nodes[id];
      if (node.kind == NodeKind::store && node.address == cell.address && node.launch == cell.launch &&
          traced.block_of(node.lane) == traced.block_of(cell.lane))
        return mixtures_[id] == 0;
    }
    return false;
  }

  // Stored in shared memory just after a step that took a shuffled value.
  [[nodiscard]] bool is_total_of_warp(NodeId end) const {
    if (flow_.nodes[end].kind != NodeKind::store || region_of(flow_.nodes[end].address) < first_launch_region)
      return false;
    return std::ranges::any_of(flow_.edges_into(source_of(flow_, end)), [&](const replay::Edge& edge) {
      return flow_.nodes[without_copies(flow_, edge.from)].kind == NodeKind::shuffle;
    });
  }

  [[nodiscard]] bool is_gathered() const {
    for (NodeId id = 0; id < flow_.nodes.size(); ++id) {
      if (region_of(flow_.nodes[id].address) == input_ &&
          std::ranges::count(flow_.edges_into(id), replay::EdgeKind::indexed, &replay::Edge::kind) != 0)
        return true;
    }
    return false;
  }

  // A program may launch the kernel again for the rest, with other arguments.
  [[nodiscard]] bool is_taken_in_parts() const {
    const replay::Replay& replay = analysis_.replay;
    const Launch& reader = replay.launch(flow_.nodes[analysis_.inputs().at(input_).front()].launch);
    for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
      const Launch& other = replay.launch(launch);
      if (!analysis_.sequence.contains(launch) && other.kernel == reader.kernel &&
          other.config != reader.config && replay.order(launch).regions().read.contains(input_))
        return true;
    }
    return false;
  }

  // Pooling drops what fills no window, or what the output has no room for. One result for each block is
  // rather a reduction whose grid was rounded down.
  [[nodiscard]] bool is_pooled(std::uint64_t read) const {
    const std::uint64_t results = analysis_.size_of_output(*output_);
    if (results < 2 || results == analysis_.replay.launch(output_->launch).config.grid.count() ||
        flow_.nodes[output_->cells.front()].kind == NodeKind::atomic)
      return false;
    return results == analysis_.array(output_->region).length() || used_.size() - read < read / results;
  }

  // Gaps between stretches that each fill a block, where the length is the only size that any launch is
  // given. So no argument asks for rows, a stride or an exception.
  [[nodiscard]] bool has_stray_gaps() const {
    const replay::Replay& replay = analysis_.replay;
    const std::uint32_t reader = flow_.nodes[analysis_.inputs().at(input_).front()].launch;
    const LaunchConfig& config = replay.launch(reader).config;
    const auto is_length = [&](const Argument& argument) { return argument.bits == used_.size(); };
    const auto is_other_size = [&](const Argument& argument) {
      return !is_floating(argument.scalar) && argument.scalar != Scalar::pointer && !is_length(argument);
    };
    const std::uint64_t results = analysis_.size_of_output(*output_);
    if (config.grid.x < 2 || config.grid.x != config.grid.count() || config.block.x < warp_size ||
        std::ranges::none_of(config.arguments, is_length) ||
        std::ranges::any_of(config.arguments, is_other_size) ||
        (results > 1 && results != config.grid.count()))
      return false;
    std::map<std::pair<std::int64_t, std::int64_t>, int> patterns;  // A stretch's length, and its gap's.
    for (auto first = used_.begin(); first != used_.end();) {
      const auto end = std::find(first, used_.end(), false);
      const auto next = std::find(end, used_.end(), true);
      if (next != used_.end()) ++patterns[{end - first, next - end}];
      first = next;
    }
    // Regular gaps may be the padding of rows, or other planes, unless each block stops short by whole loads.
    return std::ranges::all_of(patterns, [&](const auto& pattern) {
      const auto [length, gap] = pattern.first;
      return length >= config.block.x &&
             (pattern.second == 1 ||
              (length % config.block.x == 0 && gap % config.block.x == 0 && gap <= length));
    });
  }

  // A tail, or such gaps. Any other pattern, such as a diagonal or every second element, is more likely
  // meant.
  bool has_unread_part() {
    const auto first = std::ranges::find(used_, false);
    const auto read = static_cast<std::uint64_t>(first - used_.begin());
    const Trace& trace = analysis_.replay.trace();
    if (first == used_.end()) return false;
    has_gaps_ = std::find(first, used_.end(), true) != used_.end();
    if (has_gaps_
            ? !has_stray_gaps()
            : !is_given_as_size(trace, used_.size()) || is_given_as_size(trace, read) || is_pooled(read))
      return false;
    const Contents& given = contents_before(trace, input_ - first_device_region, output_->launch);
    if (!given.is_written(read * array_.element.size) || output_->region == input_ || is_gathered() ||
        is_taken_in_parts())
      return false;
    for (std::uint64_t element = read; element < used_.size(); ++element) {
      if (!used_[element]) lost_.push_back(static_cast<std::int64_t>(element));
    }
    return true;
  }

  void trace_mixtures() {
    mixtures_.resize(flow_.nodes.size());
    for (const NodeId origin : analysis_.inputs().at(input_)) {
      mixtures_[origin] = is_lost(origin) ? from_lost : from_kept;
      mixtures_[origin] |= analysis_.element_of(origin) == lost_[0] ? from_first_lost : from_other_than_first;
    }
    for (NodeId node = 0; node < mixtures_.size(); ++node) {
      if (totals_ != nullptr && !reduction_->sites.contains(analysis_.site_of(node))) continue;
      for (const replay::Edge& edge : flow_.edges_into(node)) {
        if (totals_ == nullptr || !totals_->is_total(edge, node)) mixtures_[node] |= mixtures_[edge.from];
      }
    }
  }

  // The last value with a name that holds the first lost element, and nothing that is kept.
  [[nodiscard]] NodeId dead_end() const {
    NodeId end = no_index;
    for (NodeId id = 0; id < mixtures_.size(); ++id) {
      const Node& node = flow_.nodes[id];
      if ((mixtures_[id] & (from_kept | from_first_lost)) != from_first_lost || is_origin(node.kind))
        continue;
      const bool is_named = is_in_memory(node.kind) || node.variable != no_index;
      if (end == no_index || (is_named && (node.tick != flow_.nodes[end].tick || is_in_memory(node.kind))))
        end = id;
    }
    return end != no_index ? end : *std::ranges::find_if(analysis_.inputs().at(input_), [&](NodeId origin) {
      return is_lost(origin);
    });
  }

  // The first step after `end` that combines what is kept, among the threads that could have taken it too.
  [[nodiscard]] NodeId next_combination(NodeId end) const {
    const Node& last = flow_.nodes[end];
    const TracedLaunch traced(analysis_.replay, last.launch);
    const bool is_global = is_in_memory(last.kind) && region_of(last.address) < first_launch_region;
    for (NodeId id = end + 1; id < mixtures_.size(); ++id) {
      const Node& node = flow_.nodes[id];
      if (!analysis_.is_used(id) || (node.launch == last.launch && node.tick <= last.tick)) continue;
      if (!is_global &&
          (node.launch != last.launch || traced.block_of(node.lane) != traced.block_of(last.lane)))
        continue;
      const auto parts = std::ranges::count_if(flow_.edges_into(id), [&](const replay::Edge& edge) {
        return (mixtures_[edge.from] & (from_kept | from_lost)) == from_kept;
      });
      if (parts >= 2 && node.operation != Operation::copy) return id;
    }
    return no_index;
  }

  [[nodiscard]] std::string iteration_of(NodeId id) const {
    const Node& node = flow_.nodes[id];
    const replay::Replay& replay = analysis_.replay;
    return iteration_label(replay, replay.step_of(node.launch, node.tick),
                           replay.order(node.launch).thread_of(node.lane).block);
  }

  // "line 14, in the iteration with stride 2".
  [[nodiscard]] Message moment(NodeId id) const {
    const Node& node = flow_.nodes[id];
    const TracedLaunch traced(analysis_.replay, node.launch);
    return msg::in_iteration(traced.line(traced.kernel.sites[node.site].place), iteration_of(id));
  }

  [[nodiscard]] Finding opening(NodeId at, std::vector<replay::CellRef> cells) const {
    Finding finding = analysis_.finding_at(FindingKind::lost_input, at);
    const std::vector<std::int64_t> lost = lost_in_all_blocks();
    finding.array = array_.name;
    finding.count = lost.size();
    finding.cells = std::move(cells);
    for (const std::int64_t element : lost)
      finding.mark({address_in(input_, element * array_.element.size), array_.element.size});
    const std::string elements = replay::elements_text(array_, lost);
    finding.what = output_ != nullptr ? msg::lost_input(analysis_.array(output_->region).name, lost.size(),
                                                        array_.length(), array_.name, elements)
                                      : msg::lost_from_total(reduction_->combining == Combining::sum,
                                                             analysis_.line_of(reduction_->use), lost.size(),
                                                             array_.length(), array_.name, elements);
    return finding;
  }

  [[nodiscard]] Finding dropped(NodeId end) const {
    const Node& last = flow_.nodes[end];
    const bool in_memory = is_in_memory(last.kind);
    const bool is_replaced = is_overwritten(end);
    const NodeId next = is_replaced ? no_index : next_combination(end);
    Finding finding = opening(next != no_index ? next : end, in_memory ? std::vector{analysis_.cell_of(end)}
                                                                       : std::vector<replay::CellRef>{});
    finding.add_place(analysis_.replay.kernel(last.launch).sites[last.site].place);
    const std::string who = TracedLaunch(analysis_.replay, last.launch).who(last.lane);
    const Message name = analysis_.name_of(end);
    const Message loss = finding.what.then(
        msg::lost_value(replay::element_text(array_, lost_[0]), name, in_memory, who, moment(end)));
    if (is_replaced) {
      finding.describe(loss.then(msg::overwritten_in_loop(name)), msg::overwritten_in_loop_fix(name));
    } else if (in_memory && region_of(last.address) < first_launch_region &&
               last.launch != (output_ != nullptr ? output_->launch : flow_.nodes[reduction_->use].launch)) {
      finding.describe(loss.then(msg::lost_between_launches()), msg::lost_between_launches_fix());
    } else if (is_total_of_warp(end)) {
      finding.describe(loss.then(msg::warp_total_unread()), msg::warp_total_unread_fix());
    } else if (next == no_index || flow_.nodes[next].kind == NodeKind::atomic) {
      finding.describe(loss.then(msg::lost_at_end()), msg::lost_at_end_fix());
    } else {
      finding.describe(loss.then(msg::left_behind(moment(next))),
                       is_combined() ? msg::odd_count_fix() : msg::first_stride_fix());
    }
    if (analysis_.is_sampled() && analysis_.fates() == nullptr)
      finding.what = finding.what.then(msg::found_in_sample());
    return finding;
  }

  // It opens where the next pass starts to read the partial results.
  [[nodiscard]] Finding left_unused(const UnusedWrite& write) const {
    const Node& store = flow_.nodes[write.counterpart];
    NodeId at = write.counterpart;
    for (NodeId id = at + 1; at == write.counterpart && id < flow_.nodes.size(); ++id) {
      const Node& node = flow_.nodes[id];
      if (node.launch > store.launch && node.kind == NodeKind::load &&
          region_of(node.address) == region_of(store.address))
        at = id;
    }
    const TracedLaunch traced(analysis_.replay, store.launch);
    const replay::ThreadId writer{write.block, traced.order.thread_of(store.lane).thread};
    Finding finding = opening(at, {{write.address, size_of(store.scalar)}});
    finding.add_place(analysis_.site(write.counterpart).place);
    finding.describe(
        finding.what
            .then(msg::partial_result_lost(traced.element_name(write.address, size_of(store.scalar)),
                                           replay::thread_text(traced.launch.config, writer),
                                           analysis_.line_of(write.counterpart)))
            .then(msg::lost_between_launches()),
        msg::lost_between_launches_fix());
    return finding;
  }

  // It opens at the nearest element that is read.
  [[nodiscard]] Finding unread() const {
    Finding finding = opening(
        std::ranges::min(
            analysis_.inputs().at(input_), {},
            [&](NodeId origin) { return std::abs((2 * (analysis_.element_of(origin) - lost_[0])) + 1); }),
        {});
    finding.describe(finding.what.then(msg::never_read(lost_.size())),
                     has_gaps_ ? msg::gap_never_read_fix() : msg::never_read_fix());
    return finding;
  }

  const OutputAnalysis& analysis_;
  const Flow& flow_ = analysis_.flow;
  const Output* output_ = nullptr;  // Either this, or the next two.
  const Totals* totals_ = nullptr;
  const Reduction* reduction_ = nullptr;
  unsigned input_;
  const Array& array_ = analysis_.array(input_);
  std::vector<bool> used_;
  std::vector<std::int64_t> lost_;
  std::vector<std::uint8_t> mixtures_;
  bool has_gaps_ = false;
};

}  // namespace

void find_lost_input(const OutputAnalysis& analysis, const Output& output, unsigned input,
                     Findings& findings) {
  Loss(analysis, output, input).report(findings);
}

void find_lost_input(const Totals& totals, const Reduction& reduction, Findings& findings) {
  Loss(totals, reduction).report(findings);
}

// A second pass that is given the number of partial results, but the first pass's input.
void find_unread_partial_results(const OutputAnalysis& analysis, const Output& output, unsigned input,
                                 Findings& findings) {
  const replay::Replay& replay = analysis.replay;
  const std::uint32_t second = output.launch + 1;
  const std::uint64_t count = replay.launch(output.launch).config.grid.count();
  if (!analysis.sequence.contains(second) || count < 2 || analysis.size_of_output(output) > count ||
      replay.launch(second).config.grid.count() >= count)
    return;
  if (replay.order(second).regions().read.contains(output.region)) return;
  const auto result = std::ranges::find_if(analysis.outputs(), [&](const Output& other) {
    return other.launch >= second && !other.is_partial && analysis.reduced_inputs(other).contains(input);
  });
  if (result == analysis.outputs().end()) return;

  const Array& array = analysis.array(input);
  std::vector<bool> read_again =
      analysis.read_like(input, [&](NodeId load) { return analysis.flow.nodes[load].launch == second; });
  NodeId first_load = no_index;
  for (NodeId id = 0; id < analysis.flow.nodes.size(); ++id) {
    const Node& node = analysis.flow.nodes[id];
    if (node.launch != second || node.kind != NodeKind::load || region_of(node.address) != input) continue;
    if (const auto element = static_cast<std::size_t>(analysis.element_of(id)); element < read_again.size())
      read_again[element] = true;
    first_load = std::min(first_load, id);
  }
  const std::vector<bool> used = analysis.used_elements(input);
  std::vector<std::int64_t> lost;
  for (std::size_t element = 0; element < used.size(); ++element) {
    if (used[element] && !read_again[element]) lost.push_back(static_cast<std::int64_t>(element));
  }
  if (std::cmp_not_equal(std::ranges::count(read_again, true), count) || lost.empty()) return;

  Finding& finding = findings.emplace_back(analysis.finding_at(FindingKind::lost_input, first_load));
  finding.add_place(analysis.site(output.cells.front()).place);
  finding.array = array.name;
  finding.count = lost.size();
  for (const NodeId cell : output.cells) finding.mark(analysis.cell_of(cell));
  for (const std::int64_t element : lost)
    finding.mark({address_in(input, element * array.element.size), array.element.size});
  const std::string& partial = analysis.array(output.region).name;
  finding.describe(msg::lost_input(analysis.array(result->region).name, lost.size(), array.length(),
                                   array.name, replay::elements_text(array, lost))
                       .then(msg::partial_results_unread(count, partial, array.name)),
                   msg::partial_results_unread_fix(partial));
}

}  // namespace warpwalk::findings
