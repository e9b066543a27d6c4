package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ensue/infer"
	"ensue/internal/eval/trial"
	topics "ensue/internal/log"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn/device"
	"ensue/internal/sys"
	"ensue/mine"
	"ensue/schemas"
	"ensue/train"
)

const trainName = "train"

// A TrainConfig says when the stage train retrains KnowSemLM, and how.
type TrainConfig struct {
	Every     time.Duration `yaml:"every" doc:"Train when so long has passed since the last time, if there is any news. Zero is never."`
	Documents int           `yaml:"documents" min:"0" doc:"Train when so many documents have come since the last time. Zero is never."`
	Scratch   bool          `yaml:"scratch" doc:"Start from nothing, and not from the model in use."`
	Most      int           `yaml:"most" min:"1" doc:"How many of the last records of events are read, and as many from replays. They are held in memory."`
	HoldOut   float64       `yaml:"hold_out" doc:"The share of the documents, the newest, that decides whether the new model is promoted. At most 1,000 are held out."`
	Epochs    float64       `yaml:"epochs" doc:"The passes over the documents. Zero is 2, or 5 from scratch."`
	MinCount  int           `yaml:"min_count" min:"0" doc:"How often a new predicate or word must occur to be learnt. Zero is 20."`
}

func (c TrainConfig) scheduled() bool { return c.Every > 0 || c.Documents > 0 }

// Check reports a value that a field cannot have.
func (c TrainConfig) Check() error {
	if !(0 <= c.HoldOut && c.HoldOut < 1) || !(c.Epochs >= 0) || c.Every < 0 {
		return errors.New("the share to hold out must be under 1, and no number of train may be negative")
	}
	return nil
}

const leastTrained, mostHeldOut = 20, 1000

// Retrain trains KnowSemLM on the events topics, and publishes it. It is promoted if it beats the
// model in use on the newest documents, which it has not seen. Progress may be nil.
func (p *Pipeline) Retrain(ctx context.Context, progress func(step, steps int, loss float64)) (*schemas.Model, error) {
	c := p.config.Train
	seen, err := p.seen(ctx)
	if err != nil {
		return nil, err
	}
	docs, err := p.Stored(ctx, c.Most)
	if err != nil {
		return nil, err
	} else if len(docs) < leastTrained {
		return nil, fmt.Errorf(`the events topics have %d documents, and training needs %d at the very least; add some with "ensue run" or "ensue replay"`, len(docs), leastTrained)
	}
	cut := len(docs) - min(max(int(c.HoldOut*float64(len(docs))), 1), mostHeldOut)
	current, err := p.InUse(ctx)
	if err != nil {
		return nil, err
	}
	// The rules that were mined from the held-out documents would give their events away.
	k, err := mine.Load(p.config.Knowledge, p.config.Rules...)
	if err != nil {
		return nil, err
	}
	o := train.KnowSemLMOptions{News: docs[:cut], Knowledge: k, MinCount: c.MinCount, Epochs: cmp.Or(c.Epochs, 5)}
	if o.Options = (train.Options{Seed: 1, Command: "ensue train", Progress: progress}); !c.Scratch {
		o.Init, o.Epochs, o.Rate = current[0], cmp.Or(c.Epochs, 2), fineTuningRate
	}
	o.Credits = []string{fmt.Sprintf("%d documents of the pipeline's own", cut)}
	file, err := train.KnowSemLM(ctx, o)
	if err != nil {
		return nil, err
	}
	trial, err := p.try(ctx, file, current, k, docs[:cut], docs[cut:])
	if err != nil {
		return nil, err
	}
	trial.Seen = seen
	m, err := p.upload(ctx, file, trial)
	if err == nil && trial.Won {
		err = p.announce(ctx, schemas.Promoted, m.ID, m.Kind)
	}
	return m, err
}

// fineTuningRate is low, so that a few documents do not wash out what the model knew.
const fineTuningRate = 1e-3

// try scores the file of a new KnowSemLM in place of the current one.
func (p *Pipeline) try(ctx context.Context, file []byte, current []string, k *mine.Knowledge, trained, heldOut []*schemas.Events) (*schemas.Trial, error) {
	dir, err := os.MkdirTemp("", "ensue")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, knowsemlm.Kind)
	if err := os.WriteFile(path, file, 0o600); err != nil {
		return nil, err
	}
	challenger, err := infer.OpenOn(device.CPU, path, current[1])
	if err != nil {
		return nil, err
	}
	rival, err := infer.OpenOn(device.CPU, current...)
	if err != nil {
		return nil, err
	}
	return trial.Contest(ctx, challenger, rival, k, trained, heldOut)
}

// seen counts the records that the events topics have ever held.
func (p *Pipeline) seen(ctx context.Context) (n int64, err error) {
	for _, topic := range []string{eventsTopic, eventsTopic + backfillSuffix} {
		ranges, err := rangesOf(ctx, p.log, topic)
		if err != nil {
			return 0, err
		}
		for _, r := range ranges {
			n += r.End
		}
	}
	return n, nil
}

// A trainer is the stage train.
type trainer struct {
	*run
	// last and lastSeen are those of the latest attempt, here or elsewhere.
	last     time.Time
	lastSeen int64
}

// follow trains whenever that is due. Of all the processes that run it, only the one that
// holds the one partition of the models topic does so.
func (t *trainer) follow(ctx context.Context) error {
	return t.log.Join(ctx, trainName, modelsTopic, func(session context.Context, s topics.Session) error {
		for len(s.Claims) > 0 && session.Err() == nil {
			t.trainIfDue(session)
			_ = sys.Sleep(session, min(cmp.Or(t.config.Train.Every, time.Hour), 5*time.Second))
		}
		<-session.Done()
		return nil
	})
}

// trainIfDue only logs a failure, since the model in use can go on serving.
func (t *trainer) trainIfDue(ctx context.Context) {
	due, err := t.due(ctx)
	var m *schemas.Model
	if due {
		slog.Info("training a model")
		m, err = t.Retrain(ctx, nil)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.metrics.trainings.WithLabelValues("failed").Inc()
		slog.Error("training failed, and the model in use stays", "error", err)
	case m != nil:
		t.metrics.trainings.WithLabelValues(map[bool]string{true: "promoted", false: "rejected"}[m.Trial.Won]).Inc()
		slog.Info("trained a model", "model", m.ID, "promoted", m.Trial.Won, "recall", m.Trial.Recall, "rival_recall", m.Trial.RivalRecall, "items", m.Trial.Items)
	}
}

func (t *trainer) due(ctx context.Context) (bool, error) {
	models, err := t.registry(ctx)
	if err != nil {
		return false, err
	}
	for _, m := range models.published {
		if at, _ := time.Parse(time.RFC3339, m.Time); m.Trial != nil && m.Trial.Seen >= t.lastSeen {
			t.last, t.lastSeen = at, m.Trial.Seen
		}
	}
	if t.last.IsZero() {
		// The first wait starts with the first event, so that restarts do not put it off for ever.
		if t.last, err = t.firstEvent(ctx); err != nil || t.last.IsZero() {
			return false, err
		}
	}
	seen, err := t.seen(ctx)
	c, news := t.config.Train, seen-t.lastSeen
	due := err == nil && (c.Documents > 0 && news >= int64(c.Documents) || c.Every > 0 && news > 0 && time.Since(t.last) >= c.Every)
	if due {
		t.last, t.lastSeen = time.Now(), seen
	}
	return due, err
}

// firstEvent returns the time of one of the oldest records of events, or zero if there is none.
func (t *trainer) firstEvent(ctx context.Context) (first time.Time, err error) {
	found := errors.New("found")
	for _, topic := range []string{eventsTopic, eventsTopic + backfillSuffix} {
		err = scan(ctx, t.log, topic, nil, func(_ *schemas.Header, m topics.Message) error { first = m.Time; return found })
		if errors.Is(err, found) {
			return first, nil
		}
	}
	return first, err
}

// Stored returns the latest events of each document that the topics have, those of
// replays too, oldest first. If most is not zero, it reads about so many of the last records.
func (p *Pipeline) Stored(ctx context.Context, most int) ([]*schemas.Events, error) {
	type dated struct {
		*schemas.Events
		date string
	}
	latest := map[string]dated{}
	for _, topic := range []string{eventsTopic, eventsTopic + backfillSuffix} {
		ranges, err := rangesOf(ctx, p.log, topic)
		var from []int64
		for i := 0; i < len(ranges) && most > 0; i++ {
			from = append(from, max(ranges[i].First, ranges[i].End-int64(most/len(ranges)+1)))
		}
		if err == nil {
			err = scan(ctx, p.log, topic, from, func(d *schemas.Events, m topics.Message) error {
				if old, ok := latest[d.ID]; d.Validate() == nil && (!ok || d.Supersedes(&old.Header)) {
					latest[d.ID] = dated{d, cmp.Or(d.Published, old.date, m.Time.UTC().Format("2006-01-02T15:04:05.000Z"))}
				}
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	var docs []*schemas.Events
	for _, d := range slices.SortedFunc(maps.Values(latest), func(a, b dated) int { return cmp.Or(cmp.Compare(a.date, b.date), cmp.Compare(a.ID, b.ID)) }) {
		if !d.Deleted && d.DuplicateOf == "" && len(d.Events.Events) > 0 {
			docs = append(docs, d.Events)
		}
	}
	return docs, nil
}
