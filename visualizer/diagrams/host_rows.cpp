#include "visualizer/diagrams/host_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_caption.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

using Kind = HostCallKind;

// A loop this short, with a launch in it, is written out, so that each launch can be clicked.
constexpr std::size_t most_unfolded = 8;

bool went_wrong(const HostCall& call) { return !call.error.empty() || call.misuse != Misuse::none; }

bool has_row(const HostCall& call) {
  return went_wrong(call) || (call.kind != Kind::other && call.kind != Kind::check_error);
}

bool names_a_stream(Kind kind) {
  return (kind >= Kind::copy && kind <= Kind::callback) || kind == Kind::record_event ||
         kind == Kind::stream_waits || kind == Kind::wait_for_stream;
}

std::string array_name(const Trace& trace, const MemoryRange& range) {
  if (range.array == no_index) return "host memory";
  if (std::string name = replay::host_name(trace, range.array); !name.empty()) return name;
  const std::string& name = trace.arrays.at(range.array).name;
  return name.empty() ? "unnamed" : name;
}

std::pair<std::string, std::string> copy_words(const Trace& trace, const HostCall& call) {
  const auto sized = [&](const std::string& what) {
    return fmt::format("{} ({})", what, size_text(call.target.bytes()));
  };
  if (replay::is_on_host(call.source) == replay::is_on_host(call.target))
    return {"copy", sized(array_name(trace, call.source) + " to " + array_name(trace, call.target))};
  if (replay::is_on_host(call.source)) return {"copy in", sized(array_name(trace, call.target))};
  return {"copy out", sized(array_name(trace, call.source))};
}

std::pair<std::string, std::string> words_of(const Trace& trace, const HostCall& call) {
  const auto target = [&](const char* kind = "") {
    const std::string size = size_text(call.target.bytes()) + kind;
    return call.target.array == no_index ? size
                                         : fmt::format("{} ({})", array_name(trace, call.target), size);
  };
  const std::string event = fmt::format("event {}", call.event);
  switch (call.kind) {
    case Kind::allocate:
      if (call.target.kind == MemoryKind::managed) return {"allocate", target(", managed")};
      return {"allocate", target(call.target.kind == MemoryKind::pinned ? ", pinned" : "")};
    case Kind::free: return {"free", array_name(trace, call.target)};
    case Kind::copy: return copy_words(trace, call);
    case Kind::set: return {"set", target()};
    case Kind::prefetch: return {"prefetch", target()};
    case Kind::launch: return {"launch", replay::launch_text(call)};
    case Kind::callback: return {"queue", "a host function"};
    case Kind::create_stream: return {"create", replay::stream_text(call.stream)};
    case Kind::destroy_stream: return {"destroy", replay::stream_text(call.stream)};
    case Kind::record_event: return {"record", event};
    case Kind::stream_waits: return {"hold for", event};
    case Kind::wait_for_event: return {"wait for", event};
    case Kind::wait_for_stream: return {"wait for", replay::stream_text(call.stream)};
    case Kind::wait_for_device: return {"wait for", "the device"};
    case Kind::reset: return {"reset", "the device"};
    case Kind::check_error: return {"check", replay::spelled(trace, call.function)};
    case Kind::host_read: return {"read", target()};
    case Kind::host_write: return {"write", target()};
    case Kind::host_poll: return {"poll", target()};
    case Kind::use_unwritten: return {"read", target(", never written")};
    case Kind::use_uncopied: return {"read", target(", never copied")};
    case Kind::read_clock: return {"read", "the clock"};
    case Kind::other: break;
  }
  return {"call", replay::spelled(trace, call.function)};
}

std::pair<std::string, std::string> words_of(const Ending& ending) {
  switch (ending.kind) {
    case EndingKind::exited: return {"exit", fmt::format("status {}", ending.code)};
    case EndingKind::crashed: return {"crash", replay::signal_text(ending.code)};
    case EndingKind::interrupted: return {"end", "interrupted"};
    case EndingKind::stopped: break;
  }
  return {"end", "stopped with its launch"};
}

bool look_alike(const HostCall& a, const HostCall& b) {
  const auto shown = [](const HostCall& call) {
    return std::tuple(call.target.array, call.target.bytes(), call.source.array, call.grid, call.block,
                      call.stream, call.event);
  };
  return shown(a) == shown(b);
}

class RowMaker {
 public:
  explicit RowMaker(const Trace& trace) : trace_(trace), calls_(trace.host->calls) {}

  HostRows make() && {
    const auto count = static_cast<std::uint32_t>(calls_.size());
    std::set<std::uint32_t> streams;
    // A site comes up again only in a loop, so a loop runs from its first call to the last of any site in it.
    std::unordered_map<std::uint32_t, std::uint32_t> last_at_site;
    for (std::uint32_t k = 0; k < count; ++k) {
      if (names_a_stream(calls_[k].kind)) streams.insert(calls_[k].stream);
      last_at_site[calls_[k].site] = k;
    }
    if (streams.empty()) streams.insert(default_stream);
    made_.streams.assign(streams.begin(), streams.end());
    made_.row_of.assign(count + 1, no_index);
    made_.launch_calls.assign(trace_.launches.size(), count);
    made_.first_trouble =
        static_cast<std::uint32_t>(std::ranges::find_if(calls_, went_wrong) - calls_.begin());

    for (std::uint32_t first = 0, end = 1; first < count; first = end++) {
      for (std::uint32_t k = first; k < end; ++k) end = std::max(end, last_at_site[calls_[k].site] + 1);
      add_call_or_loop(first, end);
    }
    made_.row_of[count] = made_.rows.size();
    auto [verb, object] = words_of(trace_.host->ending);
    made_.rows.push_back({{count}, std::move(verb), std::move(object), call_description(trace_, count)});
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::uint32_t lane_of(const HostCall& call) const {
    if (!names_a_stream(call.kind)) return 0;
    return std::min<std::size_t>(std::ranges::lower_bound(made_.streams, call.stream) - made_.streams.begin(),
                                 most_lanes - 1);
  }

  // One call, or one outermost loop.
  void add_call_or_loop(std::uint32_t first, std::uint32_t end) {
    const auto stretch = std::span(calls_).subspan(first, end - first);
    const bool written_out = std::cmp_less_equal(std::ranges::count_if(stretch, has_row), most_unfolded) &&
                             std::ranges::count(stretch, Kind::launch, &HostCall::kind) > 0;
    const std::uint32_t loop = stretch.size() > 1 ? first : no_index;
    std::map<std::tuple<std::uint32_t, std::uint32_t, Misuse, std::string_view, std::string_view>,
             std::size_t>
        rows;
    add_gap(stretch.front().calls_left_out_before, no_index);
    std::uint64_t left_out = 0;
    for (std::uint32_t k = first; k < end; ++k) {
      const HostCall& call = calls_[k];
      if (k > first) left_out += call.calls_left_out_before;
      if (!has_row(call)) continue;
      const auto [entry, is_new] =
          rows.try_emplace({written_out ? k : call.site, lane_of(call), call.misuse, call.error, call.text},
                           made_.rows.size());
      if (is_new) add_row(k, loop);
      add_to_row(k, entry->second);
    }
    add_gap(left_out, loop);
  }

  void add_row(std::uint32_t index, std::uint32_t loop) {
    const HostCall& call = calls_[index];
    auto [verb, object] = words_of(trace_, call);
    HostRow row{.verb = std::move(verb),
                .object = std::move(object),
                .description = call_description(trace_, index),
                .lane = lane_of(call),
                .loop = loop};
    if (const auto event = event_lanes_.find(call.event); event != event_lanes_.end())
      row.event_lane = event->second;
    made_.rows.push_back(std::move(row));
  }

  void add_to_row(std::uint32_t index, std::size_t number) {
    const HostCall& call = calls_[index];
    HostRow& row = made_.rows[number];
    row.calls.push_back(index);
    row.varies = row.varies || !look_alike(call, calls_[row.calls.front()]);
    if (row.varies && (call.kind == Kind::create_stream || call.kind == Kind::destroy_stream)) {
      row.object = "streams";
      row.varies = false;
    }
    made_.row_of[index] = number;
    if (call.kind == Kind::record_event) event_lanes_[call.event] = row.lane;
    if (call.launch == no_index) return;
    row.launches.push_back(call.launch);
    made_.launch_calls.at(call.launch) = index;
  }

  void add_gap(std::uint64_t calls, std::uint32_t loop) {
    if (calls == 0) return;
    made_.rows.push_back(
        {.verb = "left out",
         .object = replay::count_of(calls, "more call"),
         .description = "The program made more calls than a trace keeps. These all went well.",
         .loop = loop});
  }

  const Trace& trace_;
  const std::vector<HostCall>& calls_;
  HostRows made_;
  std::unordered_map<std::uint32_t, std::uint32_t> event_lanes_;
};

}  // namespace

HostRows host_rows_of(const Trace& trace) { return RowMaker(trace).make(); }

std::string call_description(const Trace& trace, std::uint32_t call) {
  const std::vector<HostCall>& calls = trace.host.value().calls;
  if (call >= calls.size()) return replay::ending_text(trace);
  const std::vector<replay::HostCaption> told = replay::host_captions(trace, call, call + 1);
  return told.empty() ? fmt::format("Calls `{}`.", replay::spelled(trace, calls[call].function))
                      : told.front().text;
}

std::string size_text(std::uint64_t bytes) {
  constexpr double kibibyte = 1024;
  if (bytes < 10000) return replay::bytes_text(bytes);
  if (bytes < 1000 * kibibyte) return fmt::format("{:.0f} KiB", bytes / kibibyte);
  return fmt::format("{:.1f} MiB", bytes / kibibyte / kibibyte);
}

}  // namespace warpwalk::diagrams
