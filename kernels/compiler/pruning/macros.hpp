// What the user's macros may expand to. Where one name has several definitions, all of them count.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::pruning {

using compiler::Token;
using compiler::TokenSpan;
using Words = std::set<std::string_view>;

class Macros {
 public:
  // Ignores all but a #define.
  void read(TokenSpan directive);

  [[nodiscard]] bool contains(std::string_view name) const { return macros_.contains(name); }

  // Whether a use of it needs no semicolon, since it ends in one or in a brace.
  [[nodiscard]] bool stands_alone(std::string_view name) const;

  // Adds `name`, and every name that it may expand to.
  void add_expansion(std::string_view name, Words& words) const;

 private:
  struct Macro {
    Words names;
    bool stands_alone = false;
  };

  std::map<std::string_view, Macro> macros_;
};

// What -D makes of NAME or NAME=VALUE.
std::string define_line(const std::string& define);

// It is included after the compiler's own headers, which the usual -D T=float would break.
constexpr const char* defines_name = "warpwalk_defines.h";
SourceFile defines_header(const std::vector<std::string>& defines);

}  // namespace warpwalk::pruning
