#include "app/web/engine/engine.hpp"

#include "app/check/check_command.hpp"
#include "app/cli/flags/flags.hpp"
#include "lessons/engine/progress/progress_merge.hpp"
#include "messages/page.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::engine {

Engine::Engine(ir::RunClang run_clang)
    : platform_(files_, std::move(run_clang)), session_({platform_}), jobs_(session_, platform_) {}

void Engine::read_display(const Json& message) {
  if (!display_) display_.emplace(Display{{diagrams::Fonts(files_)}});
  display_->style.theme = message.at("isDark").get<bool>() ? diagrams::dark_theme() : diagrams::Theme{};
  display_->now = message.at("now");
  display_->has_motion = message.at("hasMotion");
  display_->frames.clear();
  for (const auto& [section, size] : message.at("frames").items())
    display_->frames[section] = {size.at(0), size.at(1)};
}

void Engine::apply(const Json& command) {
  const auto action = command.at("do").get<std::string>();
  if (action == "go") playground_.reset();
  if (action == "run" && (!playground_ || command.value("isNew", false) ||
                          playground_->input() != command.at("input").get<std::string>())) {
    course_->close_page();
    playground_.emplace(jobs_, command);
  } else if (playground_) {
    playground_->apply(command);
  } else {
    course_->apply(command);
  }
}

void Engine::collect() { playground_ ? playground_->take_replies() : course_->collect(); }

Json Engine::turn(const Json& message) {
  read_display(message);
  const Json& sent_progress = message.at("progress");
  const auto stored =
      sent_progress.is_null() ? std::nullopt : std::optional(sent_progress.get<std::string>());
  const bool has_changed = std::exchange(stored_.text, stored) != stored;
  if (!course_) course_.emplace(jobs_, stored_);
  if (has_changed) course_->read_progress();

  Json reply = Json::object();
  for (const Json& command : message.at("commands")) {
    try {
      collect();
      apply(command);
    } catch (const InputError& error) {
      reply["refusal"] = error.message().text({FrontEndKind::window});
    }
  }
  collect();
  State state;
  playground_ ? playground_->show(state, *display_) : course_->show(state, *display_);

  Json& changes = reply["changes"] = Json::object();
  for (const auto& [section, value] : sent_) {
    if (!state.contains(section)) changes[section] = nullptr;
  }
  for (const auto& [section, value] : state) {
    if (const auto old = sent_.find(section); old == sent_.end() || old->second != value)
      changes[section] = value;
  }
  sent_ = std::move(state);
  reply["hasWork"] = jobs_.has_work();
  if (stored_.text != stored && stored_.text) reply["progress"] = *stored_.text;
  if (stored_.damaged) reply["damagedProgress"] = *std::exchange(stored_.damaged, std::nullopt);
  return reply;
}

Json Engine::grade(const Json& message) {
  const session::JobResult result = session_.run(
      {session::Task::grade,
       {.input = message.at("exercise"), .source_text = message.at("answer").get<std::string>()}});
  if (!result.verdict) throw InputError(result.errors);
  Json reasons = Json::array();
  for (const exercise::Reason& reason : result.verdict->reasons) {
    reasons.push_back({{"kind", reason.kind},
                       {"subject", reason.subject},
                       {"message", reason.message},
                       {"line", reason.line}});
  }
  return {{"passed", result.verdict->passed()},
          {"runs_passed", result.verdict->runs_passed},
          {"reasons", reasons}};
}

Json Engine::estimate(const Json& message) {
  const auto words = message.at("args").get<std::vector<std::string>>();
  spec::Request request = flags::parse_request(words.at(0), {words.begin() + 1, words.end()});
  request.card = message.at("card");
  launch::Remarks remarks;
  const results::Estimate estimated = session_.estimate(request, remarks);
  Json launches = Json::array();
  for (const results::RunEstimate& run : estimated.runs) {
    for (const results::LaunchEstimate& launch : run.launches) {
      launches.push_back({{"kernel", launch.kernel},
                          {"estimate_us", launch.estimate_us},
                          {"limit", to_string(launch.limit)},
                          {"optimised", run.kernels.at(launch.code).optimised},
                          {"assembled", run.kernels.at(launch.code).assembled},
                          {"registers", launch.registers},
                          {"blocks_per_sm", launch.occupancy.blocks_per_sm}});
    }
  }
  return {{"card", estimated.card.name}, {"launches", std::move(launches)}};
}

void Engine::put(const std::string& name, std::string_view bytes) {
  if (files_.has(name) && std::ranges::count(user_files_, name) == 0)
    throw InputError(name, 0, msg::name_is_sites_own());
  files_.put(name, std::string(bytes));
  user_files_.push_back(name);
}

Json Engine::handle(const Json& message, std::string_view attachment) {
  const auto type = message.at("type").get<std::string>();
  if (type == "turn") return turn(message);
  if (type == "grade") return grade(message);
  if (type == "estimate") return estimate(message);
  if (type == "examples") return {{"examples", examples_json(files_)}};
  if (type == "text") return {{"text", decode_source(attachment, message.at("name"))}};
  if (type == "readProgress")
    return {{"text", encode_course_progress(progress::read_progress_file(attachment, message.at("name")))}};
  if (type == "document") {
    std::optional<spec::Request> request = course_ ? course_->page_request() : std::nullopt;
    if (message.contains("input")) request = spec::Request{message.at("input")};
    if (!request) throw InputError(msg::page_has_no_kernel());
    return document_json(*request, files_);
  }
  if (type == "check") {
    launch::Remarks remarks;
    return {{"text", check::check_as_json(message.at("args"), session_, remarks)}};
  }
  if (type == "work") jobs_.work();
  if (type == "pack") files_.add_pack(attachment);
  if (type == "put") put(message.at("name"), attachment);
  if (type == "forget") {
    for (const std::string& name : std::exchange(user_files_, {})) files_.remove(name);
  }
  return Json::object();
}

std::string Engine::reply(std::string_view message, std::string_view attachment) {
  Json answer;
  try {
    const Json parsed = Json::parse(message);
    if (parsed.at("type") == "font") {
      const diagrams::Fonts fonts(files_);
      const std::span<const std::uint8_t> file =
          fonts.file(static_cast<diagrams::Face>(parsed.at("face").get<int>()));
      return {file.begin(), file.end()};
    }
    answer = handle(parsed, attachment);
  } catch (const packs::PartMissing& missing) {
    answer = {{"missing", missing.part}};
  } catch (const InputError& error) {
    answer = {{"error", error.what()}};
  } catch (const std::bad_alloc&) {
    answer = {{"crash", msg::run_out_of_memory().text({FrontEndKind::window})}};
  } catch (const std::exception& error) {
    answer = {{"crash", error.what()}};
  }
  // A kernel may print any bytes.
  return answer.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warpwalk::engine
