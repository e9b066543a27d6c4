package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"ensue/internal/lang/text"
	"ensue/internal/model/atlas"
	"ensue/internal/model/dictionary"
	"ensue/internal/model/wordlist"
	"ensue/schemas"
)

// A bareEvent is an event as another program may give it, with no sentence and few of its fields.
// It has every key of a printed event, so that an event may be copied from one record to another.
type bareEvent struct {
	schemas.Event
	Subject bareSlot `json:"subject"`
	Object  bareSlot `json:"object"`
	// Modifier is only decoded.
	Modifier bareSlot    `json:"modifier"`
	Place    *barePlace  `json:"place"`
	Time     *barePeriod `json:"time"`
}

// A bareSlot is a slot that may be given either as an object or as a string of its words.
type bareSlot schemas.Slot

func (s *bareSlot) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &s.Text) == nil {
		return nil
	}
	err := decodeStrictly(raw, (*schemas.Slot)(s), "a subject or an object", "name, type, text, id and country")
	if err != nil {
		return err
	}
	s.Country, err = countryCode(s.Country)
	return err
}

// A barePlace is a place that may be given either as an object or as a string of its name.
type barePlace struct {
	ID, Name, Country string
	Lat, Lon          *float64
}

func (p *barePlace) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &p.Name) == nil {
		return nil
	}
	// The plain type has no method, so decoding it does not come back here.
	type plain barePlace
	return decodeStrictly(raw, (*plain)(p), "a place", "name, country, lat, lon and id")
}

// A barePeriod is a period that may be given either as an object or as a string of one day.
type barePeriod schemas.Period

func (p *barePeriod) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &p.From) == nil {
		p.To = p.From
		return nil
	}
	return decodeStrictly(raw, (*schemas.Period)(p), "a time", "from and to")
}

func decodeBareEvent(raw []byte) (*bareEvent, error) {
	const keys = "lemma, roleset, frame, modality, subject, object, kind, place, time, killed, injured and source"
	b := new(bareEvent)
	return b, decodeStrictly(raw, b, "an event", keys)
}

// decodeStrictly decodes an object, and refuses a key that it lacks, since a misspelt key would lose its value.
// The errors call the object what, and offer the keys.
func decodeStrictly(raw []byte, object any, what, keys string) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(object)
	if err == nil {
		return nil
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("%s has no key %.40s; its keys are %s", what, key, keys)
	}
	var wrong *json.UnmarshalTypeError
	switch {
	case !errors.As(err, &wrong):
		return err
	case wrong.Field == "":
		return fmt.Errorf("%s cannot be a JSON %.40s; write an object, whose keys are %s", what, wrong.Value, keys)
	}
	key := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
	wanted := map[string]string{"int": "a whole number", "float64": "a number", "bool": "true or false"}
	cure := cmp.Or(wanted[wrong.Type.Name()], "a string")
	return fmt.Errorf("%q cannot be a JSON %.40s; write %s", key, wrong.Value, cure)
}

var auxiliaries = text.Set("am is are was were been being has had will would did does not never to")

// lemmaOf returns the dictionary form of the first of the words that were given as a lemma.
func lemmaOf(words []string) (string, error) {
	word := words[0]
	if len(words) > 1 && auxiliaries[word] {
		return "", fmt.Errorf(`the lemma %.40q has more than a verb; give the verb alone, such as "arrest", `+
			`and a "modality" if it did not happen`, strings.Join(words, " "))
	}
	// A roleset that is given as a lemma is taken as it is.
	if strings.ContainsAny(word, ".(") {
		return word, nil
	}
	if verb, rest, ok := strings.Cut(word, "_"); ok {
		lemma, err := lemmaOf([]string{verb})
		return lemma + "_" + rest, err
	}
	english, err := dictionary.Bundled()
	if err != nil || english.Is(word, dictionary.Verb) {
		return word, err
	}
	lemmas := english.VerbLemmas(word)
	switch {
	case len(lemmas) > 0:
		return commonest(lemmas)
	case english.Is(word, dictionary.Noun|dictionary.Modifier):
		return word, nil
	}
	if nouns := english.NounLemmas(word); len(nouns) > 0 {
		return commonest(nouns)
	}
	return english.GuessVerb(word), nil
}

// commonest returns the lemma that news uses most, so that "singing" is "sing" and not "singe".
func commonest(lemmas []string) (string, error) {
	if len(lemmas) == 1 {
		return lemmas[0], nil
	}
	table, err := wordlist.Bundled()
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(table.Words, func(word string) bool { return slices.Contains(lemmas, word) }); i >= 0 {
		return table.Words[i], nil
	}
	return lemmas[0], nil
}

// kindName matches the name of a kind. It is not looked up, since a user may have kinds of their own.
var kindName = regexp.MustCompile(`^(\pL[\pL\d _-]*)?$`)

// addSetting checks the kind, place, time, toll and source of a bare event, and gives them to the event.
func (b *bareEvent) addSetting(e *schemas.Event) (err error) {
	e.Kind = strings.ToLower(oneLine(text.Plain(b.Kind)))
	e.Source = oneLine(text.Plain(b.Source))
	e.Killed, e.Injured = b.Killed, b.Injured
	switch {
	case !kindName.MatchString(e.Kind):
		return fmt.Errorf(`the kind %.40q is no name; write a word such as "airstrike"`, b.Kind)
	case e.Killed != nil && *e.Killed < 0, e.Injured != nil && *e.Injured < 0:
		return errors.New(`"killed" and "injured" cannot be below 0; leave out a toll that is not known`)
	}
	if b.Time != nil {
		e.Time, err = b.Time.period()
	}
	if b.Place != nil && err == nil {
		e.Place, err = b.Place.place()
	}
	return err
}

func (p *barePeriod) period() (*schemas.Period, error) {
	for _, day := range []string{p.From, p.To} {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return nil, fmt.Errorf(`the time has %.40q for a day; write "2026-03-04", `+
				`or {"from": "2026-03-01", "to": "2026-03-31"}`, day)
		}
	}
	if p.To < p.From {
		return nil, fmt.Errorf(`the time runs back from %s to %s; swap "from" and "to"`, p.From, p.To)
	}
	return (*schemas.Period)(p), nil
}

// place returns the place as it is given if it has a point, and otherwise looks its name up.
func (p *barePlace) place() (*schemas.Place, error) {
	const northPole, dateLine = 90, 180
	name := oneLine(text.Plain(p.Name))
	country, err := countryCode(p.Country)
	switch {
	case err != nil:
		return nil, err
	case name == "":
		return nil, errors.New(`the place needs a "name"`)
	case p.Lat == nil && p.Lon == nil:
		return findPlace(name, country, p.ID)
	case p.Lat == nil || p.Lon == nil || math.Abs(*p.Lat) > northPole || math.Abs(*p.Lon) > dateLine:
		return nil, errors.New(`the place needs both a "lat" from -90 to 90 and a "lon" from -180 to 180, or neither`)
	}
	id := cmp.Or(oneLine(p.ID), fmt.Sprintf("%g,%g", *p.Lat, *p.Lon))
	return &schemas.Place{ID: id, Name: name, Country: country, Lat: *p.Lat, Lon: *p.Lon}, nil
}

// findPlace returns the likeliest place of a name. The country and the id narrow the choice, unless they are empty.
func findPlace(name, country, id string) (*schemas.Place, error) {
	places, err := atlas.Bundled()
	if err != nil {
		return nil, err
	}
	for _, place := range places.Find(name) {
		if cmp.Or(country, place.Country) == place.Country && cmp.Or(id, place.ID) == place.ID {
			return &place, nil
		}
	}
	return nil, fmt.Errorf(`the gazetteer has no such place as %.40q; give its "name", "lat" and "lon"`,
		strings.TrimSpace(name+" "+country+" "+id))
}

// countryCode returns a code of ISO 3166 in capitals. An empty code stays empty.
func countryCode(given string) (string, error) {
	code := strings.ToUpper(given)
	switch code {
	case "", "EU":
		return code, nil
	case "UK":
		return "GB", nil
	}
	if region, err := language.ParseRegion(code); err != nil || len(code) != 2 || !region.IsCountry() {
		return "", fmt.Errorf(`there is no country %.40q; write its two letters in ISO 3166, such as "PE"`, given)
	}
	return code, nil
}
