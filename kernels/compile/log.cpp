#include "kernels/compile/log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "kernels/compile/includes.hpp"
#include "kernels/compile/text.hpp"

// An entry of the log:
//
//   path(457): error: no instance of function template "plus" matches the argument list
//               argument types are: (S, S)
//           output = op(input, temp);
//                    ^
//             detected during:
//               instantiation of "T Step(T)" at line 511
//               instantiation of "T Sum(T)" at line 4 of other/path
namespace warpwalk {
namespace {

using namespace compiler_text;

constexpr std::string_view instantiation_file = "__nv_name_map";  // NVRTC's name for where it instantiates.
constexpr std::size_t npos = std::string_view::npos;

struct Position {
  std::string_view path;
  int line = 0;
};

struct Entry {
  std::string_view severity;  // "error", "catastrophic error", "warning #549-D", "note #3327-D".
  std::string message;
  std::vector<Position> positions;  // Where it arose, then each instantiation that led there.

  [[nodiscard]] bool is_error() const { return contains(severity, "rror"); }
};

std::optional<Entry> parse_heading(std::string_view line) {
  if (line.starts_with("  ")) return std::nullopt;
  for (std::size_t open = line.find('('); open != npos; open = line.find('(', open + 1)) {
    std::string_view rest = line.substr(open + 1);
    const int number = take_number(rest);
    const std::size_t colon = rest.find(": ", 3);
    if (!rest.starts_with("): ") || colon == npos) continue;
    return Entry{
        rest.substr(3, colon - 3), std::string(rest.substr(colon + 2)), {{line.substr(0, open), number}}};
  }
  return std::nullopt;
}

void add_instantiation(std::string_view line, Entry& entry) {
  constexpr std::string_view marker = " at line ";
  const std::size_t at = line.rfind(marker);
  if (at == npos) return;
  std::string_view rest = line.substr(at + marker.size());
  const int number = take_number(rest);
  entry.positions.push_back(
      {rest.starts_with(" of ") ? trim(rest.substr(4)) : entry.positions[0].path, number});
}

std::vector<Entry> parse_log(std::string_view log) {
  std::vector<Entry> entries;
  bool in_message = false;
  while (!log.empty()) {
    const std::string_view line = take_line(log);
    std::string_view ahead = log;
    if (trim(take_line(ahead)) == "^") {  // This line quotes the source.
      log = ahead;
      in_message = false;
    } else if (std::optional<Entry> entry = parse_heading(line)) {
      in_message = !entry->severity.starts_with("note");
      if (in_message) entries.push_back(std::move(*entry));
    } else if (entries.empty() || !line.starts_with(' ')) {
      in_message = false;
    } else if (contains(line, "detected during") || !in_message) {
      in_message = false;
      add_instantiation(line, entries.back());
    } else {
      entries.back().message += entries.back().message.ends_with(':') ? " " : "; ";
      entries.back().message += trim(line);
    }
  }
  return entries;
}

// The log does not say how a library's header came to be included. This is the source's line that shares most
// of the header's name, or 0.
int line_that_includes(std::string_view header, const SourceFile& source) {
  int line = 0;
  std::ptrdiff_t longest = 2;
  for (const IncludeLine& include : include_lines(source.text)) {
    const std::ptrdiff_t shared = std::ranges::mismatch(header, include.name).in1 - header.begin();
    if (shared <= longest) continue;
    longest = shared;
    line = include.line;
  }
  return line;
}

Diagnostic place_error(const Entry& entry, const CompileRequest& request, const FileNames& names) {
  const Position& origin = entry.positions[0];
  if (origin.path == instantiation_file) {
    return {
        request.source.name, 0,
        fmt::format("cannot instantiate {}: {}", fmt::join(request.instantiations, " and "), entry.message)};
  }
  const NamedFile file = names.identify(origin.path);
  if (file.is_users) {
    const bool is_missing = entry.message.starts_with("cannot open source file");
    return {file.name, origin.line, entry.message + (is_missing ? "; give its folder with -I" : "")};
  }
  const std::string message = fmt::format("{} (inside {}:{})", entry.message, file.name, origin.line);
  for (const Position& position : entry.positions) {
    const NamedFile caller = names.identify(position.path);
    if (caller.is_users && position.path != instantiation_file) return {caller.name, position.line, message};
  }
  return {request.source.name, line_that_includes(file.name, request.source), message};
}

void add_once(std::vector<Diagnostic>& diagnostics, Diagnostic diagnostic) {
  if (std::ranges::find(diagnostics, diagnostic) == diagnostics.end())
    diagnostics.push_back(std::move(diagnostic));
}

}  // namespace

std::vector<Diagnostic> errors_in(std::string_view log, const CompileRequest& request,
                                  const FileNames& names) {
  std::vector<Diagnostic> errors;
  for (const Entry& entry : parse_log(log)) {
    if (!entry.is_error() || entry.message.starts_with("Error in parsing name expression")) continue;
    Diagnostic error = place_error(entry, request, names);
    // Host code sets off a flood of other errors, about everything that it uses.
    if (contains(entry.message, "in JIT mode")) {
      error.message =
          names.identify(entry.positions[0].path).is_users
              ? "this is host code, and whole programs are not supported: keep only the kernels in "
                "the file, and mark the functions and variables that they use __device__. If this is a "
                "kernel, check the spelling of __global__"
              : "this header is for host code, and whole programs are not supported: keep only "
                "the kernels, and the headers that they use, in the file";
      return {error};
    }
    add_once(errors, std::move(error));
  }
  if (errors.empty()) errors.push_back({request.source.name, 0, std::string(trim(log))});
  return errors;
}

std::vector<Diagnostic> warnings_in(std::string_view log, const FileNames& names) {
  std::vector<Diagnostic> warnings;
  for (const Entry& entry : parse_log(log)) {
    const NamedFile file = names.identify(entry.positions[0].path);
    if (file.is_users) add_once(warnings, {file.name, entry.positions[0].line, entry.message});
  }
  return warnings;
}

bool may_need_later_architecture(std::string_view log) {
  // An intrinsic, an overload of one, or a part of a library is missing; or a check of __CUDA_ARCH__ failed.
  constexpr std::array signs{"identifier \"__",
                             "identifier \"atomic",
                             "function \"atomic",
                             "function \"__",
                             "namespace \"cooperative_groups",
                             "#error",
                             "static assertion",
                             "architecture",
                             "nvcuda::"};
  return std::ranges::any_of(parse_log(log), [&](const Entry& entry) {
    return entry.is_error() &&
           std::ranges::any_of(signs, [&](const char* sign) { return contains(entry.message, sign); });
  });
}

}  // namespace warpwalk
