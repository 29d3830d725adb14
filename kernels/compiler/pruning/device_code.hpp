// The device code of a source that a compiler refuses as it is: a whole program, or a snippet from slides.
// Host code is left out by its look. The compiler's errors then show what else must go.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/pruning/logged_error.hpp"
#include "kernels/compiler/pruning/source_tree.hpp"

namespace warpwalk::pruning {

class DeviceCode {
 public:
  // Keeps a reference to `request`.
  DeviceCode(const compiler::CompileRequest& request, const HeaderSearch& search);

  [[nodiscard]] bool has_kernel() const;
  [[nodiscard]] bool has_host_code() const;
  [[nodiscard]] bool is_whole_source() const;
  [[nodiscard]] const SourceTree& tree() const { return tree_; }

  // For a header that serves kernels and that the compiler lacks. `why` is given if a name is then missed.
  void suspect(const SourceTree::Include& include, Message why);

  // The request's, and then those that the host code launches.
  [[nodiscard]] std::vector<std::string> instantiations() const;
  // For NVRTC, of what is kept.
  [[nodiscard]] compiler::CompileRequest request() const;

  // Leaves out what has errors, unless the wanted kernels rest on it. Returns whether there was any such.
  bool leave_out(const std::vector<LoggedError>& errors);

  // For errors that cannot be left out: each with its cause and remedy, where those are known.
  [[nodiscard]] std::vector<Diagnostic> explain(const std::vector<LoggedError>& errors) const;

  // Makes the build of what is kept an answer to the request, which says what was left out.
  void finish(compiler::Compiled& compiled) const;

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
  std::vector<Diagnostic> warnings_;    // One for each piece of device code that was left out for an error.
  std::vector<Diagnostic> suspects_;    // Errors in what was left out, and may yet prove needed.
};

}  // namespace warpwalk::pruning
