package stages

import (
	"context"
	"time"

	"ensue/stages/internal/topics"
)

// A Lag says how far a stage is behind its topic.
type Lag struct {
	Stage string `json:"stage"`
	Topic string `json:"topic"`
	// Messages counts those that are not committed, and Seconds is the age of the oldest.
	Messages int64   `json:"messages"`
	Seconds  float64 `json:"seconds"`
	// Status is caught up, catching up, falling behind, stalled, stopped or not started.
	Status string `json:"status"`
}

// A progress is a stage's place in each partition of its topic.
type progress struct {
	ranges    []topics.Range
	committed []int64
	active    bool
}

func (p *Pipeline) progress(ctx context.Context, s *StageConfig) (out progress, err error) {
	err = retry(ctx, "read the offsets of "+s.Name, func() error {
		if out.committed, out.active, err = p.log.Group(ctx, s.Name, s.From); err == nil {
			out.ranges, err = p.log.Ranges(ctx, s.From)
		}
		return err
	})
	return out, err
}

// next is the offset that the stage has yet to finish in a partition.
func (p progress) next(partition int) int64 {
	if partition >= len(p.committed) {
		return p.ranges[partition].First
	}
	return max(p.committed[partition], p.ranges[partition].First)
}

func (p progress) behind() (n int64) {
	for i, r := range p.ranges {
		n += max(0, r.End-p.next(i))
	}
	return n
}

func (p progress) done() (n int64) {
	for _, offset := range p.committed {
		n += offset - topics.NotCommitted
	}
	return n
}

// watchTime is how long a running stage that is behind is watched, to see which way it goes.
const watchTime = 3 * time.Second

// Lag returns that of each stage, in the order of the flow.
func (p *Pipeline) Lag(ctx context.Context) ([]Lag, error) {
	ordered, _ := p.config.inOrder()
	before, until := make([]progress, len(ordered)), time.Now()
	for i, s := range ordered {
		var err error
		if before[i], err = p.progress(ctx, s); err != nil {
			return nil, err
		}
		if before[i].active && before[i].behind() > 0 {
			until = time.Now().Add(watchTime)
		}
	}
	if err := sleep(ctx, time.Until(until)); err != nil {
		return nil, err
	}
	var lags []Lag
	for i, s := range ordered {
		now, err := p.progress(ctx, s)
		if err != nil {
			return nil, err
		}
		lag := Lag{Stage: s.Name, Topic: s.From, Messages: now.behind(), Status: verdict(before[i], now)}
		for partition, r := range now.ranges {
			if now.next(partition) >= r.End {
				continue
			}
			messages, _, err := fetch(ctx, p.log, s.From, partition, now.next(partition))
			if err != nil {
				return nil, err
			} else if len(messages) > 0 {
				lag.Seconds = max(lag.Seconds, time.Since(messages[0].Time).Round(time.Millisecond).Seconds())
			}
		}
		lags = append(lags, lag)
	}
	return lags, nil
}

func verdict(before, now progress) string {
	switch {
	case !now.active && now.done() == 0:
		return "not started"
	case now.behind() == 0:
		return "caught up"
	case !now.active:
		return "stopped"
	case now.done() == before.done() && before.behind() > 0:
		return "stalled"
	case now.behind() < before.behind():
		return "catching up"
	}
	return "falling behind"
}
