// Package ensue is the ensue command as a function. To build it with a stage of
// your own, call stages.Register and then Main.
package ensue

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"syscall"

	"ensue/internal/cli"
	"ensue/internal/sys"
)

//go:embed pipeline.yaml
var defaultPipeline []byte

// Main runs the command in os.Args, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal drains the work in hand. A second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, cli.Process{
		Args:     os.Args[1:],
		Stdin:    os.Stdin,
		Stdout:   os.Stdout,
		Stderr:   os.Stderr,
		Pipeline: defaultPipeline,
		Yield:    sys.Yield,
	}))
}
