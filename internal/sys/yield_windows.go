package sys

import "golang.org/x/sys/windows"

// Yield gives this process the lowest priority, as far as the system allows.
func Yield() {
	_ = windows.SetPriorityClass(windows.CurrentProcess(), windows.IDLE_PRIORITY_CLASS)
}
