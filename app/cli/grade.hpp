// `warpwalk grade`: its flags and its reports.
#pragma once

#include <string>
#include <vector>

#include "lessons/engine/exercise/exercise.hpp"
#include "lessons/engine/exercise/verdict.hpp"
#include "lessons/engine/grading/grader.hpp"

namespace warpwalk::cli {

struct GradeFlags {
  std::string exercise;
  std::vector<std::string> files;
  bool json = false;
  std::string csv;
  std::string junit;
  bool runs_host_code = false;
  std::string time_limit = std::to_string(grading::usual_grading_seconds);
  bool opens = false;
  std::string record;
  bool writes_expected = false;
  bool shows_hints = false;
};

int run_grade(const GradeFlags& flags);

// As typed after `warpwalk`. A shell's * can give names that read as flags or commands, and each gets ./
// before it. So does whatever follows --.
std::vector<std::string> with_plain_file_names(std::vector<std::string> typed,
                                               const std::vector<std::string>& commands);

struct Mark {
  std::string file;
  exercise::Verdict verdict;
};

std::string task_text(const exercise::Exercise& exercise, const GradeFlags& flags);
std::string mark_text(const exercise::Exercise& exercise, const GradeFlags& flags, const Mark& mark);
std::string marks_json(const exercise::Exercise& exercise, const GradeFlags& flags,
                       const std::vector<Mark>& marks);
std::string marks_csv(const exercise::Exercise& exercise, const std::vector<Mark>& marks);
std::string marks_junit(const exercise::Exercise& exercise, const GradeFlags& flags,
                        const std::vector<Mark>& marks);

}  // namespace warpwalk::cli
