// Copies and launches in different streams that use the same bytes, with no event or wait to order them; and
// those that use pool memory out of order with its allocation or its free; and the host's own accesses to
// bytes that unfinished work uses.
#include <algorithm>
#include <map>
#include <ranges>

#include "kernels/trace/stream_order.hpp"
#include "messages/findings.hpp"
#include "messages/host_code.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/footprint.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

// Of one stream's calls on one array. A loop that races does so with its latest iterations too.
constexpr std::size_t look_back = 64;

bool is_plain_access(const HostCall& call) {
  return call.kind == HostCallKind::host_read || call.kind == HostCallKind::host_write;
}

bool may_overlap_others(const HostCall& call) {
  return call.stream != default_stream || is_stream_ordered(call) || is_plain_access(call);
}

class StreamRaceFinder {
 public:
  StreamRaceFinder(const TracedProgram& program, Findings& findings, bool is_widest = false)
      : program_(program), findings_(findings), is_widest_(is_widest), order_(program.calls) {}

  void run() {
    for (std::uint32_t index = 0; index < program_.call_count(); ++index) {
      const HostCall& call = program_.calls[index];
      order_.take(index);
      if (!was_made(call)) continue;
      if (call.kind == HostCallKind::allocate) note_allocation(index);
      if (call.kind == HostCallKind::free && call.is_async) judge_free(index);
      const std::map<std::uint32_t, bool> arrays = arrays_of(call);
      for (const auto& [earlier, overlap] : overlaps(index, arrays))
        report(earlier, index, [&] { return finding(earlier, index, overlap); });
      if (is_plain_access(call)) continue;
      for (const auto& [array, writes] : arrays) {
        judge_use(array, index);
        users_[array][call.stream].push_back({index, writes});
      }
    }
  }

 private:
  struct User {
    std::uint32_t call = 0;
    bool writes = false;
  };

  // With whether it writes to each.
  [[nodiscard]] std::map<std::uint32_t, bool> arrays_of(const HostCall& call) const {
    std::map<std::uint32_t, bool> arrays;
    if (call.kind == HostCallKind::copy) arrays[call.source.array] = false;
    if (call.kind == HostCallKind::copy || call.kind == HostCallKind::set) arrays[call.target.array] = true;
    if (is_plain_access(call)) arrays[call.target.array] = call.kind == HostCallKind::host_write;
    if (call.launch != no_index) {
      const replay::Regions& regions = program_.replay.order(call.launch).regions();
      for (const unsigned region : regions.read) arrays[region - first_device_region] = false;
      for (const unsigned region : regions.written) arrays[region - first_device_region] = true;
    }
    if (is_widest_ && call.kind == HostCallKind::launch) {
      for (const auto& [key, ranges] : widest_footprint_of(program_.replay, call))
        arrays[key.first] |= key.second != Use::read;
    }
    std::erase_if(arrays, [&](const auto& entry) { return entry.first >= program_.trace.arrays.size(); });
    return arrays;
  }

  // The calls that may still be using those arrays as the call at hand begins.
  std::set<std::uint32_t> rivals(const std::map<std::uint32_t, bool>& arrays) {
    std::set<std::uint32_t> found;
    for (const auto& [array, writes] : arrays) {
      auto& streams = users_[array];
      for (const auto& [stream, users] : streams) {
        for (const User& user : users | std::views::reverse | std::views::take(look_back)) {
          if (order_.precedes(user.call)) break;
          if (writes || user.writes) found.insert(user.call);
        }
      }
      std::erase_if(streams, [&](const auto& entry) { return order_.is_awaited(entry.second.back().call); });
    }
    return found;
  }

  const Footprint& footprint(std::uint32_t call, bool is_widest) {
    const auto [entry, is_new] = footprints_.try_emplace({call, is_widest});
    if (!is_new) return entry->second;
    HostCall user = program_.calls[call];
    if (is_plain_access(user)) {
      // It uses its bytes as one side of a copy does.
      if (user.kind == HostCallKind::host_read) std::swap(user.source, user.target);
      user.kind = HostCallKind::copy;
    }
    entry->second = (is_widest ? widest_footprint_of : footprint_of)(program_.replay, user);
    return entry->second;
  }

  void note_allocation(std::uint32_t index) {
    const HostCall& call = program_.calls[index];
    users_.erase(call.target.array);
    pool_allocations_.erase(call.target.array);
    if (is_stream_ordered(call)) pool_allocations_[call.target.array] = index;
  }

  void judge_use(std::uint32_t array, std::uint32_t user) {
    const auto allocation = pool_allocations_.find(array);
    if (allocation == pool_allocations_.end() || order_.precedes(allocation->second)) return;
    report(allocation->second, user, [&] { return early_use(allocation->second, user, array); });
  }

  void judge_free(std::uint32_t index) {
    const std::uint32_t array = program_.calls[index].target.array;
    for (const auto& [stream, users] : users_[array]) {
      const std::uint32_t last = users.back().call;
      if (!order_.precedes(last)) report(last, index, [&] { return early_free(last, index, array); });
    }
  }

  // By earlier call. The records come first, since their bytes can be shown.
  std::map<std::uint32_t, Overlap> overlaps(std::uint32_t later,
                                            const std::map<std::uint32_t, bool>& arrays) {
    std::map<std::uint32_t, Overlap> found;
    const auto is_compared = [&](std::uint32_t call) {
      return program_.calls[call].kind != HostCallKind::launch || program_.calls[call].checks.is_compared;
    };
    for (const std::uint32_t earlier : rivals(arrays)) {
      const bool is_widest = is_widest_ && !(is_compared(earlier) && is_compared(later));
      if (const auto overlap = find_overlap(footprint(earlier, is_widest), footprint(later, is_widest)))
        found[earlier] = *overlap;
    }
    for (const CallConflict& each : program_.calls[later].checks.conflicts)
      found.try_emplace(each.earlier,
                        Overlap{each.array, {each.first, each.end}, each.earlier_use, each.later_use});
    return found;
  }

  // Calls that race with a common third one, as those of a loop over one buffer do, have one cause.
  template <typename Describe>
  void report(std::uint32_t earlier, std::uint32_t later, const Describe& describe) {
    const std::array sites{program_.calls[earlier].site, program_.calls[later].site};
    const auto known =
        std::ranges::find_if(sites, [&](std::uint32_t site) { return causes_.contains(site); });
    const std::size_t cause = known == sites.end() ? findings_.size() : causes_.at(*known);
    for (const std::uint32_t site : sites) causes_.try_emplace(site, cause);
    if (cause == findings_.size()) return findings_.push_back(describe());
    if (findings_[cause].calls.back() != later) count_repeat(findings_[cause], later);
    for (const std::uint32_t call : {later, earlier}) findings_[cause].add_place(program_.calls[call].place);
  }

  [[nodiscard]] Finding early_use(std::uint32_t allocation, std::uint32_t user, std::uint32_t array) const {
    Finding finding = program_.finding_at(FindingKind::race, user, array);
    program_.add_call(finding, allocation);
    finding.describe(
        msg::use_before_allocation(call_in_stream(user), program_.name(array), call_in_stream(allocation)),
        msg::use_before_allocation_fix());
    return finding;
  }

  [[nodiscard]] Finding early_free(std::uint32_t user, std::uint32_t index, std::uint32_t array) const {
    const HostCall& call = program_.calls[index];
    Finding finding = program_.finding_at(FindingKind::race, index, array);
    program_.add_call(finding, user);
    const bool is_queued = is_stream_ordered(call);
    const Message freeing = is_queued ? call_in_stream(index)
                                      : msg::call_in_stream(program_.name(call), program_.line(index), "");
    finding.describe(msg::free_before_use(freeing, program_.name(array), call_in_stream(user), is_queued),
                     msg::free_before_use_fix());
    return finding;
  }

  // What the program may have counted on, between two calls, to put them in order.
  [[nodiscard]] Message apparent_ordering(std::uint32_t earlier, std::uint32_t later) const {
    for (std::uint32_t index = later; index-- > earlier;) {
      const HostCall& call = program_.calls[index];
      if (blocking_of(call) == Blocking::perhaps)
        return msg::copy_need_not_wait(program_.name(call), program_.line(index));
      if (call.kind == HostCallKind::free && call.is_async && !is_stream_ordered(call))
        return msg::free_does_not_wait(program_.name(call), program_.line(index));
    }
    // Every other stream has a call that creates it.
    const auto is_per_thread = [&](std::uint32_t index) {
      const std::uint32_t stream = program_.calls[index].stream;
      return stream != default_stream && std::ranges::none_of(program_.calls, [&](const HostCall& call) {
               return call.calls_left_out_before > 0 ||
                      (call.kind == HostCallKind::create_stream && call.stream == stream);
             });
    };
    return is_per_thread(earlier) && is_per_thread(later) ? msg::stream_per_thread() : Message();
  }

  [[nodiscard]] Message call_in_stream(std::uint32_t index) const {
    const HostCall& call = program_.calls[index];
    return msg::call_in_stream(program_.name(call), program_.line(index), replay::stream_text(call.stream));
  }

  [[nodiscard]] Message fix(const HostCall& earlier, const HostCall& later) const {
    if (earlier.stream != default_stream && later.stream != default_stream) return msg::stream_race_fix();
    const bool seems_to_wait =
        earlier.stream == default_stream && earlier.kind != HostCallKind::launch && !earlier.is_async;
    return msg::non_blocking_stream_fix(seems_to_wait ? program_.name(earlier) : Message());
  }

  [[nodiscard]] Finding finding(std::uint32_t earlier, std::uint32_t later, const Overlap& overlap) const {
    constexpr std::array verbs{msg::reads, msg::writes, msg::updates};
    Finding finding = program_.finding_at(FindingKind::race, later, overlap.array);
    program_.add_call(finding, earlier);
    const MemoryRange both{.array = overlap.array,
                           .offset = overlap.bytes.first,
                           .size = overlap.bytes.end - overlap.bytes.first};
    program_.mark_elements(finding, both, earlier);
    const Message earlier_verb = verbs.at(static_cast<std::size_t>(overlap.earlier))();
    if (const HostCall& work = program_.calls[earlier]; is_plain_access(program_.calls[later])) {
      const bool refills = work.kind == HostCallKind::copy && overlap.earlier == Use::read;
      finding.describe(msg::host_race(overlap.later == Use::write, replay::range_text(program_.trace, both),
                                      call_in_stream(earlier), earlier_verb)
                           .then(apparent_ordering(earlier, later)),
                       refills ? msg::host_refill_fix() : msg::host_race_fix(work.stream != default_stream));
      return finding;
    }
    const Array& array = program_.trace.arrays[overlap.array];
    const std::uint32_t size = array.element.size;
    Message what = msg::byte_range(overlap.bytes.first, overlap.bytes.end - 1, program_.name(overlap.array));
    if (!array.name.empty()) {
      const auto first = static_cast<std::int64_t>(overlap.bytes.first / size);
      const auto last = static_cast<std::int64_t>((overlap.bytes.end - 1) / size);
      what = msg::element_range(replay::element_text(array, first),
                                last > first ? replay::element_text(array, last) : "");
    }
    finding.describe(
        msg::stream_race(call_in_stream(later), verbs.at(static_cast<std::size_t>(overlap.later))(), what,
                         call_in_stream(earlier), earlier_verb)
            .then(apparent_ordering(earlier, later)),
        fix(program_.calls[earlier], program_.calls[later]));
    return finding;
  }

  const TracedProgram& program_;
  Findings& findings_;
  bool is_widest_;
  StreamOrder order_;
  std::map<std::uint32_t, std::map<std::uint32_t, std::vector<User>>> users_;  // By array, then stream.
  std::map<std::uint32_t, std::uint32_t> pool_allocations_;                    // By array.
  std::map<std::pair<std::uint32_t, bool>, Footprint> footprints_;  // By call, and whether it is the widest.
  std::map<std::uint32_t, std::size_t> causes_;                     // By site.
};

}  // namespace

void find_stream_races(const TracedProgram& program, Findings& findings) {
  if (std::ranges::any_of(program.calls, may_overlap_others)) StreamRaceFinder(program, findings).run();
}

bool may_hide_stream_races(const TracedProgram& program) {
  if (std::ranges::none_of(program.calls, may_overlap_others)) return false;
  Findings certain;
  Findings possible;
  StreamRaceFinder(program, certain).run();
  StreamRaceFinder(program, possible, true).run();
  return possible.size() > certain.size();
}

}  // namespace warpwalk::findings
