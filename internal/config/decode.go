package config

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// A decoder fills a Pipeline from YAML. It goes on after a mistake, in order to find them all.
type decoder struct {
	findings
	// lookup returns the value of an environment variable, and whether it is set.
	lookup func(name string) (string, bool)
}

// decode fills a value from a node. What is the name by which a mistake calls the value.
func (d *decoder) decode(n *yaml.Node, v reflect.Value, what string) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	target := v.Addr().Interface()
	d.lines[target] = n.Line
	if n.Kind == yaml.ScalarNode {
		expanded, ok := d.expand(n, v.Kind() == reflect.String)
		if !ok || expanded.ShortTag() == "!!null" {
			return
		}
		n = expanded
	}
	list, isList := target.(*[]string)
	duration, isDuration := target.(*time.Duration)
	switch {
	case isDuration && n.Kind == yaml.ScalarNode:
		d.decodeDuration(n, duration, what)
	case v.Kind() == reflect.Struct:
		d.decodeStruct(n, v, what)
	case isList && n.Kind == yaml.ScalarNode:
		*list = splitAtCommas(n.Value)
	case v.Kind() == reflect.Slice && n.Kind == yaml.SequenceNode:
		v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			d.decode(item, v.Index(i), "an item of "+what)
		}
	case misleads(n, v) || n.Decode(target) != nil:
		d.fail(n.Line, "%s must be %s", what, describe(v.Type()))
	}
}

// misleads reports a fraction for a whole number, which the YAML library would accept in a sense that the user
// cannot have meant.
func misleads(n *yaml.Node, v reflect.Value) bool { return v.CanInt() && n.ShortTag() == "!!float" }

func (d *decoder) decodeDuration(n *yaml.Node, into *time.Duration, what string) {
	duration, err := ParseDuration(n.Value)
	if err != nil {
		d.fail(n.Line, "%s must be %s", what, describe(reflect.TypeFor[time.Duration]()))
		return
	}
	*into = duration
}

func splitAtCommas(value string) (items []string) {
	for item := range strings.SplitSeq(value, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (d *decoder) decodeStruct(n *yaml.Node, v reflect.Value, what string) {
	if n.Kind != yaml.MappingNode {
		d.fail(n.Line, "%s must be %s", what, describe(v.Type()))
		return
	}
	known := fieldsOf(v.Type())
	seenOn := map[string]int{}
	var options *yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		field, ok := known[key.Value]
		switch {
		case !ok && key.Value == "horizon":
			d.fail(key.Line, "horizon is now an option of the stage forecast; move it there, or remove it")
		case !ok:
			d.fail(key.Line, "%s has no field %q; %s", what, key.Value, OneOf(slices.Collect(maps.Keys(known))))
		case seenOn[key.Value] > 0:
			d.fail(key.Line, "%s is already set on line %d", key.Value, seenOn[key.Value])
		case field.Type.Kind() == reflect.Interface:
			// A stage's options depend on its kind, which may come after them.
			options = value
		default:
			d.decodeField(value, v.FieldByIndex(field.Index), field.Tag, key.Value)
		}
		seenOn[key.Value] = key.Line
	}
	if s, ok := v.Addr().Interface().(*Stage); ok {
		d.decodeOptions(options, s)
	}
}

// decodeField fills a field of a struct, and holds it to the min in its tag.
func (d *decoder) decodeField(n *yaml.Node, v reflect.Value, tag reflect.StructTag, name string) {
	before := len(d.mistakes)
	d.decode(n, v, name)
	least, err := strconv.ParseInt(tag.Get("min"), 10, 64)
	if err != nil || len(d.mistakes) > before || !v.CanInt() {
		return
	}
	if v.Int() < least {
		d.fail(n.Line, "%s must be at least %d", name, least)
	}
}

// decodeOptions gives a stage its kind's default options, and lays over them those of the node, if there is one.
func (d *decoder) decodeOptions(n *yaml.Node, s *Stage) {
	s.Kind = cmp.Or(s.Kind, s.Name)
	k := listedKind(s.Kind)
	if k == nil {
		return
	}
	s.Options = k.Options()
	if n != nil {
		d.decode(n, reflect.ValueOf(s.Options).Elem(), "the kind "+s.Kind)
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

// yamlName returns the name of a field in the file, or "" if the file cannot set it.
func yamlName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
	if !f.IsExported() || name == "-" {
		return ""
	}
	return cmp.Or(name, strings.ToLower(f.Name))
}

var variable = regexp.MustCompile(`\$\$|\$\{(\w+)(:[^}]*)?\}|\$\{`)

// expand returns a copy of a scalar with its variables filled in, and reports whether they all could be.
// It works on one parsed value, so that what a variable holds cannot change the shape of the file.
func (d *decoder) expand(n *yaml.Node, wantText bool) (*yaml.Node, bool) {
	before := len(d.mistakes)
	out := *n
	out.Value = variable.ReplaceAllStringFunc(n.Value, func(match string) string {
		parts := variable.FindStringSubmatch(match)
		name, fallback := parts[1], parts[2]
		value, set := d.lookup(name)
		switch {
		case match == "$$":
			return "$"
		case name == "":
			d.fail(n.Line, "write a variable as ${NAME} or ${NAME:default}, or a dollar sign as $$")
		case value == "" && fallback != "":
			return strings.TrimPrefix(fallback, ":")
		case !set:
			d.fail(n.Line, "the variable %s is not set; set it, or write ${%[1]s:default}", name)
		}
		return value
	})
	if out.Value != n.Value {
		// The new value decides its own type, but text stays text even if it reads "null".
		out.Tag, out.Style = "", 0
		if wantText {
			out.Tag = "!!str"
		}
	}
	return &out, len(d.mistakes) == before
}

// describe says in plain words what a value of some type is.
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
	case t == reflect.TypeFor[time.Duration]():
		return "a time such as 30s"
	case k >= reflect.Int && k <= reflect.Uint64:
		return "a whole number"
	}
	return "a set of fields"
}
