#include "app/cli/check_junit.hpp"

#include <fmt/format.h>

#include "app/cli/reporting.hpp"
#include "kernels/base/xml.hpp"

namespace warpwalk::cli {

std::string check_junit(const std::string& input, const check::CheckResult& checked) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skips = 0;
  std::vector<findings::FindingKind> kinds = findings::all_finding_kinds();
  if (!checked.trace.host) std::erase_if(kinds, findings::needs_host);
  if (checked.trace.expectations.empty()) std::erase(kinds, findings::FindingKind::wrong_result);
  for (const findings::FindingKind kind : kinds) {
    std::string first_message;
    std::string text;
    for (const findings::Finding& finding : checked.report.findings) {
      if (finding.kind != kind) continue;
      if (text.empty()) first_message = finding.message();
      text += finding_text(checked.trace, finding);
    }
    std::string inside;
    if (!text.empty() && severity_of(kind) == findings::Severity::error) {
      ++failures;
      inside = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", to_string(kind),
                           xml_escaped(first_message), xml_escaped(text));
    } else if (!text.empty()) {
      inside = fmt::format("<system-out>{}</system-out>", xml_escaped(text));
    } else if (checked.report.not_fully_checked.contains(kind)) {
      ++skips;
      inside = R"(<skipped message="not fully checked"/>)";
    }
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_escaped(input),
                         to_string(kind), inside);
  }
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}">
    <properties><property name="device" value="{}"/><property name="verdict" value="{}"/></properties>
{}{}  </testsuite>
</testsuites>
)",
      xml_escaped(input), kinds.size(), failures, skips, xml_escaped(checked.trace.device.name),
      xml_escaped(tally_text(checked.report)), cases,
      checked.trace.host
          ? fmt::format("    <system-out>{}</system-out>\n", xml_escaped(output_text(checked.trace)))
          : "");
}

}  // namespace warpwalk::cli
