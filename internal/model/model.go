// Package model is the contract between the models of events and the code that predicts with them.
//
// A model is given a batch of Questions, one for each document, and gives an Answer to each. Any model can answer
// alone. Several work together in the order of their kinds: the first ranks the lemmas, and each of the others is an
// Adviser, which corrects that ranking and adds what else it knows.
//
// To add a kind of model, write a package that implements Model and calls Register from its init function, and
// import that package in package builtin. Nothing here or in package infer names a kind.
package model

import (
	"ensue/internal/lang/phrase"
	"ensue/internal/model/counting"
	"ensue/internal/nn/device"
)

// A Model is a model of events whose weights have been read. It is safe for concurrent use.
type Model interface {
	// Info describes the model. It is cheap, and always gives the same result.
	Info() Info
	// Start readies the model on the device "cpu", "cuda" or "auto". It fails if that device cannot be used.
	Start(where string) (Runner, error)
}

// Info is what is known of a model without asking it about a document.
type Info struct {
	// Name is the name of the model's bundle: its kind and a hash.
	Name string
	// Probe lets a GPU's results be compared with the processor's.
	Probe device.Probe
	// Phrases puts the guesses into words when this model ranks them.
	Phrases phrase.Book
	// Baseline is nil if the model keeps no counts of its corpus.
	Baseline *Baseline
}

// A Baseline holds the plain counts of a corpus, which a model's predictions are compared with.
type Baseline struct {
	Counts counting.Table
	// Lemmas is the number of lemmas that a guess at random chooses among.
	Lemmas int
}

// A Runner is a model that has been started on a device. It is safe for concurrent use.
type Runner interface {
	// Answer returns one answer for each question, in order, and blocks until it has them all. It should run the
	// questions as one batch. On the processor an answer must not depend on the other questions.
	Answer(questions []*Question) []*Answer
}

// An Adviser is a Runner that can also improve the answers of another model.
type Adviser interface {
	Runner
	// Advise returns a Runner that adds the adviser's opinions to each question, has the ranker answer the whole
	// batch, and then completes the answers.
	Advise(ranker Runner) Runner
}

// DefaultMinCount is how often a predicate or a word must occur for training to learn it.
const DefaultMinCount = 20
