#include "kernels/launch/card_choice.hpp"

#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "messages/estimating.hpp"

namespace warpwalk::launch {

std::string gpu_in_use(const spec::Request& request, Runner& runner) {
  if (request.schedule) return "";
  const DeviceInfo device = runner.device(request.device).device->info();
  return device.kind == DeviceKind::gpu ? device.name : "";
}

std::string choose_card(const spec::Request& request, Runner& runner, Remarks& remarks) {
  std::vector<Files::Path> own = runner.planner().platform().own_cards();
  std::erase_if(own, [](const Files::Path& file) { return file.extension() != ".json"; });
  std::ranges::sort(own);
  if (!request.card.empty()) {
    const auto named = std::ranges::find(own, words::lower_case(request.card), [](const Files::Path& file) {
      return words::lower_case(file.stem().string());
    });
    return named == own.end() ? request.card : named->string();
  }

  const std::string gpu = gpu_in_use(request, runner);
  if (gpu.empty()) return std::string(estimate::default_card);
  for (const Files::Path& file : own) {
    try {
      if (estimate::load_card(file.string(), runner.files()).device == gpu) return file.string();
    } catch (const InputError& error) {
      remarks.notice(msg::card_skipped(error.message()));
    }
  }
  for (const estimate::Card& card : estimate::shipped_cards(runner.files())) {
    if (card.device == gpu) return card.name;
  }
  remarks.notice(msg::gpu_has_no_card(gpu));
  return std::string(estimate::default_card);
}

}  // namespace warpwalk::launch
