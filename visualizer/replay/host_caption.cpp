#include "visualizer/replay/host_caption.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

// Empty for a call that is not worth a sentence.
std::string effect_of(const Trace& trace, const HostCall& call) {
  if (!was_made(call) && call.kind != HostCallKind::check_error) {
    return fmt::format("`{}` fails{}",
                       call.kind == HostCallKind::launch ? launch_text(call) : spelled(trace, call.function),
                       call.error.empty() ? "" : " with " + as_code(spelled(trace, call.error)));
  }
  const auto name = [&](const MemoryRange& range) {
    return range.array == no_index ? "the host" : memory_text(trace, range.array);
  };
  const std::string bytes = bytes_text(call.target.bytes());
  const std::string stream = call.stream == default_stream ? "" : ", in " + stream_text(call.stream);
  switch (call.kind) {
    case HostCallKind::allocate: {
      const std::string own = host_name(trace, call.target.array);
      const char* kind = call.target.kind == MemoryKind::managed ? "managed" : "device";
      return fmt::format("Allocates {} of {} memory{}", bytes, is_on_host(call.target) ? "pinned" : kind,
                         own.empty() ? "" : " as " + as_code(own));
    }
    case HostCallKind::free: return call.target.array == no_index ? "" : "Frees " + name(call.target);
    case HostCallKind::copy:
      return fmt::format("Copies {} from {} to {}{}", bytes, name(call.source), name(call.target), stream);
    case HostCallKind::set: return fmt::format("Sets {} of {}{}", bytes, name(call.target), stream);
    case HostCallKind::prefetch:
      return fmt::format("Prefetches {} of {}{}", bytes, name(call.target), stream);
    case HostCallKind::launch:
      return fmt::format("Launches `{}`{}{}", launch_text(call), stream,
                         call.launch == no_index ? ", which is left out of the trace" : "");
    case HostCallKind::callback: return "Queues a host function" + stream;
    case HostCallKind::create_stream: return "Creates " + stream_text(call.stream);
    case HostCallKind::record_event: return fmt::format("Records event {}{}", call.event, stream);
    case HostCallKind::stream_waits:
      return fmt::format("Makes {} wait for event {}", stream_text(call.stream), call.event);
    case HostCallKind::wait_for_event: return fmt::format("Waits for event {}", call.event);
    case HostCallKind::wait_for_stream: return "Waits for " + stream_text(call.stream);
    case HostCallKind::wait_for_device: return "Waits for the device";
    case HostCallKind::check_error:
      return call.error.empty() ? "" : "Gets the error " + as_code(spelled(trace, call.error));
    case HostCallKind::reset: return "Resets the device";
    case HostCallKind::host_read:
    case HostCallKind::host_write:
      return fmt::format("{} {}, {}", call.kind == HostCallKind::host_read ? "Reads" : "Writes",
                         range_text(trace, call.target),
                         is_host_overrun(trace, call)
                             ? "past its end"
                             : "before it has waited for the work that is given that array");
    case HostCallKind::host_poll: return "Polls " + range_text(trace, call.target);
    case HostCallKind::use_unwritten:
      return fmt::format("Reads {}, which nothing wrote", range_text(trace, call.target));
    case HostCallKind::use_uncopied:
      return fmt::format("Reads {}, which the copy did not reach", range_text(trace, call.target));
    case HostCallKind::read_clock: return "Reads a clock";
    default: return "";
  }
}

}  // namespace

std::vector<HostCaption> host_captions(const Trace& trace, std::uint32_t first, std::uint32_t end) {
  std::vector<HostCaption> captions;
  std::map<std::tuple<std::uint32_t, std::string, bool>, std::size_t> told;
  for (std::uint32_t index = first; index < end; ++index) {
    const HostCall& call = trace.host.value().calls.at(index);
    const auto [entry, is_new] =
        told.try_emplace({call.site, call.error, is_left_out_launch(call)}, captions.size());
    if (is_new) captions.push_back({call.place, effect_of(trace, call), 0});
    ++captions[entry->second].count;
  }
  std::erase_if(captions, [](const HostCaption& caption) { return caption.text.empty(); });
  for (HostCaption& caption : captions) caption.text += '.';
  return captions;
}

std::string ending_text(const Trace& trace) {
  const Ending& ending = trace.host.value().ending;
  const std::string where = ending.place.line == 0 ? "" : " at " + line_text(trace, ending.place);
  switch (ending.kind) {
    case EndingKind::exited: return fmt::format("The program exited with status {}.", ending.code);
    case EndingKind::crashed:
      return fmt::format("The program crashed{}, with {}.", where, signal_text(ending.code));
    case EndingKind::interrupted: return fmt::format("The program was interrupted{}.", where);
    default: return "The program was stopped with its last launch.";
  }
}

}  // namespace warpwalk::replay
