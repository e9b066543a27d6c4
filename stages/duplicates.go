package stages

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"strings"
	"time"
	"unicode"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A sketch is a MinHash of the runs of three words in a text. Two sketches agree
// in about the share of places that the texts have of their runs in common. Each
// band of places is a key, so a copy almost surely shares one with its original.
type sketch []byte

const (
	sketchPlaces, bands, bandPlaces = 128, 32, 3
	// leastShared is met by a copy with about one word in ten changed.
	leastShared = 0.5
	// A report of the next step in a story repeats much of the last one, so from
	// so long after, a copy must have leastSharedLater.
	later, leastSharedLater = 72 * time.Hour, 0.9
	// In fewer words than this, one of them may be the whole news, so a copy must have them all.
	leastWords = 30
)

func sketchOf(text string) sketch {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	run := 3
	if len(words) == 0 {
		return nil
	} else if len(words) < leastWords {
		run = len(words)
	}
	var least [sketchPlaces]uint64
	for i := range len(words) - run + 1 {
		h := fnv.New64a()
		h.Write([]byte(strings.Join(words[i:i+run], " ")))
		// Each step of SplitMix64 stands for another hash function.
		for place, state := 0, h.Sum64(); place < sketchPlaces; place++ {
			state += 0x9e3779b97f4a7c15
			z := (state ^ state>>30) * 0xbf58476d1ce4e5b9
			z = (z ^ z>>27) * 0x94d049bb133111eb
			if z ^= z >> 31; i == 0 || z < least[place] {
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

func (s sketch) shared(o sketch) float64 {
	same := 0
	for i := 0; i+2 <= min(len(s), len(o)); i += 2 {
		if bytes.Equal(s[i:i+2], o[i:i+2]) {
			same++
		}
	}
	return float64(same) / sketchPlaces
}

// apart reports whether two dates are known, and so far from each other that one is later.
func apart(a, b string) bool {
	day := func(date string) (time.Time, error) {
		return time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	}
	x, errA := day(a)
	y, errB := day(b)
	return errA == nil && errB == nil && x.Sub(y).Abs() > later
}

func (l *ledger) bandKey(s sketch, band int) []byte {
	return fmt.Appendf(nil, "%sb/%c%s", l.prefix, 'a'+band, s[2*bandPlaces*band:][:2*bandPlaces])
}

// markDuplicate sets what a document is a copy of, or else notes it as an original.
// An original stays one, even when it is corrected or retracted, since its copies are known by it.
func (l *ledger) markDuplicate(d *schemas.Document, batch *pebble.Batch, twiceInInput bool) error {
	s, key := sketchOf(d.Text), []byte(l.prefix+"k/"+d.ID)
	own, err := store.Get(l.db, key)
	if d.DuplicateOf = ""; s == nil || d.Deleted || err != nil {
		return err
	}
	if twiceInInput && own != nil && s.shared(own) < 0.05 && !l.clashed {
		l.clashed = true
		slog.Warn("a text replaces a very different one with the same id; if ids are only row numbers, name another field with --id-field", "id", d.ID)
	}
	best, tried := leastShared, map[string]bool{"": true}
	for band := 0; band < bands && own == nil; band++ {
		id, err := store.Get(l.db, l.bandKey(s, band))
		if err == nil && !tried[string(id)] {
			var other sketch
			other, err = store.Get(l.db, []byte(l.prefix+"k/"+string(id)))
			shared, date := s.shared(other), other[min(len(s), len(other)):]
			if tried[string(id)] = true; shared >= best && (shared >= leastSharedLater || !apart(d.Published, string(date))) {
				best, d.DuplicateOf = shared, string(id)
			}
		}
		if err != nil {
			return err
		}
	}
	if d.DuplicateOf != "" {
		return nil
	}
	// A band keeps only its latest original, so that no text makes a search long.
	for band := range bands {
		err = errors.Join(err, batch.Set(l.bandKey(s, band), []byte(d.ID), nil))
	}
	return errors.Join(err, batch.Set(key, append(s, d.Published...), nil))
}
