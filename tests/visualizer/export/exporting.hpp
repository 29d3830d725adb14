// Exports runs into a folder that lasts as long as the test.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/samples/samples.hpp"
#include "tests/support/scratch.hpp"
#include "visualizer/export/export.hpp"

namespace warpwalk::tests {

class Exporting : public testing::Test {
 protected:
  void load(Trace trace) {
    run = diagrams::load_run(std::make_shared<const Trace>(std::move(trace)), 0, [] { return false; });
  }

  // Its second line reads outside x, and holds all that could break markup.
  void load_awkward() {
    load(trace_source(
        "__global__ void k(int* x) {\n x[0] = x[2] < 1 && x[1]; // </script><!-- \"é\" ]]> &amp;\n}", {1},
        {1}, {zeros(2)}));
  }

  // 1,005 steps, with a read outside x in the middle.
  void load_long() {
    load(trace_source(R"(__global__ void k(int* x) {
      for (int i = 0; i < 500; ++i) x[0] += i;
      x[0] += x[7];
      for (int j = 0; j < 500; ++j) x[0] += j;
    })",
                      {1}, {1}, {zeros(1)}));
  }

  std::filesystem::path save(const std::string& name) {
    outcome = export_run(*run, request, folder.path() / name);
    return folder.path() / name;
  }

  ScratchFolder folder;
  std::shared_ptr<const diagrams::LoadedRun> run;
  exports::ExportRequest request;
  exports::ExportOutcome outcome;
};

}  // namespace warpwalk::tests
