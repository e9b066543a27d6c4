//go:build unix

package sys

import (
	"os"
	"strconv"
	"syscall"
)

// Yield gives this process the lowest priority.
func Yield() {
	const lowest = 19
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowest)
	// On Linux each thread has its own, and a new one takes that of its maker.
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, id, lowest)
	}
}
