// Blocks packed onto an SM, and the SMs that get any.
#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/speed_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

struct PackedRow {
  const char* name = "";
  run::SmResource resource;
  std::string words;
  std::string tooltip;
  bool is_limit = false;
};

std::string kilobytes_of(std::uint64_t bytes) { return with_commas((bytes + 512) / 1024); }

std::array<PackedRow, 3> packed_rows(const results::LaunchEstimate& launch, bool is_assembled) {
  const run::Occupancy& fit = launch.occupancy;
  const std::uint64_t blocks = launch.resident_blocks;
  std::array<PackedRow, 3> rows{{
      {"threads", fit.threads,
       fmt::format("{} of {}", with_commas(blocks * fit.threads.per_block), with_commas(fit.threads.per_sm)),
       "threads, in whole warps"},
      {"registers", fit.registers,
       fmt::format("{}{} a thread", is_assembled ? "" : "about ", launch.registers), "registers"},
      {"shared", fit.shared_bytes,
       fmt::format("{} of {} KB", kilobytes_of(blocks * fit.shared_bytes.per_block),
                   kilobytes_of(fit.shared_bytes.per_sm)),
       "bytes of shared memory, with any that CUDA reserves"},
  }};
  bool has_limit = false;
  for (PackedRow& row : rows) {
    const run::SmResource& resource = row.resource;
    row.tooltip = fmt::format("A block takes {} of an SM's {} {}", with_commas(resource.per_block),
                              with_commas(resource.per_sm), row.tooltip);
    if (resource.per_block != 0) row.tooltip += "\nEnough for " + replay::count_of(resource.blocks, "block");
    row.is_limit = resource.blocks == fit.blocks_per_sm && blocks == fit.blocks_per_sm;
    if (row.is_limit) row.words += std::exchange(has_limit, true) ? ": also full" : ": the limit";
  }
  return rows;
}

std::string packing_title(const results::LaunchEstimate& launch) {
  const std::string fit = replay::count_of(launch.occupancy.blocks_per_sm, "block");
  if (launch.resident_blocks < launch.occupancy.blocks_per_sm)
    return fmt::format("An SM has room for {}, and gets {}", fit, launch.resident_blocks);
  return "One SM holds " + fit;
}

// Those that would fit, but that the grid does not have, are pale.
void add_block_pieces(Drawing& drawing, const Theme& theme, Rect bar, const results::LaunchEstimate& launch,
                      const run::SmResource& resource) {
  drawing.add(Box{bar, theme.inset, {theme.border}, 2});
  if (resource.per_block == 0 || resource.per_sm == 0) return;
  const float width =
      bar.width * static_cast<float>(resource.per_block) / static_cast<float>(resource.per_sm);
  for (std::uint32_t block = 0; block < launch.occupancy.blocks_per_sm && bar.width >= width - 0.1F;
       ++block) {
    const Colour colour = theme.thread(block % 4);
    Rect piece = bar.cut_left(width);
    piece.width = width > 4 ? width - 1 : std::max(width, 1.0F);
    drawing.add(Box{piece, block < launch.resident_blocks ? colour : theme.tint(colour)});
  }
}

}  // namespace

void add_packed_blocks(Drawing& drawing, const SpeedInput& input, Rect room) {
  const Style& style = input.view.style;
  const Theme& theme = style.theme;
  const results::LaunchEstimate& launch = input.choice.launch();
  const compiler::KernelCode& code = input.choice.code();
  const std::uint32_t sms = input.choice.estimate->card.sms;
  add_part_heading(drawing, input, room, packing_title(launch),
                   fmt::format("{} of {}\nEach coloured piece is one block's share",
                               replay::count_of(launch.grid.count(), "block"),
                               replay::count_of(launch.block.count(), "thread")));
  const std::array<PackedRow, 3> rows = packed_rows(launch, code.assembled);

  Message notes = code.assembled ? "" : "Registers are a guess without ptxas.";
  if (code.resources.spill_store_bytes != 0)
    notes = notes.then(fmt::format("Registers spill: {} bytes of stores to local memory.",
                                   with_commas(code.resources.spill_store_bytes)));
  const bool warns = !notes.empty();
  if (launch.resident_blocks == launch.occupancy.most_blocks &&
      std::ranges::none_of(rows, &PackedRow::is_limit))
    notes = notes.then("No SM takes more blocks, however small.");
  const std::string note = notes.text();
  const float note_height = note.empty()
                                ? 0
                                : std::clamp(room.height - (4 * 19), 0.0F,
                                             paragraph_height(style, note, input.note_font(), room.width));

  const Font font = input.label_font();
  const Font small = room.width >= 500 ? font : input.note_font();
  const float pitch = std::min((room.height - note_height) / 4, input.is_large ? 56.0F : 30.0F);
  const float names = style.fonts.width("registers", font) + 10;
  const float figures = style.fonts.width("about 32 a thread: also full", small) + 4;
  const auto add_row = [&](const PackedRow& row) {
    Rect rect = room.cut_top(pitch);
    drawing.hits.push_back({rect, row.tooltip});
    add_label(drawing, style, rect.cut_left(names), row.name, font, theme.text);
    add_label(drawing, style, rect.cut_right(figures), row.words,
              {row.is_limit ? Face::bold : Face::regular, small.size},
              row.is_limit ? theme.text : theme.muted);
    rect.cut_right(8);
    return rect.inset(0, pitch * 0.13F);
  };
  for (const PackedRow& row : rows) add_block_pieces(drawing, theme, add_row(row), launch, row.resource);

  const bool has_idle = launch.busy_sms < sms;
  const std::string waves = launch.waves > 1 ? rough_text(launch.waves) + " waves" : "one wave";
  Rect bar =
      add_row({.name = "SMs",
               .words = has_idle ? fmt::format("{} of {} idle", sms - launch.busy_sms, sms)
                                 : fmt::format("all {}, {}", sms, waves),
               .tooltip = fmt::format("{} of the card's {} SMs get a block\nA wave is as many blocks as "
                                      "the card holds at once",
                                      launch.busy_sms, sms),
               .is_limit = has_idle});
  drawing.add(Box{bar, theme.inset, {theme.border}, 2});
  if (has_idle)
    bar.width = std::max(bar.width * static_cast<float>(launch.busy_sms) / static_cast<float>(sms), 3.0F);
  drawing.add(Box{bar, has_idle ? theme.accent : theme.bar, {}, 2});

  if (note_height == 0) return;
  room.height = note_height;
  add_paragraph(drawing, style, room, note, input.note_font(), warns ? theme.warning : theme.muted);
  drawing.hits.push_back({room, note});
}

}  // namespace warpwalk::diagrams
