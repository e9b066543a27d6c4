package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// ReplayOptions say what to send through the pipeline again. They have either a Source or a Topic.
type ReplayOptions struct {
	// Stages names the stages to go through. With no names, it is all that follow the input.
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

// A replay is what a run needs in order to be a replay.
type replay struct {
	ReplayOptions
	// dir has the replay's ledger, and is removed when the replay has finished.
	dir         string
	limiter     *rate.Limiter
	sent, total atomic.Int64
}

// Replay runs stages on the backfill topics until its records have gone through. If it is
// stopped, the same call goes on from there. It returns how many records it has sent.
func (p *Pipeline) Replay(ctx context.Context, o ReplayOptions) (sent int64, err error) {
	o.Stages, err = p.route(o)
	if err != nil {
		return 0, err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", o.Stages, o.Name, o.Topic, o.Offset))
	y := &replay{
		ReplayOptions: o,
		dir:           filepath.Join(p.config.Data, replaysDir, fmt.Sprintf("%.6x", key)),
		limiter:       rate.NewLimiter(rate.Inf, sendBatch),
	}
	if o.Rate > 0 {
		// A burst is a tenth of a second's worth.
		y.limiter = rate.NewLimiter(rate.Limit(o.Rate), int(min(max(o.Rate/10, 1), sendBatch)))
	}
	if o.Restart {
		if err := os.RemoveAll(y.dir); err != nil {
			return 0, err
		}
	}
	if sys.Exists(y.dir) {
		slog.Info("going on with a replay that was stopped; --restart begins it anew")
	}

	err = p.run(ctx, RunOptions{Stages: o.Stages, Source: o.Source, Backfill: true}, y)
	if err != nil && !errors.Is(err, ErrDeadLetters) {
		return y.sent.Load(), err
	}
	// StoredKnowledge reads the stored view without its topic, so the view must have the replay's pairs.
	_, behind := p.Knowledge(ctx)
	return y.sent.Load(), errors.Join(err, behind, os.RemoveAll(y.dir))
}

// route returns the names of a replay's stages in order, if its records can reach them all.
func (p *Pipeline) route(o ReplayOptions) ([]string, error) {
	if (o.Topic == "") == (o.Source == nil) {
		return nil, errors.New("a replay reads either a corpus or a topic")
	}
	start := config.DocumentsTopic
	if o.Source == nil {
		start = config.LiveName(o.Topic)
	}
	fed := map[string]bool{start: true}
	read := map[string]bool{}
	var route, all []string
	for _, s := range p.Backfill().config.InOrder() {
		name := config.LiveName(s.Name)
		from := config.LiveName(s.From)
		all = append(all, name)
		read[from] = true
		chosen := slices.Contains(o.Stages, name)
		if chosen && !fed[from] {
			return nil, fmt.Errorf("%s reads the topic %s, and nothing in this replay writes it; "+
				"add the stages before it, or replay that topic", name, from)
		}
		if chosen || len(o.Stages) == 0 && fed[from] {
			route = append(route, name)
			fed[config.LiveName(s.To)] = true
		}
	}
	for _, name := range o.Stages {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("a replay has no stage %q; %s", name, config.OneOf(all))
		}
	}
	if route == nil {
		return nil, fmt.Errorf("no stage reads the topic %q; %s", start, config.OneOf(slices.Collect(maps.Keys(read))))
	}
	return route, nil
}

// A span is what a replay of a topic has yet to read. The replay's ledger keeps it under spanNote.
type span struct {
	schemas.Header
	Left []log.Range `json:"left"`
}

const spanNote = "span"

// copyTopic sends the records of a topic to its backfill topic.
func (r *run) copyTopic(ctx context.Context) error {
	place := &span{Header: schemas.Header{ID: r.replay.Topic}}
	found, err := r.printer.ledger.Note(spanNote, place)
	if err == nil && !found {
		place.Left, err = r.wholeSpan(ctx)
	}
	if err != nil {
		return err
	}
	for _, left := range place.Left {
		r.replay.total.Add(max(left.End-left.First, 0))
	}
	for partition := range place.Left {
		if err := r.copyPartition(ctx, place, partition); err != nil {
			return err
		}
	}
	return nil
}

// wholeSpan returns the offsets of each partition that the replay's options choose.
func (r *run) wholeSpan(ctx context.Context) ([]log.Range, error) {
	y := r.replay
	ranges, err := r.ranges(ctx, y.Topic)
	if err != nil {
		return nil, err
	}
	for i := range ranges {
		ranges[i].First = max(ranges[i].First, y.Offset)
		if y.Since.IsZero() {
			continue
		}
		ranges[i].First, err = log.Seek(ctx, r.log, y.Topic, i, ranges[i], y.Since)
		if err != nil {
			return nil, err
		}
	}
	return ranges, nil
}

// copyPartition sends what is left of one partition, and keeps its place after each batch.
func (r *run) copyPartition(ctx context.Context, place *span, partition int) error {
	left := &place.Left[partition]
	for left.First < left.End {
		messages, next, err := r.fetch(ctx, r.replay.Topic, partition, left.First)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(messages, r.replay.limiter.Burst()) {
			if err := r.copyBatch(ctx, batch, left.End); err != nil {
				return err
			}
			left.First = batch[len(batch)-1].Offset + 1
			if err := r.printer.ledger.Keep(spanNote, place); err != nil {
				return err
			}
			if err := r.holdBack(ctx); err != nil {
				return err
			}
		}
		left.First = next
	}
	return nil
}

// copyBatch sends the messages of a batch that lie before an offset.
func (r *run) copyBatch(ctx context.Context, batch []log.Message, end int64) error {
	to := r.config.Lane(r.replay.Topic)
	recordType := r.config.RecordTypes()[to]
	var out []log.Message
	for _, m := range batch {
		// A message with a note is the retry of a dead letter, which the topic also has in its first place.
		if m.Offset >= end || m.Note != "" {
			continue
		}
		record := newRecord(recordType)
		if err := decode(m, record); err != nil {
			passOver(r.replay.Topic, m, err)
			continue
		}
		record.Head().Replay = r.replay.Stages
		record.Head().Pipeline = r.fingerprint
		copied, err := r.encode(to, record)
		if err != nil {
			return err
		}
		out = append(out, copied)
	}
	return r.write(ctx, to, out)
}

// reportProgress tells of a replay's progress until ctx ends.
func (r *run) reportProgress(ctx context.Context) error {
	y := r.replay
	for y.Progress != nil && sys.Sleep(ctx, 500*time.Millisecond) == nil {
		if waiting, err := r.waiting(ctx); err == nil {
			y.Progress(y.sent.Load(), waiting, y.total.Load())
		}
	}
	return nil
}
