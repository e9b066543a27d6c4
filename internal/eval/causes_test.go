package eval

import (
	"testing"

	"ensue/internal/eval/gold"
	"ensue/internal/nn/device"
)

func TestCausesAreScoredInBothFormats(t *testing.T) {
	t.Parallel()
	const table = "text,causal_text_w_pairs\n" +
		`Trains stopped because the dam burst.,` +
		`"['<ARG1>Trains stopped</ARG1> <SIG0>because</SIG0> <ARG0>the dam burst</ARG0>.']"` + "\n" +
		"The mayor resigned.,[]\n"
	const lines = `{"text": "<e1>The storm</e1> did not cause <e2>the crash</e2>.",
		"relations": [{"first": "e1", "second": "e2", "relationship": 2}]}`
	for _, c := range []struct {
		file, measure   string
		model, baseline float64
	}{
		{table, "link_f1", 1, 1},
		{lines, "denied_but_linked", 0, 1},
	} {
		figures := must(Causes(t.Context(), must(bundledAnnotator()), device.CPU, must(gold.CausalSentences(c.file))))
		model := figureOf(t, figures, Model, c.measure)
		if model != c.model || figureOf(t, figures, Connectives, c.measure) != c.baseline {
			t.Errorf("got %v, want a %s of %v beside %v", figures, c.measure, c.model, c.baseline)
		}
	}
	if _, err := gold.CausalSentences("a,b\n1,2\n"); err == nil {
		t.Error("a table with other columns was accepted")
	}
}
