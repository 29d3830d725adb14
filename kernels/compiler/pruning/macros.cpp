#include "kernels/compiler/pruning/macros.hpp"

namespace warpwalk::pruning {

std::string define_line(const std::string& define) {
  const std::size_t equals = define.find('=');
  return "#define " + define.substr(0, equals) + ' ' +
         (equals == std::string::npos ? "1" : define.substr(equals + 1)) + '\n';
}

SourceFile defines_header(const std::vector<std::string>& defines) {
  SourceFile header{defines_name};
  for (const std::string& define : defines) {
    if (define.starts_with(compiler::local_size_lead)) continue;
    header.text += "#undef " + define.substr(0, define.find_first_of("(=")) + '\n' + define_line(define);
  }
  return header;
}

void Macros::read(TokenSpan directive) {
  if (directive.size() < 3 || directive[1] != "define") return;
  Macro& macro = macros_[directive[2].text];
  for (const Token& token : directive.subspan(3)) {
    if (token.is_name()) macro.names.insert(token.text);
  }
  const Token& last = directive.back();
  if (last == ";" || last == "{" || last == "}") macro.stands_alone = true;
}

bool Macros::stands_alone(std::string_view name) const {
  const auto found = macros_.find(name);
  return found != macros_.end() && found->second.stands_alone;
}

void Macros::add_expansion(std::string_view name, Words& words) const {
  const auto found = macros_.find(name);
  if (!words.insert(name).second || found == macros_.end()) return;
  for (const std::string_view inner : found->second.names) add_expansion(inner, words);
}

}  // namespace warpwalk::pruning
