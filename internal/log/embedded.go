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
	"ensue/internal/sys"
)

const (
	// groupsFolder holds the lock file of each group.
	groupsFolder = "groups"
	// onlyPartition is the number of an embedded topic's single partition.
	onlyPartition = 0

	// handoverTime is how long another process may take to open the disk, or to close it.
	handoverTime = 30 * time.Second
	handoverPoll = 20 * time.Millisecond
	// mostAttempts limits how often a request is sent when connections to the owner keep breaking.
	mostAttempts = 10
	// seatPoll is how often a member that stands by tries to take its group's seat.
	seatPoll = 100 * time.Millisecond
)

// embedded is a Log in a folder, which several processes on one machine may share.
//
// Pebble lets only one process open a database. So the first process to open the log becomes the owner of its disk,
// and serves the other processes through a socket in the folder. When the owner ends, the next process to make a
// request takes the disk over. A request whose reply was lost in a handover is sent again, so an append may be stored
// twice.
type embedded struct {
	dir, id string
	// shadow is set if the log is only read. It then stands in for an owner.
	shadow *shadow

	mu sync.Mutex
	// At most one of owner and client is set.
	owner  *owner
	client *rpc.Client
	closed bool
}

// OpenEmbedded opens or makes the log in a folder.
func OpenEmbedded(ctx context.Context, dir string) (Log, error) {
	if err := sys.MakeFolder(filepath.Join(dir, groupsFolder)); err != nil {
		return nil, err
	}
	return identify(ctx, &embedded{dir: dir})
}

// identify finishes the opening of a log by learning its ID.
func identify(ctx context.Context, l *embedded) (Log, error) {
	reply, err := l.call(ctx, Request{Op: opID})
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.id = reply.ID
	return l, nil
}

// connect returns either this process's own disk or a client of the process that owns the disk.
// For a reader it returns neither if no owner answers.
func (l *embedded) connect(ctx context.Context) (*owner, *rpc.Client, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, nil, os.ErrClosed
	}
	if l.owner != nil || l.client != nil {
		return l.owner, l.client, nil
	}
	if l.shadow != nil {
		client, err := dial(l.dir)
		if err != nil {
			return nil, nil, nil
		}
		l.client = client
		// An open copy would keep the space of the tables that the owner removes.
		return nil, client, l.shadow.close()
	}
	err := l.ownOrDial(ctx)
	return l.owner, l.client, err
}

// ownOrDial sets l.owner or l.client. While another process is opening or closing the disk, the disk is locked but
// the socket does not answer, so ownOrDial tries both in turn for up to handoverTime. The caller holds l.mu.
func (l *embedded) ownOrDial(ctx context.Context) error {
	deadline := time.Now().Add(handoverTime)
	for {
		d, openErr := openDisk(l.dir)
		if openErr == nil {
			l.owner = serve(d, l.dir)
			return nil
		}
		if !errors.Is(openErr, store.ErrInUse) {
			return openErr
		}
		client, dialErr := dial(l.dir)
		if dialErr == nil {
			l.client = client
			return nil
		}
		unreachable := fmt.Errorf("%w (%w)", openErr, dialErr)
		if time.Now().After(deadline) {
			return unreachable
		}
		if err := sys.Sleep(ctx, handoverPoll); err != nil {
			return errors.Join(err, unreachable)
		}
	}
}

// call runs a request on the disk, in whichever process owns it.
func (l *embedded) call(ctx context.Context, r Request) (Reply, error) {
	if l.shadow != nil && r.writes() {
		return Reply{}, ErrReadOnly
	}
	for attempt := 1; ; attempt++ {
		owner, client, err := l.connect(ctx)
		if err != nil {
			return Reply{}, err
		}
		if owner != nil {
			return owner.disk.do(ctx, r)
		}
		if client == nil {
			return l.shadow.do(ctx, r)
		}
		var reply Reply
		select {
		case call := <-client.Go(serviceName+".Do", r, &reply, make(chan *rpc.Call, 1)).Done:
			answered := call.Error == nil || errors.As(call.Error, new(rpc.ServerError))
			if answered || attempt == mostAttempts {
				return reply, call.Error
			}
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
		l.disconnect(client)
	}
}

// disconnect drops a client whose connection has broken, unless another goroutine has already replaced it.
func (l *embedded) disconnect(broken *rpc.Client) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.client == broken {
		_ = broken.Close()
		l.client = nil
	}
}

func (l *embedded) ID() string { return l.id }

func (l *embedded) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	if l.client != nil {
		_ = l.client.Close()
		l.client = nil
	}
	if l.shadow != nil {
		return l.shadow.close()
	}
	if l.owner == nil {
		return nil
	}
	err := l.owner.close()
	l.owner = nil
	return err
}

func (l *embedded) Create(ctx context.Context, topic string, _ Settings) error {
	_, err := l.call(ctx, Request{Op: opCreate, Topic: topic})
	return err
}

func (l *embedded) Cut(ctx context.Context, topic string, before []int64) error {
	ranges, err := l.Ranges(ctx, topic)
	if err != nil || ranges == nil || len(before) == 0 {
		return err
	}
	_, err = l.call(ctx, Request{Op: opCut, Topic: topic, Offset: before[onlyPartition]})
	return err
}

func (l *embedded) Size(ctx context.Context, topic string) (int64, bool, error) {
	reply, err := l.call(ctx, Request{Op: opSize, Topic: topic})
	return reply.Offset, err == nil, err
}

func (l *embedded) Append(ctx context.Context, topic string, messages []Message) error {
	// The check is made here, because only the text of an error would come back from another process.
	if err := checkSizes(topic, messages); err != nil {
		return err
	}
	_, err := l.call(ctx, Request{Op: opAppend, Topic: topic, Messages: messages})
	return err
}

func (l *embedded) Ranges(ctx context.Context, topic string) ([]Range, error) {
	reply, err := l.call(ctx, Request{Op: opRanges, Topic: topic})
	return reply.Ranges, err
}

func (l *embedded) Fetch(ctx context.Context, topic string, _ int, offset int64) ([]Message, int64, error) {
	reply, err := l.call(ctx, Request{Op: opFetch, Topic: topic, Offset: offset})
	if err != nil {
		return nil, offset, err
	}
	if reply.OutOfRange {
		return nil, offset, ErrOutOfRange
	}
	return reply.Messages, reply.Offset, nil
}

// seat returns the file lock that the active member of a group holds. The system frees the lock if that member is
// killed, so a group needs no heartbeats.
func (l *embedded) seat(group string, options ...flock.Option) *flock.Flock {
	return flock.New(filepath.Join(l.dir, groupsFolder, group+".lock"), options...)
}

func (l *embedded) Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error {
	if l.shadow != nil {
		return ErrReadOnly
	}
	seat := l.seat(group)
	defer seat.Close()
	session, err := l.awaitSession(ctx, seat, group, topic)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	return work(ctx, session)
}

// awaitSession waits until it holds a group's seat, and returns the session that starts then.
func (l *embedded) awaitSession(ctx context.Context, seat *flock.Flock, group, topic string) (Session, error) {
	if _, err := seat.TryLockContext(ctx, seatPoll); err != nil {
		return Session{}, err
	}
	committed, err := l.committed(ctx, group, topic)
	if err != nil {
		return Session{}, err
	}
	commit := func(_ int, offset int64) error {
		// A member that has been told to stop must still be able to commit the work that it has finished.
		_, err := l.call(context.WithoutCancel(ctx), Request{Op: opCommit, Topic: topic, Group: group, Offset: offset})
		return err
	}
	return Session{Claims: map[int]int64{onlyPartition: committed}, Commit: commit}, nil
}

func (l *embedded) committed(ctx context.Context, group, topic string) (int64, error) {
	reply, err := l.call(ctx, Request{Op: opCommitted, Topic: topic, Group: group})
	return reply.Offset, err
}

// JoinAlone is the same as Join, because an embedded topic has only one partition.
func (l *embedded) JoinAlone(
	ctx context.Context, group, topic string, work func(context.Context, Session) error,
) error {
	return l.Join(ctx, group, topic, work)
}

func (l *embedded) Group(ctx context.Context, group, topic string) ([]int64, bool, error) {
	ranges, err := l.Ranges(ctx, topic)
	if err != nil || ranges == nil {
		return nil, false, err
	}
	active, err := l.seatTaken(group)
	if err != nil {
		return nil, false, err
	}
	committed, err := l.committed(ctx, group, topic)
	if err != nil {
		return nil, false, err
	}
	return []int64{committed}, active, nil
}

// seatTaken reports whether a group has an active member. It tries a shared lock, so that two processes that ask at
// once do not take each other for members.
func (l *embedded) seatTaken(group string) (bool, error) {
	seat := l.seat(group, flock.SetFlag(os.O_RDONLY))
	free, err := seat.TryRLock()
	switch {
	case errors.Is(err, os.ErrNotExist):
		return false, nil
	case errors.Is(err, os.ErrPermission):
		// Another user cannot try the lock, and can tell only whether some process has the log open.
		return sys.Exists(filepath.Join(l.dir, socketName)), nil
	}
	return !free, errors.Join(err, seat.Close())
}
