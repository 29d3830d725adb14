#pragma once

__device__ inline int times(int a, int b) { return a * b; }
