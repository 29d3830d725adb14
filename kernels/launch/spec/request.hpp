// What a user asks to have run, much as it was typed. The command line, the window and the worker share it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/device/device.hpp"
#include "kernels/run/devices.hpp"

namespace warpwalk {

// The launch of a source file. Each is empty if its flag was not given.
struct LaunchFlags {
  std::string kernel;
  std::string grid;
  std::string block;
  std::string shared;
  std::vector<std::string> arguments;  // NAME=VALUE.

  bool operator==(const LaunchFlags&) const = default;
};

struct Request {
  std::string input;                            // A source file, launch file, trace or catalog name.
  std::map<std::string, std::string> settings;  // --set: a launch file's parameters, by name.
  LaunchFlags launch;
  std::vector<std::string> defines;  // NAME or NAME=VALUE.
  std::vector<std::string> include_folders;
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<Schedule> schedule;  // Giving one chooses the CPU device.
  std::uint32_t step_limit = RunOptions{}.step_limit;
  std::optional<std::uint64_t> record_budget;
  std::string command = "open";  // What follows "warpwalk" in a command that a message offers to copy.
  std::optional<std::string> source_text;  // Unsaved edits, compiled in place of what the source file holds.

  // For a whole program.
  std::vector<std::string> more_sources;
  std::vector<std::string> program_arguments;
  std::uint32_t time_limit_s = 0;  // 0 for none.
};

}  // namespace warpwalk
