// Characters that slides and web pages put in place of those that were typed: curly quotes, dashes and odd
// spaces. They do no harm in comments and strings, which are passed over.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::compiler {

struct StrayCharacter {
  std::size_t offset = 0;
  std::size_t size = 0;
  int line = 0;
  int column = 0;                    // In characters, from 1.
  std::string name;                  // "an en dash (U+2013)".
  std::optional<std::string> plain;  // What it stands for, if that is known. Empty for an invisible one.
};

std::vector<StrayCharacter> find_stray_characters(std::string_view source);

// Each that stands for plain text is replaced by it.
std::string with_plain_characters(std::string source);

// Where such characters caused the compiler's errors, they are named in place of those.
std::vector<Diagnostic> blame_stray_characters(std::vector<Diagnostic> errors,
                                               const std::vector<SourceFile>& files);

}  // namespace warpwalk::compiler
