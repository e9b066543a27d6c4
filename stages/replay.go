package stages

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	topics "ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// backfillSuffix ends the topics and the groups of replays. Live news never queues
// behind them, and no sink reads them.
const backfillSuffix = ".backfill"

// lane returns the name that a topic or a stage has in this config.
func (c *Config) lane(name string) string {
	if !c.backfill || lasting(name) || name == deadLettersTopic {
		return name
	}
	return name + backfillSuffix
}

// forBackfill returns the same stages on the backfill topics.
func (c Config) forBackfill() Config {
	c.backfill, c.Stages, c.Sinks, c.Train = true, slices.Clone(c.Stages), nil, TrainConfig{}
	for i := range c.Stages {
		s := &c.Stages[i]
		s.Name, s.From, s.To = c.lane(s.Name), c.lane(s.From), c.lane(s.To)
	}
	// A stage that follows the pairs gets those of a replay in its live place.
	c.Stages = slices.DeleteFunc(c.Stages, func(s StageConfig) bool { return !strings.HasSuffix(s.From, backfillSuffix) })
	return c
}

// ReplayOptions say what to send through the pipeline again. It has a Source or a Topic.
type ReplayOptions struct {
	// Stages names those to go through. With none, it is all that follow the input.
	Stages []string
	// Source gives a corpus.
	Source Source
	// Name stands for Source or Since, and tells which stopped replay to resume.
	Name string
	// Topic is read up to its present end, from Offset of each partition, or from Since if that is later.
	Topic  string
	Offset int64
	Since  time.Time
	// Rate is the most records a second. Zero is no limit.
	Rate float64
	// Restart forgets how far a stopped replay had come.
	Restart bool
	// Progress, if set, is told how many records this call has sent, how many
	// messages still wait for a stage, and how many records there are, if that is known.
	Progress func(sent, waiting, total int64)
}

// A replay is the part of a run that makes it one.
type replay struct {
	ReplayOptions
	// dir has its ledger, and is removed when it has finished.
	dir         string
	limiter     *rate.Limiter
	sent, total atomic.Int64
}

// Replay runs stages on the backfill topics until its records have gone through. If it is
// stopped, the same call goes on from there. It returns how many records it has sent.
func (p *Pipeline) Replay(ctx context.Context, o ReplayOptions) (sent int64, err error) {
	if o.Stages, err = p.config.route(o); err != nil {
		return 0, err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", o.Stages, o.Name, o.Topic, o.Offset))
	y := &replay{ReplayOptions: o, dir: filepath.Join(p.config.Data, "replays", fmt.Sprintf("%.6x", key)), limiter: rate.NewLimiter(rate.Inf, sendBatch)}
	if o.Rate > 0 {
		y.limiter = rate.NewLimiter(rate.Limit(o.Rate), int(min(max(o.Rate/10, 1), sendBatch)))
	}
	if o.Restart {
		err = os.RemoveAll(y.dir)
	} else if _, missing := os.Stat(y.dir); missing == nil {
		slog.Info("going on with a replay that was stopped; --restart begins it anew")
	}
	if err == nil {
		err = p.run(ctx, RunOptions{Stages: o.Stages, Source: o.Source, Backfill: true}, y)
	}
	if err == nil || errors.Is(err, ErrDeadLetters) {
		// StoredKnowledge reads the view without its topic.
		_, behind := p.Knowledge(ctx)
		err = errors.Join(err, behind, os.RemoveAll(y.dir))
	}
	return y.sent.Load(), err
}

// route returns the stages of a replay in order, if its records can reach them all.
func (c *Config) route(o ReplayOptions) (names []string, err error) {
	start := strings.TrimSuffix(o.Topic, backfillSuffix)
	if (o.Topic == "") == (o.Source == nil) {
		return nil, errors.New("a replay reads either a corpus or a topic")
	} else if o.Source != nil {
		start = documentsTopic
	}
	fed, read, all := map[string]bool{start: true}, map[string]bool{}, []string(nil)
	backfill := c.forBackfill()
	ordered, _ := backfill.inOrder()
	for _, s := range ordered {
		name, from := strings.TrimSuffix(s.Name, backfillSuffix), strings.TrimSuffix(s.From, backfillSuffix)
		all, read[from] = append(all, name), true
		switch chosen := slices.Contains(o.Stages, name); {
		case chosen && !fed[from]:
			return nil, fmt.Errorf("%s reads the topic %s, and nothing in this replay writes it; add the stages before it, or replay that topic", name, from)
		case chosen || len(o.Stages) == 0 && fed[from]:
			names, fed[strings.TrimSuffix(s.To, backfillSuffix)] = append(names, name), true
		}
	}
	if i := slices.IndexFunc(o.Stages, func(name string) bool { return !slices.Contains(all, name) }); i >= 0 {
		return nil, fmt.Errorf("a replay has no stage %q; %s", o.Stages[i], oneOf(all))
	} else if names == nil {
		return nil, fmt.Errorf("no stage reads the topic %q; %s", start, oneOf(slices.Collect(maps.Keys(read))))
	}
	return names, nil
}

// A span is what a replay of a topic has yet to read.
type span struct {
	schemas.Header
	Left []topics.Range `json:"left"`
}

// copyTopic sends the records of a topic to its backfill topic.
func (r *run) copyTopic(ctx context.Context) error {
	y, place := r.replay, span{Header: schemas.Header{ID: r.replay.Topic}}
	if found, err := r.ledger.get(r.ledger.db, "span", &place); err != nil {
		return err
	} else if !found {
		if place.Left, err = r.spanOf(ctx, y); err != nil {
			return err
		}
	}
	for _, left := range place.Left {
		y.total.Add(max(left.End-left.First, 0))
	}
	to := r.config.lane(strings.TrimSuffix(y.Topic, backfillSuffix))
	for partition := range place.Left {
		for left := &place.Left[partition]; left.First < left.End; {
			messages, next, err := fetch(ctx, r.log, y.Topic, partition, left.First)
			if err != nil {
				return err
			}
			for batch := range slices.Chunk(messages, y.limiter.Burst()) {
				if err := r.copyBatch(ctx, to, batch, left.End); err != nil {
					return err
				}
				left.First = batch[len(batch)-1].Offset + 1
				if err := errors.Join(r.ledger.put(r.ledger.db, "span", &place), r.holdBack(ctx)); err != nil {
					return err
				}
			}
			left.First = next
		}
	}
	return nil
}

func (r *run) spanOf(ctx context.Context, y *replay) ([]topics.Range, error) {
	ranges, err := rangesOf(ctx, r.log, y.Topic)
	for i := 0; i < len(ranges) && err == nil; i++ {
		if ranges[i].First = max(ranges[i].First, y.Offset); !y.Since.IsZero() {
			ranges[i].First, err = topics.Seek(ctx, r.log, y.Topic, i, ranges[i], y.Since)
		}
	}
	return ranges, err
}

func (r *run) copyBatch(ctx context.Context, to string, batch []topics.Message, end int64) error {
	var out []topics.Message
	for _, m := range batch {
		if m.Offset >= end || m.Note != "" {
			continue
		}
		record := reflect.New(r.config.recordTypes()[to]).Interface().(schemas.Record)
		if err := decode(m, record); err != nil {
			passOver(r.replay.Topic, m, err)
			continue
		}
		record.Head().Replay, record.Head().Pipeline = r.replay.Stages, r.settings
		copied, err := r.config.encode(to, record)
		if out = append(out, copied); err != nil {
			return err
		}
	}
	return r.write(ctx, to, out)
}

// report tells of a replay's progress until ctx ends.
func (r *run) report(ctx context.Context) {
	for y := r.replay; y.Progress != nil && sys.Sleep(ctx, 500*time.Millisecond) == nil; {
		if waiting, err := r.waiting(ctx); err == nil {
			y.Progress(y.sent.Load(), waiting, y.total.Load())
		}
	}
}
