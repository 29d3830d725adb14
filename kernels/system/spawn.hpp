// Starting another program, with no shell.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernels/system/descriptor.hpp"

namespace warpwalk::system {

// Each of the process's children gets as much again. 0 for no limit.
struct ProcessLimits {
  std::uint64_t processor_seconds = 0;
  std::uint64_t data_bytes = 0;
};

// On this process, which then leaves no core file. A lower limit that it has already stays.
void impose(const ProcessLimits& limits);

struct Spawn {
  std::filesystem::path program;
  std::vector<std::string> words;                // With the name that it is to know itself by.
  std::filesystem::path folder;                  // Empty for ours.
  std::vector<std::pair<int, int>> descriptors;  // One of ours, and its number there.
  bool keeps_input = false;                      // Otherwise its standard input is empty.
  bool has_own_group = false;                    // So that Ctrl+C does not reach it.
  std::optional<ProcessLimits> limits;
  std::vector<std::string> variables;  // NAME=VALUE, in place of ours of those names.
};

// words[0] with its arguments.
Spawn command_in(const std::filesystem::path& folder, const std::vector<std::string>& words);

// These throw InputError.
pid_t spawn(const Spawn& request);
std::pair<Descriptor, Descriptor> connected_pair();
std::pair<Descriptor, Descriptor> reading_and_writing_ends();

// As waitpid() gives it.
int wait_status(pid_t process);

}  // namespace warpwalk::system
