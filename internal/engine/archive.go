package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest/copies"
	"ensue/internal/log"
	"ensue/schemas"
	"ensue/stages"
)

// Archive returns the events that live news and replays have left on their topics.
func (p *Pipeline) Archive() stages.Archive { return archive{p.shared} }

type archive struct{ *shared }

// datedEvents is a document's events with the date that orders it: its own, or else when it first arrived.
type datedEvents struct {
	events *schemas.Events
	date   string
}

func (a archive) Latest(ctx context.Context, most int) ([]*schemas.Events, error) {
	latest := map[string]datedEvents{}
	keep := func(d *schemas.Events, m log.Message) error {
		old, known := latest[d.ID]
		if d.Validate() != nil || known && !d.Supersedes(&old.events.Header) {
			return nil
		}
		arrived := m.Time.UTC().Format("2006-01-02T15:04:05.000Z")
		latest[d.ID] = datedEvents{events: d, date: cmp.Or(d.Published, old.date, arrived)}
		return nil
	}
	for _, topic := range bothLanes(config.EventsTopic) {
		ranges, err := a.ranges(ctx, topic)
		if err != nil {
			return nil, err
		}
		var from []int64
		if most > 0 {
			for _, r := range ranges {
				from = append(from, max(r.First, r.End-int64(most/len(ranges)+1)))
			}
		}
		if err := scan(ctx, a.shared, topic, from, keep); err != nil {
			return nil, err
		}
	}
	oldestFirst := func(a, b datedEvents) int {
		return cmp.Or(cmp.Compare(a.date, b.date), cmp.Compare(a.events.ID, b.events.ID))
	}
	var docs []*schemas.Events
	for _, dated := range slices.SortedFunc(maps.Values(latest), oldestFirst) {
		if d := dated.events; !d.Deleted && len(d.Events) > 0 {
			docs = append(docs, d)
		}
	}
	return withoutCopies(docs), nil
}

// withoutCopies keeps, of the documents with nearly the same text, the first by date and id, as the knowledge base
// does. Only a document with no text to compare is judged by its DuplicateOf.
func withoutCopies(docs []*schemas.Events) []*schemas.Events {
	var members []copies.Member
	named := map[string]bool{}
	for _, d := range docs {
		if m := copies.MemberOf(d); m.Sketch != nil {
			members = append(members, m)
		} else {
			named[d.ID] = d.DuplicateOf != ""
		}
	}
	found := copies.Among(members)
	return slices.DeleteFunc(docs, func(d *schemas.Events) bool { return found[d.ID] || named[d.ID] })
}

func (a archive) Count(ctx context.Context) (n int64, err error) {
	for _, topic := range bothLanes(config.EventsTopic) {
		ranges, err := a.ranges(ctx, topic)
		if err != nil {
			return 0, err
		}
		for _, r := range ranges {
			n += r.End
		}
	}
	return n, nil
}

func (a archive) Oldest(ctx context.Context) (oldest time.Time, err error) {
	for _, topic := range bothLanes(config.EventsTopic) {
		err := scan(ctx, a.shared, topic, nil, func(_ *schemas.Header, m log.Message) error {
			oldest = m.Time
			return errEnough
		})
		if err != nil || !oldest.IsZero() {
			return oldest, err
		}
	}
	return oldest, nil
}
