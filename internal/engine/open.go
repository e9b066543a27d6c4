package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"ensue/internal/config"
	"ensue/internal/ingest/ledger"
	"ensue/mine"
	"ensue/stages"
)

// open readies all that a run needs, and starts nothing.
func (r *run) open(ctx context.Context) error {
	if err := r.config.CheckChoice(r.Stages); err != nil {
		return err
	}
	if err := r.createTopics(ctx); err != nil {
		return err
	}
	// A run that prints what other processes predict must wait for their stages too.
	awaitsOthers := slices.Contains(r.Stages, config.SinkName)
	for _, s := range r.config.InOrder() {
		chosen := s.ChosenBy(r.Stages)
		if chosen {
			if err := r.openStage(ctx, s); err != nil {
				return fmt.Errorf("start %s: %w", s.Name, err)
			}
		}
		// What a stage makes in rounds is no prediction, so it is waited for only if another stage reads it.
		needed := !config.KindOf(s.Kind).InRounds || r.config.IsRead(s.To)
		if chosen || awaitsOthers && s.From != "" && needed {
			r.awaited = append(r.awaited, s)
		}
	}
	r.fingerprint = r.hashSettings()
	if err := r.markFollowed(ctx); err != nil {
		return err
	}
	r.tasks = append(r.tasks, r.expire)

	predictions := r.config.Lane(config.PredictionsTopic)
	if !slices.ContainsFunc(r.awaited, func(s *config.Stage) bool { return s.To == predictions }) {
		r.Print = nil
	}
	return r.openPrinter(ctx)
}

func (r *run) openStage(ctx context.Context, s *config.Stage) error {
	local, err := r.newRunner(&host{
		pipeline: r.Pipeline,
		stage:    s,
		stop:     ctx,
		start:    func(t task) { r.tasks = append(r.tasks, t) },
		knowledge: func() (*mine.Knowledge, error) {
			k, err := r.Knowledge(ctx)
			r.followsKnowledge = r.followsKnowledge || err == nil
			return k, err
		},
	})
	if err != nil {
		return err
	}
	local.scratch = r.scratch
	r.runners = append(r.runners, local)
	if s.From != "" {
		// The stage's counters then start at zero.
		r.metrics.observeWritten(s.Name, nil, 0)
	}
	if collector, ok := local.instance.Stage.(prometheus.Collector); ok {
		return r.metrics.registry.Register(collector)
	}
	return nil
}

// hashSettings returns a hash of all that decides a document's prediction here: the stages
// that write a topic from batches, their options, the models that are loaded, and the base of knowledge.
func (r *run) hashSettings() string {
	hash := sha256.New()
	for _, s := range r.config.InOrder() {
		if s.To == "" || config.KindOf(s.Kind).InRounds {
			continue
		}
		// Options that have no JSON form add nothing to the hash.
		options, _ := json.Marshal(s.Options)
		fmt.Fprintln(hash, s.Kind, s.From, s.To, string(options))
		if local := r.runnerOf(s); local != nil {
			if named, ok := local.instance.Stage.(stages.Named); ok {
				fmt.Fprintln(hash, named.Name())
			}
		}
	}
	if r.followsKnowledge {
		fmt.Fprintln(hash, r.knowledge.Name())
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// openPrinter opens the ledger of the input, and finds where the predictions to print will start.
func (r *run) openPrinter(ctx context.Context) (err error) {
	if r.Print == nil && r.Source == nil && r.replay == nil {
		return nil
	}
	p := &printer{awaited: map[ledger.Version]int{}}
	p.cursor = r.cursor(r.config.Lane(config.PredictionsTopic), nil, p.take)
	r.printer = p
	switch {
	case r.replay != nil:
		r.tasks = append(r.tasks, r.reportProgress)
		p.ledger, err = ledger.Open(r.replay.dir, r.log.ID())
	case r.Source == nil:
		err = p.cursor.seekLast(ctx, 0)
	default:
		p.ledger, err = ledger.Open(filepath.Join(r.config.Data, ledgerDir), r.log.ID())
		if err == nil {
			err = p.resume(ctx)
		}
	}
	if err == nil && p.ledger != nil && r.Source != nil {
		err = r.openWitnesses(ctx)
	}
	// These are set last, so that what is already on the topic is not printed.
	p.print = r.Print
	p.all = r.Follow || r.Source == nil || r.replay != nil
	p.sendsOnly = len(r.awaited) == 0
	return err
}
