package log

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
)

const socketName = "socket"

// withSocket gives f a path to the socket of a folder.
func withSocket(dir string, f func(path string) error) error {
	const longestPath = 100
	if path := filepath.Join(dir, socketName); len(path) <= longestPath {
		return f(path)
	}
	// On Linux an open folder has a short name too.
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return f(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName))
}

func dial(dir string) (client *rpc.Client, err error) {
	err = withSocket(dir, func(path string) error {
		client, err = rpc.Dial("unix", path)
		return err
	})
	return client, err
}

// An owner serves its disk to other processes.
type owner struct {
	*disk
	socket  string
	stop    context.CancelFunc
	serving sync.WaitGroup
}

type service struct{ *disk }

// Do is the method that clients call. It ends soon by itself.
func (s service) Do(r Request, reply *Reply) (err error) {
	*reply, err = s.do(context.Background(), r)
	return err
}

func serve(d *disk, dir string) *owner {
	ctx, stop := context.WithCancel(context.Background())
	o := &owner{disk: d, socket: filepath.Join(dir, socketName), stop: stop}
	// One that is left from a kill can go, since we hold the disk's lock.
	_ = os.Remove(o.socket)
	var listener *net.UnixListener
	server := rpc.NewServer()
	err := withSocket(dir, func(path string) (err error) {
		if listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err != nil {
			return err
		}
		listener.SetUnlinkOnClose(false)
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		if err := os.Chmod(o.socket, 0o600); err != nil {
			return err
		}
		return server.RegisterName("Log", service{d})
	})
	if err != nil {
		slog.Warn("other commands cannot use the log until this one ends", "error", err)
		return o
	}
	o.serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			o.serving.Go(func() {
				defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
				server.ServeConn(conn)
			})
		}
	})
	return o
}

func (o *owner) close() error {
	o.stop()
	_ = os.Remove(o.socket)
	o.serving.Wait()
	return o.db.Close()
}
