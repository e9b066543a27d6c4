package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/nn/device"
	"ensue/internal/nn/kernel"
	"ensue/internal/safe"
	"ensue/mine"
)

const doctorName = "doctor"

func (a *app) doctorCommand() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   doctorName + " [INPUT...]",
		Short: "List the devices, and compare a GPU with the processor",
		Long: `Doctor runs each layer and each model on both the GPU and the processor, and fails
if they differ by more than rounding. Given an input, it also counts how often
they read it alike and predict alike. Having no GPU is a failure only for the
device cuda.`,
		RunE: func(c *cobra.Command, inputs []string) error { return a.doctor(c.Context(), &models, inputs) },
	}
	models.addModels(c.Flags())
	return c
}

func (a *app) doctor(ctx context.Context, models *modelFlags, inputs []string) error {
	config, err := models.settings(a)
	if err != nil {
		return err
	}
	hasGPU, err := a.listDevices()
	if err != nil {
		return err
	}
	if !hasGPU && a.device == device.CUDA {
		return device.Ready(a.device)
	}
	if !hasGPU || a.device == device.CPU {
		return nil
	}
	if err := a.checkGPU(models); err != nil {
		return err
	}
	if len(inputs) == 0 {
		return nil
	}
	k, err := a.readKnowledge(config)
	if err != nil {
		return err
	}
	agreement, err := a.compareDevices(ctx, models, k, inputs)
	if err != nil {
		return err
	}
	return a.showAgreement(agreement)
}

// showFinding prints an object if JSON was asked for, and otherwise a line.
func (a *app) showFinding(object map[string]any, format string, args ...any) error {
	if a.json {
		return a.printJSON(object)
	}
	return a.print(safe.Line(fmt.Sprintf(format, args...)) + "\n")
}

func (a *app) showDevice(name string, usable bool, detail string) error {
	return a.showFinding(map[string]any{"device": name, "usable": usable, "detail": detail}, "%-5s %s", name, detail)
}

func (a *app) listDevices() (hasGPU bool, err error) {
	processor := fmt.Sprintf("%d cores, %s kernels", runtime.GOMAXPROCS(0), kernel.Name())
	if err := a.showDevice(device.CPU, true, processor); err != nil {
		return false, err
	}
	cards, err := device.Cards()
	if err != nil {
		return false, a.showDevice(device.CUDA, false, "cannot be used: "+err.Error())
	}
	for i, card := range cards {
		inUse := i == 0
		if !inUse {
			card += "; not in use, as CUDA_VISIBLE_DEVICES chooses one"
		}
		if err := a.showDevice(device.CUDA, inUse, card); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (a *app) checkGPU(models *modelFlags) error {
	failed := 0
	err := eval.CheckGPU(models.annotator, models.infer.Model, func(c eval.Check) error {
		verdict := "ok"
		if !c.OK() {
			verdict = "WRONG"
			failed++
		}
		const line = "  %-22s differs by %7.3f%%, and may by %4.1f%%  %s"
		object := map[string]any{"check": c.Name, "difference": c.Difference, "limit": c.Limit, "ok": c.OK()}
		return a.showFinding(object, line, c.Name, 100*c.Difference, 100*c.Limit, verdict)
	})
	if err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed; use --device cpu on this machine", failed)
	}
	return nil
}

func (a *app) compareDevices(
	ctx context.Context, models *modelFlags, k *mine.Knowledge, inputs []string,
) (total eval.Agreement, err error) {
	in, err := a.openInput(inputs)
	if err != nil {
		return total, err
	}
	twins, err := eval.OpenTwins(models.annotator, models.infer.Model, k)
	if err != nil {
		return total, err
	}
	compare := func(r record) (eval.Agreement, error) {
		if r.Events != nil {
			return twins.CompareEvents(r.Events)
		}
		return twins.CompareText(documentOf(r))
	}
	// The device decides how many records are worked on at once.
	a.device = device.CUDA
	if err := each(ctx, a, in, nil, compare, neverFails(total.Add)); err != nil {
		return total, err
	}
	return total, twins.Check()
}

func (a *app) showAgreement(agreement eval.Agreement) error {
	for _, m := range []struct {
		name  string
		tally eval.Tally
		what  string
	}{
		{"tokens", agreement.Tokens, "tokens have the same lemma, tag and head"},
		{"events", agreement.Events, "documents have the same events"},
		{"next", agreement.Next, "documents have the same top next event, given the same events"},
		{"missing", agreement.Missing, "documents have the same top missing event, given the same events"},
	} {
		if m.tally.Items == 0 {
			continue
		}
		share := float64(m.tally.Same) / float64(m.tally.Items)
		object := map[string]any{"agreement": m.name, "items": m.tally.Items, "same": share}
		if err := a.showFinding(object, "  %6.2f%% of %d %s", 100*share, m.tally.Items, m.what); err != nil {
			return err
		}
	}
	return nil
}
