// cuBLAS: the one product that ensue uses, with the rules of NVIDIA's manual.
#include <cublas_v2.h>
#include <immintrin.h>

#include "double.h"

struct cublasContext {
  CUstream stream = nullptr;
  void* workspace = nullptr;
  size_t workspace_size = 0;
};

#define ENTER                              \
  const std::lock_guard lock(driver_lock); \
  if (enter()) return CUBLAS_STATUS_EXECUTION_FAILED

namespace {

using Half = unsigned short;

// A column-major operand. Tensor cores need it aligned to 16 bytes.
void check(const void* at, cudaDataType type, int rows, int cols, int stride) {
  REQUIRE(type == CUDA_R_16F && rows > 0 && cols > 0 && stride >= rows, "an operand has the wrong type or shape");
  REQUIRE(size_t(at) % 16 == 0 && rows % 8 == 0 && stride % 8 == 0, "an operand is not aligned");
  REQUIRE(on_device(at, 2 * (size_t(cols - 1) * stride + rows)), "an operand overruns its allocation");
}

__m256 load(const Half* at) { return _mm256_cvtph_ps(_mm_load_si128((const __m128i*)at)); }

// eight sets eight rows of a column of c, from as many columns of a and one of b.
void eight(Half* c, const Half* a, size_t stride, const Half* b, int depth) {
  __m256 sums[8] = {};
  for (int k = 0; k < depth; k += 8) {
    for (int i = 0; i < 8; i++) sums[i] += load(a + i * stride + k) * load(b + k);
  }
  for (int i = 0; i < 8; i++) {
    const __m256 s = sums[i];
    c[i] = _cvtss_sh(s[0] + s[1] + s[2] + s[3] + s[4] + s[5] + s[6] + s[7], _MM_FROUND_TO_NEAREST_INT);
  }
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t) { return "the function failed to launch on the GPU"; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  ENTER;
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  ENTER;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t mode) {
  ENTER;
  REQUIRE(mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, "sums could be rounded to halves");
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  ENTER;
  *handle = {.stream = stream};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* at, size_t bytes) {
  ENTER;
  REQUIRE(size_t(at) % 256 == 0, "the workspace is not aligned");
  handle->workspace = at, handle->workspace_size = bytes;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType aType, int lda, const void* b, cudaDataType bType,
                            int ldb, const void* beta, void* c, cudaDataType cType, int ldc, cublasComputeType_t sumType,
                            cublasGemmAlgo_t algorithm) {
  ENTER;
  REQUIRE(opA == CUBLAS_OP_T && opB == CUBLAS_OP_N && sumType == CUBLAS_COMPUTE_32F && algorithm == CUBLAS_GEMM_DEFAULT &&
              *(const float*)alpha == 1 && *(const float*)beta == 0,
          "the double has no such product");
  REQUIRE(on_device(handle->workspace, handle->workspace_size), "a product has no workspace");
  enqueue(handle->stream, [=] {
    check(a, aType, k, m, lda);
    check(b, bType, k, n, ldb);
    check(c, cType, m, n, ldc);
    // Some columns at a time keep both operands in the cache.
    for (size_t first = 0; first < size_t(n); first += 64) {
      for (size_t i = 0; i < size_t(m); i += 8) {
        for (size_t j = first; j < std::min(first + 64, size_t(n)); j++) {
          eight((Half*)c + j * ldc + i, (const Half*)a + i * lda, lda, (const Half*)b + j * ldb, k);
        }
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}
