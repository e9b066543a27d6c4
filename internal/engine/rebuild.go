package engine

import (
	"context"
	"errors"
	"fmt"

	"ensue/internal/store"
	"ensue/stages"
)

// The package store empties a view that is damaged. This file finds the views that are whole but have read more than
// their topics now hold, because the log was restored from an older backup or a topic was made anew.

// whyAhead returns the reason why a cursor's place does not fit its topic, or "" if it fits.
func (c *cursor) whyAhead(ctx context.Context) (reason string, err error) {
	if len(c.offsets) == 0 {
		return "", nil
	}
	ranges, err := c.ranges(ctx, c.topic)
	if err != nil {
		return "", err
	}
	for partition, offset := range c.offsets {
		var end int64
		if partition < len(ranges) {
			end = ranges[partition].End
		}
		if offset > end {
			return fmt.Sprintf("it has read more of the topic %s than the log now holds", c.topic), nil
		}
	}
	return "", nil
}

// openInstance opens the host's stage. If a store of the stage is ahead of its topic, the stage starts with empty ones.
func (h *host) openInstance() (*stages.Instance, error) {
	instance, err := stages.OpenInstance(h, h.stage.Kind, h.stage.Options)
	if err != nil {
		return nil, err
	}
	reason, err := h.whyAhead(instance.Feeds)
	if err != nil {
		return nil, errors.Join(err, instance.Close())
	}
	if reason == "" {
		return instance, nil
	}
	if err := instance.Close(); err != nil {
		return nil, err
	}
	var discarded []error
	h.folders.Range(func(dir, _ any) bool {
		discarded = append(discarded, store.Discard(dir.(string), reason))
		return true
	})
	if err := errors.Join(discarded...); err != nil {
		return nil, err
	}
	return stages.OpenInstance(h, h.stage.Kind, h.stage.Options)
}

// whyAhead returns the reason why one of some feeds does not fit its topic, or "" if they all fit.
func (h *host) whyAhead(feeds []stages.Feed) (reason string, err error) {
	for _, feed := range feeds {
		c, err := h.pipeline.feedCursor(feed)
		if err != nil {
			return "", err
		}
		reason, err := c.whyAhead(h.stop)
		if reason != "" || err != nil {
			return reason, err
		}
	}
	return "", nil
}
