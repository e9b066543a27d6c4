package engine

import (
	"context"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
)

// A progress is a stage's place in each partition of its topic, at one time.
type progress struct {
	ranges    []log.Range
	committed []int64
	// active says that the stage's group has a member.
	active bool
	at     time.Time
}

func (p *Pipeline) progress(ctx context.Context, s *config.Stage) (out progress, err error) {
	err = p.retry(ctx, "read the offsets of "+s.Name, func() (err error) {
		out.committed, out.active, err = p.log.Group(ctx, s.Name, s.From)
		if err != nil {
			return err
		}
		out.ranges, err = p.log.Ranges(ctx, s.From)
		return err
	})
	out.at = time.Now()
	for len(out.committed) < len(out.ranges) {
		out.committed = append(out.committed, log.NotCommitted)
	}
	return out, err
}

// next returns the first offset of a partition that the stage has yet to finish.
func (p progress) next(partition int) int64 {
	if partition >= len(p.committed) {
		return p.ranges[partition].First
	}
	return max(p.committed[partition], p.ranges[partition].First)
}

// behind counts the messages that the stage has yet to finish.
func (p progress) behind() (n int64) {
	for partition, r := range p.ranges {
		n += max(0, r.End-p.next(partition))
	}
	return n
}

// lost counts the messages of a partition that have left the topic since the stage last committed there.
func (p progress) lost(partition int) int64 {
	if p.committed[partition] == log.NotCommitted {
		return 0
	}
	return max(0, p.ranges[partition].First-p.committed[partition])
}

// begun reports whether the stage is running or has ever committed.
func (p progress) begun() bool {
	return p.active || slices.ContainsFunc(p.committed, func(offset int64) bool { return offset != log.NotCommitted })
}
