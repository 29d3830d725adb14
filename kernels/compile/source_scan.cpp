#include "kernels/compile/source_scan.hpp"

#include <algorithm>

#include "kernels/compile/tokens.hpp"

namespace warpwalk {

bool defines_main(std::string_view source) {
  if (source.find("main") == std::string_view::npos) return false;
  const std::vector<Token> code = tokenise(source).code;
  for (std::size_t at = 1; at + 1 < code.size(); ++at) {
    if (code[at] != "main" || code[at + 1] != "(" || code[at].depth > 0) continue;
    if (code[at - 1] != "int" && code[at - 1] != "auto" && code[at - 1] != "void") continue;
    if (at > 1 && (code[at - 2] == "__global__" || code[at - 2] == "__device__")) continue;
    std::size_t next = closing_bracket(code, at + 1);
    while (next < code.size() && code[next] != "{" && code[next] != ";") ++next;
    if (next < code.size() && code[next] == "{") return true;
  }
  return false;
}

bool launches_a_kernel(std::string_view source) {
  constexpr std::string_view mark = "<<<";
  return source.find(mark) != std::string_view::npos &&
         std::ranges::count(tokenise(source).code, mark, &Token::text) != 0;
}

}  // namespace warpwalk
