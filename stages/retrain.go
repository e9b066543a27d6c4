package stages

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"ensue/infer"
	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
	"ensue/train"
)

func init() {
	Register(Kind[config.Train, *None, *None]{
		Name:  config.RetrainKind,
		Doc:   "Retrains the model of events and the rate model when due, and promotes each if it is better.",
		Alone: true,
		Open:  openRetrain,
	})
}

// Retrain trains a model of a kind on the archive's events, and publishes it. The model is promoted if it beats the
// model in use, beyond noise, on the newest documents, which it has not seen. Progress may be nil.
func Retrain(
	ctx context.Context, kind string, c *Config, a Archive, m Models, progress train.Progress,
) (*schemas.Model, error) {
	seen, err := a.Count(ctx)
	if err != nil {
		return nil, err
	}
	o := train.RetrainOptions{
		Kind:      kind,
		Threading: ThreadingOf(c),
		Scratch:   c.Train.Scratch,
		HoldOut:   c.Train.HoldOut,
		Epochs:    c.Train.Passes(),
		MinCount:  cmp.Or(c.Train.MinCount, model.DefaultMinCount),
		Progress:  progress,
	}
	o.Documents, err = a.Latest(ctx, c.Train.Most)
	if err != nil {
		return nil, err
	}
	inUse, err := m.InUse(ctx, append([]string{forecast.Kind}, infer.Kinds()...)...)
	if err != nil {
		return nil, err
	}
	o.RatesInUse, o.InUse = inUse[0], inUse[1:]
	// The pipeline's own knowledge has rules from the held-out documents, which would give their events away.
	o.Knowledge, err = mine.Load(c.Knowledge, c.Rules...)
	if err != nil {
		return nil, err
	}
	file, trial, err := train.Retrain(ctx, o)
	if err != nil {
		return nil, err
	}
	trial.Seen = seen
	return m.Publish(ctx, file, trial)
}

type retrainStage struct {
	NoInput[*None]
	// The counter of trainings makes the stage a prometheus.Collector.
	*prometheus.CounterVec
	env      *Env
	schedule config.Train
	// last is when the latest attempt was made, here or elsewhere, and lastSeen is the archive's count then.
	last     time.Time
	lastSeen int64
}

// The stage asks so often whether training is due.
const retrainTimer, retrainCheck = "check", 5 * time.Second

func openRetrain(env *Env, o config.Train) (Stage[*None, *None], error) {
	counter := prometheus.CounterOpts{Name: "ensue_trainings_total", Help: "Runs of the stage train."}
	trainings := prometheus.NewCounterVec(counter, []string{"result"})
	// A series that starts at 1 shows no increase.
	for _, result := range []string{"promoted", "rejected", "failed"} {
		trainings.WithLabelValues(result)
	}
	env.SetTimer(retrainTimer, env.Now())
	return &retrainStage{CounterVec: trainings, env: env, schedule: o}, nil
}

// Wake trains if that is due. It only logs a failure, since the model in use can go on serving.
func (s *retrainStage) Wake(ctx context.Context, _ string) ([]*None, error) {
	if err := s.trainIfDue(ctx); err != nil && ctx.Err() == nil {
		s.WithLabelValues("failed").Inc()
		slog.Error("training failed, and the model in use stays", "error", err)
	}
	wait := min(cmp.Or(s.schedule.Every, retrainCheck), retrainCheck)
	s.env.SetTimer(retrainTimer, s.env.Now().Add(wait))
	return nil, ctx.Err()
}

func (s *retrainStage) trainIfDue(ctx context.Context) error {
	due, err := s.due(ctx)
	if err != nil || !due {
		return err
	}
	err = s.train(ctx, train.RetrainedKinds[0])
	if s.env.Config().StageOf(ForecastKind) == nil {
		return err
	}
	return errors.Join(err, s.train(ctx, forecast.Kind))
}

func (s *retrainStage) train(ctx context.Context, kind string) error {
	slog.Info("training a model", "kind", kind)
	m, err := Retrain(ctx, kind, s.env.Config(), s.env.Archive(), s.env.Models(), nil)
	if errors.Is(err, train.ErrFewDays) {
		slog.Info("the rate model is not retrained yet", "reason", err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	result := "rejected"
	if m.Trial.Won {
		result = "promoted"
	}
	s.WithLabelValues(result).Inc()
	logTrial(m)
	return nil
}

func logTrial(m *schemas.Model) {
	t := m.Trial
	line := []any{"model", m.ID, "promoted", t.Won, "recall", t.Recall, "rival_recall", t.RivalRecall, "items", t.Items}
	if t.Skill != nil {
		line = []any{"model", m.ID, "promoted", t.Won, "skill", t.Skill.Model, "rival_skill", t.Skill.Rival}
	}
	if t.Gain != nil {
		line = append(line, "gain_low", t.Gain.Low, "gain_high", t.Gain.High)
	}
	if t.Note != "" {
		line = append(line, "note", t.Note)
	}
	slog.Info("trained a model", line...)
}

// due reports whether it is time to train. If so, it counts the attempt as made.
func (s *retrainStage) due(ctx context.Context) (bool, error) {
	published, err := s.env.Models().Published(ctx)
	if err != nil {
		return false, err
	}
	for _, m := range published {
		if m.Trial != nil && m.Trial.Seen >= s.lastSeen {
			s.last, _ = time.Parse(time.RFC3339, m.Time)
			s.lastSeen = m.Trial.Seen
		}
	}
	if s.last.IsZero() {
		// The first wait starts with the first event, so that restarts do not put training off for ever.
		s.last, err = s.env.Archive().Oldest(ctx)
		if err != nil || s.last.IsZero() {
			return false, err
		}
	}
	seen, err := s.env.Archive().Count(ctx)
	if err != nil {
		return false, err
	}
	news := seen - s.lastSeen
	enoughNews := s.schedule.Documents > 0 && news >= int64(s.schedule.Documents)
	enoughTime := s.schedule.Every > 0 && news > 0 && s.env.Now().Sub(s.last) >= s.schedule.Every
	if !enoughNews && !enoughTime {
		return false, nil
	}
	s.last = s.env.Now()
	s.lastSeen = seen
	return true, nil
}
