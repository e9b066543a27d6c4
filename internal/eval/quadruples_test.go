package eval

import (
	"strings"
	"testing"

	"ensue/infer/forecast"
)

func TestAnAnswerIsRankedByTheProtocol(t *testing.T) {
	rivals := []forecast.Rival{{ID: "a", Score: 9}, {ID: "b", Score: 5}, {ID: "c", Score: 5}, {ID: "d", Score: 1}}
	for name, c := range map[string]struct {
		answers []string
		want    float64
	}{
		"the first":                    {[]string{"a"}, 1},
		"a tie shares its rank":        {[]string{"b"}, 1 / 2.5},
		"other answers are taken out":  {[]string{"a", "d"}, (1 + 1.0/3) / 2},
		"those not listed tie as last": {[]string{"z"}, 1 / 7.5},
	} {
		var s Sheet
		s.rank(Model, rivals, c.answers, 10)
		if got := s.Figures()[0].Value; got < c.want-1e-9 || got > c.want+1e-9 {
			t.Errorf("%s: got an MRR of %v, want %v", name, got, c.want)
		}
	}
}

func TestFactsAreChecked(t *testing.T) {
	news, err := Facts("f", "Ann Lee\tmeets\tBo\t7\t0\n\n1 2 3 4\n")
	if err != nil || len(news) != 2 || news[0].Day != 4 || news[1].Mentions[0].Subject.ID != "Ann Lee" {
		t.Errorf("got %+v and %v", news, err)
	}
	for _, line := range []string{"1 2 3", "1 2 3 May", "1 2 3 -1", "1 2 3 999999999", "a>b 2 3 4", "1\t\t3\t4"} {
		if _, err := Facts("f", "1 2 3 4\n"+line); err == nil || !strings.HasPrefix(err.Error(), "f:2: ") {
			t.Errorf("%q: got %v, want an error that names the line", line, err)
		}
	}
}
