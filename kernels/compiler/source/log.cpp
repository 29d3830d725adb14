#include "kernels/compiler/source/log.hpp"

#include <algorithm>
#include <optional>

#include "kernels/base/words.hpp"
#include "kernels/compiler/pruning/remedies.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/compiler.hpp"

// An entry from NVRTC or nvcc, and one from the host's compiler:
//
//   path(457): error: no instance of function template "plus" matches the argument list
//               argument types are: (S, S)
//           output = op(input, temp);
//                    ^
//             detected during:
//               instantiation of "T Step(T)" at line 511
//               instantiation of "T Sum(T)" at line 4 of other/path
//   path:4:7: error: 'x' was not declared in this scope
namespace warpwalk::source {
namespace {

constexpr std::string_view instantiation_file = "__nv_name_map";  // NVRTC's name for where it instantiates.

struct Position {
  std::string_view path;
  int line = 0;
};

struct Entry {
  std::string_view severity;  // "error", "catastrophic error", "warning #549-D", "note #3327-D".
  std::string message;
  std::vector<Position> positions;  // Where it arose, then each instantiation that led there.
  std::size_t column = 0;

  [[nodiscard]] bool is_error() const { return compiler::contains(severity, "rror"); }
};

struct Heading {
  Position position;
  std::string_view rest;
  bool is_nvidias = false;
};

// "path(4): rest" from NVRTC and nvcc, "path:4:7: rest" from the host's compiler, "path:4: rest" from the
// linker.
std::optional<Heading> parse_heading(std::string_view line) {
  if (line.starts_with("  ")) return std::nullopt;
  for (std::size_t at = line.find_first_of("(:"); at != std::string_view::npos;
       at = line.find_first_of("(:", at + 1)) {
    std::string_view rest = line.substr(at + 1);
    const int number = compiler::take_number(rest);
    const bool is_nvidias = line[at] == '(';
    if (is_nvidias ? rest.starts_with("): ")
                   : number > 0 && rest.starts_with(':') && compiler::contains(rest, ": "))
      return Heading{{line.substr(0, at), number}, rest.substr(rest.find(": ") + 2), is_nvidias};
  }
  return std::nullopt;
}

void add_instantiation(std::string_view line, Entry& entry) {
  constexpr std::string_view marker = " at line ";
  const std::size_t at = line.rfind(marker);
  if (at == std::string_view::npos) return;
  std::string_view rest = line.substr(at + marker.size());
  const int number = compiler::take_number(rest);
  entry.positions.push_back(
      {rest.starts_with(" of ") ? words::trim(rest.substr(4)) : entry.positions[0].path, number});
}

std::vector<Entry> parse_log(std::string_view log) {
  std::vector<Entry> entries;
  bool in_message = false;
  while (!log.empty()) {
    const std::string_view line = compiler::take_line(log);
    std::string_view ahead = log;
    if (const std::string_view below = compiler::take_line(ahead); words::trim(below) == "^") {
      // This line quotes the source, after two spaces.
      if (in_message) entries.back().column = below.find('^') - 2;
      log = ahead;
      in_message = false;
    } else if (const std::optional<Heading> heading = parse_heading(line)) {
      const std::size_t colon = heading->rest.find(": ");
      const std::string_view severity = heading->rest.substr(0, colon);
      const bool is_entry =
          colon != std::string_view::npos && !severity.starts_with("note") && !severity.starts_with(' ');
      if (is_entry)
        entries.push_back({severity, std::string(heading->rest.substr(colon + 2)), {heading->position}});
      in_message = is_entry && heading->is_nvidias;
    } else if (entries.empty() || !line.starts_with(' ')) {
      in_message = false;
    } else if (compiler::contains(line, "detected during") || !in_message) {
      in_message = false;
      add_instantiation(line, entries.back());
    } else {
      entries.back().message += entries.back().message.ends_with(':') ? " " : "; ";
      entries.back().message += words::trim(line);
    }
  }
  return entries;
}

// The log does not say how a library's header came to be included. This is the source's line that shares most
// of the header's name, or 0.
int line_that_includes(std::string_view header, const SourceFile& source) {
  int line = 0;
  std::size_t longest = 2;
  for (const IncludeLine& include : include_lines(source.text)) {
    const std::size_t shared = compiler::shared_start(header, include.name);
    if (shared <= longest) continue;
    longest = shared;
    line = include.line;
  }
  return line;
}

LoggedError place_error(const Entry& entry, const compiler::CompileRequest& request, const FileNamer& name) {
  LoggedError error{.said = entry.message,
                    .is_host_code = compiler::contains(entry.message, "in JIT mode"),
                    .column = entry.column};
  for (const Position& position : entry.positions) {
    if (position.path == instantiation_file) {
      error.is_in_instance = true;
    } else if (const NamedFile file = name(position.path); file.is_users) {
      error.places.push_back({file.name, position.line});
    }
  }
  const Position& origin = entry.positions[0];
  if (origin.path == instantiation_file) {
    error.diagnostic = {request.source.name, 0,
                        msg::cannot_instantiate(entry.message, request.instantiations)};
    return error;
  }
  Message message =
      error.is_host_code ? msg::no_kernel_in_host_code() : pruning::explain_compile_error(entry.message);
  if (const NamedFile file = name(origin.path); !file.is_users) {
    error.library_file = file.name;
    message = msg::inside_library(error.is_host_code ? msg::host_header() : message, file.name, origin.line);
  }
  error.diagnostic = error.places.empty() ? Diagnostic{request.source.name,
                                                       line_that_includes(error.library_file, request.source)}
                                          : error.places[0];
  error.diagnostic.message = std::move(message);
  return error;
}

}  // namespace

std::vector<LoggedError> errors_in(std::string_view log, const compiler::CompileRequest& request,
                                   const FileNamer& name) {
  std::vector<LoggedError> errors;
  for (const Entry& entry : parse_log(log)) {
    if (!entry.is_error() || entry.message.starts_with("Error in parsing name expression")) continue;
    errors.push_back(place_error(entry, request, name));
  }
  if (errors.empty())
    errors.push_back({{request.source.name, 0, msg::compiler_failed(words::trim(log))}, std::string(log)});
  return errors;
}

std::vector<Diagnostic> link_errors_in(std::string_view log, const std::string& source,
                                       const FileNamer& name) {
  std::vector<Diagnostic> errors;
  for (std::string_view rest = log; !rest.empty();) {
    std::string_view line = compiler::take_line(rest);
    const bool is_undefined = compiler::contains(line, "undefined reference to ");
    if (!is_undefined && !compiler::contains(line, "multiple definition of ")) continue;
    if (const std::size_t tool = line.find("ld: "); tool != std::string_view::npos)
      line.remove_prefix(tool + 4);
    std::string_view symbol = line.substr(line.find('`') + 1);
    symbol = symbol.substr(0, symbol.find('\''));
    Diagnostic error{
        source, 0,
        is_undefined ? pruning::explain_undefined_symbol(symbol) : msg::symbol_defined_twice(symbol)};
    const std::optional<Heading> heading = parse_heading(line);
    if (const NamedFile file = heading ? name(heading->position.path) : NamedFile{}; file.is_users)
      error = {file.name, heading->position.line, error.message};
    if (std::ranges::count(errors, error.message, &Diagnostic::message) == 0) errors.push_back(error);
  }
  if (errors.empty()) errors.push_back({source, 0, msg::linker_failed(words::trim(log))});
  return errors;
}

std::vector<Diagnostic> warnings_in(std::string_view log, const FileNamer& name) {
  std::vector<Diagnostic> warnings;
  for (const Entry& entry : parse_log(log)) {
    const NamedFile file = name(entry.positions[0].path);
    if (file.is_users) add_once(warnings, Diagnostic{file.name, entry.positions[0].line, entry.message});
  }
  return warnings;
}

bool may_need_later_architecture(std::string_view log) {
  // An intrinsic, an overload of one, or a part of a library is missing; or a check of __CUDA_ARCH__ failed.
  return std::ranges::any_of(parse_log(log), [](const Entry& entry) {
    return entry.is_error() &&
           compiler::contains_any(
               entry.message,
               {"identifier \"__", "identifier \"atomic", "function \"atomic", "function \"__",
                "namespace \"cooperative_groups", "#error", "static assertion", "architecture", "nvcuda::"});
  });
}

}  // namespace warpwalk::source
