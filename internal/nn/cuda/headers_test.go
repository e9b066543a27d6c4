//go:build linux && amd64 && !nocuda

package cuda

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// claims collects what the Go code assumes, as C++ that compiles only if it is so.
type claims struct{ strings.Builder }

func (c *claims) that(format string, args ...any) {
	fmt.Fprintf(c, "static_assert("+format+");\n", args...)
}

// alike claims that a C type can stand for a Go type.
func (c *claims) alike(cType string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		c.that("is_pointer_v<%s>", cType)
		// Bytes and scalars go where C takes any memory.
		if t.Elem().Kind() != reflect.Uint8 && t.Elem().Kind() != reflect.Float32 {
			c.alike("remove_pointer_t<"+cType+">", t.Elem())
		}
	case reflect.String:
		c.that("is_same_v<%[1]s, const char*> || is_same_v<%[1]s, const void*>", cType)
	case reflect.Uintptr, reflect.UnsafePointer:
		c.that("is_pointer_v<%s>", cType)
	case reflect.Float32:
		c.that("is_same_v<%s, float>", cType)
	case reflect.Int32, reflect.Uint32, reflect.Int64, reflect.Uint64:
		c.that("sizeof(%s) == %d", cType, t.Size())
		mayBePointer := t == reflect.TypeFor[address]()
		c.that("is_integral_v<%[1]s> || is_enum_v<%[1]s> || %[2]t && is_pointer_v<%[1]s>", cType, mayBePointer)
	case reflect.Array:
		c.that("sizeof(%s) == %d", cType, t.Size())
	case reflect.Struct:
		c.that("sizeof(%s) == %d", cType, t.Size())
		for f := range t.Fields() {
			name := strings.ToLower(f.Name)
			c.that("offsetof(%s, %s) == %d", cType, name, f.Offset)
			c.alike(fmt.Sprintf("decltype(%s::%s)", cType, name), f.Type)
		}
		if s, ok := reflect.Zero(t).Interface().(interface{ item() reflect.Type }); ok {
			c.alike(fmt.Sprintf("remove_pointer_t<decltype(%s::data)>", cType), s.item())
		}
	default:
		c.that("!%q", t.String()+" has no form in C")
	}
}

// item lets alike see the type that a span points to.
func (span[T]) item() reflect.Type { return reflect.TypeFor[T]() }

// function claims that a C function has the name and the signature of a field of driver or blas.
func (c *claims) function(f reflect.StructField) {
	symbol := f.Tag.Get("c")
	// A header renames a function to its current version.
	c.that("string_view(EXPANDED(%s)) == %q", strings.TrimSuffix(symbol, "_v2"), symbol)
	fmt.Fprintf(c, "using %s_t = decltype(parts(%[1]s));\n", symbol)
	result := reflect.TypeFor[int32]()
	if f.Type.NumOut() > 0 {
		result = f.Type.Out(0)
	}
	parts := slices.AppendSeq([]reflect.Type{result}, f.Type.Ins())
	c.that("tuple_size_v<%s_t> == %d", symbol, len(parts))
	for i, part := range parts {
		fmt.Fprintf(c, "using %s_%d = tuple_element_t<%[2]d, %[1]s_t>;\n", symbol, i)
		c.alike(fmt.Sprintf("%s_%d", symbol, i), part)
	}
}

// check compiles the claims after a prelude.
func (c *claims) check(t *testing.T, prelude string) {
	headers := toolkit(t, "cu13/include")
	cmd := exec.Command("g++", "-std=c++20", "-fsyntax-only", "-w", "-I", headers, "-I", "testdata", "-x", "c++", "-")
	cmd.Stdin = strings.NewReader(prelude + "\n#include <cstddef>\nusing namespace std;\n" + c.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%.3000s", err, out)
	}
	t.Logf("%d claims", strings.Count(c.String(), "\n"))
}

func TestCallsAndConstantsAreThoseOfTheHeaders(t *testing.T) {
	var c claims
	for _, api := range []reflect.Type{reflect.TypeFor[driver](), reflect.TypeFor[blas]()} {
		for f := range api.Fields() {
			c.function(f)
		}
	}
	_, constants, _ := strings.Cut(read(t, "api.go"), "const (\n")
	constants, _, _ = strings.Cut(constants, ")\n")
	valueAndName := regexp.MustCompile(`= (\S+) +// (\w+)`)
	for line := range strings.Lines(constants) {
		m := valueAndName.FindStringSubmatch(line)
		if m == nil {
			t.Fatalf("no name in C is given for %s", line)
		}
		value, name := m[1], m[2]
		c.that("%s == %s", name, value)
	}
	c.that("CUDA_SUCCESS == 0 && CUBLAS_STATUS_SUCCESS == 0")
	c.check(t, `
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <tuple>
// C++ would see overloads that the libraries do not have.
#undef __cplusplus
#include <cuda.h>
#include <cublas_v2.h>
#define QUOTED(x) #x
#define EXPANDED(x) QUOTED(x)
template <class R, class... A> std::tuple<R, A...> parts(R (*)(A...));`)
}

func TestCuBLASHasOurSymbols(t *testing.T) {
	library, err := elf.Open(toolkit(t, "cu13/lib/libcublas.so.13"))
	if err != nil {
		t.Fatal(err)
	}
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	for f := range reflect.TypeFor[blas]().Fields() {
		name := f.Tag.Get("c")
		if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name }) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestArgumentsAreLaidOutAsInTheKernels(t *testing.T) {
	var c claims
	for _, k := range kernels {
		c.alike(fmt.Sprintf("decltype(argument(%s))", k.name), reflect.TypeOf(k.args))
	}
	c.that("BLOCK == %d && WARP == %d && NORM_LANES == %d", block, warp, normLanes)
	c.check(t, "#include \"threads.cc\"\ntemplate <class A> A argument(void (*)(A));")
}
