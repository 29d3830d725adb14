#include <filesystem>
#include <iostream>

#include "app/cli/commands.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/calibration.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {

int run_calibrate(const std::string& output) {
  const std::optional<std::filesystem::path> settings = system::config_folder();
  if (output.empty() ? !settings : !words::lower_case(output).ends_with(".json"))
    throw InputError(msg::card_needs_file());
  if (const gpu::GpuSearch search = gpu::find_gpu(); !search.gpu)
    throw InputError(msg::calibration_needs_gpu(search.problem));
  const estimate::Card card = timing::calibrate();
  std::filesystem::path path = output;
  if (output.empty() && settings) {
    path = *settings / "cards" / (card.name + ".json");
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(path.parent_path(), reported_by_the_write);
  }
  system::write_file(path, card_file(card));
  std::cout << msg::card_written(card.device, path.string(),
                                 words::shell_word(output.empty() ? card.name : output))
                   .text()
            << '\n';
  return exit_clean;
}

}  // namespace warpwalk::cli
