#include "driver.hpp"  // main(), Inputs, Each and Range.

// a, b and c hold nothing yet.
void triad(Inputs in, double* a, double* b, double s, double* c,
           int n) {
  RAJA::forall<Each>(Range(0, n), [=](int i) {
    a[i] = in.a(i);
  });
  for (int i = 0; i < n; ++i) b[i] = in.b(i);

  RAJA::forall<Each>(Range(0, n), [=](int i) {
    c[i] = a[i] + s * b[i];
  });
}
