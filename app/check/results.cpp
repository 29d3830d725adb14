#include "app/check/results.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/trace/events.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/commands.hpp"

namespace warpwalk::check {
namespace {

std::vector<FinalBuffer> final_buffers(const Trace& trace, const flags::CheckOptions& options) {
  std::vector<FinalBuffer> buffers;
  std::vector<std::string> names;
  for (std::uint32_t number = 0; number < trace.arrays.size(); ++number) {
    const Array& array = trace.arrays[number];
    if (array.name.empty()) continue;
    // Buffers come first, so a variable that a parameter hides is written as C++ would write it.
    std::string name = array.name;
    while (std::ranges::count(names, name) != 0) name.insert(0, "::");
    names.push_back(name);
    buffers.push_back({name, &array, &contents_after(trace, number, trace.launches.size()),
                       std::ranges::count(options.whole_buffers, name) != 0});
    if (buffers.back().is_asked_for && !buffers.back().is_kept())
      throw InputError(msg::buffer_not_kept(name));
  }
  for (const std::string& name : options.whole_buffers) {
    if (std::ranges::count(names, name) != 0) continue;
    throw InputError(msg::no_such_buffer("--buffer", name, name, names));
  }
  return buffers;
}

// The element that `text` names, as in "y[3]".
replay::CellRef cell_named(const std::vector<FinalBuffer>& buffers, const Trace& trace,
                           const std::string& text) {
  const std::string name = text.substr(0, text.find_first_of("[."));
  const auto buffer = std::ranges::find(buffers, name, &FinalBuffer::name);
  if (buffer == buffers.end()) {
    std::vector<std::string> names(buffers.size());
    std::ranges::transform(buffers, names.begin(), &FinalBuffer::name);
    throw InputError(msg::no_such_buffer("--origin", text, name, names));
  }
  const Array& array = *buffer->array;
  const unsigned region = first_device_region + static_cast<unsigned>(&array - trace.arrays.data());
  const bool is_lone = array.length() == 1 && array.element.fields.size() == 1;
  std::string last;
  for (std::uint64_t start = 0; start + array.element.size <= array.size; start += array.element.size) {
    for (const Field& field : array.element.fields) {
      const auto offset = static_cast<long>(start + field.offset);
      last = cell_text(array, offset, size_of(field.scalar)).replace(0, array.name.size(), name);
      if (last == text || (is_lone && text == name))
        return {address_in(region, offset), size_of(field.scalar)};
    }
  }
  throw InputError(msg::bad_origin(text, name, last));
}

}  // namespace

std::optional<Bits> FinalBuffer::value(std::uint64_t index, const Field& field) const {
  const std::vector<Field>& fields = array->element.fields;
  return slot_bits(*array, *contents,
                   (index * fields.size()) + static_cast<std::uint64_t>(&field - fields.data()));
}

spec::Request with_options(spec::Request request, const flags::CheckOptions& options) {
  if (options.costs && request.counting != spec::Counting::as_written)
    request.counting = spec::Counting::optimised;
  return request;
}

Trace trace_with_notices(const spec::Request& request, session::Session& session, launch::Remarks& remarks,
                         const run::ProgressListener& on_progress) {
  Trace trace = session.trace(request, remarks, on_progress);
  for (const std::string& sentence : trace.notices) remarks.notice(Message(sentence));
  if (!trace.finished) remarks.notice(msg::trace_unfinished());
  return trace;
}

CheckResult examine(const replay::Replay& replay, const spec::Request& request,
                    const flags::CheckOptions& options, session::Session& session) {
  CheckResult checked{replay.trace(), final_buffers(replay.trace(), options),
                      findings::analyse(replay, {.keeps_flow = !options.origins.empty()})};
  const auto is_kernels_race = [](const findings::Finding& finding) {
    return finding.kind == findings::FindingKind::race && finding.calls.empty();
  };
  if (std::ranges::any_of(checked.report.findings, is_kernels_race))
    checked.orders = session.try_orders(request, replay.trace());
  checked.fixes = session.test_fixes(request, replay.trace(), checked.report.findings);
  for (findings::Finding& finding : checked.report.findings) finding.fix = advice_for(checked.fixes, finding);
  for (const std::string& name : options.origins) {
    const replay::CellRef cell = cell_named(checked.buffers, replay.trace(), name);
    if (replay.steps().empty()) throw InputError(msg::origin_without_launch());
    const auto last = static_cast<std::uint32_t>(replay.steps().size() - 1);
    const auto flow = checked.report.flow ? checked.report.flow : flow_around(replay, last, cell);
    checked.origins.push_back(provenance_of(replay, *flow, last, cell));
  }
  if (!checked.report.too_long.empty()) checked.buffers.clear();
  return checked;
}

std::string cell_value_text(const Trace& trace, Scalar scalar, Bits bits) {
  return value_text(trace, Launch{}, {scalar, bits});
}

}  // namespace warpwalk::check
