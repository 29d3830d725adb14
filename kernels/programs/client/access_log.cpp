#include "kernels/programs/client/access_log.hpp"

#include <pthread.h>

#include "kernels/programs/client/channel.hpp"

namespace warpwalk::client {

using protocol::Access;
using protocol::AccessKind;

struct AccessSite {
  const void* instruction = nullptr;
  AccessKind kind{};
  std::uint64_t region = 0;  // Keeps apart the arrays that one helper function serves.
  std::uint64_t interval = 0;
  std::uint32_t runs = 0;
  Access* latest = nullptr;
  Access* previous = nullptr;
  protocol::Callers callers{};
};

namespace {

constexpr std::uint32_t most_runs_of_a_site = 64;
constexpr std::uint32_t most_backtraces_of_a_site = 4;
constexpr std::uint32_t most_clock_readings = 4;
constexpr int region_bits = 38;

pthread_mutex_t log_mutex = PTHREAD_MUTEX_INITIALIZER;
std::array<Access, protocol::most_accesses> entries;
std::size_t entry_count = 0;
std::uint32_t clock_readings = 0;
bool has_dropped = false;
std::atomic<std::uint64_t> interval = 1;  // Counts the calls.

thread_local bool holds_lock = false;
thread_local std::array<AccessSite, 32> sites;
thread_local std::size_t sites_made = 0;

void lock() {
  holds_lock = true;
  pthread_mutex_lock(&log_mutex);
}

void unlock() {
  pthread_mutex_unlock(&log_mutex);
  holds_lock = false;
}

[[gnu::constructor(101)]] void survive_forks() { pthread_atfork(lock, unlock, unlock); }

// Adds bytes that adjoin a run, or that are its next row.
bool extend(Access& run, Span bytes) {
  if (run.rows == 1 &&
      (bytes.address == run.address + run.size || bytes.address + bytes.size == run.address)) {
    run.address = std::min(run.address, bytes.address);
    run.size += bytes.size;
    return true;
  }
  if (bytes.size != run.size) return false;
  if (run.rows == 1 && bytes.address > run.address + run.size) run.pitch = bytes.address - run.address;
  if (run.pitch == 0 || bytes.address != run.address + (run.rows * run.pitch)) return false;
  ++run.rows;
  return true;
}

// Joins a column to the one beside it.
bool widen(Access& run, const Access& column) {
  if (run.rows != column.rows || run.pitch != column.pitch || column.address != run.address + run.size)
    return false;
  run.size += column.size;
  return true;
}

void add_run(AccessSite& site, Span bytes) {
  if (site.previous == nullptr || !widen(*site.previous, *site.latest)) {
    if (site.runs == most_runs_of_a_site || entry_count == entries.size()) {
      has_dropped = has_dropped || site.kind == AccessKind::read || site.kind == AccessKind::write;
      return;
    }
    // A helper function may have another caller by now. An unwritten value is logged too late to ask.
    if (site.runs > 0 && site.runs < most_backtraces_of_a_site && site.kind != AccessKind::use_unwritten)
      site.callers = callers();
    ++site.runs;
    site.previous = site.latest;
    site.latest = &entries[entry_count++];
  }
  *site.latest = {
      .kind = site.kind, .address = bytes.address, .size = bytes.size, .rows = 1, .callers = site.callers};
}

}  // namespace

AccessSite& access_site(AccessKind kind, std::uint64_t address, const void* instruction) {
  const std::uint64_t now = interval.load(std::memory_order_relaxed);
  const std::uint64_t region = address >> region_bits;
  for (std::size_t age = 1; age <= std::min(sites_made, sites.size()); ++age) {
    AccessSite& site = sites[(sites_made - age) % sites.size()];
    if (site.instruction == instruction && site.kind == kind && site.region == region && site.interval == now)
      return site;
  }
  return sites[sites_made++ % sites.size()] = {.instruction = instruction,
                                               .kind = kind,
                                               .region = region,
                                               .interval = now,
                                               .callers = callers()};
}

void log_access(AccessSite& site, Span bytes) {
  if (holds_lock) return;
  lock();
  if (site.interval != interval)
    site = {site.instruction, site.kind, site.region, interval, 0, {}, {}, site.callers};
  if (site.latest == nullptr || !extend(*site.latest, bytes)) add_run(site, bytes);
  unlock();
}

void log_clock_reading(std::uint64_t clock, bool was_busy) {
  if (holds_lock) return;
  lock();
  if (clock_readings < most_clock_readings && entry_count < entries.size()) {
    ++clock_readings;
    entries[entry_count++] = {
        .kind = AccessKind::clock, .address = clock, .size = was_busy ? 1U : 0U, .callers = callers()};
  }
  unlock();
}

void forget_clock_reading() {
  if (holds_lock) return;
  lock();
  if (entry_count > 0 && entries[entry_count - 1].kind == AccessKind::clock) {
    --entry_count;
    --clock_readings;
  }
  unlock();
}

LoggedAccesses::LoggedAccesses() {
  lock();
  all = std::span(entries).first(entry_count);
  is_partial = has_dropped;
}

LoggedAccesses::~LoggedAccesses() {
  entry_count = 0;
  clock_readings = 0;
  has_dropped = false;
  ++interval;
  unlock();
}

bool is_logging() { return holds_lock; }

}  // namespace warpwalk::client
