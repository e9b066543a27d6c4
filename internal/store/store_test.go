package store

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

var errFault = errors.New("fault")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openWith returns a new database that holds some keys, each with itself as its value.
func openWith(t *testing.T, keys ...string) *pebble.DB {
	t.Helper()
	db, err := Open(t.TempDir(), 1, false)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	for _, key := range keys {
		check(t, db.Set([]byte(key), []byte(key), pebble.NoSync))
	}
	return db
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(dir, 2, false)
	check(t, err)
	check(t, db.Close())
	if _, err := Open(dir, 1, false); err == nil || !strings.Contains(err.Error(), "upgrade ensue") {
		t.Errorf("got %v, want advice to upgrade", err)
	}
	// The refusal must have left the folder unlocked and its format as it was.
	db, err = Open(dir, 2, true)
	check(t, err)
	check(t, db.Close())
}

func TestFirstFreePassesOverFoldersInUse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "view")
	open := func(dir string) (string, error) {
		db, err := Open(dir, 1, false)
		if err != nil {
			return "", err
		}
		t.Cleanup(func() { check(t, db.Close()) })
		return dir, nil
	}
	for _, want := range []string{dir, dir + "-2", dir + "-3"} {
		got, err := FirstFree(dir, open)
		check(t, err)
		if got != want {
			t.Errorf("opened %s, want %s", got, want)
		}
	}
	if _, err := open(dir); !errors.Is(err, ErrInUse) {
		t.Errorf("a second Open gave %v, want ErrInUse", err)
	}
}

func TestGetTellsAnEmptyValueFromAnAbsentKey(t *testing.T) {
	db := openWith(t)
	check(t, db.Set([]byte("empty"), nil, pebble.NoSync))
	if value, err := Get(db, []byte("empty")); value == nil || err != nil {
		t.Errorf("an empty value gave %#v and %v", value, err)
	}
	if value, err := Get(db, []byte("absent")); value != nil || err != nil {
		t.Errorf("an absent key gave %#v and %v", value, err)
	}
}

func TestEach(t *testing.T) {
	db := openWith(t, "a", "b/1", "b/2", "b0")
	tests := []struct {
		name string
		more bool
		err  error
		want []string
	}{
		{name: "to the end of the prefix", more: true, want: []string{"b/1", "b/2"}},
		{name: "until told to stop", more: false, want: []string{"b/1"}},
		{name: "until an error", more: true, err: errFault, want: []string{"b/1"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			err := Each(db, Within("b/"), func(key, _ []byte) (bool, error) {
				got = append(got, string(key))
				return test.more, test.err
			})
			if !slices.Equal(got, test.want) || !errors.Is(err, test.err) {
				t.Errorf("got %v and %v, want %v and %v", got, err, test.want, test.err)
			}
		})
	}
}
