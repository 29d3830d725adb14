// A kernel given as text, with all that its views need.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/support/run_source.hpp"
#include "visualizer/diagrams/views.hpp"

namespace warpwalk {

class ShownRun {
 public:
  ShownRun(const std::string& source, Dim3 grid, Dim3 block, const std::vector<TestArgument>& arguments,
           const RunOptions& options = {});

  [[nodiscard]] const Replay& replay() const { return run_->replay; }
  [[nodiscard]] std::uint32_t first_visit(std::uint32_t line) const;
  [[nodiscard]] std::uint32_t end() const { return replay().end_step(0); }

  // Of block 0, if the array is shared.
  [[nodiscard]] CellRef cell(const std::string& array, std::int64_t element) const;

  [[nodiscard]] Drawing draw(ViewKind kind, std::uint32_t step, Size frame = {700, 500}) const;

  Selection selection;
  Findings findings;  // At first, those of the run.

 private:
  std::shared_ptr<const LoadedRun> run_;
};

// In the order drawn.
std::vector<Hit> hits_of(const Drawing& drawing, const CellRef& cell);

}  // namespace warpwalk
