//go:build linux

package systemtest

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	topics "ensue/internal/log"
	"ensue/internal/model/bundled"
	"ensue/schemas"
	"ensue/stages"
)

var (
	faultCount   = flag.Int("faults", 8, "how many faults a test makes")
	articleCount = flag.Int("articles", 140, "how many articles it sends")
	seed         = flag.Uint64("seed", 1, "chooses the faults")
)

type worker struct {
	site
	stages string
	*process
}

// A storm sends articles to some workers, a part at a time, and makes a fault during each part.
type storm struct {
	*testing.T
	site
	random  *rand.Rand
	workers []*worker
	poisons []string
	swapped bool
	// part is the file that is being sent, and sender the process that sends it.
	part   string
	sender *process
}

func (s *storm) add(at site, stages string) {
	s.workers = append(s.workers, &worker{site: at, stages: stages})
	s.start(s.workers[len(s.workers)-1])
}

func (s *storm) start(w *worker) {
	w.process = start(s, w.command("run", "--follow", "--stage", w.stages))
}

func (s *storm) pick(stage string) *worker {
	some := slices.DeleteFunc(slices.Clone(s.workers), func(w *worker) bool { return !strings.Contains(w.stages, stage) })
	return some[s.random.IntN(len(some))]
}

func (s *storm) pause() { time.Sleep(time.Duration(s.random.IntN(1500)) * time.Millisecond) }

func (s *storm) restart(w *worker, signal syscall.Signal) {
	if w.end(signal); signal == syscall.SIGTERM && w.status() != 0 && w.status() != 130 && w.status() != -1 {
		s.Errorf("%s did not stop cleanly: %s", w.stages, w.stderr())
	}
	s.pause()
	s.start(w)
}

// send starts on the part, and returns at some moment of the work on it.
func (s *storm) send() {
	s.sender = start(s, s.command("run", "--stage=source", s.part))
	s.pause()
}

func (s *storm) kill()      { s.send(); s.restart(s.pick(""), syscall.SIGKILL) }
func (s *storm) rebalance() { s.send(); s.restart(s.pick(""), syscall.SIGTERM) }

func (s *storm) killSender() {
	s.sender = start(s, s.command("run", "--stage=source", s.part))
	time.Sleep(time.Duration(s.random.IntN(200)) * time.Millisecond)
	s.sender.end(syscall.SIGKILL)
}

// lose returns the fault of a stage's worker losing one of its folders.
func (s *storm) lose(stage, folder string) func() {
	return func() {
		s.send()
		w := s.pick(stage)
		w.end(syscall.SIGKILL)
		check(s, os.RemoveAll(filepath.Join(w.get("ENSUE_DATA"), folder)))
		s.start(w)
	}
}

func (s *storm) swapModel() {
	s.send()
	if s.swapped = !s.swapped; !s.swapped {
		s.run(s, "models", "rollback")
		return
	}
	model, err := bundled.File("knowsemlm")
	path := filepath.Join(s.TempDir(), "model")
	// A frame that zstd passes over gives the same weights another name.
	check(s, cmp.Or(err, os.WriteFile(path, append(slices.Clone(model), 0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0), 0o600)))
	s.run(s, "models", "promote", path)
}

func (s *storm) poison() {
	s.send()
	log := s.open(s)
	defer log.Close()
	for _, topic := range []string{"documents", "annotations", "events"} {
		s.poisons = append(s.poisons, fmt.Sprint("poison-", len(s.poisons)))
		m := topics.Message{Key: []byte(s.poisons[len(s.poisons)-1]), Value: fmt.Append([]byte{0xc1}, s.random.Uint64())}
		eventually(s, "the log to take poison", func() bool { return log.Append(s.Context(), topic, []topics.Message{m}) == nil })
	}
}

// rage makes the faults in turn, each round in another order, and then checks that they did no harm.
func (s *storm) rage(faults map[string]func()) {
	docs, made := articles(s, *articleCount), map[string]int{}
	s.run(s, "run", "--stage=source")
	var round []string
	for i := range *faultCount {
		if len(round) == 0 {
			round = slices.Sorted(maps.Keys(faults))
			s.random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		}
		s.part = file(s, docs[i*len(docs) / *faultCount:(i+1)*len(docs) / *faultCount])
		faults[round[0]]()
		if made[round[0]]++; s.sender == nil || s.sender.status() != 0 {
			s.run(s, "run", "--stage=source", s.part)
		}
		s.sender, round = nil, round[1:]
		// Most faults should strike workers that are at work, and not ones that are still joining.
		if i%3 == 2 || i == *faultCount-1 {
			s.settle()
		}
	}
	s.Log(len(docs), "articles, and these faults:", made)
	s.compare(docs)
}

func (s *storm) settle() {
	c := stages.Config{Data: s.get("ENSUE_DATA"), Kafka: stages.KafkaConfig{Prefix: s.get("ENSUE_PREFIX")}}
	if brokers := s.get("ENSUE_BROKERS"); brokers != "" {
		c.Kafka.Brokers = strings.Split(brokers, ",")
	}
	for _, stage := range [][2]string{{"preprocess", "documents"}, {"abstract", "annotations"}, {"mine", "events"}, {"thread", "events"}, {"infer", "threads"}} {
		c.Stages = append(c.Stages, stages.StageConfig{Name: stage[0], From: stage[1]})
	}
	p, err := stages.Open(s.Context(), c)
	check(s, err)
	defer p.Close()
	look := p.Watcher()
	eventually(s, "the stages to catch up", func() bool {
		for _, w := range s.workers {
			if !w.running() {
				s.Fatalf("%s ended by itself: %s", w.stages, w.stderr())
			}
		}
		lags, err := look(s.Context())
		return err == nil && !slices.ContainsFunc(lags, func(l schemas.Lag) bool { return l.Messages > 0 })
	})
}

func (s *storm) compare(docs []*schemas.Document) {
	for _, w := range s.workers {
		w.end(syscall.SIGTERM)
	}
	storyOf, models, dead := map[string]string{}, map[string]int{}, map[string]bool{}
	for _, p := range objects[schemas.Prediction](s, s.site, "tail", "predictions", "--from-start") {
		if old := storyOf[p.ID]; old != "" && old != p.Story {
			s.Errorf("%s was put in the story %s, and then in %s", p.ID, old, p.Story)
		}
		storyOf[p.ID] = p.Story
		models[p.Model]++
	}
	for _, l := range objects[schemas.DeadLetter](s, s.site, "dlq", "list") {
		dead[l.ID] = true
	}
	lost := slices.DeleteFunc(slices.Clone(docs), func(d *schemas.Document) bool { _, predicted := storyOf[d.ID]; return predicted })
	if len(lost) > 0 || !slices.Equal(slices.Sorted(maps.Keys(dead)), slices.Sorted(slices.Values(s.poisons))) {
		s.Errorf("%d articles have no prediction, and the dead letters are %v, want %v", len(lost), dead, s.poisons)
	}
	sizes, listed := map[string]int{}, map[string]int{}
	for _, story := range storyOf {
		sizes[story]++
	}
	for _, story := range objects[schemas.Story](s, s.site, "stories") {
		listed[story.ID] = story.Documents
	}
	if delete(sizes, ""); len(sizes) == 0 || !maps.Equal(sizes, listed) {
		s.Errorf("the predictions have %d stories, and %d are listed, or some have other sizes", len(sizes), len(listed))
	}
	calm := site{}.folder(s)
	calm.run(s, "run", "--stage=preprocess,abstract,mine", file(s, docs))
	knowledge := func(at site) string { return at.run(s, "kb", "stats", "--json") + at.run(s, "kb", "export", "--json") }
	want := knowledge(calm)
	if strings.HasSuffix(want, site{}.folder(s).run(s, "kb", "export", "--json")) {
		s.Error("the articles add nothing to the rules, so a loss would not show; use some that the base was not mined from")
	}
	for _, w := range s.workers {
		if strings.Contains(w.stages, "infer") && knowledge(w.site) != want {
			s.Errorf("the knowledge is %s, and with no faults %s", w.run(s, "kb", "stats"), calm.run(s, "kb", "stats"))
		}
	}
	s.Log("predictions by model:", models, "stories:", len(sizes), "rules:", strings.Count(want, "\n")-1)
}

func TestFaultsOnKafka(t *testing.T) {
	c := newCluster(t, 3, freePorts(6), "broker.heartbeat.interval.ms=1000\nbroker.session.timeout.ms=6000\n")
	s := &storm{T: t, site: c.site(), random: rand.New(rand.NewPCG(*seed, 0))}
	for _, stage := range slices.Repeat([]string{"preprocess", "abstract", "mine", "thread", "infer"}, 2) {
		s.add(s.folder(t), stage)
	}
	s.rage(map[string]func(){
		"kill a worker": s.kill, "rebalance": s.rebalance, "kill the sender": s.killSender,
		"lose a knowledge base": s.lose("infer", "knowledge"), "lose the stories": s.lose("thread", "threads"), "swap the model": s.swapModel, "poison": s.poison,
		"kill a broker": func() {
			s.send()
			i := s.random.IntN(3)
			c.brokers[i].end(syscall.SIGKILL)
			s.pause()
			c.start(i)
			c.await()
		},
	})
}

func TestFaultsOnTheEmbeddedLog(t *testing.T) {
	s := &storm{T: t, site: site{}.folder(t), random: rand.New(rand.NewPCG(*seed, 0))}
	s.add(s.site, "preprocess,mine")
	s.add(s.site, "abstract,thread,infer")
	// A fault of the disk strikes one process that does everything, while it has work.
	disk := func(fault string, status int, message string) func() {
		return func() {
			for _, w := range s.workers {
				w.end(syscall.SIGKILL)
			}
			// A run that ends before the write is tried again, with an earlier one.
			for at := 20 + s.random.IntN(130); ; at /= 2 {
				p := start(t, s.with(fmt.Sprint("ENSUE_TEST_DISK=", fault, " ", at)).command("run", s.part))
				if p.status() == status && strings.Contains(p.stderr(), message) {
					break
				} else if p.status() != 0 && !strings.Contains(p.stderr(), "dlq list") || at == 0 {
					t.Fatalf("%s at write %d gave the status %d and %s", fault, at, p.status(), p.stderr())
				}
			}
			for _, w := range s.workers {
				s.start(w)
			}
		}
	}
	s.rage(map[string]func(){
		"kill a worker": s.kill, "kill the sender": s.killSender, "lose the knowledge base": s.lose("infer", "knowledge"), "lose the stories": s.lose("thread", "threads"),
		"swap the model": s.swapModel, "poison": s.poison,
		"lose power": disk(powerLoss, lostPower, ""), "fill the disk": disk(fullDisk, 1, "no space left"),
	})
}
