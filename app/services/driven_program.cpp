#include "app/services/driven_program.hpp"

#include <fmt/format.h>

#include <sstream>

#include "kernels/base/words.hpp"
#include "kernels/system/bounded_run.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "messages/exercises.hpp"

namespace warpwalk::services {
namespace {

constexpr std::size_t most_compiler_errors = 5;
constexpr std::string_view answer_file = "answer.cpp";

// From "answer.cpp:4:7: ...", or nvcc's "answer.cpp(4): ...". 0 for any other file.
std::uint32_t answer_line_in(const std::string& line) {
  if (!line.starts_with(answer_file) || line.size() == answer_file.size()) return 0;
  std::uint32_t number = 0;
  std::istringstream(line.substr(answer_file.size() + 1)) >> number;
  return number;
}

std::vector<exercise::Reason> reasons_in_log(const std::string& log) {
  std::vector<exercise::Reason> reasons;
  // For an error in the library's templates, GCC names the answer's line before it, and Clang after.
  std::uint32_t required_from = 0;
  std::istringstream lines(log);
  for (std::string line; reasons.size() < most_compiler_errors && std::getline(lines, line);) {
    if (const std::size_t missing = line.find("undefined reference to "); missing != std::string::npos)
      return exercise::refusal("does-not-run",
                               "Keep the starter's function and its parameters: " + line.substr(missing))
          .reasons;
    constexpr std::string_view mark = "error: ";
    const std::uint32_t own = answer_line_in(line);
    if (const std::size_t at = line.find(mark); at != std::string::npos) {
      reasons.push_back({"does-not-run", "", line.substr(at + mark.size()), own != 0 ? own : required_from});
    } else if (line.ends_with("required from here")) {
      required_from = own;
    } else if (!reasons.empty() && reasons.back().line == 0) {
      reasons.back().line = own;
    }
  }
  if (reasons.empty()) reasons.push_back({"does-not-run", "", fmt::format("It does not build: {}", log)});
  return reasons;
}

std::optional<exercise::Reason> reason_against(const system::BoundedRun& run) {
  if (run.ran_out_of_time)
    return exercise::Reason{"time-limit", "",
                            "The program ran out of time. Look for a loop that never ends."};
  if (const std::optional<std::string> said = run.line_after("failed ")) {
    const std::size_t colon = said->find(": ");
    if (colon == std::string::npos) return exercise::Reason{"driver", "", *said};
    return exercise::Reason{"driver", said->substr(0, colon), said->substr(colon + 2)};
  }
  if (run.succeeded() && run.line_after("passed") == "") return std::nullopt;
  const std::string_view output = words::trim(run.output);
  return exercise::Reason{"crash", "",
                          fmt::format("The program {} before its result was judged.{}{}", run.ending(),
                                      output.empty() ? "" : " It last printed: ",
                                      words::trim(output.substr(output.rfind('\n') + 1)).substr(0, 200))};
}

exercise::Verdict grade_driven(const exercise::Exercise& exercise,
                               const portability::Installation& installation, const SourceFile& answer,
                               std::uint32_t time_limit_s) {
  const system::TemporaryFolder folder;
  const std::filesystem::path source = folder.path() / answer_file;
  system::write_file(folder.path() / exercise.driver.filename(), system::read_file(exercise.driver));
  // The driver comes first in any case, so that an answer cannot bring a main() of its own.
  system::write_file(source, fmt::format("#include \"{}\"\n#line 1 \"{}\"\n{}\n",
                                         exercise.driver.filename().string(), answer_file, answer.text));
  const programs::ToolResult built = build_programs(installation, {source}, folder.path());
  if (!built.succeeded) return {reasons_in_log(built.output)};
  exercise::Verdict verdict;
  for (const exercise::Trial& trial : exercise.trials) {
    std::vector<std::string> command = trial.arguments;
    command.insert(command.begin(), folder.path() / source.stem());
    const system::BoundedRun ran = run_bounded(system::command_in(folder.path(), command), {time_limit_s});
    if (std::optional<exercise::Reason> reason = reason_against(ran)) {
      if (!trial.label.empty()) reason->message = fmt::format("With {}: {}", trial.label, reason->message);
      verdict.reasons = {*reason};
      break;
    }
    ++verdict.runs_passed;
  }
  return verdict;
}

}  // namespace

grading::LibraryGrader library_grader(const exercise::Exercise& exercise,
                                      const portability::Installation& installation) {
  return [&exercise, installation](const SourceFile& answer, std::uint32_t time_limit_s) {
    return grade_driven(exercise, installation, answer, time_limit_s);
  };
}

portability::Installation installation_for(const exercise::Exercise& exercise) {
  const Model model = exercise.library.value_or(Model::cuda);
  try {
    return portability::find_installation(model);
  } catch (const InputError& error) {
    throw InputError(msg::library_not_installed(exercise.name, title_of(model), error.message(),
                                                exercise.solution.string()));
  }
}

}  // namespace warpwalk::services
