package ledger

import (
	"log/slog"

	"ensue/internal/ingest/copies"
	"ensue/internal/store"
	"ensue/schemas"
)

// Two versions of an id that share less of their sketches than this are likely to be different articles.
const unrelated = 0.05

// markDuplicate sets what a document is a copy of, or else notes the document as an original. An original
// stays an original when it is corrected or retracted, since its copies are known by it.
func (l *Ledger) markDuplicate(b *store.Batch, d *schemas.Document, twiceInInput bool) {
	d.DuplicateOf = ""
	sketch := copies.SketchOf(d.Text)
	if sketch == nil || d.Deleted {
		return
	}
	originals := copies.NewIndex(l.prefix)
	own := originals.Get(&b.Reader, d.ID)
	switch {
	case own == nil:
		d.DuplicateOf = originals.Find(&b.Reader, sketch, d.Published)
	case twiceInInput && sketch.Shared(own) < unrelated && !l.clashed:
		l.clashed = true
		slog.Warn("a text replaces a very different one with the same id; "+
			"if ids are only row numbers, name another field with --id-field", "id", d.ID)
	}
	if d.DuplicateOf == "" {
		originals.Add(b, d.ID, sketch, d.Published)
	}
}
