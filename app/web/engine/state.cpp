#include "app/web/engine/state.hpp"

#include "visualizer/diagrams/source_tokens.hpp"
#include "visualizer/diagrams/svg.hpp"

namespace warpwalk::engine {

std::optional<diagrams::Size> Display::frame(const std::string& section) const {
  const auto found = frames.find(section);
  return found == frames.end() ? std::nullopt : std::optional(found->second);
}

Json prose_json(const lesson::Prose& prose) {
  Json paragraphs = Json::array();
  for (const lesson::Paragraph& paragraph : prose) {
    Json spans = Json::array();
    for (const auto& [text, code, bold, figure, meaning] : paragraph.spans)
      spans.push_back(
          {{"text", text}, {"code", code}, {"bold", bold}, {"figure", figure}, {"meaning", meaning}});
    paragraphs.push_back({{"bullet", paragraph.bullet}, {"spans", std::move(spans)}});
  }
  return paragraphs;
}

Json listing_json(const std::string& name, std::string_view text) {
  const std::vector<diagrams::TokenClass> classes = diagrams::classify_source(text);
  Json lines = Json::array();
  Json line = Json::array();
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    if (text[at] == '\n') {
      lines.push_back(std::exchange(line, Json::array()));
      continue;
    }
    while (end < text.size() && text[end] != '\n' && classes[end] == classes[at]) ++end;
    line.push_back(Json::array({static_cast<int>(classes[at]), text.substr(at, end - at)}));
  }
  if (!line.empty()) lines.push_back(std::move(line));
  return {{"name", std::filesystem::path(name).filename().string()}, {"lines", std::move(lines)}};
}

std::string svg_of(const std::vector<diagrams::Shape>& shapes, const diagrams::Fonts& fonts) {
  std::string svg;
  for (const diagrams::Shape& shape : shapes) svg += svg_element(shape, fonts);
  return svg;
}

Json picture_json(const diagrams::Drawing& drawing, const diagrams::Fonts& fonts) {
  Json zooms = Json::array();
  for (const diagrams::ZoomArea& area : drawing.zoom_areas)
    zooms.push_back({area.rect.x, area.rect.y, area.rect.width, area.rect.height});
  return {{"width", drawing.size.width},
          {"height", drawing.size.height},
          {"svg", svg_of(drawing.shapes, fonts)},
          {"zooms", std::move(zooms)}};
}

Json sliders_json(const session::Workspace& workspace) {
  Json sliders = Json::array();
  for (const spec::Setting& setting : workspace.description.settings) {
    const std::int64_t value = workspace.values.at(setting.name);
    sliders.push_back({{"name", setting.name},
                       {"label", setting.label},
                       {"value", value},
                       {"position", setting.nearest_position(value)},
                       {"positions", setting.position_count()}});
  }
  return sliders;
}

void move_slider(const session::Workspace& workspace, const Json& command, session::Commands& commands) {
  for (const spec::Setting& setting : workspace.description.settings) {
    if (setting.name != command.at("name").get<std::string>()) continue;
    const auto position = command.at("position").get<std::uint64_t>();
    commands.set[setting.name] = setting.value_at(std::min(position, setting.position_count() - 1));
  }
}

Json problems_json(const std::vector<session::Problem>& problems) {
  Json all = Json::array();
  for (const auto& [diagnostic, source_line] : problems) {
    all.push_back({{"file", std::filesystem::path(diagnostic.file).filename().string()},
                   {"line", diagnostic.line},
                   {"message", diagnostic.message.text({FrontEndKind::window})},
                   {"source", source_line}});
  }
  return all;
}

}  // namespace warpwalk::engine
