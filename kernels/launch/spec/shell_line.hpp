// Lines as a shell reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/request.hpp"

namespace warpwalk::spec {

struct ShellWords {
  std::vector<std::string> words;
  char open_quote = 0;  // If the last word never closes one.
};

// Quotes and backslashes act as in a shell. Nothing is expanded.
ShellWords shell_words(std::string_view line);

// The flags that give this launch: "--kernel k --grid 2 --block 64 --arg 'x=iota(128)'".
std::string launch_line(const LaunchSpec& launch);

}  // namespace warpwalk::spec
