// Package logtest runs a test on every kind of log.
package logtest

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Each runs a test with no brokers, which stands for the embedded log, with a
// fake cluster, and with the one in ENSUE_TEST_BROKERS if that is set. The
// prefix keeps the test's topics apart from those of others.
func Each(t *testing.T, test func(t *testing.T, brokers []string, prefix string)) {
	t.Helper()
	t.Parallel()
	for _, name := range []string{"embedded", "kfake", "kafka"} {
		t.Run(name, func(t *testing.T) {
			var brokers []string
			switch name {
			case "kfake":
				cluster, err := kfake.NewCluster(kfake.NumBrokers(2))
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(cluster.Close)
				brokers = cluster.ListenAddrs()
			case "kafka":
				if brokers = strings.Fields(os.Getenv("ENSUE_TEST_BROKERS")); len(brokers) == 0 {
					t.Skip("ENSUE_TEST_BROKERS is not set")
				}
			}
			t.Parallel()
			test(t, brokers, "test-"+rand.Text()[:8]+".")
		})
	}
}
