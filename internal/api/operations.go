package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/schemas"
)

// A Sample has the number of messages that each stage was behind by, at a time in seconds since 1970.
type Sample struct {
	Time     int64            `json:"time"`
	Messages map[string]int64 `json:"messages"`
}

// A LagReport has the lag of every stage, wherever the stage runs, as the serving process has seen it.
type LagReport struct {
	Stages []schemas.Lag `json:"stages"`
	// History has up to 180 samples, oldest first. Each sample has the worst lags since the previous sample.
	History []Sample `json:"history"`
}

func (s *Server) lag(r *http.Request, _ struct{}) (LagReport, error) {
	lags, samples, err := s.recentLag(r.Context())
	if err != nil {
		return LagReport{}, failf(http.StatusServiceUnavailable, "%v", err)
	}
	return LagReport{Stages: lags, History: thin(samples)}, nil
}

// thin merges runs of neighbouring samples, so that few enough are left to draw. Each run keeps its worst lags.
func thin(samples []Sample) []Sample {
	const most = 180
	runLength := max(1, (len(samples)+most-1)/most)
	var thinned []Sample
	for run := range slices.Chunk(samples, runLength) {
		worst := Sample{Time: run[len(run)-1].Time, Messages: map[string]int64{}}
		for _, sample := range run {
			for stage, n := range sample.Messages {
				worst.Messages[stage] = max(worst.Messages[stage], n)
			}
		}
		thinned = append(thinned, worst)
	}
	return thinned
}

// A Stage reads one topic and, unless it is a sink, writes another.
type Stage struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	From string `json:"from"`
	To   string `json:"to,omitempty"`
}

// A Letter is a record that a stage failed on. Its ref names it to ensue dlq.
type Letter struct {
	Ref    string `json:"ref"`
	ID     string `json:"id"`
	Stage  string `json:"stage"`
	Reason string `json:"reason"`
	Time   string `json:"time"`
}

// An Overview is the state of a pipeline.
type Overview struct {
	// Stages lists each stage after the stages that feed it.
	Stages []Stage `json:"stages"`
	// Feeds lists the feeds that this data folder has followed.
	Feeds []ingest.Status `json:"feeds"`
	// Letters has the newest 100 dead letters that have not been retried, and DeadLetters counts all such letters.
	Letters     []Letter `json:"letters"`
	DeadLetters int      `json:"dead_letters"`
	// InUse names the promoted models, and Published has all the models that were ever trained or uploaded.
	InUse     []string         `json:"in_use"`
	Published []*schemas.Model `json:"published"`
}

func (s *Server) overview(r *http.Request, _ struct{}) (Overview, error) {
	const mostLetters = 100
	// One file that cannot be read should not hide the rest.
	feeds, _ := ingest.Statuses(s.pipeline.Config().FeedsFolder())
	letters, err := s.letters(r.Context())
	if err != nil {
		return Overview{}, err
	}
	published, inUse, err := s.pipeline.Models().List(r.Context())
	if err != nil {
		return Overview{}, err
	}
	for i, name := range inUse {
		inUse[i] = cmp.Or(bundledNames()[name], name)
	}
	slices.Reverse(letters)
	return Overview{
		Stages:      s.stages(),
		Feeds:       list(feeds),
		Letters:     list(letters[:min(mostLetters, len(letters))]),
		DeadLetters: len(letters),
		InUse:       inUse,
		Published:   list(published),
	}, nil
}

func (s *Server) stages() []Stage {
	var all []Stage
	for _, stage := range s.pipeline.Config().InOrder() {
		if stage.From == "" {
			continue
		}
		kind := cmp.Or(stage.Section, stage.Kind)
		all = append(all, Stage{Name: stage.Name, Kind: kind, From: stage.From, To: stage.To})
	}
	return all
}

func (s *Server) letters(ctx context.Context) (all []Letter, err error) {
	letters, err := s.pipeline.Letters(ctx, func(engine.Letter) bool { return true })
	for _, l := range letters {
		all = append(all, Letter{Ref: l.Ref, ID: l.ID, Stage: l.Stage, Reason: l.Reason, Time: l.Time})
	}
	return all, err
}

// bundledNames maps each kind of model to the full name of the bundled model of that kind.
var bundledNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, kind := range engine.PromotedKinds() {
		if file, err := bundled.File(kind); err == nil {
			names[kind] = bundle.Name(kind, file)
		}
	}
	return names
})
