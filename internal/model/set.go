package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ensue/internal/model/bundled"
	"ensue/internal/sys"
)

// A Set is some models that work together, in the order of their kinds. It has at least one model, and at most one
// of each kind. The first ranks, and the others advise it.
type Set []Model

// Open reads the models that a user names: files, kinds or the names of bundled models, with commas or plus signs
// between them. No name at all stands for the bundled models. If kinds are given, models of other kinds are left out.
func Open(names string, kinds ...string) (Set, error) {
	if sys.Exists(names) {
		return OpenEach([]string{names}, kinds...)
	}
	list := strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == '+' })
	return OpenEach(list, kinds...)
}

// OpenEach is like Open for names that are already apart.
func OpenEach(names []string, kinds ...string) (Set, error) {
	if len(kinds) == 0 {
		kinds = Kinds()
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(BundledKinds(), func(kind string) bool { return !slices.Contains(kinds, kind) })
	}
	byKind := map[string]Model{}
	for _, name := range names {
		if err := openInto(byKind, name, kinds); err != nil {
			return nil, err
		}
	}
	var set Set
	for _, kind := range Kinds() {
		if m, ok := byKind[kind]; ok {
			set = append(set, m)
		}
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("this needs a model of kind %q, and %s is not one", kinds[0], strings.Join(names, ","))
	}
	return set, nil
}

// openInto adds the model that has a name to byKind, if its kind is wanted.
func openInto(byKind map[string]Model, name string, wanted []string) error {
	b, err := bundled.Read(strings.TrimSpace(name), BundledKinds()...)
	if err != nil {
		return err
	}
	kind, known := findKind(b.Kind)
	switch {
	case !known:
		err = fmt.Errorf("it is of kind %q, and one of kind %s is needed", b.Kind, strings.Join(wanted, " or "))
	case !slices.Contains(wanted, b.Kind):
		return nil
	case byKind[b.Kind] != nil:
		err = fmt.Errorf("it is the second of kind %q; name one of each kind at most", b.Kind)
	default:
		byKind[b.Kind], err = kind.Open(b)
	}
	if err != nil {
		return fmt.Errorf("open the model %s: %w", name, err)
	}
	return nil
}

// Name joins the names of the models with plus signs.
func (s Set) Name() string {
	var names []string
	for _, m := range s {
		names = append(names, m.Info().Name)
	}
	return strings.Join(names, "+")
}

// Ranker returns the model that ranks.
func (s Set) Ranker() Model { return s[0] }

// Start readies the models on a device, and returns a Runner that gives their joint answers.
func (s Set) Start(where string) (Runner, error) {
	joint, err := s.Ranker().Start(where)
	if err != nil {
		return nil, err
	}
	for _, m := range s[1:] {
		runner, err := m.Start(where)
		if err != nil {
			return nil, err
		}
		adviser, ok := runner.(Adviser)
		if !ok {
			return nil, fmt.Errorf("the model %s cannot advise %s; use one of the two alone",
				m.Info().Name, s.Ranker().Info().Name)
		}
		joint = adviser.Advise(joint)
	}
	return joint, nil
}

// Baseline returns the baseline of the first model that keeps one. If none does, a bundled model's is read.
func (s Set) Baseline() (*Baseline, error) {
	for _, m := range s {
		if baseline := m.Info().Baseline; baseline != nil {
			return baseline, nil
		}
	}
	return bundledBaseline()
}

var bundledBaseline = sync.OnceValues(func() (*Baseline, error) {
	for _, name := range BundledKinds() {
		if kind, _ := findKind(name); kind.ReadBaseline != nil {
			return bundled.Open(name, "", kind.ReadBaseline)
		}
	}
	return nil, errors.New("no bundled model has the counts for a baseline")
})
