package model

import (
	"cmp"
	"fmt"
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
)

// A Kind is a family of models that share a network and a form of bundle.
type Kind struct {
	// Name is the kind that its bundles carry.
	Name string
	// Order places the kind among models that work together. The lowest ranks, and the others advise it.
	Order int
	// Open returns the model in a bundle of this kind.
	Open func(b *bundle.Bundle) (Model, error)
	// ReadBaseline returns the baseline in a bundle without building the network.
	// It is nil if the kind keeps no counts.
	ReadBaseline func(b *bundle.Bundle) (*Baseline, error)
}

// registry is sorted by order. Only init functions write to it, so it needs no lock.
var registry []Kind

// Register adds a kind. Call it from an init function. It panics if the name is taken.
func Register(k Kind) {
	if _, taken := findKind(k.Name); taken {
		panic(fmt.Sprintf("the kind of model %q is registered twice", k.Name))
	}
	registry = append(registry, k)
	slices.SortFunc(registry, func(a, b Kind) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Name, b.Name))
	})
}

func findKind(name string) (Kind, bool) {
	i := slices.IndexFunc(registry, func(k Kind) bool { return k.Name == name })
	if i < 0 {
		return Kind{}, false
	}
	return registry[i], true
}

// Kinds returns the names of all the kinds, in order.
func Kinds() []string {
	var names []string
	for _, k := range registry {
		names = append(names, k.Name)
	}
	return names
}

// BundledKinds returns the names of the kinds that ensue ships a model of, in order.
func BundledKinds() []string {
	return slices.DeleteFunc(Kinds(), func(name string) bool { return !slices.Contains(bundled.Kinds, name) })
}
