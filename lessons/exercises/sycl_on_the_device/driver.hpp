// Calls the answer's triad(), and judges its arrays and where their values were worked out.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <vector>

// What a[i] and b[i] are to hold. It may be used on the host and in a kernel.
class Inputs {
 public:
  double a(size_t i) const { return give(0, i); }
  double b(size_t i) const { return give(1, i); }

 private:
  friend int main(int, char**);

  Inputs(size_t n, size_t seed, int* asked_on_device)
      : n_(n), seed_(seed), asked_on_device_(asked_on_device) {}

  // Exact in a double, and not in a float.
  double value(size_t array, size_t i) const {
    return (i * (7 + 4 * array) + seed_ * (31 + array)) % 1000 - 500.0 + 1.0 / (1 << 24);
  }

  // A SYCL compiler builds this twice, once for each side.
  double give(size_t array, size_t i) const {
#ifdef __SYCL_DEVICE_ONLY__
    if (i < n_) asked_on_device_[array * n_ + i] = 1 + sycl::ext::oneapi::this_work_item::get_nd_item<3>().get_global_linear_id();
#else
    asked_on_host_[array] = true;
#endif
    return value(array, i);
  }

  static inline bool asked_on_host_[2] = {};
  size_t n_, seed_;
  int* asked_on_device_;  // The work-item, counted from 1.
};

void triad(sycl::queue& queue, Inputs in, double* a, double* b, double s, double* c, int n);

int main(int argc, char** argv) {
  const size_t n = argc > 1 ? std::atoi(argv[1]) : 45;
  const size_t seed = argc > 2 ? std::atoi(argv[2]) : 1;
  const double s = 2.5 + seed;
  sycl::queue queue{sycl::property::queue::in_order()};

  // a, b and c, each with a spare cell after it to catch an overrun.
  constexpr double unwritten = -1;
  const size_t room = n + 1;
  std::vector<double> cells(3 * room, unwritten);
  std::vector<int> asked(2 * n);
  double* arrays = sycl::malloc_device<double>(cells.size(), queue);
  const Inputs in(n, seed, sycl::malloc_device<int>(asked.size(), queue));
  queue.copy(cells.data(), arrays, cells.size());
  queue.copy(asked.data(), in.asked_on_device_, asked.size()).wait();

  triad(queue, in, arrays, arrays + room, s, arrays + 2 * room, n);

  queue.copy(arrays, cells.data(), cells.size());
  queue.copy(in.asked_on_device_, asked.data(), asked.size()).wait();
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
    if (asked[k] != 0 && !Inputs::asked_on_host_[k / n]) continue;
    std::printf(
        "\nfailed place: The result is right, but the host still works out %c. Call in.%c(i) in a kernel, "
        "and nowhere else.\n",
        "ab"[k / n], "ab"[k / n]);
    return 1;
  }
  for (size_t array = 0; array < 2 && n > 1000; ++array) {
    const auto first = asked.begin() + array * n;
    if (size_t(std::count(first, first + n, *first)) < n) continue;
    std::printf("\nfailed share: The result is right, but one work-item works out all of %c. Give each element its own.\n", "ab"[array]);
    return 1;
  }
  std::puts("\npassed");
}
