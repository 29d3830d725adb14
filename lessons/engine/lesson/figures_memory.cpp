// The functions about cells, and who touches them.

#include "kernels/base/error.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/trace/events.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "messages/lessons.hpp"
#include "visualizer/diagrams/cell_refs.hpp"

namespace warpwalk::lesson {
namespace {

unsigned required_region(const Viewpoint& at, const std::string& name) {
  if (const std::optional<unsigned> region = region_named(at, name)) return *region;
  std::vector<std::string> names;
  for (const unsigned region : named_regions(at.replay(), at.launch()))
    names.push_back(array_in(at.replay(), at.launch(), region).name);
  throw InputError(msg::no_such_array(name, names));
}

Figure cell_at_offset(const Viewpoint& at, const replay::ArrayId& id, std::int64_t offset) {
  const Array& array = array_in(at.replay(), at.launch(), id.region);
  const ElementPosition spot = position_in(array, offset, 0);
  const auto fields = static_cast<std::int64_t>(array.element.fields.size());
  const auto field = static_cast<std::int64_t>(diagrams::slot_at(array, spot.byte)) % fields;
  return slot_figure(at.replay(), at.step, id, (spot.element * fields) + field);
}

struct AccessQuery {
  bool writes = false;
  bool whole_launch = false;
};

void for_each_touch(const Viewpoint& at, AccessQuery query, unsigned region,
                    std::optional<std::uint64_t> block,
                    const std::function<void(const replay::Access&)>& visit) {
  const replay::Replay& replay = at.replay();
  std::vector<std::uint64_t> blocks{block.value_or(at.block())};
  if (query.whole_launch && !block) {
    blocks.clear();
    for (const RecordedBlock& recorded : replay.launch(at.launch()).blocks) blocks.push_back(recorded.index);
  }
  const std::uint32_t last = query.whole_launch ? replay.end_step(at.launch()) : at.step;
  const replay::AccessKind other_way = query.writes ? replay::AccessKind::load : replay::AccessKind::store;
  for (std::uint32_t step = query.whole_launch ? replay.start_step(at.launch()) : at.step; step <= last;
       ++step) {
    for (const std::uint64_t each : blocks) {
      for (const replay::Access& access : replay.memory().accesses(step, each)) {
        if (access.region == region && access.kind != other_way) visit(access);
      }
    }
  }
}

FigureFunction cells_touched(AccessQuery query) {
  return {1, 2, [query](const FigureScope& scope, Arguments given) {
            const Viewpoint& at = scope.here;
            const unsigned region = required_region(at, given[0].text());
            std::optional<replay::ThreadId> only;
            if (given.size() == 2) only = thread_meant(at, given[1]);
            const Array& array = array_in(at.replay(), at.launch(), region);
            std::set<replay::CellRef> touched;
            for_each_touch(
                at, query, region, only ? std::optional(only->block) : std::nullopt,
                [&](const replay::Access& access) {
                  if (!only || access.thread == only)
                    touched.insert(diagrams::bytes_ref(array, {region, access.thread}, access.offset, 0));
                });
            return Figure::of_list(mapped<Figure>(touched, [&](const replay::CellRef& cell) {
              return cell_at_offset(at, {region, cell.owner}, offset_of(cell.address));
            }));
          }};
}

FigureFunction threads_touching(AccessQuery query) {
  return {1, 1, [query](const FigureScope& scope, Arguments given) {
            const Viewpoint& at = scope.here;
            std::set<replay::ThreadId> touching;
            for (const Figure& target : given[0].list()) {
              const bool whole_array = target.kind == Figure::Kind::text;
              const replay::CellRef cell = whole_array ? replay::CellRef{} : target.as_cell().ref;
              const unsigned region =
                  whole_array ? required_region(at, target.text()) : region_of(cell.address);
              const Array& array = array_in(at.replay(), at.launch(), region);
              for_each_touch(at, query, region, std::nullopt, [&](const replay::Access& access) {
                if (whole_array ||
                    diagrams::bytes_ref(array, {region, access.thread}, access.offset, cell.size) == cell)
                  touching.insert(access.thread);
              });
            }
            return Figure::of_list(mapped<Figure>(touching, Figure::of_thread));
          }};
}

FigureFunction of_each_cell(Figure (*give)(const Figure::Cell&)) {
  return {1, 1, [give](const FigureScope&, Arguments given) {
            std::vector<Figure> items = given[0].list();
            for (Figure& item : items) item = give(item.as_cell());
            return given[0].kind == Figure::Kind::list ? Figure::of_list(std::move(items)) : items.front();
          }};
}

Figure cells_figure(const FigureScope& scope, Arguments given) {
  const Viewpoint& at = scope.here;
  const unsigned region = required_region(at, given[0].text());
  const std::uint64_t count = slot_count(array_in(at.replay(), at.launch(), region));
  if (count > (1U << 16)) throw InputError(msg::too_many_elements());
  std::vector<Figure> cells;
  cells.reserve(count);
  for (std::uint64_t slot = 0; slot < count; ++slot)
    cells.push_back(slot_figure(at.replay(), at.step, {region, {at.block()}}, slot));
  return Figure::of_list(std::move(cells));
}

Figure finding_cells_figure(const FigureScope& scope, Arguments given) {
  const findings::Findings& findings = scope.here.run().report.findings;
  const auto found =
      std::ranges::find(findings, finding_kind_named(given[0].text()), &findings::Finding::kind);
  std::vector<Figure> cells;
  if (found == findings.end() || !found->has_step()) return Figure::of_list(cells);
  Viewpoint at = scope.here;
  if (at.launch() != found->launch) at.step = found->step;
  for (const replay::CellRef& cell : found->cells) {
    if (find_array(at.replay().trace(), at.replay().launch(found->launch), cell.address) != nullptr)
      cells.push_back(cell_at_offset(at, {region_of(cell.address), cell.owner}, offset_of(cell.address)));
  }
  return Figure::of_list(std::move(cells));
}

}  // namespace

std::optional<unsigned> region_named(const Viewpoint& at, const std::string& name) {
  for (const unsigned region : named_regions(at.replay(), at.launch())) {
    if (array_in(at.replay(), at.launch(), region).name == name) return region;
  }
  return std::nullopt;
}

std::uint64_t slot_count(const Array& array) { return array.length() * array.element.fields.size(); }

Figure slot_figure(const replay::Replay& replay, std::uint32_t step, const replay::ArrayId& id,
                   std::int64_t slot) {
  const Array& array = array_in(replay, replay.steps().at(step).launch, id.region);
  const auto fields = static_cast<std::int64_t>(array.element.fields.size());
  const std::int64_t part = ((slot % fields) + fields) % fields;
  const std::int64_t element = (slot - part) / fields;
  const Field& field = array.element.fields[part];
  const std::int64_t offset = (element * array.element.size) + field.offset;
  const bool inside = element >= 0 && std::cmp_less(element, array.length());
  const replay::Cell held = inside ? replay.memory().cell(step, id, element, part) : replay::Cell{};
  const bool has_value = held.status == replay::CellStatus::written;
  Figure figure = has_value ? Figure::of_bits(held.scalar, held.bits) : Figure();
  const std::uint32_t size = size_of(field.scalar);
  figure.cell = {diagrams::bytes_ref(array, id, offset, size), cell_text(array, offset, size), slot,
                 has_value};
  return figure;
}

Figure cell_meant(const Viewpoint& at, const std::string& name, const std::vector<std::int64_t>& subscripts) {
  const unsigned region = required_region(at, name);
  const Array& array = array_in(at.replay(), at.launch(), region);
  const bool is_flat = subscripts.size() == 1 || (subscripts.empty() && slot_count(array) == 1);
  const std::vector<std::uint64_t> extents = is_flat ? std::vector{slot_count(array)} : array.extents;
  if (!is_flat && (subscripts.empty() || subscripts.size() != extents.size()))
    throw InputError(msg::wrong_subscript_count(name, std::max<std::size_t>(extents.size(), 1)));
  std::int64_t slot = 0;
  for (std::size_t k = 0; k < subscripts.size(); ++k) {
    if (subscripts[k] < 0 || std::cmp_greater_equal(subscripts[k], extents[k]))
      throw InputError(msg::subscript_outside(subscripts[k], name, extents[k]));
    slot = (slot * static_cast<std::int64_t>(extents[k])) + subscripts[k];
  }
  if (!is_flat) slot *= static_cast<std::int64_t>(array.element.fields.size());
  return slot_figure(at.replay(), at.step, {region, {at.block()}}, slot);
}

FigureFunctions memory_functions() {
  return {
      {"cells", {1, 1, cells_figure}},
      {"name", of_each_cell([](const Figure::Cell& cell) { return Figure::of_text(cell.name); })},
      {"index", of_each_cell([](const Figure::Cell& cell) { return Figure::whole(cell.index); })},
      {"written", of_each_cell([](const Figure::Cell& cell) { return Figure::whole(cell.has_value); })},
      {"reads", cells_touched({})},
      {"writes", cells_touched({.writes = true})},
      {"all_reads", cells_touched({.whole_launch = true})},
      {"all_writes", cells_touched({.writes = true, .whole_launch = true})},
      {"readers", threads_touching({})},
      {"writers", threads_touching({.writes = true})},
      {"all_readers", threads_touching({.whole_launch = true})},
      {"all_writers", threads_touching({.writes = true, .whole_launch = true})},
      {"finding_cells", {1, 1, finding_cells_figure}},
  };
}

}  // namespace warpwalk::lesson
