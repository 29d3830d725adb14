#include "app/cli/flags/flags.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <limits>

#include "kernels/base/words.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "messages/commands.hpp"
#include "messages/expected.hpp"

namespace warpwalk::flags {
namespace {

devices::DeviceChoice parse_device(const std::string& text) {
  const std::string word = words::lower_case(text);
  if (word == "auto") return devices::DeviceChoice::automatic;
  if (word == "gpu") return devices::DeviceChoice::gpu;
  if (word == "cpu") return devices::DeviceChoice::cpu;
  spec::InputValue{"--device", text}.fail(msg::bad_device());
}

std::uint32_t parse_count(const spec::InputValue& given, std::string_view unit) {
  const std::int64_t count = given.integer({});
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (count < 1 || count > most) given.fail(msg::bad_count(most, unit));
  return static_cast<std::uint32_t>(count);
}

std::uint64_t parse_budget(const std::string& text) {
  std::string digits = words::lower_case(text);
  if (digits.ends_with("ib")) digits.erase(digits.size() - 2);
  if (digits.ends_with('b')) digits.pop_back();
  const std::size_t unit =
      digits.empty() ? std::string_view::npos : std::string_view("kmg").find(digits.back());
  if (unit != std::string_view::npos) digits.pop_back();
  const std::optional<spec::Number> amount = spec::parse_number(words::trim(digits));
  const double scale =
      unit == std::string_view::npos ? 1 : static_cast<double>(std::uint64_t{1024} << (10 * unit));
  const bool is_size = amount && amount->real >= 0 && amount->real * scale <= 0x1p48;
  if (!is_size) spec::InputValue{"--record-budget", text}.fail(msg::bad_size());
  return static_cast<std::uint64_t>(amount->real * scale);
}

void add_setting(spec::Request& request, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) spec::InputValue{"--set", text}.fail(msg::bad_setting());
  request.settings[std::string(words::trim(text.substr(0, equals)))] = spec::InputValue{"--set", text}.blame(
      [&] { return spec::evaluate_integer(text.substr(equals + 1), {}); });
}

spec::LaunchArgument parse_argument(const spec::InputValue& flag, const Message& usage) {
  const std::string& text = flag.text;
  const std::size_t equals = text.find('=');
  const std::string name(words::trim(std::string_view(text).substr(0, equals)));
  if (equals == std::string::npos || name.empty()) flag.fail(usage);
  return {name, text.substr(equals + 1)};
}

// A command from a slide has its dashes and quotes changed. A file's name may well hold such characters.
void refuse_pasted_word(const std::string& word, const Files* files) {
  const std::vector<compiler::StrayCharacter> strays = compiler::find_stray_characters(word);
  if (strays.empty() || strays[0].offset != 0 || !strays[0].plain || (files != nullptr && files->has(word)))
    return;
  throw InputError(msg::stray_in_command(word, strays[0].name));
}

using Take = std::function<void(const std::string&)>;

CLI::Option* add_flag(CLI::App& command, const std::string& name, const std::string& value,
                      const std::string& help, const Take& take) {
  const auto take_all = [take, name](const CLI::results_t& given) {
    for (const std::string& text : given) {
      // A script's unset variable must not pass for the default.
      if (text.empty()) throw InputError(msg::empty_flag(name));
      take(text);
    }
    return true;
  };
  return command.add_option(name, take_all, help)->type_name(value);
}

Take store_in(std::string& place) {
  return [&place](const std::string& text) { place = text; };
}

Take append_to(std::vector<std::string>& place) {
  return [&place](const std::string& text) { place.push_back(text); };
}

void add_expected_flags(CLI::App& command, spec::ExpectedSpec& expected) {
  add_flag(command, "--expect", "NAME=VALUE", "What a buffer should hold in the end, written as for --arg",
           [&](const std::string& text) {
             expected.values.push_back(parse_argument({"--expect", text}, msg::bad_expect_flag()));
           })
      ->take_all();
  add_flag(command, "--tolerance", "SHARE",
           "How far a floating result may be off, such as 1e-5; or absolute=A,relative=R",
           store_in(expected.tolerance));
  add_flag(command, "--against", "INPUT", "Expect what this kernel gives for the same arguments",
           store_in(expected.against));
  add_flag(command, "--against-kernel", "NAME", "That kernel's name; with no --against, in the same file",
           store_in(expected.kernel));
  add_flag(command, "--against-grid", "X[,Y[,Z]]", "Its grid, if that is another", store_in(expected.grid));
  add_flag(command, "--against-block", "X[,Y[,Z]]", "Its block, likewise", store_in(expected.block));
}

// The library's own words for a flag with too few or too many values are hard to follow.
Message cause_of(const CLI::ParseError& error, const CLI::App& command) {
  std::string text = error.what();
  const CLI::Option* flag = command.get_option_no_throw(text.substr(0, text.find(':')));
  if (flag == nullptr || error.get_name() != "ArgumentMismatch") return text;
  return msg::flag_misused(flag->get_name(), text.ends_with("missing"));
}

std::string flag_of(const std::string& word) { return word.substr(0, word.find('=')); }

std::vector<std::string> flag_names(const CLI::App& command) {
  std::vector<std::string> known;
  for (const CLI::Option* option : command.get_options()) {
    // A hidden flag has no name to show.
    if (option->nonpositional() && !option->get_name().empty()) known.push_back(option->get_name());
  }
  return known;
}

}  // namespace

void add_request_flags(CLI::App& command, spec::Request& request) {
  add_flag(command, "INPUT", "",
           "A source file (.cu, .hip, .cl), launch file (.json), trace (.wwt) or catalog name",
           store_in(request.input))
      ->required();
  add_flag(command, "SOURCES", "", "A whole program's other source files. Its own arguments follow --",
           append_to(request.more_sources))
      ->expected(0, CLI::detail::expected_max_vector_size)
      ->allow_extra_args();
  add_flag(command, "--set", "NAME=VALUE", "A parameter of a launch file or catalog kernel",
           [&](const std::string& text) { add_setting(request, text); })
      ->take_all();
  spec::LaunchSpec& launch = request.launch;
  add_flag(command, "--kernel", "NAME", "Which kernel; 'fold<int,64>' instantiates a template",
           store_in(launch.kernel));
  add_flag(command, "--grid", "X[,Y[,Z]]", "Blocks in the grid (default 1)", store_in(launch.grid));
  add_flag(command, "--block", "X[,Y[,Z]]", "Threads in a block", store_in(launch.block));
  add_flag(command, "--shared", "BYTES", "Dynamic shared memory", store_in(launch.shared));
  add_flag(command, "--arg", "NAME=VALUE",
           "A number, or zeros(N) ones(N) fill(N,V) iota(N) random(N) uninit(N) [1,2,3] @file.csv @file.npy",
           [&](const std::string& text) {
             launch.arguments.push_back(parse_argument({"--arg", text}, msg::bad_arg_flag()));
           })
      ->take_all();
  add_expected_flags(command, launch.expected);
  add_flag(command, "-D", "NAME[=VALUE]", "Define a macro", append_to(request.defines))->take_all();
  add_flag(command, "-I", "DIR", "Look for headers there too", append_to(request.include_folders))
      ->take_all();
  add_flag(command, "--device", "auto|gpu|cpu", "auto takes a GPU if one works",
           [&](const std::string& text) { request.device = parse_device(text); });
  add_flag(command, "--schedule", "ORDER",
           "Use the CPU device, in this order: forward, reverse, serial, serial-reverse or a seed",
           [&](const std::string& text) { request.schedule = spec::read_schedule({"--schedule", text}); });
  add_flag(command, "--step-limit", "N", "Loop iterations after which a thread counts as stuck",
           [&](const std::string& text) {
             request.step_limit = parse_count({"--step-limit", text}, "iterations");
           });
  add_flag(command, "--record-budget", "SIZE",
           fmt::format("Memory for the threads' records (default {}M); for all of a program's trace (1G)",
                       devices::RunOptions{}.record_budget >> 20),
           [&](const std::string& text) { request.record_budget = parse_budget(text); });
  command.add_flag_callback(
      "--as-written", [&] { request.counting = spec::Counting::as_written; },
      "Count costs in the code as written, as lessons do, and not in its optimised build");
  add_flag(command, "--time-limit", "SECONDS", "End a whole program after so long, and keep its trace",
           [&](const std::string& text) {
             request.time_limit_s = parse_count({"--time-limit", text}, "seconds");
           });
}

void add_list(CLI::App& command, const char* name, const char* value, std::vector<std::string>& values,
              const char* help) {
  command.add_option(name, values, help)->type_name(value)->allow_extra_args(false);
}

void add_card_flag(CLI::App& command, spec::Request& request) {
  add_flag(command, "--card", "NAME",
           "The card to estimate for, or its file; by default the GPU in use, or h100",
           store_in(request.card));
}

void add_host_code_flag(CLI::App& command, bool& runs_host_code) {
  command.add_flag("--run-host-code", runs_host_code, "Let a lesson's whole programs run, with your rights");
}

void add_check_flags(CLI::App& command, CheckOptions& options, bool& runs_host_code) {
  command.add_flag("--json", options.json, "Print JSON");
  add_host_code_flag(command, runs_host_code);
  add_list(command, "--buffer", "NAME", options.whole_buffers, "Give all of this buffer, however long");
  command.add_option("--junit", options.junit, "Also write the findings as JUnit XML")->type_name("FILE");
  command.add_flag("--costs", options.costs, "Also print what each line costs");
  add_list(command, "--origin", "ELEMENT", options.origins, "Say where this element's last value came from");
}

Message explain(const CLI::ParseError& error, const CLI::App& command,
                const std::vector<std::string>& extras) {
  const std::string name = "warpwalk " + command.get_name();
  if (extras.empty()) return msg::see_help(cause_of(error, command), name);
  const std::string& extra = extras.front();
  if (extra.starts_with('-')) return msg::no_such_flag(name, flag_of(extra), flag_names(command));
  if (command.get_option_no_throw("INPUT") == nullptr) return msg::takes_no_input(name);
  return msg::unexpected_word(name, extra);
}

std::vector<std::string> take_program_arguments(std::vector<std::string>& typed, const Files* files) {
  const auto mark = std::ranges::find(typed, "--");
  std::vector<std::string> arguments(mark == typed.end() ? mark : mark + 1, typed.end());
  typed.erase(mark, typed.end());
  for (const std::string& word : typed) {
    refuse_pasted_word(word, files);
    if (word.starts_with("-rdc") || word.starts_with("--relocatable-device-code") || word == "-dc")
      throw InputError(msg::rdc_flag(word));
  }
  return arguments;
}

spec::Request parse_request(const std::string& input, const std::vector<std::string>& flags) {
  spec::Request request;
  CLI::App command;
  command.set_help_flag();
  add_request_flags(command, request);
  std::vector<std::string> last_first = flags;
  request.program_arguments = take_program_arguments(last_first, nullptr);
  std::ranges::reverse(last_first);
  last_first.push_back(input);
  try {
    command.parse(last_first);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> extras = command.remaining();
    if (extras.empty()) throw InputError(cause_of(error, command));
    throw InputError(msg::no_such_launch_flag(flag_of(extras.front()), flag_names(command)));
  }
  return request;
}

CheckCommand parse_check(std::vector<std::string> typed, const Files& files) {
  CheckCommand parsed;
  bool runs_host_code = false;
  CLI::App command("", "check");
  add_request_flags(command, parsed.request);
  add_check_flags(command, parsed.options, runs_host_code);
  parsed.request.command = command.get_name();
  parsed.request.program_arguments = take_program_arguments(typed, &files);
  std::ranges::reverse(typed);
  try {
    command.parse(typed);
  } catch (const CLI::Success&) {
    throw InputError(msg::only_command_has("--help"));
  } catch (const CLI::ParseError& error) {
    throw InputError(explain(error, command, command.remaining()));
  }
  if (!parsed.options.junit.empty()) throw InputError(msg::only_command_has("--junit"));
  if (runs_host_code) throw InputError(msg::only_command_has("--run-host-code"));
  return parsed;
}

std::vector<std::string> split_words(std::string_view line) {
  spec::ShellWords split = spec::shell_words(line);
  if (split.open_quote != 0)
    throw InputError(msg::open_quote(std::string(1, split.open_quote), split.words.back()));
  return std::move(split.words);
}

}  // namespace warpwalk::flags
