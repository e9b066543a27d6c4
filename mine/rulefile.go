package mine

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ensue/schemas"
)

// The limits of a rule file. At these, its record still fits a message.
const (
	mostRules    = 100_000
	mostBytes    = 32 << 20
	mostMistakes = 20
)

var errTooMany = fmt.Errorf("the file has more than %d rules; split it", mostRules)

//go:embed sets/*.rules
var sets embed.FS

// Sets returns the text of each rule set that ensue ships, by name. A model wrote them.
func Sets() map[string]string {
	all := map[string]string{}
	entries, _ := sets.ReadDir("sets")
	for _, e := range entries {
		text, _ := sets.ReadFile("sets/" + e.Name())
		all[strings.TrimSuffix(e.Name(), ".rules")] = string(text)
	}
	return all
}

// RulesID returns the id of the record that holds the rules of a file or a set.
func RulesID(name string) string { return "rules:" + filepath.Base(name) }

// ReadRules returns the record of a rule file, or of one of Sets. The error has a
// line for each mistake. Predicates are checked against those that k has met.
func (k *Knowledge) ReadRules(name string) (*schemas.Pairs, error) {
	if text, ok := Sets()[name]; ok {
		return k.ParseRules(name, strings.NewReader(text))
	}
	f, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`%w; name a rule file, or a set that "ensue kb sets" lists`, err)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return k.ParseRules(name, f)
}

// ParseRules is like ReadRules, but is given the file's content.
func (k *Knowledge) ParseRules(name string, r io.Reader) (*schemas.Pairs, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(data) > mostBytes:
		return nil, fmt.Errorf("%s has more than %d bytes; split it", name, mostBytes)
	case slices.Contains(data, 0):
		return nil, fmt.Errorf("%s has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8", name)
	}
	k.mu.RLock()
	v, err := k.vocabulary()
	k.mu.RUnlock()
	if err != nil {
		return nil, err
	}
	d, hash := &schemas.Pairs{Header: schemas.Header{ID: RulesID(name)}, Pairs: []schemas.Pair{}}, sha256.New()
	var mistakes []error
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		rules, err := v.line(strings.TrimSpace(line))
		for _, r := range rules {
			r.Origin = fmt.Sprintf("%s:%d", filepath.Base(name), i+1)
			d.Rules = append(d.Rules, r)
			fmt.Fprintln(hash, r)
		}
		if len(d.Rules) > mostRules {
			err = errTooMany
		}
		if err != nil {
			if mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", name, i+1, err)); len(mistakes) == mostMistakes || errors.Is(err, errTooMany) {
				break
			}
		}
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	} else if len(d.Rules) == 0 {
		return nil, fmt.Errorf(`%s has no rules; write one a line, like "X kill * => * arrest X"`, name)
	}
	d.Hash = fmt.Sprintf("%.8x", hash.Sum(nil))
	return d, nil
}

// line returns the rules of a line, which is written, or exported as JSON.
func (v *vocabulary) line(line string) ([]schemas.Declaration, error) {
	if strings.HasPrefix(line, "{") {
		var r schemas.Rule
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Cause.Predicate == "" {
			return nil, fmt.Errorf(`this is not a rule from "ensue kb export --json": %w`, cmp.Or(err, errors.New("it has no cause")))
		}
		line = Format(&r)
	}
	if line, _, _ = strings.Cut(line, "#"); line == "" {
		return nil, nil
	}
	return v.rules(line)
}
