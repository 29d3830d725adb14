// Shuts the process that grades an answer out of every file but the tools and what the exercise supplies, so
// that no compiler, assembler or program can bring another file's text into a verdict or a trace.
#pragma once

#include <filesystem>
#include <optional>

#include "kernels/portability/installation.hpp"
#include "lessons/engine/exercise/exercise.hpp"

namespace warpwalk::services {

struct SandboxedExercise {
  exercise::Exercise exercise;  // With paths that hold in the sandbox.
  std::string answer_name;      // To compile it under: its own may mean something to a tool.
  std::optional<portability::Installation> installation;
};

// It lasts as long as the process, which must have one thread. It works in the folder `scratch`, and can no
// longer open what is there now. Throws InputError, also if the system has no sandbox to offer.
SandboxedExercise confine_grading(exercise::Exercise exercise, const std::filesystem::path& answer,
                                  const std::filesystem::path& scratch);

}  // namespace warpwalk::services
