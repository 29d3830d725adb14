// Turns a recipe into a plan: compiles the source, fills the buffers and binds the arguments.
#pragma once

#include <memory>

#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/platform.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::launch {

// Everything here throws InputError. `settings` is what choose_values() gives.

// With a launch file's formulas in braces worked out. Braces in a flag are the compiler's business.
spec::InputValue filled_in(spec::InputValue given, const spec::NamedValues& names);

// For a debug build. It reads the source afresh.
compiler::CompileRequest compile_request(const spec::Recipe& recipe, const spec::NamedValues& settings);

// Keeps the code that it last parsed, so that a plan for other values of the settings is quick.
class Planner {
 public:
  explicit Planner(const Platform& platform) : platform_(platform) {}

  // Compiles, and parses what is new.
  std::shared_ptr<const run::Code> code(const compiler::CompileRequest& request, Remarks& remarks);
  // With `unfilled`, the buffers get no contents and may be far larger. It gets what would give each its own.
  run::Plan plan(const spec::Recipe& recipe, const spec::NamedValues& settings, Remarks& remarks,
                 std::vector<data::LazyContents>* unfilled = nullptr);

  [[nodiscard]] const Platform& platform() const { return platform_; }

 private:
  const Platform& platform_;
  std::shared_ptr<const run::Code> code_;
};

// For a source file, launch file or catalog name.
run::Plan plan_for(const spec::Request& request, const Platform& platform);

}  // namespace warpwalk::launch
