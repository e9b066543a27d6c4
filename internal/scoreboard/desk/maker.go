package desk

import (
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/store"
	"ensue/schemas"
)

const (
	makerFormat = 1
	markKey     = "where"
	// makerThrift makes a maker's checkpoints rare, since only a restart waits for them.
	makerThrift = 8

	// Drafts wait for leastPause, and for draftShare times as long as the last drafts took. They also wait for
	// leastPause after a day has closed, so a backlog has none until its end.
	leastPause = time.Second
	draftShare = 100
)

// A Made says how far the outlooks of one part of the scopes have been written.
type Made struct {
	// Before is the first day whose final outlooks have not been written.
	Before forecast.Day `json:"before"`
	// Drafted is the number of the last entry that all the drafts have read.
	Drafted int64 `json:"drafted"`
}

// NothingMade is the Made of a part that has never been worked on.
var NothingMade = Made{Before: Never}

// A Maker makes the outlooks of a share of the scopes. Each scope is in one part, by a hash of its name.
type Maker struct {
	*Desk
	now func() time.Time

	// nextDrafts is when drafts may next be made. The last drafts had read up to the entry drafted, and drafts has
	// what they said for each scope and day.
	nextDrafts time.Time
	drafted    int64
	drafts     map[draftKey][]int
}

type draftKey struct{ id, day string }

// OpenMaker opens or makes a maker in a folder. The clock only paces the drafts.
func OpenMaker(dir string, model *forecast.Forecaster, o Options, now func() time.Time) (*Maker, error) {
	db, err := store.Open(dir, makerFormat, false, Tune)
	if err != nil {
		return nil, err
	}
	d, err := Open(db, model, o)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	d.thrift = makerThrift
	return &Maker{Desk: d, now: now}, nil
}

// Close closes the maker.
func (m *Maker) Close() error { return errors.Join(m.Rest(), m.db.Close()) }

// Mark returns the last mark that was given to Apply, or nil.
func (m *Maker) Mark() ([]byte, error) { return store.Get(m.db, []byte(markKey)) }

// Apply takes in records of the topic threads, with the caller's place among them.
func (m *Maker) Apply(records []*schemas.Events, mark []byte) error {
	return store.Update(m.db, pebble.NoSync, func(b *store.Batch) {
		File(b, records)
		b.Set([]byte(markKey), mark)
	})
}

// A Task is one step of a maker's work.
type Task struct {
	// Made has how far each part has been written, by any instance. Work updates the parts of the share.
	Made []Made
	// Share lists the parts to make.
	Share []int
	// First says that the share is new. Last says that the drafts must not be put off.
	First, Last bool
}

// partOf returns the part that a scope is in if that is in the share, and otherwise nil.
func (t *Task) partOf(s forecast.Scope) *Made {
	part := int(crc32.ChecksumIEEE([]byte(s.About)) % uint32(len(t.Made)))
	if !slices.Contains(t.Share, part) {
		return nil
	}
	return &t.Made[part]
}

// Work returns some of the outlooks that are to be written, and whether there may be more.
func (m *Maker) Work(t *Task) (out []*schemas.Outlook, more bool, err error) {
	if t.First {
		if err := m.takeOver(t); err != nil {
			return nil, false, err
		}
	}
	// The caller has written what Made counts, but not yet what this call returns.
	if err := m.dropMade(t.Made); err != nil {
		return nil, false, err
	}
	more, err = m.advance(func(s *stream) {
		m.nextDrafts = m.now().Add(leastPause)
		if !slices.ContainsFunc(t.Share, func(part int) bool { return t.Made[part].Before <= s.Open }) {
			return
		}
		out = append(out, m.outlooks(s, func(scope forecast.Scope, _ bool) bool {
			made := t.partOf(scope)
			return made != nil && made.Before <= s.Open
		})...)
	})
	if err != nil {
		return nil, false, err
	}
	for _, part := range t.Share {
		t.Made[part].Before = max(t.Made[part].Before, m.stream.Open)
	}
	if more || m.OnlyScored {
		return out, more, nil
	}
	drafts, err := m.draft(t)
	return append(out, drafts...), false, err
}

// takeOver goes back far enough to make all that the parts of a new share lack.
func (m *Maker) takeOver(t *Task) error {
	m.drafts = nil
	m.drafted = 0
	earliest := forecast.Day(math.MaxInt32)
	for _, part := range t.Share {
		earliest = min(earliest, t.Made[part].Before)
	}
	if m.stream != nil && m.stream.Open <= earliest {
		return nil
	}
	return m.rewind(max(0, m.before(earliest)))
}

// dropMade drops the checkpoints and the entries that no part needs, whoever has it.
func (m *Maker) dropMade(made []Made) error {
	earliest := forecast.Day(math.MaxInt32)
	for _, part := range made {
		earliest = min(earliest, part.Before)
	}
	return m.dropBefore(m.before(earliest))
}

// draft returns the outlooks of the open days that have changed, if it is time for them.
func (m *Maker) draft(t *Task) ([]*schemas.Outlook, error) {
	sequence := m.stream.Sequence
	behind := slices.ContainsFunc(t.Share, func(part int) bool { return t.Made[part].Drafted < sequence })
	start := m.now()
	due := m.drafted < sequence && !start.Before(m.nextDrafts)
	if !behind || !due && !t.Last {
		return nil, nil
	}
	drafts, err := m.openOutlooks(t)
	if err != nil {
		return nil, err
	}
	drafts = m.changed(drafts, t.Last)
	m.drafted = sequence
	m.nextDrafts = m.now().Add(max(leastPause, draftShare*m.now().Sub(start)))
	if t.Last {
		for _, part := range t.Share {
			t.Made[part].Drafted = sequence
		}
	}
	return drafts, nil
}

// openOutlooks returns the share's outlooks of the days that have not closed.
func (m *Maker) openOutlooks(t *Task) (out []*schemas.Outlook, err error) {
	add := func(s *stream) {
		out = append(out, m.outlooks(s, func(scope forecast.Scope, _ bool) bool { return t.partOf(scope) != nil })...)
	}
	s := m.stream
	if today := s.today(); today != s.Open {
		s, err = m.copyStream()
		if err != nil {
			return nil, err
		}
		s.advance(m.model, today, add)
	}
	add(s)
	return out, nil
}

// changed marks some outlooks as drafts, and returns those that differ from the last drafts. Unless exact is set, an
// outlook must differ by a point or more, since any news moves every scope a little.
func (m *Maker) changed(outlooks []*schemas.Outlook, exact bool) (out []*schemas.Outlook) {
	const point = schemas.Certain / 100
	near := func(a, b int) bool { return a == b || !exact && max(a-b, b-a) < point }
	said := map[draftKey][]int{}
	for _, o := range outlooks {
		key := draftKey{id: o.ID, day: o.AsOf}
		said[key] = m.drafts[key]
		if slices.EqualFunc(said[key], o.Probability, near) {
			continue
		}
		said[key] = o.Probability
		o.Draft = true
		// A topic that is compacted must keep the final outlook apart from its drafts.
		o.Hash = "draft"
		out = append(out, o)
	}
	m.drafts = said
	return out
}
