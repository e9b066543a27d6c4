// Package ingest reads what a user names as input: files, folders, standard
// input and addresses, once or for as long as it is asked to.
package ingest

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

// Options say how inputs are read.
type Options struct {
	input.Options
	Web   web.Options
	Stdin io.Reader
	// Follow polls each address every Poll, and watches files and folders.
	Follow bool
	Poll   time.Duration
	// Articles puts the page that an item links to in place of its teaser.
	Articles bool
	// State is the folder for what is known of each address. With none, nothing is kept.
	State string
	// Own has what the run itself writes, which is not read even if it lies in a folder that is.
	Own []string
}

// A Send returns nil once its records are safe. It is called from several goroutines at once.
type Send func(iter.Seq[input.Record]) error

// A Reader reads a list of inputs once.
type Reader struct {
	Options
	// files has those to read once, and watched the files and folders to follow.
	files, watched, addresses []string
	// size is that of all the files, or -1 if it is not known.
	size int64
	read atomic.Int64
}

// Open finds what some names stand for. A name is a file, a folder, an address or "-".
func Open(names []string, o Options) (*Reader, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r, sized := &Reader{Options: o}, true
	for _, name := range names {
		if name == "-" {
			r.files, sized = append(r.files, name), false
			continue
		}
		info, err := os.Stat(name)
		switch {
		case err != nil && web.IsAddress(name):
			_, err = web.Parse(name)
			r.addresses, sized = append(r.addresses, name), false
		case err != nil:
		case o.Follow && (info.IsDir() || info.Mode().IsRegular()):
			r.watched = append(r.watched, name)
		case info.IsDir():
			err = r.addFolder(name)
		default:
			r.files, r.size, sized = append(r.files, name), r.size+info.Size(), sized && info.Mode().IsRegular()
		}
		if err != nil {
			return nil, err
		}
	}
	if !sized {
		r.size = -1
	}
	return r, nil
}

// Done returns the share of the input that has been read, or 0 if that is not known.
func (r *Reader) Done() float64 {
	if r.size <= 0 {
		return 0
	}
	return min(1, float64(r.read.Load())/float64(r.size))
}

// A session is one Run.
type session struct {
	*Reader
	send   Send
	group  *errgroup.Group
	client *web.Client
	// parsers bounds how many feeds are in memory as trees.
	parsers chan struct{}

	mu    sync.Mutex
	feeds map[string]bool
}

// Run sends the records of the files in order, and those of each address as it
// answers. It goes on after a bad record. If it follows, only an error or ctx ends it.
func (r *Reader) Run(ctx context.Context, send Send) error {
	s := &session{Reader: r, send: send, client: web.New(r.Web), parsers: make(chan struct{}, runtime.GOMAXPROCS(0)), feeds: map[string]bool{}}
	defer s.client.Close()
	s.group, ctx = errgroup.WithContext(ctx)
	s.group.Go(func() error {
		for _, address := range r.addresses {
			if err := s.subscribe(ctx, address, nil, false); err != nil {
				return err
			}
		}
		return send(s.readFiles(ctx, r.files))
	})
	if r.watched != nil {
		s.group.Go(func() error { return s.watch(ctx) })
	}
	return s.group.Wait()
}

// Records is Run as a sequence.
func (r *Reader) Records(ctx context.Context) iter.Seq[input.Record] {
	return func(yield func(input.Record) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		merged := make(chan input.Record)
		pass := func(record input.Record) error {
			select {
			case merged <- record:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		go func() {
			defer close(merged)
			err := r.Run(ctx, func(records iter.Seq[input.Record]) error {
				for record := range records {
					if err := pass(record); err != nil {
						return err
					}
				}
				return nil
			})
			if err != nil && ctx.Err() == nil {
				_ = pass(input.Record{Place: "the input", Err: err})
			}
		}()
		for record := range merged {
			if !yield(record) {
				return
			}
		}
	}
}

// mostFeeds keeps lists that name lists from going on for ever.
const mostFeeds = 10_000

// subscribe starts to read an address. If a list from the web named it, that is from.
func (s *session) subscribe(ctx context.Context, address string, from *feed, listed bool) error {
	f, err := newFeed(address, from, listed)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.feeds[f.url.String()]:
	case len(s.feeds) >= mostFeeds:
		return fmt.Errorf("%s is past the limit of %d feeds; share them among several runs", f.Address, mostFeeds)
	case s.Follow:
		s.group.Go(func() error { return s.poll(ctx, f) })
	default:
		s.group.Go(func() error { return s.once(ctx, f) })
	}
	s.feeds[f.url.String()] = true
	return nil
}

// enlist subscribes to the feed of a record that names one. It reports whether the record is still to be sent.
func (s *session) enlist(ctx context.Context, r *input.Record, from *feed) bool {
	if r.Feed != "" {
		r.Err = s.subscribe(ctx, r.Feed, from, true)
	}
	return r.Feed == "" || r.Err != nil
}
