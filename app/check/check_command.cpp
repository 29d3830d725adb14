#include "app/check/check_command.hpp"

#include "app/check/results.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "messages/commands.hpp"

namespace warpwalk::check {

std::string check_as_json(const std::vector<std::string>& words, session::Session& session,
                          launch::Remarks& remarks) {
  const bool names_command = !words.empty() && words.front() == "check";
  const auto [request, options] =
      flags::parse_check({words.begin() + (names_command ? 1 : 0), words.end()}, session.files());
  if (lesson::names_a_course(request.input, session.files()))
    throw InputError(msg::only_command_checks_lessons(request.input));
  const replay::Replay replay(trace_with_notices(with_options(request, options), session, remarks));
  return check_json(examine(replay, request, options, session));
}

}  // namespace warpwalk::check
