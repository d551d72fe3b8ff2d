package boot

import "jvm.example/jvm/internal/vm"

// Main is a VM's first thread, which runs what it is given on a goroutine of its own. So the host gets control
// back as soon as any thread halts the VM, even while this one is in a system call that never returns.
type Main struct {
	machine *vm.VM
	jobs    chan step
	results chan error
}

// NewMain attaches the first thread of a VM.
func NewMain(machine *vm.VM) (*Main, error) {
	m := &Main{machine: machine, jobs: make(chan step, 1), results: make(chan error, 1)}
	go m.serve()
	return m, <-m.results
}

func (m *Main) serve() {
	t, err := m.machine.Attach(0)
	if m.results <- err; err != nil {
		return
	}
	defer t.ReportCrash()
	for {
		var job step
		t.Blocking(func() {
			select {
			case job = <-m.jobs:
			case <-t.Halted():
			}
		})
		if job == nil {
			t.Detach()
			return
		}
		scope := t.OpenScope()
		// An exception is a handle, which must not leave the thread.
		if err = job(t); err != nil {
			err = Finish(t, err)
		}
		t.CloseScope(scope)
		m.results <- err
	}
}

// Do runs a job on the thread. One that fails ends the VM as an uncaught exception does, so any error is a *vm.Exit.
func (m *Main) Do(job func(t *vm.Thread) error) error {
	if err := m.machine.Exited(); err != nil {
		return err
	}
	m.jobs <- job
	select {
	case err := <-m.results:
		return err
	case <-m.machine.Halted():
		return m.machine.Exited()
	}
}
