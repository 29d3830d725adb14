// An OpenCL source and its headers, as CUDA for NVRTC. shims/opencl.cuh has the built-in functions.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/opencl_text.hpp"
#include "kernels/compiler/pruning/source_tree.hpp"
#include "kernels/compiler/source/log.hpp"

namespace warpwalk::source {

using pruning::SourceTree;

// Turns what shims/opencl.cuh makes of reqd_work_group_size into PTX's own directive for it.
std::string with_required_sizes(std::string ptx);

class OpenClCode {
 public:
  // Keeps a reference to `request`.
  OpenClCode(const compiler::CompileRequest& request, const FileNames& names)
      : request_(request), tree_(request, names.header_search()) {}

  [[nodiscard]] compiler::CompileRequest request() const;

  // Makes the conversions that C allows and C++ does not, or else leaves out the kernels that have errors, if
  // the request wants only others. Returns whether it did either.
  bool work_around(const std::vector<LoggedError>& errors) {
    return add_conversions(errors) || leave_out(errors);
  }

  // What the mapping lacks is named, in place of the errors that follow from it.
  [[nodiscard]] std::vector<Diagnostic> explain(const std::vector<LoggedError>& errors) const;

  // One for each kernel that was left out, and for each conversion that C warns of.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }

 private:
  // An error that asks for a cast.
  struct Conversion {
    const SourceTree::File* file = nullptr;
    LoggedError error;
  };

  bool add_conversions(const std::vector<LoggedError>& errors);
  bool leave_out(const std::vector<LoggedError>& errors);
  [[nodiscard]] std::string converted(std::string text, std::string_view path) const;

  const compiler::CompileRequest& request_;
  SourceTree tree_;
  std::vector<Conversion> conversions_;
  std::vector<Diagnostic> first_errors_;  // From before any conversion.
  std::vector<Diagnostic> warnings_;
};

}  // namespace warpwalk::source
