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

// A diskFault is a way for the disk to fail, with the exit status and the message that ensue must then give.
type diskFault struct {
	name    string
	status  int
	message string
}

var (
	powerLoss = diskFault{name: "power-loss", status: 99}
	fullDisk  = diskFault{name: "full-disk", status: 1, message: "no space left"}
)

// ended waits for a process, and reports whether the fault is what ended it.
func (f diskFault) ended(p *process) bool {
	return p.status() == f.status && p.said(f.message)
}

// withDiskFault returns the site with a disk that fails from the given write on. Writes count from 1.
func (s site) withDiskFault(fault diskFault, write int) site {
	return s.with(fmt.Sprintf("ENSUE_TEST_DISK=%s %d", fault.name, write))
}

// breakDisk runs in a child process, and gives it the fault that withDiskFault asked for, if any.
func breakDisk() {
	var name string
	var faultyWrite int64
	if _, err := fmt.Sscan(os.Getenv("ENSUE_TEST_DISK"), &name, &faultyWrite); err != nil {
		return
	}
	disk := vfs.Default
	strike := func() error { return syscall.ENOSPC }
	if name == powerLoss.name {
		disk, strike = diskThatLosesPower(os.Getenv("ENSUE_DATA"), uint64(faultyWrite))
	}
	var writes atomic.Int64
	store.FS = errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		switch op.Kind {
		case errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpFileSync, errorfs.OpFileSyncData:
			if writes.Add(1) >= faultyWrite {
				return strike()
			}
		}
		return nil
	}))
}

// diskThatLosesPower copies the databases of a data folder to a file system in memory, which knows what has been
// synced. Calling cutPower writes the synced data back to the real folder, and exits. With an odd seed, 30% of the
// unsynced data survives as well.
func diskThatLosesPower(data string, seed uint64) (disk vfs.FS, cutPower func() error) {
	memory := vfs.NewCrashableMem()
	copyDatabases(vfs.Default, memory, data)
	// A crash that loses nothing marks the whole copy as synced.
	memory = crash(memory, 100, 0)
	return memory, sync.OnceValue(func() error {
		survivingPercent := int(seed%2) * 30
		copyDatabases(crash(memory, survivingPercent, seed), vfs.Default, data)
		os.Exit(powerLoss.status)
		return nil
	})
}

// crash returns what would be left of a file system if only a percentage of its unsynced data survived.
func crash(memory *vfs.MemFS, survivingPercent int, seed uint64) *vfs.MemFS {
	return memory.CrashClone(vfs.CrashCloneCfg{
		UnsyncedDataPercent: survivingPercent,
		RNG:                 rand.New(rand.NewPCG(seed, 0)),
	})
}

// copyDatabases replaces the databases of a data folder on one file system with their copies from another.
func copyDatabases(from, to vfs.FS, data string) {
	skipSocket := vfs.CloneSkip(func(path string) bool { return filepath.Base(path) == "socket" })
	names, _ := from.List(data)
	for _, name := range names {
		// Models are plain files, which do not go through store.FS.
		if name == "models" {
			continue
		}
		dir := filepath.Join(data, name)
		_ = to.RemoveAll(dir)
		if _, err := vfs.Clone(from, to, dir, dir, skipSocket); err != nil {
			panic(err)
		}
	}
}

// A disk may fill under any store, and during any kind of write.
func TestAFullDiskEndsTheRunWithAMessage(t *testing.T) {
	needSystem(t)
	news := newsFile(t, articles(t, 3))
	whole := embeddedSite(t)
	whole.run(t, "run", news)
	want := whole.run(t, "kb", "export")
	for write := 1; ; write += 9 + write/2 {
		s := embeddedSite(t)
		p := start(t, s.withDiskFault(fullDisk, write).command("run", news))
		if p.status() == 0 {
			return
		}
		if !fullDisk.ended(p) || !p.said("free some space") || p.said("goroutine") {
			t.Fatalf("at write %d it gave the status %d and %s", write, p.status(), p.stderr())
		}
		s.run(t, "run", news)
		if s.run(t, "kb", "export") != want {
			t.Errorf("after a full disk at write %d the rules differ", write)
		}
	}
}

// The first writes of a run flush what the previous run left in its write-ahead logs. Pebble makes those writes in
// the background, where it would retry them for ever.
func TestAFullDiskAtTheStartEndsTheRun(t *testing.T) {
	needSystem(t)
	s := embeddedSite(t)
	news := newsFile(t, articles(t, 1))
	s.run(t, "run", "--stage=source", news)
	for write := 1; write <= 6; write++ {
		p := start(t, s.withDiskFault(fullDisk, write).command("run", "--stage=source", news))
		eventually(t, "the run to end", func() bool {
			flooding := strings.Count(p.stderr(), fullDisk.message) > 10
			return flooding || !p.running()
		})
		if p.running() || !fullDisk.ended(p) {
			t.Fatalf("at write %d it gave %s", write, p.stderr())
		}
	}
}
