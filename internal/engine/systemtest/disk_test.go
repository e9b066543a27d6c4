//go:build linux

package systemtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"ensue/internal/store"
)

const powerLoss, fullDisk, lostPower = "power-loss", "full-disk", 99

// breakDisk gives this process the fault in ENSUE_TEST_DISK, which is followed by the number of the write that it strikes at.
func breakDisk() {
	var fault string
	var at int64
	if _, err := fmt.Sscan(os.Getenv("ENSUE_TEST_DISK"), &fault, &at); err != nil {
		return
	}
	data, disk, strike := os.Getenv("ENSUE_DATA"), vfs.Default, func() error { return syscall.ENOSPC }
	if fault == powerLoss {
		// The databases move to memory, which knows what has been synced. That, and some of the rest, is written back.
		memory := vfs.NewCrashableMem()
		copyData(vfs.Default, memory, data)
		memory = memory.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: rand.New(rand.NewPCG(0, 0))})
		disk, strike = memory, sync.OnceValue(func() error {
			copyData(memory.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: int(at%2) * 30, RNG: rand.New(rand.NewPCG(uint64(at), 0))}), vfs.Default, data)
			os.Exit(lostPower)
			return nil
		})
	}
	var writes atomic.Int64
	store.FS = errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		switch op.Kind {
		case errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpFileSync, errorfs.OpFileSyncData:
			if writes.Add(1) >= at {
				return strike()
			}
		}
		return nil
	}))
}

func copyData(from, to vfs.FS, data string) {
	names, _ := from.List(data)
	for _, name := range names {
		if dir := filepath.Join(data, name); name != "models" {
			_ = to.RemoveAll(dir)
			if _, err := vfs.Clone(from, to, dir, dir, vfs.CloneSkip(func(path string) bool { return filepath.Base(path) == "socket" })); err != nil {
				panic(err)
			}
		}
	}
}

// The first writes of a run flush what the last one left in its write-ahead logs.
func TestAFullDiskAtTheStartEndsTheRun(t *testing.T) {
	s, news := site{}.folder(t), file(t, articles(t, 1))
	s.run(t, "run", "--stage=source", news)
	for at := 1; at <= 6; at++ {
		p := start(t, s.with(fmt.Sprint("ENSUE_TEST_DISK=", fullDisk, " ", at)).command("run", "--stage=source", news))
		eventually(t, "the run to end", func() bool { return !p.running() || strings.Count(p.stderr(), "no space left") > 10 })
		if p.running() || p.status() != 1 || !strings.Contains(p.stderr(), "no space left") {
			t.Fatalf("at write %d it gave %s", at, p.stderr())
		}
	}
}
