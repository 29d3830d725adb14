// The garbage that faults make, and the faults that garbage causes.
#include "kernels/screening/launch_screen.hpp"
#include "visualizer/findings/fault_causes.hpp"
#include "visualizer/findings/faults.hpp"
#include "visualizer/findings/taint_walker.hpp"

namespace warpwalk::findings::taint {

// The thread may have the fault here, and surely has if there is a `detail`. `taint` is the garbage that it
// meets with, and the result that which it goes on with.
Id Walker::see_fault(const Thread& thread, const Fault& fault, Id taint, std::optional<Bits> detail) {
  const auto number = static_cast<std::uint32_t>(&fault - traced_.launch.faults.data());
  Sightings& seen = sightings_[number];
  const replay::ThreadId who = traced_.order.thread_of(thread.lane);
  if (taint != clean && (seen.source == clean || &graph_.origin(taint) != &graph_.origin(seen.source))) {
    if (who == replay::ThreadId{fault.block, fault.thread}) seen.cause = graph_.join(seen.cause, taint);
    if (detail) ++seen.caused;
    ++seen.met;
    return taint;
  }
  if (detail &&
      (!seen.own || std::pair{who.block, who.thread} < std::pair{seen.own->block, seen.own->thread}))
    seen.own = Fault{fault.kind, fault.site, fault.count, who.block, who.thread, *detail, fault.text};
  if (seen.source == clean) {
    Source source = source_at(thread, fault.site, SourceKind::fault);
    source.detail = number;
    source.is_stand_in = fault.kind == FaultKind::outside_mask;
    source.least_use = UseKind::error;
    seen.source = graph_.add(source);
  }
  return graph_.join(taint, seen.source);
}

// A guard has skipped what the thread does at this site, or ended it.
Id Walker::see_faults(const Thread& thread, std::uint32_t index, Id taint, Bits detail) {
  Id made = taint;
  for (const Fault* fault : faults_[index]) {
    if (fault->kind != FaultKind::deadlock && fault->kind != FaultKind::row_overrun)
      made = graph_.join(made, see_fault(thread, *fault, taint, detail));
  }
  return made;
}

void Walker::watch_arithmetic(const Thread& thread, std::uint32_t index, const Inputs& inputs,
                              Value& result) {
  for (const Fault* each : faults_[index]) {
    const Fault& fault = *each;
    const bool overflows = fault.kind == FaultKind::overflow;
    if (overflows ? !seeds_.overflows.contains(site_at(index).place)
                  : fault.kind != FaultKind::division_by_zero)
      continue;
    // Without the values, it may be any thread from the one that the guard names on.
    const replay::ThreadId who = traced_.order.thread_of(thread.lane);
    const auto order = std::pair{who.block, who.thread} <=> std::pair{fault.block, fault.thread};
    const std::optional<bool> faults = computations_[index].faults(fault.kind, inputs);
    if (!faults.value_or(std::is_eq(order) || (std::is_gt(order) && fault.count > 1))) continue;
    Bits detail = fault.detail;
    if (overflows)
      detail = size_of(site_at(index).scalar) == sizeof(Bits)
                   ? result.bits
                   : (inputs[0].bits << 32) | truncate(inputs[1].bits, 4);
    const Id operands = overflows ? graph_.join(inputs[0].taint, inputs[1].taint)
                                  : computations_[index].divisor(inputs).taint;
    const Id met = graph_.join(operands, thread.control());
    const Id made = see_fault(thread, fault, met, faults ? std::optional(detail) : std::nullopt);
    result = garbage(graph_.join(result.taint, made), result);
  }
}

// The garbage that an atomic makes by overflowing.
Id Walker::watch_atomic(const Thread& thread, const replay::LaneAccess& recorded, Id taint) {
  const Site& site = traced_.order.site(tick_);
  if (!screening::overflows(site, recorded.old_bits, recorded.bits) ||
      !seeds_.atomic_overflows.contains(site.place))
    return clean;
  bool& is_own = effects_.atomic_overflows[site.place];
  if (taint != clean) return clean;
  const auto [entry, is_new] = atomic_overflows_.try_emplace(site.place);
  if (is_new) {
    Source source = source_at(thread, traced_.order.site_index(tick_), SourceKind::atomic_overflow);
    source.least_use = UseKind::error;
    entry->second = graph_.add(source);
  }
  is_own = true;
  return entry->second;
}

void Walker::end_thread(Thread& thread) {
  advance(thread);
  if (thread.site < faults_.size() && site_at(thread.site).kind == SiteKind::exit)
    see_faults(thread, thread.site, thread.control(), 0);
  // A thread that is stopped in a loop, or while it waits, is there because of a branch around that site.
  for (const Fault& fault : traced_.launch.faults) {
    if (fault.kind != FaultKind::step_limit && fault.kind != FaultKind::deadlock) continue;
    for (const Control& control : thread.controls) {
      if (control.choice->branch < fault.site && fault.site < control.choice->join)
        see_fault(thread, fault, control.taint, std::nullopt);
    }
  }
}

// Its own, or that which caused it.
Id Walker::garbage_of_fault(std::uint32_t number) {
  Sightings& seen = sightings_[number];
  if (seen.cause != clean && !seen.own) return seen.cause;
  if (seen.source == clean) {
    seen.source = graph_.add({.launch = traced_.number,
                              .site = traced_.launch.faults[number].site,
                              .detail = number,
                              .least_use = UseKind::error});
  }
  return seen.source;
}

void Walker::judge_faults() {
  std::vector<bool> is_open;
  for (const Fault& fault : traced_.launch.faults) {
    const Sightings& seen = sightings_[is_open.size()];
    is_open.push_back(seen.cause == clean && !seen.own && !is_in_records(traced_, fault));
  }
  for (const auto& [later, cause] : infer_fault_causes(traced_, is_open))
    sightings_[later].cause = garbage_of_fault(cause);

  for (std::size_t k = 0; k < sightings_.size(); ++k) {
    const Fault& fault = traced_.launch.faults[k];
    const Sightings& seen = sightings_[k];
    const bool is_arithmetic = fault.kind == FaultKind::overflow || fault.kind == FaultKind::division_by_zero;
    const bool is_more_frequent = is_arithmetic && traced_.order.is_whole() && fault.count > seen.met;
    if (seen.cause == clean || seen.own || is_more_frequent) {
      Fault& own = effects_.faults.emplace_back(seen.cause == clean ? fault : seen.own.value_or(fault));
      own.count -= std::min(seen.caused, own.count - 1);
      continue;
    }
    // Arithmetic on an undefined value harms nothing by itself.
    if (fault.kind == FaultKind::overflow ||
        (fault.kind == FaultKind::division_by_zero && graph_.origin(seen.cause).is_undefined()))
      continue;
    graph_.use(seen.cause, {UseKind::error, finding_kind_of(fault.kind), site_at(fault.site).place});
  }
}

}  // namespace warpwalk::findings::taint
