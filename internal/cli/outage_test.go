package cli

import (
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
)

// A valve is a broker's listener whose connections can be broken, and refused for a time.
type valve struct {
	net.Listener
	mu    sync.Mutex
	shut  bool
	conns []net.Conn
}

func (v *valve) listen(network, address string) (_ net.Listener, err error) {
	v.Listener, err = net.Listen(network, address)
	return v, err
}

func (v *valve) Accept() (net.Conn, error) {
	conn, err := v.Listener.Accept()
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.conns = append(v.conns, conn)
	if v.shut {
		_ = conn.Close()
	}
	return conn, nil
}

func (v *valve) set(shut bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.shut = shut
	for _, conn := range v.conns {
		_ = conn.Close()
	}
	v.conns = nil
}

func TestRequestsAreRefusedWhileTheBrokerIsDown(t *testing.T) {
	broker := new(valve)
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.ListenFn(broker.listen))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	brokers := "--brokers=" + cluster.ListenAddrs()[0]
	s := serve(t, "run", "--follow", "--stage=source", brokers, "--data="+t.TempDir())
	const document = `{"id": "dam", "text": "The dam burst."}`

	broker.set(true)
	var requests sync.WaitGroup
	for _, route := range []string{
		"POST /v1/documents", "GET /v1/predictions", "GET /v1/pipeline", "GET /v1/lag", "GET /v1/stream",
	} {
		requests.Go(func() {
			method, path, _ := strings.Cut(route, " ")
			response := s.do(method, path, map[string]string{http.MethodPost: document}[method])
			defer response.Body.Close()
			if response.StatusCode != http.StatusServiceUnavailable || response.Header.Get("Retry-After") == "" {
				t.Errorf("%s gave %s with %v", route, response.Status, response.Header)
			}
		})
	}
	requests.Wait()

	broker.set(false)
	s.await("/readyz", "ready")
	if status, body := s.text(http.MethodPost, "/v1/documents", document); status != http.StatusAccepted {
		t.Errorf("the second try gave %d %s", status, body)
	}
	wantText(t, "the topic", ensue(t, "", "tail", "documents", brokers, "--data="+t.TempDir()).stdout, "The dam burst.")
}
