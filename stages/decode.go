package stages

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// A decoder fills a config from YAML. It goes on after a mistake, to find them all.
type decoder struct {
	mistakes []mistake
	// lines is keyed by a pointer to each value that the file set.
	lines map[any]int
}

func (d *decoder) fail(line int, format string, args ...any) {
	d.mistakes = append(d.mistakes, mistake{line, fmt.Sprintf(format, args...)})
}

func (d *decoder) decode(n *yaml.Node, v reflect.Value, what string) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	d.lines[v.Addr().Interface()] = n.Line
	if n.Kind == yaml.ScalarNode {
		var ok bool
		if n, ok = d.expand(n, v.Kind() == reflect.String); !ok || n.ShortTag() == "!!null" {
			return
		}
	}
	switch list, isList := v.Addr().Interface().(*[]string); {
	case v.Kind() == reflect.Struct:
		d.fields(n, v, what)
	case isList && n.Kind == yaml.ScalarNode:
		*list = nil
		for item := range strings.SplitSeq(n.Value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				*list = append(*list, item)
			}
		}
	case v.Kind() == reflect.Slice && n.Kind == yaml.SequenceNode:
		v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			d.decode(item, v.Index(i), "an item of "+what)
		}
	case v.CanInt() && n.ShortTag() == "!!float", v.Type() == reflect.TypeFor[time.Duration]() && n.ShortTag() == "!!int" && n.Value != "0",
		n.Decode(v.Addr().Interface()) != nil:
		d.fail(n.Line, "%s must be %s", what, describe(v.Type()))
	}
}

func (d *decoder) fields(n *yaml.Node, v reflect.Value, what string) {
	if n.Kind != yaml.MappingNode {
		d.fail(n.Line, "%s must be %s", what, describe(v.Type()))
		return
	}
	known, seen := fieldsOf(v.Type()), map[string]int{}
	var options *yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		f, ok := known[key.Value]
		switch {
		case !ok:
			d.fail(key.Line, "%s has no field %q; %s", what, key.Value, oneOf(slices.Collect(maps.Keys(known))))
		case seen[key.Value] > 0:
			d.fail(key.Line, "%s is already set on line %d", key.Value, seen[key.Value])
		case f.Type.Kind() == reflect.Interface:
			options = value
		default:
			field, before := v.FieldByIndex(f.Index), len(d.mistakes)
			d.decode(value, field, key.Value)
			if least, err := strconv.ParseInt(f.Tag.Get("min"), 10, 64); err == nil && len(d.mistakes) == before && field.CanInt() && field.Int() < least {
				d.fail(value.Line, "%s must be at least %d", key.Value, least)
			}
		}
		seen[key.Value] = key.Line
	}
	// A stage's options depend on its kind, which may come after them.
	if s, ok := v.Addr().Interface().(*StageConfig); ok {
		if s.Kind = cmp.Or(s.Kind, s.Name); kinds[s.Kind] != nil {
			if s.Options = kinds[s.Kind].options(); options != nil {
				d.decode(options, reflect.ValueOf(s.Options).Elem(), "the kind "+s.Kind)
			}
		}
	}
}

func fieldsOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for f := range t.Fields() {
		if name := yamlName(f); name != "" {
			fields[name] = f
		}
	}
	return fields
}

func yamlName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
	if !f.IsExported() || name == "-" {
		return ""
	}
	return cmp.Or(name, strings.ToLower(f.Name))
}

var variable = regexp.MustCompile(`\$\$|\$\{(\w+)(:[^}]*)?\}|\$\{`)

// expand fills in variables. It works on one parsed value, so that what a
// variable holds cannot change the shape of the file.
func (d *decoder) expand(n *yaml.Node, wantText bool) (*yaml.Node, bool) {
	before, out := len(d.mistakes), *n
	out.Value = variable.ReplaceAllStringFunc(n.Value, func(match string) string {
		parts := variable.FindStringSubmatch(match)
		value, set := os.LookupEnv(parts[1])
		switch {
		case match == "$$":
			return "$"
		case parts[1] == "":
			d.fail(n.Line, "write a variable as ${NAME} or ${NAME:default}, or a dollar sign as $$")
		case value == "" && parts[2] != "":
			return parts[2][1:]
		case !set:
			d.fail(n.Line, "the variable %s is not set; set it, or write ${%[1]s:default}", parts[1])
		}
		return value
	})
	if out.Value != n.Value {
		if out.Tag, out.Style = "", 0; wantText {
			out.Tag = "!!str"
		}
	}
	return &out, len(d.mistakes) == before
}

func describe(t reflect.Type) string {
	switch k := t.Kind(); {
	case k == reflect.Bool:
		return "true or false"
	case k == reflect.String:
		return "text"
	case k == reflect.Slice:
		return "a list"
	case k == reflect.Float32, k == reflect.Float64:
		return "a number"
	case t.String() == "time.Duration":
		return "a time such as 30s"
	case k >= reflect.Int && k <= reflect.Uint64:
		return "a whole number"
	}
	return "a set of fields"
}
