package log

import (
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ensue/internal/store"
)

// The first process to open an embedded log has its disk, and serves any others on
// the machine through a socket in the folder. When it ends, one of those takes over.
// A group's member is whoever has locked a file, which the system frees after a kill.
type embedded struct {
	dir, id string

	mu sync.Mutex
	// One of these is set at most.
	owner  *owner
	client *rpc.Client
	closed bool
}

// OpenEmbedded opens or makes the log in a folder.
func OpenEmbedded(ctx context.Context, dir string) (Log, error) {
	if err := os.MkdirAll(filepath.Join(dir, "groups"), 0o777); err != nil {
		return nil, err
	}
	l := &embedded{dir: dir}
	reply, err := l.call(ctx, Request{Op: opID})
	if l.id = reply.ID; err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// handoverTime is how long another process may take to open the disk, or to close it.
const handoverTime = 30 * time.Second

func (l *embedded) connect(ctx context.Context) (*owner, *rpc.Client, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for start := time.Now(); l.owner == nil && l.client == nil; time.Sleep(20 * time.Millisecond) {
		if l.closed {
			return nil, nil, os.ErrClosed
		}
		d, err := openDisk(l.dir)
		if err == nil {
			l.owner = serve(d, l.dir)
			break
		} else if !errors.Is(err, store.ErrInUse) {
			return nil, nil, err
		}
		var unreached error
		if l.client, unreached = dial(l.dir); unreached == nil {
			break
		} else if ctx.Err() != nil || time.Since(start) > handoverTime {
			return nil, nil, errors.Join(ctx.Err(), fmt.Errorf("%w (%w)", err, unreached))
		}
	}
	return l.owner, l.client, nil
}

func (l *embedded) call(ctx context.Context, r Request) (Reply, error) {
	for attempt := 1; ; attempt++ {
		owner, client, err := l.connect(ctx)
		if err != nil {
			return Reply{}, err
		} else if owner != nil {
			return owner.do(ctx, r)
		}
		var reply Reply
		select {
		case call := <-client.Go("Log.Do", r, &reply, make(chan *rpc.Call, 1)).Done:
			if call.Error == nil || errors.As(call.Error, new(rpc.ServerError)) || attempt == 10 {
				return reply, call.Error
			}
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
		l.mu.Lock()
		if l.client == client {
			_, l.client = client.Close(), nil
		}
		l.mu.Unlock()
	}
}

func (l *embedded) ID() string { return l.id }

func (l *embedded) Close() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.owner != nil {
		err = l.owner.close()
	} else if l.client != nil {
		_ = l.client.Close()
	}
	l.owner, l.client, l.closed = nil, nil, true
	return err
}

func (l *embedded) Create(ctx context.Context, topic string, _ Settings) error {
	_, err := l.call(ctx, Request{Op: opCreate, Topic: topic})
	return err
}

func (l *embedded) Expire(ctx context.Context, topic string, before time.Time) error {
	ranges, err := l.Ranges(ctx, topic)
	if ranges == nil {
		return err
	}
	first, err := Seek(ctx, l, topic, 0, ranges[0], before)
	if err == nil {
		_, err = l.call(ctx, Request{Op: opCut, Topic: topic, Offset: first})
	}
	return err
}

func (l *embedded) Append(ctx context.Context, topic string, messages []Message) error {
	_, err := l.call(ctx, Request{Op: opAppend, Topic: topic, Messages: messages})
	return err
}

func (l *embedded) Ranges(ctx context.Context, topic string) ([]Range, error) {
	reply, err := l.call(ctx, Request{Op: opRanges, Topic: topic})
	return reply.Ranges, err
}

func (l *embedded) Fetch(ctx context.Context, topic string, _ int, offset int64) ([]Message, int64, error) {
	reply, err := l.call(ctx, Request{Op: opFetch, Topic: topic, Offset: offset})
	if reply.OutOfRange {
		err = ErrOutOfRange
	}
	if err != nil {
		return nil, offset, err
	}
	return reply.Messages, reply.Offset, nil
}

func (l *embedded) seat(group string) *flock.Flock {
	return flock.New(filepath.Join(l.dir, "groups", group+".lock"))
}

func (l *embedded) Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	seat := l.seat(group)
	defer seat.Close()
	_, err := seat.TryLockContext(ctx, 100*time.Millisecond)
	var committed Reply
	if err == nil {
		committed, err = l.call(ctx, Request{Op: opCommitted, Topic: topic, Group: group})
	}
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	return work(ctx, Session{map[int]int64{0: committed.Offset}, func(_ int, offset int64) error {
		_, err := l.call(context.WithoutCancel(ctx), Request{Op: opCommit, Topic: topic, Group: group, Offset: offset})
		return err
	}})
}

func (l *embedded) JoinAlone(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	return l.Join(ctx, group, topic, work)
}

func (l *embedded) Group(ctx context.Context, group, topic string) ([]int64, bool, error) {
	if ranges, err := l.Ranges(ctx, topic); ranges == nil {
		return nil, false, err
	}
	seat := l.seat(group)
	free, locking := seat.TryRLock()
	closing := seat.Close()
	committed, err := l.call(ctx, Request{Op: opCommitted, Topic: topic, Group: group})
	return []int64{committed.Offset}, !free, errors.Join(locking, closing, err)
}
