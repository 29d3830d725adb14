#include "visualizer/diagrams/variables_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernels/trace/events.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float row_height = 23;
constexpr float table_badges_height = 25;
constexpr Font value_font{Face::mono, 15};
constexpr Font argument_font{Face::mono, 14};

// A parameter is shown once, below the table, for as long as it keeps the value that it was launched with.
bool is_unchanged_argument(const Launch& launch, const Variable& variable, Bits bits) {
  return std::ranges::any_of(launch.config.arguments, [&](const Argument& argument) {
    return argument.name == variable.name && argument.bits == bits;
  });
}

std::vector<std::string> arguments_of(const Trace& trace, const Launch& launch) {
  std::vector<std::string> arguments;
  for (const Argument& argument : launch.config.arguments) {
    const std::string value = value_text(trace, launch, {argument.scalar, argument.bits});
    if (value != fmt::format("&{}[0]", argument.name)) arguments.push_back(argument.name + " = " + value);
  }
  return arguments;
}

// Where room is short they lose their spaces, and then the last ones go. None is cut in two.
void add_arguments(Drawing& drawing, const Style& style, Rect room, std::span<const std::string> arguments) {
  if (arguments.empty() || room.width < 40) return;
  std::string text = fmt::format("{}", fmt::join(arguments, ", "));
  for (std::size_t shown = arguments.size(); shown > 0 && style.fonts.width(text, argument_font) > room.width;
       --shown) {
    text = fmt::format("{}{}", fmt::join(arguments.first(shown), ","), shown < arguments.size() ? ",…" : "");
    std::erase(text, ' ');
  }
  if (style.fonts.width(text, argument_font) > room.width) text = "…";
  add_label(drawing, style, room, text, argument_font, style.theme.muted);
  drawing.hits.push_back(
      {room, fmt::format("Every thread was launched with\n{}", fmt::join(arguments, ", "))});
}

class TablePainter : ViewPainter {
 public:
  TablePainter(Drawing& drawing, const ViewInput& input) : ViewPainter(drawing, input) {}

  void paint(Rect room) {
    // Columns are sized by the focused warp, since the page is not known until they are.
    const std::uint32_t focus = focus_thread(input_);
    const std::uint32_t first = focus / warp_size * warp_size;
    float names = 56;
    float least = std::max(badge_width(style_, threads_ - 1) + 6, 42.0F);
    for (const std::uint32_t variable : variables_of(first, std::min(first + warp_size, threads_))) {
      names = std::max(names, text_width(kernel_.variables[variable].name, value_font) + 8);
      for (std::uint32_t thread = first; thread < std::min(first + warp_size, threads_); ++thread) {
        if (const replay::VariableValue* value = find(thread, variable))
          least = std::max(least, width_wanted(*value));
      }
    }
    names = std::min(names, room.width * 0.3F);
    auto fitting = static_cast<std::uint64_t>((room.width - names) / std::min(least, 110.0F));
    if (fitting < threads_ && fitting > 4) fitting -= fitting % (fitting >= 8 ? 4 : 2);
    const Page columns = choose_page(input_.selection, "variable columns", threads_, fitting, focus);
    const float pitch = std::min(
        (room.width - names) / static_cast<float>(std::min<std::uint64_t>(fitting, threads_)), 110.0F);

    Rect footer = room.cut_bottom(pager_height);
    const Rect badges = room.cut_top(table_badges_height);
    const auto slot = [&](Rect row, std::uint64_t thread) {
      return Rect{row.x + names + (static_cast<float>(thread - columns.first) * pitch), row.y, pitch,
                  row.height};
    };
    const std::vector<std::uint32_t> variables = variables_of(columns.first, columns.end);
    const auto fitting_rows = static_cast<std::uint64_t>(std::max(room.height + 0.5F, 0.0F) / row_height);
    Page rows = choose_page(input_.selection, "variable rows", variables.size(), fitting_rows,
                            latest_changed(variables, columns));
    // The last page is filled from the one before.
    rows.first = std::min(rows.first, rows.end - std::min(rows.end, fitting_rows));
    for (auto thread = static_cast<std::uint32_t>(columns.first); thread < columns.end; ++thread) {
      add_column(slot(badges, thread), thread, static_cast<float>(rows.size()) * row_height);
    }
    if (variables.empty()) {
      const bool recorded = state_of(focus).status != replay::ThreadStatus::unrecorded;
      label(room.cut_top(row_height),
            recorded ? "No variable has a value yet." : "This block was not recorded.", font::label,
            theme_.muted);
    }
    for (std::uint64_t k = rows.first; k < rows.end; ++k) {
      const Rect row = room.cut_top(row_height);
      label({row.x, row.y, names - 4, row.height}, kernel_.variables[variables[k]].name, value_font,
            theme_.text);
      for (auto thread = static_cast<std::uint32_t>(columns.first); thread < columns.end; ++thread) {
        add_value(slot(row, thread), thread, variables[k]);
      }
    }
    add_pager(drawing_, style_, footer, columns, "threads");
    add_pager(drawing_, style_, footer, rows, "rows");
    const std::vector<std::string> arguments = arguments_of(input_.replay.trace(), launch_);
    // A row that the variables leave free has more room than the pagers do.
    const bool shared = footer.width < room.width && room.height >= pager_height - 0.5F;
    add_arguments(drawing_, style_, shared ? room.cut_bottom(pager_height) : footer, arguments);
  }

 private:
  const replay::ThreadState& state_of(std::uint32_t thread) {
    const auto [entry, fresh] = warps_.try_emplace(thread / warp_size);
    if (fresh)
      entry->second = warp_state(input_.replay, input_.step, input_.selection.block, thread / warp_size);
    return entry->second.at(thread % warp_size);
  }

  const replay::VariableValue* find(std::uint32_t thread, std::uint32_t variable) {
    const std::vector<replay::VariableValue>& values = state_of(thread).variables;
    const auto found = std::ranges::find(values, variable, &replay::VariableValue::variable);
    return found == values.end() ? nullptr : &*found;
  }

  std::vector<std::uint32_t> variables_of(std::uint64_t first, std::uint64_t end) {
    std::set<std::pair<Place, std::uint32_t>> found;
    for (auto thread = static_cast<std::uint32_t>(first); thread < end; ++thread) {
      for (const replay::VariableValue& value : state_of(thread).variables) {
        const Variable& variable = kernel_.variables[value.variable];
        if (!is_unchanged_argument(launch_, variable, value.bits))
          found.emplace(variable.declared, value.variable);
      }
    }
    std::vector<std::uint32_t> variables;
    variables.reserve(found.size());
    for (const auto& [place, variable] : found) variables.push_back(variable);
    return variables;
  }

  std::size_t latest_changed(const std::vector<std::uint32_t>& variables, const Page& columns) {
    std::pair<std::uint32_t, std::size_t> latest;
    for (std::size_t k = 0; k < variables.size(); ++k) {
      for (auto thread = static_cast<std::uint32_t>(columns.first); thread < columns.end; ++thread) {
        if (const replay::VariableValue* value = find(thread, variables[k]))
          latest = std::max(latest, {value->step, k});
      }
    }
    return latest.second;
  }

  [[nodiscard]] std::string text_of(const replay::VariableValue& value) const {
    return value_text(input_.replay.trace(), launch_, {kernel_.variables[value.variable].scalar, value.bits});
  }

  [[nodiscard]] float width_wanted(const replay::VariableValue& value) const {
    const Scalar scalar = kernel_.variables[value.variable].scalar;
    const std::size_t characters =
        scalar == Scalar::pointer ? text_of(value).size() : characters_wanted(scalar, value.bits);
    return (static_cast<float>(characters) * text_width("0", font::index)) + 11;
  }

  void add_column(Rect head, std::uint32_t thread, float rows_height) {
    const Rect column{head.x, head.y, head.width, head.height + rows_height};
    if (input_.selection.thread == thread) {
      drawing_.add(Box{column, theme_.wash(theme_.accent), {theme_.accent}, 6});
    }
    add_badge(drawing_, style_, head.centre(), thread,
              state_of(thread).status == replay::ThreadStatus::active);
    drawing_.hits.push_back({column, replay::thread_text(launch_.config, {input_.selection.block, thread}),
                             input_.selection.block, thread});
  }

  void add_value(Rect rect, std::uint32_t thread, std::uint32_t index) {
    const replay::VariableValue* value = find(thread, index);
    if (value == nullptr) {
      label(rect, "–", font::label, theme_.faint, Align::centre);
      return;
    }
    const Variable& variable = kernel_.variables[index];
    const Colour ink = state_of(thread).status == replay::ThreadStatus::active ? theme_.text : theme_.muted;
    if (value->step == input_.step) {
      drawing_.add(
          Box{rect.inset(2, 1), theme_.current_line, {mix(theme_.current_line, theme_.warning, 0.5F)}, 5});
    }
    if (variable.scalar == Scalar::pointer) {
      label(rect.inset(3, 0), text_of(*value), font::index, ink, Align::centre);
    } else {
      add_number(drawing_, style_, rect.inset(4, 0), variable.scalar, value->bits, ink, value_font.size);
    }
    drawing_.hits.push_back(
        {rect,
         fmt::format("{} = {}\nin {}, since step {}", variable.name, text_of(*value),
                     replay::thread_text(launch_.config, {input_.selection.block, thread}), value->step + 1),
         input_.selection.block, thread});
  }

  const Launch& launch_ = input_.launch();
  const Kernel& kernel_ = input_.replay.trace().kernels.at(launch_.kernel);
  std::uint32_t threads_ = static_cast<std::uint32_t>(launch_.config.block.count());
  std::map<std::uint32_t, std::vector<replay::ThreadState>> warps_;
};

}  // namespace

float variables_height(const replay::Replay& replay, std::uint32_t launch) {
  const Kernel& kernel = replay.kernel(launch);
  std::vector<std::size_t> own(kernel.frames.size());
  for (const Variable& variable : kernel.variables) {
    if (std::ranges::count(replay.launch(launch).config.arguments, variable.name, &Argument::name) == 0) {
      ++own.at(variable.frame);
    }
  }
  std::size_t most = 1;
  for (std::uint32_t innermost = 0; innermost < own.size(); ++innermost) {
    std::size_t in_scope = 0;
    for (std::uint32_t frame = innermost; frame != no_index; frame = kernel.frames[frame].parent)
      in_scope += own[frame];
    most = std::max(most, in_scope);
  }
  // One argument fits beside the pagers.
  if (arguments_of(replay.trace(), replay.launch(launch)).size() > 1) ++most;
  return table_badges_height + (static_cast<float>(most) * row_height) + pager_height;
}

Drawing draw_variables(const ViewInput& input) {
  Drawing drawing{input.frame};
  TablePainter(drawing, input).paint({0, 0, input.frame.width, input.frame.height});
  return drawing;
}

}  // namespace warpwalk::diagrams
