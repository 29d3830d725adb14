#include "kernels/run/compiler_warnings.hpp"

#include <algorithm>

#include "kernels/compiler/tokens.hpp"

namespace warpwalk::run {
namespace {

constexpr std::string_view wild_subscript = "subscript out of range";

// None if the warning is about no file of the user's.
std::optional<Place> place_of(const Diagnostic& warning, const compiler::Compiled& compiled) {
  const auto file = std::ranges::find(compiled.files, warning.file, &SourceFile::name);
  if (file == compiled.files.end()) return std::nullopt;
  return Place{static_cast<std::uint32_t>(file - compiled.files.begin()),
               static_cast<std::uint32_t>(warning.line)};
}

// What the message has in quotes. Empty unless it says `phrase`.
std::string subject_of(const Diagnostic& warning, std::string_view phrase) {
  const std::string& said = warning.message.value;
  const std::size_t start = said.find('"');
  if (start == std::string::npos || said.find(phrase) == std::string::npos) return "";
  return said.substr(start + 1, said.find('"', start + 1) - start - 1);
}

// A warning has the line of the variable, but the line table only that on which its statement starts.
int first_line_of_statement(const SourceFile& file, int line, std::string_view variable) {
  const std::vector<compiler::Token> code = compiler::tokenise(file.text).code;
  int start = line;
  std::size_t next_statement = 0;
  for (std::size_t k = 0; k < code.size() && code[k].line <= line; ++k) {
    if (k == next_statement) start = code[k].line;
    if (code[k].line == line && code[k] == variable) break;
    if (code[k] == ";" || code[k] == "{" || code[k] == "else" || (code[k] == "}" && k == next_statement))
      next_statement = k + 1;
    if ((code[k] == "if" || code[k] == "while") && k + 1 < code.size() && code[k + 1] == "(")
      next_statement = compiler::closing_bracket(code, k + 1) + 1;
  }
  return start;
}

}  // namespace

std::vector<lower::UnsetUse> unset_uses(const compiler::Compiled& compiled) {
  std::vector<lower::UnsetUse> uses;
  for (const Diagnostic& warning : compiled.warnings) {
    const std::string name = subject_of(warning, "is used before its value is set");
    const std::optional<Place> place = place_of(warning, compiled);
    if (name.empty() || !place) continue;
    const int start = first_line_of_statement(compiled.files[place->file], warning.line, name);
    uses.push_back({{place->file, static_cast<std::uint32_t>(start)}, *place, name});
  }
  return uses;
}

std::vector<std::string> missing_returns(const compiler::Compiled& compiled) {
  std::vector<std::string> names;
  for (const Diagnostic& warning : compiled.warnings) {
    // "f", "Box<T>::f(int) [with T=int]", "lambda [](int)->int".
    const std::string function = subject_of(warning, "missing return statement");
    const std::vector<compiler::Token> code = compiler::tokenise(function).code;
    std::string name;
    for (std::size_t k = 0; k < code.size() && code[k] != "(" && code[k] != "[" && name != "operator"; ++k) {
      if (code[k].is_name()) name = code[k].text;
      if (code[k] == "<") k = compiler::closing_bracket(code, k);
    }
    if (!name.empty()) names.push_back(function.starts_with("lambda [") ? "operator" : name);
  }
  return names;
}

std::vector<Place> zero_divisors(const compiler::Compiled& compiled) {
  std::vector<Place> places;
  for (const Diagnostic& warning : compiled.warnings) {
    const std::string& said = warning.message.value;
    if (!said.ends_with("division by zero") && !said.ends_with(R"("%" is zero)")) continue;
    if (const std::optional<Place> place = place_of(warning, compiled)) places.push_back(*place);
  }
  return places;
}

std::vector<Place> wild_subscripts(const compiler::Compiled& compiled) {
  std::vector<Place> places;
  for (const Diagnostic& warning : compiled.warnings) {
    const std::string& said = warning.message.value;
    if (said != wild_subscript && said != "pointer points outside of underlying object") continue;
    if (const std::optional<Place> place = place_of(warning, compiled)) places.push_back(*place);
  }
  return places;
}

bool is_for_the_user(const Diagnostic& warning) { return warning.message.value != wild_subscript; }

}  // namespace warpwalk::run
