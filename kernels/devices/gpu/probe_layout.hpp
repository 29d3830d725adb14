// The memory that the host and the probes share. Both are compiled from this file, so it uses no library.
#pragma once

namespace warpwalk::gpu {

using DeviceAddress = unsigned long;

// A streamed launch writes its records round a ring of chunks, which the host drains. A record lies wholly in
// the chunk where it starts, so each has room to spare at its end.
constexpr unsigned ring_chunks = 8;
constexpr unsigned chunk_words = 1U << 20;
constexpr unsigned chunk_stride = chunk_words + 512;
constexpr unsigned overhang_shift = 32;

// Starts as zeros, like all that the probes write.
struct Control {
  unsigned long record_words;  // Handed out, whether or not they fitted.
  unsigned long unused_words;  // Left at the end by the first record that did not fit.
  unsigned long printed_bytes;
  unsigned long blocks_done;
  unsigned long drained_chunks;  // The host writes this.
  // For each place in the ring, over all laps. The words within the chunk, under those that overhang it.
  unsigned long written[ring_chunks];  // NOLINT(modernize-avoid-c-arrays)
  unsigned stop;
  unsigned out_of_time;
};

// Faults of one kind at one site. A site has two tallies, since it can raise at most one even and one odd
// kind.
struct FaultTally {
  unsigned long count;
  unsigned long lowest_thread;  // Inverted, so that 0 means none. Counted through the grid.
  unsigned long detail;
  unsigned kind;
  unsigned lock;
};
constexpr unsigned tallies_per_site = 2;

struct BlockReport {
  unsigned long start_ns;
  unsigned long end_ns;
  unsigned multiprocessor;
  unsigned started;
};

// Accesses that carry their order queue here by a hash of their address. The ticket is the order.
struct TicketLock {
  unsigned next_ticket;
  unsigned serving;
};
constexpr unsigned ticket_lock_count = 1U << 16;

// In shared memory, one for each warp: who is where, so that no lane enters a wait that cannot end.
// Device code has no std::array. NOLINTBEGIN(modernize-avoid-c-arrays)
struct WarpGuard {
  unsigned ended;
  unsigned at_barrier;
  unsigned at_collective;
  unsigned converged;  // The lanes that last passed a convergence point.
  unsigned has_garbage;
  unsigned queued_ns;        // How long it last waited for a turn.
  unsigned long converging;  // Those that wait at one, below a count of the passes.
  unsigned masks[32];        // At a convergence point, its site.
  unsigned char kinds[32];
};
// NOLINTEND(modernize-avoid-c-arrays)

// In 32-bit words; the columns follow.
struct RecordHeader {
  unsigned warp;  // Counted through the recorded blocks.
  unsigned site;
  unsigned lanes;
  unsigned skipped;
  unsigned forms;  // Two bits a column, under the number of columns, under the record's words.
};
constexpr unsigned column_count_shift = 16;
constexpr unsigned record_length_shift = 20;

enum class ColumnForm : unsigned char {
  uniform,    // The value: 2 words.
  spaced,     // The first lane's value and the step: 4 words.
  low_words,  // The common high word, then each lane's low one.
  whole,      // 2 words a lane.
};

// Unaligned in the print buffer, followed by what lower::capture_print wrote.
struct PrintHeader {
  unsigned long block;
  unsigned thread;
  unsigned site;
  unsigned length;
  unsigned present;
};

struct ProbeSettings {
  DeviceAddress control;
  DeviceAddress regions;
  DeviceAddress faults;
  DeviceAddress reports;
  DeviceAddress ticket_locks;
  DeviceAddress records;
  DeviceAddress prints;
  DeviceAddress later_blocks;     // Rising. They are recorded, as the first blocks are.
  unsigned long record_capacity;  // In words.
  unsigned long first_blocks;
  unsigned long time_limit_ns;  // For one block.
  unsigned later_block_count;
  unsigned streaming;  // 0, or one of the two flags below.
  unsigned print_capacity;
  unsigned own_regions;
  unsigned region_count;
  unsigned step_limit;
  unsigned may_pass_step_limit;
  unsigned guard_bytes;  // The probes' part of shared memory, which comes before the kernel's.
  unsigned shared_bytes;
  unsigned dynamic_bytes;
  unsigned unwritten_byte;
};

// Shared memory opens with the time at which the block began.
constexpr unsigned first_guard_offset = 16;

// In a streamed launch a warp's number is that in the grid, with one of these. It records only what the
// screening needs. In turn, ordered accesses queue, and are recorded in the order in which they took effect.
constexpr unsigned streamed = 2U << 30;
constexpr unsigned streamed_in_turn = 3U << 30;
constexpr unsigned warp_number_bits = ~streamed_in_turn;
constexpr unsigned not_recorded = ~0U;

// Added to the site of a load, of which the screening needs only the address.
constexpr unsigned load_site = 1U << 31;

// What warpwalk_turn takes and gives.
enum class Turn : unsigned char { waiting, mine, had, all_had };

}  // namespace warpwalk::gpu
