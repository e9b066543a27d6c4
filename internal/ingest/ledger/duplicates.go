package ledger

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"log/slog"
	"strings"
	"time"

	"ensue/internal/lang/text"
	"ensue/internal/store"
	"ensue/schemas"
)

// A sketch is a MinHash of the runs of three words in a text, with two bytes for each place. Two sketches
// agree in about the share of places that the texts have of their runs in common. Each band of places is a
// key, so a copy almost surely shares a band with its original.
type sketch []byte

const (
	sketchPlaces = 128
	placeBytes   = 2
	bands        = 32
	bandPlaces   = 3

	// leastShared is met by a copy with about one word in ten changed.
	leastShared = 0.5
	// A report of the next step in a story repeats much of the last report. So
	// if two dates are farApart, a copy must have leastSharedApart.
	farApart         = 72 * time.Hour
	leastSharedApart = 0.9
	// In fewer words than leastWords, one word may be the whole news, so a copy must have them all.
	leastWords = 30
	// Two versions of an id that share less than unrelated are likely to be different articles.
	unrelated = 0.05
)

// sketchOf returns the sketch of a text, or nil if the text has no words.
func sketchOf(content string) sketch {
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
	var s sketch
	for _, z := range least {
		s = binary.BigEndian.AppendUint16(s, uint16(z))
	}
	return s
}

// shared returns the share of places in which two sketches agree.
func (s sketch) shared(other sketch) float64 {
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

func (l *Ledger) bandKey(s sketch, band int) []byte {
	const size = placeBytes * bandPlaces
	return fmt.Appendf(l.key(bandPrefix), "%c%s", 'a'+band, s[size*band:][:size])
}

// markDuplicate sets what a document is a copy of, or else notes the document as an original. An original
// stays an original when it is corrected or retracted, since its copies are known by it.
func (l *Ledger) markDuplicate(b *store.Batch, d *schemas.Document, twiceInInput bool) {
	d.DuplicateOf = ""
	s := sketchOf(d.Text)
	if s == nil || d.Deleted {
		return
	}
	key := l.key(sketchPrefix + d.ID)
	own := b.Bytes(key)
	switch {
	case own == nil:
		d.DuplicateOf = l.findOriginal(&b.Reader, s, d.Published)
	case twiceInInput && s.shared(own) < unrelated && !l.clashed:
		l.clashed = true
		slog.Warn("a text replaces a very different one with the same id; "+
			"if ids are only row numbers, name another field with --id-field", "id", d.ID)
	}
	if d.DuplicateOf != "" {
		return
	}
	// A band keeps only its latest original, so that no text makes a search long.
	for band := range bands {
		b.Set(l.bandKey(s, band), []byte(d.ID))
	}
	b.Set(key, append(s, d.Published...))
}

// findOriginal returns the id of the original that a sketch is most like, or "" if it is like none.
func (l *Ledger) findOriginal(r *store.Reader, s sketch, published string) (original string) {
	best := leastShared
	tried := map[string]bool{"": true}
	for band := range bands {
		id := string(r.Bytes(l.bandKey(s, band)))
		if tried[id] {
			continue
		}
		tried[id] = true
		// The stored value is a sketch and then a date.
		stored := r.Bytes(l.key(sketchPrefix + id))
		date := string(stored[min(len(s), len(stored)):])
		shared := s.shared(stored)
		if shared >= best && (shared >= leastSharedApart || !apart(published, date)) {
			best, original = shared, id
		}
	}
	return original
}
