package config

import (
	"cmp"
	"errors"
	"time"
)

// Train says when the model of events is retrained, and how.
type Train struct {
	Every     time.Duration `yaml:"every" doc:"Train when so long has passed since the last time, if there is any news. Zero is never."`
	Documents int           `yaml:"documents" min:"0" doc:"Train when so many documents have come since the last time. Zero is never."`
	Scratch   bool          `yaml:"scratch" doc:"Start from nothing, and not from the model in use."`
	Most      int           `yaml:"most" min:"1" doc:"How many of the last records of events are read, and as many from replays. They are held in memory."`
	HoldOut   float64       `yaml:"hold_out" doc:"The share of the documents, the newest, that decides whether the new model is promoted. At most 1,000 are held out."`
	Epochs    float64       `yaml:"epochs" doc:"The passes over the documents. Zero is the default."`
	MinCount  int           `yaml:"min_count" min:"0" doc:"How often a new predicate or word must occur to be learnt. Zero is the default."`
}

// Scheduled reports whether a run retrains by itself.
func (t Train) Scheduled() bool { return t.Every > 0 || t.Documents > 0 }

// Passes returns the number of epochs that is in force.
func (t Train) Passes() float64 {
	if t.Scratch {
		return cmp.Or(t.Epochs, ScratchEpochs)
	}
	return cmp.Or(t.Epochs, DefaultEpochs)
}

// Check reports a value that a field cannot have.
func (t Train) Check() error {
	// The comparisons are written so that NaN fails them.
	valid := 0 <= t.HoldOut && t.HoldOut < 1 && t.Epochs >= 0 && t.Every >= 0
	if !valid {
		return errors.New("the share to hold out must be under 1, and no number of train may be negative")
	}
	return nil
}

// stage returns retraining as a stage that neither reads nor writes a topic of its own.
func (t *Train) stage() *Stage {
	return &Stage{Name: TrainName, Kind: RetrainKind, Options: t, Section: TrainName}
}
