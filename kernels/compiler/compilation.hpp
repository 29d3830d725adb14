// What a compiler is asked for, and what it gives, whichever compiler it is.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::compiler {

enum class Build : std::uint8_t {
  debug,      // For tracing: follows the source, names its variables, fuses no multiply and add.
  optimised,  // For timing.
};

struct CompileRequest {
  SourceFile source;
  std::filesystem::path folder;  // Where its #include "..." lines look first.
  Build build = Build::debug;
  // 90 for compute_90. 0 takes 75, or the lowest above it at which the source compiles.
  int architecture = 0;
  std::vector<std::string> defines;  // NAME or NAME=VALUE.
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> instantiations;  // Template kernels to instantiate: "fold<Larger,64>".
  std::vector<SourceFile> headers;          // Included by name, without being on disk.
  std::vector<std::string> extra_options;   // For NVRTC, as they are.
  // The kernels that will be launched, as the user named them; none for all. Others need not compile.
  std::vector<std::string> kernels;
};

struct Compiled {
  std::string ptx;
  int architecture = 0;
  // The source, then each header of the user's that the PTX mentions. The toolkit's are left out.
  std::vector<SourceFile> files;
  // For each of `files`, its number in the PTX, or 0 if it has none.
  std::vector<std::uint32_t> file_numbers;
  std::vector<std::string> instantiated;  // For each instantiation, its symbol.
  std::vector<Diagnostic> warnings;
  std::string notice;  // Says what was left out, if the source does not compile as it is.
  // What was then compiled in its place: the source, then its headers. And the instances of its templates.
  std::vector<SourceFile> kept;
  std::vector<std::string> kept_instantiations;
};

// The size of a __local argument, which is compiled as a __shared__ array. Of several, the largest counts.
struct LocalSize {
  std::string kernel;    // Empty for any.
  std::string argument;  // Empty if `amount` is in bytes, and for whichever argument is __local.
  std::int64_t amount = 0;
};

// As an entry of CompileRequest::defines.
constexpr std::string_view local_size_lead = "__opencl_size ";
inline std::string define_for(const LocalSize& size) {
  return fmt::format("{}{}:{}:{}", local_size_lead, size.kernel, size.argument, size.amount);
}

// A +, - or * of integers.
struct IntegerOperation {
  std::uint32_t line = 0;
  bool multiplies = false;
  std::uint32_t size = 0;
  Bits constant = 0;  // The magnitude of an operand that is one; else 0.
  bool is_signed = false;
};

// An index into an array, as opposed to one that is added to a pointer.
struct Subscript {
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  std::string root;  // The variable that its expression starts from.
  std::uint64_t length = 0;
  Bits constant = 0;  // 0 if it varies. Constants that are in range are not listed.
};

struct FunctionSource {
  std::string name;  // With no scope and no template arguments.
  std::string file;  // With no folder.
  bool has_return = false;
  std::vector<IntegerOperation> operations;  // In the order in which they are evaluated.
  std::vector<Subscript> subscripts;
};

// What a source means and its PTX does not show. Empty if clang is not installed, or refuses the source.
using SourceFacts = std::vector<FunctionSource>;

// Asks clang at its first call.
using LazyFacts = std::function<const SourceFacts&()>;

template <typename Visit>
void visit_fields(Visit& visit, Compiled& compiled) {
  visit(compiled.ptx, compiled.architecture, compiled.files, compiled.file_numbers, compiled.instantiated,
        compiled.warnings, compiled.notice, compiled.kept, compiled.kept_instantiations);
}

template <typename Visit>
void visit_fields(Visit& visit, IntegerOperation& operation) {
  visit(operation.line, operation.multiplies, operation.size, operation.constant, operation.is_signed);
}

template <typename Visit>
void visit_fields(Visit& visit, Subscript& subscript) {
  visit(subscript.first_line, subscript.last_line, subscript.root, subscript.length, subscript.constant);
}

template <typename Visit>
void visit_fields(Visit& visit, FunctionSource& function) {
  visit(function.name, function.file, function.has_return, function.operations, function.subscripts);
}

}  // namespace warpwalk::compiler
