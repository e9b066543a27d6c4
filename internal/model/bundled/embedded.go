//go:build !nomodels

package bundled

import _ "embed"

// Each model has a variable of its own because an embed.FS gives out only copies, which would put
// tens of megabytes on the heap. These bytes stay in the executable, and are paged in when read.
var (
	//go:embed annotator.model
	annotator []byte
	//go:embed coder.model
	coder []byte
	//go:embed knowledge.model
	knowledge []byte
	//go:embed knowsemlm.model
	knowsemlm []byte
	//go:embed shem.model
	shem []byte
	//go:embed similarity.model
	similarity []byte
	//go:embed lexicon.model
	lexicon []byte
	//go:embed gazetteer.model
	gazetteer []byte
	//go:embed dictionary.model
	dictionary []byte
	//go:embed actors.model
	actors []byte
	//go:embed likeness.model
	likeness []byte
	//go:embed forecast.model
	forecast []byte
)

var files = map[string][]byte{
	"annotator":  annotator,
	"coder":      coder,
	"knowledge":  knowledge,
	"knowsemlm":  knowsemlm,
	"shem":       shem,
	"similarity": similarity,
	"lexicon":    lexicon,
	"gazetteer":  gazetteer,
	"dictionary": dictionary,
	"actors":     actors,
	"likeness":   likeness,
	"forecast":   forecast,
}

// File returns the file of the bundled model of one of Kinds. The caller must not change the bytes.
func File(kind string) ([]byte, error) { return files[kind], nil }
