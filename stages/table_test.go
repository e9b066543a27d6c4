package stages_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ensue/internal/store"
	"ensue/stages"
)

func TestAChangeShowsItsValueAsJSON(t *testing.T) {
	value, err := store.Encode(map[string]int{"ferry": 2})
	if err != nil {
		t.Fatal(err)
	}
	shown, err := json.Marshal(&stages.Change{Value: value})
	if err != nil || !strings.Contains(string(shown), `"value":{"ferry":2}`) {
		t.Errorf("got %s and %v", shown, err)
	}
}
