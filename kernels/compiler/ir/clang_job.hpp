// What clang is given for a compile request. It needs nothing else: no toolkit and no standard library.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/pruning/source_tree.hpp"

namespace warpwalk::ir {

constexpr std::string_view output_file = "code.ll";

struct ClangJob {
  // For clang 22, run in a folder that holds only `files`. It writes the IR to `output_file`.
  // The first -include depends only on the arguments before it, so it can be precompiled.
  std::vector<std::string> arguments;
  std::vector<SourceFile> files;

  std::vector<SourceFile> user_files;  // The source and its headers, under the names that a trace gives them.
  int architecture = 0;
  bool is_optimised = false;
  std::size_t instance_count = 0;
};

// What the log calls the lines that instantiate templates.
constexpr std::string_view instance_file = "<launch>";

// The variable that holds the address of an instantiation is this and its number.
constexpr std::string_view instance_prefix = "__warpwalk_instance";

// The user's headers are read from `files`. If there is a `kept`, only what it keeps is compiled. Throws
// InputError.
ClangJob job_for(const compiler::CompileRequest& request, const Files& files,
                 const pruning::SourceTree* kept = nullptr);

}  // namespace warpwalk::ir
