package store

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// These tell pebble's files apart. A table never changes once it is in use. A journal, or write-ahead log, has the
// writes that are in no table yet. The manifest lists the tables.
const (
	tableSuffix    = ".sst"
	journalSuffix  = ".log"
	manifestPrefix = "MANIFEST-"
)

// syncedName is a file of ensue's own, with the name of a manifest and the number of its bytes that are durable.
//
// Pebble takes any flaw in a manifest for a write that a crash has torn. It goes back to an earlier list of tables, and
// deletes the later tables. This file tells a torn write from damage. It is written after the manifest is synced and is
// not synced itself, so it may say too little but never too much.
const syncedName = "SYNCED"

// inspect looks for the damage that pebble would pass over in silence.
func (d *database) inspect(files vfs.FS, dir string) error {
	names, err := files.List(dir)
	if err != nil {
		return err
	}
	if slices.Contains(names, damagedName) {
		return errors.New("an earlier command could not read it")
	}
	found, err := pebble.Peek(dir, files)
	if err != nil {
		return err
	}
	if found.Exists {
		return d.inspectManifest(files, found.ManifestFilename)
	}
	holdsData := func(name string) bool {
		return strings.HasSuffix(name, tableSuffix) || strings.HasSuffix(name, journalSuffix)
	}
	if slices.ContainsFunc(names, holdsData) {
		return errors.New("the file that names its manifest is missing")
	}
	return nil
}

// inspectManifest fails if a manifest has lost bytes that were once durable.
func (d *database) inspectManifest(files vfs.FS, path string) error {
	manifest, err := readSmall(files, path)
	if err != nil {
		return err
	}
	durable, known := syncedBytes(files, path)
	if !known && !d.isLog {
		// To rebuild a view for a torn write costs only time.
		durable = int64(len(manifest))
	}
	if soundBytes(manifest) < durable {
		return fmt.Errorf("%s is cut short or garbled", files.PathBase(path))
	}
	return nil
}

// soundBytes returns the length of the part of a manifest that comes before its first flaw.
func soundBytes(manifest []byte) (sound int64) {
	records := record.NewReader(bytes.NewReader(manifest), 0)
	for {
		next, err := records.Next()
		if err == nil {
			_, err = io.Copy(io.Discard, next)
		}
		if err != nil {
			return sound
		}
		sound = records.Offset()
	}
}

// noteSynced records that so many bytes of a manifest are durable. Nothing is lost if it fails.
func noteSynced(files vfs.FS, manifest string, size int64) {
	note := fmt.Appendln(nil, files.PathBase(manifest), size)
	_ = writeSmall(files, files.PathJoin(files.PathDir(manifest), syncedName), note)
}

// syncedBytes returns what noteSynced last recorded of a manifest, if anything.
func syncedBytes(files vfs.FS, manifest string) (size int64, known bool) {
	note, _ := readSmall(files, files.PathJoin(files.PathDir(manifest), syncedName))
	var name string
	_, err := fmt.Sscan(string(note), &name, &size)
	if err != nil || name != files.PathBase(manifest) {
		return 0, false
	}
	return size, true
}

// So much of a view is checked as it opens, so that a large view still opens at once. Damage in the rest is found by
// the read that meets it. A shadow checks less, since each command that only reads must wait for it.
const checkedBytes, checkedShadowBytes = 64 << 20, 8 << 20

// checkTables checks the checksums of up to so many bytes of a view's tables, newest level first.
func checkTables(db *pebble.DB, options *pebble.Options, dir string, most uint64) error {
	levels, err := db.SSTables()
	if err != nil {
		return err
	}
	var checked uint64
	for _, table := range slices.Concat(levels...) {
		if checked+table.Size > most {
			continue
		}
		checked += table.Size
		name := table.BackingSSTNum.String() + tableSuffix
		err := checkTable(options, options.FS.PathJoin(dir, name))
		// Pebble has seen that every table is there, so a table that is gone has just been merged into another.
		merged := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrClosed)
		if err != nil && !merged {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func checkTable(options *pebble.Options, path string) error {
	file, err := options.FS.Open(path)
	if err != nil {
		return err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	table, err := sstable.NewReader(context.Background(), readable, options.MakeReaderOptions())
	if err != nil {
		return errors.Join(err, readable.Close())
	}
	return errors.Join(checkBlocks(table, file), table.Close())
}

// checkBlocks checks the checksums of a table's blocks. Pebble's own check also
// decompresses each block, which takes several times as long and proves no more.
func checkBlocks(table *sstable.Reader, file io.ReaderAt) error {
	// To list the blocks is to read and check the index.
	layout, err := table.Layout()
	if err != nil {
		return err
	}
	blocks := []block.Handle{layout.RangeDel, layout.RangeKey, layout.Properties}
	for _, b := range layout.Data {
		blocks = append(blocks, b.Handle)
	}
	for _, b := range layout.Filter {
		blocks = append(blocks, b.Handle)
	}
	// Blocks are small and mostly follow one another, so they are read through a buffer.
	var content *bufio.Reader
	var next uint64
	var buffer []byte
	for _, b := range blocks {
		if b.Length == 0 {
			continue
		}
		if content == nil || b.Offset != next {
			content = bufio.NewReaderSize(io.NewSectionReader(file, int64(b.Offset), math.MaxInt32), 64<<10)
		}
		size := int(b.Length) + block.TrailerLen
		buffer = slices.Grow(buffer[:0], size)[:size]
		if _, err := io.ReadFull(content, buffer); err != nil {
			return err
		}
		if err := block.ValidateChecksum(table.BlockReader().ChecksumType(), buffer, b); err != nil {
			return err
		}
		next = b.Offset + uint64(size)
	}
	return nil
}

// readSmall returns the content of a file that fits in memory.
func readSmall(files vfs.FS, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if info, err := file.Stat(); err == nil {
		content.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = content.ReadFrom(file)
	return content.Bytes(), errors.Join(err, file.Close())
}

// writeSmall makes a file with some content, and does not sync it.
func writeSmall(files vfs.FS, path string, content []byte) error {
	file, err := files.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
