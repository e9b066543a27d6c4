package cli

import (
	"sync/atomic"

	"github.com/spf13/cobra"

	"ensue/internal/input"
	"ensue/schemas"
	"ensue/stages"
)

func (a *app) runCommand() *cobra.Command {
	var models modelFlags
	var o stages.RunOptions
	c := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "Run the pipeline: print predictions, and learn rules from the input",
		Long: `Run sends its input through the pipeline, prints the predictions, and ends when
the stages have caught up. The knowledge base in the data folder grows with each
document. A document that has been processed is not processed again.

` + probabilityNote,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			var in *input.Reader
			var read atomic.Int64
			if len(args) > 0 || !o.Follow && len(o.Stages) == 0 {
				if in, err = a.openInput(args); err != nil {
					return err
				}
				annotator := lazily(a.device, models.annotator)
				o.Input = func(yield func(schemas.Record) bool) {
					for r := range in.Records() {
						var next schemas.Record = r.Document
						if r.Err == nil && r.Document == nil {
							next, r.Err = annotator.annotation(record{Record: r})
						}
						if read.Add(1); r.Err != nil {
							a.report(r.Place, r.Err)
						} else if !yield(next) {
							return
						}
					}
				}
			}
			done := 0
			o.Sink = func(p *schemas.Prediction) error {
				if done++; in != nil && !o.Follow {
					defer a.progress("predictions", done, estimate(in, read.Load()))
				}
				return a.show(p)
			}
			return withPipeline(c.Context(), config, func(p *stages.Pipeline) error { return p.Run(c.Context(), o) })
		},
	}
	models.addLists(c.Flags())
	c.Flags().BoolVarP(&o.Follow, "follow", "f", false, "keep running after the input ends, or with no input")
	c.Flags().StringSliceVar(&o.Stages, "stage", nil, "run only the stages with these `names`; source only sends the input, and sink only prints")
	return c
}
