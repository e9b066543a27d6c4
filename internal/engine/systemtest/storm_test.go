//go:build linux

package systemtest

import (
	"cmp"
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"ensue"
	"ensue/internal/engine"
	"ensue/schemas"
)

var (
	faultCount   = flag.Int("faults", 8, "how many faults a fault test makes")
	articleCount = flag.Int("articles", 140, "how many articles a fault test sends")
	seed         = flag.Uint64("seed", 1, "the seed that chooses the faults")
)

// A worker is a process that runs some stages, and is started again after each fault.
type worker struct {
	site site
	// stages is the value of --stage.
	stages string
	*process
}

func (w *worker) runs(stage string) bool { return strings.Contains(w.stages, stage) }

// A storm sends articles to some workers, a part at a time, and makes a fault during each part.
type storm struct {
	t       *testing.T
	site    site
	random  *rand.Rand
	workers []*worker
	// poisons holds the keys of the undecodable messages that have been written.
	poisons []string
	// promoted is whether the model in force is the promoted copy.
	promoted bool
	// part is the file that is being sent, and sender is the process that sends it, if the fault started one.
	part   string
	sender *process
}

func newStorm(t *testing.T, at site) *storm {
	return &storm{t: t, site: at, random: rand.New(rand.NewPCG(*seed, 0))}
}

func (s *storm) addWorker(at site, stages string) {
	w := &worker{site: at, stages: stages}
	s.workers = append(s.workers, w)
	s.start(w)
}

func (s *storm) start(w *worker) {
	w.process = start(s.t, w.site.command("run", "--follow", "--stage", w.stages))
}

func (s *storm) endWorkers(signal syscall.Signal) {
	for _, w := range s.workers {
		w.end(signal)
	}
}

// anyStage makes pick choose among all the workers.
const anyStage = ""

// pick returns a random worker that runs a stage.
func (s *storm) pick(stage string) *worker {
	candidates := slices.DeleteFunc(slices.Clone(s.workers), func(w *worker) bool { return !w.runs(stage) })
	return candidates[s.random.IntN(len(candidates))]
}

func (s *storm) sleepUpTo(milliseconds int) {
	time.Sleep(time.Duration(s.random.IntN(milliseconds)) * time.Millisecond)
}

func (s *storm) pause() { s.sleepUpTo(1500) }

func (s *storm) startSender() {
	s.sender = start(s.t, s.site.command("run", "--stage=source", s.part))
}

// send starts sending the current part, and returns at a random moment of the work on it.
func (s *storm) send() {
	s.startSender()
	s.pause()
}

// rage makes the faults in rounds, each round in another order, and then checks that they did no harm.
func (s *storm) rage(faults map[string]func()) {
	docs := articles(s.t, *articleCount)
	// An undated article is filed at its arrival, so no two runs could agree on its story.
	docs = slices.DeleteFunc(docs, func(d *schemas.Document) bool { return d.Published == "" })
	// The parts follow each other by date, as a feed's do, so that together they make one load.
	slices.SortFunc(docs, func(a, b *schemas.Document) int {
		return cmp.Or(cmp.Compare(a.Published, b.Published), cmp.Compare(a.ID, b.ID))
	})
	s.site.createTopics(s.t)
	parts := *faultCount
	made := map[string]int{}
	var round []string
	for i := range parts {
		if len(round) == 0 {
			round = s.shuffledNames(faults)
		}
		name := round[0]
		round = round[1:]
		s.sendWithFault(docs[i*len(docs)/parts:(i+1)*len(docs)/parts], faults[name])
		made[name]++
		// Settling now and then makes most faults strike workers that are at work, and not still joining their group.
		if i%3 == 2 || i == parts-1 {
			s.settle()
		}
	}
	s.t.Log(len(docs), "articles, and these faults:", made)
	s.endWorkers(syscall.SIGTERM)
	s.checkOutcome(docs)
}

func (s *storm) shuffledNames(faults map[string]func()) []string {
	names := slices.Sorted(maps.Keys(faults))
	s.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

// sendWithFault makes a fault while some documents are sent. If the sending fails it sends them again, as a user would.
func (s *storm) sendWithFault(docs []*schemas.Document, fault func()) {
	s.part = newsFile(s.t, docs)
	s.sender = nil
	fault()
	if s.sender == nil || s.sender.status() != 0 {
		s.site.run(s.t, "run", "--stage=source", s.part)
	}
}

// settle waits until no stage has unread messages.
func (s *storm) settle() {
	measure, stop := watchLag(s.t, s.site)
	defer stop()
	eventually(s.t, "the stages to catch up", func() bool {
		for _, w := range s.workers {
			if !w.running() {
				s.t.Fatalf("%s ended by itself: %s", w.stages, w.stderr())
			}
		}
		lags, err := measure(s.t.Context())
		if err != nil {
			return false
		}
		return !slices.ContainsFunc(lags, func(l schemas.Lag) bool { return l.Messages > 0 })
	})
}

// watchLag returns a function that measures the lag of each stage of a site from within this process, which is much
// cheaper than running "ensue lag" again and again.
func watchLag(t *testing.T, s site) (measure func(context.Context) ([]schemas.Lag, error), stop func()) {
	t.Helper()
	settings, err := ensue.DefaultConfig()
	check(t, err)
	settings.Data = s.get("ENSUE_DATA")
	settings.Kafka.Brokers = s.brokers()
	settings.Kafka.Prefix = s.get("ENSUE_PREFIX")
	pipeline, err := engine.Open(t.Context(), settings)
	check(t, err)
	return pipeline.WatchLag().Look, func() { _ = pipeline.Close() }
}
