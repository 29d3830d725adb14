// The portability suite: builds, runs and times the examples of each model that is installed.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/base/model.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/timing/results/result.hpp"

namespace warpwalk::portability {

// What a request may name.
std::vector<spec::Setting> portability_settings();
std::vector<std::string> portability_charts();

// As TimedRun::untimed gives it.
constexpr std::string_view not_installed = "not installed";

struct PortabilityRequest {
  spec::NamedValues settings;       // These three are as typed.
  std::vector<std::string> charts;  // None for all.
  std::vector<std::string> models;  // None for all that are installed.
  std::function<void(const std::string& stage)> progress = [](const std::string&) {};
};

struct ModelRun {
  Model model = Model::cuda;
  results::TimedRun run;
  std::string device;
  std::string result;  // As the program printed it.
  std::string advice;  // If it is untimed: how to install it, or what went wrong.

  [[nodiscard]] bool failed() const { return !run.untimed.empty() && run.untimed != not_installed; }
};

struct Portability {
  results::Timing heading;  // With no runs, and no device.
  std::vector<ModelRun> runs;
};

// Throws InputError, also for a model that is asked for by name and is not installed.
Portability compare_models(const PortabilityRequest& request);

}  // namespace warpwalk::portability
