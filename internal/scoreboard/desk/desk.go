package desk

import (
	"errors"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"

	"ensue/infer/forecast"
	"ensue/internal/store"
	"ensue/schemas"
)

// entriesAtOnce bounds the entries of one call of Advance, so that whoever waits for the desk does not wait long.
const entriesAtOnce = 256

// ErrExpired is the error for a day whose news has been dropped.
var ErrExpired = errors.New("the news of that day has been pruned or has expired; ask for a later day")

// Options say which forecasts are made.
type Options struct {
	// Days is the horizon.
	Days int
	// From is the first day as of which any forecast is made. The news before it is only read.
	From forecast.Day
	// OnlyScored leaves out the outlooks that only keep a scope current.
	OnlyScored bool
}

// A Desk is for one goroutine at a time, but File may be called beside it.
type Desk struct {
	Options
	db    *pebble.DB
	model *forecast.Forecaster
	// stream is nil until it is first needed, since it is slow to load.
	stream *stream

	// ahead is a copy of the stream that has gone on to today, or nil. Passed has its scored outlooks on the way.
	ahead  *stream
	passed []*schemas.Outlook
	// past is the stream as of the earlier day that was last asked for, or nil.
	past *stream
	// pastIsFinal says that its day had closed, so that no later entry changes it.
	pastIsFinal bool

	labels []label
	// work is the time that the entries since the last checkpoint have taken.
	work, checkpointCost time.Duration
	// thrift makes checkpoints so many times rarer, where they serve only a restart.
	thrift time.Duration
}

// Tune suits a database to a desk. Each flush overlaps every file, since it has keys of every kind, so large flushes
// keep down the merging, and filters spare most reads.
func Tune(o *pebble.Options) {
	store.DropJournals(o)
	o.MemTableSize = 16 << 20
	o.CacheSize = 56 << 20
	o.L0CompactionThreshold = 8
	o.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
}

// Open returns the desk in a database.
func Open(db *pebble.DB, model *forecast.Forecaster, o Options) (*Desk, error) {
	d := &Desk{Options: o, db: db, model: model, thrift: 1}
	return d, d.loadLabels()
}

// SetModel has another model make the forecasts from now on.
func (d *Desk) SetModel(model *forecast.Forecaster) {
	d.model = model
	d.ahead = nil
	d.past = nil
}

// rewind goes back to the checkpoint with an index.
func (d *Desk) rewind(i int) (err error) {
	d.stream, err = d.restore(d.labels[i])
	d.ahead = nil
	d.work = 0
	return err
}

func (d *Desk) load() error {
	if d.stream != nil {
		return nil
	}
	return d.rewind(len(d.labels) - 1)
}

// Advance takes some of the entries that are ready, and reports whether there may be more.
func (d *Desk) Advance() (more bool, err error) { return d.advance(nil) }

// advance is Advance with a function that is called as each day is about to close.
func (d *Desk) advance(closing func(*stream)) (more bool, err error) {
	if err := d.load(); err != nil {
		return false, err
	}
	start := time.Now()
	taken := 0
	err = d.eachEntry(d.stream.Sequence, func(e *entry) bool {
		d.take(e, closing)
		taken++
		return taken < entriesAtOnce
	})
	if err != nil || taken == 0 {
		return false, err
	}
	d.work += time.Since(start)
	return taken == entriesAtOnce, d.checkpointIfDue()
}

func (d *Desk) take(e *entry, closing func(*stream)) {
	s := d.stream
	open := s.Open
	clock, replaced := s.take(e)
	s.advance(d.model, clock, closing)
	if d.ahead == nil {
		return
	}
	// The copy stays what the stream will be only as long as the news is of no earlier day.
	if o := e.Observation; s.Open != open || replaced || o.Gone || o.Day < d.ahead.Open {
		d.ahead = nil
		return
	}
	d.ahead.take(e)
}

// Today returns the day of the latest news that the desk has taken, or Never. One stray date does not move it.
func (d *Desk) Today() forecast.Day {
	if d.stream == nil {
		return Never
	}
	return d.stream.today()
}

// Taken returns the number of the last entry that the desk has taken.
func (d *Desk) Taken() int64 {
	if d.stream == nil {
		return 0
	}
	return d.stream.Sequence
}

// FirstOpen returns the first day that has not closed, or Never.
func (d *Desk) FirstOpen() forecast.Day {
	if d.stream == nil {
		return Never
	}
	return d.stream.Open
}

// now returns the stream as it will be when today is open, if no more news comes.
func (d *Desk) now() (s *stream, err error) {
	if err := d.load(); err != nil {
		return nil, err
	}
	today := d.stream.today()
	if d.ahead == nil {
		d.passed = nil
		if today == d.stream.Open {
			return d.stream, nil
		}
		ahead, err := d.copyStream()
		if err != nil {
			return nil, err
		}
		d.ahead = ahead
	}
	d.ahead.advance(d.model, today, func(s *stream) {
		d.passed = append(d.passed, d.outlooks(s, func(_ forecast.Scope, scored bool) bool { return scored })...)
	})
	return d.ahead, nil
}

// Drafts returns the scored outlooks of the days that have not closed, as they will be if no more news comes.
func (d *Desk) Drafts() ([]*schemas.Outlook, error) {
	s, err := d.now()
	if err != nil {
		return nil, err
	}
	drafts := d.outlooks(s, func(_ forecast.Scope, scored bool) bool { return scored })
	return append(d.passed[:len(d.passed):len(d.passed)], drafts...), nil
}

// PassedDrafts is like Drafts, but leaves out today, and costs next to nothing once it has been called.
func (d *Desk) PassedDrafts() ([]*schemas.Outlook, error) {
	_, err := d.now()
	return d.passed, err
}

// A Moment is what the stream had told by the end of one day. It is valid until the desk is next called.
type Moment struct {
	Model *forecast.Forecaster
	// World must only be read.
	World *forecast.World
	// Day is Never if the stream has had no news.
	Day forecast.Day
}

// At returns the moment of a day, or that of today if the day is later.
func (d *Desk) At(day forecast.Day) (Moment, error) {
	if err := d.load(); err != nil {
		return Moment{}, err
	}
	at := d.earlier
	if day >= d.stream.today() {
		at = func(forecast.Day) (*stream, error) { return d.now() }
	}
	s, err := at(day)
	if err != nil {
		return Moment{}, err
	}
	return Moment{Model: d.model, World: s.World, Day: s.Open}, nil
}

// earlier returns the stream as it was, or will be, when a day before today closes.
func (d *Desk) earlier(day forecast.Day) (*stream, error) {
	if s := d.past; s != nil && s.Open == day && (d.pastIsFinal || s.Sequence == d.stream.Sequence) {
		return s, nil
	}
	closed := day < d.stream.Open
	var s *stream
	var err error
	if closed {
		s, err = d.replay(day)
	} else {
		s, err = d.copyStream()
	}
	if err != nil {
		return nil, err
	}
	s.advance(d.model, day, nil)
	d.past = s
	d.pastIsFinal = closed
	return s, nil
}

// replay returns the stream as it was when a day was about to close.
func (d *Desk) replay(day forecast.Day) (*stream, error) {
	i := d.before(day)
	if i < 0 {
		return nil, ErrExpired
	}
	s, err := d.restore(d.labels[i])
	if err != nil {
		return nil, err
	}
	err = d.eachEntry(s.Sequence, func(e *entry) bool {
		clock, _ := s.take(e)
		s.advance(d.model, min(clock, day), nil)
		return clock <= day
	})
	return s, err
}
