// The flags that every command with an INPUT shares.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/spec/request.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own, whose header is slow to compile.
class App;
}

namespace warpwalk::flags {

// Parsing the command then fills `request`, which must outlive it.
void add_request_flags(CLI::App& command, spec::Request& request);

// As if the words had followed the input on a command line: {"--grid", "2", "--arg", "x=iota(8)"}.
// Throws InputError.
spec::Request parse_request(const std::string& input, const std::vector<std::string>& flags);

// Removes `--` and what follows it, and gives the latter. Throws InputError for a mode of nvcc's that we
// lack, and for a word that starts with a slide's dash or quote.
std::vector<std::string> take_program_arguments(std::vector<std::string>& typed);

}  // namespace warpwalk::flags
