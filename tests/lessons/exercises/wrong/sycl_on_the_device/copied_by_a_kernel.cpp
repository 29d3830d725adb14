#include "driver.hpp"  // main() and Inputs.

// a, b and c lie in the device's memory, and hold nothing yet.
void triad(sycl::queue& queue, Inputs in, double* a, double* b,
           double s, double* c, int n) {
  double* both = sycl::malloc_shared<double>(2 * n, queue);
  for (int i = 0; i < n; ++i) both[n + i] = in.b(i);
  queue.parallel_for(sycl::range(n), [=](sycl::id<1> i) {
    a[i] = in.a(i);
    b[i] = both[n + i];
  });

  queue.parallel_for(sycl::range(n), [=](sycl::id<1> i) {
    c[i] = a[i] + s * b[i];
  });
}
