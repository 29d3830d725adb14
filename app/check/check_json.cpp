// The JSON of `warpwalk check --json`. Scripts rely on it: add fields, but never rename or remove one.
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/check/results.hpp"
#include "kernels/launch/spec/number.hpp"
#include "visualizer/findings/finding.hpp"
#include "visualizer/findings/optimised_costs.hpp"

namespace warpwalk::check {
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
  return std::copysign(spec::parse_number(text).value().real, to_double(scalar, *bits));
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

Json finding_json(const Trace& trace, const findings::Finding& finding) {
  Json lines = Json::array();
  for (const Place& place : finding.places) lines.push_back(place.line);
  const auto triple = [](Dim3 at) { return Json{at.x, at.y, at.z}; };
  Json threads = Json::array();
  for (const replay::ThreadId& id : finding.threads) {
    const LaunchConfig& config = trace.launches.at(finding.launch).config;
    threads.push_back({{"block", triple(config.grid.position(id.block))},
                       {"thread", triple(config.block.position(id.thread))}});
  }
  return {{"kind", to_string(finding.kind)},
          {"severity", to_string(finding.severity())},
          {"file", trace.files.at(finding.places.front().file).name},
          {"lines", lines},
          {"array", finding.array.empty() ? Json() : Json(finding.array)},
          {"count", finding.count},
          {"launch", finding.has_step() ? Json(finding.launch) : Json()},
          {"step", finding.has_step() ? Json(finding.step) : Json()},
          {"threads", threads},
          {"message", finding.message() + " " + finding.fix_text()}};
}

void add_edits(Json& json, const Trace& trace, const fixes::TestedFix* fix) {
  if (fix == nullptr) return;
  for (const fixes::SourceEdit& edit : fix->edits) {
    json["edits"].push_back({{"file", trace.files.at(fix->file).name},
                             {"line", edit.line},
                             {"column", edit.column},
                             {"end_line", edit.end_line},
                             {"end_column", edit.end_column},
                             {"text", edit.text}});
  }
}

Json program_json(const Trace& trace, const HostLog& host) {
  constexpr std::array endings{"exited", "crashed", "interrupted", "stopped"};
  std::uint64_t calls = 0;
  for (const HostCall& call : host.calls)
    calls += call.calls_left_out_before + (is_host_code(call.kind) ? 0 : 1);
  Json json{{"ending", endings.at(static_cast<std::size_t>(host.ending.kind))},
            {"status", host.ending.kind == EndingKind::exited ? Json(host.ending.code) : Json()},
            {"calls", calls},
            {"launches", replay::thread_totals(trace).launches},
            {"launches_recorded", trace.launches.size()}};
  if (host.ending.kind == EndingKind::crashed) json["signal"] = host.ending.code;
  return json;
}

Json cost_json(const findings::LineCost& cost) {
  return {{"shared_wavefronts", cost.shared_wavefronts.actual},
          {"ideal_shared_wavefronts", cost.shared_wavefronts.ideal},
          {"global_sectors", cost.global_sectors.actual},
          {"ideal_global_sectors", cost.global_sectors.ideal},
          {"atomic_turns", cost.atomic_turns.actual},
          {"ideal_atomic_turns", cost.atomic_turns.ideal},
          {"branches", cost.branches},
          {"divergent_branches", cost.divergent_branches}};
}

Json orders_json(const run::OrderSearch& search) {
  Json json{{"tried", search.tried},
            {"differs", search.cell.empty() ? Json() : Json(search.cell)},
            {"runs", Json::array()}};
  for (const run::OrderedRun& run : search.runs) {
    if (!search.cell.empty())
      json["runs"].push_back({{"schedule", to_string(run.schedule)}, {"value", run.value}});
  }
  return json;
}

Json origin_json(const replay::Provenance& origin) {
  Json sources = Json::array();
  for (const replay::HeldValue& source : origin.sources) sources.push_back(source.text);
  return {{"value", origin.value.text},
          {"story", origin.description},
          {"sources", sources},
          {"source_count", origin.source_count},
          {"ending", origin.ending}};
}

// One line for each of the top two levels' entries: readable, without a line for every cell.
std::string laid_out(const Json& json) {
  const auto one_line = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += (text.empty() ? "{\n  " : ",\n  ") + one_line(key) + ": ";
    if (value.empty() || (key != "buffers" && key != "findings" && key != "costs")) {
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

std::string check_json(const CheckResult& checked) {
  const Trace& trace = checked.trace;
  const findings::Report& report = checked.report;
  Json contents = Json::object();
  Json left_out = Json::array();
  for (const FinalBuffer& buffer : checked.buffers) {
    if (!buffer.is_kept() || (buffer.array->length() > longest_unasked && !buffer.is_asked_for)) {
      left_out.push_back(buffer.name);
      continue;
    }
    Json& cells = contents[buffer.name] = Json::array();
    for (std::uint64_t index = 0; index < buffer.array->length(); ++index)
      cells.push_back(element_json(trace, buffer, index));
  }
  Json findings = Json::array();
  for (const findings::Finding& finding : report.findings) {
    findings.push_back(finding_json(trace, finding));
    add_edits(findings.back(), trace, fix_for(checked.fixes, finding));
  }
  const replay::ThreadTotals threads = replay::thread_totals(trace);
  const findings::ShownCosts shown = shown_costs(trace, report);
  Json totals{{"threads", threads.all},
              {"recorded_threads", threads.recorded},
              {"costs_are_partial", !replay::partial_cost_text(trace).empty()},
              {"costs_are_optimised", shown.is_optimised},
              {"costs_are_sampled", shown.is_sampled}};
  totals.update(cost_json(shown.total()));
  Json costs = Json::array();
  for (const auto& [place, cost] : shown.lines) {
    costs.push_back({{"file", trace.files.at(place.file).name}, {"line", place.line}});
    costs.back().update(cost_json(cost));
  }

  Json json{{"version", check_version},
            {"device",
             {{"kind", trace.device.kind == DeviceKind::gpu ? "gpu" : "cpu"}, {"name", trace.device.name}}},
            {"buffers", std::move(contents)},
            {"buffers_left_out", left_out},
            {"output", output_of(trace)},
            {"findings", findings},
            {"costs", costs},
            {"totals", totals}};
  for (const findings::FindingKind kind : report.not_fully_checked)
    json["not_fully_checked"].push_back(to_string(kind));
  if (!report.too_long.empty()) json["too_long"] = report.too_long.text();
  for (const Expectation& expected : trace.expectations)
    json["compared"].push_back(trace.arrays[expected.array].name);
  if (trace.host) json["program"] = program_json(trace, *trace.host);
  if (checked.orders) json["orders"] = orders_json(*checked.orders);
  for (const replay::Provenance& origin : checked.origins) json["origins"].push_back(origin_json(origin));
  return laid_out(json);
}

}  // namespace warpwalk::check
