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

// In C, a function with no result here returns a status. It panics with an
// *Error if that is not success.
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

// bind sets the functions of a driver or blas, from the first of some libraries that loads.
func bind(api any, failure func(call string, status int32) *Error, libraries ...string) error {
	var first error
	for _, name := range libraries {
		register, err := load(name)
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		for field, f := range reflect.ValueOf(api).Elem().Fields() {
			symbol, t := field.Tag.Get("c"), field.Type
			if t.NumOut() == 0 {
				t = reflect.FuncOf(slices.Collect(t.Ins()), []reflect.Type{reflect.TypeFor[int32]()}, false)
			}
			call := reflect.New(t)
			if err := register(call.Interface(), symbol); err != nil {
				return fmt.Errorf("%s is too old: %w", name, err)
			}
			if t == field.Type {
				f.Set(call.Elem())
				continue
			}
			f.Set(reflect.MakeFunc(field.Type, func(args []reflect.Value) []reflect.Value {
				if status := call.Elem().Call(args)[0].Int(); status != 0 {
					panic(failure(symbol, int32(status)))
				}
				return nil
			}))
		}
		return nil
	}
	return first
}

func (d *driver) failure(call string, status int32) *Error {
	e := &Error{call, fmt.Sprint("error ", status), status == outOfMemory}
	var text *byte
	if d.GetErrorString(status, &text) == 0 {
		e.Reason = goString(text)
	}
	return e
}

func (b *blas) failure(call string, status int32) *Error {
	return &Error{call, b.GetStatusString(status), status == blasAllocFailed}
}

// try returns the *Error that f panics with.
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
