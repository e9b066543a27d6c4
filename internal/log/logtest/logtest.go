// Package logtest runs a test on every kind of log. The runs are parallel, and each has topics of its own.
package logtest

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Each runs a test three times: with no brokers, which stands for the embedded log; with a fake cluster in this
// process; and with the real brokers in ENSUE_TEST_BROKERS, a run that is skipped if that variable is not set.
// The prefix keeps the test's topics apart from the topics of other tests on the same brokers.
func Each(t *testing.T, test func(t *testing.T, brokers []string, prefix string)) {
	t.Helper()
	t.Parallel()
	run := func(t *testing.T, brokers []string) {
		t.Parallel()
		test(t, brokers, "test-"+rand.Text()[:8]+".")
	}
	t.Run("embedded", func(t *testing.T) { run(t, nil) })
	t.Run("kfake", func(t *testing.T) { run(t, fakeBrokers(t)) })
	t.Run("kafka", func(t *testing.T) { run(t, realBrokers(t)) })
}

func fakeBrokers(t *testing.T) []string {
	t.Helper()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(2))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return cluster.ListenAddrs()
}

func realBrokers(t *testing.T) []string {
	t.Helper()
	brokers := strings.Fields(os.Getenv("ENSUE_TEST_BROKERS"))
	if len(brokers) == 0 {
		t.Skip("this test needs a Kafka broker; set ENSUE_TEST_BROKERS to its address")
	}
	return brokers
}
