#include "kernels/timing/results/timing_json.hpp"

#include <nlohmann/json.hpp>

#include "kernels/base/error.hpp"
#include "messages/timing.hpp"

namespace warpwalk::results {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedSpan, stage, chunk, slot, start_ms, end_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart, name, title, note, by_bandwidth, axis)

namespace {

using Json = nlohmann::ordered_json;

// The keys that only suites have are left out where they say nothing.
template <typename Value>
void put(Json& json, const char* key, const Value& value) {
  if (value != Value{}) json[key] = value;
}

template <typename Value>
void take(const Json& json, const char* key, Value& value) {
  if (json.contains(key)) json.at(key).get_to(value);
}

Json run_to_json(const TimedRun& run) {
  Json parameters = Json::object();
  for (const auto& [name, value] : run.parameters) parameters[name] = value;
  Json json{{"label", run.label},
            {"size", run.size},
            {"parameters", parameters},
            {"median_ms", run.median_ms},
            {"lower_quartile_ms", run.lower_quartile_ms},
            {"upper_quartile_ms", run.upper_quartile_ms},
            {"fastest_ms", run.fastest_ms},
            {"slowest_ms", run.slowest_ms},
            {"samples", run.samples}};
  put(json, "chart", run.chart);
  put(json, "source", run.source);
  put(json, "on_cpu", run.on_cpu);
  put(json, "bytes", run.bytes);
  put(json, "gb_per_s", run.gb_per_s());
  put(json, "untimed", run.untimed);
  put(json, "spans", run.spans);
  return json;
}

TimedRun run_from_json(const Json& json) {
  TimedRun run;
  json.at("label").get_to(run.label);
  json.at("size").get_to(run.size);
  for (const auto& [name, value] : json.at("parameters").items()) {
    run.parameters.emplace_back(name, value.get<std::int64_t>());
  }
  json.at("median_ms").get_to(run.median_ms);
  json.at("lower_quartile_ms").get_to(run.lower_quartile_ms);
  json.at("upper_quartile_ms").get_to(run.upper_quartile_ms);
  json.at("fastest_ms").get_to(run.fastest_ms);
  json.at("slowest_ms").get_to(run.slowest_ms);
  json.at("samples").get_to(run.samples);
  take(json, "chart", run.chart);
  take(json, "source", run.source);
  take(json, "on_cpu", run.on_cpu);
  take(json, "bytes", run.bytes);
  take(json, "untimed", run.untimed);
  take(json, "spans", run.spans);
  return run;
}

}  // namespace

std::string timing_to_json(const Timing& timing) {
  Json runs = Json::array();
  for (const TimedRun& run : timing.runs) runs.push_back(run_to_json(run));
  Json json{{"version", timing_version},
            {"input", timing.input},
            {"source_hash", timing.source_hash},
            {"device", {{"kind", timing.device.empty() ? "none" : "gpu"}, {"name", timing.device}}},
            {"date", timing.date},
            {"recorded", timing.recorded}};
  put(json, "cpu", timing.cpu);
  put(json, "copy_gb_per_s", timing.copy_gb_per_s);
  put(json, "nominal_gb_per_s", timing.nominal_gb_per_s);
  put(json, "settings", timing.settings);
  put(json, "sources", timing.sources);
  put(json, "charts", timing.charts);
  json["runs"] = runs;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Timing timing_from_json(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("version").get<int>() > timing_version) throw InputError(msg::newer_timing());
    Timing timing;
    json.at("input").get_to(timing.input);
    json.at("source_hash").get_to(timing.source_hash);
    json.at("device").at("name").get_to(timing.device);
    json.at("date").get_to(timing.date);
    json.at("recorded").get_to(timing.recorded);
    take(json, "cpu", timing.cpu);
    take(json, "copy_gb_per_s", timing.copy_gb_per_s);
    take(json, "nominal_gb_per_s", timing.nominal_gb_per_s);
    take(json, "settings", timing.settings);
    take(json, "sources", timing.sources);
    take(json, "charts", timing.charts);
    for (const Json& run : json.at("runs")) timing.runs.push_back(run_from_json(run));
    return timing;
  } catch (const Json::exception& error) {
    throw InputError(msg::not_a_timing(error.what()));
  }
}

}  // namespace warpwalk::results
