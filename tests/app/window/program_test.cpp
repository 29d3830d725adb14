// Whole programs in the real window.
#include <gmock/gmock.h>

#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

// Its arguments are the threads of its launch, and how many seconds it then sleeps.
constexpr const char* whole_program = R"(#include <cstdio>
#include <cstdlib>
#include <unistd.h>
#include "fill.cuh"
int main(int argc, char** argv) {
  int* numbers = nullptr;
  int last = -1;
  cudaMalloc(&numbers, 4 * sizeof(int));
  fill<<<1, atoi(argv[1])>>>(numbers);
  cudaMemcpy(&last, numbers + 3, sizeof last, cudaMemcpyDeviceToHost);
  printf("got %d, read %d\n", last, getchar());
  fflush(stdout);
  if (argc > 2) sleep(atoi(argv[2]));
  cudaFree(numbers);
}
)";

constexpr const char* kernel = "__global__ void fill(int* x) {\n  x[threadIdx.x] = 10 * threadIdx.x;\n}\n";

TEST_F(Window, RunsAWholeProgramAndGoesToItsCalls) {
  write("fill.cuh", kernel);
  open({write("main.cu", whole_program), "--", "4"});
  EXPECT_EQ(state.view, "timeline");
  EXPECT_TRUE(state.shows("got 30, read -1") && state.shows("exited with status 0") &&
              state.shows("your rights"));
  EXPECT_TRUE(state.shows("file 2 of 2"));
  hover_spot("view: cudaMemcpy");
  AWAIT(state.shows("file 1 of 2") && state.line == 1);
  click_spot("view: cudaMemcpy");
  AWAIT(state.line == 10 && state.shows("Copies 4 bytes from numbers to the host."));
  press({"End"});
  AWAIT(state.step > 0);
  click_spot("view: cudaLaunchKernel");
  AWAIT(state.step == 0 && state.line == 1);

  const auto run_with = [&](const std::string& arguments) {
    press({"ctrl+l"});
    AWAIT(state.controls.contains("field Arguments"));
    press({"ctrl+a"});
    type(arguments);
    press({"Return"});
  };
  run_with("2048");
  AWAIT(!state.busy && state.steps == 0 && state.shows("api-error") && !state.controls.contains("Play"));
  click("finding 0");
  AWAIT(state.finding == 0 && state.line == 9);
  press({"3", "Right", "space", "Down", "bracketright", "t", "End", "p"});
  AWAIT(state.presenting && state.shows("holds no launch"));
  press({"Escape"});

  run_with("4 600");
  AWAIT(state.shows("has run for"));
  click("Stop now");
  AWAIT(!state.busy && state.steps > 0 && state.shows("interrupted") && state.shows("got 30"));

  press({"ctrl+l"});
  click("One kernel alone");
  click("Run this launch");
  AWAIT(!state.busy && state.steps > 0 && !state.shows("got 30") && !state.shows("your rights"));
}

TEST_F(Window, ALeaksCardCountsAllocations) {
  open({write("leak.cu", "int main() {\n  int *a, *b;\n  cudaMalloc(&a, 4);\n  cudaMalloc(&b, 4);\n}\n")});
  AWAIT(state.shows("leak") && state.shows("(2 allocations)"));
}

TEST_F(Window, AProgramsDraftRunsOnlyWhenAsked) {
  const std::string file =
      write("say.cu", "#include <cstdio>\nint main() {\n  printf(\"got %d\\n\", 40\n  );\n}\n");
  open({file});
  press({"ctrl+e", "Down", "Down", "End"});
  type("+2");
  AWAIT(state.shows("edited") && state.resting);
  press({"ctrl+q"});
  ASSERT_EQ(exit_status(), 0);
  reopen({file});
  EXPECT_TRUE(state.shows("got 40") && state.shows("This is the saved file"));
  press({"ctrl+Return"});
  AWAIT(state.shows("got 42") && !state.shows("This is the saved file"));
}

}  // namespace
}  // namespace warpwalk::tests
