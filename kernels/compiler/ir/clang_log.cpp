#include "kernels/compiler/ir/clang_log.hpp"

#include "kernels/compiler/text.hpp"
#include "messages/clang.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::ir {
namespace {

struct Logged {
  std::string file;  // Empty if it concerns no file of the user's.
  int line = 0;
  std::string said;
};

// "FILE:LINE: KIND: WORDS". One about a header of ours takes the place of its first note in the user's code.
std::vector<Logged> logged_as(std::string_view kind, std::string_view log, const ClangJob& job) {
  std::vector<Logged> all;
  bool lacks_place = false;
  while (!log.empty()) {
    const std::string_view line = compiler::take_line(log);
    const std::size_t start =
        std::min({line.find("error: "), line.find("warning: "), line.find("note: "), line.size()});
    const std::string_view rest = line.substr(start);
    if (rest.empty() || compiler::contains(rest, "too many errors emitted")) continue;
    if (!rest.starts_with("note: ")) lacks_place = rest.starts_with(kind);
    if (rest.starts_with(kind)) all.push_back({.said = std::string(rest.substr(rest.find(' ') + 1))});
    for (const SourceFile& file : job.user_files) {
      if (!lacks_place || !line.starts_with(file.name + ':')) continue;
      std::string_view number = line.substr(file.name.size() + 1);
      all.back().file = file.name;
      all.back().line = compiler::take_number(number);
      lacks_place = false;
    }
  }
  return all;
}

std::string function_ending_at(const Logged& place, const Module& module) {
  for (const auto& [symbol, function] : module.functions) {
    if (function.blocks.empty()) continue;
    const Node& end = module.metadata.at(function.blocks.back().instructions.back().location);
    if (std::cmp_equal(end.number("line"), place.line) && module.metadata.file_of(end) == place.file)
      return module.metadata.at(function.debug).text("name");
  }
  return "";
}

void add_once(std::vector<Diagnostic>& all, Diagnostic diagnostic) {
  if (std::ranges::count(all, diagnostic) == 0) all.push_back(std::move(diagnostic));
}

}  // namespace

std::vector<Diagnostic> errors_in(std::string_view log, const ClangJob& job) {
  std::vector<Diagnostic> errors;
  const std::string& source = job.user_files[0].name;
  for (const Logged& error : logged_as("error: ", log, job)) {
    const std::string& said = error.said;
    const bool lacks_header = said.starts_with('\'') && compiler::contains(said, "' file not found");
    add_once(errors,
             {error.file.empty() ? source : error.file, error.line,
              lacks_header ? msg::clang_lacks_header(said.substr(1, said.find("' file not found") - 1))
                           : Message(said)});
  }
  if (errors.empty()) errors.push_back({source, 0, msg::compiler_failed(log)});
  return errors;
}

std::vector<Diagnostic> warnings_in(std::string_view log, const ClangJob& job, const Module& module) {
  std::vector<Diagnostic> warnings;
  for (const Logged& warning : logged_as("warning: ", log, job)) {
    std::string said = warning.said.substr(0, warning.said.rfind(" [-W"));
    if (warning.said.ends_with("[-Wdivision-by-zero]")) said = "division by zero";
    if (warning.said.ends_with("[-Wreturn-type]")) {
      said = fmt::format("missing return statement at end of non-void function \"{}\"",
                         function_ending_at(warning, module));
    }
    if (!warning.file.empty()) add_once(warnings, {warning.file, warning.line, Message(said)});
  }
  return warnings;
}

}  // namespace warpwalk::ir
