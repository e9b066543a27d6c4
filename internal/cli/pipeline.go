package cli

import (
	"context"
	"fmt"

	"ensue/infer"
	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/sys"
	"ensue/mine"
)

// readPipeline opens a pipeline for a command that changes nothing, and closes it after use.
func (a *app) readPipeline(ctx context.Context, settings config.Pipeline, use func(*engine.Pipeline) error) error {
	return engine.Read(ctx, settings, &a.scratch, use)
}

// writePipeline opens a pipeline for a command that adds to its topics, and closes it after use.
func (a *app) writePipeline(ctx context.Context, settings config.Pipeline, use func(*engine.Pipeline) error) error {
	return engine.With(ctx, settings, use)
}

// readExisting is readPipeline for a pipeline that has been run, with the settings of the shared flags.
func (a *app) readExisting(ctx context.Context, use func(*engine.Pipeline) error) error {
	settings, err := a.existingSettings()
	if err != nil {
		return err
	}
	return a.readPipeline(ctx, settings, use)
}

// existingSettings returns the settings of a pipeline, and fails unless that pipeline has been run.
func (a *app) existingSettings() (config.Pipeline, error) {
	settings, err := a.settings()
	if err != nil {
		return settings, err
	}
	return settings, needData(settings)
}

// namesPipeline reports whether the user named a pipeline with --data or --brokers.
func (a *app) namesPipeline() bool { return a.data != "" || len(a.brokers) > 0 }

// hasData reports whether a pipeline has brokers, or a data folder that exists.
func hasData(settings config.Pipeline) bool { return settings.OnKafka() || sys.Exists(settings.Data) }

// needData fails if the data folder is missing, so that a mistyped folder is not taken for an empty pipeline.
func needData(settings config.Pipeline) error {
	if hasData(settings) {
		return nil
	}
	return fmt.Errorf(`there is no data folder %s; "ensue run" makes one, and --data or --brokers names another`,
		settings.Data)
}

// publishedFile returns the path of the file that holds a published model.
func (a *app) publishedFile(ctx context.Context, settings config.Pipeline, name string) (path string, err error) {
	err = a.readPipeline(ctx, settings, func(p *engine.Pipeline) (err error) {
		path, err = p.Models().File(ctx, name)
		return err
	})
	return path, err
}

// readKnowledge returns the base, with what a pipeline adds to it if the user named a pipeline.
func (a *app) readKnowledge(settings config.Pipeline) (*mine.Knowledge, error) {
	if !a.namesPipeline() {
		return mine.Load(settings.Knowledge, settings.Rules...)
	}
	if err := needData(settings); err != nil {
		return nil, err
	}
	return engine.StoredKnowledge(a.command.Context(), settings)
}

// openPredictor opens the named models, or else the models in use in a pipeline that the user named.
func (a *app) openPredictor(settings config.Pipeline, named string) (*infer.Predictor, error) {
	if named != "" || !a.namesPipeline() {
		return infer.OpenOn(a.device, named)
	}
	paths, err := engine.StoredModels(a.command.Context(), settings, &a.scratch)
	if err != nil {
		return nil, err
	}
	return infer.OpenOn(a.device, paths...)
}
