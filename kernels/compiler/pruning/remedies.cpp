#include "kernels/compiler/pruning/remedies.hpp"

#include <algorithm>
#include <array>

#include "kernels/base/words.hpp"
#include "kernels/compiler/compilers_words.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::pruning {
namespace {

using Part = SourceTree::Part;

// The quoted word after `lead`, or nothing.
std::string_view quoted_after(std::string_view message, std::string_view lead) {
  const std::size_t at = message.find(lead);
  if (at == std::string_view::npos) return {};
  message.remove_prefix(at + lead.size());
  return message.substr(0, message.find_first_of("\"'"));
}

struct KnownLibrary {
  std::string_view prefix;  // Of its header's name and its functions' names, in lower case.
  std::string_view name;
};

constexpr auto known_libraries = std::to_array<KnownLibrary>(
    {{"cublas", "cuBLAS"},     {"cufft", "cuFFT"},     {"curand", "cuRAND"},       {"cusparse", "cuSPARSE"},
     {"cusolver", "cuSOLVER"}, {"cudnn", "cuDNN"},     {"nccl", "NCCL"},           {"npp", "NPP"},
     {"nvrtc", "NVRTC"},       {"nvtx", "NVTX"},       {"nvtoolsext", "NVTX"},     {"mpi", "MPI"},
     {"gl/", "OpenGL"},        {"opencv", "OpenCV"},   {"cl/", "OpenCL"},          {"hipblas", "hipBLAS"},
     {"hipfft", "hipFFT"},     {"hiprand", "hipRAND"}, {"hipsparse", "hipSPARSE"}, {"hipcub", "hipCUB"},
     {"rocblas", "rocBLAS"},   {"rocprim", "rocPRIM"}});

std::string_view library_of(std::string_view name) {
  const std::string lower = words::lower_case(name);
  const auto found = std::ranges::find_if(
      known_libraries, [&](const KnownLibrary& library) { return lower.starts_with(library.prefix); });
  return found == known_libraries.end() ? "" : found->name;
}

bool has_prefix_and_capital(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.size() > prefix.size() && std::isupper(name[prefix.size()]) != 0;
}

// Empty for any other error.
std::string_view undefined_name(std::string_view error) {
  if (error.starts_with("use of undeclared identifier '") || error.starts_with("unknown type name '"))
    return quoted_after(error, "'");
  return error.starts_with("identifier \"") && error.ends_with("is undefined") ? quoted_after(error, "\"")
                                                                               : "";
}

Message place_of(const Part& part, const Declaration& declaration, const Diagnostic& from) {
  return msg::line_in_file(part.file->name == from.file ? "" : part.file->name, declaration.tokens[0].line);
}

std::vector<Diagnostic> defined_twice(const Diagnostic& error, const SourceTree& tree) {
  const auto second = std::ranges::find_if(tree.parts, [&](const Part& part) {
    return part.kind == Declaration::Kind::kernel && part.holds(error);
  });
  if (second == tree.parts.end()) return {error};
  // Where there are overloads too, the compiler's own line tells which.
  std::string_view after = quoted_after(compiler::compilers_words(error.message), " at line ");
  const int line = compiler::take_number(after);
  const auto first = std::find_if(tree.parts.begin(), second, [&](const Part& part) {
    return part.kind == second->kind && part.names == second->names && part.tokens.back() == "}" &&
           (line == 0 || part.holds({part.file->name, line}));
  });
  if (first == second) return {error};
  const std::string_view name = title_of(*second);
  return {{error.file, error.line, msg::kernel_defined_twice(name, place_of(*first, *first, error))},
          {first->file->name, first->tokens[0].line, msg::first_definition(name)}};
}

Message remedy_for_name(std::string_view name, const Diagnostic& error, const SourceTree& tree) {
  if (name == "FIXME" || name == "TODO") return msg::unfilled_gap(error.message);
  for (const Part& part : tree.parts) {
    // A statement such as f(x); or n = 4; only uses the name.
    if (part.kind != Declaration::Kind::host || !part.names.contains(name) || part.tokens[0] == name)
      continue;
    if (!part.is_function) return msg::host_variable(error.message, place_of(part, part, error));
    if (part.tokens.back() == "}") return msg::host_function(error.message, place_of(part, part, error));
  }
  if (const std::vector<std::string> missing = missing_headers(tree); !missing.empty())
    return msg::name_from_missing_header(error.message, missing, name);
  const bool looks_constant = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return looks_constant ? msg::undefined_constant(error.message, name) : error.message;
}

std::optional<Message> remedy_for_member(std::string_view name, const Diagnostic& error,
                                         const SourceTree& tree) {
  for (const Part& part : tree.parts) {
    for (const Declaration& member : part.host_members) {
      if (part.is_kept && member.names.contains(name))
        return msg::host_function(error.message, place_of(part, member, error));
    }
  }
  return std::nullopt;
}

bool is_system_header(std::string_view name) {
  constexpr std::array<std::string_view, 10> names{"conio.h",   "ctype.h",   "errno.h",  "fcntl.h",
                                                   "getopt.h",  "pthread.h", "signal.h", "stdarg.h",
                                                   "strings.h", "windows.h"};
  return !compiler::contains(name, ".") || name.starts_with("sys/") || name == "omp.h" ||
         std::ranges::count(names, name) != 0;
}

}  // namespace

Message explain_compile_error(const std::string& error) {
  std::string_view header = quoted_after(error, "cannot open source file \"");
  if (compiler::contains(error, ": No such file"))
    header = std::string_view(error).substr(0, error.find(": No such file"));
  if (!library_of(header).empty()) return msg::unserved_library(header, library_of(header));
  if (!header.empty())
    return header.starts_with("hip/") ? msg::unknown_hip_header(header) : msg::no_header(header);
  if (compiler::contains(error, "separate compilation")) return msg::needs_rdc();
  if (error == "unrecognized token") return msg::pasted_token(error);
  const std::string_view name = undefined_name(error);
  const bool is_hips = has_prefix_and_capital(name, "hip") || name.starts_with("__hip") ||
                       name.starts_with("__builtin_amdgcn");
  return is_hips ? msg::unknown_hip_name(name) : error;
}

Message explain_undefined_symbol(std::string_view symbol) {
  if (symbol == "main") return msg::no_main();
  if (!library_of(symbol).empty()) return msg::unserved_library(symbol, library_of(symbol));
  if (symbol.starts_with("cuda")) return msg::unserved_call(symbol);
  return has_prefix_and_capital(symbol, "cu") ? msg::driver_call(symbol) : msg::undefined_symbol(symbol);
}

std::vector<Diagnostic> with_remedy(Diagnostic error, const SourceTree& tree) {
  const std::string said = compiler::compilers_words(error.message);
  if (compiler::contains_any(said, {"has already been defined", "redefinition of '", "has \"C\" linkage"}))
    return defined_twice(error, tree);
  const std::string_view member =
      quoted_after(said, said.starts_with("no member") ? "named '" : "has no member \"");
  if (!member.empty()) {
    error.message = remedy_for_member(member, error, tree).value_or(error.message);
  } else if (const std::string_view name = undefined_name(said); !name.empty() && error.message == said) {
    error.message = remedy_for_member(name, error, tree).value_or(remedy_for_name(name, error, tree));
  }
  return {error};
}

Diagnostic unclosed_brace(const SourceTree::Part& part) {
  return {part.file->name, part.tokens[0].line, msg::unclosed_brace(title_of(part))};
}

Diagnostic left_out_for(const SourceTree::Part& part, const Diagnostic& error) {
  return {error.file, error.line, msg::left_out(error.message, title_of(part))};
}

std::vector<std::string> missing_headers(const SourceTree& tree) {
  std::vector<std::string> names;
  for (const SourceTree::Include& include : tree.includes) {
    const bool is_wanted = include.is_missing && !include.is_kept && !is_system_header(include.name);
    if (is_wanted && std::ranges::count(names, include.name) == 0) names.push_back(include.name);
  }
  return names;
}

}  // namespace warpwalk::pruning
