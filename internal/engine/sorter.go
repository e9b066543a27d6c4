package engine

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/store"
	"ensue/schemas"
)

// A sorter puts the records of an input in date order, on disk.
//
// The versions of one id must reach their topic in the input's order, since the last to arrive wins. So when a
// version sorts before an earlier version that it replaces, the earlier version is dropped. It would have had no
// effect in date order anyway, as it would have come after its replacement.
type sorter struct {
	// records has each record by its key, and versions lists the versions that records has of each id.
	records, versions *spool
	added             int64
}

// A sortedRecord is a record as a sorter stores it.
type sortedRecord struct {
	// Type is an index into inputTypes.
	Type  int
	Value msgpack.RawMessage
}

var inputTypes = []reflect.Type{
	reflect.TypeFor[schemas.Document](), reflect.TypeFor[schemas.Annotation](), reflect.TypeFor[schemas.Events](),
}

type sortedVersion struct {
	Key         []byte
	OwnRevision bool
}

func (r *run) newSorter() (*sorter, error) {
	records, err := r.scratch.newSpool()
	if err != nil {
		return nil, err
	}
	versions, err := r.scratch.newSpool()
	return &sorter{records: records, versions: versions}, err
}

func (s *sorter) add(record schemas.Record) error {
	stored := sortedRecord{Type: slices.Index(inputTypes, reflect.TypeOf(record).Elem())}
	if stored.Type < 0 {
		return notAnInput(record)
	}
	var err error
	stored.Value, err = store.Encode(record)
	if err != nil {
		return fmt.Errorf("sort %s: %w", record.Head().ID, err)
	}
	// The place in the input stands for the arrival, which is stamped only when the record is sent.
	s.added++
	d := datedOf(record)
	d.Arrived, d.OriginOffset = s.added, 0
	version := sortedVersion{Key: d.key(), OwnRevision: d.HasOwnRevision()}
	if err := s.dropReplaced(d.ID, version); err != nil {
		return err
	}
	return s.records.put(version.Key, stored)
}

// dropReplaced notes a new version of an id, and drops the versions that it replaces and that sort after it.
func (s *sorter) dropReplaced(id string, next sortedVersion) error {
	var earlier, kept []sortedVersion
	if err := s.versions.get([]byte(id), &earlier); err != nil {
		return err
	}
	for _, version := range earlier {
		byRevision := version.OwnRevision && next.OwnRevision
		if byRevision || bytes.Compare(version.Key, next.Key) < 0 {
			kept = append(kept, version)
			continue
		}
		if err := s.records.remove(version.Key); err != nil {
			return err
		}
	}
	// An input that gives one id thousands of times must not make each record slower than the last.
	const mostVersions = 64
	kept = append(kept[max(0, len(kept)+1-mostVersions):], next)
	return s.versions.set([]byte(id), kept)
}

// take removes and returns the first records, up to a number.
func (s *sorter) take(most int) (batch []schemas.Record, err error) {
	entries, err := s.records.front(most)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		var stored sortedRecord
		if err := store.Decode(e.value, &stored); err != nil {
			return nil, err
		}
		record := newRecord(inputTypes[stored.Type])
		if err := errors.Join(store.Decode(stored.Value, record), s.records.remove(e.key)); err != nil {
			return nil, err
		}
		batch = append(batch, record)
	}
	return batch, nil
}

// clear empties the sorter, so that it can be used again or dropped.
func (s *sorter) clear() error {
	if s.records.count > 0 {
		if err := s.records.clear(); err != nil {
			return err
		}
	}
	return s.versions.clear()
}
