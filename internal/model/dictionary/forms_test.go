package dictionary

import (
	"slices"
	"strings"
	"testing"
)

func TestForms(t *testing.T) {
	d, err := Bundled()
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]string{
		"fought":      "fight fighting fights fought",
		"earthquakes": "earthquake earthquakes",
		"die":         "die died dies dying",
		"ban":         "ban banned banning bans",
		"children":    "child children",
		"news":        "news",
		"houthis":     "houthi houthis",
		"hamas":       "hamas",
	} {
		got := d.Forms(word)
		for _, form := range strings.Fields(want) {
			if !slices.Contains(got, form) {
				t.Errorf("the forms of %s lack %s: %q", word, form, got)
			}
		}
		for _, other := range []string{"new", "hama", "band", "baned", "diet"} {
			if slices.Contains(got, other) {
				t.Errorf("%s is not a form of %s", other, word)
			}
		}
	}
}
