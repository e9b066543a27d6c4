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
)

// File returns the bundled model of one of Kinds.
func File(kind string) ([]byte, error) {
	return map[string][]byte{"annotator": annotator, "knowledge": knowledge, "knowsemlm": knowsemlm}[kind], nil
}
