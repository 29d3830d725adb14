#include "visualizer/replay/host_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <csignal>

#include "kernels/base/words.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/source_code.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

// A call that spans lines may be placed at any of them.
constexpr std::uint32_t most_lines_of_a_call = 3;

// `text` begins after the opening bracket. White space is dropped.
std::vector<std::string> split_arguments(std::string_view text) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (const char c : text) {
    if (c == '(' || c == '[' || c == '{') ++depth;
    if ((c == ')' || c == ']' || c == '}') && depth-- == 0) return arguments;
    if (c == ',' && depth == 0) {
      arguments.emplace_back();
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      arguments.back() += c;
    }
  }
  return {};
}

std::string dim_text(Dim3 shape) {
  if (shape.z != 1) return fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
  return shape.y != 1 ? fmt::format("({}, {})", shape.x, shape.y) : std::to_string(shape.x);
}

}  // namespace

std::string line_text(const Trace& trace, Place place) {
  if (place.line == 0) return "a line in a library";
  if (place.file == 0) return fmt::format("line {}", place.line);
  return fmt::format("line {} of {}", place.line, trace.files.at(place.file).name);
}

std::string bytes_text(std::uint64_t bytes) { return count_of(bytes, "byte"); }

std::vector<std::string> call_arguments(const Trace& trace, Place place, std::string_view part,
                                        std::size_t skipped) {
  const SourceFile& file = trace.files.at(place.file);
  std::string text;
  for (std::uint32_t k = 0; k < most_lines_of_a_call && place.line != 0; ++k) {
    const std::string_view line = line_of(file, place.line + k);
    text += line.substr(0, line.find("//"));
  }
  const std::string_view first = line_of(file, place.line);
  const std::size_t first_length = std::min(first.size(), first.find("//"));
  const auto next_call = [&](std::size_t from) {
    return std::min(text.find("cuda", from), text.find("hip", from));
  };
  for (std::size_t start = next_call(0); start < first_length; start = next_call(start + 1)) {
    const std::string_view rest = std::string_view(text).substr(start);
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, words::is_name_character));
    if (name.find(part) != std::string_view::npos && skipped-- == 0)
      return split_arguments(rest.substr(rest.find('(') + 1));
  }
  return {};
}

std::string host_name(const Trace& trace, std::uint32_t array) {
  const std::uint32_t allocation = allocation_of(trace, array);
  if (allocation == no_index) return "";
  const Place place = trace.host->calls[allocation].place;
  // A line names its allocations only if it has a call for each.
  std::vector<std::uint32_t> arrays;
  for (const HostCall& call : trace.host->calls) {
    if (call.kind != HostCallKind::allocate || call.place != place ||
        std::ranges::count(arrays, call.target.array) != 0)
      continue;
    if (call_arguments(trace, place, "lloc", arrays.size()).empty()) return "";
    arrays.push_back(call.target.array);
  }
  const std::vector<std::string> arguments =
      call_arguments(trace, place, "lloc", std::ranges::find(arrays, array) - arrays.begin());
  if (arguments.empty() || arguments[0].find('&') == std::string::npos) return "";
  // A call that was not made, as in the other arm of ?:, leaves the order unknown.
  const std::vector<std::string> unmade = call_arguments(trace, place, "lloc", arrays.size());
  if (!unmade.empty() && unmade[0] != arguments[0]) return "";
  std::string name = arguments[0].substr(arguments[0].rfind('&') + 1);
  std::erase_if(name, [](char c) { return c == '(' || c == ')'; });
  return name;
}

std::string memory_text(const Trace& trace, std::uint32_t array) {
  if (array == no_index) return "the host's memory";
  if (std::string name = host_name(trace, array); !name.empty()) return as_code(name);
  const Array& memory = trace.arrays.at(array);
  if (!memory.name.empty()) return as_code(memory.name);
  const std::uint32_t allocation = allocation_of(trace, array);
  if (allocation == no_index) return "an unnamed array of " + bytes_text(memory.size);
  return fmt::format("the {} allocated at {}", bytes_text(memory.size),
                     line_text(trace, trace.host->calls[allocation].place));
}

std::string range_text(const Trace& trace, const MemoryRange& range) {
  if (range.array == no_index) return bytes_text(range.bytes()) + " of its own memory";
  const Array& memory = trace.arrays.at(range.array);
  const std::string some = range.rows > 1 ? "some of " : "";
  if (memory.name.empty()) {
    return fmt::format("{}bytes {} to {} of {}", some, range.offset, range.end() - 1,
                       memory_text(trace, range.array));
  }
  const std::string own = host_name(trace, range.array);
  const Array named{.name = own.empty() ? memory.name : own,
                    .element = memory.element,
                    .size = memory.size,
                    .extents = memory.extents};
  const auto element_at = [&](std::uint64_t byte) {
    return as_code(element_text(named, static_cast<std::int64_t>(byte / memory.element.size)));
  };
  const std::string first = element_at(range.offset);
  const std::string last = element_at(range.end() - 1);
  return first == last ? first : fmt::format("{}{} to {}", some, first, last);
}

std::string launch_text(const HostCall& launch) {
  return fmt::format("{}<<<{}, {}>>>", launch.text, dim_text(launch.grid), dim_text(launch.block));
}

std::string stream_text(std::uint32_t stream) {
  return stream == default_stream ? "the default stream" : fmt::format("stream {}", stream);
}

std::string signal_text(std::uint32_t signal) {
  switch (signal) {
    case SIGSEGV: return "a segmentation fault";
    case SIGBUS: return "a bus error";
    case SIGABRT: return "an abort";
    case SIGFPE: return "an arithmetic fault";
    case SIGILL: return "an illegal instruction";
    default: return fmt::format("signal {}", signal);
  }
}

}  // namespace warpwalk::replay
