// Reads the command line, and turns what the subcommands throw into a message and an exit status.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <new>

#include "app/cli/commands.hpp"
#include "kernels/base/error.hpp"
#include "kernels/launch/flags.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/launch/spec/words.hpp"

namespace warpwalk::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    program_.set_version_flag("--version", "warpwalk " WARPWALK_VERSION);
    program_.require_subcommand(0, 1);
    program_.footer("With no command, warpwalk opens the window on a first kernel.");

    with_input("open", "Step through a run in the window", [this] { return run_open(request_, view_); })
        .add_option("--view", view_, "The view to open on")
        ->check(CLI::IsMember(view_names()));
    with_input("record", "Save a run as a trace", [this] { return run_record(request_, path_); })
        .add_option("-o,--output", path_, "The trace to write")
        ->type_name("FILE.wwt")
        ->required();
    CLI::App& check = with_input("check", "Print a run's buffers, output and findings",
                                 [this] { return run_check(request_, {json_, whole_buffers_}); });
    add_json_flag(check);
    check.add_option("--buffer", whole_buffers_, "Give all of this buffer, however long")
        ->type_name("NAME")
        ->allow_extra_args(false);
    with_input("events", "Print every thread's events, as JSON Lines",
               [this] { return run_events(request_); });
    add_json_flag(with_input("time", "Time an optimised build on the GPU",
                             [this] { return run_time(request_, json_); }));
    add_json_flag(command("list", "List the catalog's kernels", [this] { return run_list(json_); }));
    command("doctor", "Say what was found on this machine, and how to mend what was not", run_doctor);
    command("worker", "Serve the window", [this] { return run_worker(path_); })
        .group("")
        ->add_option("FOLDER", path_)
        ->required();
  }

  int run(int count, char** words) {
    try {
      program_.parse(count, words);
    } catch (const CLI::Success& done) {
      return program_.exit(done);
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    return chosen_();
  }

 private:
  CLI::App& command(const std::string& name, const std::string& help, const std::function<int()>& action) {
    return *program_.add_subcommand(name, help)->footer("")->callback([this, name, action] {
      request_.command = name == "record" ? "record -o " + words::shell_word(path_) : name;
      chosen_ = action;
    });
  }

  CLI::App& with_input(const std::string& name, const std::string& help, const std::function<int()>& action) {
    CLI::App& added = command(name, help, action);
    add_request_flags(added, request_);
    return added;
  }

  void add_json_flag(CLI::App& subcommand) { subcommand.add_flag("--json", json_, "Print JSON"); }

  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    const std::vector<std::string> extras = program_.remaining(true);
    const std::vector<CLI::App*> parsed = program_.get_subcommands();
    std::vector<std::string> known;
    if (parsed.empty() && !extras.empty()) {
      for (const CLI::App* other :
           program_.get_subcommands([](const CLI::App* app) { return !app->get_group().empty(); })) {
        known.push_back(other->get_name());
      }
      if (extras.front().find('.') != std::string::npos) {
        return fmt::format("a command must come first, as in: warpwalk open {}",
                           words::shell_word(extras.front()));
      }
      return fmt::format("there is no command '{}'{}", extras.front(),
                         words::suggestion(extras.front(), known));
    }
    const std::string name = parsed.empty() ? "warpwalk" : "warpwalk " + parsed.front()->get_name();
    if (extras.empty()) return fmt::format("{}; see `{} --help`", error.what(), name);
    const std::string& extra = extras.front();
    if (!extra.starts_with('-')) {
      return fmt::format(
          "`{}` did not expect '{}'. Each value needs its own flag, and quotes if it has spaces", name,
          extra);
    }
    for (const CLI::Option* option : parsed.front()->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
    const std::string flag = extra.substr(0, extra.find('='));
    return fmt::format("`{}` has no flag {}{}", name, flag, words::suggestion(flag, known));
  }

  CLI::App program_{"Trace a CUDA kernel on the GPU or the CPU, and step through it.", "warpwalk"};
  std::function<int()> chosen_ = run_welcome;
  Request request_;
  std::string view_;
  std::string path_;
  std::vector<std::string> whole_buffers_;
  bool json_ = false;
};

int run(int count, char** words) {
  try {
    const int status = CommandLine().run(count, words);
    if (!std::cout.flush()) throw InputError("the results could not be written to standard output");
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
