#include "app/web/track.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/xml.hpp"
#include "visualizer/diagrams/prose.hpp"
#include "visualizer/diagrams/timing_suite.hpp"
#include "visualizer/diagrams/variables_table.hpp"
#include "visualizer/export/page_parts.hpp"
#include "visualizer/export/step_choice.hpp"

namespace warpwalk::web {
namespace {

constexpr float most_chart_height = 1200;
constexpr std::size_t most_turned_looks = 10;
constexpr std::size_t most_thread_looks = 32;

diagrams::Size diagram_frame(const lesson::LessonPage& page) {
  if (page.view == ViewKind::timing) return {page.beside ? 600.0F : 800.0F, 540};
  return page.beside ? diagrams::Size{600, 340} : usual_frame;
}

// The selections that clicks lead to from the first, as far as there is room to record them.
struct Looks {
  std::vector<diagrams::Selection> selections;
  std::size_t most = 1;
  bool follows_threads = false;

  std::vector<std::string> links_on(const diagrams::Drawing& drawing, const diagrams::Selection& from) {
    std::vector<std::string> links;
    for (const diagrams::Hit& hit : drawing.hits) {
      diagrams::Selection to = from;
      if (hit.turn && !hit.cell) {
        to.pages[hit.turn->key] = hit.turn->page;
      } else if (follows_threads && hit.block && hit.thread) {
        to = {*hit.block, hit.thread, {}, {}, from.cell, from.call};
      } else {
        continue;
      }
      const std::size_t look = std::ranges::find(selections, to) - selections.begin();
      if (look == selections.size() && look < most) selections.push_back(to);
      links.push_back(hit_element(
          hit.rect,
          look < selections.size()
              ? fmt::format(R"(class="look" data-look="{}")", look)
              : R"(class="term" data-meaning="This is not recorded here. In warpwalk itself it works at every step.")"));
    }
    return links;
  }
};

// `draw` takes a frame and whether it is for the dark theme. Gives the wide picture and the narrow one.
template <typename Draw>
nlohmann::json both_layouts(PageStore& store, diagrams::Size wide, diagrams::Size narrow, const Draw& draw,
                            Looks& looks, const diagrams::Selection& selection) {
  nlohmann::json pictures;
  for (const diagrams::Size frame : {wide, narrow}) {
    const diagrams::Drawing light = draw(frame, false);
    pictures.push_back(store.pool.add(light, draw(frame, true), looks.links_on(light, selection)));
  }
  return pictures;
}

// The same for a chart. It has no steps, so it can afford its tooltips, and it grows until it needs no pages.
template <typename Draw>
nlohmann::json chart_layouts(PageStore& store, diagrams::Size wide, const Draw& draw) {
  nlohmann::json pictures;
  for (diagrams::Size frame : {wide, diagrams::Size{exports::phone_frame.width, wide.height}}) {
    diagrams::Drawing light = draw(frame, false);
    while (frame.height < most_chart_height &&
           std::ranges::any_of(light.hits, [](const diagrams::Hit& hit) { return hit.turn.has_value(); })) {
      frame.height += 80;
      light = draw(frame, false);
    }
    std::vector<std::string> tips;
    tips.reserve(light.hits.size());
    for (const diagrams::Hit& hit : light.hits)
      tips.push_back(hit_element(hit.rect, R"(class="tip")", hit.tooltip));
    pictures.push_back(store.pool.add(light, draw(frame, true), tips));
  }
  return pictures;
}

// Lays out one run's steps in either theme.
class TrackPainter {
 public:
  TrackPainter(const lesson::LessonPage& page, const TrackPlan& plan, PageStore& store)
      : page_(page),
        store_(store),
        selection_(plan.selection),
        light_request_{.view = page.view, .selection = plan.selection, .timing = plan.timing},
        dark_request_{.view = page.view,
                      .selection = plan.selection,
                      .theme = diagrams::dark_theme(),
                      .timing = plan.timing},
        light_(plan.run, light_request_),
        dark_(plan.run, dark_request_) {}

  // Only a moment that the page names answers clicks.
  nlohmann::json paint(const Stop& stop, bool is_named) {
    Looks looks{{selection_}};
    looks.selections.front().call = stop.call;
    looks.follows_threads = is_named && page_.view == ViewKind::threads && selection_.thread;
    if (is_named) looks.most = looks.follows_threads ? most_thread_looks : most_turned_looks;
    nlohmann::json painted{{"label", stop.label}};
    for (std::size_t k = 0; k < looks.selections.size(); ++k) {
      for (exports::ExportRequest* request : {&light_request_, &dark_request_}) {
        request->step = stop.step;
        request->selection = looks.selections[k];
      }
      painted["looks"].push_back(paint_look(stop.step, looks));
    }
    const Place place = place_in_focus(light_.run().replay, stop.step, light_.selection(stop.step));
    files.insert(place.file);
    painted["line"] = exports::place_key(place);
    if (!stop.call) painted["number"] = stop.step + 1;
    return painted;
  }

  [[nodiscard]] std::string device_text() const { return light_.device_text(); }

  std::set<std::uint32_t> files;  // That the stops so far lie in.

 private:
  nlohmann::json paint_look(std::uint32_t step, Looks& looks) {
    if (!has_diagram(page_)) return nlohmann::json::object();
    const diagrams::Size frame = diagram_frame(page_);
    const auto diagram = [&](diagrams::Size size, bool dark) {
      return (dark ? dark_ : light_).diagram(step, size);
    };
    if (page_.view == ViewKind::timing) return {{"diagram", chart_layouts(store_, frame, diagram)}};
    const diagrams::Selection& wanted = light_request_.selection;
    nlohmann::json look{
        {"diagram", both_layouts(store_, frame, exports::phone_frame, diagram, looks, wanted)}};
    if (page_.panels.contains(lesson::PagePanel::caption))
      look["caption"] = store_.text(narration(light_, step));
    const replay::Replay& replay = light_.run().replay;
    if (!page_.panels.contains(lesson::PagePanel::variables) || replay.steps().empty()) return look;
    const float height = diagrams::variables_height(replay, replay.steps()[step].launch);
    const auto variables = [&](diagrams::Size size, bool dark) {
      return diagrams::draw_variables(
          {replay, step, size, light_.selection(step), dark ? store_.dark : store_.light});
    };
    look["variables"] = both_layouts(store_, {frame.width, height}, {exports::phone_frame.width, height},
                                     variables, looks, wanted);
    return look;
  }

  const lesson::LessonPage& page_;
  PageStore& store_;
  diagrams::Selection selection_;
  exports::ExportRequest light_request_;
  exports::ExportRequest dark_request_;
  exports::Slides light_;
  exports::Slides dark_;
};

}  // namespace

std::size_t PageStore::text(const std::string& html) {
  std::string line;
  for (const char& c : html) line += c == '\n' ? "&#10;" : std::string_view(&c, 1);
  return texts.number(line);
}

std::string hit_element(const diagrams::Rect& rect, const std::string& attributes,
                        const std::string& tooltip) {
  return fmt::format(
      R"(<rect x="{:.0f}" y="{:.0f}" width="{:.0f}" height="{:.0f}" {}>{}</rect>)", rect.x, rect.y,
      std::max(rect.width, 1.0F), std::max(rect.height, 1.0F), attributes,
      tooltip.empty() ? "" : "<title>" + xml_escaped(diagrams::plain_text(tooltip)) + "</title>");
}

nlohmann::json record_track(const lesson::LessonPage& page, const TrackPlan& plan, PageStore& store) {
  const bool is_still = page.view == ViewKind::timing || !has_diagram(page);
  const Stops chosen =
      is_still ? Stops{{plan.opening}} : choose_stops(plan.run, plan.opening, plan.then, plan.most_steps);
  TrackPainter painter(page, plan, store);
  nlohmann::json track{{"opening", chosen.opening},
                       {"then", chosen.then},
                       {"device", painter.device_text()},
                       {"notice", chosen.steps.empty() ? "" : exports::left_out_notice(chosen.steps)}};
  for (std::size_t k = 0; k < chosen.stops.size(); ++k)
    track["stops"].push_back(painter.paint(chosen.stops[k], k == chosen.opening || k == chosen.then));

  const Trace& trace = plan.run.replay.trace();
  track["title"] = trace.host || trace.launches.empty()
                       ? std::filesystem::path(trace.files.at(0).name).filename().string()
                       : plan.run.replay.kernel(0).name;
  const bool has_source = page.panels.contains(lesson::PagePanel::source) && !page.listing &&
                          page.versions.empty() && page.run->kind != lesson::PageInput::Kind::suite;
  track["sources"] = store.text(has_source ? exports::source_cards(trace, painter.files, false) : "");
  track["results"] = store.text(
      (page.panels.contains(lesson::PagePanel::findings) ? exports::findings_card(plan.run, chosen.steps)
                                                         : "") +
      (page.panels.contains(lesson::PagePanel::output) ? exports::output_card(plan.run) : ""));
  return track;
}

nlohmann::json record_chart(const lesson::LessonPage& page, const results::Timing& timing,
                            const diagrams::Selection& selection, PageStore& store) {
  // With the others it would have buttons that lead nowhere.
  const auto turned = selection.pages.find("chart");
  results::Timing alone = timing;
  alone.charts = {timing.charts.at(turned == selection.pages.end() ? 0 : turned->second)};
  const nlohmann::json diagram =
      chart_layouts(store, diagram_frame(page), [&](diagrams::Size size, bool dark) {
        return draw_suite(dark ? store.dark : store.light, size, alone, {});
      });
  const nlohmann::json look{{"diagram", diagram}};
  const nlohmann::json stop{{"label", ""}, {"line", ""}, {"looks", nlohmann::json::array({look})}};
  return {{"opening", 0},
          {"then", 0},
          {"title", ""},
          {"device", "Timed on: " + (timing.device.empty() ? timing.cpu : timing.device)},
          {"notice", ""},
          {"stops", nlohmann::json::array({stop})},
          {"sources", store.text("")},
          {"results", store.text("")}};
}

}  // namespace warpwalk::web
