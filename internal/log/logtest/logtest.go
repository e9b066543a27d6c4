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
		test(t, brokers, Prefix())
	}
	t.Run("embedded", func(t *testing.T) { run(t, nil) })
	t.Run("kfake", func(t *testing.T) { run(t, Fake(t).ListenAddrs()) })
	t.Run("kafka", func(t *testing.T) { run(t, RealBrokers(t)) })
}

// Prefix returns a prefix of topics and groups that no other test has.
func Prefix() string { return "test-" + rand.Text()[:8] + "." }

// Fake starts a fake cluster for the time of a test. It has two brokers, unless an option says otherwise.
func Fake(t *testing.T, options ...kfake.Opt) *kfake.Cluster {
	t.Helper()
	cluster, err := kfake.NewCluster(append([]kfake.Opt{kfake.NumBrokers(2)}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return cluster
}

// RealBrokers returns the brokers in ENSUE_TEST_BROKERS, or skips the test if there are none.
func RealBrokers(t *testing.T) []string {
	t.Helper()
	brokers := strings.Fields(os.Getenv("ENSUE_TEST_BROKERS"))
	if len(brokers) == 0 {
		t.Skip("this test needs a Kafka broker; set ENSUE_TEST_BROKERS to its address")
	}
	return brokers
}
