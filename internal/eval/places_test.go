package eval_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/preprocess"
)

// markedPlace matches [NAME LAT LON].
var markedPlace = regexp.MustCompile(`\[(.+?) (\S+) (\S+?)\]`)

// asGeoVirus returns lines with marked places as the XML of GeoVirus.
func asGeoVirus(lines string) string {
	var b strings.Builder
	for line := range strings.Lines(lines) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fmt.Fprintf(&b, "<article><text>%s</text><locations>", markedPlace.ReplaceAllString(line, "$1"))
		for _, at := range markedPlace.FindAllStringIndex(line, -1) {
			start := 1 + utf8.RuneCountInString(markedPlace.ReplaceAllString(line[:at[0]], "$1"))
			const layout = "<location><name>$1</name><start>%d</start><lat>$2</lat><lon>$3</lon></location>"
			b.WriteString(markedPlace.ReplaceAllString(line[at[0]:at[1]], fmt.Sprintf(layout, start)))
		}
		b.WriteString("</locations></article>")
	}
	return "<articles>" + b.String() + "</articles>"
}

func TestPlacesKeepTheirFloor(t *testing.T) {
	lines, err := os.ReadFile("testdata/made-up-places.txt")
	if err != nil {
		t.Fatal(err)
	}
	texts, err := gold.MappedTexts(asGeoVirus(string(lines)))
	if err != nil {
		t.Fatal(err)
	}
	annotator, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
	figures, items, err := eval.Places(texts, annotator.Annotate)
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string]float64{}
	for _, f := range figures {
		scores[strings.TrimSpace(f.System+" "+f.Measure)] = f.Value
	}
	t.Log(items, scores)
	const floor, leastGain = 0.9, 0.18
	gain := scores["recall"] - scores["any_place recall"]
	if scores["recall"] < floor || scores["strict_precision"] < floor || gain < leastGain {
		t.Errorf("the scores are %v; want %v, and %v over the strongest baseline", scores, floor, leastGain)
	}
}

func TestAFileWithNoMarkedPlacesIsRefused(t *testing.T) {
	for _, content := range []string{"", "Paris", "<rss><item/></rss>", "<articles><article>"} {
		if _, err := gold.MappedTexts(content); err == nil || !strings.Contains(err.Error(), "give the XML") {
			t.Errorf("%q: got %v; want an error with the cure", content, err)
		}
	}
}
