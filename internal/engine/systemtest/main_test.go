//go:build linux

package systemtest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ensue"
)

// root is the top of the repository.
const root = "../../.."

// TestMain lets the test binary double as the ensue that the tests run.
func TestMain(m *testing.M) {
	if os.Getenv("ENSUE_TEST_CHILD") == "" {
		os.Exit(m.Run())
	}
	breakDisk()
	ensue.Main()
}

// needSystem skips a test unless the system tests are switched on and the given programs are installed.
// Every test and benchmark calls it first.
func needSystem(t testing.TB, programs ...string) {
	t.Helper()
	if os.Getenv("ENSUE_TEST_SYSTEM") == "" {
		needs := append([]string{"ENSUE_TEST_SYSTEM=1"}, programs...)
		t.Skip("this test starts real processes, and needs", strings.Join(needs, ", "))
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("this test needs %s on the PATH", program)
		}
	}
}

// needPythonModule skips a test unless python3 can import a module.
func needPythonModule(t testing.TB, module string) {
	t.Helper()
	if err := exec.Command("python3", "-c", "import "+module).Run(); err != nil {
		t.Skipf("this test needs the Python module %s; install tools/requirements.txt", module)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until done returns true, and fails the test after ten minutes.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(10 * time.Minute)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
