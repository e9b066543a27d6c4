package log

import (
	"context"
	"errors"
	"fmt"
)

// The operations of a Request. Two versions of ensue may share a log, so these names and the fields of Request and
// Reply must not change.
const (
	opID        = "id"
	opCreate    = "create"
	opAppend    = "append"
	opRanges    = "ranges"
	opFetch     = "fetch"
	opCut       = "cut"
	opSize      = "size"
	opCommit    = "commit"
	opCommitted = "committed"
)

// A Request is one call to the disk of an embedded log. It is exported only for net/rpc.
type Request struct {
	Op, Topic, Group string
	Offset           int64
	Messages         []Message
}

// writes reports whether a request changes the disk.
func (r Request) writes() bool {
	return r.Op == opCreate || r.Op == opAppend || r.Op == opCut || r.Op == opCommit
}

// A Reply is the result of a Request. It is exported only for net/rpc.
type Reply struct {
	ID       string
	Offset   int64
	Messages []Message
	Ranges   []Range
	// OutOfRange stands for ErrOutOfRange, because net/rpc passes on only the text of an error.
	OutOfRange bool
}

// do runs a request, whether it comes from this process or through the socket.
func (d *disk) do(ctx context.Context, r Request) (Reply, error) {
	switch r.Op {
	case opID:
		return Reply{ID: d.id}, nil
	case opCreate:
		return Reply{}, d.create(r.Topic)
	case opAppend:
		return Reply{}, d.append(r.Topic, r.Messages)
	case opRanges:
		ranges, err := d.ranges(r.Topic)
		return Reply{Ranges: ranges}, err
	case opFetch:
		messages, err := d.fetch(ctx, r.Topic, r.Offset)
		if errors.Is(err, ErrOutOfRange) {
			return Reply{Offset: r.Offset, OutOfRange: true}, nil
		}
		return Reply{Messages: messages, Offset: r.Offset + int64(len(messages))}, err
	case opCut:
		return Reply{}, d.cut(ctx, r.Topic, r.Offset)
	case opSize:
		// The size is the offset at which the topic's bytes would end.
		size, err := d.size(r.Topic)
		return Reply{Offset: size}, err
	case opCommit:
		return Reply{}, d.commit(r.Group, r.Topic, r.Offset)
	case opCommitted:
		offset, err := d.committed(r.Group, r.Topic)
		return Reply{Offset: offset}, err
	default:
		return Reply{}, fmt.Errorf("the ensue that has the log open cannot %s; upgrade it", r.Op)
	}
}
