package scoreboard

import (
	"errors"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/store"
	"ensue/schemas"
)

const (
	format = 1
	// expiredAtOnce bounds the documents that one write expires, so that queries do not wait long.
	expiredAtOnce = 256
)

// A Board is safe for concurrent use.
type Board struct {
	db     *pebble.DB
	scores scoreCache
	// lasting says that the database is no shadow.
	lasting bool

	// mu guards the rest, and is held for the whole of a write.
	mu      sync.Mutex
	desk    *desk.Desk
	legends legends
	days    map[forecast.Day]*dayRecord
	// unsummed has the days that have cards and no sums.
	unsummed map[forecast.Day]bool
	// version grows with each change to what the board shows.
	version int64
}

// Open opens or makes the board in a folder. The model and the options are those of the stage forecast.
func Open(dir string, model *forecast.Forecaster, o desk.Options) (*Board, error) {
	db, err := store.Open(dir, format, false, desk.Tune)
	if err != nil {
		return nil, err
	}
	b := &Board{db: db, legends: legends{}, days: map[forecast.Day]*dayRecord{}, unsummed: map[forecast.Day]bool{}}
	b.lasting = !store.IsShadow(dir)
	b.desk, err = desk.Open(db, model, o)
	if err := errors.Join(err, b.load()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return b, nil
}

func (b *Board) load() error {
	r := store.NewReader(b.db)
	r.Each(store.Within(legendKind), func(_, value []byte) bool {
		var l legend
		r.Check(store.Decode(value, &l))
		b.legends.enrol(l.Model, l.Kinds)
		return true
	})
	r.Each(store.Within(dayKind), func(key, value []byte) bool {
		day, _ := cutDay(key[len(dayKind):])
		record := new(dayRecord)
		r.Check(store.Decode(value, record))
		b.days[day] = record
		if record.Days > 0 && record.Sums == nil {
			b.unsummed[day] = true
		}
		return true
	})
	return r.Err()
}

// Close closes the board. It leaves little for the next reader to do over again.
func (b *Board) Close() error {
	if !b.lasting {
		return b.db.Close()
	}
	return errors.Join(b.desk.Rest(), b.db.Flush(), b.db.Close())
}

// SetModel has another model give the odds from now on.
func (b *Board) SetModel(model *forecast.Forecaster) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.desk.SetModel(model)
	b.version++
}

// Days returns the horizon of the forecasts that are scored.
func (b *Board) Days() int { return b.desk.Days }

// HasNews reports whether the board has taken any news.
func (b *Board) HasNews() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.desk.Today() != desk.Never
}

// Marks returns the last marks that were given to ApplyThreads and to ApplyOutlooks. Either may be nil.
func (b *Board) Marks() (threads, outlooks []byte, err error) {
	r := store.NewReader(b.db)
	return r.Bytes([]byte(threadsMarkKey)), r.Bytes([]byte(outlooksMarkKey)), r.Err()
}

// A change is one write.
type change struct {
	*store.Batch
	*Board
	// touched has the days whose records must be stored.
	touched map[forecast.Day]bool
}

// write commits what fill does. The caller holds b.mu.
func (b *Board) write(fill func(*change)) error {
	// What a crash loses is read again from the topics, so the write need not wait for the disk.
	return store.Update(b.db, pebble.NoSync, func(batch *store.Batch) {
		c := &change{Batch: batch, Board: b, touched: map[forecast.Day]bool{}}
		fill(c)
		for day := range c.touched {
			key := appendDay([]byte(dayKind), day)
			if record := b.days[day]; record.Heard > 0 || record.Days > 0 {
				c.Put(key, record)
				continue
			}
			c.Delete(key)
			delete(b.days, day)
		}
	})
}

// update is write for a caller that does not hold b.mu, and that changes what the board shows.
func (b *Board) update(fill func(*change)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.version++
	return b.write(fill)
}

// ApplyThreads takes in records of the topic threads, with the caller's place among them.
func (b *Board) ApplyThreads(records []*schemas.Events, mark []byte) error {
	return b.update(func(c *change) {
		desk.File(c.Batch, records)
		for _, d := range records {
			if desk.Numbered(d) {
				c.takeDocument(d)
			}
		}
		c.Set([]byte(threadsMarkKey), mark)
	})
}

// ApplyOutlooks takes in valid records of the topic forecasts, with the caller's place among them.
func (b *Board) ApplyOutlooks(records []*schemas.Outlook, mark []byte) error {
	return b.update(func(c *change) {
		for _, o := range records {
			if o.Scored && !o.Draft {
				c.takeOutlook(o)
			}
		}
		c.Set([]byte(outlooksMarkKey), mark)
	})
}

func (c *change) takeOutlook(o *schemas.Outlook) {
	l, isNew := c.legends.enrol(o.Model, o.Kinds)
	if isNew {
		c.Put(append([]byte(legendKind), l.id[:]...), l)
	}
	made := cardOf(o, l)
	if made == nil {
		return
	}
	key := cardKey(made.day, made.scope)
	if c.Bytes(key) != nil {
		return
	}
	c.Set(key, made.pack())
	record := c.day(made.day)
	record.Days = max(record.Days, made.days)
	record.Arrived = max(record.Arrived, o.Arrived)
	c.unsum(made.day)
}

// EndRound says that the board has had every record that was written before any record of the previous round.
func (b *Board) EndRound() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.desk.EndRound()
}

// Advance does some of the work that the records have brought, and reports whether there is more.
func (b *Board) Advance() (more bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.desk.Taken()
	more, err = b.desk.Advance()
	if b.desk.Taken() != before {
		b.version++
	}
	// Only those who ask about the present need the sums, and nobody does in a backtest.
	if more || err != nil || b.desk.OnlyScored {
		return more, err
	}
	return b.sumSome()
}

// Expire drops the forecasts that were made, and the documents that arrived, before a time.
func (b *Board) Expire(before time.Time) error {
	for more := true; more; {
		err := b.update(func(c *change) {
			c.expireCards(before.UnixMicro())
			more = c.expireDocuments(before.UnixMicro()) == expiredAtOnce
		})
		if err != nil {
			return err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.desk.Expire(before.UnixMicro())
}

func (c *change) expireCards(before int64) {
	for day, record := range c.days {
		if record.Days > 0 && record.Arrived < before {
			c.DeleteRange(days([]byte(cardKind), day, day+1))
			*c.day(day) = dayRecord{Heard: record.Heard}
			delete(c.unsummed, day)
		}
	}
}
