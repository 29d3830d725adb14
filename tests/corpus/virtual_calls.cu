// Virtual calls on objects that each thread makes.
// launch: --grid 1 --block 1 --arg x=random(1,12) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,12) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,12) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,12) --arg y=zeros(65)

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual int corners() const { return 4; }
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Triangle : Shape {
  int base, height;
  __device__ Triangle(int base, int height) : base(base), height(height) {}
  __device__ int area() const override { return base * height / 2; }
  __device__ int corners() const override { return 3; }
};

__global__ void virtual_calls(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Square square(x[i]);
  const Triangle triangle(x[i], i);
  const Shape* shape = &square;
  if (i % 3 == 0) shape = &triangle;
  y[i] = 10 * shape->area() + shape->corners();
}
