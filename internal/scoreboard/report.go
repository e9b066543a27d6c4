package scoreboard

import (
	"time"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// scored is how many events of a forecast count.
const scored = 10

// A Report is what judging needs of one document of a story. The document's events and its
// forecast may come in either order.
type Report struct {
	// Joined is the document's place in its story, as schemas.Thread gives it.
	Joined int64

	// Read says that SetEvents has filled in the fields from Header to Facts.
	Read   bool
	Header schemas.Header
	// Time is the document's date and Expires is the end of its forecast, in seconds since 1970.
	Time, Expires int64
	Sentences     int
	// Facts has the asserted events, by lemma.
	Facts map[string][]Fact

	// Forecast is nil until a forecast has come. It may be for another version of the document.
	Forecast *Forecast
}

// A Fact is an event that a document asserts.
type Fact struct {
	Sentence        int
	Subject, Object schemas.Slot
}

// A Forecast has the events that a model expected after a document.
type Forecast struct {
	// Header names the version of the document that the forecast was made from.
	Header schemas.Header
	Model  string
	Next   []schemas.Expectation
	// Baseline has as many lemmas as Next has events.
	Baseline  []string
	Scenarios []schemas.Scenario
}

// SetEvents fills in the report from a threaded document.
func (r *Report) SetEvents(d *schemas.Events) {
	r.Read = true
	r.Header = d.Header
	r.Time = seconds(d.Thread.Time)
	r.Expires = seconds(d.Thread.Expires)
	r.Sentences = len(d.Sentences)
	r.Facts = map[string][]Fact{}
	for _, e := range d.Events {
		if e.Modality == schemas.Asserted && !lexicon.Stop(e.Lemma) {
			fact := Fact{Sentence: e.Sentence, Subject: brief(e.Subject), Object: brief(e.Object)}
			r.Facts[e.Lemma] = append(r.Facts[e.Lemma], fact)
		}
	}
}

func seconds(stamp string) int64 {
	t, _ := time.Parse(time.RFC3339, stamp)
	return t.Unix()
}

// brief returns only the parts of a slot that identify its entity. A clause has no entity.
func brief(s schemas.Slot) schemas.Slot {
	if s.Kind == "clause" {
		return schemas.Slot{}
	}
	return schemas.Slot{Text: s.Text, Name: s.Name, Type: s.Type, Word: s.Word}
}

// SetForecast keeps the part of a prediction's forecast that is scored. The prediction must have a forecast.
func (r *Report) SetForecast(p *schemas.Prediction) {
	f := &Forecast{Header: p.Header, Model: p.Model, Scenarios: p.Scenarios}
	count := min(scored, len(p.Forecast.Next), len(p.Forecast.Baseline))
	for i, e := range p.Forecast.Next[:count] {
		f.Next = append(f.Next, schemas.Expectation{
			Lemma:       e.Lemma,
			Text:        e.Text,
			Probability: e.Probability,
			Subject:     e.Subject,
			Object:      e.Object,
		})
		f.Baseline = append(f.Baseline, p.Forecast.Baseline[i])
	}
	r.Forecast = f
}

// Current returns the forecast if it was made from the version of the document that has been read,
// and the document is no duplicate. Otherwise it returns nil.
func (r *Report) Current() *Forecast {
	if r.Forecast == nil || !r.Read {
		return nil
	}
	if r.Forecast.Header.Hash != r.Header.Hash || r.Header.DuplicateOf != "" {
		return nil
	}
	return r.Forecast
}
