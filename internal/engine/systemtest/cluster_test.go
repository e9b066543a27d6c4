//go:build linux

package systemtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const (
	kafkaScript = root + "/.ci/kafka"
	// portsPerBroker counts the port of a broker's clients and the port of its controller.
	portsPerBroker = 2
)

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// freePorts returns the first of n consecutive free ports. They lie below the range that the system gives to outgoing
// connections, and depend on the process ID so that two runs of the tests seldom collide.
func freePorts(n int) int {
	first := 21000 + os.Getpid()%400*20
	for port := first; port < first+n; port++ {
		listener, err := net.Listen("tcp", loopback(port))
		if err != nil {
			first = port + 1
			continue
		}
		_ = listener.Close()
	}
	return first
}

// A cluster is Apache Kafka on loopback.
type cluster struct {
	t         testing.TB
	dir       string
	firstPort int
	brokers   []*process
}

// newCluster starts some brokers, and waits until they listen. The properties override the settings of kafkaScript.
func newCluster(t testing.TB, brokers, firstPort int, properties string) *cluster {
	c := &cluster{t: t, dir: t.TempDir(), firstPort: firstPort, brokers: make([]*process, brokers)}
	for i := range brokers {
		check(t, os.Mkdir(c.folder(i), 0o700))
		check(t, os.WriteFile(filepath.Join(c.folder(i), "extra.properties"), []byte(properties), 0o600))
		c.start(i)
	}
	c.await()
	return c
}

func (c *cluster) folder(broker int) string { return filepath.Join(c.dir, strconv.Itoa(broker)) }

func (c *cluster) address(broker int) string { return loopback(c.firstPort + portsPerBroker*broker) }

func (c *cluster) start(broker int) {
	port := strconv.Itoa(c.firstPort)
	node := strconv.Itoa(broker + 1)
	nodes := strconv.Itoa(len(c.brokers))
	c.brokers[broker] = start(c.t, exec.Command("bash", kafkaScript, c.folder(broker), port, node, nodes))
}

// await waits until every broker accepts connections.
func (c *cluster) await() {
	for i, broker := range c.brokers {
		eventually(c.t, "a broker", func() bool {
			if !broker.running() {
				c.t.Fatal("a broker has ended: ", broker.stderr())
			}
			conn, err := net.Dial("tcp", c.address(i))
			if err != nil {
				return false
			}
			_ = conn.Close()
			return true
		})
	}
}

// site returns a site on the cluster whose topics have a replica on every broker.
func (c *cluster) site() site {
	var addresses []string
	for i := range c.brokers {
		addresses = append(addresses, c.address(i))
	}
	return site{
		"ENSUE_BROKERS=" + strings.Join(addresses, ","),
		"ENSUE_PREFIX=ensue.",
		fmt.Sprint("ENSUE_REPLICATION=", len(addresses)),
	}.withNewFolder(c.t)
}

// sharedBrokerSite returns a site with topics of its own on the broker in ENSUE_TEST_BROKERS.
func sharedBrokerSite(t testing.TB) site {
	t.Helper()
	brokers := os.Getenv("ENSUE_TEST_BROKERS")
	if brokers == "" {
		t.Skip("this test needs a Kafka broker; set ENSUE_TEST_BROKERS to its address")
	}
	prefix := "test-" + rand.Text()[:8] + "."
	return site{"ENSUE_BROKERS=" + brokers, "ENSUE_PREFIX=" + prefix}.withNewFolder(t)
}

// kafkaTool runs one of Kafka's own command-line tools, named by its class, and returns its output.
func kafkaTool(t testing.TB, class string, args ...string) string {
	t.Helper()
	jars := strings.TrimSpace(output(t, exec.Command("bash", kafkaScript)))
	return output(t, exec.Command("java", append([]string{"-cp", jars + "/*", class}, args...)...))
}
