package cuda

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// This file has all that we take from cuda.h and cublas_v2.h. A test checks
// each function, and each constant by the name in its comment, against them.

const (
	outOfMemory      = 2  // CUDA_ERROR_OUT_OF_MEMORY
	capabilityMajor  = 75 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	capabilityMinor  = 76 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	blockingSync     = 4  // CU_CTX_SCHED_BLOCKING_SYNC
	nonBlocking      = 1  // CU_STREAM_NON_BLOCKING
	captureRelaxed   = 2  // CU_STREAM_CAPTURE_MODE_RELAXED
	blasAllocFailed  = 3  // CUBLAS_STATUS_ALLOC_FAILED
	asIs             = 0  // CUBLAS_OP_N
	transposed       = 1  // CUBLAS_OP_T
	halves           = 2  // CUDA_R_16F
	sumInFloats      = 68 // CUBLAS_COMPUTE_32F
	reduceInFloats   = 16 // CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION
	defaultAlgorithm = -1 // CUBLAS_GEMM_DEFAULT
)

// An address is in the device's memory, and a handle is an object of the driver's.
type (
	address uint64
	handle  uintptr
)

// driver has the functions of the NVIDIA driver, each tagged with its symbol.
// A function that has no result here returns a status in C, and panics with
// an *Error if the status is not success. The same holds for blas.
type driver struct {
	GetErrorString     func(status int32, text **byte) int32                     `c:"cuGetErrorString"`
	Init               func(flags uint32)                                        `c:"cuInit"`
	DriverGetVersion   func(version *int32)                                      `c:"cuDriverGetVersion"`
	DeviceGetCount     func(count *int32)                                        `c:"cuDeviceGetCount"`
	DeviceGet          func(device *int32, ordinal int32)                        `c:"cuDeviceGet"`
	DeviceGetName      func(name *byte, size, device int32)                      `c:"cuDeviceGetName"`
	DeviceGetAttribute func(value *int32, attribute, device int32)               `c:"cuDeviceGetAttribute"`
	DeviceTotalMem     func(bytes *uint64, device int32)                         `c:"cuDeviceTotalMem_v2"`
	PrimaryCtxSetFlags func(device int32, flags uint32)                          `c:"cuDevicePrimaryCtxSetFlags_v2"`
	PrimaryCtxRetain   func(context *handle, device int32)                       `c:"cuDevicePrimaryCtxRetain"`
	CtxSetCurrent      func(context handle)                                      `c:"cuCtxSetCurrent"`
	ModuleLoadData     func(module *handle, image string)                        `c:"cuModuleLoadData"`
	ModuleGetFunction  func(function *handle, module handle, name string)        `c:"cuModuleGetFunction"`
	MemAlloc           func(at *address, bytes uint64)                           `c:"cuMemAlloc_v2"`
	MemFree            func(at address)                                          `c:"cuMemFree_v2"`
	MemAllocHost       func(at **byte, bytes uint64)                             `c:"cuMemAllocHost_v2"`
	MemFreeHost        func(at *byte)                                            `c:"cuMemFreeHost"`
	MemcpyHtoDAsync    func(dst address, src *byte, bytes uint64, stream handle) `c:"cuMemcpyHtoDAsync_v2"`
	MemcpyDtoHAsync    func(dst *byte, src address, bytes uint64, stream handle) `c:"cuMemcpyDtoHAsync_v2"`
	StreamCreate       func(stream *handle, flags uint32)                        `c:"cuStreamCreate"`
	StreamDestroy      func(stream handle)                                       `c:"cuStreamDestroy_v2"`
	StreamSynchronize  func(stream handle)                                       `c:"cuStreamSynchronize"`
	StreamBeginCapture func(stream handle, mode int32)                           `c:"cuStreamBeginCapture_v2"`
	StreamEndCapture   func(stream handle, graph *handle)                        `c:"cuStreamEndCapture"`
	GraphInstantiate   func(exec *handle, graph handle, flags uint64)            `c:"cuGraphInstantiateWithFlags"`
	GraphLaunch        func(exec, stream handle)                                 `c:"cuGraphLaunch"`
	GraphDestroy       func(graph handle)                                        `c:"cuGraphDestroy"`
	GraphExecDestroy   func(exec handle)                                         `c:"cuGraphExecDestroy"`

	LaunchKernel func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, shared uint32, stream handle, args, extra *unsafe.Pointer) `c:"cuLaunchKernel"`
}

// blas has the functions of cuBLAS.
type blas struct {
	GetStatusString func(status int32) string                `c:"cublasGetStatusString"`
	Create          func(h *handle)                          `c:"cublasCreate_v2"`
	Destroy         func(h handle)                           `c:"cublasDestroy_v2"`
	SetStream       func(h, stream handle)                   `c:"cublasSetStream_v2"`
	SetWorkspace    func(h handle, at uintptr, bytes uint64) `c:"cublasSetWorkspace_v2"`
	SetMathMode     func(h handle, mode int32)               `c:"cublasSetMathMode"`

	GemmEx func(h handle, opA, opB, m, n, k int32, alpha *float32, a uintptr, aType, aStride int32,
		b uintptr, bType, bStride int32, beta *float32, c uintptr, cType, cStride, sumType, algorithm int32) `c:"cublasGemmEx"`
}

// An Error is a failure of the driver or of cuBLAS.
type Error struct {
	Call, Reason string
	// OutOfMemory is the one failure that the device is sure to survive.
	OutOfMemory bool
}

func (e *Error) Error() string { return e.Call + ": " + e.Reason }

// A failureFunc describes a status that a call returned.
type failureFunc func(call string, status int32) *Error

// A registerFunc sets the Go function that function points to, so that it calls a symbol of a library.
type registerFunc func(function any, symbol string) error

// bind sets the functions in api, which points to a struct such as driver, from the first
// of the libraries that loads. If no library loads, it returns the first library's error.
func bind(api any, failure failureFunc, libraries ...string) error {
	var firstErr error
	for _, name := range libraries {
		register, err := load(name)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		for field, function := range reflect.ValueOf(api).Elem().Fields() {
			if err := bindFunction(function, field.Tag.Get("c"), register, failure); err != nil {
				return fmt.Errorf("%s is too old: %w", name, err)
			}
		}
		return nil
	}
	return firstErr
}

// bindFunction sets one function. If it has no result, it is made to check the status that the symbol returns.
func bindFunction(function reflect.Value, symbol string, register registerFunc, failure failureFunc) error {
	signature := function.Type()
	if signature.NumOut() > 0 {
		return register(function.Addr().Interface(), symbol)
	}
	results := []reflect.Type{reflect.TypeFor[int32]()}
	withStatus := reflect.New(reflect.FuncOf(slices.Collect(signature.Ins()), results, false))
	if err := register(withStatus.Interface(), symbol); err != nil {
		return err
	}
	checked := func(args []reflect.Value) []reflect.Value {
		if status := withStatus.Elem().Call(args)[0].Int(); status != 0 {
			panic(failure(symbol, int32(status)))
		}
		return nil
	}
	function.Set(reflect.MakeFunc(signature, checked))
	return nil
}

func (d *driver) failure(call string, status int32) *Error {
	e := &Error{Call: call, Reason: fmt.Sprint("error ", status), OutOfMemory: status == outOfMemory}
	var text *byte
	if d.GetErrorString(status, &text) == 0 {
		e.Reason = goString(text)
	}
	return e
}

func (b *blas) failure(call string, status int32) *Error {
	return &Error{Call: call, Reason: b.GetStatusString(status), OutOfMemory: status == blasAllocFailed}
}

// try runs f, and returns the *Error that f panics with, if any. Other panics pass through.
func try(f func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *Error:
			err = p
		default:
			panic(p)
		}
	}()
	f()
	return nil
}
