// Package cli is the command line. It parses flags, calls the packages that do the work, and renders their results.
//
// Results go to standard output, and everything else to standard error. Text that came from a document passes
// through the package safe before it is printed. A bad record is reported and the rest go on, but the command then
// fails at its end.
//
// A flag overrides the user's pipeline file, which overrides the default pipeline file. A command opens a pipeline
// with readPipeline if it only reads the topics, and with writePipeline if it adds to them.
package cli
