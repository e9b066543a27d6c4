package ingest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

// mostFeeds limits the feeds of a run, so that lists which name other lists cannot go on for ever.
const mostFeeds = 10_000

// A run is the state that the goroutines of one call of Run share.
type run struct {
	*Reader
	send   Send
	group  *errgroup.Group
	client *web.Client
	// parsers is a semaphore. It bounds how many feeds and pages are in memory as parse trees.
	parsers chan struct{}

	mu sync.Mutex
	// subscribed has the address of each feed that has been started.
	subscribed map[string]bool
}

// Run sends the records of the files in order, and the records of each address as its server
// answers. It goes on after a bad record. With Follow, only an error or the end of ctx stops it.
func (r *Reader) Run(ctx context.Context, send Send) error {
	group, ctx := errgroup.WithContext(ctx)
	running := &run{
		Reader:     r,
		send:       send,
		group:      group,
		client:     web.New(r.Web),
		parsers:    make(chan struct{}, runtime.GOMAXPROCS(0)),
		subscribed: map[string]bool{},
	}
	defer running.client.Close()
	group.Go(func() error { return running.start(ctx) })
	if r.watched != nil {
		group.Go(func() error { return running.watch(ctx) })
	}
	return group.Wait()
}

// start subscribes to the addresses that the user named, and then reads the files.
func (r *run) start(ctx context.Context) error {
	for _, address := range r.addresses {
		f, err := newFeed(address, nil)
		if err != nil {
			return err
		}
		if err := r.subscribe(ctx, f); err != nil {
			return err
		}
	}
	return r.send(r.readFiles(ctx, r.files))
}

// subscribe starts a goroutine that reads a feed, unless the run has that feed already.
func (r *run) subscribe(ctx context.Context, f *feed) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	address := f.url.String()
	if r.subscribed[address] {
		return nil
	}
	if len(r.subscribed) >= mostFeeds {
		return fmt.Errorf("%s is past the limit of %d feeds; share them among several runs", f.Address, mostFeeds)
	}
	r.subscribed[address] = true
	r.group.Go(func() error {
		if r.Follow {
			return r.poll(ctx, f)
		}
		return r.readOnce(ctx, f)
	})
	return nil
}

// enlist subscribes to the feed that a record names, and reports whether that has used the record up.
// A record that names no feed is still to be sent. So is a record whose feed is refused, which gains the error.
// The list is where the record came from, or nil if it came from a file.
func (r *run) enlist(ctx context.Context, record *input.Record, list *feed) bool {
	if record.Feed == "" {
		return false
	}
	f, err := newFeed(record.Feed, list)
	if err != nil {
		record.Err = err
		return false
	}
	f.listed = true
	record.Err = r.subscribe(ctx, f)
	return record.Err == nil
}

func (r *run) sendOne(record input.Record) error {
	return r.send(slices.Values([]input.Record{record}))
}

// takeParser waits until another document may be parsed. It returns the function that gives the
// turn back, which may be called more than once.
func (r *run) takeParser() (release func()) {
	r.parsers <- struct{}{}
	return sync.OnceFunc(func() { <-r.parsers })
}
