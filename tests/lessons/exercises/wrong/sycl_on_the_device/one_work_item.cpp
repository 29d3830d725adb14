#include "driver.hpp"

void triad(sycl::queue& queue, Inputs in, double* a, double* b, double s, double* c, int n) {
  queue.single_task([=] {
    for (int i = 0; i < n; ++i) a[i] = in.a(i), b[i] = in.b(i);
  });
  queue.parallel_for(sycl::range(n), [=](sycl::id<1> i) { c[i] = a[i] + s * b[i]; });
}
