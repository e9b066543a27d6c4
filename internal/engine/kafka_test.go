package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/log/logtest"
)

// withAdmin runs a test on each kind of Kafka cluster, with an administrator of that cluster.
func withAdmin(t *testing.T, test func(harness, *logtest.Admin)) {
	onEachLog(t, func(h harness) { test(h, logtest.NewAdmin(h.TB, h.Kafka.Brokers, h.Kafka.Prefix)) })
}

// testWaitingAlerts runs a webhook, changes the cluster while the webhook is stopped, and makes more predictions.
// The webhook must then post each of those once, and nothing from before its first start.
func testWaitingAlerts(t *testing.T, change func(*logtest.Admin)) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		r := new(receiver)
		server := httptest.NewServer(r)
		defer server.Close()
		h.mustRun(RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 10))})
		h.Sinks = []config.Sink{{Name: "hook", Webhook: server.URL}}
		h.mustRun(RunOptions{Stages: []string{"echo", "hook"}, Source: From(stories(10, 20))})
		change(admin)
		h.mustRun(RunOptions{Stages: []string{"echo"}, Source: From(stories(20, 40))})
		h.mustRun(RunOptions{Stages: []string{"hook"}})
		var want []string
		for id := 10; id < 40; id++ {
			want = append(want, fmt.Sprint(id))
		}
		if got := r.sorted(); !slices.Equal(got, want) {
			h.Errorf("the webhook got %q, want 10 to 39", got)
		}
	})
}

func TestNoAlertIsLostWithAGroupsOffsets(t *testing.T) {
	testWaitingAlerts(t, func(admin *logtest.Admin) {
		admin.Forget("hook")
		admin.Forget("echo")
	})
}

func TestNoAlertIsLostInAnAddedPartition(t *testing.T) {
	testWaitingAlerts(t, func(admin *logtest.Admin) { admin.Grow(config.PredictionsTopic, 6) })
}

func TestASlowWebhookPostsOnceWhenASecondWorkerJoins(t *testing.T) {
	// A group evicts a member that has been silent for ten seconds.
	const slowPost = 13 * time.Second
	withAdmin(t, func(h harness, _ *logtest.Admin) {
		r := new(receiver)
		secondStarted := make(chan struct{})
		var slow sync.Once
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			r.ServeHTTP(w, request)
			slow.Do(func() {
				<-secondStarted
				time.Sleep(slowPost)
			})
		}))
		defer server.Close()
		h.Sinks = []config.Sink{{Name: "hook", Webhook: server.URL}}
		hook := RunOptions{Stages: []string{"hook"}}
		first, stopFirst := h.follow(hook)
		h.awaitReady(first)
		h.mustRun(RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 6))})
		h.eventually("the first post", func() bool { return len(r.sorted()) > 0 })
		second, stopSecond := h.follow(hook)
		close(secondStarted)
		h.awaitReady(second)
		stopFirst()
		stopSecond()
		h.mustRun(hook)
		if got := r.sorted(); !slices.Equal(got, []string{"0", "1", "2", "3", "4", "5"}) {
			h.Errorf("the webhook got %q, want each alert once", got)
		}
	})
}

func TestAFiniteRunIgnoresAbortedAndOpenTransactions(t *testing.T) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		h.send(stories(0, 0))
		producer := admin.Producer(config.DocumentsTopic, "producer")
		producer.Begin(logtest.Record("kept", `{"text": "fire smoke"}`))
		producer.Commit()
		producer.Begin(logtest.Record("aborted", `{"text": "rain flood"}`), logtest.Record("kept", ""))
		producer.Abort()
		// A producer's next transaction begins only when the markers of its last have been written.
		producer.Begin(logtest.Record("open", `{"text": "wind waves"}`))
		h.mustRun(RunOptions{})
		h.wantRecords(config.PredictionsTopic, 1)
		if got := h.stats().Documents; got != 1 {
			h.Errorf("the knowledge base has %d documents, want 1", got)
		}
		producer.Abort()
	})
}

func TestAllUnfitTopicsAreRefusedTogether(t *testing.T) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		admin.Create(config.PairsTopic, 3, map[string]string{"retention.ms": "604800000"})
		admin.Create(config.DeadLettersTopic, 3, map[string]string{"cleanup.policy": "compact"})
		admin.Create(config.ModelsTopic, 3, nil)
		_, err := h.run(h.Context(), RunOptions{Source: From(stories(0, 1))})
		cures := []string{
			"pairs --add-config retention.ms=-1",
			"dead-letters --add-config cleanup.policy=delete",
			"models: it has 3 partitions",
		}
		for _, cure := range cures {
			if err == nil || !strings.Contains(err.Error(), h.Kafka.Prefix+cure) {
				h.Errorf("got %v, want an error with %q", err, cure)
			}
		}
	})
}

func TestAModelFitsTheBrokersDefaultLimitAndALargerWriteIsNotRetried(t *testing.T) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		const limit = 1_000_000
		settings := map[string]string{"max.message.bytes": fmt.Sprint(limit), "retention.ms": "-1"}
		admin.Create(config.ModelPartsTopic, 1, settings)
		noise := make([]byte, limit+1)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		h.with(func(p *Pipeline) {
			h.check(p.createTopics(h.Context()))
			part := log.Message{Key: []byte("model"), Value: noise[:partSize+log.Slack/4]}
			h.check(p.append(h.Context(), config.ModelPartsTopic, part, part, part))
			before := counted(h, p, "ensue_log_errors_total")
			err := p.append(h.Context(), config.ModelPartsTopic, log.Message{Value: noise})
			attempts := counted(h, p, "ensue_log_errors_total") - before
			if !errors.Is(err, log.ErrTooLarge) || attempts != 1 {
				h.Errorf("got %v after %v attempts, want ErrTooLarge after one", err, attempts)
			}
		})
	})
}

// counted returns the value of one of a pipeline's counters.
func counted(h harness, p *Pipeline, name string) float64 {
	families, err := p.metrics.registry.Gather()
	h.check(err)
	for _, family := range families {
		if family.GetName() == name {
			return family.GetMetric()[0].GetCounter().GetValue()
		}
	}
	h.Fatal("there is no counter " + name)
	return 0
}

func TestRecordsThatABrokerDropsUnreadAreCounted(t *testing.T) {
	withAdmin(t, func(h harness, admin *logtest.Admin) {
		h.Kafka.Partitions = 1
		wantLost := func(stage string, want float64) {
			h.Helper()
			h.with(func(p *Pipeline) {
				h.check(p.Run(h.Context(), RunOptions{Stages: []string{stage}}))
				if got := counted(h, p, "ensue_lost_records_total"); got != want {
					h.Errorf("%s has lost %v records, want %v", stage, got, want)
				}
			})
		}
		h.send(stories(0, 10))
		admin.Drop(config.DocumentsTopic, 0, 4)
		wantLost("echo", 4)

		h.send(stories(10, 20))
		admin.Drop(config.DocumentsTopic, 0, 13)
		wantLost("echo", 3)
		// A stage that is added later has not lost what another stage had got past.
		wantLost("join", 0)
	})
}
