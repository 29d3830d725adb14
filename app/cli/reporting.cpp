#include "app/cli/reporting.hpp"

#include <fmt/format.h>

#include <iostream>

#include "app/cli/commands.hpp"
#include "kernels/launch/runner.hpp"

namespace warpwalk::cli {

PrintedRemarks::~PrintedRemarks() {
  for (Diagnostic warning : warnings) {
    if (!warning.message.starts_with("warning")) warning.message.insert(0, "warning: ");
    std::cerr << to_string(warning) << '\n';
  }
  for (const std::string& sentence : notices) std::cerr << sentence << '\n';
}

Trace trace_request(const Request& request) {
  PrintedRemarks remarks;
  Trace trace = Runner().trace(request, remarks);
  for (const std::string& sentence : trace.notices) remarks.notice(sentence);
  if (!trace.finished) remarks.notice("This trace ends before its run did.");
  return trace;
}

std::string finding_text(const Trace& trace, const Finding& finding) {
  const Place& place = finding.places.front();
  std::string text = fmt::format("{}:{}: {}: {}", trace.files.at(place.file).name, place.line,
                                 to_string(finding.severity), finding.message);
  for (std::size_t k = 1; k < finding.places.size(); ++k) {
    text += fmt::format(" See also line {}.", finding.places[k].line);
  }
  return text + fmt::format(" [{}{}]", finding.kind,
                            finding.count > 1 ? fmt::format(", {} times", finding.count) : "");
}

int print_findings(const Trace& trace, std::ostream& out) {
  const std::vector<Finding> findings = findings_of(trace);
  for (const Finding& finding : findings) out << finding_text(trace, finding) << '\n';
  return has_error(findings) ? exit_error_finding : exit_clean;
}

}  // namespace warpwalk::cli
