// Garbage in registers, and the branches that it decides.
#include "visualizer/findings/faults.hpp"
#include "visualizer/findings/taint_walker.hpp"

namespace warpwalk::findings::taint {
namespace {

replay::Choice rest_of_statement(const Kernel& kernel, std::uint32_t first) {
  replay::Choice choice{first, first};
  for (; choice.join < kernel.sites.size() && kernel.sites[choice.join].place == kernel.sites[first].place;
       ++choice.join) {
    for (const std::uint32_t reg : kernel.sites[choice.join].results)
      choice.merges.push_back({reg, choice.join});
  }
  return choice;
}

}  // namespace

Walker::Walker(const TracedLaunch& traced, Seeds& seeds, Tracker& tracker)
    : traced_(traced),
      seeds_(seeds),
      tracker_(tracker),
      computations_(traced.kernel.sites.begin(), traced.kernel.sites.end()),
      faults_(traced.kernel.sites.size()),
      regions_(traced.kernel.sites.size()),
      sightings_(traced.launch.faults.size()) {
  for (const Fault& fault : traced.launch.faults)
    faults_.at(guarded_site(traced.kernel, fault)).push_back(&fault);
  for (const Variable& variable : traced.kernel.variables) set_variables_.insert(variable.name);
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick)
    regions_[traced.order.site_index(tick)] = &traced.order.regions_at(tick);
}

bool Walker::walk_block(std::uint32_t block, std::uint64_t budget) {
  const std::uint32_t first = block * traced_.lanes_per_block;
  const std::uint64_t register_bytes =
      std::uint64_t{traced_.lanes_per_block} * traced_.kernel.register_count * sizeof(Value);
  const auto fits = [&] {
    constexpr std::uint64_t steering_bytes = 64;
    return register_bytes + graph_.bytes() + scratch_.bytes() + tracker_.global.bytes() +
               (effects_.steered.size() * steering_bytes) <=
           budget;
  };
  scratch_ = {};
  missed_stores_.erase(missed_stores_.lower_bound(first_launch_region), missed_stores_.end());
  if (!fits()) return false;
  threads_.resize(traced_.lanes_per_block);
  for (std::uint32_t k = 0; k < threads_.size(); ++k) {
    threads_[k] = {.lane = first + k, .registers = std::move(threads_[k].registers)};
    threads_[k].registers.assign(traced_.kernel.register_count, {});
  }
  const replay::WarpRange warps{first / warp_size, (first + traced_.lanes_per_block) / warp_size};
  const std::vector<std::uint32_t> ticks = traced_.order.ticks_of(warps);
  for (const std::uint32_t tick : ticks) {
    tick_ = tick;
    traced_.order.for_each_warp(tick, warps,
                                [&](std::uint32_t warp, const Record& record) { run_record(warp, record); });
    replay::for_each_access(traced_.order, tick, warps,
                            [&](const replay::LaneAccess& access) { run_access(access); });
    if (traced_.order.site(tick).kind == SiteKind::barrier) count_at_barrier();
    if (!fits()) return false;
  }
  for (std::uint32_t k = 0; !ticks.empty() && k < traced_.launch.config.block.count(); ++k)
    end_thread(threads_[k]);
  return true;
}

Effects Walker::finish() {
  judge_results();
  judge_faults();
  return std::move(effects_);
}

Source Walker::source_at(const Thread& thread, std::uint32_t index, SourceKind kind) const {
  // A site with no record belongs to the step of the thread's last, unless its line goes on.
  const bool is_past = !site_at(index).recorded && thread.last_tick != no_index &&
                       (traced_.order.site(tick_).place != site_at(index).place);
  return {.kind = kind,
          .launch = traced_.number,
          .event = {is_past ? thread.last_tick : tick_, thread.lane},
          .site = index};
}

// The value with every bit tainted, unless `taint` is clean.
Value Walker::garbage(Id taint, Value value) {
  if (taint == clean) return value;
  return {.bits = value.bits, .garbage = ~Bits{0}, .taint = taint, .known = value.known};
}

Value Walker::held(const Thread& thread, std::uint32_t index, std::size_t k) const {
  const Site& site = site_at(index);
  if (k >= site.inputs.size()) return {};
  if (site.inputs[k] != no_index) return thread.registers[site.inputs[k]];
  return k < site.constants.size() ? Value{.bits = site.constants[k], .known = true, .is_constant = true}
                                   : Value{};
}

// An unset variable becomes a source where it is read, unless only garbage has led the thread there.
Value Walker::read(const Thread& thread, std::uint32_t index, Value value) {
  if (!std::exchange(value.is_unread, false)) return value;
  Source source = source_at(thread, index, SourceKind::variable);
  source.detail = value.taint;
  value.taint = thread.control() != clean ? thread.control() : graph_.add(source);
  return value;
}

Value Walker::input(Thread& thread, std::uint32_t index, std::size_t k, std::optional<Bits> recorded) {
  const Site& site = site_at(index);
  if (recorded && k < site.inputs.size() && site.inputs[k] != no_index)
    thread.registers[site.inputs[k]].learn(*recorded, size_of(site.scalar));
  const Value value = read(thread, index, held(thread, index, k));
  // No record has settled the doubt, so a correct kernel could look the same.
  if (value.is_in_doubt && value.taint != clean && graph_.origin(value.taint).is_undefined()) return {};
  return value;
}

void Walker::put(Thread& thread, const Site& site, std::size_t k, const Value& value) {
  if (k < site.results.size() && site.results[k] != no_index) thread.registers[site.results[k]] = value;
}

void Walker::use(Id taint, UseKind kind, const Site& site) {
  // A library may branch on a value, or look it up, only to compute another.
  if (!site.in_library || kind > UseKind::address) graph_.use(taint, {.kind = kind, .place = site.place});
}

void Walker::steer(const Thread& thread, std::uint32_t index, Id taint) {
  if (taint == clean) return;
  Effects::Steering& steering = effects_.steered[{index, thread.lane / warp_size}];
  steering.lanes |= LaneMask{1} << (thread.lane % warp_size);
  steering.taint = graph_.join(steering.taint, taint);
}

// Takes the thread up to its next record, or its end.
void Walker::advance(Thread& thread) {
  leave_controls(thread);
  replay::walk_unrecorded(traced_.kernel, thread.site, [&](std::uint32_t index) {
    const Site& site = site_at(index);
    if (site.kind == SiteKind::compute) compute(thread, index);
    if (is_access(site.kind)) move_on_stack(thread, index);
    thread.site = site.kind == SiteKind::jump ? site.target : index + 1;
    leave_controls(thread);
  });
}

void Walker::compute(Thread& thread, std::uint32_t index) {
  const Site& site = site_at(index);
  // Which part of a statement the compiler made of a variable that is never set cannot be told.
  for (const Fault* fault : faults_[index]) {
    if (fault->kind == FaultKind::unset_variable && site.operation == Operation::other &&
        !site.instruction.empty())
      enter_control(thread, index, see_fault(thread, *fault, clean, std::nullopt));
  }
  if (site.results.empty()) return;
  if (marks_memory(site)) return mark_memory(thread, index);
  Value result;
  if (computations_[index].is_move()) {
    result = held(thread, index, 0);
  } else {
    Inputs inputs;
    for (std::size_t k = 0; k < std::min(site.inputs.size(), most_inputs); ++k)
      inputs[k] = read(thread, index, held(thread, index, k));
    result = computations_[index].run(inputs, graph_);
    if (!faults_[index].empty()) watch_arithmetic(thread, index, inputs, result);
  }
  if (!site.unset.empty()) {
    result = garbage(index, result);
    result.is_unread = true;
    // The compiler folds arithmetic on a variable that nothing ever sets, which then looks like a copy.
    if (set_variables_.contains(site.unset)) result.handling = Handling::copied;
  }
  put(thread, site, 0, result);
}

void Walker::run_record(std::uint32_t warp, const Record& record) {
  const Site& site = site_at(record.site);
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    Thread& thread = thread_at(warp, lane);
    advance(thread);
    thread.last_tick = tick_;
    thread.site = replay::site_after(site, record, lane);
    if (site.kind == SiteKind::set && !site.inputs.empty() && site.inputs[0] != no_index) {
      thread.registers[site.inputs[0]].learn(record.columns[column::value][lane], size_of(site.scalar));
    } else if (site.kind == SiteKind::branch) {
      branch(thread, record.site);
    } else if (is_access(site.kind)) {
      begin_access(thread, record.site);
    } else if (site.kind == SiteKind::print) {
      for (std::size_t k = 0; k < site.inputs.size(); ++k)
        use(input(thread, record.site, k).taint, UseKind::print, site);
      put(thread, site, 0, {});
    } else if (replay::is_warp_collective(site.kind) && has_lane(record.skipped, lane) &&
               !site.inputs.empty()) {
      const Id mask = input(thread, record.site, site.inputs.size() - 1).taint;
      const Id taint = see_faults(thread, record.site, graph_.join(mask, thread.control()),
                                  record.columns[column::mask][lane]);
      put(thread, site, 0, garbage(taint));
    }
  });
  if (site.kind == SiteKind::shuffle) shuffle(warp, record);
  if (site.kind == SiteKind::vote) vote(warp, record);
}

const Walker::Governed& Walker::governed_by(std::uint32_t branch) {
  const auto [entry, is_new] = governed_.try_emplace(branch);
  Governed& governed = entry->second;
  if (!is_new) return governed;
  governed.choice = site_at(branch).kind == SiteKind::branch ? replay::analyse_choice(traced_.kernel, branch)
                                                             : rest_of_statement(traced_.kernel, branch);
  for (std::uint32_t index = branch; index < governed.choice.join; ++index) {
    const Site& site = site_at(index);
    if (!is_access(site.kind) || !site.recorded) continue;
    std::set<unsigned>& regions = site.kind == SiteKind::load ? governed.read : governed.written;
    if (regions_[index] != nullptr) {
      regions.insert(regions_[index]->begin(), regions_[index]->end());
    } else {
      regions.insert(region_of(site.fixed_address));
    }
  }
  return governed;
}

void Walker::branch(Thread& thread, std::uint32_t index) {
  const Id condition = input(thread, index, 0).taint;
  steer(thread, index, graph_.join(thread.control(), condition));
  if (condition == clean) return;
  use(condition, UseKind::branch, site_at(index));
  enter_control(thread, index, condition);
}

void Walker::enter_control(Thread& thread, std::uint32_t index, Id condition) {
  const Id taint = graph_.join(thread.control(), condition);
  const Governed& governed = governed_by(index);
  for (const unsigned region : governed.read) note(tracker_.missed_reads, region, condition);
  for (const unsigned region : governed.written) {
    note(tracker_.missed_writes, region, condition);
    missed_stores_.try_emplace(region, condition);
  }
  // A loop comes to its test again and again.
  if (std::ranges::count(thread.controls, &governed.choice, &Control::choice) == 0)
    thread.controls.push_back({&governed.choice});
  thread.controls.back().taint = taint;
}

// Whatever either side of the branch sets depends on it.
void Walker::leave_controls(Thread& thread) {
  while (!thread.controls.empty() && thread.site >= thread.controls.back().choice->join) {
    const Control control = thread.controls.back();
    thread.controls.pop_back();
    for (const replay::Merge& merge : control.choice->merges) {
      if (merge.reg == no_index) continue;
      Value& value = thread.registers[merge.reg];
      value = garbage(graph_.join(control.taint, value.is_unread ? clean : value.taint), value);
    }
  }
}

}  // namespace warpwalk::findings::taint
