package stages

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"github.com/vmihailenco/msgpack/v5"

	topics "ensue/internal/log"
	"ensue/internal/store"
	"ensue/schemas"
)

// A ledger remembers what a log has been sent and has predicted, so that a
// document is processed once and its corrections are numbered. Its keys are
//
//	LOG/at      its place in the predictions topic
//	LOG/p/ID    the latest prediction
//	LOG/s/ID    the header of the last document sent from here
//	LOG/k/ID    the sketch and the date of a document that is no duplicate
//	LOG/b/BAND  the id of the latest such document with that band in its sketch
type ledger struct {
	db     *pebble.DB
	prefix string
	// run tells what this run has sent from what an earlier one may have lost.
	run string
	// clashed says that the user has been warned of an id that is used twice.
	clashed bool
}

const ledgerFormat = 1

func openLedger(dir string, log topics.Log) (*ledger, error) {
	db, err := store.Open(dir, ledgerFormat, false)
	if err != nil {
		return nil, err
	}
	return &ledger{db: db, prefix: log.ID() + "/", run: rand.Text()}, nil
}

// place returns where to go on reading predictions. If the topic has been made
// anew since, all that the ledger knew is forgotten.
func (l *ledger) place(ctx context.Context, log topics.Log) ([]int64, error) {
	var at []int64
	value, err := store.Get(l.db, []byte(l.prefix+"at"))
	if value != nil {
		err = msgpack.Unmarshal(value, &at)
	}
	if err != nil {
		return nil, err
	}
	ranges, err := rangesOf(ctx, log, predictionsTopic)
	if err != nil {
		return nil, err
	}
	for p, offset := range at {
		if p >= len(ranges) || offset > ranges[p].End {
			all := store.Within(l.prefix + "p/")
			return nil, l.db.DeleteRange(all.LowerBound, all.UpperBound, pebble.Sync)
		}
	}
	return at, nil
}

// get reads a record, and reports whether there is one.
func (l *ledger) get(r pebble.Reader, key string, into schemas.Record) (bool, error) {
	value, err := store.Get(r, []byte(l.prefix+key))
	if value == nil {
		return false, err
	}
	return true, schemas.Unmarshal(value, into)
}

func (l *ledger) put(w pebble.Writer, key string, r schemas.Record) error {
	value, err := schemas.Marshal(r)
	if err != nil {
		return err
	}
	// What a crash loses is read again from the topic, so there is no need to sync.
	return w.Set([]byte(l.prefix+key), value, pebble.NoSync)
}

// record stores predictions with the place after them.
func (l *ledger) record(predictions []*schemas.Prediction, at []int64) error {
	batch := l.db.NewIndexedBatch()
	defer batch.Close()
	for _, p := range predictions {
		var old schemas.Header
		found, err := l.get(batch, "p/"+p.ID, &old)
		if err == nil && (!found || !old.Supersedes(&p.Header) || old.Revision == p.Revision && old.Hash == p.Hash) {
			err = l.put(batch, "p/"+p.ID, p)
		}
		if err != nil {
			return err
		}
	}
	value, err := msgpack.Marshal(at)
	if err := errors.Join(err, batch.Set([]byte(l.prefix+"at"), value, nil)); err != nil {
		return err
	}
	return batch.Commit(pebble.NoSync)
}

// A sending is the header of a document as it was sent.
type sending struct {
	schemas.Header
	Run string `json:"run"`
	// Story is the one that it named. Naming another is a correction too.
	Story string `json:"story,omitempty"`
	// Logged says that it is known to be on its topic.
	Logged bool `json:"logged"`
	// Versions has those that one input gave in turn, as a file that is appended to does.
	// Input names its latest reading, which has come to so many of them.
	Versions []string `json:"versions"`
	Input    string   `json:"input"`
	Read     int      `json:"read"`
}

// logged notes that some documents are on their topics.
func (l *ledger) logged(docs []*schemas.Document) error {
	for _, d := range docs {
		var last sending
		_, err := l.get(l.db, "s/"+d.ID, &last)
		if last.Logged = true; err == nil && sentAs(&last.Header) == sentAs(&d.Header) {
			err = l.put(l.db, "s/"+d.ID, &last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// posted is the input of a document that came in a request, which is never a file that is read again.
const posted = ""

// mostVersions bounds the Versions of a sending.
const mostVersions = 256

// reread moves on through the versions of an id that its input had when it was last
// read, and reports whether a document is one of those that a later one replaced.
func (s *sending) reread(d *schemas.Document, input string) bool {
	if input == posted {
		s.Versions, s.Read = nil, 0
		return false
	} else if s.Input != input {
		s.Input, s.Read = input, 0
	}
	version := fmt.Sprintf("%.8s%t%d%s", d.Hash, d.Deleted, d.Revision, d.Story)
	switch n := len(s.Versions); {
	case s.Read < n && s.Versions[s.Read] == version:
		s.Read++
		return s.Read < n
	case n == 0 || s.Versions[n-1] != version:
		s.Versions = append(s.Versions[:min(s.Read, mostVersions)], version)
	}
	s.Read = len(s.Versions)
	return false
}

// admit reports whether a document of an input must be sent, and returns its prediction
// if it has been processed as it stands. It marks a duplicate and, unless the source
// gave a revision, numbers the document after the last one of its id that differs.
//
// If its prediction is awaited, a document is also sent again after a change of the
// pipeline, or when an earlier run sent it in vain.
func (l *ledger) admit(d *schemas.Document, input string, awaited bool) (needed bool, known *schemas.Prediction, err error) {
	var predicted schemas.Prediction
	var last sending
	wasPredicted, predictedErr := l.get(l.db, "p/"+d.ID, &predicted)
	wasSent, sentErr := l.get(l.db, "s/"+d.ID, &last)
	if err := errors.Join(predictedErr, sentErr); err != nil {
		return false, nil, err
	}
	if wasPredicted && (!wasSent || predicted.Revision > last.Revision) {
		last = sending{Header: predicted.Header, Story: d.Story, Logged: true}
	}
	replaced := last.reread(d, input)
	same := func(h schemas.Header) bool {
		return h.Hash == d.Hash && h.Deleted == d.Deleted && (d.Deleted || last.Story == d.Story)
	}
	if d.Revision == 0 && (wasSent || wasPredicted) {
		if d.Revision = last.Revision; !same(last.Header) {
			d.Revision++
		}
	}
	unchanged := same(last.Header) && last.Revision == d.Revision
	batch := l.db.NewBatch()
	defer batch.Close()
	switch d.DuplicateOf = last.DuplicateOf; {
	case replaced:
	case wasPredicted && same(predicted.Header) && predicted.Revision == d.Revision && predicted.Pipeline == d.Pipeline:
		known = &predicted
	// A request may be the retry of one whose write failed.
	case unchanged && (last.Run == l.run && (last.Logged || input != posted) || last.Logged && !awaited):
	case d.Revision < last.Revision:
		needed = awaited
	default:
		if last.Hash != d.Hash || last.Deleted != d.Deleted {
			err = l.markDuplicate(d, batch, last.Read > 1)
		}
		needed, last.Header, last.Story, last.Run, last.Logged = true, d.Header, d.Story, l.run, false
	}
	if err := errors.Join(err, l.put(batch, "s/"+d.ID, &last)); err != nil {
		return false, nil, err
	}
	return needed, known, batch.Commit(pebble.NoSync)
}
