#include "visualizer/findings/faults.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <tuple>

#include "messages/findings.hpp"
#include "messages/stops.hpp"
#include "visualizer/findings/fault_messages.hpp"
#include "visualizer/findings/launch_findings.hpp"
#include "visualizer/findings/loop_counter.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

// By FaultKind.
constexpr std::array finding_kinds{
    FindingKind::out_of_bounds,      FindingKind::misaligned,         FindingKind::warp_mask,
    FindingKind::failed_assert,      FindingKind::step_limit,         FindingKind::deadlock,
    FindingKind::integer_overflow,   FindingKind::uninitialized_read, FindingKind::division_by_zero,
    FindingKind::uninitialized_read, FindingKind::out_of_bounds};

// The skipped access, the visit to the line that shows the wrapped value, or else the thread's last record.
std::uint32_t step_of(const FaultContext& context) {
  const TracedLaunch& traced = context.traced;
  const Fault& fault = context.fault;
  const std::optional<replay::WarpRange> warps = traced.order.warps_of(fault.block);
  if (!warps) return traced.replay.end_step(traced.number);
  const std::uint32_t lane = fault.thread % warp_size;
  const bool goes_on = fault.kind >= FaultKind::overflow;
  std::uint32_t tick = no_index;
  Record record;
  for (const std::uint32_t index : traced.order.history(warps->first + (fault.thread / warp_size))) {
    const replay::RecordSlice& slice = traced.order.slice(index);
    if (!has_lane(slice.lanes, lane) ||
        (goes_on && traced.order.site(slice.tick).place != context.site.place))
      continue;
    if (!goes_on || tick == no_index) tick = slice.tick;
    traced.order.read(slice, record);
    const auto shows_result = [&](const LaneValues& values) {
      return fault.kind == FaultKind::overflow && values[lane] == wrapped_result(context.site, fault.detail);
    };
    if ((record.site == fault.site && has_lane(record.skipped, lane)) ||
        std::any_of(record.columns.begin(), record.columns.begin() + record.column_count, shows_result)) {
      return traced.replay.step_of(traced.number, slice.tick);
    }
  }
  return tick == no_index ? traced.replay.end_step(traced.number)
                          : traced.replay.step_of(traced.number, tick);
}

// Goes to the access that the index was for, and marks the element that it reached instead.
void show_row_overrun(const FaultContext& context, Finding& finding) {
  const TracedLaunch& traced = context.traced;
  const Fault& fault = context.fault;
  const std::optional<replay::WarpRange> warps = traced.order.warps_of(fault.block);
  if (!warps) return;
  const std::uint32_t site = guarded_site(traced.kernel, fault);
  const std::uint32_t lane = fault.thread % warp_size;
  Record record;
  for (const std::uint32_t index : traced.order.history(warps->first + (fault.thread / warp_size))) {
    const replay::RecordSlice& slice = traced.order.slice(index);
    if (!has_lane(slice.lanes, lane) || traced.order.site_index(slice.tick) != site) continue;
    traced.order.read(slice, record);
    const Address address = record.columns[column::address][lane];
    if (truncate(address, 4) != truncate(fault.detail, 4)) continue;
    finding.step = traced.replay.step_of(traced.number, slice.tick);
    const Array* array = traced.array_at(address);
    if (array == nullptr) return;
    finding.array = array->name;
    finding.mark({address, size_of(traced.kernel.sites[site].scalar), finding.threads[0]});
    return;
  }
}

struct Poll {
  ThreadEvent event;
  Address address = 0;
  Bits value = 0;
};

// A thread whose last iterations of the loop only read one unchanging element, in a way meant to see others'
// writes.
std::optional<Poll> find_poll(const TracedLaunch& traced, std::uint32_t latch) {
  constexpr int iterations_to_be_sure = 8;
  const std::uint32_t first = traced.kernel.sites[latch].target;
  Record record;
  for (std::uint32_t warp = 0; warp < traced.order.warp_count() && first <= latch; ++warp) {
    const std::span<const std::uint32_t> history = traced.order.history(warp);
    std::optional<Poll> poll;
    std::array<Bits, 2> seen{};
    int iterations = 0;
    for (const std::uint32_t index : std::views::reverse(history)) {
      const replay::RecordSlice& slice = traced.order.slice(index);
      const Site& site = traced.order.site(slice.tick);
      const std::uint32_t lane =
          poll ? poll->event.lane % warp_size : static_cast<std::uint32_t>(std::countr_zero(slice.lanes));
      if (!has_lane(slice.lanes, lane) || !is_ordered(site) || site.kind == SiteKind::store) continue;
      traced.order.read(slice, record);
      const std::array now{record.columns[column::address][lane], record.columns[column::old_value][lane]};
      if (record.site < first || record.site > latch || (poll && now != seen)) break;
      if (!poll) poll = Poll{{slice.tick, (warp * warp_size) + lane}, now[0], now[1]};
      seen = now;
      if (++iterations == iterations_to_be_sure) return poll;
    }
  }
  return std::nullopt;
}

// In a whole program, what the launch itself left alone may be for a later kernel, a copy or the host to
// change.
bool may_await_later_work(const TracedLaunch& traced, const Poll& poll, std::uint32_t size) {
  const Trace& trace = traced.replay.trace();
  if (!trace.host || region_of(poll.address) >= first_launch_region ||
      traced.array_at(poll.address) == nullptr)
    return false;
  const Contents& before =
      contents_before(trace, region_of(poll.address) - first_device_region, traced.number);
  const std::int64_t offset = offset_of(poll.address);
  return offset >= 0 &&
         (!before.holds(static_cast<std::uint64_t>(offset), size) ||
          read_bits(before.bytes, static_cast<std::uint64_t>(offset), size) == truncate(poll.value, size));
}

Finding finding_for_poll(const TracedLaunch& traced, const Poll& poll, Bits iterations) {
  const std::uint32_t size = size_of(traced.order.site(poll.event.tick).scalar);
  const bool may_end = may_await_later_work(traced, poll, size);
  Finding finding = traced.finding_at(may_end ? FindingKind::step_limit : FindingKind::deadlock, poll.event);
  finding.count = 0;
  finding.mark({poll.address, size, finding.threads[0]});
  if (const Array* array = traced.array_at(poll.address)) finding.array = array->name;
  finding.describe(
      msg::endless_poll(traced.who(poll.event.lane), traced.element_name(poll.address, size), iterations),
      msg::endless_poll_fix());
  if (may_end) finding.describe(finding.what.then(msg::awaits_later_work()), msg::awaits_later_work_fix());
  return finding;
}

Finding finding_for(const FaultContext& context) {
  const TracedLaunch& traced = context.traced;
  const Fault& fault = context.fault;
  const bool is_stopped = fault.kind == FaultKind::step_limit;
  const std::optional<LoopCounter> counter = is_stopped ? find_closing_counter(traced, fault) : std::nullopt;
  if (const std::optional<Poll> poll = is_stopped && !counter ? find_poll(traced, fault.site) : std::nullopt)
    return finding_for_poll(traced, *poll, iterations_of(fault));

  Finding finding{.kind = finding_kind_of(fault.kind),
                  .places = {context.site.place},
                  .array = context.array != nullptr ? context.array->name : "",

                  .launch = traced.number,
                  .step = step_of(context),
                  .threads = {{fault.block, fault.thread}}};
  describe_fault(context, finding);
  if (counter)
    finding.describe(finding.what.then(msg::loop_closes_in(counter->name, counter->first, counter->last)),
                     msg::loop_closes_in_fix());
  if (fault.kind == FaultKind::unset_variable) finding.array = fault.text;
  if (fault.kind == FaultKind::row_overrun) show_row_overrun(context, finding);
  if (context.array != nullptr)
    finding.mark({fault.detail, size_of(context.site.scalar) * context.site.parts, finding.threads[0]});
  return finding;
}

// Faults have one cause if they agree in kind, line, and the length and end of the array that they overrun:
// `y[i] += x[i]` is one mistake, not three. What stops a launch is one cause wherever its threads are, and so
// is too little shared memory.
using FaultCause = std::tuple<FaultKind, Place, std::string, std::uint64_t, bool>;

FaultCause cause_of(const FaultContext& context) {
  const Fault& fault = context.fault;
  const Place place = context.site.place;
  if (fault.kind == FaultKind::deadlock || fault.kind == FaultKind::step_limit)
    return {fault.kind, {}, "", 0, false};
  if (context.array == nullptr) return {fault.kind, place, fault.text, 0, false};
  const Array& array = *context.array;
  const bool is_before = offset_of(fault.detail) < 0;
  if (fault.kind == FaultKind::misaligned) return {fault.kind, place, array.name, 0, false};
  if (is_sized_by_launch(context) && !is_before) return {fault.kind, {}, array.name, 0, false};
  return {fault.kind, place, "", array.length(), is_before};
}

}  // namespace

FindingKind finding_kind_of(FaultKind kind) { return finding_kinds.at(static_cast<std::size_t>(kind)); }

std::uint32_t guarded_site(const Kernel& kernel, const Fault& fault) {
  const bool comes_before = fault.kind == FaultKind::division_by_zero ||
                            (fault.kind == FaultKind::unset_variable &&
                             kernel.sites.at(fault.site).operation == Operation::compare);
  std::uint32_t site = fault.site;
  while (fault.kind == FaultKind::row_overrun && site + 1 < kernel.sites.size() &&
         !(is_access(kernel.sites[site].kind) && kernel.sites[site].recorded))
    ++site;
  while (comes_before && site + 1 < kernel.sites.size() && kernel.sites[site].kind == SiteKind::compute &&
         kernel.sites[site].inputs.empty())
    ++site;
  return site;
}

bool is_in_records(const TracedLaunch& traced, const Fault& fault) {
  const std::optional<replay::WarpRange> warps = traced.order.warps_of(fault.block);
  return warps && traced.order.block_of(warps->first).complete;
}

void explain_faults(const TracedLaunch& traced, std::span<const Fault> faults, Findings& findings) {
  std::map<FaultCause, std::size_t> known;
  std::map<std::size_t, std::set<std::string>> other_arrays;
  for (const Fault& fault : faults) {
    if (is_only_long(traced, fault)) continue;
    const bool is_access = fault.kind == FaultKind::out_of_bounds || fault.kind == FaultKind::misaligned;
    const FaultContext context{traced, fault, traced.kernel.sites.at(fault.site),
                               is_access ? traced.array_at(fault.detail) : nullptr,
                               replay::thread_text(traced.launch.config, {fault.block, fault.thread})};
    const auto [entry, is_new] = known.emplace(cause_of(context), findings.size());
    if (is_new) findings.push_back(finding_for(context));
    Finding& finding = findings[entry->second];
    // How many threads notice before a launch stops is a matter of chance.
    finding.count = finding.kind == FindingKind::deadlock || finding.kind == FindingKind::step_limit
                        ? 1
                        : finding.count + fault.count;
    finding.add_place(context.site.place);
    if (context.array != nullptr && !context.array->name.empty() && context.array->name != finding.array) {
      other_arrays[entry->second].insert(context.array->name);
      finding.mark(
          {fault.detail, size_of(context.site.scalar) * context.site.parts, {fault.block, fault.thread}});
    }
  }
  for (const auto& [index, names] : other_arrays)
    findings[index].what =
        findings[index].what.then(msg::other_overruns(std::vector(names.begin(), names.end())));
}

}  // namespace warpwalk::findings
