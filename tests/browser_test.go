package tests

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
)

// browser is one tab of a headless Chromium, driven through the DevTools protocol over a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int
	loaded   bool
}

// parameters are those of a command. Each command has its own.
type parameters map[string]any

func newBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		jdktest.Missing(t, "chromium on the PATH")
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	pipe := func() (r, w *os.File) {
		if r, w, err = os.Pipe(); err != nil {
			t.Fatal(err)
		}
		return r, w
	}
	theirInput, commands := pipe()
	replies, theirOutput := pipe()
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	process := exec.CommandContext(ctx, path, append(args, "about:blank")...)
	process.ExtraFiles, process.SysProcAttr = []*os.File{theirInput, theirOutput}, &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	err = process.Start()
	_, _ = theirInput.Close(), theirOutput.Close()
	t.Cleanup(func() {
		cancel()
		_, _, _ = process.Wait(), commands.Close(), replies.Close() // it has been killed
	})
	if err != nil {
		t.Fatal(err)
	}
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", parameters{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", parameters{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.call(domain+".enable", nil)
	}
	return b
}

// reply has the fields of all the results that the tests use.
type reply struct {
	TargetID, SessionID string
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

// receive reads one message. An error in the page, or something that its policy has blocked, fails the test.
func (b *browser) receive() (id int, result reply) {
	b.t.Helper()
	text := must(b.replies.ReadBytes(0))(b.t)
	var message struct {
		ID     int
		Method string
		Error  json.RawMessage
		Result reply
	}
	err := json.Unmarshal(text[:len(text)-1], &message)
	if err != nil || message.Error != nil || message.Result.ExceptionDetails != nil ||
		message.Method == "Runtime.exceptionThrown" || message.Method == "Log.entryAdded" {
		b.t.Fatalf("the browser says %s (%v)", text, err)
	}
	b.loaded = b.loaded || message.Method == "Page.loadEventFired"
	return message.ID, message.Result
}

func (b *browser) call(method string, with parameters) reply {
	b.t.Helper()
	b.calls++
	text := must(json.Marshal(struct {
		ID      int        `json:"id"`
		Method  string     `json:"method"`
		With    parameters `json:"params,omitempty"`
		Session string     `json:"sessionId,omitempty"`
	}{b.calls, method, with, b.session}))(b.t)
	must(b.commands.Write(append(text, 0)))(b.t)
	for {
		if id, result := b.receive(); id == b.calls {
			return result
		}
	}
}

func (b *browser) open(file, fragment string) {
	b.t.Helper()
	b.loaded = false
	b.call("Page.navigate", parameters{"url": "file://" + must(filepath.Abs(file))(b.t) + fragment})
	for !b.loaded {
		b.receive()
	}
}

func (b *browser) press(key string, shift bool) {
	b.t.Helper()
	const shiftBit = 8
	event := parameters{"type": "keyDown", "key": key}
	if shift {
		event["modifiers"] = shiftBit
	}
	b.call("Input.dispatchKeyEvent", event)
}

// expect checks the value of a JavaScript expression, as a string.
func (b *browser) expect(expression, want string) {
	b.t.Helper()
	if got := b.call("Runtime.evaluate", parameters{"expression": "String(" + expression + ")"}).Result.Value; got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// expectText checks the texts of the elements that a selector matches, joined by |.
func (b *browser) expectText(selector, want string) {
	b.t.Helper()
	b.expect("[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent).join('|')", want)
}
