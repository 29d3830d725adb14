#include "driver.hpp"

void triad(Inputs in, double* a, double* b, double s, double* c, int n) {
  RAJA::forall<Each>(Range(0, 1), [=](int) {
    for (int i = 0; i < n; ++i) a[i] = in.a(i), b[i] = in.b(i);
  });
  RAJA::forall<Each>(Range(0, n), [=](int i) { c[i] = a[i] + s * b[i]; });
}
