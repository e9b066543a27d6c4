//go:build linux && amd64 && !nocuda

package cuda

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write kernels.ptx")

// toolkit returns a path in the folder where the packages of tools/cuda.txt are installed.
func toolkit(t *testing.T, path string) string {
	dir := os.Getenv("ENSUE_TEST_CUDA")
	if dir == "" {
		t.Skip("ENSUE_TEST_CUDA is not set")
	}
	return filepath.Join(dir, "nvidia", path)
}

func read(t *testing.T, path string) string {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func compile(t *testing.T, architecture string) string {
	var nvrtc struct {
		Create  func(program *handle, source, name string, headers int32, contents, names uintptr) `c:"nvrtcCreateProgram"`
		Compile func(program handle, count int32, options []*byte) int32                           `c:"nvrtcCompileProgram"`
		LogSize func(program handle, size *uint64)                                                 `c:"nvrtcGetProgramLogSize"`
		Log     func(program handle, log []byte)                                                   `c:"nvrtcGetProgramLog"`
		PTXSize func(program handle, size *uint64)                                                 `c:"nvrtcGetPTXSize"`
		PTX     func(program handle, ptx []byte)                                                   `c:"nvrtcGetPTX"`
	}
	// NVRTC asks for its builtins by name alone, which works once they are loaded.
	_, _ = load(toolkit(t, "cuda_nvrtc/lib/libnvrtc-builtins.so.12.0"))
	failure := func(call string, status int32) *Error { return &Error{Call: call, Reason: fmt.Sprint(status)} }
	if err := bind(&nvrtc, failure, toolkit(t, "cuda_nvrtc/lib/libnvrtc.so.12")); err != nil {
		t.Fatal(err)
	}
	var program handle
	text := func(sizeOf func(handle, *uint64), get func(handle, []byte)) string {
		var size uint64
		sizeOf(program, &size)
		out := make([]byte, size)
		get(program, out)
		return string(bytes.TrimRight(out, "\x00"))
	}
	nvrtc.Create(&program, read(t, "kernels.cu"), "kernels.cu", 0, 0, 0)
	status := nvrtc.Compile(program, 2, []*byte{&[]byte("--gpu-architecture=" + architecture + "\x00")[0], &[]byte("--std=c++17\x00")[0]})
	if log := text(nvrtc.LogSize, nvrtc.Log); status != 0 || log != "" {
		t.Fatalf("NVRTC for %s gave status %d:\n%s", architecture, status, log)
	}
	return text(nvrtc.PTXSize, nvrtc.PTX)
}

func TestPTXIsCurrent(t *testing.T) {
	want := compile(t, fmt.Sprintf("compute_%d0", leastCapability))
	if *update {
		if err := os.WriteFile("kernels.ptx", []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if ptx != want {
		t.Error("kernels.ptx is stale; run go test ./internal/nn/cuda -run PTXIsCurrent -update")
	}
}

// A driver does the same to the PTX when it loads it.
func TestKernelsCompileAndKeepToRegisters(t *testing.T) {
	for _, architecture := range []string{"sm_80", "sm_90"} {
		compile(t, architecture)
		out, err := exec.Command(toolkit(t, "cu13/bin/ptxas"), "-v", "--warning-as-error", "-arch", architecture,
			"-o", filepath.Join(t.TempDir(), "kernels.cubin"), "kernels.ptx").CombinedOutput()
		if n := bytes.Count(out, []byte(" 0 bytes stack frame, 0 bytes spill stores")); err != nil || n != len(kernels) {
			t.Errorf("for %s, %d of %d kernels use no local memory (%v):\n%s", architecture, n, len(kernels), err, out)
		}
	}
}

func TestPTXTakesOurArguments(t *testing.T) {
	entries := regexp.MustCompile(`\.entry (\w+)\(\s*\.param \.align 8 \.b8 \w+\[(\d+)\]\s*\)\s*\.maxntid (\d+), 1, 1`).FindAllStringSubmatch(ptx, -1)
	got := map[string]string{}
	for _, e := range entries {
		got[e[1]] = e[2] + " bytes, " + e[3] + " threads"
	}
	for _, k := range kernels {
		if want := fmt.Sprintf("%d bytes, %d threads", reflect.TypeOf(k.args).Size(), k.threads); got[k.name] != want {
			t.Errorf("%s takes %q, and is given %s", k.name, got[k.name], want)
		}
	}
	if n := strings.Count(ptx, ".entry "); n != len(kernels) {
		t.Errorf("there are %d kernels, and %d are declared", n, len(kernels))
	}
}
