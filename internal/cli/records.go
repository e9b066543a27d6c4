package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"ensue/abstract"
	"ensue/internal/input"
	"ensue/preprocess"
	"ensue/schemas"
)

// openInput opens the named inputs, or standard input if there are none.
func (a *app) openInput(names []string) (*input.Reader, error) {
	if len(names) == 0 {
		if isTerminal(a.Stdin) {
			return nil, errors.New("name a file or a folder to read, or - to type the text")
		}
		names = []string{"-"}
	}
	return input.Open(names, a.Stdin)
}

// estimate guesses the number of records in an input from those read so far.
func estimate(in *input.Reader, read int64) int {
	if in.Done() == 0 {
		return 0
	}
	return int(float64(read) / in.Done())
}

// each does work for every record on all cores, and passes the results to emit
// in the order of the input. A record that fails is reported, and the rest go on.
func each[T any](ctx context.Context, a *app, in *input.Reader, work func(input.Record) (T, error), emit func(T) error) error {
	type job struct {
		input.Record
		result T
		done   chan struct{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer a.endBar()
	cores := runtime.GOMAXPROCS(0)
	queue, slots := make(chan *job, 16*cores), make(chan struct{}, cores)
	var read atomic.Int64
	go func() {
		defer close(queue)
		for r := range in.Records() {
			j := &job{Record: r, done: make(chan struct{})}
			read.Add(1)
			select {
			case queue <- j:
			case <-ctx.Done():
				return
			}
			slots <- struct{}{}
			go func() {
				defer func() {
					if p := recover(); p != nil {
						j.Err = fmt.Errorf("panic: %v", p)
					}
					<-slots
					close(j.done)
				}()
				if j.Err == nil {
					j.result, j.Err = work(r)
				}
			}()
		}
	}()
	for done := 1; ctx.Err() == nil; done++ {
		select {
		case j, ok := <-queue:
			if !ok {
				return ctx.Err()
			}
			if <-j.done; j.Err != nil {
				a.report(j.Place, j.Err)
			} else if err := emit(j.result); err != nil {
				return err
			}
			a.progress("documents", done, estimate(in, read.Load()))
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

var errNoText = errors.New(`the record holds events, and this command needs a document with a "text"`)

// An eventReader finds the events of records. It loads its annotator only if it meets a text.
type eventReader func() (*preprocess.Annotator, error)

func newEventReader(path string) (eventReader, error) {
	open := sync.OnceValues(func() (*preprocess.Annotator, error) { return preprocess.Open(path) })
	// A bad file is the user's mistake, and must not be blamed on each record.
	if path != "" {
		if _, err := open(); err != nil {
			return nil, err
		}
	}
	return open, nil
}

func (open eventReader) record(r input.Record) (*schemas.Events, error) {
	if r.Events != nil {
		return r.Events, nil
	}
	return open.document(r.Document)
}

func (open eventReader) document(d *schemas.Document) (*schemas.Events, error) {
	annotator, err := open()
	if err != nil {
		return nil, err
	}
	annotation, err := annotator.Annotate(d)
	if err != nil {
		return nil, err
	}
	return abstract.Events(annotation)
}
