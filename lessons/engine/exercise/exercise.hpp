// An exercise, as its file gives it. docs/exercises.md describes the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/base/model.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "lessons/engine/exercise/measures.hpp"

namespace warpwalk::exercise {

constexpr int exercise_file_version = 1;

// Among the forbidden calls: the source may use none of the runtime's names, as in a port to HIP.
constexpr std::string_view any_cuda_name = "cuda*";

struct Limit {
  Measure measure = Measure::rounds;
  std::uint64_t most = 0;
  std::string advice;  // May be empty.
};

// One size that an answer is tried at.
struct Trial {
  std::string label;  // "n = 100, threads = 32": what the file sets. May be empty.
  spec::NamedValues values;
  std::vector<std::string> arguments;  // Of a whole program.
  std::vector<Limit> budget;
  std::string heading;  // In a list of the runs. The last of a sweep stands for all, and the rest have none.
};

// On the estimated time of one run. That run is not traced, so it may be large.
struct EstimateBudget {
  double most_us = 0;
  estimate::Card card;  // A shipped one, so that every machine gives the same verdict.
  spec::TimedShape shape;
  std::string advice;  // May be empty.
};

// Its name among the measures.
constexpr std::string_view estimate_measure = "estimate_us";

struct Exercise {
  std::filesystem::path file;
  std::string name;
  std::string title;
  std::int64_t lesson = 0;  // 0 for none.
  bool finds_a_bug = false;
  std::string task;
  std::vector<std::string> hints;

  std::filesystem::path starter;
  std::filesystem::path solution;  // Empty if it is withheld.
  std::filesystem::path expected;  // Empty if the solution gives the right results.
  std::filesystem::path launch_file;
  std::optional<spec::Recipe> recipe;  // The launch file's. None if answers are whole programs.

  std::vector<Trial> trials;
  std::optional<EstimateBudget> estimate_budget;
  std::vector<spec::InputValue> results;  // The text of each is a buffer's name.
  bool compares_output = false;
  Tolerance tolerance;
  std::uint32_t step_limit = 0;
  std::vector<std::vector<std::string>> required_calls;  // One of each list.
  std::vector<std::string> forbidden_calls;
  std::vector<findings::FindingKind> forbidden_findings;  // Besides the errors.

  // If answers are built with a real library and not traced: which, and the header that has main() and
  // judges.
  std::optional<Model> library;
  std::filesystem::path driver;

  [[nodiscard]] bool runs_host_code() const { return !recipe; }
};

// These throw InputError with the file and line.
Exercise read_exercise(const std::filesystem::path& file, const Files& files);

// By a shipped exercise's name, its file, or the folder that holds its exercise.json.
Exercise find_exercise(const std::string& name_or_path, const Files& files);

// By lesson, then name.
std::vector<Exercise> shipped_exercises(const Files& files);

}  // namespace warpwalk::exercise
