package ingest

import (
	"cmp"
	"context"
	"iter"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

// A delivery is the progress of sending the records of one response.
type delivery struct {
	*run
	feed *feed
	// seen has the marks of the items that were sent before, from this response or an earlier response.
	seen map[uint64]mark
	// marks has the marks of the items in the response that have been sent, now or before.
	marks memory
	// teasers has the items that are held back until their articles have been fetched.
	teasers []input.Record
	// items counts the records in the response. Sent and rejected count the new ones that went at once.
	items, sent, rejected int
	// unfinished says that the next poll must get the whole response again. Either it is a list,
	// whose feeds are not remembered, or one of its articles is still to be fetched.
	unfinished bool
	// failure is a fault of the response as a whole, and not of one item.
	failure error
}

// deliver sends the records of a response, and updates the feed's state. The items that are complete go
// first, together. The teasers follow one by one, since each must wait for its article.
func (r *run) deliver(ctx context.Context, f *feed, response *web.Response) (failure, err error) {
	d := delivery{run: r, feed: f, seen: f.Seen.bySum()}
	if err := r.send(d.completeRecords(ctx, response)); err != nil {
		return nil, err
	}
	// An item is marked as seen only once it is safely sent, so a crash may repeat it but never loses it.
	f.Sent += d.sent
	f.Rejected += d.rejected
	f.Seen = f.Seen.update(d.marks)
	f.ETag, f.Modified = "", ""
	for _, teaser := range d.teasers {
		if err := d.sendArticle(ctx, teaser); err != nil {
			return nil, err
		}
	}
	if d.failure != nil {
		return d.failure, nil
	}
	f.Items = d.items
	if !d.unfinished {
		f.ETag = response.Header.Get("ETag")
		f.Modified = response.Header.Get("Last-Modified")
	}
	return nil, nil
}

// completeRecords returns the records of a response that can be sent at once. On the way, it sets the
// teasers aside, subscribes to the feeds of a list, and drops what a followed feed has sent before.
func (d *delivery) completeRecords(ctx context.Context, response *web.Response) iter.Seq[input.Record] {
	from := input.Origin{
		Name:        d.feed.Address,
		ContentType: response.Header.Get("Content-Type"),
		Address:     d.feed.url,
		Feed:        d.feed.listed || d.Follow,
	}
	return func(yield func(input.Record) bool) {
		release := d.takeParser()
		defer release()
		for record := range d.Read(from, response) {
			// A feed has been parsed by the time of its first record.
			release()
			if record.Err != nil && record.Place == from.Name {
				d.failure = record.Err
				continue
			}
			if d.admit(ctx, &record) && !yield(record) {
				return
			}
		}
	}
}

// admit counts and marks a record, and reports whether it is to be sent at once.
func (d *delivery) admit(ctx context.Context, record *input.Record) bool {
	d.items++
	if record.Item {
		d.feed.Title = cmp.Or(record.FeedTitle, d.feed.Title)
	}
	if d.enlist(ctx, record, d.feed) {
		d.unfinished = true
		return false
	}
	m := markOf(*record)
	before, known := d.recall(*record, m)
	if d.isTeaser(*record) && (!d.Follow || !known || before.Teaser) {
		d.teasers = append(d.teasers, *record)
		return false
	}
	m.Teaser = before.Teaser
	d.marks = append(d.marks, m)
	d.seen[m.Sum] = m
	switch {
	case known:
		return !d.Follow
	case record.Err != nil:
		d.rejected++
		record.Fleeting = record.Feed == ""
	default:
		d.sent++
	}
	return true
}

// recall returns the mark with which a record was sent before, if it was.
func (d *delivery) recall(record input.Record, m mark) (before mark, known bool) {
	before, known = d.seen[m.Sum]
	if known || record.Err != nil {
		return before, known
	}
	for _, sum := range d.feed.formerSums(record) {
		if before, known := d.seen[sum]; known {
			return before, true
		}
	}
	return mark{}, false
}

// sendArticle fetches the article of a teaser, sends the item, and saves the feed's state.
// If the fetch is worth another try, the teaser is sent, and the next poll tries again.
func (d *delivery) sendArticle(ctx context.Context, teaser input.Record) error {
	// The mark is taken first, since later polls compare it with the teaser and not with the article.
	m := markOf(teaser)
	before, known := d.recall(teaser, m)
	settled := d.fetchArticle(ctx, teaser)
	if err := ctx.Err(); err != nil {
		return err
	}
	// An earlier run may have sent the whole article, and the teaser must not pass for a correction of it.
	hadArticle := known && !before.Teaser
	m.Teaser = !settled && !hadArticle
	d.unfinished = d.unfinished || m.Teaser
	if settled || !known || m.Teaser && !d.Follow {
		if err := d.sendOne(teaser); err != nil {
			return err
		}
	}
	if !known {
		d.feed.Sent++
	}
	d.seen[m.Sum] = m
	d.marks = append(d.marks, m)
	d.feed.Seen = d.feed.Seen.update(d.marks)
	if !d.Follow {
		return nil
	}
	return d.feed.save(d.State)
}
