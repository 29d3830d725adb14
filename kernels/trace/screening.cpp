#include "kernels/trace/screening.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace warpwalk::inline trace {
namespace {

SuspectKind family_of(SuspectKind kind) { return is_race(kind) ? SuspectKind::race : kind; }

}  // namespace

SiteTotal& SiteTotal::operator+=(const SiteTotal& other) {
  cost += other.cost;
  turns += other.turns;
  excessive += other.excessive;
  contended += other.contended;
  first = std::min(first, other.first);
  end = std::max(end, other.end);
  return *this;
}

void add_total(std::vector<SiteTotal>& totals, const SiteTotal& more) {
  const auto key_of = [](const SiteTotal& total) { return std::pair{total.site, total.region}; };
  const auto place = std::ranges::lower_bound(totals, key_of(more), {}, key_of);
  if (place != totals.end() && key_of(*place) == key_of(more)) {
    *place += more;
  } else {
    totals.insert(place, more);
  }
}

bool Suspect::is_like(const Suspect& suspect) const {
  const auto key_of = [](const Suspect& each) {
    const bool spans_blocks = each.at.block != each.other.block;
    return std::tuple{each.kind,    each.at.site,  each.other.site, region_of(each.address),
                      spans_blocks, each.behaviour};
  };
  return key_of(*this) == key_of(suspect);
}

bool Screening::has_all(SuspectKind kind) const {
  return std::ranges::count(incomplete, family_of(kind)) == 0;
}

void Screening::give_up(SuspectKind kind) {
  if (has_all(kind)) incomplete.push_back(family_of(kind));
}

void Screening::stand_for(const std::optional<Screening>& left_out, bool is_of_same_kernel) {
  for (int kind = 0; kind <= static_cast<int>(SuspectKind::cost); ++kind) {
    if (!left_out || !left_out->has_all(static_cast<SuspectKind>(kind)))
      give_up(static_cast<SuspectKind>(kind));
  }
  if (!left_out || !is_of_same_kernel) return give_up(SuspectKind::cost);
  for (const auto* more : {&left_out->totals, &left_out->left_out_totals}) {
    for (const SiteTotal& total : *more) add_total(left_out_totals, total);
  }
}

bool Screening::rules_out(SuspectKind kind) const {
  return has_all(kind) && std::ranges::none_of(suspects, [&](const Suspect& each) {
           return family_of(each.kind) == family_of(kind);
         });
}

}  // namespace warpwalk::inline trace
