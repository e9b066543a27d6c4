//go:build linux

package systemtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"ensue/internal/log"
	"ensue/internal/model/bundled"
)

// stageNames lists the stages of the default pipeline in order.
var stageNames = []string{"preprocess", "abstract", "mine", "thread", "infer", "forecast"}

func TestFaultsOnKafka(t *testing.T) {
	needSystem(t, "java")
	const brokers, workersPerStage = 3, 2
	// Short sessions let the cluster notice a killed broker soon.
	const properties = "broker.heartbeat.interval.ms=1000\nbroker.session.timeout.ms=6000\n"
	c := newCluster(t, brokers, freePorts(brokers*portsPerBroker), properties)
	s := newStorm(t, c.site())
	for _, stage := range slices.Repeat(stageNames, workersPerStage) {
		s.addWorker(s.site.withNewFolder(t), stage)
	}
	s.rage(map[string]func(){
		"kill a broker":         func() { s.killBroker(c) },
		"kill a worker":         s.killWorker,
		"kill the sender":       s.killSender,
		"lose a knowledge base": func() { s.loseFolder("infer", "knowledge") },
		"lose the stories":      func() { s.loseFolder("thread", "threads") },
		"poison":                s.poison,
		"rebalance":             s.rebalance,
		"swap the model":        s.swapModel,
	})
}

func TestFaultsOnTheEmbeddedLog(t *testing.T) {
	needSystem(t)
	s := newStorm(t, embeddedSite(t))
	s.addWorker(s.site, "preprocess,mine")
	s.addWorker(s.site, "abstract,thread,infer,forecast")
	s.rage(map[string]func(){
		"fill the disk":           func() { s.failDisk(fullDisk) },
		"kill a worker":           s.killWorker,
		"kill the sender":         s.killSender,
		"lose power":              func() { s.failDisk(powerLoss) },
		"lose the knowledge base": func() { s.loseFolder("infer", "knowledge") },
		"lose the stories":        func() { s.loseFolder("thread", "threads") },
		"poison":                  s.poison,
		"swap the model":          s.swapModel,
	})
}

func (s *storm) killWorker() {
	s.send()
	w := s.pick(anyStage)
	w.end(syscall.SIGKILL)
	s.pause()
	s.start(w)
}

// rebalance stops a worker politely and starts it again, which moves its partitions away and back.
func (s *storm) rebalance() {
	// A worker that is still starting up has no handler for the signal yet, and so dies of it.
	const drained, interrupted, diedOfSignal = 0, 130, -1
	s.send()
	w := s.pick(anyStage)
	w.end(syscall.SIGTERM)
	if !slices.Contains([]int{drained, interrupted, diedOfSignal}, w.status()) {
		s.t.Errorf("%s did not stop cleanly: %s", w.stages, w.stderr())
	}
	s.pause()
	s.start(w)
}

func (s *storm) killSender() {
	s.startSender()
	s.sleepUpTo(200)
	s.sender.end(syscall.SIGKILL)
}

func (s *storm) killBroker(c *cluster) {
	s.send()
	broker := s.random.IntN(len(c.brokers))
	c.brokers[broker].end(syscall.SIGKILL)
	s.pause()
	c.start(broker)
	c.await()
}

// loseFolder kills a worker of a stage, and starts it again without one of the folders in its data folder.
func (s *storm) loseFolder(stage, folder string) {
	s.send()
	w := s.pick(stage)
	w.end(syscall.SIGKILL)
	check(s.t, os.RemoveAll(filepath.Join(w.site.get("ENSUE_DATA"), folder)))
	s.start(w)
}

// swapModel promotes a copy of a bundled model, or rolls back if that copy is in force.
func (s *storm) swapModel() {
	s.send()
	if s.promoted {
		s.site.run(s.t, "models", "rollback")
		s.promoted = false
		return
	}
	model, err := bundled.File("knowsemlm")
	check(s.t, err)
	// An empty frame that zstd skips gives the same weights another hash, and so another name.
	skippableFrame := []byte{0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0}
	path := filepath.Join(s.t.TempDir(), "model")
	check(s.t, os.WriteFile(path, slices.Concat(model, skippableFrame), 0o600))
	s.site.run(s.t, "models", "promote", path)
	s.promoted = true
}

// poison writes a message that cannot be decoded to each of three topics.
func (s *storm) poison() {
	const invalidInMsgpack = 0xc1
	s.send()
	l := s.site.openLog(s.t)
	defer l.Close()
	for _, topic := range []string{"documents", "annotations", "events"} {
		key := fmt.Sprint("poison-", len(s.poisons))
		s.poisons = append(s.poisons, key)
		value := fmt.Append([]byte{invalidInMsgpack}, s.random.Uint64())
		eventually(s.t, "the log to take poison", func() bool {
			return l.Append(s.t.Context(), topic, []log.Message{{Key: []byte(key), Value: value}}) == nil
		})
	}
}

// failDisk replaces the workers for a while with one process that runs every stage, and whose disk fails during work.
func (s *storm) failDisk(fault diskFault) {
	s.endWorkers(syscall.SIGKILL)
	// If a run ends before it reaches the faulty write, the next run gets an earlier faulty write.
	for write := 20 + s.random.IntN(130); ; write /= 2 {
		p := start(s.t, s.site.withDiskFault(fault, write).command("run", s.part))
		if fault.ended(p) {
			break
		}
		// A run that meets earlier poison finishes its work, but exits with an error that points to the dead letters.
		finished := p.status() == 0 || p.said("dlq list")
		if !finished || write == 0 {
			s.t.Fatalf("%s at write %d gave the status %d and %s", fault.name, write, p.status(), p.stderr())
		}
	}
	for _, w := range s.workers {
		s.start(w)
	}
}
