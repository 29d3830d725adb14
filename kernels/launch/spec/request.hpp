// What a user asks to have run, from whichever front end.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/devices/device.hpp"
#include "kernels/launch/spec/expression.hpp"

namespace warpwalk::spec {

struct LaunchArgument {
  std::string name;
  std::string value;

  bool operator==(const LaunchArgument&) const = default;
};

// The right results: given, or taken from a reference kernel. Each text is empty if it was not given.
struct ExpectedSpec {
  std::vector<LaunchArgument> values;
  std::string tolerance;
  std::string against;  // A source file, launch file or catalog name.
  std::string kernel;   // These are the reference's, where they differ.
  std::string grid;
  std::string block;

  bool operator==(const ExpectedSpec&) const = default;
};

// The launch of a source file. Sizes and values are formulas, and each is empty if it was not given.
struct LaunchSpec {
  std::string kernel;
  std::string grid;
  std::string block;
  std::string shared;
  std::vector<LaunchArgument> arguments;
  ExpectedSpec expected;  // A launch file takes this too.

  [[nodiscard]] bool is_given() const { return *this != LaunchSpec{.expected = expected}; }
  bool operator==(const LaunchSpec&) const = default;
};

enum class Estimating : std::uint8_t { no, also, only };

// Which build the costs are counted in. The optimised one is needed to judge a note on a cost.
enum class Counting : std::uint8_t { as_written, optimised_if_needed, optimised };

struct Request {
  std::string input;     // A source file, launch file, trace or catalog name.
  NamedValues settings;  // A launch file's parameters, by name.
  LaunchSpec launch;
  std::vector<std::string> defines;  // NAME or NAME=VALUE.
  std::vector<std::string> include_folders;
  devices::DeviceChoice device = devices::DeviceChoice::automatic;
  std::optional<devices::Schedule> schedule;  // Giving one chooses the CPU device.
  std::uint32_t step_limit = devices::RunOptions{}.step_limit;
  std::optional<std::uint64_t> record_budget;
  std::string command = "open";  // What follows "warpwalk" in a command that a message offers to copy.
  std::optional<std::string> source_text;  // Unsaved edits, compiled in place of what the source file holds.
  std::string
      card;  // To estimate for: a shipped card's name, or a file. Empty for the GPU in use, or else h100.
  Counting counting = Counting::optimised_if_needed;

  // For a whole program.
  std::vector<std::string> more_sources;
  std::vector<std::string> program_arguments;
  std::uint32_t time_limit_s = 0;   // 0 for none.
  bool keeps_every_launch = false;  // While the record budget lasts, however often one is repeated.
  // Whether the trace is to hold an estimate. With `only`, large launches are estimated and not run.
  Estimating estimating = Estimating::no;

  bool operator==(const Request&) const = default;
};

// Whether it gives a launch, expected results, macros or include folders.
inline bool has_build_flags(const Request& request) {
  return request.launch != LaunchSpec{} || !request.defines.empty() || !request.include_folders.empty();
}

}  // namespace warpwalk::spec
