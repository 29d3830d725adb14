#include "kernels/programs/stream_conflicts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/programs/program_memory.hpp"

namespace warpwalk::programs {
namespace {

using screening::UsedBytes;

constexpr std::size_t most_conflicts_of_a_call = 8;

// Of a copy, a set or an access of the host's.
UsedBytes bytes_of(const HostCall& call) {
  UsedBytes used;
  const auto add_rows = [&](const MemoryRange& range, MemoryUse use) {
    for (std::uint64_t row = 0; range.array != no_index && row < range.rows; ++row)
      used.add(use, device_address(range) + (row * range.pitch), range.size);
  };
  add_rows(call.source, MemoryUse::read);
  add_rows(call.target, call.kind == HostCallKind::host_read ? MemoryUse::read : MemoryUse::write);
  return used;
}

// Keeps the first run of bytes that the call shares with each earlier one.
void add_conflict(std::vector<CallConflict>& conflicts, CallConflict found, Address line,
                  std::uint64_t bytes) {
  const int skipped = std::countr_zero(bytes);
  found.array = region_of(line) - first_device_region;
  found.first = static_cast<std::uint64_t>(offset_of(line) + skipped);
  found.end = found.first + static_cast<std::uint64_t>(std::countr_one(bytes >> skipped));
  const auto known = std::ranges::find(conflicts, found.earlier, &CallConflict::earlier);
  if (known == conflicts.end()) {
    if (conflicts.size() < most_conflicts_of_a_call) conflicts.push_back(found);
  } else if (known->array == found.array && known->end == found.first &&
             known->earlier_use == found.earlier_use && known->later_use == found.later_use) {
    known->end = found.end;
  }
}

}  // namespace

UsedBytes* StreamConflicts::begin_launch(std::uint32_t stream) {
  launch_ = {};
  return stream != default_stream || may_pass_default_stream_ ? &launch_ : nullptr;
}

void StreamConflicts::follow_last_call() {
  using enum HostCallKind;
  const auto index = static_cast<std::uint32_t>(calls_.size() - 1);
  HostCall& call = calls_[index];
  order_.take(index);
  if (!was_made(call)) return;
  const bool is_hosts = call.kind == host_read || call.kind == host_write;
  may_pass_default_stream_ =
      may_pass_default_stream_ || is_hosts || (call.kind == create_stream && call.is_async);
  forget_finished_work();
  // The pool may give an array out again while work on its last life is unfinished.
  if (call.kind == allocate) {
    const Address first = device_address(call.target);
    pages_.erase(pages_.lower_bound(first), pages_.lower_bound(first + call.target.size));
    std::erase_if(copies_, [&](std::uint32_t each) {
      return calls_[each].source.array == call.target.array || calls_[each].target.array == call.target.array;
    });
  }
  if (call.kind == launch && launch_.is_whole) {
    for (const std::uint32_t earlier : std::exchange(copies_, {})) {
      if (!order_.is_awaited(earlier)) remember(earlier, bytes_of(calls_[earlier]));
    }
    call.checks.is_compared = true;
    if (has_rivals()) compare(index, launch_);
    remember(index, std::exchange(launch_, {}));
  } else if (call.kind == copy || call.kind == set || is_hosts) {
    if (has_rivals()) compare(index, bytes_of(call));
    if (!is_hosts && !order_.is_awaited(index)) copies_.push_back(index);
  }
}

void StreamConflicts::forget_finished_work() {
  std::erase_if(latest_, [&](const auto& entry) { return order_.is_awaited(entry.second); });
  if (latest_.empty()) pages_.clear();
  while (!copies_.empty() && order_.is_awaited(copies_.back())) copies_.pop_back();
}

bool StreamConflicts::has_rivals() const {
  return std::ranges::any_of(latest_, [&](const auto& entry) { return !order_.precedes(entry.second); });
}

void StreamConflicts::compare(std::uint32_t index, const UsedBytes& used) {
  HostCall& call = calls_[index];
  for (const auto& [key, lines] : used.pages) {
    const auto [use, first] = key;
    const auto page = pages_.find(first);
    for (std::size_t line = 0; page != pages_.end() && line < lines.size(); ++line) {
      for (const LineUser& user : page->second[line]) {
        const std::uint64_t both = user.bytes & lines[line];
        if (both == 0 || !is_conflict(user.use, use) || order_.precedes(user.call)) continue;
        // The trace has all that two copies use.
        if (call.checks.is_compared || calls_[user.call].checks.is_compared)
          add_conflict(call.checks.conflicts, {user.call, user.use, use},
                       first + (line * UsedBytes::line_size), both);
      }
    }
  }
}

void StreamConflicts::remember(std::uint32_t index, const UsedBytes& used) {
  const std::uint32_t stream = calls_[index].stream;
  latest_[stream] = index;
  for (const auto& [key, lines] : used.pages) {
    Page& page = pages_[key.second];
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (lines[line] == 0) continue;
      for (LineUser& user : page[line]) {
        if (user.use == key.first && calls_[user.call].stream == stream) user.bytes &= ~lines[line];
      }
      std::erase_if(page[line],
                    [&](const LineUser& user) { return user.bytes == 0 || order_.is_awaited(user.call); });
      page[line].push_back({lines[line], index, key.first});
    }
  }
}

}  // namespace warpwalk::programs
