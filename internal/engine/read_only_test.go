package engine

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/schemas"
	"ensue/stages"
)

// read opens the pipeline to be read for as long as f runs.
func (h harness) read(f func(*Pipeline) error) {
	h.Helper()
	h.check(Read(h.Context(), h.Config, new(sys.Scratch), f))
}

// wantStoredDocuments checks how many documents a reader finds in the knowledge base.
func (h harness) wantStoredDocuments(want int) {
	h.Helper()
	k, err := StoredKnowledge(h.Context(), h.Config)
	h.check(err)
	if got := k.Stats().Documents; got != want {
		h.Errorf("the knowledge base has %d documents, want %d", got, want)
	}
}

// wantPredicted checks whether a document has a prediction on the scoreboard of a pipeline, once that has caught up.
func (h harness) wantPredicted(p *Pipeline, id string, want bool) {
	h.Helper()
	v, err := p.View(config.StoriesKind)
	h.check(err)
	h.check(v.CatchUp(h.Context()))
	found, err := v.Stage.(*stages.Stories).Prediction(id)
	h.check(err)
	if (found != nil) != want {
		h.Errorf("the scoreboard has %v for the document %s", found, id)
	}
}

func TestAReaderMakesNoFolderOrTopicAndWaitsForThem(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Data = filepath.Join(h.Data, "new")
		h.read(func(p *Pipeline) error {
			h.wantStoredDocuments(0)
			h.wantPredicted(p, "0", false)
			following, stop := context.WithCancel(h.Context())
			defer stop()
			var seen atomic.Int64
			ended := make(chan error, 1)
			go func() {
				o := TailOptions{Follow: true, FromStart: true}
				ended <- p.Tail(following, config.DocumentsTopic, o, func(schemas.Record) error {
					seen.Add(1)
					return nil
				})
			}()
			ranges, err := p.ranges(h.Context(), config.PairsTopic)
			if err != nil || ranges != nil || sys.Exists(h.Data) {
				h.Errorf("a reader made a folder or the partitions %v, or gave %v", ranges, err)
			}
			h.send(stories(0, 5))
			h.eventually("the documents", func() bool { return seen.Load() == 5 || len(ended) > 0 })
			stop()
			return <-ended
		})
	})
}

func TestAReaderCatchesUpAViewThatIsBehind(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		knowledge := filepath.Join(h.Data, knowledgeDir)
		older := h.copyOf(knowledge)
		h.mustRun(RunOptions{Source: From(stories(5, 9))})
		h.restore(knowledge, older)
		h.wantStoredDocuments(9)
	})
}

func TestViewsAheadOfARestoredLogAreRebuilt(t *testing.T) {
	onEachLog(t, func(h harness) {
		if h.OnKafka() {
			h.Skip("only the embedded log can be restored from a copy")
		}
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		logFolder := filepath.Join(h.Data, logDir)
		older := h.copyOf(logFolder)
		h.mustRun(RunOptions{Source: From(stories(5, 9))})
		h.with(func(p *Pipeline) { h.wantPredicted(p, "8", true) })
		h.restore(logFolder, older)

		wantOlder := func(p *Pipeline) {
			h.wantPredicted(p, "4", true)
			h.wantPredicted(p, "8", false)
			k, err := p.Knowledge(h.Context())
			h.check(err)
			if got := k.Stats().Documents; got != 5 {
				h.Errorf("the knowledge base has %d documents, want 5", got)
			}
		}
		h.read(func(p *Pipeline) error {
			wantOlder(p)
			return nil
		})
		h.with(wantOlder)
		h.mustRun(RunOptions{Source: From(stories(0, 9))})
		h.wantStoredDocuments(9)
	})
}

// copyOf returns a copy of a folder.
func (h harness) copyOf(dir string) string {
	copied := h.TempDir()
	h.check(os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// restore puts a copy in the place of a folder.
func (h harness) restore(dir, copied string) {
	h.check(os.RemoveAll(dir))
	h.check(os.CopyFS(dir, os.DirFS(copied)))
}
