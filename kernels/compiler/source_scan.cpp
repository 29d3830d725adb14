#include "kernels/compiler/source_scan.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/compiler/tokens.hpp"
#include "messages/devices.hpp"

namespace warpwalk::compiler {

Language language_of(const SourceFile& source) {
  const auto includes_hip = [](const std::vector<Token>& directive) {
    return directive[1] == "include" && text_of(directive).find("hip/hip_runtime") != std::string_view::npos;
  };
  const Language named = base::language_of(source.name);
  return named == Language::cuda && std::ranges::any_of(tokenise(source.text).directives, includes_hip)
             ? Language::hip
             : named;
}

bool defines_main(std::string_view source) {
  if (source.find("main") == std::string_view::npos) return false;
  const std::vector<Token> code = tokenise(source).code;
  for (std::size_t at = 1; at + 1 < code.size(); ++at) {
    if (code[at] != "main" || code[at + 1] != "(" || code[at].depth > 0) continue;
    // The return type may have any name, as in `int32_t main()`.
    if (!code[at - 1].is_name()) continue;
    bool is_device_code = false;
    for (std::size_t k = at; k-- > 0 && code[k] != ";" && code[k] != "}";)
      is_device_code |= code[k] == "__global__" || code[k] == "__device__";
    if (is_device_code) continue;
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

void check_nesting(const SourceFile& file) {
  // The C++ standard asks compilers to take this many.
  constexpr int deepest = 256;
  int depth = 0;
  for (const Token& token : tokenise(file.text).code) {
    if (token == "(" || token == "[") ++depth;
    if ((token == ")" || token == "]") && depth > 0) --depth;
    if (token == ";") depth = 0;  // Both sides of an #if may have opened one.
    if (depth + token.depth <= deepest) continue;
    throw InputError(file.name, token.line, msg::brackets_too_deep(deepest));
  }
}

}  // namespace warpwalk::compiler
