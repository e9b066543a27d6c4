package forecast

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/mine/timed"
)

// A World is what a stream has told so far. Any number of goroutines may read it, as long as none is calling
// Observe or Close.
type World struct {
	state
	// kindIndex has the place of each kind in Kinds.
	kindIndex map[string]int32
	// rulebook caches what the latest reading has worked out from the rules.
	rulebook *atomic.Pointer[rulebook]
}

// state is the part of a world that is stored.
type state struct {
	Format int `json:"format"`
	// Kinds has the kinds that the world began with, and then those that the stream has added.
	Kinds []string `json:"kinds"`
	// Stream is the history of all the news.
	Stream    history                       `json:"stream"`
	Histories map[Level]map[string]*history `json:"histories"`
	// Filings has what each recent document has added, so that a correction can take it away.
	Filings map[string]*filing `json:"filings"`
	// Forgotten is the latest day whose filings have been dropped. A document of that day or an earlier one is
	// passed over, since it may have been counted already.
	Forgotten Day `json:"forgotten"`
	// Told lists the stories that had news on each recent day. It may list others too.
	Told map[Day][]string `json:"told"`
	// Closed is the latest day that has been ended.
	Closed Day `json:"closed"`
	// Records has what the world's own settled forecasts have taught, for each of Levels.
	Records [len(Levels)]record `json:"records"`
	// Rules has the timed rules of the stream, and Mined is the day as of which they were last mined.
	Rules timed.Table `json:"rules"`
	Mined Day         `json:"mined"`
}

type filing struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Day      Day
	// Story is empty if the document is a copy.
	Story    string
	Mentions []Mention
}

const (
	worldFormat = 1
	// never is before any day, and far enough from the least Day that days can be taken from it.
	never Day = math.MinInt32 / 2
)

// NewWorld returns a world that has had no news. It forecasts the given kinds, and any other that it observes.
func NewWorld(kinds []string) *World {
	w := &World{kindIndex: map[string]int32{}, rulebook: new(atomic.Pointer[rulebook])}
	w.state = state{
		Format:    worldFormat,
		Histories: map[Level]map[string]*history{},
		Filings:   map[string]*filing{},
		Told:      map[Day][]string{},
		Forgotten: never,
		Closed:    never,
		Mined:     never,
	}
	for _, name := range kinds {
		w.enrolKind(name)
	}
	return w
}

// MarshalBinary returns the stored form of the world. Equal worlds may have different bytes.
func (w *World) MarshalBinary() ([]byte, error) {
	var b bytes.Buffer
	e := msgpack.NewEncoder(&b)
	e.SetCustomStructTag("json")
	e.UseCompactInts(true)
	err := e.Encode(&w.state)
	return b.Bytes(), err
}

// UnmarshalBinary replaces the world by one that MarshalBinary has stored.
func (w *World) UnmarshalBinary(data []byte) error {
	*w = *NewWorld(nil)
	d := msgpack.NewDecoder(bytes.NewReader(data))
	d.SetCustomStructTag("json")
	if err := d.Decode(&w.state); err != nil {
		return fmt.Errorf("read the state of the forecasts: %w", err)
	}
	if w.Format != worldFormat {
		return fmt.Errorf("the state of the forecasts has format %d, and this ensue reads %d; upgrade ensue",
			w.Format, worldFormat)
	}
	for i, name := range w.Kinds {
		w.kindIndex[name] = int32(i)
	}
	return nil
}

// enrolKind returns the index of a kind. It fails if the kind is new and the world has too many.
func (w *World) enrolKind(name string) (index int32, ok bool) {
	if index, known := w.kindIndex[name]; known {
		return index, true
	}
	if name == "" || len(w.Kinds) == mostKinds {
		return 0, false
	}
	index = int32(len(w.Kinds))
	w.kindIndex[name] = index
	w.Kinds = append(w.Kinds, name)
	return index, true
}

// AddKinds makes the world forecast the kinds that an observation has, without taking the observation in.
func (w *World) AddKinds(o *Observation) {
	for i := range o.Mentions {
		w.enrolKind(o.Mentions[i].Kind)
	}
}

// noHistory stands for the history of any scope that has had no news. It is never changed.
var noHistory history

// find returns the history of a scope for reading.
func (w *World) find(s Scope) *history {
	if h := w.Histories[s.Level][s.About]; h != nil {
		return h
	}
	return &noHistory
}

// open returns the history of a scope for writing.
func (w *World) open(s Scope) *history {
	level := w.Histories[s.Level]
	if level == nil {
		level = map[string]*history{}
		w.Histories[s.Level] = level
	}
	if level[s.About] == nil {
		level[s.About] = new(history)
	}
	return level[s.About]
}

// Survivor returns the id of the story that a story is now part of, which is its own if it has not been absorbed.
func (w *World) Survivor(story string) string {
	for {
		into := w.find(Scope{Story, story}).Into
		if into == "" {
			return story
		}
		story = into
	}
}

// Observe takes in a version of a document, in place of any version that was observed before.
func (w *World) Observe(o *Observation) {
	story := w.Survivor(o.Story)
	if old := w.Filings[o.ID]; old != nil {
		w.count(o.ID, old, -1)
		delete(w.Filings, o.ID)
	}
	if story != "" {
		for _, absorbed := range o.Merged {
			w.merge(w.Survivor(absorbed), story, max(o.Day, w.Closed+1))
		}
	}
	if story != "" && o.Situation != "" {
		w.move(w.open(Scope{Story, story}), o.Situation)
	}
	if o.Gone || o.Day <= w.Forgotten {
		return
	}
	f := &filing{Day: o.Day}
	if !o.Copy {
		f.Story = story
		f.Mentions = o.Mentions
	}
	w.Filings[o.ID] = f
	w.count(o.ID, f, 1)
	if f.Story != "" {
		h := w.open(Scope{Story, story})
		h.addNote(note{Document: o.ID, Day: o.Day, Countries: countriesOf(o.Mentions), Text: o.Text})
		w.Told[o.Day] = append(w.Told[o.Day], story)
	}
}

// countriesOf returns the first few countries of some mentions.
func countriesOf(mentions []Mention) (countries []string) {
	for _, m := range mentions {
		if m.Country != "" && len(countries) < mostCountries && !slices.Contains(countries, m.Country) {
			countries = append(countries, m.Country)
		}
	}
	return countries
}

// count adds a document to all the histories that it bears on if the sign is 1, and takes it out if the sign is -1.
func (w *World) count(document string, f *filing, sign int32) {
	ofStory := w.lineage(f.Story)
	touched := map[*history]bool{&w.Stream: true}
	for _, h := range ofStory {
		touched[h] = true
	}
	for i := range f.Mentions {
		m := &f.Mentions[i]
		kind, ok := w.enrolKind(m.Kind)
		if !ok || m.Stance >= stances {
			continue
		}
		counted := mark{Day: f.Day, Kind: kind}
		counted.Counts[m.Stance] = 1
		announced := plan{Document: document, Sentence: m.Sentence, Kind: kind, Day: f.Day, From: m.From, To: m.To}
		w.Stream.addMark(counted, sign)
		for _, h := range slices.Concat(ofStory, w.historiesOf(m)) {
			touched[h] = true
			h.addMark(counted, sign)
			if sign > 0 && m.Stance == Expected && m.To != 0 {
				h.addPlan(announced)
			}
		}
		for _, h := range w.countActors(m, counted, sign) {
			touched[h] = true
		}
	}
	for h := range touched {
		h.addNews(f.Day, sign)
		if sign < 0 {
			h.forget(document)
		}
	}
}

// lineage returns the histories of a story, of the stories that have absorbed it since, and of their situation.
func (w *World) lineage(story string) (histories []*history) {
	for story != "" {
		h := w.open(Scope{Story, story})
		histories = append(histories, h)
		if h.Situation != "" {
			histories = append(histories, w.open(Scope{situationLevel, h.Situation}))
		}
		story = h.Into
	}
	return histories
}

// historiesOf returns the histories of a mention's country and pair.
func (w *World) historiesOf(m *Mention) (histories []*history) {
	for _, s := range m.Scopes("") {
		histories = append(histories, w.open(s))
	}
	return histories
}

// countActors counts a mention for each side of its pair, and returns the histories of those sides.
func (w *World) countActors(m *Mention, counted mark, sign int32) []*history {
	if m.Subject.ID == "" || m.Object.ID == "" || m.Subject.ID == m.Object.ID {
		return nil
	}
	sides := []*history{w.open(Scope{subjectLevel, m.Subject.ID}), w.open(Scope{objectLevel, m.Object.ID})}
	sides[0].addPartner(m.Object.ID)
	sides[1].addPartner(m.Subject.ID)
	for i, actor := range []Actor{m.Subject, m.Object} {
		sides[i].addMark(counted, sign)
		switch actor.Type {
		case "":
		case "PER":
			sides[i].Personhood += int(sign)
		default:
			sides[i].Personhood -= int(sign)
		}
	}
	return sides
}

// merge makes one story part of another. The absorbed story keeps its counts, which settle its open forecasts.
func (w *World) merge(absorbed, survivor string, day Day) {
	if absorbed == survivor || absorbed == "" {
		return
	}
	from := w.open(Scope{Story, absorbed})
	into := w.open(Scope{Story, survivor})
	situation := into.Situation
	w.move(from, "")
	into.addCounts(from, 1)
	if situation != "" {
		w.open(Scope{situationLevel, situation}).addCounts(from, 1)
	}
	for _, n := range from.Notes {
		into.addNote(n)
	}
	for _, p := range from.Plans {
		into.addPlan(p)
	}
	from.Notes = nil
	from.Plans = nil
	from.Into = survivor
	from.Absorbed = day
}

// move puts a story, with its counts, in a situation or in none.
func (w *World) move(story *history, situation string) {
	if story.Situation == situation {
		return
	}
	if story.Situation != "" {
		w.open(Scope{situationLevel, story.Situation}).addCounts(story, -1)
	}
	story.Situation = situation
	if situation != "" {
		w.open(Scope{situationLevel, situation}).addCounts(story, 1)
	}
}
