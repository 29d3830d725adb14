// Garbage through loads, stores and atomics.
#include <bit>

#include "visualizer/findings/taint_walker.hpp"
#include "visualizer/replay/cell_index.hpp"

namespace warpwalk::findings::taint {

void Walker::note(std::map<unsigned, Id>& regions, unsigned region, Id taint) {
  Id& noted = regions.try_emplace(std::min(region, Tracker::scratch_region), clean).first->second;
  noted = graph_.join(noted, taint);
}

void Walker::begin_access(Thread& thread, std::uint32_t index) {
  const Site& site = site_at(index);
  thread.address =
      site.address == no_index ? clean : read(thread, index, thread.registers[site.address]).taint;
  use(thread.address, UseKind::address, site);
  const Id taint = graph_.join(thread.control(), thread.address);
  steer(thread, index, taint);
  for (const Fault* fault : faults_[index]) {
    if (fault->kind == FaultKind::row_overrun && taint != clean)
      see_fault(thread, *fault, taint, std::nullopt);
  }
}

Memory::Access Walker::access_of(const Thread& thread, std::uint32_t index, Address address) const {
  const Array* array = traced_.array_at(address);
  const bool is_local = array != nullptr && array->space == Space::local;
  return {address, size_of(site_at(index).scalar), is_local ? thread.lane - threads_.front().lane : 0,
          traced_.number, index};
}

void Walker::mark_memory(const Thread& thread, std::uint32_t index) {
  const Value start = held(thread, index, 0);
  const Array* stack = traced_.array_at(start.bits);
  if (!start.known || stack == nullptr) return;
  const Bits size = std::min(held(thread, index, 1).bits, stack->size);
  Memory::Access access = access_of(thread, index, start.bits);
  for (Bits done = 0; done < size; done += word_size, access.address += word_size) {
    access.size = static_cast<std::uint32_t>(std::min<Bits>(size - done, word_size));
    scratch_.store(access,
                   {.garbage = ~Bits{0}, .taint = index, .is_unread = true, .handling = Handling::copied},
                   graph_);
  }
}

// The race that decides what this access reads, or leaves.
Id Walker::race_at(const Thread& thread, const Memory::Access& access, bool writes) {
  const unsigned region = region_of(access.address);
  if (!seeds_.raced_regions.contains(region)) return clean;
  bool is_raced = false;
  for_each_word(access.address, access.size, [&](Address word, ByteMask) {
    const Seeds::RacedSpan& span =
        seeds_.raced_words.at(word, traced_.owner(*traced_.array_at(word), thread.lane));
    is_raced = is_raced || (tick_ >= span.first && tick_ <= span.last && (!writes || span.is_overwritten));
  });
  if (!is_raced) return clean;
  const auto [entry, is_new] = races_.try_emplace(region);
  if (is_new) {
    Source source = source_at(thread, access.site, SourceKind::race);
    source.address = access.address;
    source.is_stand_in = true;
    source.least_use = UseKind::error;
    entry->second = graph_.add(source);
  }
  return entry->second;
}

void Walker::add_unwritten(const Thread& thread, const Memory::Access& access, std::uint32_t part,
                           Value& value) {
  const Site& site = site_at(access.site);
  Source source = source_at(thread, access.site, SourceKind::cell);
  source.address = access.address;
  source.detail = access.size;
  if (site.in_library && region_of(access.address) >= first_launch_region) source.least_use = UseKind::atomic;
  // Setting a bit-field reads its neighbours and puts them back. The read to tell of is the last.
  if (graph_.is_source(value.taint) && value.garbage != truncate(~Bits{0}, access.size)) {
    const Source& earlier = graph_.origin(value.taint);
    source.is_bit_field = earlier.kind == SourceKind::cell && earlier.address == access.address;
    if (source.is_bit_field) value.taint = graph_.add(source);
  }
  const auto key_of = [](const UnwrittenRead& read) {
    return std::pair{read.event, std::uint32_t{read.part}};
  };
  const auto found = std::ranges::lower_bound(seeds_.reads, std::pair{source.event, part}, {}, key_of);
  if (found == seeds_.reads.end() || key_of(*found) != std::pair{source.event, part}) return;
  for_each_lane(found->bytes, [&](std::uint32_t byte) { value.garbage |= Bits{0xff} << (8 * byte); });
  source.address += static_cast<Address>(std::countr_zero(found->bytes));
  source.detail = static_cast<std::uint32_t>(std::bit_width(found->bytes) - std::countr_zero(found->bytes));

  // Garbage from elsewhere may have led the thread here, or kept another from writing the element.
  const auto missed = missed_stores_.find(region_of(access.address));
  for (const Id cause :
       {thread.address, thread.control(), missed != missed_stores_.end() ? missed->second : clean}) {
    if (cause == clean || region_of(graph_.origin(cause).address) == region_of(access.address)) continue;
    value.taint = graph_.join(value.taint, cause);
    return;
  }
  if (value.taint == clean) value.handling = Handling::copied;
  value.taint = graph_.join(value.taint, graph_.add(source));
}

// `bits` is absent for an access that has no record.
Value Walker::load(const Thread& thread, const Memory::Access& access, std::uint32_t part,
                   std::optional<Bits> bits) {
  Value value{.bits = bits.value_or(0), .known = bits.has_value()};
  memory_of(access.address).load(access, value, graph_);
  value = read(thread, access.site, value);
  if (bits) {
    if (!seeds_.reads.empty()) add_unwritten(thread, access, part, value);
    const Id cause = graph_.join(thread.address, race_at(thread, access, false));
    if (cause != clean) value = garbage(graph_.join(cause, value.taint), value);
  }
  if (is_signed_integer(site_at(access.site).scalar)) {
    value.bits = static_cast<Bits>(sign_extend(value.bits, access.size));
    value.garbage = static_cast<Bits>(sign_extend(value.garbage, access.size));
  }
  return value;
}

void Walker::store(const Thread& thread, const Memory::Access& access, Value value) {
  const Id cause = graph_.join(graph_.join(thread.address, thread.control()), race_at(thread, access, true));
  if (cause != clean) value = garbage(graph_.join(cause, value.taint), value);
  if (graph_.is_stand_in(value.taint)) tracker_.misfed.insert(region_of(access.address));
  memory_of(access.address).store(access, value, graph_);
}

void Walker::move_on_stack(Thread& thread, std::uint32_t index) {
  const Site& site = site_at(index);
  thread.address = clean;
  Memory::Access access = access_of(thread, index, site.fixed_address);
  for (std::uint32_t part = 0; part < site.parts; ++part, access.address += access.size) {
    if (site.kind == SiteKind::load) {
      put(thread, site, part, load(thread, access, part, std::nullopt));
    } else {
      store(thread, access, input(thread, index, part));
    }
  }
}

void Walker::update(Thread& thread, const Memory::Access& access, const replay::LaneAccess& recorded) {
  const Site& site = site_at(access.site);
  const Value old = load(thread, access, 0, recorded.old_bits);
  Id taint = site.operation == Operation::exchange ? clean : old.taint;
  for (std::size_t k = 0; k < site.inputs.size(); ++k) {
    const bool is_operand = k + 1 == site.inputs.size() && held(thread, access.site, k).is_in_doubt;
    taint = graph_.join(
        taint,
        input(thread, access.site, k, is_operand ? std::optional(recorded.operand) : std::nullopt).taint);
  }
  use(taint, UseKind::atomic, site);
  taint = graph_.join(taint, watch_atomic(thread, recorded, graph_.join(taint, thread.control())));
  store(thread, access, garbage(taint, {.bits = recorded.bits}));
  put(thread, site, 0, old);
}

void Walker::run_access(const replay::LaneAccess& recorded) {
  Thread& thread = thread_at(recorded.warp, recorded.lane);
  const std::uint32_t index = traced_.order.site_index(tick_);
  const Site& site = site_at(index);
  const Memory::Access access = access_of(thread, index, recorded.address);
  Id missed = thread.address;  // What kept it from the element that was meant.
  if (recorded.skipped) {
    const Id taint = see_faults(thread, index, graph_.join(thread.address, thread.control()),
                                recorded.address - (Address{recorded.part} * access.size));
    put(thread, site, recorded.part, garbage(taint, {.known = true}));
    if (std::ranges::count(faults_[index], FaultKind::misaligned, &Fault::kind) != 0) missed = taint;
  } else if (site.kind == SiteKind::load) {
    put(thread, site, recorded.part, load(thread, access, recorded.part, recorded.bits));
  } else if (site.kind == SiteKind::store) {
    Value value = input(thread, index, recorded.part, recorded.bits);
    value.bits = recorded.bits;
    store(thread, access, value);
  } else {
    update(thread, access, recorded);
  }
  if (missed == clean) return;
  note(site.kind == SiteKind::load ? tracker_.missed_reads : tracker_.missed_writes,
       region_of(access.address), missed);
  if (site.kind == SiteKind::store) missed_stores_.try_emplace(region_of(access.address), missed);
}

bool Walker::is_partly_set(const Array& array, Address element) {
  return std::ranges::any_of(array.element.fields, [&](const Field& field) {
    Value value;
    tracker_.global.load({element + field.offset, size_of(field.scalar), 0, traced_.number}, value, graph_);
    return value.garbage != truncate(~Bits{0}, size_of(field.scalar));
  });
}

// What the launch leaves in global memory is a result, but for a struct's padding and spare bits, the members
// that were only copied into a partly set one, and those of structs that a later launch reads.
void Walker::judge_results() {
  if (tracker_.global.empty()) return;
  std::set<unsigned> read_later;
  for (std::uint32_t later = traced_.number + 1; later < traced_.replay.trace().launches.size(); ++later) {
    const std::set<unsigned>& read = traced_.replay.order(later).regions().read;
    read_later.insert(read.begin(), read.end());
  }
  std::map<Address, bool> partly_set;  // By element, which may have thousands of members.
  tracker_.global.for_each([&](Address address, const Memory::Word& word) {
    const Array* array = traced_.array_at(address);
    if (word.launch != traced_.number || array == nullptr) return;
    if (array->element.fields.size() > 1 && read_later.contains(region_of(address))) return;
    replay::for_each_field(
        *array, offset_of(address), word_size, [&](std::int64_t offset, const Field& field) {
          const auto bits = static_cast<std::uint32_t>(
              replay::realign(truncate(~Bits{0}, size_of(field.scalar)), offset, offset_of(address)));
          const bool may_be_bit_fields =
              !field.path.empty() && !is_floating(field.scalar) && word.handling != Handling::ored;
          if (may_be_bit_fields ? (word.garbage & bits) != bits : (word.garbage & bits) == 0) return;
          if (!field.path.empty() && word.handling == Handling::copied) {
            const auto [entry, is_new] =
                partly_set.try_emplace(address_in(region_of(address), offset - field.offset));
            if (is_new) entry->second = is_partly_set(*array, entry->first);
            if (entry->second) return;
          }
          use(word.taint, UseKind::result, site_at(word.site));
        });
  });
}

}  // namespace warpwalk::findings::taint
