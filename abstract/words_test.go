package abstract_test

import (
	"fmt"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/schemas"
)

// printWords prints "lemma: name, name" for each event, with the names of its subject and its object.
func printWords(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		names := strings.Trim(e.Subject.Name+", "+e.Object.Name, ", ")
		fmt.Fprintln(&b, strings.TrimSpace(e.Lemma+": "+names))
	}
	return b.String()
}

func TestWordsAreReadAsMeantAndOffsetsCountTheBytesWritten(t *testing.T) {
	a := openAnnotator(t)
	for _, c := range []struct{ text, written, lemma, object string }{
		{"The river \ufb02ooded the o\ufb03ce.", "\ufb02ooded", "flood", "the office"},
		{"Police ar\u00adrested the may\u00ador.", "ar\u00adrested", "arrest", "the mayor"},
		{"\u200ePolice ar\u200brested Jose\u0301 Mun\u0303oz.", "ar\u200brested", "arrest", "José Muñoz"},
		{"Police ar-\r\nrested Ivo Bran-\ndt.", "ar-\r\nrested", "arrest", "Ivo Brandt"},
		{"Police rece-\nived an im-\nmense parcel.", "rece-\nived", "receive", "an immense parcel"},
		{"Troops de\u00ad\nstroyed a rebel-\nheld town.", "de\u00ad\nstroyed", "destroy", "a rebel-held town"},
	} {
		d, err := abstract.Events(annotate(t, a, c.text))
		if err != nil || len(d.Events) != 1 {
			t.Fatalf("%q gave %+v, %v; want one event", c.text, d, err)
		}
		e := d.Events[0]
		if c.text[e.Start:e.End] != c.written || e.Lemma != c.lemma || e.Object.Text != c.object {
			t.Errorf("%q gave %q from %q, of %q", c.text, e.Lemma, c.text[e.Start:e.End], e.Object.Text)
		}
	}
}
