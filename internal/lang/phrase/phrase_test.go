package phrase

import (
	"slices"
	"testing"

	"ensue/schemas"
)

func noun(id int, name, word, kind string, plural bool) schemas.Slot {
	return schemas.Slot{Text: name, Name: name, Type: "ARG", Entity: id, Word: word, Kind: kind, Plural: plural}
}

func event(predicate, word, form, text string, subject, object schemas.Slot) schemas.Event {
	return schemas.Event{
		Predicate: predicate,
		Unit:      predicate,
		Lemma:     word,
		Word:      word,
		Form:      form,
		Text:      text,
		Subject:   subject,
		Object:    object,
	}
}

func castOf(events ...schemas.Event) *Cast { return NewCast(&schemas.Events{Events: events}) }

var (
	none schemas.Slot
	they = schemas.Slot{Text: "they", Name: "they", Type: "ARG", Kind: "person"}
	roke = schemas.Slot{Text: "She", Name: "Ida Roke", Type: "PER", Old: true, Entity: 1, Word: "roke", Kind: "person"}

	passengers = noun(2, "Six passengers", "passenger", "person", true)
	ferry      = noun(3, "A car ferry", "ferry", "object", false)
	police     = noun(4, "Police", "police", "organization", true)
)

func learntBook() Book {
	const repeats = 8
	events := []schemas.Event{
		event("rescue.01", "rescue", "active", "rescued", they, passengers),
		event("sink.01", "sink", "middle", "sank", none, ferry),
		event("arrest.01", "arrest", "active", "arrested", police, roke),
		event("resign.01", "resign", "active", "resigned", roke, none),
		event("carry_out.03", "carry out", "active", "carried out", roke, noun(5, "it", "", "event", false)),
		event("steal.01", "steal", "passive", "stolen", none, noun(5, "it", "", "object", false)),
		event("attack.01", "attack", "noun", "attack", none, none),
		event("attack.01", "attack", "noun", "attack", none, none),
		event("attack.01", "attack", "noun", "attacks", none, none),
		event("violence.01", "violence", "noun", "violence", none, none),
		event("talk.01", "talk", "noun", "talks", none, none),
	}
	return Learn([]*schemas.Events{{Events: slices.Repeat(events, repeats)}}, repeats)
}

// harmlessCast is the cast of a story that tells of nothing grave.
func harmlessCast() *Cast {
	return castOf(
		event("board.01", "board", "", "", passengers, ferry),
		event("meet.03", "meet", "", "", roke, roke),
	)
}

func TestSay(t *testing.T) {
	book := learntBook()
	cast := harmlessCast()
	for predicate, want := range map[string]string{
		"rescue.01":        "someone rescues the passengers",
		"sink.01":          "the car ferry sinks",
		"sink.01(not)":     "the car ferry does not sink",
		"resign.01":        "Ida Roke resigns",
		"arrest.01":        "police arrest someone",
		"carry_out.03":     "Ida Roke carries out something",
		"steal.01":         "something is stolen",
		"talk.01":          "there are talks",
		"attack.01":        "there is an attack",
		"violence.01(not)": "there is no violence",
		"blitz.00(down)":   "someone blitzes down",
	} {
		if got := book.Say(predicate, cast, [2]int{}, false).Text; got != want {
			t.Errorf("%s: got %q, want %q", predicate, got, want)
		}
	}
}

func TestAGraveEventNamesAPersonIfTheUserOrTheTextAllows(t *testing.T) {
	book := learntBook()
	toldOfArrest := castOf(
		event("lie.08", "lie", "", "", roke, none),
		event("arrest.01", "arrest", "", "", none, roke),
	)
	for allower, got := range map[string]schemas.Event{
		"the user": book.Say("arrest.01", harmlessCast(), [2]int{}, true),
		"the text": book.Say("arrest.01", toldOfArrest, [2]int{}, false),
	} {
		if got.Text != "police arrest Ida Roke" || got.Object.Abstract() != "PER[old]" {
			t.Errorf("got %q and %s; want the name, which %s allows", got.Text, got.FES, allower)
		}
	}
}
