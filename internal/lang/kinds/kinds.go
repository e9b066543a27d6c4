// Package kinds lists the kinds of news that an event can be, such as an airstrike or an election.
package kinds

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ensue/internal/lang/text"
)

// The kinds that other packages treat apart from the rest.
const (
	Death  = "death"
	Injury = "injury"
)

// Spheres are the broad fields into which the kinds fall. Trained models depend on their order.
var Spheres = [...]string{
	"war", "violence", "unrest", "government", "diplomacy", "justice", "disaster", "accident", "health", "business",
	"culture",
}

// A Kind is one kind of news.
type Kind struct {
	Name  string `yaml:"name"`
	About string `yaml:"about"`
	// Sphere is one of Spheres. It is empty if none fits.
	Sphere string `yaml:"sphere"`
	// Plover is the kind's type in the PLOVER ontology. It is empty if no type fits.
	Plover string `yaml:"plover"`
	// Words has words and phrases that tell of the kind. The coder takes those of a bundled kind only as cues.
	Words []string `yaml:"words"`
	// With, if it is set, has words and phrases of which the sentence must have one.
	With []string `yaml:"with"`
	// Without has words and phrases of which the sentence must have none.
	Without []string `yaml:"without"`
}

//go:embed kinds.yaml
var bundledFile []byte

// Bundled returns the kinds that the coder tells apart. The caller must not change them.
var Bundled = sync.OnceValue(func() []Kind {
	var list []Kind
	if err := yaml.Load(bundledFile, &list, yaml.WithKnownFields()); err != nil {
		panic(err)
	}
	return list
})

var (
	validName   = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	ploverTypes = strings.Fields(`AGREE CONSULT SUPPORT CONCEDE COOPERATE AID RETREAT REQUEST ACCUSE REJECT THREATEN
		PROTEST SANCTION MOBILIZE COERCE ASSAULT`)
)

// Validate reports what keeps a kind from being used.
func (k Kind) Validate() error {
	if !validName.MatchString(k.Name) {
		return errors.New(`give it a "name" of up to 40 small letters, digits and underscores, such as product_recall`)
	}
	if len(k.Words) == 0 {
		return errors.New(`list under "words" the verbs, nouns or phrases that tell of it`)
	}
	if k.Plover != "" && !slices.Contains(ploverTypes, k.Plover) {
		return fmt.Errorf("PLOVER has no type %q; choose one of %s", k.Plover, strings.Join(ploverTypes, ", "))
	}
	if k.Sphere != "" && !slices.Contains(Spheres[:], k.Sphere) {
		return fmt.Errorf("there is no sphere %q; choose one of %s", k.Sphere, strings.Join(Spheres[:], ", "))
	}
	for _, phrase := range slices.Concat(k.Words, k.With, k.Without) {
		if len(text.Terms(phrase)) == 0 {
			return fmt.Errorf("%q has no word in it; remove it", phrase)
		}
	}
	return nil
}
