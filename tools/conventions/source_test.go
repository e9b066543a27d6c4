package conventions

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

const root = "../.."

// A source is one parsed Go file of the repository.
type source struct {
	*ast.File
	// path is relative to the root, with forward slashes.
	path      string
	text      string
	positions *token.FileSet
}

func (s source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

func (s source) folder() string { return path.Dir(s.path) }

func (s source) line(n ast.Node) int { return s.positions.Position(n.Pos()).Line }

// sources returns every Go file that is not in a hidden folder.
func sources(t *testing.T) []source {
	t.Helper()
	var all []source
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go"):
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, name, text, parser.ParseComments|parser.SkipObjectResolution)
		all = append(all, source{File: file, path: name, text: string(text), positions: positions})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}
