// The subcommands, one to a file. Each returns the exit status, and throws InputError for unusable input.
#pragma once

#include <string>
#include <vector>

#include "app/cli/flags/flags.hpp"

namespace warpwalk::cli {

constexpr int exit_clean = 0;
constexpr int exit_error_finding = 1;
constexpr int exit_unusable = 2;
constexpr int exit_own_bug = 70;  // EX_SOFTWARE.

// The block and thread to show, as typed. Each is empty if its flag was not given.
struct FocusFlags {
  std::string block;
  std::string thread;
};

struct RenderOptions {
  std::string output;
  std::string view;
  std::string step;
  std::string theme = "light";
  std::string size;
  FocusFlags focus;
  std::string chart;  // Of a suite.
  std::string call;   // Of a whole program.
};

struct TimeOptions {
  bool json = false;
  std::string csv;  // The file to write, if any.
  bool force = false;
  std::vector<std::string> charts;
  std::string file;
  std::vector<std::string> models;
};

struct LessonFlags {
  std::string page;  // As typed, from 1. Empty for all.
  bool runs_host_code = false;
};

struct SiteFlags {
  std::string input = "course";
  std::string folder;
  bool without_solutions = false;
  bool with_notes = false;
};

struct ProgressFlags {
  std::string exported;  // Files. Each is empty if its flag was not given.
  std::string imported;
  std::string course = "course";
};

int run_welcome();  // `warpwalk` alone.
int run_open(const spec::Request& typed, const std::string& view, const std::string& compared);
int run_record(spec::Request request, const std::string& output);
int run_check(const spec::Request& request, const flags::CheckOptions& options);
int run_events(const spec::Request& request);
int run_explain(const spec::Request& request, const FocusFlags& flags, bool every_step);
int run_render(const spec::Request& typed, const RenderOptions& options);
int run_time(const spec::Request& request, const TimeOptions& options);
int time_portability(const spec::Request& request, const TimeOptions& options);
int run_estimate(const spec::Request& request, bool json);
int run_calibrate(const std::string& output);
int run_list(bool json);
int run_site(const SiteFlags& flags, bool runs_host_code);
int run_progress(const ProgressFlags& flags);
int run_doctor();
int run_worker(const std::string& folder);

// Where the input is a lesson or a course.
// `has_run_flags` is for those of `open` itself that only a run has a use for.
int run_open_course(const spec::Request& request, const std::string& page, bool has_run_flags);
int run_lesson_check(const spec::Request& request, const LessonFlags& flags, bool json);
int run_lesson_explain(const spec::Request& request, const LessonFlags& flags);

}  // namespace warpwalk::cli
