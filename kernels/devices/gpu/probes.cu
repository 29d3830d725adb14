// The functions that a traced kernel calls on the GPU: guards, and writers of the trace buffer.
//
// Lanes from different sites can converge inside these. So each that needs its companions takes them as
// `active`, read at the site, and never reads the active mask itself.
#include "kernels/devices/gpu/probe_layout.hpp"

#include "kernels/compiler/lower/rules.hpp"

#define PROBE extern "C" __device__ __noinline__

using namespace warpwalk;
using namespace warpwalk::gpu;
using namespace warpwalk::lower;

extern "C" {
__constant__ ProbeSettings warpwalk_settings;
extern __shared__ __align__(16) unsigned char warpwalk_shared[];
}

namespace {

// The values of FaultKind.
constexpr unsigned outside_mask_fault = 2;
constexpr unsigned step_limit_fault = 4;
constexpr unsigned deadlock_fault = 5;
constexpr unsigned overflow_fault = 6;

constexpr unsigned long no_ticket = ~0UL;
constexpr unsigned long no_room = ~0UL;
constexpr unsigned long longest_wait_for_host_ns = 60'000'000'000;
constexpr unsigned long short_queue_ns = 200'000;
constexpr unsigned long longest_backoff_ns = 50'000'000;
constexpr unsigned long must_stop = 1UL << 32;
// Polls for which a whole warp must be seen waiting, since a lane that a barrier released says so a little
// later.
constexpr unsigned polls_to_be_sure = 20000;

template <typename T>
T* at(DeviceAddress address) {
  return reinterpret_cast<T*>(address);
}

template <typename T>
T fresh(const T& value) {
  return *const_cast<const volatile T*>(&value);
}

unsigned long long* atomic(unsigned long& value) { return reinterpret_cast<unsigned long long*>(&value); }

Control& control() { return *at<Control>(warpwalk_settings.control); }
bool stopped() { return fresh(control().stop) != 0; }

unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
unsigned thread_index() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
unsigned lane() { return thread_index() % 32; }
unsigned warps_per_block() { return (block_size() + 31) / 32; }
unsigned long block_index() { return blockIdx.x + gridDim.x * (blockIdx.y + 1UL * gridDim.y * blockIdx.z); }

unsigned long now_ns() {
  unsigned long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

unsigned long& block_start_ns() { return *reinterpret_cast<unsigned long*>(warpwalk_shared); }

bool out_of_time() {
  if (static_cast<long>(now_ns() - block_start_ns()) < static_cast<long>(warpwalk_settings.time_limit_ns))
    return false;
  atomicExch(&control().out_of_time, 1);
  return true;
}

// Twice the limit, so that a loop which holds a waiting lane up is blamed first.
bool has_waited_too_long() {
  return now_ns() - block_start_ns() > 2 * warpwalk_settings.time_limit_ns && out_of_time();
}

WarpGuard& guard() {
  return reinterpret_cast<WarpGuard*>(warpwalk_shared + first_guard_offset)[thread_index() / 32];
}

BlockReport* report() {
  const unsigned long first = warpwalk_settings.first_blocks;
  BlockReport* reports = at<BlockReport>(warpwalk_settings.reports);
  if (block_index() < first) return reports + block_index();
  for (unsigned low = 0, high = warpwalk_settings.later_block_count; low < high;) {
    const unsigned middle = (low + high) / 2;
    const unsigned long index = at<const unsigned long>(warpwalk_settings.later_blocks)[middle];
    if (index == block_index()) return reports + first + middle;
    index < block_index() ? low = middle + 1 : high = middle;
  }
  return nullptr;
}

const Region* find_region(Address address) {
  const unsigned slot = region_slot(address, warpwalk_settings.own_regions);
  return slot < warpwalk_settings.region_count ? at<const Region>(warpwalk_settings.regions) + slot : nullptr;
}

unsigned char* real_address(const Region& region, Address address, unsigned char* stack) {
  unsigned char* base = nullptr;
  if (region.space == RegionSpace::shared) base = warpwalk_shared + warpwalk_settings.guard_bytes;
  if (region.space == RegionSpace::local) base = stack;
  return at<unsigned char>(reinterpret_cast<DeviceAddress>(base) + region.start + offset_of(address));
}

// How one column of a record will be written.
struct Column {
  Column(unsigned active, unsigned long own) : value(own) {
    const unsigned first = __ffs(active) - 1;
    const unsigned second = (active >> first & 2) != 0 ? first + 1 : first;
    base = __shfl_sync(active, own, first);
    step = __shfl_sync(active, own, second) - base;
    const bool evenly_spaced = __all_sync(active, own == base + step * (lane() - first));
    const bool one_high_word = __all_sync(active, own >> 32 == base >> 32);
    if (evenly_spaced) {
      form = step == 0 ? ColumnForm::uniform : ColumnForm::spaced;
      words = step == 0 ? 2 : 4;
    } else {
      form = one_high_word ? ColumnForm::low_words : ColumnForm::whole;
      words = one_high_word ? 1 + __popc(active) : 2 * __popc(active);
    }
  }

  // `rank` is the lane's place among the active ones.
  unsigned* write(unsigned* out, unsigned rank) const {
    if (form == ColumnForm::whole) {
      put(out + 2 * rank, value);
    } else if (form == ColumnForm::low_words) {
      out[1 + rank] = value;
      if (rank == 0) out[0] = base >> 32;
    } else if (rank == 0) {
      put(out, base);
      if (form == ColumnForm::spaced) put(out + 2, step);
    }
    return out + words;
  }

  static void put(unsigned* out, unsigned long both) {
    out[0] = both;
    out[1] = both >> 32;
  }

  unsigned long value;
  unsigned long base;
  unsigned long step;
  ColumnForm form;
  unsigned words;
};

// Gives where a record goes, in words, or `no_room`. One lane calls it.
__noinline__ unsigned long claim_room(unsigned words) {
  unsigned long drained = fresh(control().drained_chunks);
  const unsigned long start = atomicAdd(atomic(control().record_words), words);
  if (warpwalk_settings.streaming == 0) {
    const unsigned long capacity = warpwalk_settings.record_capacity;
    if (start + words <= capacity) return start;
    if (start < capacity) control().unused_words = capacity - start;
    return no_room;
  }
  const unsigned long chunk = start / chunk_words;
  if (chunk >= drained + ring_chunks) {
    for (const unsigned long since = now_ns(); chunk >= drained + ring_chunks; __nanosleep(20'000)) {
      if (now_ns() - since > longest_wait_for_host_ns) atomicExch(&control().stop, 1);
      if (stopped()) return no_room;
      drained = fresh(control().drained_chunks);
    }
  }
  return chunk % ring_chunks * chunk_stride + start % chunk_words;
}

// Tells the host that a record in the ring is written.
__noinline__ void publish(unsigned place, unsigned words) {
  __threadfence();
  const unsigned within = min(words, chunk_words - place % chunk_stride);
  atomicAdd(atomic(control().written[place / chunk_stride]),
            within + (1UL * (words - within) << overhang_shift));
}

// Gives back `warp`, or `not_recorded` once there is no room. Each thread's records then simply end.
template <typename... Columns>
unsigned write_record(unsigned warp, unsigned active, unsigned site, unsigned skipped,
                      const Columns&... columns) {
  constexpr unsigned header_words = sizeof(RecordHeader) / 4;
  const unsigned words = (header_words + ... + columns.words);
  const unsigned rank = __popc(active & ((1U << lane()) - 1));
  const unsigned skipped_lanes = __ballot_sync(active, skipped != 0);
  unsigned long start = 0;
  if (rank == 0) start = claim_room(words);
  start = __shfl_sync(active, start, __ffs(active) - 1);
  if (start == no_room) return not_recorded;
  unsigned* out = at<unsigned>(warpwalk_settings.records) + start;
  unsigned forms = words << record_length_shift | sizeof...(Columns) << column_count_shift;
  [[maybe_unused]] unsigned shift = 0;
  ((forms |= static_cast<unsigned>(columns.form) << shift, shift += 2), ...);
  if (rank == 0)
    *reinterpret_cast<RecordHeader*>(out) = {warp, site & ~load_site, active, skipped_lanes, forms};
  out += header_words;
  ((out = columns.write(out, rank)), ...);
  __syncwarp(active);
  if (warpwalk_settings.streaming == 0) return warp;
  if (rank == 0) publish(start, words);
  __syncwarp(active);
  return warp;
}

// A loop that has queued stays away for longer still. Otherwise the threads that spin on a lock would fill
// the queue, and each that takes or frees the lock would wait for them all.
void back_off() {
  const unsigned long queued = fresh(guard().queued_ns);
  if (queued == 0) return;
  guard().queued_ns = 0;
  if (queued < short_queue_ns) return;
  const unsigned long until = now_ns() + min(64 * queued, longest_backoff_ns);
  while (now_ns() < until) __nanosleep(20'000);
}

// Whether every lane in `needed` waits for the same operation, with the same mask.
bool all_expect(unsigned needed, unsigned mask, unsigned kind) {
  for (; needed != 0; needed &= needed - 1) {
    const unsigned other = __ffs(needed) - 1;
    if (fresh(guard().masks[other]) != mask || fresh(guard().kinds[other]) != kind) return false;
  }
  return true;
}

// Of the lanes that wait to converge, those at the earliest site. None while any other lane can still move.
unsigned next_to_converge(unsigned waiting) {
  WarpGuard& state = guard();
  const unsigned at_collective = fresh(state.at_collective);
  if ((waiting | at_collective | fresh(state.ended) | fresh(state.at_barrier)) != ~0U) return 0;
  __threadfence_block();
  unsigned earliest = ~0U;
  unsigned lanes = 0;
  for (unsigned other = 0; other < 32; ++other) {
    const unsigned word = fresh(state.masks[other]);
    if ((at_collective >> other & 1) != 0 && (word & waiting) == 0) return 0;
    if ((waiting >> other & 1) == 0 || word > earliest) continue;
    lanes = (word == earliest ? lanes : 0) | 1U << other;
    earliest = word;
  }
  return lanes;
}

}  // namespace

#define RECORD_PROBE(count, ...)                                                       \
  PROBE unsigned warpwalk_record##count(unsigned warp, unsigned active, unsigned site, \
                                        unsigned skipped __VA_OPT__(, ) __VA_ARGS__)
using Bits = unsigned long;

RECORD_PROBE(0) { return write_record(warp, active, site, skipped); }
RECORD_PROBE(1, Bits a) { return write_record(warp, active, site, skipped, Column(active, a)); }

namespace {

template <typename... Values>
unsigned write_columns(unsigned warp, unsigned active, unsigned site, unsigned skipped, Bits first,
                       Values... others) {
  if (warp >= streamed && site >= load_site) return warpwalk_record1(warp, active, site, skipped, first);
  return write_record(warp, active, site, skipped, Column(active, first), Column(active, others)...);
}

}  // namespace

RECORD_PROBE(2, Bits a, Bits b) { return write_columns(warp, active, site, skipped, a, b); }
RECORD_PROBE(3, Bits a, Bits b, Bits c) { return write_columns(warp, active, site, skipped, a, b, c); }
RECORD_PROBE(4, Bits a, Bits b, Bits c, Bits d) {
  return write_columns(warp, active, site, skipped, a, b, c, d);
}
RECORD_PROBE(5, Bits a, Bits b, Bits c, Bits d, Bits e) {
  return write_columns(warp, active, site, skipped, a, b, c, d, e);
}
RECORD_PROBE(6, Bits a, Bits b, Bits c, Bits d, Bits e, Bits f) {
  return write_columns(warp, active, site, skipped, a, b, c, d, e, f);
}

// Faults that end the launch also tell every loop, barrier and wait to give up.
PROBE void warpwalk_raise(unsigned site, unsigned kind, Bits detail) {
  FaultTally& tally =
      at<FaultTally>(warpwalk_settings.faults)[site * tallies_per_site + kind % tallies_per_site];
  atomicAdd(atomic(tally.count), 1);
  if (leaves_garbage(kind)) guard().has_garbage = 1;
  if (kind == step_limit_fault || kind == deadlock_fault) atomicExch(&control().stop, 1);
  const unsigned long thread = ~(block_index() * block_size() + thread_index());
  bool done = atomicMax(atomic(tally.lowest_thread), thread) >= thread;
  while (!done && fresh(tally.lowest_thread) == thread) {
    if (atomicCAS(&tally.lock, 0, 1) != 0) continue;
    __threadfence();
    if (fresh(tally.lowest_thread) == thread) {
      *const_cast<volatile Bits*>(&tally.detail) = detail;
      tally.kind = kind;
    }
    __threadfence();
    atomicExch(&tally.lock, 0);
    done = true;
  }
}

PROBE void warpwalk_watch_overflow(unsigned site, unsigned arithmetic, unsigned size, Bits a, Bits b) {
  const Overflow overflow = judge_overflow(static_cast<Arithmetic>(arithmetic), size, a, b);
  if (overflow.happens) warpwalk_raise(site, overflow_fault, overflow.detail);
}

// Every thread calls this first. Gives its warp's number in the trace buffer, with `must_stop` if it is too
// late.
PROBE Bits warpwalk_begin(unsigned char* stack, unsigned stack_bytes) {
  const ProbeSettings& settings = warpwalk_settings;
  for (unsigned k = 0; k < stack_bytes; ++k) stack[k] = settings.unwritten_byte;
  for (unsigned k = thread_index(); k < settings.shared_bytes; k += block_size()) {
    warpwalk_shared[settings.guard_bytes + k] = settings.unwritten_byte;
  }
  if (lane() == 0) {
    const unsigned lanes = block_size() - thread_index();
    guard().ended = lanes >= 32 ? 0 : ~0U << lanes;
    guard().at_barrier = 0;
    guard().at_collective = 0;
    guard().has_garbage = 0;
    guard().queued_ns = 0;
    guard().converging = 0;
  }
  if (thread_index() == 0) block_start_ns() = now_ns();
  if (__syncthreads_or(thread_index() == 0 && stopped())) return must_stop | not_recorded;

  if (settings.streaming != 0)
    return settings.streaming | (block_index() * warps_per_block() + thread_index() / 32);
  BlockReport* own = report();
  if (own == nullptr) return not_recorded;
  if (thread_index() == 0) {
    asm volatile("mov.u32 %0, %%smid;" : "=r"(own->multiprocessor));
    own->start_ns = block_start_ns();
    own->started = 1;
  }
  return (own - at<BlockReport>(settings.reports)) * warps_per_block() + thread_index() / 32;
}

PROBE void warpwalk_end() {
  atomicOr(&guard().ended, 1U << lane());
  if (thread_index() == 0) atomicAdd(atomic(control().blocks_done), 1);
  if (BlockReport* own = report()) atomicMax(atomic(own->end_ns), now_ns());
}

// Gives the iterations after which the thread must call warpwalk_check_loop.
PROBE unsigned warpwalk_watch_loops(LoopWatch* watch) {
  watch->begin(warpwalk_settings.step_limit, warpwalk_settings.may_pass_step_limit != 0);
  return watch->next_look;
}

// The hardware's figure includes the guards and the static arrays.
PROBE unsigned warpwalk_dynamic_bytes() { return warpwalk_settings.dynamic_bytes; }

// Called now and then in loops, with `count` gaps filled in. Gives the same again, or 0 if the thread must
// end.
PROBE unsigned warpwalk_check_loop(unsigned site, unsigned iterations, LoopWatch* watch, unsigned count) {
  back_off();
  if (stopped()) return 0;
  const auto patience = static_cast<long>((watch->misses + 1) * (warpwalk_settings.time_limit_ns / 2));
  if (iterations <= watch->next_look && static_cast<long>(now_ns() - fresh(block_start_ns())) < patience)
    return watch->next_look;
  if (watch->look(fresh(guard().has_garbage) != 0 ? 0 : count, iterations, warpwalk_settings.step_limit)) {
    if (watch->misses == 0) block_start_ns() = now_ns();
    return watch->next_look;
  }
  out_of_time();  // For the notice.
  warpwalk_raise(site, step_limit_fault, watch->stop_detail(iterations));
  return 0;
}

// The real address of an access, or null if it must be skipped.
PROBE unsigned char* warpwalk_locate(unsigned site, Address address, unsigned size, unsigned kind,
                                     unsigned char* stack) {
  const Region* region = find_region(address);
  const Verdict verdict = region
                              ? judge_access(*region, offset_of(address), size, static_cast<AccessKind>(kind))
                              : Verdict::out_of_bounds;
  if (verdict != Verdict::allowed) {
    warpwalk_raise(site, static_cast<unsigned>(verdict), address);
    return nullptr;
  }
  if (region->written != 0 && static_cast<AccessKind>(kind) != AccessKind::load) {
    for (unsigned k = 0; k < size; ++k) at<unsigned char>(region->written)[offset_of(address) + k] = 1;
  }
  return real_address(*region, address, stack);
}

// The ticket lock in the high word, and the ticket in the low one. Only recorded accesses need an order.
PROBE Bits warpwalk_take_ticket(unsigned warp, Address address) {
  if (warp == not_recorded || warpwalk_settings.streaming == streamed) return no_ticket;
  const bool is_blocks_own = region_of(address) >= first_launch_region;
  const Bits key = (address >> 4) + (is_blocks_own ? block_index() << 12 : 0);
  const unsigned slot = (key * 0x9e3779b97f4a7c15 >> 40) % ticket_lock_count;
  return Bits{slot} << 32 | atomicAdd(&at<TicketLock>(warpwalk_settings.ticket_locks)[slot].next_ticket, 1);
}

// The active lanes call this together until it gives `all_had`, and each makes its access when it gives
// `mine`. No lane leaves the others behind, so none holds a turn while it waits to rejoin them.
PROBE unsigned warpwalk_turn(unsigned active, Bits ticket, unsigned last_answer) {
  const bool queues = ticket != no_ticket;
  TicketLock& ticket_lock = at<TicketLock>(warpwalk_settings.ticket_locks)[queues ? ticket >> 32 : 0];
  Turn turn = static_cast<Turn>(last_answer);
  if (turn == Turn::mine && queues) {
    __threadfence();
    atomicAdd(&ticket_lock.serving, 1);
  }
  if (turn == Turn::mine) turn = Turn::had;
  const unsigned waiting = __ballot_sync(active, turn == Turn::waiting);
  if (waiting == 0) return static_cast<unsigned>(Turn::all_had);
  const unsigned long since = now_ns();
  while (true) {
    const unsigned ahead =
        turn == Turn::waiting && queues ? static_cast<unsigned>(ticket) - fresh(ticket_lock.serving) : 0;
    if (turn == Turn::waiting && ahead == 0) turn = Turn::mine;
    if (__any_sync(active, turn == Turn::mine)) break;
    if (__any_sync(active, stopped())) {
      if (turn == Turn::waiting) turn = Turn::mine;
      break;
    }
    unsigned nearest = 1U << 12;
    for (unsigned rest = waiting; rest != 0; rest &= rest - 1)
      nearest = min(nearest, __shfl_sync(active, ahead, __ffs(rest) - 1));
    __nanosleep(200 * (nearest - 1));
    guard().queued_ns = min(now_ns() - since, longest_backoff_ns);
  }
  if (turn == Turn::mine && queues) __threadfence();
  __syncwarp(active);
  return static_cast<unsigned>(turn);
}

PROBE void warpwalk_before_barrier() { atomicOr(&guard().at_barrier, 1U << lane()); }

// One instruction serves every site: lanes of a warp that count at different ones get a wrong total.
PROBE unsigned warpwalk_count_at_barrier(unsigned vote) {
  unsigned count;
  asm volatile("{ .reg .pred vote; setp.ne.u32 vote, %1, 0; barrier.red.popc.u32 %0, 0, vote; }"
               : "=r"(count)
               : "r"(vote)
               : "memory");
  return count;
}

// Gives 1 if the thread must end.
PROBE unsigned warpwalk_after_barrier() {
  if (fresh(guard().at_barrier) != 0) atomicAnd(&guard().at_barrier, ~(1U << lane()));
  return stopped();
}

// Waits until every living lane in `mask` has come for the same `kind` of warp operation, so that the real
// instruction cannot hang. Gives those lanes; 0 if `mask` leaves out the caller; or `must_stop`.
PROBE Bits warpwalk_join_collective(unsigned active, unsigned site, unsigned mask, unsigned kind) {
  WarpGuard& state = guard();
  const unsigned own = 1U << lane();
  const unsigned here = __match_any_sync(active, mask);
  const unsigned named = mask & ~__shfl_sync(active, fresh(state.ended), __ffs(active) - 1);
  if ((mask & own) == 0) {
    warpwalk_raise(site, outside_mask_fault, mask);
    return 0;
  }
  if ((named & ~here) == 0) return named;

  state.masks[lane()] = mask;
  state.kinds[lane()] = kind;
  __threadfence_block();
  atomicOr(&state.at_collective, own);
  for (unsigned idle_polls = 0; !stopped(); __nanosleep(200)) {
    const unsigned waiting = fresh(state.at_collective);
    __threadfence_block();
    const unsigned ended = fresh(state.ended);
    const unsigned needed = mask & ~ended;
    if ((waiting & own) == 0) return needed;
    if ((needed & ~waiting) == 0 && all_expect(needed, mask, kind)) {
      atomicCAS(&state.at_collective, waiting, waiting & ~needed);
      continue;
    }
    idle_polls = (waiting | ended | fresh(state.at_barrier)) == ~0U ? idle_polls + 1 : 0;
    if (idle_polls > polls_to_be_sure || (idle_polls == 0 && has_waited_too_long()))
      warpwalk_raise(site, deadlock_fault, mask);
  }
  return must_stop;
}

// Waits at one of convergence_points(). Gives the lanes that pass together, or `must_stop`.
PROBE Bits warpwalk_converge(unsigned active, unsigned site) {
  WarpGuard& state = guard();
  if (active == ~0U) return active;
  const unsigned own = 1U << lane();
  state.masks[lane()] = site;
  __threadfence_block();
  atomicOr(atomic(state.converging), own);
  for (; !stopped(); __nanosleep(100)) {
    const Bits seen = fresh(state.converging);
    __threadfence_block();
    if ((seen & own) == 0) return fresh(state.converged);
    if (has_waited_too_long()) warpwalk_raise(site, deadlock_fault, ~0U);
    const unsigned lanes = next_to_converge(seen);
    // The first of them lets the others go. The count shows whether what it read was out of date.
    if ((lanes & -lanes) != own) continue;
    if (atomicCAS(atomic(state.converging), seen, seen - own + (1UL << 32)) != seen) continue;
    state.converged = lanes;
    __threadfence_block();
    atomicAnd(atomic(state.converging), ~Bits{lanes});
    return lanes;
  }
  return must_stop;
}

PROBE unsigned warpwalk_shuffle_source(unsigned mode, unsigned wanted, unsigned control_bits) {
  return shuffle_source(static_cast<ShuffleMode>(mode), lane(), wanted, control_bits).lane;
}

// The real printf would follow virtual addresses, so the host formats instead.
PROBE int warpwalk_print(unsigned site, Address format, Address arguments, unsigned char* stack) {
  const auto read = [&](Address address) -> unsigned char {
    const Region* region = find_region(address);
    const bool allowed =
        region && judge_access(*region, offset_of(address), 1, AccessKind::load) == Verdict::allowed;
    return allowed ? *real_address(*region, address, stack) : 0;
  };
  PrintHeader header{block_index(), thread_index(), site, 0, 1};
  const int count = capture_print(format, arguments, read, [&](unsigned char) { ++header.length; });
  const Bits size = sizeof header + header.length;
  const Bits start = atomicAdd(atomic(control().printed_bytes), size);
  if (start + size > warpwalk_settings.print_capacity) return count;
  unsigned char* out = at<unsigned char>(warpwalk_settings.prints) + start;
  const unsigned char* end = out + size;
  memcpy(out, &header, sizeof header);
  out += sizeof header;
  capture_print(format, arguments, read, [&](unsigned char byte) {
    if (out < end) *out++ = byte;
  });
  return count;
}
