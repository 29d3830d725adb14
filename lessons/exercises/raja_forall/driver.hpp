// Calls the answer's triad(), and judges its arrays and where their values were worked out.
#pragma once

#include <RAJA/RAJA.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Each = RAJA::seq_exec;

// RAJA's own range, which also counts the iterations of the loop that walks it.
struct Range : RAJA::TypedRangeSegment<int> {
  static inline int iteration = 0;

  struct Counting : iterator {
    int operator*() const { return ++iteration, iterator::operator*(); }
    Counting operator+(difference_type steps) const { return {iterator::operator+(steps)}; }
  };

  using TypedRangeSegment::TypedRangeSegment;
  Counting begin() const { return {TypedRangeSegment::begin()}; }
  Counting end() const { return {TypedRangeSegment::end()}; }
};

// RAJA tells its plugins when each of its loops begins and ends.
struct LoopWatch : RAJA::util::PluginStrategy {
  static inline int open_loops = 0;

  void preLaunch(const RAJA::util::PluginContext&) override { ++open_loops, Range::iteration = 0; }
  void postLaunch(const RAJA::util::PluginContext&) override { --open_loops; }
};

static const RAJA::util::PluginRegistry::add<LoopWatch> loop_watch("watch", "Knows when a forall is running");

// What a[i] and b[i] are to hold.
class Inputs {
 public:
  double a(size_t i) const { return give(0, i); }
  double b(size_t i) const { return give(1, i); }

 private:
  friend int main(int, char**);

  enum Asked { never, in_a_forall, outside };

  Inputs(size_t n, size_t seed, Asked* asked, int* askers) : n_(n), seed_(seed), asked_(asked), askers_(askers) {}

  // Exact in a double, and not in a float.
  double value(size_t array, size_t i) const {
    return (i * (7 + 4 * array) + seed_ * (31 + array)) % 1000 - 500.0 + 1.0 / (1 << 24);
  }

  double give(size_t array, size_t i) const {
    if (i < n_) askers_[array * n_ + i] = Range::iteration;
    if (i < n_ && asked_[array * n_ + i] != outside)
      asked_[array * n_ + i] = LoopWatch::open_loops > 0 ? in_a_forall : outside;
    return value(array, i);
  }

  size_t n_, seed_;
  Asked* asked_;
  int* askers_;  // 0 where the loop walks no Range.
};

void triad(Inputs in, double* a, double* b, double s, double* c, int n);

int main(int argc, char** argv) {
  const size_t n = argc > 1 ? std::atoi(argv[1]) : 45;
  const size_t seed = argc > 2 ? std::atoi(argv[2]) : 1;
  const double s = 2.5 + seed;

  // a, b and c, each with a spare cell after it to catch an overrun.
  constexpr double unwritten = -1;
  const size_t room = n + 1;
  std::vector<double> cells(3 * room, unwritten);
  std::vector<Inputs::Asked> asked(2 * n);
  std::vector<int> askers(2 * n);
  const Inputs in(n, seed, asked.data(), askers.data());

  triad(in, &cells[0], &cells[room], s, &cells[2 * room], n);

  for (size_t array = 0; array < 3; ++array) {
    const char name = "abc"[array];
    for (size_t i = 0; i < n; ++i) {
      const double right = array < 2 ? in.value(array, i) : in.value(0, i) + s * in.value(1, i);
      const double got = cells[array * room + i];
      if (got == right) continue;
      std::printf("\nfailed result: %c[%zu] should be %.17g, but ", name, i, right);
      std::printf(got == unwritten ? "nothing wrote it.\n" : "it is %.17g.\n", got);
      return 1;
    }
    if (cells[array * room + n] == unwritten) continue;
    std::printf("\nfailed overrun: %c[%zu] was written, which is past the end.\n", name, n);
    return 1;
  }
  for (size_t k = 0; k < asked.size(); ++k) {
    if (asked[k] == Inputs::in_a_forall) continue;
    std::printf(
        "\nfailed place: The result is right, but a plain loop still works out %c. Call in.%c(i) in a "
        "forall, and nowhere else.\n",
        "ab"[k / n], "ab"[k / n]);
    return 1;
  }
  for (size_t array = 0; array < 2 && n > 1000; ++array) {
    const auto first = askers.begin() + array * n;
    if (*first == 0 || size_t(std::count(first, first + n, *first)) < n) continue;
    std::printf("\nfailed share: The result is right, but one iteration works out all of %c. Give each element its own.\n", "ab"[array]);
    return 1;
  }
  std::puts("\npassed");
}
