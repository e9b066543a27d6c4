//go:build unix

package sys

import (
	"os"
	"strconv"
	"syscall"
)

// Yield gives this process the lowest priority, as far as the system allows.
func Yield() {
	const thisProcess, lowest = 0, 19
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, thisProcess, lowest)
	// On Linux that call changes only the calling thread, so each other thread needs a call too. Threads that start
	// later inherit the priority. Systems without this folder keep one priority for the whole process.
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, id, lowest)
		}
	}
}
