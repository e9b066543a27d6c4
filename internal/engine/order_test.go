package engine

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/story/board"
	"ensue/schemas"
	"ensue/stages"
)

func init() {
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Events]{
		Name: "read",
		Open: func(*stages.Env, struct{}) (stages.Stage[*schemas.Document, *schemas.Events], error) {
			return stages.Each[*schemas.Document, *schemas.Events](readPlainly), nil
		},
	})
	stages.Register(stages.Kind[hookOptions, *schemas.Prediction, *stages.None]{
		Name:        "watch",
		InDateOrder: true,
		Open: func(_ *stages.Env, o hookOptions) (stages.Stage[*schemas.Prediction, *stages.None], error) {
			seen, _ := sequences.Load(o.Hook)
			return seen.(*sequence), nil
		},
	})
}

// readPlainly stands in for the annotator. Each sentence is a verb and then some nouns, and leads to the next.
// It takes a random time, so that the partitions overtake each other.
func readPlainly(d *schemas.Document) (*schemas.Events, error) {
	time.Sleep(rand.N(4 * time.Millisecond))
	out := &schemas.Events{Header: d.Header, Title: d.Title, Published: d.Published}
	for sentence := range strings.FieldsFuncSeq(d.Text, func(r rune) bool { return r == '.' }) {
		n := len(out.Sentences)
		words := strings.Fields(sentence)
		hash := fmt.Sprintf("%016x", crc32.ChecksumIEEE([]byte(sentence)))
		out.Sentences = append(out.Sentences, schemas.Gist{Text: sentence, Hash: hash, Words: words})
		out.Events = append(out.Events, plainEvent(words[0], n))
		if n > 0 {
			out.Links = append(out.Links, schemas.Link{Cause: n - 1, Effect: n, Connective: "so"})
		}
	}
	return out, nil
}

func plainEvent(lemma string, sentence int) schemas.Event {
	sense := lemma + ".01"
	slot := schemas.Slot{Type: "ARG"}
	return schemas.Event{
		Unit: sense, Predicate: sense, Roleset: sense, Lemma: lemma, Word: lemma, Text: lemma, Sentence: sentence,
		Modality: schemas.Asserted, Sentiment: "NEU", Form: "active", Subject: slot, Object: slot,
	}
}

// datedCorpus returns the versions of each document of some made-up stories. Some documents are
// corrected, some are retracted, some are copies of others, and several share each day.
func datedCorpus(random *rand.Rand) (histories [][]*schemas.Document) {
	verbs := strings.Fields("shoot kill injure arrest charge accuse deny plead convict sentence appeal release")
	matters := []string{"kalda depot varnell", "tessaly ferry roke", "brask airfield adair", "corin mill orsk"}
	text := func(n int) string {
		var b strings.Builder
		for sentence := range 3 {
			verb := verbs[min(n/5+random.IntN(4), len(verbs)-1)]
			fmt.Fprintf(&b, "%s %s %c%c%c. ", verb, matters[n%len(matters)], 'a'+n/26, 'a'+n%26, 'a'+sentence)
		}
		return strings.TrimSpace(b.String())
	}
	for n, id := range random.Perm(48) {
		d := article(fmt.Sprint("d", id), text(n))
		d.Published = time.Date(2019, time.March, 1+n/3, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		history := []*schemas.Document{d}
		switch n % 12 {
		case 3:
			corrected := *d
			corrected.Text = text(n)
			history = append(history, &corrected)
		case 7:
			history = append(history, &schemas.Document{Header: schemas.Header{ID: d.ID, Deleted: true}})
		case 10:
			d.Text = histories[n-4][0].Text
		}
		histories = append(histories, history)
	}
	return histories
}

// shuffled returns every version in a random order, in which each document's own versions keep their order.
func shuffled(random *rand.Rand, histories [][]*schemas.Document) (docs []*schemas.Document) {
	var turns []int
	for i, history := range histories {
		turns = append(turns, slices.Repeat([]int{i}, len(history))...)
	}
	random.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
	next := make([]int, len(histories))
	for _, i := range turns {
		docs = append(docs, histories[i][next[i]])
		next[i]++
	}
	return docs
}

func sourceOf(docs ...*schemas.Document) Source {
	var records []schemas.Record
	for _, d := range docs {
		records = append(records, d)
	}
	return From(slices.Values(records))
}

func (h harness) withNews() harness {
	h.Device = "cpu"
	h.check(h.Read("test", []byte(`stages:
  - {name: read, from: documents, to: events, workers: 3, batch: 2}
  - {name: mine, from: events, to: pairs}
  - {name: thread, from: events, to: threads}
  - {name: infer, from: threads, to: predictions}`)))
	return h
}

// The functions below are the routes by which documents enter a pipeline whose stages are not running.

func (h harness) byFile(docs ...*schemas.Document) {
	h.mustRun(RunOptions{Stages: []string{config.SourceName}, Source: sourceOf(docs...)})
}

func (h harness) byRequest(docs ...*schemas.Document) {
	p, stop := h.follow(RunOptions{Stages: []string{config.SourceName}, Source: sourceOf()})
	defer stop()
	for _, d := range docs {
		h.check(p.Send(h.Context(), []schemas.Record{d}))
	}
}

func (h harness) byTopic(docs ...*schemas.Document) {
	h.with(func(p *Pipeline) {
		h.check(p.createTopics(h.Context()))
		for _, d := range docs {
			m := log.Message{Key: []byte(d.ID)}
			if !d.Deleted {
				m.Value, _ = json.Marshal(map[string]string{"text": d.Text, "published": d.Published})
			}
			h.check(p.append(h.Context(), config.DocumentsTopic, m))
		}
	})
}

// byReplay goes only as far as the rules, through the stages that have the given names.
func (h harness) byReplay(route ...string) func(...*schemas.Document) {
	return func(docs ...*schemas.Document) {
		_, err := h.replay(h.Context(), ReplayOptions{Source: sourceOf(docs...), Stages: route})
		h.check(err)
	}
}

// An outcome is what users see of a pipeline, as JSON.
type outcome struct{ rules, stories string }

func (h harness) outcome() (o outcome) {
	show := func(v any, err error) string {
		h.check(err)
		text, err := json.MarshalIndent(v, "", " ")
		h.check(err)
		return string(text)
	}
	o.rules = show(h.rules(), nil)
	h.with(func(p *Pipeline) {
		view, err := p.View(config.StoriesKind)
		h.check(err)
		h.check(view.CatchUp(h.Context()))
		b := view.Stage.(*stages.Stories)
		o.stories = show(b.Stories(board.Query{}))
	})
	return o
}

func (h harness) wantOutcome(how string, want outcome) {
	got := h.outcome()
	for what, pair := range map[string][2]string{
		"rules": {got.rules, want.rules}, "stories": {got.stories, want.stories},
	} {
		gotLines := strings.Split(pair[0]+"\nthe end", "\n")
		wantLines := strings.Split(pair[1]+"\nthe end", "\n")
		for i := range min(len(gotLines), len(wantLines)) {
			if gotLines[i] != wantLines[i] {
				h.Errorf("%s, the %s differ at line %d: got %s, want %s", how, what, i+1, gotLines[i], wantLines[i])
				break
			}
		}
	}
}

// another returns the harness of a new pipeline on the same kind of log.
func (h harness) another(name string, partitions int) harness {
	h.Data = h.TempDir()
	h.Kafka.Prefix += name + "."
	h.Kafka.Partitions = partitions
	return h
}

var orderSeed = flag.Uint64("order-seed", 1, "the seed of the corpus and the orders in TestAnyOrderGivesTheSameAnswer")

func TestAnyOrderGivesTheSameAnswer(t *testing.T) {
	histories := datedCorpus(rand.New(rand.NewPCG(*orderSeed, 0)))
	inOrder := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}.withNews()
	inOrder.mustRun(RunOptions{Source: sourceOf(slices.Concat(histories...)...)})
	want := inOrder.outcome()
	if !strings.Contains(want.stories, `"documents"`) || !strings.Contains(want.rules, `"cause"`) {
		t.Fatalf("the corpus gives no story or no rule, so comparing would prove little: %+v", want)
	}

	onEachLog(t, func(h harness) {
		h = h.withNews()
		for _, partitions := range []int{1, 6} {
			random := rand.New(rand.NewPCG(*orderSeed, uint64(partitions)))

			load := h.another(fmt.Sprint("load", partitions), partitions)
			load.mustRun(RunOptions{Source: sourceOf(shuffled(random, histories)...)})
			load.wantOutcome(fmt.Sprintf("as a load on %d partitions", partitions), want)

			backlog := h.another(fmt.Sprint("backlog", partitions), partitions)
			backlog.sendByMixedRoutes(random, shuffled(random, histories))
			backlog.mustRun(RunOptions{})
			backlog.wantOutcome(fmt.Sprintf("as a backlog on %d partitions", partitions), want)
		}
	})
}

// sendByMixedRoutes sends each run of documents by another route. Replays have stories
// of their own, so a replay gives only a retraction, or a document that also comes as live news.
func (h harness) sendByMixedRoutes(random *rand.Rand, docs []*schemas.Document) {
	routes := []func(...*schemas.Document){h.byFile, h.byRequest, h.byTopic}
	replay := h.byReplay("read", "mine")
	replay(docs[:5]...)
	retractionReplayed := false
	for turn := random.IntN(len(routes)); len(docs) > 0; turn++ {
		if docs[0].Deleted && !retractionReplayed {
			replay(docs[0])
			docs = docs[1:]
			retractionReplayed = true
			continue
		}
		n := min(1+random.IntN(12), len(docs))
		if i := slices.IndexFunc(docs[:n], func(d *schemas.Document) bool { return d.Deleted }); i > 0 {
			n = i
		}
		routes[turn%len(routes)](docs[:n]...)
		docs = docs[n:]
	}
}

// sequences maps a test's data folder to the sequence that its stage watch adds to.
var sequences sync.Map

// A sequence is a stage that notes the ids of its records in the order in which it is given them.
type sequence struct {
	mu  sync.Mutex
	ids []string
}

func (s *sequence) Process(_ context.Context, in []*schemas.Prediction) ([]*stages.None, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range in {
		s.ids = append(s.ids, p.ID)
	}
	return nil, nil
}

func (s *sequence) seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ids)
}

func (h harness) withWatch() (harness, *sequence) {
	seen := new(sequence)
	sequences.Store(h.Data, seen)
	h.check(h.Read("test", fmt.Appendf(nil, `stages:
  - {name: echo, from: documents, to: predictions, options: {hook: %[1]q}}
  - {name: watch, from: predictions, options: {hook: %[1]q}}`, h.Data)))
	return h, seen
}

func datedArticle(id, published string) *schemas.Document {
	d := article(id, "text of "+id)
	d.Published = published
	return d
}

func TestInputIsSentInDateOrder(t *testing.T) {
	h := harness{t, stages.Config{Data: t.TempDir()}}
	h, _ = h.withWatch()
	moved := datedArticle("moved", "2019-03-01")
	moved.Text = "corrected"
	h.byFile(
		&schemas.Document{Header: schemas.Header{ID: "gone", Deleted: true}},
		datedArticle("undated z", ""), datedArticle("undated a", ""), datedArticle("moved", "2019-03-09"),
		datedArticle("b", "2019-03-02"), datedArticle("a", "2019-03-02"), datedArticle("noon", "2019-03-01T12:00:00Z"),
		datedArticle("moon", "1969-07-20"), datedArticle("year", "2019"), moved,
	)
	var got []string
	for _, record := range h.tail(config.DocumentsTopic) {
		got = append(got, record.Head().ID)
	}
	want := []string{"moon", "year", "moved", "noon", "a", "b", "undated z", "undated a", "gone"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPipeThatPausesIsNotWaitedFor(t *testing.T) {
	h := harness{t, stages.Config{Data: t.TempDir()}}
	h, seen := h.withWatch()
	h.mustRun(RunOptions{Endless: true, Source: From(func(yield func(schemas.Record) bool) {
		yield(datedArticle("later", "2019-03-02"))
		h.eventually("the first record", func() bool { return len(seen.seen()) == 1 })
		yield(datedArticle("earlier", "2019-03-01"))
	})})
	if got := seen.seen(); len(got) != 2 {
		t.Errorf("the stage was given %q", got)
	}
}

func TestABacklogWaitsForASlowPartitionAndLiveNewsDoesNot(t *testing.T) {
	onEachLog(t, func(h harness) {
		h, seen := h.withWatch()
		var docs []*schemas.Document
		var want []string
		for day := range 20 {
			docs = append(docs, datedArticle(fmt.Sprint(day), fmt.Sprintf("2019-03-%02d", day+1)))
			want = append(want, fmt.Sprint(day))
		}
		slices.Reverse(docs)
		h.byTopic(docs...)
		release := make(chan struct{})
		free := sync.OnceFunc(func() { close(release) })
		defer free()
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "0" {
				<-release
			}
		})
		p, _ := h.follow(RunOptions{})
		h.awaitReady(p)
		h.eventually("later news to pass", func() bool { return len(h.tail(config.PredictionsTopic)) > 0 })

		// The arrival lies ahead, so that the record is still fresh however slow the machine is.
		live := &schemas.Prediction{Header: schemas.Header{ID: "live", Origin: "elsewhere"}}
		live.Arrived = time.Now().Add(time.Hour).UnixMicro()
		h.check(p.publish(h.Context(), config.PredictionsTopic, live))
		h.eventually("the live news", func() bool { return len(seen.seen()) > 0 })
		free()
		h.eventually("the backlog", func() bool { return len(seen.seen()) == len(want)+1 })
		if got := seen.seen(); !slices.Equal(got, append([]string{"live"}, want...)) {
			h.Errorf("the stage was given %q", got)
		}
	})
}
