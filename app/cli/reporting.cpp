#include "app/cli/reporting.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "app/check/results.hpp"
#include "app/cli/commands.hpp"
#include "kernels/base/words.hpp"
#include "kernels/run/progress.hpp"
#include "messages/commands.hpp"
#include "messages/compiler.hpp"
#include "visualizer/replay/host_caption.hpp"

namespace warpwalk::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

// A long run's progress on standard error: one line that changes on a terminal, and a line now and then in a
// log.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = default;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_shown_) std::cerr << erase_line;
  }

  void operator()(const run::ProgramProgress& progress) {
    if (isatty(STDERR_FILENO) != 0) {
      std::cerr << erase_line << progress.text() << ". Ctrl+C ends it, and keeps the trace.";
      is_shown_ = true;
    } else if (progress.seconds >= next_logged_) {
      std::cerr << progress.text() << '\n';
      next_logged_ = progress.seconds + seconds_between_logged;
    }
  }

  // In a log each stage of a suite gets a line.
  void operator()(const std::string& stage, const std::string& detail) {
    if (isatty(STDERR_FILENO) != 0) {
      std::cerr << erase_line << stage << (detail.empty() ? "" : ": ") << detail;
      is_shown_ = true;
    } else if (detail.empty()) {
      std::cerr << stage << '\n';
    }
  }

 private:
  static constexpr double seconds_between_logged = 30;

  bool is_shown_ = false;
  double next_logged_ = seconds_between_logged;
};

// Remarks that go to standard error when it ends, which is ahead of the message of any error that ends it.
struct PrintedRemarks : launch::Remarks {
  PrintedRemarks() = default;
  PrintedRemarks(const PrintedRemarks&) = delete;
  PrintedRemarks& operator=(const PrintedRemarks&) = delete;
  ~PrintedRemarks() {
    for (const auto& [file, line, message] : warnings)
      std::cerr << to_string(Diagnostic{file, line, msg::compiler_warning(message)}) << '\n';
    for (const Message& sentence : notices) std::cerr << sentence.text() << '\n';
  }
};

}  // namespace

Trace trace_request(const spec::Request& request, session::Session& session) {
  PrintedRemarks remarks;
  return check::trace_with_notices(request, session, remarks, ProgressLine());
}

Trace trace_request(const spec::Request& request) {
  session::Session session(services::native_services());
  return trace_request(request, session);
}

results::TimingOutcome time_request(const spec::Request& request, session::Session& session,
                                    results::TimingOptions options) {
  PrintedRemarks remarks;
  options.on_stage = ProgressLine();
  options.on_progress = ProgressLine();
  return session.time(request, std::move(options), remarks);
}

results::Estimate estimate_request(const spec::Request& request, session::Session& session) {
  PrintedRemarks remarks;
  return session.estimate(request, remarks, ProgressLine());
}

std::string finding_text(const Trace& trace, const findings::Finding& finding) {
  const Place& first = finding.places.front();
  // The others say how many in their messages.
  const bool counts_times = counted_noun(finding.kind) == "time";
  std::string text =
      fmt::format("{}{}: {}: {} {} [{}{}]\n", trace.files.at(first.file).name,
                  first.line == 0 ? "" : fmt::format(":{}", first.line), to_string(finding.severity()),
                  finding.message(), finding.fix_text(), to_string(finding.kind),
                  finding.count > 1 && counts_times ? fmt::format(", {} times", finding.count) : "");
  for (const Place& place : std::set(finding.places.begin(), finding.places.end())) {
    if (place.line == 0) continue;
    const SourceFile& file = trace.files.at(place.file);
    text += fmt::format("{}{:>5} | {}\n", place.file == first.file ? "" : file.name, place.line,
                        line_of(file, place.line));
  }
  return text;
}

std::string output_text(const Trace& trace) {
  std::string text = output_of(trace);
  if (!text.empty()) text = "Output:\n" + text + (text.ends_with('\n') ? "" : "\n");
  return trace.host ? text + replay::ending_text(trace) + '\n' : text;
}

std::string verdict_text(const Trace& trace, const findings::Report& report) {
  std::string text;
  for (const std::string& line :
       {tally_text(report) + ".", unchecked_text(report), as_expected_text(trace, report)}) {
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

int exit_status(const findings::Report& report) {
  if (!report.too_long.empty()) return exit_unusable;
  return findings::has_error(report.findings) ? exit_error_finding : exit_clean;
}

int print_errors_and_warnings(const Trace& trace, const findings::Report& report) {
  for (const findings::Finding& finding : report.findings) {
    if (finding.severity() != findings::Severity::note) std::cerr << finding_text(trace, finding);
  }
  if (report.may_miss_bugs()) std::cerr << tally_text(report) << ".\n";
  return exit_status(report);
}

int print_findings(Trace trace) {
  if (trace.host) std::cerr << output_text(trace);
  const replay::Replay replay(std::move(trace));
  return print_errors_and_warnings(replay.trace(), findings::analyse(replay, {.keeps_flow = false}));
}

void check_report_name(const spec::InputValue& flag, std::string_view ending) {
  if (flag.text.empty() || flag.text.starts_with("/dev/")) return;
  if (!words::lower_case(flag.text).ends_with(ending)) flag.fail(msg::bad_report_name(ending));
  if (std::error_code ignored;
      !std::filesystem::is_directory(std::filesystem::absolute(flag.text).parent_path(), ignored))
    flag.fail(msg::no_such_folder());
}

}  // namespace warpwalk::cli
