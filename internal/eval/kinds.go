package eval

import (
	"errors"
	"slices"
	"strings"

	"ensue/abstract"
	"ensue/internal/eval/gold"
	"ensue/internal/lang/kinds"
	"ensue/internal/lang/lexicon"
	"ensue/preprocess"
	"ensue/schemas"
)

// Kinds scores the events that have a kind, in the labelled passages of one document. The whole document is read.
func Kinds(annotator *preprocess.Annotator, reader *abstract.Reader, passages []gold.Coded) (Sheet, error) {
	for _, p := range passages {
		if slices.ContainsFunc(p.Events, func(l gold.CodedEvent) bool { return l.Accepted == nil }) {
			return Sheet{}, errors.New(`a label has no "accepted"; name a file of labels that are for scoring`)
		}
	}
	a, err := annotator.Annotate(&schemas.Document{Header: schemas.Header{ID: "labelled"}, Text: passages[0].Whole})
	if err != nil {
		return Sheet{}, err
	}
	d, err := reader.Events(a)
	if err != nil {
		return Sheet{}, err
	}
	var sheet Sheet
	sheet.put(Model, allRight, 0, 0)
	sheet.putKinds(Model, d.Events, passages)
	sheet.putKinds(Keywords, keywordEvents(a, d), passages)
	return sheet, nil
}

const allRight = "all_right"

// putKinds scores one system's events. A document's main event counts as missed if it fits no kind at all.
func (s *Sheet) putKinds(system string, events []schemas.Event, passages []gold.Coded) {
	mainFound := false
	for _, p := range passages {
		found := make([]bool, len(p.Events))
		for _, e := range events {
			if e.Kind == "" || e.Start < p.Start || e.End > p.End {
				continue
			}
			i := slices.IndexFunc(p.Events, func(l gold.CodedEvent) bool {
				at := p.Start + l.Word
				return e.Start <= at && at < e.End && slices.Contains(l.Accepted.Kinds, e.Kind)
			})
			s.put(system, "kind", oneIf(i >= 0), 1)
			if i < 0 {
				s.put(system, allRight, 0, 1)
				continue
			}
			found[i] = true
			mainFound = mainFound || p.Events[i].Accepted.Main
			s.putFields(system, e, p.Text, p.Events[i])
		}
		for i, l := range p.Events {
			if !l.Accepted.Optional && l.Kind != kinds.Death && l.Kind != kinds.Injury {
				s.put(system, "recall", oneIf(found[i]), 1)
			}
		}
	}
	s.put(system, "main_events", oneIf(mainFound), 1)
}

// putFields scores an event whose kind is right. A country that is absent is not wrong, but is not found either.
func (s *Sheet) putFields(system string, e schemas.Event, passage string, l gold.CodedEvent) {
	actor := slices.ContainsFunc(l.Accepted.Actors, func(at [2]int) bool {
		if at[0] < 0 || at[0] >= at[1] || at[1] > len(passage) {
			return e.Subject.Text == ""
		}
		return strings.Contains(e.Subject.Text+" "+e.Subject.Name, passage[at[0]:at[1]])
	})
	where := ""
	if e.Place != nil {
		where = e.Place.Country
	}
	fits := func(country string, accepted []string) bool {
		return country == "" || slices.Contains(accepted, country)
	}
	countries := fits(where, l.Accepted.Countries) && fits(e.Subject.Country, l.Accepted.ActorCountries)
	modality := e.Modality == l.Modality
	s.put(system, allRight, oneIf(actor && countries && modality), 1)
	s.put(system, "actor", oneIf(actor), 1)
	s.put(system, "countries", oneIf(countries), 1)
	s.put(system, "modality", oneIf(modality), 1)
	if !slices.Contains(l.Accepted.Countries, "") {
		s.put(system, "country_found", oneIf(slices.Contains(l.Accepted.Countries, where)), 1)
	}
	if !slices.Contains(l.Accepted.ActorCountries, "") {
		s.put(system, "actor_country_found", oneIf(slices.Contains(l.Accepted.ActorCountries, e.Subject.Country)), 1)
	}
}

// keywordEvents returns the baseline's events. A predicate gets the first kind that lists its lemma, has its ARG0 for
// an actor, is asserted, and happened at the first place that the document names.
func keywordEvents(a *schemas.Annotation, d *schemas.Events) []schemas.Event {
	var place *schemas.Place
	if i := slices.IndexFunc(d.Places, func(m schemas.PlaceMention) bool { return !m.Demonym }); i >= 0 {
		place = &d.Places[i].Place
	}
	var events []schemas.Event
	for _, p := range a.Predicates {
		lemma := lexicon.Lemma(p.Roleset)
		i := slices.IndexFunc(kinds.Bundled(), func(k kinds.Kind) bool { return slices.Contains(k.Words, lemma) })
		if i < 0 {
			continue
		}
		e := schemas.Event{Span: p.Span, Kind: kinds.Bundled()[i].Name, Modality: schemas.Asserted, Place: place}
		for _, argument := range p.Arguments {
			if argument.Role == "ARG0" {
				e.Subject.Text = a.Text[argument.Start:argument.End]
			}
		}
		events = append(events, e)
	}
	return events
}
