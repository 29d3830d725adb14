// The flags that every command with an INPUT shares, and those of `check`, which also runs in a browser.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/base/message.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/launch/spec/shell_line.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own, whose header is slow to compile.
class App;
class ParseError;
}  // namespace CLI

namespace warpwalk::flags {

struct CheckOptions {
  bool json = false;
  std::vector<std::string> whole_buffers;  // To be given in full, however long.
  std::string junit;                       // The file to write, if any.
  bool costs = false;
  std::vector<std::string> origins;  // Cells whose values are to be followed back.
};

// Parsing the command then fills the variables, which must outlive it.
void add_request_flags(CLI::App& command, spec::Request& request);
void add_check_flags(CLI::App& command, CheckOptions& options, bool& runs_host_code);
void add_card_flag(CLI::App& command, spec::Request& request);
void add_host_code_flag(CLI::App& command, bool& runs_host_code);
// A flag that may be repeated, with one value each time.
void add_list(CLI::App& command, const char* name, const char* value, std::vector<std::string>& values,
              const char* help);

// Why `warpwalk COMMAND` refused its words. `extras` are those that it had no place for.
Message explain(const CLI::ParseError& error, const CLI::App& command,
                const std::vector<std::string>& extras);

// Removes `--` and what follows it, and gives the latter. Throws InputError for a mode of nvcc's that we
// lack, and for a word that starts with a slide's dash or quote, unless it names one of `files`.
std::vector<std::string> take_program_arguments(std::vector<std::string>& typed, const Files* files);

// The rest throw InputError.

// As if the words had followed the input on a command line: {"--grid", "2", "--arg", "x=iota(8)"}.
spec::Request parse_request(const std::string& input, const std::vector<std::string>& flags);

struct CheckCommand {
  spec::Request request;
  CheckOptions options;
};

// What follows `warpwalk check`, for a caller that takes only the JSON of a run.
CheckCommand parse_check(std::vector<std::string> typed, const Files& files);

// As a shell would.
std::vector<std::string> split_words(std::string_view line);
using spec::launch_line;

}  // namespace warpwalk::flags
