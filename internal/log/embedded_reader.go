package log

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"ensue/internal/store"
	"ensue/internal/sys"
)

// ErrReadOnly is the error of a write to a log that was opened only to be read.
var ErrReadOnly = errors.New("the log is open only for reading")

// ReadEmbedded opens the log in a folder only to read it. It changes nothing there and never owns the disk, so a
// writer may start or end at any time. A log that does not exist yet has no topics.
func ReadEmbedded(ctx context.Context, dir string) (Log, error) {
	return identify(ctx, &embedded{dir: dir, shadow: &shadow{dir: dir}})
}

// A shadow answers a reader's requests when no owner of the disk does. It is a private copy
// of the disk, which is taken anew whenever the real disk has changed.
type shadow struct {
	dir string

	// mu is held throughout a request, so that the copy is not closed under it.
	mu sync.Mutex
	// disk is nil if no copy is open, and stamp is the store.Stamp from just before the copy was taken.
	disk  *disk
	stamp string
}

func (s *shadow) do(ctx context.Context, r Request) (Reply, error) {
	reply, err := s.answer(ctx, r)
	atEnd := r.Op == opFetch && !reply.OutOfRange && len(reply.Messages) == 0
	if err == nil && atEnd {
		err = sys.Sleep(ctx, fetchWait)
	}
	return reply, err
}

// answer runs a request without waiting.
func (s *shadow) answer(ctx context.Context, r Request) (Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A message never changes, so an old copy that has it will do.
	if r.Op == opFetch && s.held(r.Topic).contains(r.Offset) {
		return s.disk.do(ctx, r)
	}
	err := s.renew()
	switch {
	case errors.Is(err, store.ErrAbsent):
		return answerWithoutLog(r)
	case err != nil:
		return Reply{}, err
	case r.Op == opFetch && r.Offset == s.held(r.Topic).End:
		return Reply{Offset: r.Offset}, nil
	}
	return s.disk.do(ctx, r)
}

func answerWithoutLog(r Request) (Reply, error) {
	switch r.Op {
	case opFetch:
		return Reply{}, fmt.Errorf("%s: %w", r.Topic, errNoTopic)
	case opCommitted:
		return Reply{Offset: NotCommitted}, nil
	}
	return Reply{}, nil
}

// held returns the offsets of a topic that the open copy has, if any.
func (s *shadow) held(topic string) Range {
	if s.disk == nil {
		return Range{}
	}
	// The request that follows meets any error again.
	ranges, _ := s.disk.ranges(topic)
	if ranges == nil {
		return Range{}
	}
	return ranges[onlyPartition]
}

func (r Range) contains(offset int64) bool { return r.First <= offset && offset < r.End }

// renew takes a new copy unless the open copy is up to date. The caller holds s.mu.
func (s *shadow) renew() error {
	stamp := store.Stamp(s.dir)
	if s.disk != nil && stamp == s.stamp {
		return nil
	}
	if err := s.drop(); err != nil {
		return err
	}
	d, err := openDisk(store.Shadow(s.dir))
	s.disk, s.stamp = d, stamp
	return err
}

// drop closes the open copy, if there is one. The caller holds s.mu.
func (s *shadow) drop() error {
	if s.disk == nil {
		return nil
	}
	err := s.disk.db.Close()
	s.disk = nil
	return err
}

func (s *shadow) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.drop()
}
