// A test double of libcuda and libcublas. It is compiled against NVIDIA's
// headers, runs kernels.cu on the processor, and aborts on any misuse.
//
// It is as late as the real driver may be: a stream's work is done only when
// it is waited for. New memory holds NaN, and addresses are never reused.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <string>

#define REQUIRE(ok, complaint) ((ok) ? void() : complain(complaint, __FILE__, __LINE__))

[[noreturn]] void complain(const char* complaint, const char* file, int line);

// Every call holds this lock.
extern std::recursive_mutex driver_lock;

// enter checks that the calling thread has the context, and returns any fault.
CUresult enter();

// on_device reports whether some bytes lie in one live allocation.
bool on_device(const void* at, size_t bytes);

// enqueue adds work to a stream, or to the graph that it is capturing.
void enqueue(CUstream stream, std::function<void()> work);

struct CUfunc_st {
  std::string name;
  size_t argument_size;
  unsigned most_threads;
  void (*body)(const void* argument);
};

// find_kernel returns null if kernels.cu has none of that name.
CUfunc_st* find_kernel(const std::string& name);
void run_kernel(const CUfunc_st& kernel, unsigned blocks, unsigned threads, const void* argument);
