#include <gmock/gmock.h>

#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Window, ExportsWhatItShowsAsRenderWould) {
  open({"block_dot"});
  press({"2", "d", "bracketright", "Right", "Right", "Right"});
  AWAIT(state.step == 3 && state.block == 1);
  click("Export");
  AWAIT(state.shows("A picture of this step"));
  press({"ctrl+a"});
  type(folder / "fold");
  AWAIT(!state.shows("A picture of this step"));
  press({"Return"});
  AWAIT(state.shows("must end in"));
  click("SVG");
  AWAIT(!state.shows("must end in"));
  press({"Return"});
  AWAIT(state.shows("Saved"));

  const std::string program = system::running_program().parent_path().parent_path() / "warpwalk";
  ASSERT_EQ(Child({},
                  {program, "render", "block_dot", "--device", "cpu", "--view", "memory", "--step", "4",
                   "--show-block", "1", "--theme", "dark", "-o", folder / "wanted.svg"},
                  folder / "log")
                .wait(),
            0);
  EXPECT_THAT(system::read_file(folder / "fold.svg"), HasSubstr("shared memory of block 1"));
  EXPECT_EQ(system::read_file(folder / "fold.svg"), system::read_file(folder / "wanted.svg"));

  for (const auto& [name, start] :
       {std::pair{"fold.gif", "GIF89a"}, {"fold.html", "<!"}, {"fold.png", "\x89PNG"}}) {
    press({"Tab", "Return"});
    AWAIT(state.shows("Saved") && std::filesystem::exists(folder / name));
    EXPECT_THAT(system::read_file(folder / name), StartsWith(start));
  }
  press({"Escape", "Right"});
  AWAIT(state.step == 4 && !state.controls.contains("export path"));
}

TEST_F(Window, ExportReplacesAFileOnlyWhenTold) {
  const std::string file = write("old.svg", "precious");
  open({"one_block_add"});
  press({"x"});
  AWAIT(state.controls.contains("export path"));
  press({"ctrl+a"});
  type(file);
  press({"ctrl+Return", "Return", "Return"});
  AWAIT(state.shows("exists already") && state.resting);
  EXPECT_EQ(system::read_file(file), "precious");
  click("Replace it");
  AWAIT(state.shows("Saved"));
  EXPECT_THAT(system::read_file(file), HasSubstr("Grid of 1 block of 4 threads"));

  type("/inside.png");
  press({"Return"});
  AWAIT(state.shows("Not a directory"));
}

TEST_F(Window, AStoppedExportWritesNothing) {
  open({"two_pass_sum"});
  press({"x"});
  AWAIT(state.controls.contains("export path"));
  press({"ctrl+a"});
  type(folder / "long.gif");
  AWAIT(state.shows("An animation") && state.resting);
  // Both keys come in one frame, so the export is stopped as it starts.
  while_paused(
      [&] { xdotool({"keydown", "Return", "keydown", "Escape", "keyup", "Return", "keyup", "Escape"}); });
  AWAIT(state.shows("Nothing was written"));
  EXPECT_FALSE(std::filesystem::exists(folder / "long.gif"));
}

}  // namespace
}  // namespace warpwalk::tests
