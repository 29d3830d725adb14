// One launch leaves a member unset in scratch memory, and the next does not use it.
// expect: {"errors": []}
struct Hit {
  int found;
  float where;
};
__global__ void look(Hit* hits) {
  Hit hit;
  hit.found = threadIdx.x % 2;
  if (hit.found) hit.where = threadIdx.x;
  hits[threadIdx.x] = hit;
}
__global__ void tell(const Hit* hits, float* y) {
  const Hit hit = hits[threadIdx.x];
  y[threadIdx.x] = hit.found ? hit.where : 0;
}
