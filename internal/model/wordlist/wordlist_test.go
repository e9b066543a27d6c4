package wordlist

import (
	"slices"
	"testing"
)

func TestTheBundledTable(t *testing.T) {
	table, err := Bundled()
	if err != nil {
		t.Fatal(err)
	}
	common := slices.Index(table.Words, "say")
	rare := slices.Index(table.Words, "ferry")
	if common < 0 || rare < common {
		t.Errorf("say has the rank %d, and ferry %d", common, rare)
	}
	at := slices.IndexFunc(table.Rolesets, func(r Roleset) bool { return r.ID == "kill.01" })
	if at < 0 {
		t.Fatal("there is no roleset kill.01")
	}
	if kill := table.Rolesets[at]; len(kill.Units) == 0 || !slices.Contains(kill.Traits, "0") {
		t.Errorf("kill.01 lacks its words or its agent: %+v", kill)
	}
}
