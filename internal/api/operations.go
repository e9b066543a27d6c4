package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"ensue/infer"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/schemas"
)

// A Sample is the messages that each stage was behind by, at a time in seconds since 1970.
type Sample struct {
	Time     int64            `json:"time"`
	Messages map[string]int64 `json:"messages"`
}

// A LagReport is that of every process, as this one has seen it.
type LagReport struct {
	Stages []schemas.Lag `json:"stages"`
	// History has up to 180 samples, oldest first. Each has the worst lags since the one before.
	History []Sample `json:"history"`
}

func (a *Server) lag(r *http.Request, _ struct{}) (LagReport, error) {
	const most = 180
	lags, samples, err := a.recentLag(r.Context())
	if err != nil {
		return LagReport{}, failf(http.StatusServiceUnavailable, "%v", err)
	}
	out := LagReport{Stages: lags}
	for run := range slices.Chunk(samples, max(1, (len(samples)+most-1)/most)) {
		worst := Sample{run[len(run)-1].Time, map[string]int64{}}
		for _, s := range run {
			for stage, n := range s.Messages {
				worst.Messages[stage] = max(worst.Messages[stage], n)
			}
		}
		out.History = append(out.History, worst)
	}
	return out, nil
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
	// Stages has each after those that feed it.
	Stages []Stage `json:"stages"`
	// Feeds are those that this data folder has followed.
	Feeds []ingest.Status `json:"feeds"`
	// Letters has the newest 100 of the DeadLetters that have not been retried.
	Letters     []Letter `json:"letters"`
	DeadLetters int      `json:"dead_letters"`
	// InUse names the promoted models, and Published has all that were ever trained or uploaded.
	InUse     []string         `json:"in_use"`
	Published []*schemas.Model `json:"published"`
}

func (a *Server) overview(r *http.Request, _ struct{}) (Overview, error) {
	const mostLetters = 100
	// One file that cannot be read should not hide the rest.
	feeds, _ := ingest.Statuses(a.pipeline.Config().FeedsFolder())
	letters, lettersErr := a.letters(r.Context())
	published, inUse, modelsErr := a.pipeline.Models().List(r.Context())
	for i, name := range inUse {
		inUse[i] = cmp.Or(bundledNames()[name], name)
	}
	slices.Reverse(letters)
	return Overview{a.stages(), list(feeds), list(letters[:min(mostLetters, len(letters))]), len(letters), inUse, list(published)}, cmp.Or(lettersErr, modelsErr)
}

func (a *Server) stages() (list []Stage) {
	for _, s := range a.pipeline.Config().InOrder() {
		if s.From != "" {
			list = append(list, Stage{Name: s.Name, Kind: cmp.Or(s.Section, s.Kind), From: s.From, To: s.To})
		}
	}
	return list
}

func (a *Server) letters(ctx context.Context) (list []Letter, err error) {
	letters, err := a.pipeline.Letters(ctx, func(engine.Letter) bool { return true })
	for _, l := range letters {
		list = append(list, Letter{Ref: l.Ref, ID: l.ID, Stage: l.Stage, Reason: l.Reason, Time: l.Time})
	}
	return list, err
}

var bundledNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, kind := range infer.Kinds() {
		if file, err := bundled.File(kind); err == nil {
			names[kind] = bundle.Name(kind, file)
		}
	}
	return names
})
