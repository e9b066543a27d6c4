package preprocess

import (
	"fmt"
	"strings"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// CoNLLU returns the tokens and trees of an annotation in the format of Universal Dependencies.
func CoNLLU(a *schemas.Annotation) string {
	var b strings.Builder
	id := strings.Join(strings.Fields(a.ID), "_")
	for n, s := range a.Sentences {
		if n == 0 {
			fmt.Fprintf(&b, "# newdoc id = %s\n", id)
		}
		fmt.Fprintf(&b, "# sent_id = %s-%d\n", id, n+1)
		fmt.Fprintf(&b, "# text = %s\n", text.OneLine(a.Text[s.Start:s.End]))
		for i, t := range s.Tokens {
			misc := "_"
			if i+1 < len(s.Tokens) && s.Tokens[i+1].Start == t.End {
				misc = "SpaceAfter=No"
			}
			fmt.Fprintf(&b, "%d\t%s\t%s\t%s\t%s\t_\t%d\t%s\t_\t%s\n",
				i+1, text.OneLine(t.Text), t.Lemma, t.UPOS, t.XPOS, t.Head, t.Deprel, misc)
		}
		b.WriteByte('\n')
	}
	return b.String()
}
