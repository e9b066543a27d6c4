package abstract

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/kinds"
)

// A glossary is a user's file of kinds, actors and places.
type glossary struct {
	Kinds  []kinds.Kind      `yaml:"kinds"`
	Actors []actors.Declared `yaml:"actors"`
	Places []gazetteer.Entry `yaml:"places"`
}

func readGlossary(path string) (glossary, error) {
	content, err := input.ReadText(path)
	if err != nil {
		return glossary{}, err
	}
	// A file with only comments has no document at all.
	var documents []glossary
	if err := yaml.Load([]byte(content), &documents, yaml.WithAllDocuments(), yaml.WithKnownFields()); err != nil {
		return glossary{}, fmt.Errorf("%s: %w; a glossary is YAML with the lists kinds, actors and places", path, err)
	}
	var all glossary
	for _, d := range documents {
		all.Kinds = append(all.Kinds, d.Kinds...)
		all.Actors = append(all.Actors, d.Actors...)
		all.Places = append(all.Places, d.Places...)
	}
	return all, nil
}

// addGlossary adds the entries of a user's file. The error has a line for each entry that is refused.
func (r *Reader) addGlossary(path string) error {
	d, err := readGlossary(path)
	if err != nil {
		return err
	}
	// An actor may be known by a place, so the places come first.
	return errors.Join(
		addEach(path, "place", d.Places, r.places.Add),
		addEach(path, "actor", d.Actors, r.actors.Add),
		addEach(path, "kind", d.Kinds, r.addKind),
	)
}

func addEach[T any](path, what string, entries []T, add func(T) error) error {
	var refused []error
	for i, entry := range entries {
		if err := add(entry); err != nil {
			refused = append(refused, fmt.Errorf("%s: %s %d: %w", path, what, i+1, err))
		}
	}
	return errors.Join(refused...)
}

// addKind adds a kind, or more words for a kind that the reader has.
func (r *Reader) addKind(k kinds.Kind) error {
	if err := k.Validate(); err != nil {
		return err
	}
	r.ownKinds = append(r.ownKinds, newOwnKind(k))
	if !slices.ContainsFunc(r.kinds, func(known kinds.Kind) bool { return known.Name == k.Name }) {
		r.kinds = append(r.kinds, k)
	}
	return nil
}
