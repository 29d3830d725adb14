// Turns a recipe into a plan: compiles the source, fills the buffers and binds the arguments.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk {

// What the user should hear, whether or not the work then fails.
struct Remarks {
  std::vector<Diagnostic> warnings;  // The compiler's.
  std::vector<std::string> notices;

  // Each keeps one copy of what is said twice.
  void warn(const Diagnostic& warning);
  void notice(const std::string& sentence);
};

// Everything here throws InputError. `settings` is what choose_values() gives.

// The settings, and the values derived from them.
NamedValues named_values(const Recipe& recipe, const NamedValues& settings);

// For a debug build. It reads the source afresh.
CompileRequest compile_request(const Recipe& recipe, const NamedValues& settings);

// Keeps the code that it last parsed, so that a plan for other values of the settings is quick.
class Planner {
 public:
  Plan plan(const Recipe& recipe, const NamedValues& settings, Remarks& remarks);

 private:
  std::shared_ptr<const Code> code_;
};

// For a source file, launch file or catalog name.
Plan plan_for(const Request& request);

}  // namespace warpwalk
