package ingest

import (
	"context"
	"iter"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

// A delivery is the progress of sending the records of one response.
type delivery struct {
	*run
	feed *feed
	// seen has the sums of the items that were sent before, from this response or an earlier response.
	seen map[uint64]bool
	// done has the marks of the items in the response that need no more work.
	done memory
	// teasers has the items that are held back until their articles have been fetched.
	teasers []input.Record
	// items counts the records in the response, and yielded counts the records that were sent at once.
	items, yielded int
	// failure is a fault of the response as a whole, and not of one item.
	failure error
}

// deliver sends the records of a response, and updates the feed's state. The items that are complete go
// first, together. The teasers follow one by one, since each must wait for its article.
func (r *run) deliver(ctx context.Context, f *feed, response *web.Response) (failure, err error) {
	d := delivery{run: r, feed: f, seen: f.Seen.sums()}
	if err := r.send(d.completeRecords(ctx, response)); err != nil {
		return nil, err
	}
	// An item is marked as seen only once it is safely sent, so a crash may repeat it but never loses it.
	f.Sent += d.yielded
	f.Seen = f.Seen.update(d.done)
	for _, teaser := range d.teasers {
		if err := d.sendArticle(ctx, teaser); err != nil {
			return nil, err
		}
	}
	if d.failure != nil {
		return d.failure, nil
	}

	f.Items = d.items
	f.ETag, f.Modified = "", ""
	// If some records are not done, the next poll must get the whole feed again. Either it is a list,
	// whose feeds are not remembered, or one of its articles is still to be fetched.
	if len(d.done) == d.items {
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
		Remote:      true,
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
			d.items++
			m := markOf(record)
			if d.Follow && d.seen[m.Sum] && record.Feed == "" {
				d.done = append(d.done, m)
				continue
			}
			if d.isTeaser(record) {
				d.teasers = append(d.teasers, record)
				continue
			}
			if d.enlist(ctx, &record, d.feed) {
				continue
			}
			if !yield(record) {
				return
			}
			d.yielded++
			d.done = append(d.done, m)
			d.seen[m.Sum] = true
		}
	}
}

// sendArticle fetches the article of a teaser, sends the item, and saves the feed's state.
// If the fetch is worth another try, the teaser is sent but not marked as seen.
func (d *delivery) sendArticle(ctx context.Context, teaser input.Record) error {
	// The mark is taken first, since later polls compare it with the teaser and not with the article.
	m := markOf(teaser)
	settled := d.fetchArticle(ctx, teaser.Document)
	if ctx.Err() != nil {
		return nil
	}
	// An earlier run may have sent the whole article, and the teaser must not pass for a correction of it.
	if !settled && d.seen[m.Sum] {
		return nil
	}
	if err := d.sendOne(teaser); err != nil {
		return err
	}
	d.feed.Sent++
	if settled {
		d.done = append(d.done, m)
		d.feed.Seen = d.feed.Seen.update(d.done)
	}
	return d.feed.save(d.State)
}
