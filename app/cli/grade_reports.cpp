// What `warpwalk grade` prints and writes.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/grade.hpp"
#include "kernels/base/words.hpp"
#include "kernels/base/xml.hpp"

namespace warpwalk::cli {
namespace {

using Json = nlohmann::ordered_json;

// Names and messages hold students' text, which must neither steer a terminal nor forge a line.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string command_for(const exercise::Exercise& exercise, const GradeFlags& flags,
                        const std::string& file) {
  return fmt::format("warpwalk grade {} {}{}", words::shell_word(flags.exercise), words::shell_word(file),
                     exercise.runs_host_code() ? " --run-host-code" : "");
}

std::string failing_label(const exercise::Exercise& exercise, const exercise::Verdict& verdict) {
  return verdict.has_failing_run ? exercise.trials.at(verdict.runs_passed).label : "";
}

std::string tag_of(const exercise::Reason& reason) {
  return reason.subject.empty() ? reason.kind : reason.kind + " " + reason.subject;
}

// A spreadsheet runs a cell that starts like a formula, quoted or not. One that parts cells at semicolons
// may also start a cell in the middle of ours.
std::string formula_safe_cell(const std::string& text) {
  std::string cell = "\"";
  bool may_start_a_cell = true;
  for (const char c : printable(text)) {
    if (may_start_a_cell && std::string_view("=+-@").find(c) != std::string_view::npos) cell += '\'';
    may_start_a_cell = c == ';' || (may_start_a_cell && (c == ' ' || c == '"'));
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

}  // namespace

std::string task_text(const exercise::Exercise& exercise, const GradeFlags& flags) {
  std::string text = fmt::format("{}\n\n{}\n\n", exercise.title, exercise.task);
  if (flags.shows_hints) {
    for (const std::string& hint : exercise.hints) text += fmt::format("Hint: {}\n", hint);
    if (!exercise.solution.empty()) text += fmt::format("A solution is in {}\n", exercise.solution.string());
    return text;
  }
  const std::string copy = exercise.name + exercise.starter.extension().string();
  return text + fmt::format("Start:  cp -i {} {}\nCheck:  {}\nStuck?  warpwalk grade {} --hints\n",
                            words::shell_word(exercise.starter.string()), words::shell_word(copy),
                            command_for(exercise, flags, copy), words::shell_word(flags.exercise));
}

std::string mark_text(const exercise::Exercise& exercise, const GradeFlags& flags, const Mark& mark) {
  const exercise::Verdict& verdict = mark.verdict;
  const std::string file = printable(mark.file);
  if (verdict.passed()) {
    return fmt::format("{}: passed {}.{}{}\n", file, words::counted(verdict.runs_passed, "run"),
                       verdict.unchecked.empty() ? "" : " ", verdict.unchecked);
  }
  std::string text = file + (verdict.is_graded() ? ": failed" : ": not graded");
  if (verdict.has_failing_run)
    text += fmt::format(" run {} of {}", verdict.runs_passed + 1, exercise.trials.size());
  if (const std::string label = failing_label(exercise, verdict); !label.empty()) text += ", with " + label;
  text += ".\n";
  for (const exercise::Reason& reason : verdict.reasons) {
    text += fmt::format("  {}{}: {} [{}]\n", file, reason.line == 0 ? "" : fmt::format(":{}", reason.line),
                        printable(reason.message), tag_of(reason));
  }
  if (!verdict.has_failing_run) return text;
  const std::optional<std::uint32_t> step = verdict.reasons.front().step;
  return text + fmt::format("  See it{}: {} --open\n", step ? fmt::format(" at step {}", *step + 1) : "",
                            printable(command_for(exercise, flags, mark.file)));
}

std::string marks_json(const exercise::Exercise& exercise, const GradeFlags& flags,
                       const std::vector<Mark>& marks) {
  Json files = Json::array();
  for (const auto& [file, verdict] : marks) {
    Json entry{{"file", file},
               {"passed", verdict.passed()},
               {"runs_passed", verdict.runs_passed},
               {"reasons", Json::array()}};
    for (const exercise::Reason& reason : verdict.reasons) {
      Json& item = entry["reasons"].emplace_back(
          Json{{"kind", reason.kind}, {"subject", reason.subject}, {"message", reason.message}});
      if (reason.line != 0) item["line"] = reason.line;
      if (reason.step) item["step"] = *reason.step + 1;
    }
    if (!verdict.unchecked.empty()) entry["unchecked"] = verdict.unchecked;
    if (verdict.has_failing_run) {
      entry["failing_run"] = {{"set", exercise.trials.at(verdict.runs_passed).values},
                              {"open", command_for(exercise, flags, file) + " --open"}};
    }
    files.push_back(entry);
  }
  return Json{{"version", 1}, {"exercise", exercise.name}, {"runs", exercise.trials.size()}, {"files", files}}
             .dump(2, ' ', false, Json::error_handler_t::replace) +
         '\n';
}

std::string marks_csv(const exercise::Exercise& exercise, const std::vector<Mark>& marks) {
  std::string text = "file,exercise,passed,runs_passed,runs,reason,failing_run,line,message\r\n";
  for (const auto& [file, verdict] : marks) {
    const exercise::Reason reason = verdict.passed() ? exercise::Reason{} : verdict.reasons.front();
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{}\r\n", formula_safe_cell(file), formula_safe_cell(exercise.name),
        verdict.passed() ? 1 : 0, verdict.runs_passed, exercise.trials.size(),
        formula_safe_cell(tag_of(reason)), formula_safe_cell(failing_label(exercise, verdict)),
        reason.line == 0 ? "" : std::to_string(reason.line), formula_safe_cell(reason.message));
  }
  return text;
}

std::string marks_junit(const exercise::Exercise& exercise, const GradeFlags& flags,
                        const std::vector<Mark>& marks) {
  std::string cases;
  std::size_t failures = 0;
  for (const Mark& mark : marks) {
    std::string inside;
    if (!mark.verdict.passed()) {
      ++failures;
      const exercise::Reason& reason = mark.verdict.reasons.front();
      inside = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", xml_escaped(tag_of(reason)),
                           xml_escaped(reason.message), xml_escaped(mark_text(exercise, flags, mark)));
    }
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                         xml_escaped(exercise.name), xml_escaped(mark.file), inside);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="0">
{}  </testsuite>
</testsuites>
)",
                     xml_escaped(exercise.name), marks.size(), failures, cases);
}

}  // namespace warpwalk::cli
