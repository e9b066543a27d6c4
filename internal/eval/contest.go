package eval

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"ensue/infer"
	"ensue/internal/lang/lexicon"
	"ensue/mine"
	"ensue/schemas"
)

// Contest scores two predictors by fresh recall@10 of the next sentence, at up to four cuts of each held-out document.
//
// It cuts the events and does not read the text anew, so coreference may leak a little, to both alike.
func Contest(ctx context.Context, challenger, rival *infer.Predictor, k *mine.Knowledge, trained, heldOut []*schemas.Events) (*schemas.Trial, error) {
	const cuts = 4
	t := &schemas.Trial{Documents: len(trained), HeldOut: len(heldOut), Rival: rival.Name()}
	common := commonestLemmas(trained)
	var hits [3]int
	// Cuts of one document are not independent, so the variance of the lead is summed by document.
	variance := 0
	for _, d := range heldOut {
		lead := hits[0] - hits[1]
		for _, target := range Next.targets(d, cuts) {
			given, want := before(d, target)
			var lists [3][]string
			for i, p := range []*infer.Predictor{challenger, rival} {
				prediction, err := p.Predict(given, k, infer.Options{Top: top})
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return nil, err
				}
				for _, e := range prediction.Next {
					lists[i] = append(lists[i], e.Lemma)
				}
			}
			for i, fresh := 0, lexicon.Fresh(given); i < len(common) && len(lists[2]) < top; i++ {
				if fresh(common[i]) {
					lists[2] = append(lists[2], common[i])
				}
			}
			for i, list := range lists {
				hits[i] += len(slices.DeleteFunc(list, func(lemma string) bool { return !want[lemma] }))
			}
			t.Items += len(want)
		}
		lead = hits[0] - hits[1] - lead
		variance += lead * lead
	}
	share := func(hits int) float64 { return math.Round(1e4*float64(hits)/float64(max(t.Items, 1))) / 1e4 }
	t.Recall, t.RivalRecall, t.Frequency = share(hits[0]), share(hits[1]), share(hits[2])
	t.Won = float64(hits[0]-hits[1]) > math.Sqrt(float64(variance))
	return t, nil
}

// before returns a document up to a sentence, and the fresh lemmas of that sentence.
func before(d *schemas.Events, sentence int) (given *schemas.Events, want map[string]bool) {
	given, want = new(*d), map[string]bool{}
	given.Sentences = d.Sentences[:sentence]
	given.Events = slices.DeleteFunc(slices.Clone(d.Events), func(e schemas.Event) bool { return e.Sentence >= sentence })
	given.Links = slices.DeleteFunc(slices.Clone(d.Links), func(l schemas.Link) bool { return max(l.Cause, l.Effect) >= len(given.Events) })
	fresh := lexicon.Fresh(given)
	for _, e := range d.Events {
		if e.Sentence == sentence && fresh(e.Lemma) {
			want[e.Lemma] = true
		}
	}
	return given, want
}

func commonestLemmas(docs []*schemas.Events) []string {
	counts := map[string]int{}
	for _, d := range docs {
		for _, e := range d.Events {
			counts[e.Lemma]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
