#include <algorithm>
#include <sstream>

#include "kernels/base/compression.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/trace/events.hpp"
#include "kernels/trace/trace_file.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/host_caption.hpp"
#include "visualizer/replay/launch_summary.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/tree.hpp"
#include "visualizer/replay/work_split.hpp"

namespace warpwalk::fuzz {
namespace {

// So that a case takes milliseconds.
bool is_small(const Trace& trace) {
  std::uint64_t bytes = 0;
  for (const Array& array : trace.arrays) bytes += array.size / 16;
  for (const Launch& launch : trace.launches) {
    for (const RecordedBlock& block : launch.blocks) {
      for (const Bytes& stream : block.warps) bytes += stream.size() + 200;
    }
  }
  return bytes < 2000;
}

std::vector<Trace> sample_traces() {
  std::vector<Trace> traces;
  for (const char* folder :
       {"tests/kernels/trace/fixtures", "tests/kernels/devices/gpu_traces", "assets/traces"}) {
    for (const std::string& file : files_in(folder, ".wwt", 2500)) {
      if (Trace trace = decode_trace(file, folder); is_small(trace)) traces.push_back(std::move(trace));
    }
  }
  return traces;
}

// Goes down to one field, at random, and changes it.
class FieldSpoiler {
 public:
  explicit FieldSpoiler(Dice& dice) : dice_(&dice) {}

  static bool has_version(std::uint32_t /*version*/) { return true; }

  template <typename... Values>
  void operator()(Values&... values) {
    const std::uint64_t chosen = dice_->below(sizeof...(values));
    std::uint64_t number = 0;
    ((number++ == chosen ? change(values) : void()), ...);
  }

 private:
  template <typename T>
  void change(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(dice_->below(dice_->one_in(2) ? 4 : 24));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = !value;
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(dice_->number_for(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      dice_->one_in(3) ? value.clear() : spoil(value, 0, *dice_);
    } else if constexpr (requires { value.begin(); }) {
      change_list(value);
    } else {
      visit_fields(*this, value);
    }
  }

  template <typename Item>
  void change_list(std::vector<Item>& items) {
    if (items.empty()) items.emplace_back();
    const auto item = items.begin() + static_cast<std::ptrdiff_t>(dice_->below(items.size()));
    switch (dice_->below(16)) {
      case 0: items.erase(item); break;
      case 1: items.erase(item, items.end()); break;
      case 2: items.push_back(Item(*item)); break;
      case 3: std::iter_swap(item, items.begin()); break;
      default: change(*item);
    }
  }

  Dice* dice_;
};

// The records stay well formed, but need not be any that the kernel could make.
void spoil_records(Bytes& stream, Dice& dice) {
  std::vector<Record> records;
  Record record;
  for (RecordReader reader(stream); reader.next(record);) records.push_back(record);
  if (records.empty()) return;
  const auto chosen = records.begin() + static_cast<std::ptrdiff_t>(dice.below(records.size()));
  const LaneMask lane = LaneMask{1} << dice.below(dice.one_in(2) ? 4 : warp_size);
  switch (dice.below(8)) {
    case 0: records.erase(chosen); break;
    case 1: records.erase(chosen, records.end()); break;
    case 2: records.insert(chosen, Record(dice.pick(records))); break;
    case 3: chosen->lanes = chosen->lanes == lane ? lane : chosen->lanes ^ lane; break;
    case 4: chosen->skipped ^= chosen->lanes & lane; break;
    default:
      const std::uint64_t column = dice.below(chosen->column_count);
      Bits& bits = chosen->columns.at(column).at(std::countr_zero(lane));
      bits = dice.number_for(bits);
  }
  stream.clear();
  for (const Record& each : records) append_record(stream, each);
}

void spoil_trace(Trace& trace, Dice& dice) {
  FieldSpoiler spoiler(dice);
  const std::uint64_t part = dice.below(10);
  if (trace.host && dice.one_in(2)) return spoiler(trace.host->calls, trace.host->calls, *trace.host);
  if (part < 2 || trace.launches.empty() || trace.kernels.empty())
    return spoiler(trace.files, trace.arrays, trace.kernels);
  if (part < 5) return spoiler(trace.kernels.front().sites);
  Launch& launch = trace.launches[dice.below(trace.launches.size())];
  if (part < 7 || launch.blocks.empty())
    return launch.updates.empty() ? spoiler(launch) : spoiler(launch, launch.updates);
  std::vector<Bytes>& warps = launch.blocks[dice.below(launch.blocks.size())].warps;
  if (!warps.empty()) spoil_records(warps[dice.below(warps.size())], dice);
}

// What the window and the commands ask of a trace that they have opened.
void look_at(Trace trace, Dice& dice) {
  std::ostringstream events;
  if (dice.one_in(8)) write_events(trace, events);
  if (trace.host) replay::host_captions(trace, 0, trace.host->calls.size()), replay::ending_text(trace);
  const replay::Replay replay(std::move(trace));
  replay.memory().prepare();
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    const replay::LaunchSummary summary(replay, launch);
    find_work_split(replay, launch);
  }
  find_marks(replay);
  findings::analyse(replay);
  if (replay.steps().empty()) return;
  find_trees(replay, 0);
  for (int k = 0; k < 4; ++k) {
    const auto step = static_cast<std::uint32_t>(dice.below(replay.steps().size()));
    caption_of(replay, step, 0);
    warp_state(replay, step, 0, 0);
    std::ignore = replay.memory().accesses(step, 0);
  }
}

}  // namespace

Case trace_bytes_cases() {
  return [files = files_in("assets/traces", ".wwt", 2500)](Dice& dice) {
    if (dice.one_in(8)) return void(decode_trace(spoilt(files, dice), "spoilt.wwt"));
    // Inside the checksums, which would catch all else.
    constexpr std::size_t opening = 12;
    std::string_view rest = dice.pick(files);
    std::string file(rest.substr(0, opening));
    for (rest.remove_prefix(opening); !rest.empty();) {
      std::uint64_t size = 0;
      rest.copy(reinterpret_cast<char*>(&size), sizeof size);
      std::string frame(rest.substr(sizeof size, size));
      rest.remove_prefix(sizeof size + size);
      if (std::string chunk = decompress(frame, 1U << 30).value_or(""); dice.one_in(4)) {
        spoil(chunk, 0, dice);
        frame = compress(chunk);
      }
      size = frame.size();
      file.append(reinterpret_cast<const char*>(&size), sizeof size).append(frame);
    }
    decode_trace(file, "spoilt.wwt");
  };
}

Case replay_cases() {
  return [traces = sample_traces()](Dice& dice) {
    Trace trace = dice.pick(traces);
    for (std::uint64_t k = 1 + dice.below(2); k > 0; --k) spoil_trace(trace, dice);
    trace = decode_trace(encode_trace(trace), "spoilt.wwt");
    // A program's trace may have an array of many gigabytes, which is sound but slow.
    const auto is_vast = [](const Array& array) { return array.size > 1U << 24 && array.size <= 1ULL << 40; };
    if (std::ranges::none_of(trace.arrays, is_vast)) look_at(std::move(trace), dice);
  };
}

}  // namespace warpwalk::fuzz
