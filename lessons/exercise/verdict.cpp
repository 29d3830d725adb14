#include "lessons/exercise/verdict.hpp"

#include <nlohmann/json.hpp>

#include "kernels/base/error.hpp"

namespace warpwalk {

using Json = nlohmann::ordered_json;

Verdict refusal(std::string kind, std::string message) {
  return {.reasons = {{.kind = std::move(kind), .message = std::move(message)}}};
}

std::string encode(const Verdict& verdict) {
  Json reasons = Json::array();
  for (const Reason& reason : verdict.reasons) {
    reasons.push_back({{"kind", reason.kind}, {"subject", reason.subject}, {"message", reason.message}});
    if (reason.line != 0) reasons.back()["line"] = reason.line;
    if (reason.step) reasons.back()["step"] = *reason.step + 1;
  }
  return Json{{"passed", verdict.passed()},
              {"runs_passed", verdict.runs_passed},
              {"has_failing_run", verdict.has_failing_run},
              {"reasons", reasons}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Verdict decode_verdict(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    Verdict verdict{{}, json.at("runs_passed"), json.at("has_failing_run")};
    for (const Json& item : json.at("reasons")) {
      Reason reason{item.at("kind"), item.at("subject"), item.at("message"), item.value("line", 0U)};
      if (item.contains("step")) reason.step = item.at("step").get<std::uint32_t>() - 1;
      verdict.reasons.push_back(std::move(reason));
    }
    return verdict;
  } catch (const Json::exception& error) {
    throw InputError(std::string("the grader's verdict is damaged: ") + error.what());
  }
}

}  // namespace warpwalk
