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
		t.Skip("ENSUE_TEST_CUDA is not set; it names the folder where the packages of tools/cuda.txt are installed")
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

// cString returns a pointer to a copy of s that ends in a zero.
func cString(s string) *byte {
	text := []byte(s + "\x00")
	return &text[0]
}

// compile returns the PTX that NVRTC makes of kernels.cu. A warning fails the test.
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
	options := []*byte{cString("--gpu-architecture=" + architecture), cString("--std=c++17")}
	status := nvrtc.Compile(program, int32(len(options)), options)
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
		return
	}
	if ptx != want {
		t.Error("kernels.ptx is stale; run go test ./internal/nn/cuda -run PTXIsCurrent -update")
	}
}

// A driver compiles the PTX as it loads it, just as ptxas does here.
func TestKernelsCompileAndKeepToRegisters(t *testing.T) {
	for _, architecture := range []string{"sm_80", "sm_90"} {
		compile(t, architecture)
		ptxas := toolkit(t, "cu13/bin/ptxas")
		cubin := filepath.Join(t.TempDir(), "kernels.cubin")
		cmd := exec.Command(ptxas, "-v", "--warning-as-error", "-arch", architecture, "-o", cubin, "kernels.ptx")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("ptxas for %s: %v\n%s", architecture, err, out)
		}
		n := bytes.Count(out, []byte(" 0 bytes stack frame, 0 bytes spill stores"))
		if n != len(kernels) {
			t.Errorf("for %s, only %d of %d kernels use no local memory:\n%s", architecture, n, len(kernels), out)
		}
	}
}

func TestPTXTakesOurArguments(t *testing.T) {
	entry := regexp.MustCompile(`\.entry (\w+)\(\s*\.param \.align 8 \.b8 \w+\[(\d+)\]\s*\)\s*\.maxntid (\d+), 1, 1`)
	got := map[string]string{}
	for _, match := range entry.FindAllStringSubmatch(ptx, -1) {
		name, size, threads := match[1], match[2], match[3]
		got[name] = size + " bytes, " + threads + " threads"
	}
	for _, k := range kernels {
		want := fmt.Sprintf("%d bytes, %d threads", reflect.TypeOf(k.args).Size(), k.threads)
		if got[k.name] != want {
			t.Errorf("%s takes %q, and is given %s", k.name, got[k.name], want)
		}
	}
	if n := strings.Count(ptx, ".entry "); n != len(kernels) {
		t.Errorf("there are %d kernels, and %d are declared", n, len(kernels))
	}
}
