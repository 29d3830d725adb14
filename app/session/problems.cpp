#include "app/session/problems.hpp"

#include <algorithm>

namespace warpwalk::session {
namespace {

constexpr std::size_t longest_quotation = 400;

std::string quoted_line(const Diagnostic& diagnostic, const Files& files) {
  if (diagnostic.line <= 0 || !files.is_file(diagnostic.file)) return {};
  std::string text;
  try {
    text = files.source(diagnostic.file);
  } catch (const InputError&) {
    return {};  // The error is clear enough without its line.
  }
  std::size_t start = 0;
  for (int line = 1; line < diagnostic.line; ++line) {
    start = text.find('\n', start);
    if (start == std::string::npos) return {};
    ++start;
  }
  start = std::min(text.find_first_not_of(" \t", start), text.size());
  text = text.substr(start, std::min(text.find_first_of("\r\n", start) - start, longest_quotation));
  std::ranges::replace(text, '\t', ' ');
  return text;
}

}  // namespace

std::vector<Problem> quoted_problems(const std::vector<Diagnostic>& errors, const Files& files) {
  std::vector<Problem> problems;
  problems.reserve(errors.size());
  for (const Diagnostic& error : errors) problems.push_back({error, quoted_line(error, files)});
  return problems;
}

}  // namespace warpwalk::session
