// The JSON of `warpwalk check --json`. Scripts rely on it: add fields, but never rename or remove one.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/results.hpp"
#include "kernels/launch/spec/number.hpp"
#include "visualizer/findings/finding.hpp"

namespace warpwalk::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int check_version = 1;
constexpr std::uint64_t longest_unasked = 65536;

Json scalar_json(const Trace& trace, Scalar scalar, std::optional<Bits> bits) {
  if (!bits) return nullptr;
  if (scalar == Scalar::boolean) return *bits != 0;
  if (is_signed_integer(scalar)) return sign_extend(*bits, size_of(scalar));
  if (!is_floating(scalar) && scalar != Scalar::pointer) return *bits;
  // JSON has no number for NaN or infinity, and null is taken.
  std::string text = cell_value_text(trace, scalar, *bits);
  if (scalar == Scalar::pointer || !std::isfinite(to_double(scalar, *bits))) return text;
  // Through its text, so that the float nearest to 0.1 is written 0.1.
  return std::copysign(parse_number(text).value().real, to_double(scalar, *bits));
}

Json element_json(const Trace& trace, const FinalBuffer& buffer, std::uint64_t index) {
  Json members = Json::object();
  for (const Field& field : buffer.array->element.fields) {
    Json value = scalar_json(trace, field.scalar, buffer.value(index, field));
    if (field.path.empty()) return value;
    members[field.path.substr(field.path.starts_with('.') ? 1 : 0)] = std::move(value);
  }
  return members;
}

Json finding_json(const Trace& trace, const Finding& finding) {
  Json lines = Json::array();
  for (const Place& place : finding.places) lines.push_back(place.line);
  const LaunchConfig& config = trace.launches.at(finding.launch).config;
  const Dim3 block = config.grid.position(finding.block);
  const Dim3 thread = config.block.position(finding.thread);
  return {{"kind", finding.kind},
          {"severity", to_string(finding.severity)},
          {"file", trace.files.at(finding.places.front().file).name},
          {"lines", lines},
          {"array", finding.array.empty() ? Json() : Json(finding.array)},
          {"count", finding.count},
          {"launch", finding.launch},
          {"block", {block.x, block.y, block.z}},
          {"thread", {thread.x, thread.y, thread.z}},
          {"message", finding.message}};
}

// One line for each of the top two levels' entries: readable, without a line for every cell.
std::string laid_out(const Json& json) {
  const auto one_line = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += (text.empty() ? "{\n  " : ",\n  ") + one_line(key) + ": ";
    if (value.empty() || (key != "buffers" && key != "findings")) {
      text += one_line(value);
      continue;
    }
    std::string entries;
    for (const auto& [name, entry] : value.items()) {
      entries += (entries.empty() ? "\n    " : ",\n    ") + (value.is_object() ? one_line(name) + ": " : "") +
                 one_line(entry);
    }
    text += value.is_object() ? "{" + entries + "\n  }" : "[" + entries + "\n  ]";
  }
  return text + "\n}\n";
}

}  // namespace

std::string check_json(const Trace& trace, const std::vector<FinalBuffer>& buffers) {
  Json contents = Json::object();
  Json left_out = Json::array();
  for (const FinalBuffer& buffer : buffers) {
    if (buffer.array->length() > longest_unasked && !buffer.is_asked_for) {
      left_out.push_back(buffer.name);
      continue;
    }
    Json& cells = contents[buffer.name] = Json::array();
    for (std::uint64_t index = 0; index < buffer.array->length(); ++index)
      cells.push_back(element_json(trace, buffer, index));
  }
  Json findings = Json::array();
  for (const Finding& finding : findings_of(trace)) findings.push_back(finding_json(trace, finding));
  const ThreadTotals threads = thread_totals(trace);

  Json json{{"version", check_version},
            {"device",
             {{"kind", trace.device.kind == DeviceKind::gpu ? "gpu" : "cpu"}, {"name", trace.device.name}}},
            {"buffers", std::move(contents)},
            {"buffers_left_out", left_out},
            {"output", output_of(trace)},
            {"findings", findings},
            {"checked", checked_kinds()},
            {"totals", {{"threads", threads.all}, {"recorded_threads", threads.recorded}}}};
  // The guards watch unrecorded threads too, so only a run that ended early leaves anything unchecked.
  const bool is_cut_short = !trace.finished || std::ranges::any_of(trace.launches, &Launch::stopped);
  if (is_cut_short || threads.recorded < threads.all) {
    json["not_fully_checked"] = is_cut_short ? Json(checked_kinds()) : Json::array();
  }
  return laid_out(json);
}

}  // namespace warpwalk::cli
