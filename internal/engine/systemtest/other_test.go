//go:build !linux

package systemtest

import "testing"

func TestSystem(t *testing.T) {
	t.Skip("the system tests need Linux")
}
