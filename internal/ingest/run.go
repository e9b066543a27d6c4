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
	// roster tells other processes of those feeds.
	roster roster
	// unsaved has the feeds that a run that does not follow has read to their end.
	unsaved []*feed
	// articles has, for each followed file, the sums of the items whose articles need no other fetch.
	articles map[string]map[uint64]bool
}

// Run sends the records of the files in order, and the records of each address as its server
// answers. It goes on after a bad record. With Follow, only an error or the end of ctx stops it.
// Without Follow, it calls send once, with the records of all the inputs.
func (r *Reader) Run(ctx context.Context, send Send) error {
	if r.Follow {
		return r.newRun(send).readInputs(ctx)
	}
	return r.sendTogether(ctx, send)
}

func (r *Reader) newRun(send Send) *run {
	return &run{
		Reader:     r,
		send:       send,
		parsers:    make(chan struct{}, runtime.GOMAXPROCS(0)),
		subscribed: map[string]bool{},
		roster:     roster{dir: r.State},
		articles:   map[string]map[uint64]bool{},
	}
}

// readInputs starts the goroutines of a run, and waits for them.
func (r *run) readInputs(ctx context.Context) error {
	if err := ForgetEndedRuns(r.State); err != nil {
		return err
	}
	defer r.roster.close()
	r.client = web.New(r.Web)
	defer r.client.Close()
	r.group, ctx = errgroup.WithContext(ctx)
	r.group.Go(func() error { return r.start(ctx) })
	if r.watched != nil {
		r.group.Go(func() error { return r.watch(ctx) })
	}
	return r.group.Wait()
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
	if err := r.roster.add(f); err != nil {
		return err
	}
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
	f.Title = record.FeedTitle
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
