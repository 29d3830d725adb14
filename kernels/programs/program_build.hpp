// A whole program, compiled by nvcc and linked to a CUDA runtime. Builds are cached by content.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/programs/toolchain.hpp"
#include "kernels/system/temporary_folder.hpp"

namespace warpwalk::programs {

struct ProgramSources {
  std::vector<std::string> files;     // .cu, .hip, C++ and C, as the user named them.
  std::optional<std::string> edited;  // Compiled in place of what the first file holds.
  std::vector<std::string> defines;
  std::vector<std::string> include_folders;
};

struct ProgramBuild {
  // A debug build holds PTX only, and has hooks in its host code. An optimised one has no hooks, and machine
  // code for `architecture`.
  compiler::Build build = compiler::Build::debug;
  int architecture = 0;              // 0 takes 75, or the lowest above it at which the program compiles.
  std::vector<std::string> runtime;  // For the linker: the libraries and flags that provide the runtime API.
};

// The user's files, and what the compilers call them in their messages and debug information.
struct ProgramFiles {
  struct Alias {
    std::string path;
    std::uint32_t file = 0;
  };

  std::vector<SourceFile> files;            // The first source is the first.
  std::vector<std::string> places_on_disk;  // For each of `files`.
  std::vector<Alias> aliases;

  // None for a file of the toolkit or the system.
  [[nodiscard]] std::optional<std::uint32_t> find(const std::filesystem::path& path) const;
};

struct BuiltProgram {
  std::shared_ptr<const system::TemporaryFolder> folder;
  std::filesystem::path executable;  // In `folder`.
  ProgramFiles sources;
  std::vector<Diagnostic> warnings;
  ProgramSources request;
  Language language = Language::cuda;  // HIP, if the compiler read its header.
  compiler::LazyFacts facts;
};

// Throws InputError with the compiler's errors, or with the name of a call or library that the runtime lacks.
BuiltProgram build_program(const ProgramSources& sources, const ProgramBuild& build);

// Device code of the program, with the numbers that it gives the user's files.
compiler::Compiled device_code_of(std::string ptx, const ProgramFiles& sources);

// What nvcc makes of a source's device code by default, with line numbers. `module` counts the sources that
// have device code, in the order in which the program registers them. `architecture` is as in ProgramBuild.
// Throws InputError.
compiler::Compiled optimised_device_code(const BuiltProgram& program, std::size_t module, int architecture);

}  // namespace warpwalk::programs
