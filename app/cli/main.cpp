// Reads the command line, and turns what the subcommands throw into a message and an exit status.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <new>

#include "app/cli/commands.hpp"
#include "app/cli/flags/flags.hpp"
#include "app/cli/grade.hpp"
#include "app/services/grading_process.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    program_.set_version_flag("--version", "warpwalk " WARPWALK_VERSION);
    program_.require_subcommand(0, 1);
    program_.footer(
        "With no command, warpwalk opens the window on the course. `warpwalk COMMAND --help` lists a "
        "command's flags. Try:\n\nwarpwalk check block_dot --set n=32");

    CLI::App& open = with_input("open", "Step through a run, or a lesson, in the window", [this] {
      if (has_course()) return run_open_course(request_, lesson_.page, !view_.empty() || !path_.empty());
      return run_open(request_, view_, path_);
    });
    open.add_option("--page", lesson_.page, "The page of a lesson to open on")->type_name("N");
    open.add_option("--compare", path_, "A second input, to step beside the first")->type_name("INPUT");
    open.add_option("--view", view_,
                    "The view to open on: " + words::listed({view_names.begin(), view_names.end()}, "or"))
        ->type_name("VIEW");
    add_card_flag(open);
    add_card_flag(
        with_input("record", "Save a run as a trace", [this] { return run_record(request_, path_); }))
        .add_option("-o,--output", path_, "The trace to write")
        ->type_name("FILE.wwt")
        ->required();
    CLI::App& check = with_input("check", "Print a run's buffers, output and findings", [this] {
      return has_course() ? run_lesson_check(request_, lesson_, check_.json) : run_check(request_, check_);
    });
    flags::add_check_flags(check, check_, lesson_.runs_host_code);
    with_input("events", "Print every thread's events, as JSON Lines",
               [this] { return run_events(request_); });
    CLI::App& explain = with_input("explain", "Tell a run in words, iteration by iteration", [this] {
      if (has_course()) return run_lesson_explain(request_, lesson_);
      return run_explain(request_, render_.focus, every_step_);
    });
    explain.add_option("--page", lesson_.page, "Only this page of a lesson")->type_name("N");
    flags::add_host_code_flag(explain, lesson_.runs_host_code);
    add_focus_flags(explain, render_.focus);
    explain.add_flag("--all-steps", every_step_, "Leave no step out, however long the run");
    add_render_flags(with_input("render", "Save a view as a picture, an animation or a web page",
                                [this] { return run_render(request_, render_); }));
    add_time_flags(with_input("time", "Time an optimised build, or a suite, on the GPU",
                              [this] { return run_time(request_, time_); }));
    add_card_flag(with_input("estimate", "Say how long it would take on a card, and why, with no GPU",
                             [this] { return run_estimate(request_, json_); }))
        .add_flag("--json", json_, "Print JSON");
    command("calibrate", "Measure the GPU, and write its file for estimates",
            [this] { return run_calibrate(path_); })
        .add_option("-o,--output", path_, "The file to write; by default it joins your settings")
        ->type_name("FILE.json");
    command("list", "List the lessons, kernels, suites and exercises", [this] {
      return run_list(json_);
    }).add_flag("--json", json_, "Print JSON");
    add_grade_flags(command("grade", "Grade answers to an exercise, or show its task",
                            [this] { return run_grade(grade_); }));
    add_site_flags(command("site", "Write the course as a static website",
                           [this] { return run_site(site_, lesson_.runs_host_code); }));
    add_progress_flags(command("progress", "Move your progress in the course to a file, or from one",
                               [this] { return run_progress(progress_); }));
    command("doctor", "Say what was found on this machine, and how to fix what was not", run_doctor);
    const auto hide = [this](CLI::App& own) { own.group("")->add_option("FOLDER", path_)->required(); };
    hide(command("grader", "Grade one answer in a sandbox",
                 [this] { return services::run_grader(path_), exit_clean; }));
    hide(command("worker", "Serve the window", [this] { return run_worker(path_); }));
  }

  int run(std::vector<std::string> typed) {
    if (!typed.empty() && (typed.front() == "help" || typed.front() == "version")) {
      typed.push_back("--" + typed.front());
      typed.erase(typed.begin());
    }
    check_command(typed);
    std::vector<std::string> commands;
    for (const CLI::App* other : program_.get_subcommands({})) commands.push_back(other->get_name());
    typed = with_plain_file_names(std::move(typed), commands);
    request_.program_arguments = flags::take_program_arguments(typed, &system::disk());
    std::ranges::reverse(typed);  // As CLI11 takes them.
    try {
      program_.parse(typed);
    } catch (const CLI::Success& done) {
      return program_.exit(done);
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    if (!request_.input.empty())
      std::ignore = launch::input_kind(request_, system::disk());  // Refuses stray words.
    return chosen_();
  }

 private:
  CLI::App& command(const std::string& name, const std::string& help, const std::function<int()>& action) {
    return *program_.add_subcommand(name, help)->footer("")->callback([this, name, action] {
      request_.command = name;
      if (name == "record") request_.command += " -o " + words::shell_word(path_);
      if (name == "render") request_.command += " -o " + words::shell_word(render_.output);
      chosen_ = action;
    });
  }

  CLI::App& with_input(const std::string& name, const std::string& help, const std::function<int()>& action) {
    CLI::App& added = command(name, help, action);
    flags::add_request_flags(added, request_);
    return added;
  }

  // Throws InputError if a lesson's flags were given for anything else.
  [[nodiscard]] bool has_course() const {
    if (lesson::names_a_course(request_.input, system::disk())) return true;
    if (lesson_.page.empty() && !lesson_.runs_host_code) return false;
    throw InputError(msg::flag_is_for_lesson(lesson_.page.empty() ? "--run-host-code" : "--page"));
  }

  CLI::App& add_card_flag(CLI::App& subcommand) {
    flags::add_card_flag(subcommand, request_);
    return subcommand;
  }

  static void add_focus_flags(CLI::App& subcommand, FocusFlags& focus) {
    subcommand.add_option("--show-block", focus.block, "The block to show; 0 by default")->type_name("N");
    subcommand.add_option("--show-thread", focus.thread, "The thread of it to follow")->type_name("N");
  }

  void add_render_flags(CLI::App& render) {
    render.add_option("-o,--output", render_.output, "The file to write: .svg, .png, .gif or .html")
        ->type_name("FILE")
        ->required();
    render.add_option("--view", render_.view, words::listed({view_names.begin(), view_names.end()}, "or"))
        ->type_name("VIEW");
    render.add_option("--step", render_.step, "The step to show, from 1")->type_name("N|last");
    render.add_option("--theme", render_.theme, "The colours")->type_name("light|dark");
    render.add_option("--size", render_.size, "In pixels; 1280x720 by default")->type_name("WxH");
    render.add_option("--chart", render_.chart, "Which chart of a suite, or of the speed view")
        ->type_name("NAME");
    render.add_option("--call", render_.call, "A program's call to select, from 1")->type_name("N");
    add_focus_flags(render, render_.focus);
    add_card_flag(render);
  }

  void add_time_flags(CLI::App& time) {
    time.add_flag("--json", time_.json, "Print JSON");
    time.add_option("--csv", time_.csv, "Also write the runs as CSV")->type_name("FILE");
    time.add_flag("--force", time_.force, "Time a kernel even if it has an error finding");
    flags::add_list(time, "--chart", "NAME", time_.charts, "Measure only this chart of a suite");
    flags::add_list(time, "--model", "NAME", time_.models, "Time only this model of the portability suite");
    add_card_flag(time);
    time.add_option("--file", time_.file, "The file that the stream suite sums")->type_name("FILE");
  }

  void add_grade_flags(CLI::App& grade) {
    grade
        .add_option("EXERCISE", grade_.exercise,
                    "A name from `warpwalk list`, or an exercise's folder or file")
        ->required();
    grade.add_option("FILE", grade_.files, "The answers. With none, the task is shown");
    grade.add_flag("--json", grade_.json, "Print JSON");
    grade.add_option("--csv", grade_.csv, "Also write a gradebook")->type_name("FILE");
    grade.add_option("--junit", grade_.junit, "Also write JUnit XML")->type_name("FILE");
    grade.add_flag("--hints", grade_.shows_hints, "Show the hints, and where the solution is");
    grade.add_flag("--open", grade_.opens, "Open the failing run in the window");
    grade.add_option("--record", grade_.record, "Save the failing run")->type_name("FILE.wwt");
    grade.add_flag("--run-host-code", grade_.runs_host_code, "Let whole programs run, in a sandbox");
    grade.add_option("--time-limit", grade_.time_limit, "For each answer; 60 by default")
        ->type_name("SECONDS");
    grade.add_flag("--write-expected", grade_.writes_expected, "Keep FILE's results as the right ones");
  }

  void add_site_flags(CLI::App& site) {
    site.add_option("INPUT", site_.input, "A lesson or a course; the shipped course by default");
    site.add_option("-o,--output", site_.folder, "The folder to write")->type_name("DIR")->required();
    site.add_flag("--no-solutions", site_.without_solutions, "Leave out the exercises' solutions");
    site.add_flag("--notes", site_.with_notes, "Include the lecturer's notes");
    flags::add_host_code_flag(site, lesson_.runs_host_code);
  }

  void add_progress_flags(CLI::App& progress) {
    progress.add_option("COURSE", progress_.course, "The lecturer's course or lesson that an import is of");
    progress.add_option("--export", progress_.exported, "Write your progress")->type_name("FILE");
    progress.add_option("--import", progress_.imported, "Add a file's progress to yours")->type_name("FILE");
  }

  void check_command(const std::vector<std::string>& typed) const {
    if (typed.empty() || program_.get_option_no_throw(typed.front()) != nullptr) return;
    const std::string& first = typed.front();
    std::vector<std::string> known;
    for (const CLI::App* other : program_.get_subcommands({})) {
      if (other->get_name() == first) return;
      if (!other->get_group().empty()) known.push_back(other->get_name());
    }
    if (first.starts_with('-')) throw InputError(msg::command_before_flag(first, known));
    if (first.find('.') != std::string::npos || catalog::catalog_launch_file(first, system::disk()))
      throw InputError(msg::command_first(words::shell_word(first)));
    throw InputError(msg::no_such_command(first, known));
  }

  [[nodiscard]] Message explain(const CLI::ParseError& error) const {
    const std::vector<CLI::App*> parsed = program_.get_subcommands();
    if (parsed.empty()) return msg::see_help(Message(error.what()), "warpwalk");
    return flags::explain(error, *parsed.front(), program_.remaining(true));
  }

  CLI::App program_{"Trace a CUDA kernel on the GPU or the CPU, and step through it.", "warpwalk"};
  std::function<int()> chosen_ = run_welcome;
  spec::Request request_;
  std::string view_;
  std::string path_;
  flags::CheckOptions check_;
  GradeFlags grade_;
  LessonFlags lesson_;
  ProgressFlags progress_;
  RenderOptions render_;
  SiteFlags site_;
  TimeOptions time_;
  bool every_step_ = false;
  bool json_ = false;
};

int run(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write past `ulimit -f` fails as on a full disk.
  try {
    const int status = CommandLine().run({words + 1, words + count});
    if (!std::cout.flush()) throw InputError(msg::output_unwritable());
    return status;
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "there is not enough memory; use shorter buffers, or a lower --record-budget\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return exit_own_bug;
  }
  return exit_unusable;
}

}  // namespace
}  // namespace warpwalk::cli

int main(int count, char** words) { return warpwalk::cli::run(count, words); }
