#include "app/session/job_json.hpp"

#include <nlohmann/json.hpp>

#include "kernels/timing/results/estimate_file.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "messages/sessions.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& text, const std::optional<T>& value) { text = value ? json(*value) : json(); }
  static void from_json(const json& text, std::optional<T>& value) {
    value = text.is_null() ? std::nullopt : std::optional(text.get<T>());
  }
};

// By specialising, so that it serves the types of any namespace.
#define WARPWALK_AS_JSON(Type, ...)                                              \
  template <>                                                                    \
  struct nlohmann::adl_serializer<Type> {                                        \
    static void to_json(json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
      NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
    }                                                                            \
    static void from_json(const json& nlohmann_json_j, Type& nlohmann_json_t) {  \
      NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
    }                                                                            \
  };

template <>
struct nlohmann::adl_serializer<warpwalk::results::Timing> {
  static void to_json(json& text, const warpwalk::results::Timing& timing) { text = timing_to_json(timing); }
  static void from_json(const json& text, warpwalk::results::Timing& timing) {
    timing = warpwalk::results::timing_from_json(text.get<std::string>());
  }
};

// In hexadecimal, since JSON holds no bytes. Empty for none.
template <>
struct nlohmann::adl_serializer<std::shared_ptr<const warpwalk::results::Estimate>> {
  using Estimate = warpwalk::results::Estimate;
  static constexpr std::string_view digits = "0123456789abcdef";

  static void to_json(json& text, const std::shared_ptr<const Estimate>& estimate) {
    std::string pairs;
    for (const unsigned char byte : estimate ? encode_estimate(*estimate) : "")
      pairs.append({digits[byte / 16], digits[byte % 16]});
    text = std::move(pairs);
  }
  static void from_json(const json& text, std::shared_ptr<const Estimate>& estimate) {
    const auto& pairs = text.get_ref<const std::string&>();
    std::string bytes;
    for (std::size_t at = 0; at + 1 < pairs.size(); at += 2)
      bytes += static_cast<char>((digits.find(pairs[at]) * 16) + digits.find(pairs[at + 1]));
    estimate = bytes.empty()
                   ? nullptr
                   : std::make_shared<const Estimate>(warpwalk::results::decode_estimate(bytes, ""));
  }
};

WARPWALK_AS_JSON(warpwalk::Message, kind, value, arguments)
WARPWALK_AS_JSON(warpwalk::Diagnostic, file, line, message)
WARPWALK_AS_JSON(warpwalk::launch::Remarks, warnings, notices)
WARPWALK_AS_JSON(warpwalk::devices::Schedule, kind, seed)
WARPWALK_AS_JSON(warpwalk::spec::LaunchArgument, name, value)
WARPWALK_AS_JSON(warpwalk::spec::ExpectedSpec, values, tolerance, against, kernel, grid, block)
WARPWALK_AS_JSON(warpwalk::spec::LaunchSpec, kernel, grid, block, shared, arguments, expected)
WARPWALK_AS_JSON(warpwalk::spec::Request, input, settings, launch, defines, include_folders, device, schedule,
                 step_limit, record_budget, command, source_text, card, counting, more_sources,
                 program_arguments, time_limit_s, keeps_every_launch, estimating)
WARPWALK_AS_JSON(warpwalk::session::StartOptions, request, view, compared, step, page)
WARPWALK_AS_JSON(warpwalk::session::Job, task, request, describes_input, is_unasked_draft, may_run_host_code,
                 charts, racy_launches)
WARPWALK_AS_JSON(warpwalk::spec::ArgumentOutline, name, type, kind)
WARPWALK_AS_JSON(warpwalk::spec::KernelOutline, name, arguments, dimensions, uses_grid, uses_warp,
                 uses_dynamic_shared, uses_threads, uses_barrier, required_block, suggested)
WARPWALK_AS_JSON(warpwalk::spec::Outline, headers, kernels, variables, launch, origin, is_guess, is_scaled)
WARPWALK_AS_JSON(warpwalk::spec::Setting, name, label, default_value, minimum, maximum, step, choices, limit)
WARPWALK_AS_JSON(warpwalk::spec::Question, text, answer)
WARPWALK_AS_JSON(warpwalk::spec::Description, title, text, view, settings, question)
WARPWALK_AS_JSON(warpwalk::session::InputSummary, description, values, outline, has_main, is_whole,
                 draft_left_out)
WARPWALK_AS_JSON(warpwalk::run::OrderedRun, schedule, value)
WARPWALK_AS_JSON(warpwalk::run::OrderSearch, tried, cell, runs)
WARPWALK_AS_JSON(warpwalk::fixes::SourceEdit, line, column, end_line, end_column, text)
WARPWALK_AS_JSON(warpwalk::fixes::TestedFix, launch, arrays, advice, file, edits)
WARPWALK_AS_JSON(warpwalk::exercise::Reason, kind, subject, message, line, step, finding)
WARPWALK_AS_JSON(warpwalk::exercise::Verdict, reasons, runs_passed, has_failing_run, unchecked)
WARPWALK_AS_JSON(warpwalk::Place, file, line)
WARPWALK_AS_JSON(warpwalk::replay::ThreadId, block, thread)
WARPWALK_AS_JSON(warpwalk::replay::CellRef, address, size, owner)
WARPWALK_AS_JSON(warpwalk::findings::Finding, kind, places, array, count, what, fix, language, launch, step,
                 threads, cells, calls, causes_error)
WARPWALK_AS_JSON(warpwalk::Cost, actual, ideal)
WARPWALK_AS_JSON(warpwalk::findings::LineCost, shared_wavefronts, global_sectors, atomic_turns, branches,
                 divergent_branches)
WARPWALK_AS_JSON(warpwalk::findings::Report, findings, costs, not_fully_checked)
WARPWALK_AS_JSON(warpwalk::session::JobResult, errors, remarks, input, report, timing, estimate, orders,
                 verdict, fixes)
WARPWALK_AS_JSON(warpwalk::session::JobProgress, text, can_stop)

namespace warpwalk::session {
namespace {

using Json = nlohmann::json;

std::string one_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <typename T>
T decode(std::string_view text) {
  try {
    return Json::parse(text).get<T>();
  } catch (const Json::exception& error) {
    throw InputError(msg::foreign_message(error.what()));
  }
}

}  // namespace

std::string encode(const StartOptions& opening) { return one_line(opening); }
std::string encode(const Job& job) { return one_line(job); }
std::string encode(const JobResult& result) { return one_line(result); }
std::string encode(const JobProgress& progress) { return one_line(progress); }

StartOptions decode_start_options(std::string_view text) { return decode<StartOptions>(text); }
Job decode_job(std::string_view text) { return decode<Job>(text); }
JobResult decode_result(std::string_view text) { return decode<JobResult>(text); }

std::optional<JobProgress> decode_progress(std::string_view text) {
  return decode<Json>(text).contains("can_stop") ? std::optional(decode<JobProgress>(text)) : std::nullopt;
}

}  // namespace warpwalk::session
