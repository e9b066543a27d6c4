// Package conventions holds the tests that keep the source in shape: the direction of imports,
// the size of the layout, and the habits that make code read at first sight.
//
// The tests only parse the source, so they run in a moment and need no build of ensue.
package conventions
