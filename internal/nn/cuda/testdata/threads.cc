// Runs a kernel's blocks one after another, with a fiber for each thread.
#include <setjmp.h>
#include <ucontext.h>

#include <bit>
#include <cmath>
#include <map>
#include <vector>

#include "double.h"

namespace {

enum State { RUNNABLE, AT_SHUFFLE, AT_BARRIER, DONE };

struct Fiber {
  jmp_buf resume;
  State state;
  float lent;
};

constexpr unsigned MOST_THREADS = 1024, LANES = 32;
Fiber fibers[MOST_THREADS];
jmp_buf scheduler;
const CUfunc_st* running;
const void* running_argument;

struct {
  unsigned x;
} threadIdx, blockIdx, blockDim;

// Unlike swapcontext, these jumps make no system call.
[[gnu::noinline]] void yield(State state) {
  fibers[threadIdx.x].state = state;
  if (!_setjmp(fibers[threadIdx.x].resume)) _longjmp(scheduler, 1);
}

[[gnu::noinline]] void resume(unsigned thread) {
  threadIdx.x = thread;
  if (!_setjmp(scheduler)) _longjmp(fibers[thread].resume, 1);
}

void fiber_main() {
  for (;;) {
    yield(DONE);
    running->body(running_argument);
  }
}

[[gnu::noinline]] void start_fiber(unsigned thread) {
  constexpr size_t STACK = 64 << 10;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = malloc(STACK), .ss_flags = 0, .ss_size = STACK};
  makecontext(&context, fiber_main, 0);
  threadIdx.x = thread;
  if (!_setjmp(scheduler)) setcontext(&context);
}

// release lets some threads go on if they all wait in the same way.
bool release(unsigned first, unsigned count, State state) {
  for (unsigned i = first; i < first + count; i++) {
    if (fibers[i].state != state) return false;
  }
  for (unsigned i = first; i < first + count; i++) fibers[i].state = RUNNABLE;
  return true;
}

// Each thread runs as far as it can, and every other block runs backwards, so
// that a missing barrier shows as a wrong result.
void run_block(unsigned threads) {
  for (bool more = release(0, threads, DONE); more;) {
    for (unsigned n = 0; n < threads; n++) {
      const unsigned i = blockIdx.x % 2 ? threads - 1 - n : n;
      if (fibers[i].state == RUNNABLE) resume(i);
    }
    more = release(0, threads, AT_BARRIER);
    for (unsigned first = 0; first + LANES <= threads; first += LANES) more |= release(first, LANES, AT_SHUFFLE);
  }
  for (unsigned i = 0; i < threads; i++) REQUIRE(fibers[i].state == DONE, "only some threads reach a barrier or shuffle");
}

void __syncthreads() { yield(AT_BARRIER); }

float __shfl_xor_sync(unsigned mask, float x, int lanes) {
  REQUIRE(mask == ~0u && lanes > 0 && lanes < int(LANES), "a shuffle is not for the whole warp");
  fibers[threadIdx.x].lent = x;
  yield(AT_SHUFFLE);
  x = fibers[threadIdx.x ^ lanes].lent;
  yield(AT_SHUFFLE);
  return x;
}

template <class T>
T& checked(T* at, bool inside, int line) {
  if (!inside) complain("an index is out of bounds", "kernels.cu", line);
  if (!on_device(at, sizeof(T))) complain("an access is outside any allocation", "kernels.cu", line);
  if (size_t(at) % alignof(T)) complain("an access is misaligned", "kernels.cu", line);
  return *at;
}

std::map<std::string, CUfunc_st> kernels;

float widen(unsigned short h) { return std::bit_cast<_Float16>(h); }
unsigned short narrow(float f) { return std::bit_cast<unsigned short>(_Float16(f)); }
float rsqrtf(float x) { return 1 / sqrtf(x); }
int __float_as_int(float x) { return std::bit_cast<int>(x); }

#undef __device__
#undef __shared__
#define __device__
#define __shared__ static
#define __expf expf
#define ACCESS(pointer, inside) checked(pointer, inside, __LINE__)
#define KERNEL(name, Args, threads)                                                                                  \
  void name(const Args a);                                                                                           \
  const auto name##_entry = kernels[#name] = {#name, sizeof(Args), threads, [](const void* a) { name(*(Args*)a); }}; \
  void name(const Args a)

#include "../kernels.cu"

}  // namespace

CUfunc_st* find_kernel(const std::string& name) { return kernels.count(name) ? &kernels[name] : nullptr; }

void run_kernel(const CUfunc_st& kernel, unsigned blocks, unsigned threads, const void* argument) {
  static unsigned started;
  for (; started < threads; started++) start_fiber(started);
  running = &kernel, running_argument = argument, blockDim.x = threads;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) run_block(threads);
}
