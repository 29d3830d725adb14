// An argument of each scalar type.
// launch: --grid 1 --block 1 --arg flag=1 --arg tiny=-5 --arg byte=200 --arg small=-300 --arg word=4000000000 --arg wide=-5000000000 --arg size=6000000000 --arg single=0.1 --arg twice=-0.1 --arg y=zeros(9)
// launch: --grid 1 --block 7 --arg flag=1 --arg tiny=-5 --arg byte=200 --arg small=-300 --arg word=4000000000 --arg wide=-5000000000 --arg size=6000000000 --arg single=0.1 --arg twice=-0.1 --arg y=zeros(63)

__global__ void scalar_arguments(bool flag, signed char tiny, unsigned char byte, short small, unsigned word,
                                 long long wide, size_t size, float single, double twice, double* y) {
  y += 9 * threadIdx.x;
  y[0] = flag;
  y[1] = tiny;
  y[2] = byte;
  y[3] = small;
  y[4] = word + threadIdx.x;
  y[5] = wide;
  y[6] = size;
  y[7] = single;
  y[8] = twice;
}
