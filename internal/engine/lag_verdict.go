package engine

import (
	"math"
	"slices"
	"time"

	"ensue/schemas"
)

// These are the verdicts on a stage.
const (
	caughtUp      = "caught up"
	catchingUp    = "catching up"
	fallingBehind = "falling behind"
	stalled       = "stalled"
	stopped       = "stopped"
	notStarted    = "not started"
	lostRecords   = "lost records"
)

// Verdicts lists the values of a Backlog's Status.
var Verdicts = []string{caughtUp, catchingUp, fallingBehind, stalled, stopped, notStarted, lostRecords}

const (
	// prompt is the age up to which a message may just be being worked on.
	prompt = 2 * time.Second
	// inHand is how many young messages any stage may have without being behind.
	inHand = 16
	// rateWindow is how far back a stage's rate reaches, unless its batches take longer.
	rateWindow = 10 * time.Second
	// arrivalWindow is how far back the rate of arrivals reaches.
	arrivalWindow = 30 * time.Second
	// burstSteps is how many steps between looks one burst may touch.
	burstSteps = 2
	// A stage is stalled once it has finished nothing for stallTime, and for stallBatches times its slowest batch.
	stallTime    = 30 * time.Second
	stallBatches = 3
)

// A sample is one look at a stage's place in a partition, or in all the partitions together.
type sample struct {
	at time.Time
	// next is the first offset that is not finished, and end is the offset of the next message to arrive.
	next, end int64
	lost      int64
	// age is how many seconds the oldest unfinished message has waited.
	age                 float64
	active, begun, held bool
}

func (s sample) behind() int64 { return max(0, s.end-s.next) }

// A series is the recent samples of one place, oldest first. A step is the time between two neighbours.
type series []sample

func (s series) last() sample { return s[len(s)-1] }

// with returns the series with one more sample, and without the samples that are too old.
func (s series) with(now sample) series {
	for len(s) > fewestLooks && now.at.Sub(s[0].at) > memory {
		s = s[1:]
	}
	return append(s, now)
}

// since returns the end of the series that spans some time, and at least some steps, as far as the series has them.
func (s series) since(span time.Duration, steps int) series {
	for len(s) > steps+1 && s.last().at.Sub(s[1].at) >= span {
		s = s[1:]
	}
	return s
}

// judge returns the backlog at the last sample, with its rates and its verdict.
func (s series) judge() schemas.Backlog {
	now := s.last()
	rate := s.rate()
	arriving := s.arriving()
	b := schemas.Backlog{
		Messages: now.behind(),
		Seconds:  now.age,
		Lost:     now.lost,
		Rate:     math.Round(rate*100) / 100,
		Arriving: math.Round(arriving*100) / 100,
	}
	// A stage that keeps up with a strong and steady flow always has a part of that flow in hand.
	shallow := float64(b.Messages) <= max(inHand, min(rate, arriving)*prompt.Seconds())
	switch {
	case b.Lost > 0:
		b.Status = lostRecords
	case !now.begun:
		b.Status = notStarted
	case b.Messages == 0 || now.active && shallow && now.age < prompt.Seconds():
		b.Status = caughtUp
		b.CatchUp = new(0.0)
	case !now.active:
		b.Status = stopped
	case s.silence() >= max(stallTime, stallBatches*s.slowestBatch()):
		b.Status = stalled
	case rate > arriving:
		b.Status = catchingUp
		b.CatchUp = new(math.Ceil(float64(b.Messages) / (rate - arriving)))
	case arriving == 0 || now.held || s[max(len(s)-2, 0)].held:
		// What arrives while a stage is held is part of the backlog that the stages before it are clearing.
		b.Status = catchingUp
	default:
		b.Status = fallingBehind
	}
	return b
}

// waited reports whether the stage could have worked throughout the step that ends at an index.
func (s series) waited(i int) bool { return s[i-1].behind() > 0 && s[i-1].active && !s[i-1].held }

// finished reports whether the stage committed in the step that ends at an index.
func (s series) finished(i int) bool { return s[i].next > s[i-1].next }

// silence returns how long the stage has been seen to have work and to finish none of it.
func (s series) silence() time.Duration {
	i := len(s) - 1
	for i > 0 && s.waited(i) && !s.finished(i) {
		i--
	}
	return s.last().at.Sub(s[i].at)
}

// slowestBatch returns the longest silence that a commit has ended.
func (s series) slowestBatch() (slowest time.Duration) {
	for i := 1; i < len(s); i++ {
		if s.finished(i) {
			slowest = max(slowest, s[:i].silence())
		}
	}
	return slowest
}

// rate returns how many messages the stage finishes in a second. Time in which
// the stage had nothing to do counts only if it has nothing to do now.
func (s series) rate() float64 {
	now := s.last()
	if now.behind() == 0 {
		start := s.since(rateWindow, 1)[0]
		return perSecond(now.next-start.next, now.at.Sub(start.at))
	}
	start := len(s) - 1
	var commits []sample
	for start > 0 {
		if s.finished(start) {
			commits = append(commits, s[start])
		}
		start--
		if !s.waited(start + 1) {
			break
		}
	}
	// A window from one commit to another holds whole batches. It grows while the next commit is overdue.
	for i := 1; i < len(commits); i++ {
		if span := commits[0].at.Sub(commits[i].at); span >= rateWindow {
			return perSecond(now.next-commits[i].next, max(span, now.at.Sub(commits[i-1].at)))
		}
	}
	return perSecond(now.next-s[start].next, now.at.Sub(s[start:].workBegan()))
}

// workBegan returns when the stage got the work that it has had since the first step.
func (s series) workBegan() time.Time {
	burst := len(s) > 1 && s[0].behind() == 0 && s[1].behind() > s[1].next-s[0].next
	if !burst {
		return s[0].at
	}
	// Most of the burst still waited at the end of the step, so its age tells when in the step it came.
	came := s[1].at.Add(-time.Duration(s[1].age * float64(time.Second)))
	if came.Before(s[0].at) {
		return s[0].at
	}
	return came
}

// arriving returns how many messages keep coming in a second. It leaves out
// the largest burst, and it is zero once the flow has ended.
func (s series) arriving() float64 {
	s = s.since(arrivalWindow, 2*burstSteps)
	for len(s) > 1 && s[1].end <= s[0].end {
		s = s[1:]
	}
	if len(s) <= burstSteps+1 || s.flowEnded() {
		return 0
	}
	burst := s[:burstSteps+1]
	for i := range len(s) - burstSteps {
		if other := s[i : i+burstSteps+1]; other.arrived() > burst.arrived() {
			burst = other
		}
	}
	return perSecond(s.arrived()-burst.arrived(), s.span()-burst.span())
}

// flowEnded reports whether nothing has arrived for far longer than in any earlier pause.
func (s series) flowEnded() bool {
	pauses := []int{0}
	quiet := 0
	for i := 1; i < len(s); i++ {
		if s[i].end > s[i-1].end {
			pauses = append(pauses, quiet)
			quiet = 0
		} else {
			quiet++
		}
	}
	// A flow that comes in lumps does not keep time with the looks, so its pauses differ in length.
	return quiet > 2*slices.Max(pauses)
}

func (s series) arrived() int64      { return s.last().end - s[0].end }
func (s series) span() time.Duration { return s.last().at.Sub(s[0].at) }

func perSecond(n int64, span time.Duration) float64 {
	if n <= 0 || span <= 0 {
		return 0
	}
	return float64(n) / span.Seconds()
}
