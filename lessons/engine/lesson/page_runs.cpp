#include "lessons/engine/lesson/page_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "lessons/engine/lesson/prose.hpp"

namespace warpwalk::lesson {
namespace {

spec::NamedValues settings_of(const PageInput& showing, const PageChoices& choices) {
  spec::NamedValues values = showing.values;
  for (const auto& [name, value] : choices.sliders) {
    if (values.contains(name) && showing.recorded.text.empty()) values[name] = value;
  }
  return values;
}

spec::Request request_of(const PageInput& showing, const PageChoices& choices) {
  spec::Request request{
      .input = showing.input.text, .schedule = showing.schedule, .program_arguments = showing.arguments};
  if (choices.schedule && showing.kind == PageInput::Kind::kernel) request.schedule = choices.schedule;
  request.settings = settings_of(showing, choices);
  return request;
}

void visit_calls(const spec::Formula& syntax, const std::function<void(const spec::Formula&)>& visit) {
  if (syntax.kind == spec::Formula::Kind::call) visit(syntax);
  for (const spec::Formula& item : syntax.items) visit_calls(item, visit);
}

void for_each_call(const LessonPage& page, const std::function<void(const spec::Formula&)>& visit) {
  const auto in_expression = [&](const std::string& text) {
    return visit_calls(spec::parse_formula(text), visit), std::string();
  };
  const auto in_prose = [&](const spec::InputValue& prose) { set_prose(prose.text, {}, in_expression); };
  in_prose(page.text);
  in_prose(page.notes);
  for (const std::vector<spec::InputValue>& row : page.table) std::ranges::for_each(row, in_prose);
  if (!page.prediction) return;
  in_prose(page.prediction->ask);
  in_prose(page.prediction->why);
  in_expression(page.prediction->answer.text);
  std::ranges::for_each(page.prediction->choices, in_prose);
  for (const Prediction::Mistake& mistake : page.prediction->mistakes) {
    in_expression(mistake.answer.text);
    in_prose(mistake.why);
  }
}

}  // namespace

devices::Schedule next_shuffle(const LessonPage& page, const std::optional<devices::Schedule>& last) {
  std::uint64_t n = 0;
  while (last && devices::nth_schedule(n++) != last) {
  }
  return devices::nth_schedule(page.run && devices::nth_schedule(n) == page.run->schedule ? n + 1 : n);
}

std::string choices_text(const PageChoices& choices) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : choices.sliders) parts.push_back(fmt::format("{} = {}", name, value));
  if (choices.schedule) parts.push_back("schedule " + to_string(*choices.schedule));
  return words::listed(parts);
}

spec::NamedValues values_of(const PageInput& showing, const PageChoices& choices) {
  const spec::NamedValues values = settings_of(showing, choices);
  return showing.recipe ? named_values(*showing.recipe, values) : values;
}

std::optional<spec::Request> opening_request(const PageInput& showing, const PageChoices& choices) {
  if (!showing.recorded.text.empty()) return spec::Request{showing.recorded.text};
  if (showing.kind == PageInput::Kind::trace) return spec::Request{showing.input.text};
  if (showing.kind == PageInput::Kind::program) return std::nullopt;
  return request_of(showing, choices);
}

std::optional<spec::Request> live_request(const PageInput& showing) {
  const bool is_program = showing.kind == PageInput::Kind::program;
  if (!is_program && (showing.recorded.text.empty() || !showing.recipe)) return std::nullopt;
  spec::Request request = request_of(showing, {});
  if (!is_program) request.device = devices::DeviceChoice::gpu;
  return request;
}

spec::Request estimated_request(const LessonPage& page, const PageInput& showing, spec::Request run) {
  run.schedule.reset();
  if (!showing.recipe || showing.recipe->timed.empty()) return run;
  std::erase_if(run.settings, [&](const auto& setting) {
    return !diagrams::shows_estimate(page.view) ||
           std::ranges::count(page.sliders, setting.first, &spec::Setting::name) == 0;
  });
  return run;
}

bool needs_timing(const LessonPage& page) {
  if (!page.run) return false;
  bool needed = page.view == ViewKind::timing;
  const FigureFunctions timed = timing_functions();
  for_each_call(page, [&](const spec::Formula& call) { needed = needed || timed.contains(call.text); });
  return needed;
}

std::optional<results::Timing> recorded_timing(const PageInput& showing) {
  const std::string& input = showing.input.text;
  if (!showing.recipe || std::filesystem::path(input).has_extension()) return std::nullopt;
  const std::string name =
      showing.kind == PageInput::Kind::suite ? "suites/" + input.substr(catalog::suite_prefix.size()) : input;
  const Files& files = *showing.recipe->files;
  const std::filesystem::path file = files.product("assets/timings") / (name + ".json");
  if (!files.has(file)) return std::nullopt;
  results::Timing timing = results::timing_from_json(files.bytes(file, json_limit));
  timing.recorded = timing.cpu_recorded = true;
  return timing;
}

std::vector<std::string> charts_of(const LessonPage& page) {
  if (page.chart.text.empty()) return {};
  std::vector<std::string> charts{page.chart.text};
  for_each_call(page, [&](const spec::Formula& call) {
    if (call.text == "in_chart" && !call.items.empty() && call.items[0].kind == spec::Formula::Kind::text &&
        std::ranges::count(charts, call.items[0].text) == 0)
      charts.push_back(call.items[0].text);
  });
  return charts;
}

std::vector<PageChoices> extreme_choices(const LessonPage& page) {
  spec::NamedValues defaults;
  for (const spec::Setting& slider : page.sliders) defaults[slider.name] = slider.default_value;
  std::vector<PageChoices> all{{defaults}};
  for (std::size_t corner = 0; corner < std::size_t{1} << page.sliders.size(); ++corner) {
    spec::NamedValues values;
    for (std::size_t k = 0; k < page.sliders.size(); ++k) {
      const spec::Setting& slider = page.sliders[k];
      values[slider.name] = slider.value_at((corner >> k & 1U) != 0 ? slider.position_count() - 1 : 0);
    }
    if (std::ranges::count(all, values, &PageChoices::sliders) == 0) all.push_back({values});
  }
  return all;
}

}  // namespace warpwalk::lesson
