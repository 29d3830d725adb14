#include "app/session/lockstep.hpp"

#include <algorithm>

namespace warpwalk::session {
namespace {

std::vector<std::uint32_t> stops_of(const Player& player) {
  std::vector<std::uint32_t> stops{0};
  while (stops.back() < player.last_step())
    stops.push_back(step_after(player.run()->replay, stops.back(), player.pace));
  return stops;
}

std::map<std::string, std::uint64_t> lasting_pages_of(const Player& player) {
  std::map<std::string, std::uint64_t> pages = player.selection().pages;
  std::erase_if(pages,
                [](const auto& page) { return std::ranges::count(diagrams::lasting_keys, page.first) == 0; });
  return pages;
}

}  // namespace

bool Lockstep::join(Player& first, Player& second) {
  const std::array<Player*, 2> players{&first, &second};
  const auto is_new = [&](std::size_t k) { return sides_.at(k).run.lock() != players.at(k)->run(); };
  const auto has_changed = [&](std::size_t k) {
    const Side& side = sides_.at(k);
    const Player& player = *players.at(k);
    const diagrams::Selection selection = player.selection();
    return side.step != player.step() || side.view != player.view || side.pace != player.pace ||
           side.block != selection.block || side.thread != selection.thread ||
           side.pages != lasting_pages_of(player);
  };
  // A new run takes its place from the old one.
  const bool second_changed = !is_new(1) && (is_new(0) || has_changed(1));
  if (!second_changed && !is_new(0) && !is_new(1) && !has_changed(0)) return false;
  const std::size_t from = second_changed ? 1 : 0;
  const Player& source = *players.at(from);
  Player& target = *players.at(1 - from);
  const bool moved = is_new(0) || is_new(1) || sides_.at(from).step != source.step();

  target.view = source.view;
  target.pace = source.pace;
  diagrams::Selection selection = target.selection();
  selection.block = source.selection().block;
  selection.thread = source.selection().thread;
  for (const auto& [key, page] : lasting_pages_of(source)) selection.pages[key] = page;
  target.select(selection);
  for (std::size_t k = 0; k < 2; ++k) {
    if (is_new(k) || sides_.at(k).pace != source.pace) sides_.at(k).stops = stops_of(*players.at(k));
  }
  if (moved) {
    const std::vector<std::uint32_t>& passed = sides_.at(from).stops;
    const std::vector<std::uint32_t>& stops = sides_.at(1 - from).stops;
    const auto count =
        static_cast<std::size_t>(std::ranges::upper_bound(passed, source.step()) - passed.begin());
    target.seek(stops[std::min(count, stops.size()) - 1]);
  }
  accept(first, second);
  return true;
}

void Lockstep::accept(const Player& first, const Player& second) {
  for (std::size_t k = 0; k < 2; ++k) {
    const Player& player = k == 0 ? first : second;
    Side& side = sides_.at(k);
    const bool is_same = side.run.lock() == player.run() && side.pace == player.pace;
    side = {player.run(),
            is_same ? std::move(side.stops) : stops_of(player),
            player.step(),
            player.view,
            player.pace,
            player.selection().block,
            player.selection().thread,
            lasting_pages_of(player)};
  }
}

}  // namespace warpwalk::session
