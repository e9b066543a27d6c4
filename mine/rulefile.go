package mine

import (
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

// The limits of a rule file. The record of a file that is within them fits in one message.
const (
	mostRules = 100_000
	mostBytes = 32 << 20
)

// mostMistakes is how many of a file's mistakes are reported.
const mostMistakes = 20

var errTooMany = fmt.Errorf("the file has more than %d rules; split it", mostRules)

//go:embed sets/*.rules
var sets embed.FS

// Sets returns the text of each rule set that ensue ships, by name. A model wrote the sets.
func Sets() map[string]string {
	all := map[string]string{}
	// Reading embedded files cannot fail.
	entries, _ := sets.ReadDir("sets")
	for _, e := range entries {
		text, _ := sets.ReadFile("sets/" + e.Name())
		all[strings.TrimSuffix(e.Name(), ".rules")] = string(text)
	}
	return all
}

// RulesID returns the id of the record that holds the rules of a file or a set.
func RulesID(name string) string { return "rules:" + filepath.Base(name) }

// ReadRules returns the record of a rule file, or of a set that Sets lists. The error has a
// line for each mistake. A rule may name the predicates that k has met, and the annotator's rolesets.
func (k *Knowledge) ReadRules(name string) (*schemas.Pairs, error) {
	if text, ok := Sets()[name]; ok {
		return k.ParseRules(name, strings.NewReader(text))
	}
	f, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`%w; name a rule file, or a set that "ensue kb sets" lists`, err)
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return k.ParseRules(name, f)
}

// ParseRules is like ReadRules, but is given the file's content.
func (k *Knowledge) ParseRules(name string, r io.Reader) (*schemas.Pairs, error) {
	lines, err := readLines(name, r)
	if err != nil {
		return nil, err
	}
	k.mu.RLock()
	v, err := k.vocabulary()
	k.mu.RUnlock()
	if err != nil {
		return nil, err
	}
	rules, err := v.file(name, lines)
	if err != nil {
		return nil, err
	}
	if len(rules) == 0 {
		return nil, fmt.Errorf(`%s has no rules; write one a line, like "X kill * => * arrest X"`, name)
	}
	return &schemas.Pairs{
		Header: schemas.Header{ID: RulesID(name), Hash: hashRules(rules)},
		Pairs:  []schemas.Pair{},
		Rules:  rules,
	}, nil
}

// hashRules returns the Hash for a rule file's record. The name of a knowledge base depends on this
// hash, and so on the fields of schemas.Declaration and their order.
func hashRules(rules []schemas.Declaration) string {
	hash := sha256.New()
	for _, r := range rules {
		fmt.Fprintln(hash, r)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// readLines returns the lines of a text in UTF-8, or in UTF-16 with a byte-order mark, whatever their endings.
func readLines(name string, r io.Reader) ([]string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, mostBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(data) > mostBytes:
		return nil, fmt.Errorf("%s has more than %d bytes; split it", name, mostBytes)
	case slices.Contains(data, 0):
		return nil, fmt.Errorf("%s has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; "+
			"save it as UTF-8", name)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	return strings.Split(text, "\n"), nil
}

// file returns the rules on the lines of a file, or an error that lists the file's first mistakes.
func (v *vocabulary) file(name string, lines []string) ([]schemas.Declaration, error) {
	var all []schemas.Declaration
	var mistakes []error
	for i, line := range lines {
		number := i + 1
		rules, err := v.line(strings.TrimSpace(line))
		for _, r := range rules {
			r.Origin = fmt.Sprintf("%s:%d", filepath.Base(name), number)
			all = append(all, r)
		}
		if len(all) > mostRules {
			err = errTooMany
		}
		if err == nil {
			continue
		}
		mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", name, number, err))
		if len(mistakes) == mostMistakes || errors.Is(err, errTooMany) {
			break
		}
	}
	return all, errors.Join(mistakes...)
}

// line returns the rules of a line, which is either in the syntax of rules or a rule exported as JSON.
func (v *vocabulary) line(line string) ([]schemas.Declaration, error) {
	if strings.HasPrefix(line, "{") {
		exported, err := decodeRule(line)
		if err != nil {
			return nil, fmt.Errorf(`this is not a rule from "ensue kb export --json": %w`, err)
		}
		line = Format(exported)
	}
	line, _, _ = strings.Cut(line, "#")
	if line == "" {
		return nil, nil
	}
	return v.rules(line)
}

func decodeRule(line string) (*schemas.Rule, error) {
	var r schemas.Rule
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		return nil, err
	}
	if r.Cause.Predicate == "" {
		return nil, errors.New("it has no cause")
	}
	return &r, nil
}
