package store

import "github.com/cockroachdb/pebble/v2"

// DropJournals has a database delete each journal that it has flushed. Pebble would keep a few to write over, which
// makes a synced write quicker. But each shadow copies all the journals, and a view that never syncs gains nothing.
func DropJournals(o *pebble.Options) { o.Cleaner = journalDropper{} }

// A journalDropper deletes files as pebble's own cleaner does.
type journalDropper struct {
	pebble.DeleteCleaner
	neverReusing
}

// neverReusing has the private method by which pebble knows that a cleaner must be given each journal.
// The other methods of ArchiveCleaner lie deeper than those of DeleteCleaner, and so are hidden.
type neverReusing struct{ pebble.ArchiveCleaner }
