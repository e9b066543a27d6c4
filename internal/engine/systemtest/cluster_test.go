//go:build linux

package systemtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	topics "ensue/internal/log"
)

// A cluster is Apache Kafka on loopback.
type cluster struct {
	t       testing.TB
	dir     string
	port    int
	brokers []*process
}

// freePorts returns the first of n. They are below those that the system hands to clients.
func freePorts(n int) (first int) {
	first = 21000 + os.Getpid()%400*20
	for port := first; port < first+n; port++ {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err != nil {
			first = port + 1
		} else {
			_ = l.Close()
		}
	}
	return first
}

func newCluster(t testing.TB, nodes, port int, properties string) *cluster {
	c := &cluster{t, t.TempDir(), port, make([]*process, nodes)}
	for i := range nodes {
		dir := filepath.Join(c.dir, fmt.Sprint(i))
		check(t, os.Mkdir(dir, 0o700))
		check(t, os.WriteFile(filepath.Join(dir, "extra.properties"), []byte(properties), 0o600))
		c.start(i)
	}
	c.await()
	return c
}

func (c *cluster) start(i int) {
	c.brokers[i] = start(c.t, exec.Command("bash", root+"/.ci/kafka", filepath.Join(c.dir, fmt.Sprint(i)), fmt.Sprint(c.port), fmt.Sprint(i+1), fmt.Sprint(len(c.brokers))))
}

func (c *cluster) address(i int) string { return fmt.Sprint("127.0.0.1:", c.port+2*i) }

func (c *cluster) await() {
	for i, broker := range c.brokers {
		eventually(c.t, "a broker", func() bool {
			if !broker.running() {
				c.t.Fatal("a broker has ended: ", broker.stderr())
			}
			conn, err := net.Dial("tcp", c.address(i))
			return err == nil && conn.Close() == nil
		})
	}
}

func (c *cluster) site() site {
	var addresses []string
	for i := range c.brokers {
		addresses = append(addresses, c.address(i))
	}
	return site{"ENSUE_BROKERS=" + strings.Join(addresses, ","), "ENSUE_PREFIX=ensue.", fmt.Sprint("ENSUE_REPLICATION=", len(addresses))}.folder(c.t)
}

// oneBroker returns a new pipeline on the broker in ENSUE_TEST_BROKERS.
func oneBroker(t testing.TB) site {
	if os.Getenv("ENSUE_TEST_BROKERS") == "" {
		t.Skip("ENSUE_TEST_BROKERS is not set")
	}
	return site{"ENSUE_BROKERS=" + os.Getenv("ENSUE_TEST_BROKERS"), "ENSUE_PREFIX=test-" + rand.Text()[:8] + "."}.folder(t)
}

// open returns the log of a site, as another program would use it.
func (s site) open(t testing.TB) (log topics.Log) {
	var err error
	if brokers := s.get("ENSUE_BROKERS"); brokers == "" {
		log, err = topics.OpenEmbedded(t.Context(), filepath.Join(s.get("ENSUE_DATA"), "log"))
	} else {
		log, err = topics.OpenKafka(t.Context(), topics.KafkaOptions{Brokers: strings.Split(brokers, ","), Prefix: s.get("ENSUE_PREFIX")})
	}
	check(t, err)
	return log
}
