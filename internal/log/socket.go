package log

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

const (
	socketName  = "socket"
	serviceName = "Log"
	// longestSocketPath is a little under the limit of every system: 104 bytes on macOS, and 108 on Linux and Windows.
	longestSocketPath = 100
)

// socketPath returns a path to a folder's socket that is short enough to listen on or to dial.
// The path is valid until release is called.
func socketPath(dir string) (path string, release func(), err error) {
	path = filepath.Join(dir, socketName)
	switch {
	case len(path) <= longestSocketPath:
		return path, func() {}, nil
	case runtime.GOOS == "linux":
		return socketPathByDescriptor(dir)
	default:
		return socketPathByLink(dir)
	}
}

// socketPathByDescriptor uses the short name that Linux gives to every open folder.
func socketPathByDescriptor(dir string) (path string, release func(), err error) {
	folder, err := os.Open(dir)
	if err != nil {
		return "", nil, err
	}
	release = func() { _ = folder.Close() }
	return fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName), release, nil
}

// socketPathByLink uses a temporary symbolic link to the folder. Windows lets only some users make such links.
func socketPathByLink(dir string) (path string, release func(), err error) {
	target, err := filepath.Abs(dir)
	if err != nil {
		return "", nil, err
	}
	temporary, err := os.MkdirTemp("", "ensue")
	if err != nil {
		return "", nil, err
	}
	link := filepath.Join(temporary, "log")
	release = func() {
		_ = os.Remove(link)
		_ = os.Remove(temporary)
	}
	if err := os.Symlink(target, link); err != nil {
		release()
		return "", nil, fmt.Errorf("%s is too long a path for a socket; choose a shorter --data: %w", dir, err)
	}
	return filepath.Join(link, socketName), release, nil
}

// dial connects to the process that owns the disk in a folder.
func dial(dir string) (*rpc.Client, error) {
	path, release, err := socketPath(dir)
	if err != nil {
		return nil, err
	}
	defer release()
	return rpc.Dial("unix", path)
}

// listen makes the socket of a folder, for this user alone. The caller must have the folder's disk open.
func listen(dir string) (net.Listener, error) {
	socket := filepath.Join(dir, socketName)
	// The caller holds the disk's lock, so a socket that is already there was left by a process that was killed.
	_ = os.Remove(socket)
	path, release, err := socketPath(dir)
	if err != nil {
		return nil, err
	}
	defer release()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	// After release the short path may name another file, so the owner removes the socket by its real path.
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(socket, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

// A service is what net/rpc exposes of a disk.
type service struct{ disk *disk }

// Do runs a client's request. It needs no cancellation, because no request waits for longer than fetchWait.
func (s service) Do(r Request, reply *Reply) (err error) {
	*reply, err = s.disk.do(context.Background(), r)
	return err
}

// An owner has a disk open, and serves it to other processes.
type owner struct {
	disk    *disk
	socket  string
	stop    context.CancelFunc
	serving sync.WaitGroup
}

// serve takes charge of a disk. If it cannot make the socket it only warns, since this process can work without it.
func serve(d *disk, dir string) *owner {
	ctx, stop := context.WithCancel(context.Background())
	o := &owner{disk: d, socket: filepath.Join(dir, socketName), stop: stop}
	if err := o.start(ctx, dir); err != nil {
		slog.Warn("other commands cannot use the log until this one ends", "error", err)
	}
	return o
}

// start serves clients in the background until ctx ends.
func (o *owner) start(ctx context.Context, dir string) error {
	server := rpc.NewServer()
	if err := server.RegisterName(serviceName, service{disk: o.disk}); err != nil {
		return err
	}
	listener, err := listen(dir)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	o.serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			o.serving.Go(func() { serveConn(ctx, server, conn) })
		}
	})
	return nil
}

// serveConn answers a client until the client hangs up or ctx ends.
func serveConn(ctx context.Context, server *rpc.Server, conn net.Conn) {
	forget := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer forget()
	server.ServeConn(conn)
}

// close waits for the requests in progress, and then frees the disk for another process.
func (o *owner) close() error {
	o.stop()
	_ = os.Remove(o.socket)
	o.serving.Wait()
	// Pebble notices damage to a table, but takes damage to its last write-ahead log for the work of a crash.
	// So a log at rest has all its messages in tables.
	return errors.Join(o.disk.db.Flush(), o.disk.db.Close())
}
