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
	{"documents", new(Document)},
	{"annotations", new(Annotation)},
	{"events", new(Events)},
	{"threads", new(Events)},
	{"pairs", new(Pairs)},
	{"predictions", new(Prediction)},
	{"forecasts", new(Outlook)},
	{"dead-letters", new(DeadLetter)},
	{"models", new(Model)},
	{"model-parts", new(ModelPart)},
}

const introduction = "# Topics\n\n" +
	"This page and the JSON Schemas are generated from the package [schemas](../schemas), " +
	"by `go test ./schemas -update`. A meaning names fields as Go does, so DuplicateOf is `duplicate_of`. " +
	"[Records](records.md) has the encoding. Every record starts with the fields of [Header](#header).\n\n" +
	"| Topic | Record | JSON Schema |\n|---|---|---|\n"

// comments returns the comments of this package's exported types and their fields, by "Type" and "Type.Field".
// A type or a field with no comment has the empty string.
func comments(t *testing.T) map[string]string {
	paths, err := filepath.Glob("*.go")
	check(t, err)
	found := map[string]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		check(t, err)
		for _, declaration := range file.Decls {
			if general, ok := declaration.(*ast.GenDecl); ok {
				addComments(found, general)
			}
		}
	}
	return found
}

func addComments(found map[string]string, declaration *ast.GenDecl) {
	spec, ok := declaration.Specs[0].(*ast.TypeSpec)
	if !ok || !spec.Name.IsExported() {
		return
	}
	found[spec.Name.Name] = oneLine(declaration.Doc)
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			found[spec.Name.Name+"."+name.Name] = oneLine(field.Doc)
		}
	}
}

func oneLine(c *ast.CommentGroup) string { return strings.Join(strings.Fields(c.Text()), " ") }

// typeName returns the type of a value as the reference writes it.
func typeName(s *jsonschema.Schema) string {
	name := strings.TrimPrefix(s.Ref, "#/$defs/")
	switch {
	case name != "":
		return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name))
	case s.Items != nil:
		return "list of " + typeName(s.Items)
	case s.ContentEncoding != "":
		return "bytes"
	}
	return s.Type
}

// section returns the part of the reference that describes one type. A record's section
// leaves out the fields of the header, which has a section of its own.
func section(name string, s, header *jsonschema.Schema) string {
	if s.Properties == nil {
		return fmt.Sprintf("\n## %s\n\nA %s. %s\n", name, typeName(s), s.Description)
	}
	_, hasHeader := s.Properties.Get("revision")
	text := fmt.Sprintf("\n## %s\n\n%s\n\n| Field | Value | Meaning |\n|---|---|---|\n", name, s.Description)
	for field, property := range s.Properties.FromOldest() {
		_, inHeader := header.Properties.Get(field)
		if hasHeader && inHeader && s != header {
			continue
		}
		value := typeName(property)
		if !slices.Contains(s.Required, field) {
			value += ", optional"
		}
		text += fmt.Sprintf("| `%s` | %s | %s |\n", field, value, property.Description)
	}
	return text
}

// loosen makes a schema accept all that ensue reads and writes: an empty list may be null,
// and a document may leave out any field.
func loosen(s *jsonschema.Schema) {
	for name, definition := range s.Definitions {
		if name == "Document" {
			definition.Required = nil
		}
		if definition.Properties == nil {
			continue
		}
		for _, property := range definition.Properties.FromOldest() {
			if property.Items != nil || property.ContentEncoding != "" {
				property.Extras = map[string]any{"type": []string{property.Type, "null"}}
				property.Type = ""
			}
		}
	}
}

// reference returns the generated files by their paths under docs.
func reference(t *testing.T) map[string]string {
	texts := comments(t)
	reflector := &jsonschema.Reflector{
		Anonymous:                 true,
		AllowAdditionalProperties: true,
		LookupComment: func(t reflect.Type, field string) string {
			return texts[strings.TrimSuffix(t.Name()+"."+field, ".")]
		},
	}
	header := reflector.Reflect(new(Header)).Definitions["Header"]
	files, sections := map[string]string{}, map[string]string{}
	page := introduction
	for _, topic := range topics {
		s := reflector.Reflect(topic.record)
		page += fmt.Sprintf("| `%s` | %s | [%[1]s.json](schemas/%[1]s.json) |\n", topic.name, typeName(s))
		for name, definition := range s.Definitions {
			sections[name] = section(name, definition, header)
		}
		loosen(s)
		text, err := json.MarshalIndent(s, "", "  ")
		check(t, err)
		files["schemas/"+topic.name+".json"] = string(text) + "\n"
	}
	page += section("Header", header, header)
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		page += sections[name]
	}
	files["topics.md"] = page
	return files
}

func TestTheReferenceIsCurrent(t *testing.T) {
	for name, want := range reference(t) {
		path := filepath.Join("../docs", name)
		if *update {
			check(t, os.WriteFile(path, []byte(want), 0o666))
			continue
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf(`%s is out of date; run "go test ./schemas -update"`, path)
		}
	}
}

func TestEveryTypeAndFieldIsExplained(t *testing.T) {
	for name, comment := range comments(t) {
		if comment == "" {
			t.Errorf("%s needs a comment of its own, since the reference shows each alone", name)
		}
	}
}
