package input

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// mostBare is the limit on the events of a record that has no sentences.
const mostBare = 5000

// A bareEvent is one as another program may give it.
type bareEvent struct {
	Lemma, Roleset, Predicate, Frame, Modality string
	Negated                                    bool
	Subject, Object                            bareSlot
}

// A bareSlot may be given as only its words.
type bareSlot schemas.Slot

func (s *bareSlot) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &s.Text) == nil {
		return nil
	}
	return json.Unmarshal(raw, (*schemas.Slot)(s))
}

// hasSentences tells a whole record of events from bare ones.
func (o object) hasSentences() bool {
	return bytes.HasPrefix(bytes.TrimLeft(o["sentences"], "["+spaces), []byte("{")) || o["version"] != nil && o["sentences"] != nil
}

// parseBare reads events that come with no sentences, and makes a sentence of each. About has their id, title, date and story.
func parseBare(raw json.RawMessage, about *schemas.Document) Record {
	var given []bareEvent
	if !about.Deleted && (json.Unmarshal(raw, &given) != nil || len(given) == 0) {
		return Record{Err: errors.New(`"events" must be a list like [{"lemma": "arrest", "subject": "police", "object": "the captain"}]`)}
	} else if len(given) > mostBare {
		return Record{Err: fmt.Errorf("there are %d events and the limit is %d; split them", len(given), mostBare)}
	}
	d := &schemas.Events{
		Header: about.Header, Title: about.Title, URL: about.URL, Published: about.Published, Story: about.Story,
		Events: []schemas.Event{}, Links: []schemas.Link{}, Sentences: []schemas.Gist{},
	}
	entities, at := map[string]int{}, 0
	for i, g := range given {
		e, err := g.event(entities)
		if err != nil {
			return Record{Err: fmt.Errorf("event %d: %w", i+1, err)}
		}
		s := sentenceOf(&e, at)
		e.Sentence, at = i, s.End+1
		d.Events, d.Sentences = append(d.Events, e), append(d.Sentences, s)
	}
	content, _ := json.Marshal([]any{d.Title, d.Events})
	d.Hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
	about.ID = cmp.Or(d.ID, IDOf(d))
	unnamed := d.ID == ""
	d.ID = about.ID
	return Record{Events: d, Unnamed: unnamed, Err: about.Validate()}
}

// IDOf returns the id of events that were given none. The same ones may be news to another story, or on another day.
func IDOf(d *schemas.Events) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(d.Hash+d.Published+d.Story)))
}

func (g bareEvent) event(entities map[string]int) (e schemas.Event, err error) {
	predicate, negated := strings.CutSuffix(strings.Join(strings.Fields(strings.ToLower(cmp.Or(g.Roleset, g.Predicate, g.Lemma))), "_"), lexicon.Not)
	if e.Lemma = lexicon.Lemma(predicate); e.Lemma == predicate {
		predicate += ".01"
	}
	e.Negated = negated || g.Negated || g.Modality == schemas.Negated
	e.Roleset, e.Predicate, e.Frame, e.Modality, e.Sentiment, e.Form = predicate, predicate, g.Frame, cmp.Or(g.Modality, schemas.Asserted), "NEU", "active"
	if e.Word = lexicon.Gloss(predicate); e.Negated {
		e.Predicate += lexicon.Not
		e.Modality = strings.Replace(e.Modality, schemas.Asserted, schemas.Negated, 1)
	}
	e.Subject, e.Object, e.Modifier = g.Subject.slot(entities), g.Object.slot(entities), schemas.Slot{Type: "ARG"}
	e.Unit, e.Text = e.Predicate, lexicon.Gloss(e.Predicate)
	switch e.FES = e.Pattern().String(); {
	case e.Lemma == "":
		err = errors.New(`it needs a "lemma", such as "arrest"`)
	case !slices.Contains([]string{schemas.Asserted, schemas.Negated, schemas.Possible}, e.Modality):
		err = fmt.Errorf("there is no modality %.40q; choose asserted, negated or possible", e.Modality)
	case !slices.Contains(slotTypes, e.Subject.Type) || !slices.Contains(slotTypes, e.Object.Type):
		err = fmt.Errorf("a type must be one of %s", strings.Join(slotTypes, ", "))
	case len(e.FES)+len(e.Frame)+len(e.Subject.Name)+len(e.Subject.Text)+len(e.Object.Name)+len(e.Object.Text) > schemas.MaxField:
		err = fmt.Errorf("it is past the limit of %d bytes", schemas.MaxField)
	}
	return e, err
}

var slotTypes = []string{"PER", "LOC", "ORG", "MISC", "ARG"}

// slot takes words that start and end with a capital for a name, unless a type is given.
func (g bareSlot) slot(entities map[string]int) schemas.Slot {
	words := strings.Fields(cmp.Or(g.Name, g.Text))
	if len(words) == 0 {
		return schemas.Slot{Type: "ARG"}
	}
	name, last := strings.Join(words, " "), words[len(words)-1]
	s := schemas.Slot{Name: name, Text: cmp.Or(oneLine(g.Text), name), Type: cmp.Or(strings.ToUpper(g.Type), "ARG"), Word: strings.ToLower(last)}
	if g.Type == "" && unicode.IsUpper([]rune(name)[0]) && unicode.IsUpper([]rune(last)[0]) {
		s.Type = "MISC"
	}
	if s.Entity, s.Old = entities[strings.ToLower(name)]; !s.Old {
		s.Entity = len(entities) + 1
		entities[strings.ToLower(name)] = s.Entity
	}
	return s
}

// sentenceOf writes an event out from an offset, and gives it its span there.
func sentenceOf(e *schemas.Event, start int) schemas.Gist {
	s := schemas.Gist{Span: schemas.Span{Start: start}, Words: []string{e.Lemma}}
	write := func(words string) schemas.Span {
		s.Text = strings.TrimSpace(s.Text + " " + words)
		s.End = start + len(s.Text)
		return schemas.Span{Start: s.End - len(words), End: s.End}
	}
	mention := func(slot schemas.Slot) {
		if span := write(slot.Text); slot.Type != "ARG" {
			s.Names = append(s.Names, schemas.ProperName{Name: schemas.Name{Span: span, Type: slot.Type}, Text: slot.Text})
		}
		s.Words = append(s.Words, slices.DeleteFunc(strings.Fields(strings.ToLower(slot.Name)), func(w string) bool { return slot.Type == "ARG" && w != slot.Word })...)
	}
	mention(e.Subject)
	e.Span = write(e.Text)
	mention(e.Object)
	s.Hash = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(s.Text))))
	return s
}
