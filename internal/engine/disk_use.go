package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"ensue/internal/log"
	"ensue/schemas"
)

// DiskUse returns the size of the data folder, and of each topic that exists.
func (p *Pipeline) DiskUse(ctx context.Context) (use schemas.DiskUse, err error) {
	use = schemas.DiskUse{Folder: p.config.Data, Topics: []schemas.TopicSize{}}
	topics := p.allTopics()
	for _, s := range p.live.InOrder() {
		topics = append(topics, bothLanes(p.live.StateTopic(s))...)
	}
	slices.Sort(topics)
	for _, topic := range topics {
		size, exists, err := p.topicSize(ctx, topic)
		if err != nil {
			return use, err
		}
		if exists {
			use.Topics = append(use.Topics, size)
		}
	}
	use.Bytes, err = folderSize(p.config.Data)
	return use, err
}

func (p *Pipeline) topicSize(ctx context.Context, topic string) (size schemas.TopicSize, exists bool, err error) {
	size.Topic = topic
	ranges, err := p.ranges(ctx, topic)
	if err != nil || ranges == nil {
		return size, false, err
	}
	for _, held := range ranges {
		size.Records += held.End - held.First
	}
	err = p.retry(ctx, "measure "+topic, func() error {
		bytes, known, err := p.log.Size(ctx, topic)
		if known {
			size.Bytes = &bytes
		}
		return err
	})
	if err == nil && size.Bytes != nil && *size.Bytes == 0 && size.Records > 0 {
		*size.Bytes, err = p.guessSize(ctx, topic, ranges)
	}
	return size, true, err
}

// guessSize works out the size of a topic from its first messages. It is for a topic
// whose messages are all so new that the log has not yet moved them out of its journal.
func (p *Pipeline) guessSize(ctx context.Context, topic string, ranges []log.Range) (bytes int64, err error) {
	for partition, held := range ranges {
		if held.First == held.End {
			continue
		}
		messages, next, err := p.fetch(ctx, topic, partition, held.First)
		if err != nil {
			return 0, err
		}
		var sampled int64
		for _, m := range messages {
			sampled += int64(len(m.Key) + len(m.Value))
		}
		bytes += sampled * (held.End - held.First) / max(next-held.First, 1)
	}
	return bytes, nil
}

// folderSize adds up the files below a folder, which need not exist.
func folderSize(folder string) (bytes int64, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		// A run may remove a file during the walk, and a volume may have a folder that is only the system's.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
	return bytes, err
}
