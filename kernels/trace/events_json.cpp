// Events as JSON Lines. There can be millions, so each is printed directly, with no document in between.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <iterator>
#include <ostream>

#include "kernels/trace/events.hpp"

namespace warpwalk::inline trace {
namespace {

constexpr std::array kind_names{"set",   "load",    "store", "atomic", "barrier",
                                "fence", "shuffle", "vote",  "branch"};
constexpr std::array space_names{"global", "constant", "shared", "local"};

const char* atomic_name(Operation operation) {
  switch (operation) {
    case Operation::add: return "add";
    case Operation::subtract: return "subtract";
    case Operation::minimum: return "min";
    case Operation::maximum: return "max";
    case Operation::bit_and: return "and";
    case Operation::bit_or: return "or";
    case Operation::bit_xor: return "xor";
    case Operation::exchange: return "exchange";
    case Operation::compare_exchange: return "compare-exchange";
    case Operation::increment: return "increment";
    case Operation::decrement: return "decrement";
    default: return "other";
  }
}

std::string json_string(const std::string& text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json += letter;
    }
  }
  return json + '"';
}

// JSON has no pointers, infinities or NaN, so those are strings.
std::string json_value(const Trace& trace, const Launch& launch, TypedValue value) {
  std::string text = value_text(trace, launch, value);
  if (value.scalar == Scalar::pointer) return json_string(text);
  if (!is_floating(value.scalar)) return text;
  if (!std::isfinite(to_double(value.scalar, value.bits))) return json_string(text);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string event_json(const Trace& trace, std::uint32_t launch, std::uint64_t block, std::uint32_t thread,
                       const Event& event) {
  const Launch& run = trace.launches.at(launch);
  const Dim3 b = run.config.grid.position(block);
  const Dim3 t = run.config.block.position(thread);
  std::string json = fmt::format(
      R"({{"launch": {}, "block": [{},{},{}], "thread": [{},{},{}], "line": {}, "kind": "{}")", launch, b.x,
      b.y, b.z, t.x, t.y, t.z, event.place.line, kind_names.at(static_cast<std::size_t>(event.kind)));
  const auto add = [&](const char* key, const auto& value) {
    fmt::format_to(std::back_inserter(json), R"(, "{}": {})", key, value);
  };
  const auto add_value = [&](const char* key, TypedValue value) { add(key, json_value(trace, run, value)); };

  switch (event.kind) {
    case EventKind::set:
      add("name", json_string(event.name));
      add_value("value", event.value);
      break;
    case EventKind::load:
    case EventKind::store:
    case EventKind::atomic:
      add("space", json_string(space_names.at(static_cast<std::size_t>(event.space))));
      add("name", json_string(event.name));
      add("index", event.index);
      if (!event.field.empty()) add("field", json_string(event.field));
      add_value("value", event.value);
      if (event.kind != EventKind::atomic) break;
      add("operation", json_string(atomic_name(event.operation)));
      add_value("old", event.old_value);
      add_value("operand", event.operand);
      break;
    case EventKind::barrier:
      add("scope", json_string(event.of_warp ? "warp" : "block"));
      if (event.of_warp) add("mask", event.mask);
      if (event.counts) add_value("value", event.value);
      break;
    case EventKind::shuffle:
    case EventKind::vote:
      add("mask", event.mask);
      add_value("given", event.operand);
      add_value("value", event.value);
      if (event.kind == EventKind::shuffle) add("source_lane", event.source_lane);
      break;
    case EventKind::branch: add_value("taken", event.value); break;
    case EventKind::fence: break;
  }
  if (event.place.file != 0) add("file", json_string(trace.files.at(event.place.file).name));
  if (event.skipped) add("skipped", true);
  return json + '}';
}

void write_events(const Trace& trace, std::ostream& out) {
  for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
    for (const RecordedBlock& block : trace.launches[launch].blocks) {
      for (std::uint32_t warp = 0; warp < block.warps.size() && out; ++warp) {
        std::uint32_t thread = warp * warp_size;
        for (const std::vector<Event>& events : warp_events(trace, trace.launches[launch], block, warp)) {
          for (const Event& event : events)
            out << event_json(trace, launch, block.index, thread, event) << '\n';
          ++thread;
        }
      }
    }
  }
}

}  // namespace warpwalk::inline trace
