// The driver. Variables that start with DOUBLE_ make it misbehave:
//
//   CARDS, MAJOR, DRIVER  the number of GPUs, their capability, and its own version
//   MEMORY                the megabytes that can be allocated
//   FAULT                 how many waits succeed before the GPU fails for good
//   TELL                  1 prints a line at each wait
//   SKIP                  a kernel that does nothing
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "double.h"

std::recursive_mutex driver_lock;

struct CUgraph_st {
  std::vector<std::function<void()>> work;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st : CUgraph_st {
  CUgraph_st* capture = nullptr;
};

struct CUmod_st {
  std::string ptx;
};

namespace {

long setting(const char* name, long otherwise) {
  const char* value = getenv((std::string("DOUBLE_") + name).c_str());
  return value ? atol(value) : otherwise;
}

// Allocations start on pages of one reserved range, and ends has the end of the one on each page.
constexpr size_t PAGE = 1 << 16, RANGE = size_t(1) << 37;
char* const range = (char*)mmap(nullptr, RANGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
const char* ends[RANGE / PAGE];
size_t next_page, allocated;

std::map<const char*, size_t> pinned;
std::set<CUstream> streams;
bool initialized;
int captures;
CUresult fault = CUDA_SUCCESS;
thread_local CUcontext current;
const CUcontext primary = CUcontext(&initialized);

bool is_pinned(const void* at, size_t bytes) {
  auto after = pinned.upper_bound((const char*)at);
  return after != pinned.begin() && (const char*)at + bytes <= std::prev(after)->first + std::prev(after)->second;
}

}  // namespace

void complain(const char* complaint, const char* file, int line) {
  fprintf(stderr, "CUDA double: %s:%d: %s\n", file, line, complaint);
  _Exit(99);
}

CUresult enter() {
  REQUIRE(current == primary, "this thread has no context");
  return fault;
}

bool on_device(const void* at, size_t bytes) {
  const size_t offset = size_t(at) - size_t(range);
  return offset < RANGE && (const char*)at + bytes <= ends[offset / PAGE];
}

void enqueue(CUstream stream, std::function<void()> work) {
  REQUIRE(streams.count(stream), "there is no such stream");
  (stream->capture ? stream->capture : stream)->work.push_back(std::move(work));
}

#define DEVICE(device) REQUIRE(initialized && (device) >= 0 && (device) < setting("CARDS", 1), "there is no such device")
#define ENTER                              \
  const std::lock_guard lock(driver_lock); \
  if (const CUresult failed = enter()) return failed

CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
          : error == CUDA_ERROR_NO_DEVICE   ? "no CUDA-capable device is detected"
                                            : "uncorrectable ECC error encountered";
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  REQUIRE(flags == 0, "the flags must be zero");
  initialized = setting("CARDS", 1) > 0;
  return initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version) { return *version = setting("DRIVER", CUDA_VERSION), CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = setting("CARDS", 1), CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int i) { return DEVICE(i), *device = i, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice d) {
  return DEVICE(d), snprintf(name, size, "Test double"), CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice d) { return DEVICE(d), *bytes = setting("MEMORY", 8192) << 20, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice d) { return DEVICE(d), *context = primary, CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  DEVICE(device);
  const bool major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  REQUIRE(major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, "the attribute is not known");
  *value = major ? setting("MAJOR", 8) : 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  DEVICE(device);
  REQUIRE((flags & ~CU_CTX_SCHED_MASK) == 0, "the flags are not known");
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  ENTER;
  *module = new CUmod_st{(const char*)image};
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  ENTER;
  *function = find_kernel(name);
  REQUIRE(*function && module->ptx.find(std::string(".entry ") + name + "(") != std::string::npos, "there is no such kernel");
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* at, size_t bytes) {
  ENTER;
  REQUIRE(bytes > 0 && !captures, "an allocation is empty, or beside a capture");
  if (allocated + bytes > size_t(setting("MEMORY", 8192)) << 20) return CUDA_ERROR_OUT_OF_MEMORY;
  char* const start = range + next_page * PAGE;
  for (size_t done = 0; done < bytes; done += PAGE) ends[next_page++] = start + bytes;
  REQUIRE(mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0, "the host has no memory");
  memset(start, 0xff, bytes);
  allocated += bytes, *at = CUdeviceptr(start);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr at) {
  ENTER;
  char* const start = (char*)at;
  const size_t page = (start - range) / PAGE;
  REQUIRE(on_device(start, 1) && start == range + page * PAGE && (page == 0 || ends[page - 1] != ends[page]),
          "that was not allocated");
  REQUIRE(!captures, "memory is freed beside a capture");
  const size_t bytes = ends[page] - start;
  std::fill_n(ends + page, (bytes + PAGE - 1) / PAGE, nullptr);
  madvise(start, bytes, MADV_DONTNEED);
  allocated -= bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void** at, size_t bytes) {
  ENTER;
  REQUIRE(bytes > 0 && !captures, "an allocation is empty, or beside a capture");
  *at = memset(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0xff, bytes);
  pinned[(char*)*at] = bytes;
  return CUDA_SUCCESS;
}

// The range is kept, so that a later use of it crashes.
CUresult cuMemFreeHost(void* at) {
  ENTER;
  REQUIRE(pinned.count((char*)at), "that was not allocated");
  madvise(at, pinned[(char*)at], MADV_DONTNEED);
  mprotect(at, pinned[(char*)at], PROT_NONE);
  pinned.erase((char*)at);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void* src, size_t bytes, CUstream stream) {
  ENTER;
  // Memory that is not pinned is read at once.
  const std::string staged((const char*)src, is_pinned(src, bytes) ? 0 : bytes);
  enqueue(stream, [=] {
    REQUIRE(on_device((void*)dst, bytes), "a copy overruns its allocation");
    memcpy((void*)dst, staged.empty() ? src : staged.data(), bytes);
  });
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void* dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  ENTER;
  enqueue(stream, [=] {
    REQUIRE(on_device((void*)src, bytes) && is_pinned(dst, bytes), "a copy overruns its allocation, or is not to pinned memory");
    memcpy(dst, (void*)src, bytes);
  });
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  ENTER;
  REQUIRE(flags == CU_STREAM_NON_BLOCKING, "a stream would wait for the default one");
  streams.insert(*stream = new CUstream_st);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  ENTER;
  REQUIRE(streams.erase(stream) && stream->work.empty() && !stream->capture, "a stream is unknown or busy");
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER;
  REQUIRE(streams.count(stream) && !stream->capture, "a stream is unknown, or capturing");
  static long waits;
  if (setting("TELL", 0)) fputs("a wait\n", stderr);
  if (waits++ == setting("FAULT", -1)) return fault = CUDA_ERROR_ECC_UNCORRECTABLE;
  for (const auto& work : stream->work) work();
  stream->work.clear();
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads, unsigned blockY,
                        unsigned blockZ, unsigned shared, CUstream stream, void** arguments, void** extra) {
  ENTER;
  REQUIRE(gridY == 1 && gridZ == 1 && blockY == 1 && blockZ == 1 && !shared && !extra, "the double has no such launch");
  REQUIRE(blocks > 0 && threads == kernel->most_threads && size_t(blocks) * threads < 1u << 31, "a launch has the wrong size");
  if (const char* skip = getenv("DOUBLE_SKIP"); skip && kernel->name == skip) return CUDA_SUCCESS;
  const std::vector<char> argument((char*)arguments[0], (char*)arguments[0] + kernel->argument_size);
  enqueue(stream, [=] { run_kernel(*kernel, blocks, threads, argument.data()); });
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  ENTER;
  REQUIRE(streams.count(stream) && !stream->capture, "a stream is unknown, or capturing");
  REQUIRE(mode != CU_STREAM_CAPTURE_MODE_GLOBAL, "a capture would restrict other threads");
  stream->capture = new CUgraph_st, captures++;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  ENTER;
  REQUIRE(stream->capture, "a stream is not capturing");
  *graph = stream->capture, stream->capture = nullptr, captures--;
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags) {
  ENTER;
  REQUIRE(flags == 0, "the flags are not known");
  *exec = new CUgraphExec_st{*graph};
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  ENTER;
  for (const auto& work : exec->work) enqueue(stream, work);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  ENTER;
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
  ENTER;
  delete exec;
  return CUDA_SUCCESS;
}
