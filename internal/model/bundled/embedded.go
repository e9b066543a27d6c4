//go:build !nomodels

package bundled

import _ "embed"

var (
	//go:embed annotator.model
	annotator []byte
	//go:embed knowledge.model
	knowledge []byte
	//go:embed knowsemlm.model
	knowsemlm []byte
	//go:embed shem.model
	shem []byte
	//go:embed similarity.model
	similarity []byte
)

// File returns the bundled model of one of Kinds.
func File(kind string) ([]byte, error) {
	return map[string][]byte{"annotator": annotator, "knowledge": knowledge, "knowsemlm": knowsemlm, "shem": shem, "similarity": similarity}[kind], nil
}
