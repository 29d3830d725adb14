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
  std::vector<Diagnostic> places;  // Its own, then each instantiation that led there.
  bool is_in_instance = false;
};

// "FILE:LINE: KIND: WORDS". One about a header of ours takes the place of its first note in the user's code.
std::vector<Logged> logged_as(std::string_view kind, std::string_view log, const ClangJob& job) {
  std::vector<Logged> all;
  bool is_wanted = false;
  while (!log.empty()) {
    const std::string_view line = compiler::take_line(log);
    const std::size_t start =
        std::min({line.find("error: "), line.find("warning: "), line.find("note: "), line.size()});
    const std::string_view rest = line.substr(start);
    if (rest.empty() || compiler::contains(rest, "too many errors emitted")) continue;
    if (!rest.starts_with("note: ")) is_wanted = rest.starts_with(kind);
    if (rest.starts_with(kind)) all.push_back({.said = std::string(rest.substr(rest.find(' ') + 1))});
    if (!is_wanted) continue;
    Logged& last = all.back();
    last.is_in_instance = last.is_in_instance || line.starts_with(instance_file);
    if (!last.places.empty() && !rest.ends_with("requested here")) continue;
    for (const SourceFile& file : job.user_files) {
      if (!line.starts_with(file.name + ':')) continue;
      std::string_view number = line.substr(file.name.size() + 1);
      last.places.push_back({file.name, compiler::take_number(number)});
      last.file = last.places[0].file;
      last.line = last.places[0].line;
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

}  // namespace

std::vector<pruning::LoggedError> errors_in(std::string_view log, const ClangJob& job) {
  std::vector<pruning::LoggedError> errors;
  const std::string& source = job.user_files[0].name;
  for (const Logged& error : logged_as("error: ", log, job)) {
    const std::string& said = error.said;
    const bool lacks_header = said.starts_with('\'') && compiler::contains(said, "' file not found");
    const Message message = lacks_header
                                ? msg::clang_lacks_header(said.substr(1, said.find("' file not found") - 1))
                                : Message(said);
    errors.push_back({.diagnostic = {error.file.empty() ? source : error.file, error.line, message},
                      .said = said,
                      .places = error.places,
                      .is_in_instance = error.is_in_instance});
  }
  if (errors.empty()) errors.push_back({{source, 0, msg::compiler_failed(log)}});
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
    if (!warning.file.empty()) add_once(warnings, Diagnostic{warning.file, warning.line, Message(said)});
  }
  return warnings;
}

}  // namespace warpwalk::ir
