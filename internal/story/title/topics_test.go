package title

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/internal/lang/kinds"
)

func TestTopicsCoverTheKindsAndUseKnownGaps(t *testing.T) {
	untitled := map[string]bool{}
	for _, k := range kinds.Bundled() {
		untitled[k.Name] = true
	}
	for _, topic := range listed().Topics {
		for _, kind := range topic.Kinds {
			if !slices.ContainsFunc(kinds.Bundled(), func(k kinds.Kind) bool { return k.Name == kind }) {
				t.Errorf("the topic %q has the unknown kind %s", topic.Many, kind)
			}
			delete(untitled, kind)
		}
		for _, gap := range regexp.MustCompile(`\{\w*\}`).FindAllString(strings.Join(topic.Forms, " "), -1) {
			if !strings.Contains(string(topicsFile), "#   "+gap) {
				t.Errorf("the topic %q has the gap %s, which topics.yaml does not describe", topic.Many, gap)
			}
		}
	}
	for kind := range untitled {
		t.Errorf("no title can tell of the kind %s; add it to a topic in topics.yaml", kind)
	}
}
