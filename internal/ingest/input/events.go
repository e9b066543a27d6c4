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
	"unicode/utf8"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// mostBareEvents limits the events of a record that has no sentences.
const mostBareEvents = 5000

// plainType is the type of a slot that is empty, or whose words are not a name.
const plainType = "ARG"

var (
	slotTypes  = []string{"PER", "LOC", "ORG", "MISC", plainType}
	modalities = []string{schemas.Asserted, schemas.Negated, schemas.Possible}

	errNoEventList = errors.New(`"events" must be a list like ` +
		`[{"lemma": "arrest", "subject": "police", "object": "the captain"}]`)
)

// hasSentences reports whether an object is a whole record of events, and not a list of bare events.
func (o object) hasSentences() bool {
	sentences := o["sentences"]
	if sentences != nil && o["version"] != nil {
		return true
	}
	return bytes.HasPrefix(bytes.TrimLeft(sentences, "["+spaces), []byte("{"))
}

// parseBare reads a list of bare events, and makes up a sentence for each event.
// The document about them gives their id, title, date and story.
func parseBare(raw json.RawMessage, about *schemas.Document) Record {
	var given []json.RawMessage
	if !about.Deleted {
		if err := json.Unmarshal(raw, &given); err != nil || len(given) == 0 {
			return Record{Err: errNoEventList}
		}
	}
	if len(given) > mostBareEvents {
		return Record{Err: fmt.Errorf("there are %d events and the limit is %d; split them",
			len(given), mostBareEvents)}
	}
	d := &schemas.Events{
		Header:    about.Header,
		Title:     about.Title,
		URL:       about.URL,
		Published: about.Published,
		Story:     about.Story,
		Events:    []schemas.Event{},
		Links:     []schemas.Link{},
		Sentences: []schemas.Gist{},
	}
	entities := map[string]int{}
	offset := 0
	for i, raw := range given {
		e, err := parseBareEvent(raw, entities)
		if err != nil {
			return Record{Err: fmt.Errorf("event %d: %w", i+1, err)}
		}
		e.Sentence = i
		sentence := sentenceOf(&e, offset)
		offset = sentence.End + 1
		d.Events = append(d.Events, e)
		d.Sentences = append(d.Sentences, sentence)
	}
	content, _ := json.Marshal([]any{d.Title, d.Events})
	d.Hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
	unnamed := d.ID == ""
	if unnamed {
		d.ID = IDOf(d)
		about.ID = d.ID
	}
	return Record{Events: d, Unnamed: unnamed, Err: about.Validate()}
}

// IDOf returns the id of events that were given no id. It depends on the date and the story as well as
// on the content, since the same events may be news on another day, or to another story.
func IDOf(d *schemas.Events) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(d.Hash+d.Published+d.Story)))
}

// parseBareEvent reads a bare event, and fills in all that it leaves out. Entities has the number of each name
// that the record has had so far, and gains the names of this event.
func parseBareEvent(raw json.RawMessage, entities map[string]int) (schemas.Event, error) {
	b, err := decodeBareEvent(raw)
	if err != nil {
		return schemas.Event{}, err
	}
	sense := cmp.Or(b.Roleset, b.Predicate)
	words := strings.Fields(strings.ToLower(text.Plain(cmp.Or(sense, b.Lemma))))
	if sense == "" && len(words) > 0 {
		words[0], err = lemmaOf(words)
		if err != nil {
			return schemas.Event{}, err
		}
	}
	roleset, negated := strings.CutSuffix(strings.Join(words, "_"), lexicon.Not)
	lemma := lexicon.Lemma(roleset)
	// A word that comes with no sense has its first sense.
	if lemma == roleset {
		roleset += ".01"
	}
	e := schemas.Event{
		Lemma:     lemma,
		Roleset:   roleset,
		Predicate: roleset,
		Word:      lexicon.Gloss(roleset),
		Frame:     b.Frame,
		Modality:  cmp.Or(b.Modality, schemas.Asserted),
		Negated:   negated || b.Negated || b.Modality == schemas.Negated,
		Sentiment: "NEU",
		Form:      "active",
		Subject:   b.Subject.slot(entities),
		Object:    b.Object.slot(entities),
		Modifier:  schemas.Slot{Type: plainType},
	}
	if e.Negated {
		e.Predicate += lexicon.Not
		e.Modality = strings.Replace(e.Modality, schemas.Asserted, schemas.Negated, 1)
	}
	e.Unit = e.Predicate
	e.Text = lexicon.Gloss(e.Predicate)
	e.FES = e.Pattern().String()
	if err := b.addSetting(&e); err != nil {
		return e, err
	}
	return e, checkBareEvent(&e)
}

func checkBareEvent(e *schemas.Event) error {
	size := len(e.FES) + len(e.Frame)
	size += len(e.Subject.Name) + len(e.Subject.Text)
	size += len(e.Object.Name) + len(e.Object.Text)
	size += len(e.Subject.ID) + len(e.Object.ID) + len(e.Kind) + len(e.Source)
	if e.Place != nil {
		size += len(e.Place.ID) + len(e.Place.Name)
	}
	switch {
	case e.Lemma == "":
		return errors.New(`it needs a "lemma", such as "arrest"`)
	case !slices.Contains(modalities, e.Modality):
		return fmt.Errorf("there is no modality %.40q; choose asserted, negated or possible", e.Modality)
	case !slices.Contains(slotTypes, e.Subject.Type) || !slices.Contains(slotTypes, e.Object.Type):
		return fmt.Errorf("a type must be one of %s", strings.Join(slotTypes, ", "))
	case size > schemas.MaxField:
		return fmt.Errorf("it is past the limit of %d bytes", schemas.MaxField)
	}
	return nil
}

// slot fills in a bare slot. If it has no type, it is taken for a name when its first and last words have capitals.
func (s bareSlot) slot(entities map[string]int) schemas.Slot {
	words := strings.Fields(text.Plain(cmp.Or(s.Name, s.Text)))
	if len(words) == 0 {
		return schemas.Slot{Type: plainType, ID: oneLine(text.Plain(s.ID)), Country: s.Country}
	}
	name := strings.Join(words, " ")
	first, last := words[0], words[len(words)-1]
	slot := schemas.Slot{
		Name:    name,
		Text:    cmp.Or(oneLine(text.Plain(s.Text)), name),
		Type:    cmp.Or(strings.ToUpper(s.Type), plainType),
		Word:    strings.ToLower(last),
		ID:      oneLine(text.Plain(s.ID)),
		Country: s.Country,
	}
	if s.Type == "" && isCapitalised(first) && isCapitalised(last) {
		slot.Type = "MISC"
	}
	key := strings.ToLower(name)
	slot.Entity, slot.Old = entities[key]
	if !slot.Old {
		slot.Entity = len(entities) + 1
		entities[key] = slot.Entity
	}
	return slot
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// sentenceOf writes an event out as a sentence that starts at an offset, and sets the event's span in it.
func sentenceOf(e *schemas.Event, start int) schemas.Gist {
	s := schemas.Gist{Span: schemas.Span{Start: start}, Words: []string{e.Lemma}}
	write := func(words string) schemas.Span {
		s.Text = strings.TrimSpace(s.Text + " " + words)
		s.End = start + len(s.Text)
		return schemas.Span{Start: s.End - len(words), End: s.End}
	}
	writeSlot := func(slot schemas.Slot) {
		span := write(slot.Text)
		isName := slot.Type != plainType
		if isName {
			name := schemas.Name{Span: span, Type: slot.Type}
			s.Names = append(s.Names, schemas.ProperName{Name: name, Text: slot.Text})
		}
		// Every word of a name counts among the sentence's words, but only the head of any other phrase does.
		for word := range strings.FieldsSeq(strings.ToLower(slot.Name)) {
			if isName || word == slot.Word {
				s.Words = append(s.Words, word)
			}
		}
	}
	writeSlot(e.Subject)
	e.Span = write(e.Text)
	writeSlot(e.Object)
	s.Hash = fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(s.Text))))
	return s
}
