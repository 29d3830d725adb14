#include "tests/visualizer/findings/races/random_program.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <random>

namespace warpwalk::tests {
namespace {

using Threads = std::vector<std::uint32_t>;

// `how` is ".relaxed.gpu", ".volatile", or nothing.
std::string load(const std::string& how, std::uint32_t size = 4) {
  if (size == 16)
    return R"(asm volatile("{ .reg .u32 a, b, c, d; ld.v4.u32 {a, b, c, d}, [%0]; }" :: "l"(p));)";
  return std::format(R"({} x; asm volatile("ld{}.u{} %0, [%1];" : "={}"(x) : "l"(p));)",
                     size == 8 ? "long long" : "unsigned", how, 8 * size, size == 8 ? 'l' : 'r');
}

std::string store(const std::string& how, std::uint32_t size = 4) {
  if (size == 16) return R"(asm volatile("st.v4.u32 [%0], {%1, %1, %1, %1};" :: "l"(p), "r"(v));)";
  return std::format(R"(asm volatile("st{}.u{} [%0], %1;" :: "l"(p), {});)", how, 8 * size,
                     size == 8 ? R"("l"((long long)v))" : R"("r"(v))");
}

std::string add(const std::string& how, const std::string& amount = "v") {
  return std::format(
      R"(unsigned x; asm volatile("atom{}.add.u32 %0, [%1], %2;" : "=r"(x) : "l"(p), "r"({}));)", how,
      amount);
}

// It gives up in the end, which keeps traces short.
std::string wait_by(const std::string& read) {
  return "for (int k = 0; k < 100; ++k) { " + read + " if (x == v) break; }";
}

std::string qualifier(const char* order, bool wide) {
  return std::format(".{}.{}", order, wide ? "gpu" : "cta");
}
std::string fence(bool wide) { return wide ? "__threadfence();" : "__threadfence_block();"; }
std::string block_barrier(const std::string& call, bool other_site) {
  return other_site ? call + " ++v;" : call;
}
std::string warp_barrier(bool other_site) { return other_site ? "__syncwarp(v); ++v;" : "__syncwarp(v);"; }

constexpr std::array block_barriers{"__syncthreads();", "__opencl_local_barrier();",
                                    "__opencl_global_barrier();", "__opencl_bare_barrier();"};
constexpr std::array partial_fences{"__opencl_local_fence();", "__opencl_global_fence();",
                                    R"(asm volatile("fence.acquire.gpu;");)",
                                    R"(asm volatile("fence.release.gpu;");)"};
constexpr const char* leave = "return;";
constexpr const char* wide_add = "atomicAdd((unsigned long long*)p, 1ull);";
constexpr const char* swap_loop =
    "unsigned old = *(unsigned*)p, seen; "
    "do { seen = old; old = atomicCAS((unsigned*)p, seen, seen + 1); } while (old != seen);";
constexpr std::uint32_t unwritten_word = 0x01010101U * unwritten_byte;

// Moves are listed in an order in which they could run one by one, so every barrier is passed.
class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed), orders_partly_(seed % 5 == 4) {
    program_.blocks = 1 + below(3);
    program_.width = pick(std::array{2U, 5U, 32U, 33U, 45U, 70U});
    slip_percent_ = pick(std::array{0U, 0U, 2U, 5U, 15U});
    choose_threads();
    if (chance(25)) {
      scramble();
    } else {
      hand_round();
    }
  }

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  bool chance(std::uint32_t percent) { return below(100) < percent; }
  bool slips() { return chance(slip_percent_); }
  template <typename List>
  typename List::value_type pick(const List& list) {
    return list[below(list.size())];
  }

  [[nodiscard]] std::uint32_t block_of(std::uint32_t thread) const { return thread / program_.width; }
  [[nodiscard]] std::uint32_t lane_of(std::uint32_t thread) const {
    return thread % program_.width % warp_size;
  }
  [[nodiscard]] std::uint32_t warp_start(std::uint32_t thread) const { return thread - lane_of(thread); }

  void emit(Threads threads, const std::string& statement, std::uint32_t offset = 0,
            std::uint32_t value = 0) {
    std::erase_if(threads, [&](std::uint32_t thread) { return ended_[thread]; });
    if (threads.empty()) return;
    for (const std::uint32_t thread : threads) ended_[thread] = statement == leave;
    program_.moves.push_back({threads, statement, offset, value});
  }

  // A few threads act. Of the others, some return at once and some come to the barriers.
  void choose_threads() {
    const std::uint32_t count = program_.blocks * program_.width;
    ended_.resize(count);
    actors_ = {below(count)};
    for (std::uint32_t more = 1 + below(7); more > 0; --more) {
      actors_.push_back(chance(40) ? (actors_.back() + 1 + below(3)) % count : below(count));
    }
    const std::uint32_t leaving_percent = count > 100 ? 90 : pick(std::array{0U, 70U, 100U});
    Threads leaving;
    for (std::uint32_t thread = 0; thread < count; ++thread) {
      if (std::ranges::count(actors_, thread) == 0 && chance(leaving_percent)) leaving.push_back(thread);
    }
    emit(leaving, leave);
  }

  // 16 bytes that nothing has touched.
  std::uint32_t fresh(bool shared) {
    return (16 * (used_++ % (memory_size / 16))) + (shared ? memory_size : 0);
  }

  void plain_access(const Threads& threads, std::uint32_t region, bool writes) {
    const std::uint32_t size = 1U << below(5);
    const std::string how = size == 4 && chance(30) ? ".volatile" : "";
    const std::uint32_t offset = region + (size * below(16 / size));
    emit(threads, writes ? store(how, size) : load(how, size), offset, below(2));
  }

  void atomic_access(const Threads& threads, std::uint32_t region, bool wide) {
    const std::uint32_t word = region + (chance(70) ? 0 : 4);
    const bool relaxed = chance(60);
    const std::uint32_t kind = below(16);
    if (kind < 3) {
      emit(threads, load(qualifier(relaxed ? "relaxed" : "acquire", wide)), word);
    } else if (kind < 6) {
      emit(threads, store(qualifier(relaxed ? "relaxed" : "release", wide)), word);
    } else if (kind == 6) {
      emit(threads, swap_loop, word);
    } else if (kind == 7) {
      emit(threads, wide_add, region + 8);
    } else if (kind == 8) {
      const std::uint32_t half = region + 16 - (chance(50) ? 2 : 4);
      emit(threads, chance(50) ? load(".relaxed.gpu", 2) : store(".relaxed.gpu", 2), half);
    } else {
      emit(threads,
           add(qualifier(relaxed ? "relaxed" : pick(std::array{"acquire", "release", "acq_rel"}), wide)),
           word, 1);
    }
  }

  std::string any_fence(bool wide) {
    return orders_partly_ && chance(60) ? pick(partial_fences) : fence(wide);
  }

  void meet_in_block(std::uint32_t member) {
    std::array<Threads, 2> sites;
    const bool apart = chance(25);
    for (std::uint32_t k = 0; k < program_.width; ++k) {
      sites[apart ? below(2) : 0].push_back((block_of(member) * program_.width) + k);
    }
    const char* call = orders_partly_ ? pick(block_barriers) : block_barriers[0];
    emit(sites[0], block_barrier(call, false));
    emit(sites[1], block_barrier(call, true));
  }

  void meet_in_warp(std::uint32_t a, std::uint32_t b) {
    LaneMask mask = chance(30) ? ~0U : static_cast<LaneMask>(chance(50) ? random_() : 0);
    mask |= (1U << lane_of(a)) | (1U << lane_of(b));
    if (slips()) mask &= ~(1U << lane_of(chance(50) ? a : b));
    std::array<Threads, 2> sites;
    const bool apart = chance(25);
    for_each_lane(mask, [&](std::uint32_t lane) {
      const std::uint32_t thread = warp_start(a) + lane;
      if (block_of(thread) == block_of(a)) sites[apart ? below(2) : 0].push_back(thread);
    });
    emit(sites[0], warp_barrier(false), 0, mask);
    emit(sites[1], warp_barrier(true), 0, mask);
  }

  void send_message(std::uint32_t from, std::uint32_t to) {
    const bool near = block_of(from) == block_of(to);
    const bool shared = near && chance(50);
    const auto wide = [&] { return near ? chance(50) : !slips(); };
    const auto fenced = [&](std::uint32_t thread) {
      if (!slips()) emit({thread}, any_fence(wide()));
      if (chance(15)) emit({thread}, fence(false));
    };
    const std::uint32_t flag = fresh(shared);
    std::uint32_t value = unwritten_word + 1;

    const bool release_fence = chance(50);
    if (release_fence) fenced(from);
    if (slips()) plain_access({from}, pick(regions_), true);
    const std::string sending = qualifier(release_fence ? "relaxed" : "release", wide());
    if (chance(50)) {
      emit({from}, add(sending), flag, 1);
    } else {
      emit({from}, store(slips() ? ".volatile" : sending), flag, value);
    }

    // A third thread passes the flag on: an update keeps the message, and a store loses it.
    if (const std::uint32_t relay = pick(actors_);
        chance(30) && !ended_[relay] && (!near || block_of(relay) == block_of(to))) {
      const std::string relaying = qualifier("relaxed", wide());
      emit({relay}, wait_by(load(relaying)), flag, value++);
      if (slips()) {
        emit({relay}, store(relaying), flag, value);
      } else {
        emit({relay}, add(relaying), flag, 1);
      }
    }

    const bool acquire_fence = chance(50);
    const std::string receiving = qualifier(acquire_fence ? "relaxed" : "acquire", wide());
    const bool updates = chance(40);
    emit({to}, wait_by(updates ? add(receiving, "0") : load(slips() ? ".volatile" : receiving)), flag, value);
    if (slips()) plain_access({to}, pick(regions_), false);
    if (acquire_fence && !(updates && chance(20))) fenced(to);
    if (chance(15)) emit({to}, store(""), flag, value);
    if (slips()) emit({pick(actors_)}, load(""), flag);
  }

  void put_in_order(std::uint32_t from, std::uint32_t to) {
    if (from == to || ended_[to] || slips()) return;
    if (const std::uint32_t between = pick(actors_); chance(25) && !ended_[between]) {
      put_in_order(from, between);
      put_in_order(between, to);
    } else if (warp_start(from) == warp_start(to) && chance(60)) {
      meet_in_warp(from, to);
    } else if (block_of(from) == block_of(to) && (ended_[from] || chance(50))) {
      meet_in_block(from);
    } else if (!ended_[from]) {
      send_message(from, to);
    }
  }

  // Each region has one holder at a time, who passes it on, or lends it to a crowd that only reads or is
  // atomic.
  void hand_round() {
    Threads holders;
    for (std::uint32_t count = 1 + below(3); count > 0; --count) {
      regions_.push_back(fresh(chance(35)));
      holders.push_back(pick(actors_));
    }
    for (std::uint32_t rounds = 2 + below(6); rounds > 0; --rounds) {
      const std::uint32_t which = below(regions_.size());
      const std::uint32_t holder = holders[which];
      const std::uint32_t next = pick(actors_);
      plain_access({holder}, regions_[which], true);
      if (chance(30)) {
        lend(regions_[which], holder, next);
      } else {
        if (block_of(holder) == block_of(next) && chance(20)) emit({holder}, leave);
        put_in_order(holder, next);
      }
      holders[which] = next;
      for (int k = 0; k < 2; ++k) plain_access({next}, regions_[which], chance(50));
    }
  }

  void lend(std::uint32_t region, std::uint32_t holder, std::uint32_t next) {
    Threads crowd;
    for (const std::uint32_t actor : actors_) {
      if (chance(60) && std::ranges::count(crowd, actor) == 0) crowd.push_back(actor);
    }
    for (const std::uint32_t member : crowd) put_in_order(holder, member);
    const bool atomic = chance(50);
    const auto touch = [&](const Threads& threads) {
      if (atomic != slips()) {
        atomic_access(threads, region, program_.blocks == 1 ? chance(50) : !slips());
      } else {
        plain_access(threads, region, false);
      }
    };
    if (chance(50)) touch(crowd);
    for (const std::uint32_t member : crowd) touch({member});
    for (const std::uint32_t member : crowd) put_in_order(member, next);
  }

  // No protocol and no waiting. Most regions get two or three accesses, so each asks its own question.
  void scramble() {
    const std::array hot{fresh(false), fresh(chance(50))};
    const std::uint32_t plain_percent = pick(std::array{0U, 10U});
    const std::uint32_t wide_percent = pick(std::array{50U, 85U, 100U});
    for (std::uint32_t count = 10 + below(70); count > 0; --count) {
      const std::uint32_t actor = pick(actors_);
      const std::uint32_t other = pick(actors_);
      const Threads threads = actor != other && chance(20) ? Threads{actor, other} : Threads{actor};
      const std::uint32_t kind = below(100);
      if (regions_.empty() || chance(15)) regions_.push_back(fresh(chance(30)));
      if (kind < 30) {
        const std::uint32_t region = chance(plain_percent) ? pick(hot) : pick(regions_);
        plain_access(threads, region, chance(50));
      } else if (kind < 70) {
        const std::uint32_t region = chance(15) ? pick(regions_) : pick(hot);
        atomic_access(threads, region, chance(wide_percent));
      } else if (kind < 85) {
        emit(threads, any_fence(chance(wide_percent)));
      } else if (kind < 92) {
        meet_in_block(actor);
      } else if (kind < 98) {
        meet_in_warp(actor, warp_start(actor) == warp_start(other) ? other : actor);
      } else {
        emit(threads, leave);
      }
    }
  }

  std::mt19937 random_;
  bool orders_partly_;  // Whether barriers and fences may leave out a space, or a direction.
  Program program_;
  std::uint32_t slip_percent_ = 0;
  std::uint32_t used_ = 0;
  Threads actors_;
  std::vector<std::uint32_t> regions_;
  std::vector<bool> ended_;
};

}  // namespace

Program random_program(std::uint32_t seed) { return Generator(seed).program(); }

std::vector<std::string> random_statements() {
  std::vector<std::string> all{leave,
                               wide_add,
                               swap_loop,
                               load(".volatile"),
                               store(".volatile"),
                               wait_by(load(".volatile")),
                               load(".relaxed.gpu", 2),
                               store(".relaxed.gpu", 2)};
  for (std::uint32_t size = 1; size <= 16; size *= 2)
    all.insert(all.end(), {load("", size), store("", size)});
  all.insert(all.end(), partial_fences.begin(), partial_fences.end());
  for (const bool wide : {false, true}) {
    all.insert(all.end(), {fence(wide), warp_barrier(wide)});
    for (const char* call : block_barriers) all.push_back(block_barrier(call, wide));
    for (const char* order : {"relaxed", "acquire"}) {
      const std::string how = qualifier(order, wide);
      all.insert(all.end(), {load(how), wait_by(load(how)), wait_by(add(how, "0"))});
    }
    for (const char* order : {"relaxed", "release"}) all.push_back(store(qualifier(order, wide)));
    for (const char* order : {"relaxed", "acquire", "release", "acq_rel"})
      all.push_back(add(qualifier(order, wide)));
  }
  return all;
}

}  // namespace warpwalk::tests
