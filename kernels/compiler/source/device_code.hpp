// The device code of a source that NVRTC refuses as it is: a whole program, or a snippet from slides. Host
// code is left out by its look. The compiler's errors then show what else must go.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/source/log.hpp"
#include "kernels/compiler/source/source_tree.hpp"

namespace warpwalk::source {

class DeviceCode {
 public:
  // Keeps a reference to `request`.
  DeviceCode(const compiler::CompileRequest& request, const FileNames& names);

  [[nodiscard]] bool has_kernel() const;
  [[nodiscard]] bool is_whole_source() const;

  // For what is kept. Its instantiations start with the original's.
  [[nodiscard]] compiler::CompileRequest request() const;

  // Leaves out what has errors, unless the wanted kernels rest on it. Returns whether there was any such.
  bool leave_out(const std::vector<LoggedError>& errors);

  // For errors that cannot be left out: each with its cause and remedy, where those are known.
  [[nodiscard]] std::vector<Diagnostic> explain(const std::vector<LoggedError>& errors) const;

  // One for each piece of device code that was left out for an error.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }
  [[nodiscard]] std::string notice() const;

 private:
  using Part = SourceTree::Part;
  using Parts = std::set<const Part*>;

  [[nodiscard]] Parts with_all_they_use(Parts parts) const;
  [[nodiscard]] Parts wanted_kernels() const;
  void add_launched_instances();
  [[nodiscard]] Part* part_to_blame(const LoggedError& error);
  void leave_out_part(Part& part, const Diagnostic& error);
  bool leave_out_header(const LoggedError& error);
  [[nodiscard]] bool spares_a_kernel(const std::vector<Diagnostic>& errors) const;

  const compiler::CompileRequest& request_;
  SourceTree tree_;
  Parts needed_;                        // The wanted kernels, and all that they may use.
  std::vector<std::string> instances_;  // Of template kernels, as the host code launches them.
  std::vector<Diagnostic> warnings_;
  std::vector<Diagnostic> suspects_;  // Errors in what was left out, and may yet prove needed.
};

}  // namespace warpwalk::source
