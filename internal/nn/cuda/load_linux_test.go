//go:build (amd64 || arm64) && !nocuda

package cuda

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// With more goroutines than cores, some goroutines change threads between two calls into C.
func TestAFailedLoadKeepsItsReason(t *testing.T) {
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			name := fmt.Sprintf("libensue-absent-%d.so", i)
			for range 300 {
				if _, err := load(name); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("%s: the error is %q", name, err)
					return
				}
			}
		})
	}
	group.Wait()
}
