package bundle

import (
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/vmihailenco/msgpack/v5"
)

func TestWrongFilesAreRefusedByName(t *testing.T) {
	file, err := Encode("one", Card{}, "meta", nil)
	if err != nil {
		t.Fatal(err)
	}
	b, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	var meta string
	if err := b.Open("one", &meta); err != nil || meta != "meta" {
		t.Errorf("as its own kind it gave %q and %v", meta, err)
	}
	if err := b.Open("other", &meta); err == nil {
		t.Error("it opened as another kind")
	}
	z, _ := zstd.NewWriter(nil)
	newer, _ := msgpack.Marshal(Bundle{Version: Version + 1})
	for want, file := range map[string][]byte{
		"upgrade ensue":     z.EncodeAll(newer, nil),
		"not a whole model": file[:len(file)/2],
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
