package schemas

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
)

var update = flag.Bool("update", false, "write the reference and the JSON Schemas")

var topics = []struct {
	name   string
	record Record
}{
	{"documents", new(Document)}, {"annotations", new(Annotation)}, {"events", new(Events)}, {"threads", new(Events)}, {"pairs", new(Pairs)},
	{"predictions", new(Prediction)}, {"dead-letters", new(DeadLetter)}, {"models", new(Model)}, {"model-parts", new(ModelPart)},
}

// comments returns those of this package by "Type" and "Type.Field". A field with none takes that of an earlier one that names it.
func comments(t *testing.T) map[string]string {
	found := map[string]string{}
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var name, last string
		line := func(c *ast.CommentGroup) string { return strings.Join(strings.Fields(c.Text()), " ") }
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				return false
			case *ast.GenDecl:
				if spec, ok := node.Specs[0].(*ast.TypeSpec); ok {
					name, last, found[spec.Name.Name] = spec.Name.Name, "", line(node.Doc)
				}
			case *ast.Field:
				if node.Doc != nil {
					last = line(node.Doc)
				}
				if len(node.Names) > 0 && (node.Doc != nil || strings.Contains(last, node.Names[0].Name)) {
					found[name+"."+node.Names[0].Name] = last
				}
			}
			return true
		})
	}
	return found
}

func describe(s *jsonschema.Schema) string {
	switch name := strings.TrimPrefix(s.Ref, "#/$defs/"); {
	case name != "":
		return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name))
	case s.Items != nil:
		return "list of " + describe(s.Items)
	case s.ContentEncoding != "":
		return "bytes"
	}
	return s.Type
}

// reference returns the generated files by their paths under docs.
func reference(t *testing.T) map[string]string {
	texts := comments(t)
	r := &jsonschema.Reflector{Anonymous: true, AllowAdditionalProperties: true, LookupComment: func(t reflect.Type, field string) string {
		return texts[strings.TrimSuffix(t.Name()+"."+field, ".")]
	}}
	files, sections, header := map[string]string{}, map[string]string{}, r.Reflect(new(Header)).Definitions["Header"]
	section := func(name string, s *jsonschema.Schema) string {
		text, heading := fmt.Sprintf("\n## %s\n\n%s\n", name, s.Description), "\n| Field | Value | Meaning |\n|---|---|---|\n"
		_, isRecord := s.Properties.Get("revision")
		for field, p := range s.Properties.FromOldest() {
			if _, shared := header.Properties.Get(field); !isRecord || !shared || name == "Header" {
				optional := map[bool]string{false: ", optional"}[slices.Contains(s.Required, field)]
				text, heading = text+fmt.Sprintf("%s| `%s` | %s%s | %s |\n", heading, field, describe(p), optional, p.Description), ""
			}
		}
		return text
	}
	page := `# Topics

This page and the JSON Schemas are generated from the package [schemas](../schemas), by ` + "`go test ./schemas -update`" + `. A meaning names fields as Go does, so DuplicateOf is ` + "`duplicate_of`" + `. [Records](records.md) has the encoding. Every record starts with the fields of [Header](#header).

| Topic | Record | JSON Schema |
|---|---|---|
`
	for _, topic := range topics {
		s := r.Reflect(topic.record)
		page += fmt.Sprintf("| `%s` | %s | [%[1]s.json](schemas/%[1]s.json) |\n", topic.name, describe(s))
		for name, d := range s.Definitions {
			if d.Properties == nil {
				sections[name] = fmt.Sprintf("\n## %s\n\nA %s. %s\n", name, describe(d), d.Description)
				continue
			}
			sections[name] = section(name, d)
			// An empty list may be null.
			for _, p := range d.Properties.FromOldest() {
				if p.Items != nil || p.ContentEncoding != "" {
					p.Type, p.Extras = "", map[string]any{"type": []string{p.Type, "null"}}
				}
			}
		}
		if d := s.Definitions["Document"]; d != nil {
			d.Required = nil
		}
		text, err := json.MarshalIndent(s, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		files["schemas/"+topic.name+".json"] = string(text) + "\n"
	}
	page += section("Header", header)
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		page += sections[name]
	}
	files["topics.md"] = page
	return files
}

func TestTheReferenceIsCurrent(t *testing.T) {
	for path, want := range reference(t) {
		if path = filepath.Join("../docs", path); *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf(`%s is out of date; run "go test ./schemas -update"`, path)
		}
	}
}
