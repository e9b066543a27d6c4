// Package copies finds the documents that are nearly the same text, as wire copy is.
//
// It keeps its index in the caller's database, so that the index changes in one batch with the caller's state.
package copies

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"ensue/internal/lang/text"
	"ensue/internal/store"
	"ensue/schemas"
)

// A Sketch is a MinHash of the runs of three words in a text, with two bytes for each place. Two sketches
// agree in about the share of places that the texts have of their runs in common. Each band of places is a
// key, so a copy almost surely shares a band with its original.
type Sketch []byte

const (
	sketchPlaces = 128
	placeBytes   = 2

	// leastShared is met by a copy with about one word in ten changed.
	leastShared = 0.5
	// A report of the next step in a story repeats much of the last report. So
	// if two dates are farApart, a copy must have leastSharedApart.
	farApart         = 72 * time.Hour
	leastSharedApart = 0.9
	// In fewer words than leastWords, one word may be the whole news, so a copy must have them all.
	leastWords = 30
)

// SketchOf returns the sketch of a text, or nil if the text has no words.
func SketchOf(content string) Sketch {
	words := text.Terms(content)
	if len(words) == 0 {
		return nil
	}
	run := 3
	if len(words) < leastWords {
		run = len(words)
	}
	var least [sketchPlaces]uint64
	for i := range len(words) - run + 1 {
		h := fnv.New64a()
		h.Write([]byte(strings.Join(words[i:i+run], " ")))
		// Each step of SplitMix64 stands for another hash function.
		state := h.Sum64()
		for place := range least {
			state += 0x9e3779b97f4a7c15
			z := (state ^ state>>30) * 0xbf58476d1ce4e5b9
			z = (z ^ z>>27) * 0x94d049bb133111eb
			z ^= z >> 31
			if i == 0 || z < least[place] {
				least[place] = z
			}
		}
	}
	var s Sketch
	for _, z := range least {
		s = binary.BigEndian.AppendUint16(s, uint16(z))
	}
	return s
}

// Shared returns the share of places in which two sketches agree.
func (s Sketch) Shared(other Sketch) float64 {
	same := 0
	for i := 0; i+placeBytes <= min(len(s), len(other)); i += placeBytes {
		if bytes.Equal(s[i:i+placeBytes], other[i:i+placeBytes]) {
			same++
		}
	}
	return float64(same) / sketchPlaces
}

// apart reports whether two dates are both known, and far from each other.
func apart(a, b string) bool {
	day := func(date string) (time.Time, error) {
		return time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	}
	first, firstErr := day(a)
	second, secondErr := day(b)
	return firstErr == nil && secondErr == nil && first.Sub(second).Abs() > farApart
}

// An Index finds originals by their sketches. A prefix starts each of its keys, which go on with
//
//	k/ID    the sketch and then the date of a document
//	b/BAND  the id of the latest document to be added with that band in its sketch
type Index struct {
	prefix            string
	bands, bandPlaces int
}

// NewIndex returns the index under a prefix.
func NewIndex(prefix string) Index { return Index{prefix: prefix, bands: 32, bandPlaces: 3} }

// NewQuickIndex returns an index that reads and writes half as many keys, and finds a copy as often. Its bands are
// shorter, so it has more sketches to compare where texts follow a template. It cannot read the keys of NewIndex.
func NewQuickIndex(prefix string) Index { return Index{prefix: prefix, bands: 16, bandPlaces: 2} }

func (x Index) sketchKey(id string) []byte { return []byte(x.prefix + "k/" + id) }

func (x Index) bandKey(s Sketch, band int) []byte {
	size := placeBytes * x.bandPlaces
	return fmt.Appendf(nil, "%sb/%c%s", x.prefix, 'a'+band, s[size*band:][:size])
}

// Valid reports whether a sketch has the length that SketchOf gives.
func (s Sketch) Valid() bool { return len(s) == sketchPlaces*placeBytes }

// Get returns the sketch that was added under an id, or nil.
func (x Index) Get(r *store.Reader, id string) Sketch {
	stored := r.Bytes(x.sketchKey(id))
	return stored[:min(len(stored), sketchPlaces*placeBytes)]
}

// Add lists a valid sketch under an id, with its document's date.
func (x Index) Add(b *store.Batch, id string, s Sketch, published string) {
	// A band keeps only its latest original, so that no text makes a search long.
	for band := range x.bands {
		b.Set(x.bandKey(s, band), []byte(id))
	}
	b.Set(x.sketchKey(id), slices.Concat(s, []byte(published)))
}

// Find returns the id of the document that a valid sketch is most like, or "" if it is a copy of none.
func (x Index) Find(r *store.Reader, s Sketch, published string) (original string) {
	best := leastShared
	tried := map[string]bool{"": true}
	for band := range x.bands {
		id := string(r.Bytes(x.bandKey(s, band)))
		if tried[id] {
			continue
		}
		tried[id] = true
		stored := r.Bytes(x.sketchKey(id))
		date := string(stored[min(len(s), len(stored)):])
		shared := s.Shared(stored)
		if shared >= best && (shared >= leastSharedApart || !apart(published, date)) {
			best, original = shared, id
		}
	}
	return original
}

// SketchOfEvents returns the sketch of the sentences that a record of events has, or nil if they have no text.
// It equals the sketch of the document's own text, but for any parts that the annotator passed over.
func SketchOfEvents(d *schemas.Events) Sketch {
	var content strings.Builder
	for _, sentence := range d.Sentences {
		content.WriteString(sentence.Text)
		content.WriteByte(' ')
	}
	return SketchOf(content.String())
}
